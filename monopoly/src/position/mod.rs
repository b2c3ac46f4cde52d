//! The state of a game.

/// Returns a [`SetupError`] with the formatted message, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err(SetupError(format!($($message)+)));
        }
    };
}

mod bargains;
mod checks;
mod piles;
mod setup;
mod stage;

use std::mem;

use boardjudge_kernel::Seats;
use serde::{Deserialize, Serialize};

pub(crate) use self::bargains::{Bargain, Bargains};
pub(crate) use self::checks::MOST_TURNS;
pub(crate) use self::piles::Piles;
pub use self::setup::{PlayerSetup, Setup, SetupError};
pub use self::stage::{Auction, Debt, Lot, Question, WindowKind};
pub(crate) use self::stage::{Pending, Proposal, Shortage, Stage, Window};
use crate::board::{MOST_PLAYERS, Players};
use crate::{
    Card, Deck, JailCard, JailCards, Levels, Money, Offer, Player, Square, Squares, Throw,
};

type ByPlayer<T> = [T; MOST_PLAYERS];

/// A possible position: who has what, where the tokens stand, and what the game waits for.
///
/// It holds no names, history or board, and no unseen card's place in its deck.
/// [`Edition::position`](crate::Edition::position) makes one from a [`Setup`], and
/// [`Clone::clone_from`] copies one without allocating.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(crate) cash: ByPlayer<Money>,
    pub(crate) deeds: ByPlayer<Squares>,
    pub(crate) tokens: ByPlayer<Square>,
    /// Which of its turns in jail a player is at, from 1; 0 if it is free.
    pub(crate) jail: ByPlayer<u8>,
    pub(crate) jail_cards: ByPlayer<JailCards>,
    /// The deals made since the last throw, or in this window.
    pub(crate) deals: ByPlayer<u8>,
    pub(crate) playing: Players,
    /// Who has reached or passed Go.
    pub(crate) lapped: Players,
    /// Who is to lose its next turn.
    pub(crate) losing_turn: Players,

    pub(crate) levels: Levels,
    /// How many houses and hotels stand on the board.
    pub(crate) houses: u8,
    pub(crate) hotels: u8,
    pub(crate) bargains: Bargains,
    pub(crate) mortgaged: Squares,
    /// Mortgages that have just changed hands, and can be lifted without more interest.
    pub(crate) interest_paid: Squares,
    pub(crate) pot: Money,
    pub(crate) piles: Piles,

    pub(crate) turn: u32,
    /// The rounds that have been played, and the seat at which each begins. Without a limit of
    /// rounds, both stay at zero.
    pub(crate) rounds: u16,
    pub(crate) starter: Player,
    pub(crate) mover: Player,
    pub(crate) dice: TurnDice,
    pub(crate) stage: Stage,

    // What interrupts the turn, the most urgent first.
    pub(crate) auction: Option<Auction>,
    pub(crate) pending: Option<Pending>,
    pub(crate) window: Option<Window>,
    pub(crate) debt: Option<Debt>,
    pub(crate) for_sale: Squares,

    // These two follow from the rest. Each transition brings them up to date.
    /// Who must answer.
    pub(crate) asked: Players,
    /// The streets of each colour that has one owner.
    pub(crate) complete_groups: Squares,
}

/// The last throw of this turn, and what the turn's throws have led to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TurnDice {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub throw: Option<Throw>,
    #[serde(skip_serializing_if = "is_default")]
    pub doubles: u8,
    /// The cards drawn since the throw.
    #[serde(skip_serializing_if = "is_default")]
    pub draws: u8,
    /// Whether another throw is earned.
    #[serde(skip_serializing_if = "is_default")]
    pub again: bool,
    /// Whether Mr. Monopoly's move is yet to come.
    #[serde(skip_serializing_if = "is_default")]
    pub onward: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Position {
    /// How many players' turns have been played.
    #[inline]
    pub fn turns(&self) -> u32 {
        self.turn
    }

    /// How many rounds have been played. They are counted only under a
    /// [limit](crate::Edition::round_limit).
    pub fn rounds(&self) -> u32 {
        self.rounds.into()
    }

    /// Whether a card has cost a player its next turn.
    #[inline]
    pub fn loses_turn(&self, player: Player) -> bool {
        self.losing_turn.contains(player)
    }

    /// Whose turn it is.
    #[inline]
    pub fn mover(&self) -> Player {
        self.mover
    }

    /// Who is still in the game.
    #[inline]
    pub fn playing(&self) -> Seats {
        self.playing.seats()
    }

    /// Who won or shares the win, once the game has ended.
    #[inline]
    pub fn winners(&self) -> Option<Seats> {
        if let Stage::Over { winners } = self.stage { Some(winners.seats()) } else { None }
    }

    /// A player's cash.
    #[inline]
    pub fn cash(&self, player: Player) -> Money {
        self.cash[player.index()]
    }

    /// A player's properties.
    #[inline]
    pub fn deeds(&self, player: Player) -> Squares {
        self.deeds[player.index()]
    }

    /// A player's jail cards.
    #[inline]
    pub fn jail_cards(&self, player: Player) -> JailCards {
        self.jail_cards[player.index()]
    }

    /// Where a player's token is.
    #[inline]
    pub fn square(&self, player: Player) -> Square {
        self.tokens[player.index()]
    }

    /// Whether a player is in jail, and not just visiting.
    #[inline]
    pub fn is_in_jail(&self, player: Player) -> bool {
        self.jail[player.index()] != 0
    }

    /// Which of its turns in jail a player is at or comes to next, from 1; 0 if it is free.
    pub fn jail_turn(&self, player: Player) -> u8 {
        self.jail[player.index()]
    }

    /// The owner of a property.
    #[inline]
    pub fn owner(&self, square: Square) -> Option<Player> {
        self.deeds.iter().position(|deeds| deeds.contains(square)).map(Player::new)
    }

    /// Every property that a player owns.
    #[inline]
    pub fn owned(&self) -> Squares {
        self.deeds.iter().copied().collect()
    }

    /// Every property that is mortgaged.
    #[inline]
    pub fn mortgaged(&self) -> Squares {
        self.mortgaged
    }

    /// The buildings on each lot.
    #[inline]
    pub fn levels(&self) -> &Levels {
        &self.levels
    }

    /// The pot on Free Parking, under that house rule.
    pub fn pot(&self) -> Money {
        self.pot
    }

    /// The payment that is due and not yet made.
    #[inline]
    pub fn debt(&self) -> Option<Debt> {
        self.debt
    }

    /// The offer that waits for an answer, and whose it is.
    #[inline]
    pub fn offer(&self) -> Option<(Player, Offer)> {
        let Some(Pending::Offer(proposal)) = self.pending else { return None };
        let from = proposal.from;
        Some((from, proposal.offer(self.deeds(from), self.jail_cards(from))))
    }

    /// The cards on top of a deck, whose sequence nobody knows.
    pub fn unseen_cards(&self, deck: Deck) -> &[Card] {
        self.piles.of(deck).0
    }

    /// The cards that have been put under a deck, from the top.
    pub fn known_cards(&self, deck: Deck) -> &[Card] {
        self.piles.of(deck).1
    }

    pub(crate) fn holder(&self, card: JailCard) -> Option<Player> {
        self.jail_cards.iter().position(|cards| cards.contains(card)).map(Player::new)
    }

    #[inline]
    pub(crate) fn shortage(&self) -> Option<&Shortage> {
        if let Some(Pending::Shortage(shortage)) = &self.pending { Some(shortage) } else { None }
    }

    /// The streets of each colour group of which a player owns all.
    #[inline]
    pub(crate) fn complete_groups_of(&self, player: Player) -> Squares {
        self.complete_groups & self.deeds(player)
    }

    /// The deeds that have changed hands since the players held these.
    #[inline]
    pub(crate) fn deeds_changed_since(&self, before: &ByPlayer<Squares>) -> Squares {
        (0..MOST_PLAYERS).map(|index| self.deeds[index].toggled(before[index])).collect()
    }

    /// Whether something must be settled before the turn goes on.
    #[inline(always)]
    pub(crate) fn is_interrupted(&self) -> bool {
        self.auction.is_some()
            || self.pending.is_some()
            || self.window.is_some()
            || self.debt.is_some()
            || !self.for_sale.is_empty()
    }

    /// Where the mover's token is.
    #[inline]
    pub(crate) fn mover_square(&self) -> Square {
        self.square(self.mover)
    }

    /// The total of this turn's last throw, or 0 before the first.
    #[inline]
    pub(crate) fn pips(&self) -> u8 {
        self.dice.throw.map_or(0, Throw::total)
    }

    /// The others who are still in the game.
    #[inline]
    pub(crate) fn others(&self, player: Player) -> Seats {
        self.playing() - player.into()
    }
}

impl Clone for Position {
    fn clone(&self) -> Position {
        Position { piles: self.piles.clone(), bargains: self.bargains.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Position) {
        let mut piles = mem::take(&mut self.piles);
        piles.clone_from(&source.piles);
        let mut bargains = mem::take(&mut self.bargains);
        bargains.clone_from(&source.bargains);
        *self = Position { piles, bargains, ..*source };
    }
}
