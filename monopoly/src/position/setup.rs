//! Positions as people write them, with names in place of ids.

use boardjudge_kernel::Entries;
use boardjudge_kernel::text::{excerpt, is_same_name, nearest};
use serde::{Deserialize, Serialize};

use super::{
    Auction, Bargain, Bargains, Debt, Pending, Piles, Position, Proposal, Shortage, Stage,
    TurnDice, Window, is_default,
};
use crate::board::{MOST_PLAYERS, Players};
use crate::rules::Play;
use crate::{Card, Deck, Edition, JailCard, Levels, Money, Offer, Player, Square, Squares};

/// A position written with names, and not yet checked. What is left out is as at the start, and play begins with
/// the mover's turn.
///
/// A position in the middle of a turn has more keys, which `docs/monopoly.md` lists.
///
/// ```
/// use boardjudge_monopoly::{Edition, Money, Setup};
///
/// let edition = Edition::us().with_players(["Ann", "Bob"])?;
/// let json = r#"{"players": {"Ann": {"cash": 90, "deeds": ["brown"], "buildings": {"Baltic Avenue": 1}}}}"#;
/// let position = edition.position(&serde_json::from_str::<Setup>(json)?)?;
/// assert_eq!(edition.worth(&position, position.mover()), Money::new(90 + 60 + 60 + 50));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "MonopolyPosition"))]
#[serde(default, deny_unknown_fields)]
pub struct Setup {
    /// How many turns have been played.
    pub turns: u32,
    /// Under a limit of rounds: how many have been played.
    #[serde(skip_serializing_if = "is_default")]
    pub rounds: u16,
    /// Under a limit of rounds: the player at whose seat each begins; by default the mover.
    #[serde(skip_serializing_if = "is_default")]
    pub starter: Option<String>,
    /// Whose turn it is; by default the first player's.
    #[serde(skip_serializing_if = "is_default")]
    pub mover: Option<String>,
    /// The players, by name.
    pub players: Entries<PlayerSetup>,
    /// The decks, by name. One that is left out has all its cards unseen, but for those held.
    decks: Entries<DeckSetup>,
    /// The pot on Free Parking.
    #[serde(skip_serializing_if = "is_default")]
    pub pot: Option<Money>,
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(with = "serde_json::Value"))]
    stage: Option<Stage>,
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(with = "serde_json::Value"))]
    dice: TurnDice,
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(with = "serde_json::Value"))]
    auction: Option<Auction>,
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(with = "serde_json::Value"))]
    offer: Option<(Player, Offer)>,
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(with = "serde_json::Value"))]
    shortage: Option<Shortage>,
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(with = "serde_json::Value"))]
    window: Option<Window>,
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(with = "serde_json::Value"))]
    debt: Option<Debt>,
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(with = "serde_json::Value"))]
    for_sale: Squares,
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(with = "serde_json::Value"))]
    interest_paid: Squares,
}

impl Setup {
    /// This setup without whatever is under way in the turn.
    pub(crate) fn at_start_of_turn(self) -> Setup {
        let Setup { turns, rounds, starter, mover, players, decks, pot, .. } = self;
        Setup { turns, rounds, starter, mover, players, decks, pot, ..Setup::default() }
    }

    /// Makes a deck of just these cards, from the top. It cycles like any other.
    pub(crate) fn stack_deck(&mut self, name: &str, cards: &[usize]) {
        self.decks.push(name, DeckSetup { unseen: Vec::new(), known: cards.to_vec() });
    }
}

/// One player of a [`Setup`]. Wherever a property is named, a whole group may be.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct PlayerSetup {
    /// Cash; by default the starting sum.
    #[serde(skip_serializing_if = "is_default")]
    pub cash: Option<Money>,
    /// The number of the token's square.
    pub at: usize,
    /// Which of its turns in jail comes next, from 1; 0 if the player is free.
    #[serde(skip_serializing_if = "is_default")]
    pub jail: u8,
    /// Properties. Those under `buildings` and `mortgaged` need not be repeated here.
    #[serde(skip_serializing_if = "is_default")]
    pub deeds: Vec<String>,
    /// The level of each lot that has buildings: its houses, or one more than the most for a hotel.
    #[serde(skip_serializing_if = "is_default")]
    pub buildings: Entries<u8>,
    /// By lot: the prices of its buildings that were won at auction for less than the printed cost.
    #[serde(skip_serializing_if = "is_default")]
    bargains: Entries<Vec<Money>>,
    /// The properties that are mortgaged.
    #[serde(skip_serializing_if = "is_default")]
    pub mortgaged: Vec<String>,
    /// Jail cards, such as `Chance card`.
    #[serde(skip_serializing_if = "is_default")]
    pub cards: Vec<String>,
    /// Whether the token has reached or passed Go.
    #[serde(skip_serializing_if = "is_default")]
    pub lapped: bool,
    /// Whether the player is to lose its next turn.
    #[serde(skip_serializing_if = "is_default")]
    pub loses_turn: bool,
    /// Whether the player is out of the game.
    #[serde(skip_serializing_if = "is_default")]
    pub bankrupt: bool,
    #[serde(skip_serializing_if = "is_default")]
    deals: u8,
}

/// One deck of a [`Setup`]: any list of its cards, by their numbers. A scripted deck has none unseen.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
struct DeckSetup {
    /// The cards on top, which come up at random.
    unseen: Vec<usize>,
    /// The cards under them, from the top.
    known: Vec<usize>,
}

/// Why a game cannot be set up with these players, in this position, or from this scenario.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SetupError(pub(crate) String);

fn unknown(what: &str, name: &str, known: &mut dyn Iterator<Item = &str>) -> SetupError {
    let guess = nearest(name, known).map_or(String::new(), |it| format!("; did you mean {it}?"));
    SetupError(format!("no {what} is called {:?}{guess}", excerpt(name)))
}

impl Edition {
    /// The position that a setup describes.
    ///
    /// Fails if the setup has an unknown name, or breaks the rules.
    pub fn position(&self, setup: &Setup) -> Result<Position, SetupError> {
        let mut position = self.blank_position();
        let mut listed = Players::NONE;
        for (name, own) in setup.players.iter() {
            let player = self.named_player(name)?;
            ensure!(!listed.contains(player), "{name} is listed twice");
            listed = listed.with(player);
            self.seat_player(&mut position, player, own)
                .map_err(|error| SetupError(format!("for {name}, {error}")))?;
        }
        position.piles = self.piles(setup, &position)?;
        position.mover = match &setup.mover {
            Some(name) => self.named_player(name)?,
            None => position.playing().lowest().unwrap_or(position.mover),
        };
        if self.round_limit().is_some() {
            position.rounds = setup.rounds;
            position.starter = match &setup.starter {
                Some(name) => self.named_player(name)?,
                None => position.mover,
            };
        } else {
            let counts_rounds = setup.rounds > 0 || setup.starter.is_some();
            ensure!(!counts_rounds, "rounds are counted only under the option `round_limit`");
        }
        let has_both = setup.offer.is_some() && setup.shortage.is_some();
        ensure!(!has_both, "an offer and a shortage cannot both be pending");
        let offer = setup.offer.map(|(from, offer)| Pending::Offer(Proposal::new(from, offer)));
        let mut position = Position {
            turn: setup.turns,
            pot: setup.pot.unwrap_or(position.pot),
            stage: setup.stage.unwrap_or(Stage::Throw),
            dice: setup.dice,
            auction: setup.auction,
            pending: offer.or(setup.shortage.map(Pending::Shortage)),
            window: setup.window,
            debt: setup.debt,
            for_sale: setup.for_sale,
            interest_paid: setup.interest_paid,
            ..position
        };
        self.check_possible(&position, setup.offer)?;
        Play::new(self, &mut position, ()).resume(setup.stage.is_none());
        Ok(position)
    }

    /// The setup that describes a position.
    pub fn setup(&self, position: &Position) -> Setup {
        let mut players = Entries::default();
        for player in self.players().iter() {
            players.push(self.player_name(player), self.player_setup(position, player));
        }
        let mut decks = Entries::default();
        for deck in self.decks() {
            let numbers = |cards: &[Card]| cards.iter().map(|card| card.number()).collect();
            let (unseen, known) = position.piles.of(deck);
            let cards = DeckSetup { unseen: numbers(unseen), known: numbers(known) };
            decks.push(self.deck_name(deck), cards);
        }
        Setup {
            turns: position.turn,
            rounds: position.rounds,
            starter: self.round_limit().map(|_| self.player_name(position.starter).to_owned()),
            mover: Some(self.player_name(position.mover).to_owned()),
            players,
            decks,
            pot: if position.pot == self.options().fresh_pot() { None } else { Some(position.pot) },
            stage: Some(position.stage),
            dice: position.dice,
            auction: position.auction,
            offer: position.offer(),
            shortage: position.shortage().copied(),
            window: position.window,
            debt: position.debt,
            for_sale: position.for_sale,
            interest_paid: position.interest_paid,
        }
    }

    fn player_setup(&self, position: &Position, player: Player) -> PlayerSetup {
        let mut own = PlayerSetup {
            cash: Some(position.cash(player)),
            at: position.square(player).index(),
            jail: position.jail_turn(player),
            cards: self.jail_card_names(position, player),
            lapped: position.lapped.contains(player),
            loses_turn: position.loses_turn(player),
            bankrupt: !position.playing.contains(player),
            deals: position.deals[player.index()],
            ..PlayerSetup::default()
        };
        for square in position.deeds(player).iter() {
            let name = self.square_name(square);
            own.deeds.push(name.to_owned());
            if position.mortgaged.contains(square) {
                own.mortgaged.push(name.to_owned());
            }
            if position.levels.lots().contains(square) {
                own.buildings.push(name, position.levels.get(square));
                let prices: Vec<_> =
                    position.bargains.on(square.into()).map(|won| won.price).collect();
                if !prices.is_empty() {
                    own.bargains.push(name, prices);
                }
            }
        }

        own
    }

    /// Everybody on Go with the starting cash, before anything is dealt or thrown.
    pub(crate) fn blank_position(&self) -> Position {
        let mut cash = [Money::ZERO; MOST_PLAYERS];
        cash[..self.players().len()].fill(self.options().cash);
        Position {
            cash,
            deeds: Default::default(),
            tokens: [Square::GO; _],
            jail: Default::default(),
            jail_cards: Default::default(),
            deals: Default::default(),
            playing: Players::of(self.players()),
            lapped: Players::NONE,
            losing_turn: Players::NONE,
            levels: Levels::NONE,
            houses: 0,
            hotels: 0,
            bargains: Bargains::default(),
            mortgaged: Squares::NONE,
            interest_paid: Squares::NONE,
            pot: self.options().fresh_pot(),
            piles: Piles::new(self.full_decks(&[]), 0),
            turn: 0,
            rounds: 0,
            starter: Player::new(0),
            mover: Player::new(0),
            dice: TurnDice::default(),
            stage: Stage::Throw,
            auction: None,
            pending: None,
            window: None,
            debt: None,
            for_sale: Squares::NONE,
            asked: Players::NONE,
            complete_groups: Squares::NONE,
        }
    }

    fn seat_player(
        &self,
        position: &mut Position,
        player: Player,
        own: &PlayerSetup,
    ) -> Result<(), SetupError> {
        let index = player.index();
        let options = self.options();
        let mortgaged = self.all_named_lots(&own.mortgaged)?;
        let mut deeds = mortgaged | self.all_named_lots(&own.deeds)?;
        for (name, level) in own.buildings.iter() {
            let lots = self.named_lots(name)?;
            ensure!(self.streets().is_superset(lots), "{name} takes no buildings");
            let hotel = options.hotel();
            ensure!(*level <= hotel, "{name} is at level {level}, and a hotel is level {hotel}");
            for lot in lots.iter() {
                self.set_level(position, lot, *level);
            }
            deeds |= lots;
        }
        if let Some(taken) = (deeds & position.owned()).first() {
            return Err(SetupError(format!("{} already has an owner", self.square_name(taken))));
        }
        for (name, prices) in own.bargains.iter() {
            self.add_bargains(position, deeds, name, prices)?;
        }
        for name in &own.cards {
            let card = self.named_jail_card(name)?;
            ensure!(position.holder(card).is_none(), "the {name} already has a holder");
            position.jail_cards[index].insert(card);
        }
        ensure!(own.at < self.squares().len(), "square {} is off the board", own.at);
        ensure!(own.jail <= options.jail_turns, "nobody stays in jail for {} turns", own.jail);
        let is_at_jail = [0, self.jail().index()].contains(&own.at);
        ensure!(own.jail == 0 || is_at_jail, "square {} is not the jail", own.at);
        position.tokens[index] = if own.jail > 0 { self.jail() } else { Square::new(own.at) };
        position.cash[index] =
            own.cash.unwrap_or(if own.bankrupt { Money::ZERO } else { options.cash });
        position.jail[index] = own.jail;
        position.deals[index] = own.deals;
        self.transfer_deeds(position, deeds, None, Some(player));
        position.mortgaged |= mortgaged;
        if own.lapped {
            position.lapped = position.lapped.with(player);
        }
        if own.loses_turn {
            position.losing_turn = position.losing_turn.with(player);
        }
        if own.bankrupt {
            position.playing = position.playing.without(player);
        }
        Ok(())
    }

    /// `name` must be that of a lot among `deeds`.
    fn add_bargains(
        &self,
        position: &mut Position,
        deeds: Squares,
        name: &str,
        prices: &[Money],
    ) -> Result<(), SetupError> {
        let lots = self.named_lots(name)?;
        let lot = lots.first().unwrap_or(Square::GO);
        let is_own_lot = lots.len() == 1 && deeds.contains(lot);
        ensure!(is_own_lot, "`bargains` names {name}, which is not one of its lots");
        let cost = self.house_cost(lot);
        for &price in prices {
            let has_room = position.bargains.on(lots).count() < position.levels.get(lot).into();
            ensure!(has_room, "{name} has more `bargains` than buildings");
            ensure!(price < cost, "{price} is no bargain on {name}, where a house costs {cost}");
            position.bargains.add(Bargain { lot, price });
        }
        Ok(())
    }

    fn piles(&self, setup: &Setup, position: &Position) -> Result<Piles, SetupError> {
        let held = self.jail_cards().filter(|&card| position.holder(card).is_some());
        let held: Vec<_> = held.map(|card| self.card_of(card)).collect();
        let mut decks = self.full_decks(&held);
        for (name, DeckSetup { unseen, known }) in setup.decks.iter() {
            let deck = self.named_deck(name)?;
            let most = Card::LIMIT;
            ensure!(unseen.len() + known.len() <= most, "{name} may have at most {most} cards");
            for &number in unseen.iter().chain(known) {
                ensure!(number < self.cards(deck).len(), "{name} has no card {number}");
            }
            let cards = |numbers: &[usize]| numbers.iter().map(|&n| Card::new(deck, n)).collect();
            decks[deck.index()] = (cards(unseen), cards(known));
        }
        Ok(Piles::new(decks, held.len()))
    }

    /// Each deck with all its cards unseen, except those that are `held`, and none under them.
    fn full_decks(&self, held: &[Card]) -> Vec<(Vec<Card>, Vec<Card>)> {
        let unseen = |deck| self.cards(deck).filter(|card| !held.contains(card)).collect();
        self.decks().map(|deck| (unseen(deck), Vec::new())).collect()
    }

    fn named_jail_card(&self, name: &str) -> Result<JailCard, SetupError> {
        let names: Vec<_> = self.jail_cards().map(|card| self.jail_card_name(card)).collect();
        let card = self.jail_cards().find(|card| is_same_name(&names[card.index()], name));
        card.ok_or_else(|| unknown("jail card", name, &mut names.iter().map(String::as_str)))
    }

    pub(crate) fn named_player(&self, name: &str) -> Result<Player, SetupError> {
        let mut known = self.players().iter().map(|player| self.player_name(player));
        self.player(name).ok_or_else(|| unknown("player", name, &mut known))
    }

    pub(crate) fn named_deck(&self, name: &str) -> Result<Deck, SetupError> {
        let mut known = self.decks().map(|deck| self.deck_name(deck));
        let deck = self.decks().find(|&deck| is_same_name(self.deck_name(deck), name));
        deck.ok_or_else(|| unknown("deck", name, &mut known))
    }

    /// A property, or the whole of a group.
    pub(crate) fn named_lots(&self, name: &str) -> Result<Squares, SetupError> {
        let mut known = self.lot_names().map(|(known, _)| known);
        let found = self.lot_names().find(|(known, _)| is_same_name(known, name));
        Ok(found.ok_or_else(|| unknown("property or group", name, &mut known))?.1)
    }

    pub(crate) fn all_named_lots(&self, names: &[String]) -> Result<Squares, SetupError> {
        names.iter().map(|name| self.named_lots(name)).collect()
    }

    /// Every property and every group, by name.
    pub(crate) fn lot_names(&self) -> impl Iterator<Item = (&str, Squares)> {
        let named = |square| (self.square_name(square), square.into());
        self.properties().iter().map(named).chain(self.groups())
    }
}
