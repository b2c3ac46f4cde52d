//! The state as the course hands it to agents.

use std::ops::Deref;

use serde_json::{Value, json};

use super::Trade;
use crate::{Edition, JailCard, Money, Player, Position};

/// The index in [`Tuple::status`] of the first of the two jail cards.
pub(super) const FIRST_CARD: usize = 40;
/// The status of a mortgaged property, without its sign.
pub(super) const MORTGAGED: i8 = 7;

/// A jail card's id, which is its index in [`Tuple::status`].
pub(super) fn card_id(edition: &Edition, card: JailCard) -> usize {
    FIRST_CARD + edition.card_of(card).deck().index()
}

/// The values of [`Tuple::phase`].
pub(super) mod phase {
    pub const WINDOW: u8 = 0;
    pub const TRADE: u8 = 1;
    pub const THROW: u8 = 2;
    pub const PURCHASE: u8 = 3;
    pub const AUCTION: u8 = 4;
    pub const PAYMENT: u8 = 5;
    pub const JAIL: u8 = 6;
    pub const CHANCE: u8 = 7;
    pub const COMMUNITY_CHEST: u8 = 8;
}

/// What an agent's methods receive. It dereferences to its [`Tuple`].
#[derive(Debug)]
pub struct State<'a> {
    pub(super) tuple: &'a Tuple,
    /// Item 7: each earlier call to either agent, as the agent's id and what it was handed.
    pub history: &'a [(u8, Tuple)],
}

impl Deref for State<'_> {
    type Target = Tuple;

    fn deref(&self) -> &Tuple {
        self.tuple
    }
}

/// Items 0 to 6 of the course's state.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tuple {
    /// The turn, from 0. Even turns are player 1's.
    pub turn: u32,
    /// Each square, then the jail cards of Chance and Community Chest. Positive is player 1's and
    /// negative player 2's: 1 owned, 2 to 5 houses, 6 a hotel, 7 mortgaged.
    pub status: [i8; 42],
    /// The tokens' squares; -1 is in jail.
    pub positions: [i8; 2],
    /// The players' cash.
    pub cash: [Money; 2],
    /// 0 a window, 1 a trade, 2 a throw, 3 a purchase, 4 an auction, 5 a payment, 6 jail, 7 Chance,
    /// 8 Community Chest.
    pub phase: u8,
    /// The details of the call, which depend on the phase.
    pub payload: Payload,
    /// For each player: whom it owes, with 0 for the bank, and how much.
    pub debts: [(u8, Money); 2],
}

/// Item 5 of the state.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Payload {
    /// `()`
    None,
    /// The square that may be bought, as a bare number.
    Square(u8),
    /// Whether the player is out of jail.
    OutOfJail(bool),
    /// An offer, from the proposer's side.
    Offer(Trade),
    /// Whether it was accepted, and the offer.
    TradeResult(bool, Trade),
    /// The dice, and whether they are a double that was not thrown in jail.
    Throw(u8, u8, bool),
    /// The square under auction, and its winner's id or 0.
    Auction(u8, u8),
    /// The id of the card that was drawn.
    Card(u8),
}

impl Tuple {
    pub(super) fn of(
        edition: &Edition,
        position: &Position,
        phase: u8,
        payload: Payload,
        debts: [(u8, Money); 2],
    ) -> Tuple {
        let players = [0, 1].map(Player::new);
        let mut status = [0; _];
        for (player, sign) in players.into_iter().zip([1, -1]) {
            for square in position.deeds(player).iter() {
                let is_mortgaged = position.mortgaged().contains(square);
                let level = position.levels().get(square) as i8;
                status[square.index()] = sign * if is_mortgaged { MORTGAGED } else { 1 + level };
            }
            for card in position.jail_cards(player).iter() {
                status[card_id(edition, card)] = sign;
            }
        }
        let positions = players.map(|player| {
            if position.is_in_jail(player) { -1 } else { position.square(player).index() as i8 }
        });
        let cash = players.map(|player| position.cash(player));
        Tuple { turn: position.turns(), status, positions, cash, phase, payload, debts }
    }

    /// The seven items as a JSON array, with arrays for tuples.
    pub fn to_json(&self) -> Value {
        let trade = |Trade { cash_offered, offered, cash_asked, asked }: &Trade| {
            [json!(cash_offered), json!(offered), json!(cash_asked), json!(asked)]
        };
        let payload = match &self.payload {
            Payload::None => json!([]),
            Payload::Square(square) => json!(square),
            Payload::OutOfJail(is_out) => json!([is_out]),
            Payload::Offer(offer) => json!(trade(offer)),
            Payload::TradeResult(accepted, offer) => {
                [json!(accepted)].into_iter().chain(trade(offer)).collect()
            }
            Payload::Throw(first, second, again) => json!([first, second, again]),
            Payload::Auction(square, winner) => json!([square, winner]),
            Payload::Card(id) => json!([id]),
        };
        let [one, two] = self.debts;
        let debts = json!([one.0, one.1, two.0, two.1]);
        json!([self.turn, &self.status[..], self.positions, self.cash, self.phase, payload, debts])
    }
}
