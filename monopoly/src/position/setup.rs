//! A position by name.

use std::fmt;

use boardjudge_kernel::Entries;
use boardjudge_kernel::text::{excerpt, is_same_name, nearest};
use serde::{Deserialize, Serialize};

use super::{
    Auction, Bargain, Bargains, Debt, Go, Pending, Piles, Position, Proposal, Shortage, Stage,
    Window, is_default,
};
use crate::board::Players;
use crate::rules::Play;
use crate::{Card, Deck, Edition, Levels, Money, Offer, Player, Square, Squares};

/// A position by name, not yet checked. What is left out is as at the start, and play begins with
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
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Setup {
    /// How many turns have been played.
    pub turns: u32,
    /// Whose turn it is; by default the first player's.
    #[serde(skip_serializing_if = "is_default")]
    pub mover: Option<String>,
    /// The players, by name.
    pub players: Entries<PlayerSetup>,
    /// The decks, by name. One that is left out has all its cards unseen, but for those held.
    pub decks: Entries<DeckSetup>,
    /// The pot on Free Parking.
    #[serde(skip_serializing_if = "is_default")]
    pub pot: Option<Money>,
    #[serde(skip_serializing_if = "is_default")]
    stage: Option<Stage>,
    #[serde(skip_serializing_if = "is_default")]
    dice: Go,
    #[serde(skip_serializing_if = "is_default")]
    auction: Option<Auction>,
    #[serde(skip_serializing_if = "is_default")]
    offer: Option<(Player, Offer)>,
    #[serde(skip_serializing_if = "is_default")]
    shortage: Option<Shortage>,
    #[serde(skip_serializing_if = "is_default")]
    window: Option<Window>,
    #[serde(skip_serializing_if = "is_default")]
    debt: Option<Debt>,
    #[serde(skip_serializing_if = "is_default")]
    for_sale: Squares,
    #[serde(skip_serializing_if = "is_default")]
    interest_paid: Squares,
}

impl Setup {
    /// The same, without whatever is under way in the turn.
    pub(crate) fn at_start_of_turn(self) -> Setup {
        let Setup { turns, mover, players, decks, pot, .. } = self;
        Setup { turns, mover, players, decks, pot, ..Setup::default() }
    }
}

/// One player of a [`Setup`]. Wherever a property is named, a whole group may be.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    /// Whether the player is out of the game.
    #[serde(skip_serializing_if = "is_default")]
    pub bankrupt: bool,
    #[serde(skip_serializing_if = "is_default")]
    deals: u8,
}

/// One deck of a [`Setup`]: any list of its cards, by their numbers. A scripted deck has none unseen.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct DeckSetup {
    /// The cards on top, which come up at random.
    pub unseen: Vec<usize>,
    /// The cards under them, from the top.
    pub known: Vec<usize>,
}

impl DeckSetup {
    /// A deck of just these cards, from the top. It cycles like any other.
    pub fn stacked(cards: impl IntoIterator<Item = usize>) -> DeckSetup {
        DeckSetup { unseen: Vec::new(), known: cards.into_iter().collect() }
    }
}

/// Why a [`Setup`] is no possible position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SetupError(pub(super) String);

fn unknown<'k>(what: &str, name: &str, known: impl Iterator<Item = &'k str>) -> SetupError {
    let guess =
        nearest(name, known).map(|known| format!("; did you mean {known}?")).unwrap_or_default();
    SetupError(format!("no {what} is called {:?}{guess}", excerpt(name)))
}

pub(super) fn require(holds: bool, fault: fmt::Arguments) -> Result<(), SetupError> {
    if holds { Ok(()) } else { Err(SetupError(fault.to_string())) }
}

impl Edition {
    /// The position that a setup describes.
    ///
    /// # Errors
    ///
    /// If it has an unknown name, or is impossible.
    pub fn position(&self, setup: &Setup) -> Result<Position, SetupError> {
        let mut position = self.blank();
        let mut listed = Players::NONE;
        for (name, own) in setup.players.iter() {
            let player = self.named_player(name)?;
            require(!listed.contains(player), format_args!("{name} is listed twice"))?;
            listed = listed.with(player);
            self.seat_player(&mut position, player, own)
                .map_err(|error| SetupError(format!("for {name}, {error}")))?;
        }
        position.piles = self.piles(setup, &position)?;
        position.mover = match &setup.mover {
            Some(name) => self.named_player(name)?,
            None => position.playing().lowest().unwrap_or(position.mover),
        };
        require(
            setup.offer.is_none() || setup.shortage.is_none(),
            format_args!("an offer and a shortage cannot both be pending"),
        )?;
        let offer = setup.offer.map(|(from, offer)| Pending::Offer(Proposal::new(from, offer)));
        let mut position = Position {
            turn: setup.turns,
            pot: setup.pot.unwrap_or(position.pot),
            stage: setup.stage.unwrap_or(Stage::Throw),
            go: setup.dice,
            auction: setup.auction,
            pending: offer.or(setup.shortage.map(Pending::Shortage)),
            window: setup.window,
            debt: setup.debt,
            for_sale: setup.for_sale,
            interest_paid: setup.interest_paid,
            ..position
        };
        self.check_possible(&position, setup.offer)?;
        Play::new(self, &mut position, &mut ()).resume(setup.stage.is_none());
        Ok(position)
    }

    /// A position by name.
    pub fn setup(&self, position: &Position) -> Setup {
        let name = |square| self.square_name(square).to_owned();
        let bargains_on = |lot: Square| {
            let prices: Vec<_> =
                position.bargains.on(lot.into()).map(|bargain| bargain.price).collect();
            (!prices.is_empty()).then(|| (name(lot), prices))
        };
        let player = |player| {
            let deeds = position.deeds(player);
            let own = PlayerSetup {
                cash: Some(position.cash(player)),
                at: position.square(player).index(),
                jail: position.jail[player.index()],
                deeds: deeds.iter().map(name).collect(),
                buildings: position
                    .levels
                    .on(deeds)
                    .iter()
                    .map(|(lot, level)| (name(lot), level))
                    .collect(),
                bargains: (deeds & position.levels.lots()).iter().filter_map(bargains_on).collect(),
                mortgaged: (deeds & position.mortgaged).iter().map(name).collect(),
                cards: position
                    .jail_cards(player)
                    .iter()
                    .map(|card| self.jail_card_name(card))
                    .collect(),
                lapped: position.lapped.contains(player),
                bankrupt: !position.playing.contains(player),
                deals: position.deals[player.index()],
            };
            (self.player_name(player).to_owned(), own)
        };
        let deck = |deck| {
            let numbers = |cards: &[Card]| cards.iter().map(|card| card.number()).collect();
            let (unseen, known) = position.piles.of(deck);
            (
                self.deck_name(deck).to_owned(),
                DeckSetup { unseen: numbers(unseen), known: numbers(known) },
            )
        };
        Setup {
            turns: position.turn,
            mover: Some(self.player_name(position.mover).to_owned()),
            players: self.players().iter().map(player).collect(),
            decks: self.decks().map(deck).collect(),
            pot: Some(position.pot).filter(|&pot| pot != self.options().fresh_pot()),
            stage: Some(position.stage),
            dice: position.go,
            auction: position.auction,
            offer: position.offer(),
            shortage: position.shortage().copied(),
            window: position.window,
            debt: position.debt,
            for_sale: position.for_sale,
            interest_paid: position.interest_paid,
        }
    }

    /// Everybody on Go with the starting cash, before anything is dealt or thrown.
    pub(crate) fn blank(&self) -> Position {
        let cash = |index| {
            if self.players().contains(Player::new(index)) {
                self.options().cash
            } else {
                Money::ZERO
            }
        };
        Position {
            cash: std::array::from_fn(cash),
            deeds: Default::default(),
            tokens: Default::default(),
            jail: Default::default(),
            jail_cards: Default::default(),
            deals: Default::default(),
            playing: Players::of(self.players()),
            lapped: Players::NONE,
            levels: Levels::NONE,
            houses: 0,
            hotels: 0,
            bargains: Bargains::default(),
            mortgaged: Squares::NONE,
            interest_paid: Squares::NONE,
            pot: self.options().fresh_pot(),
            piles: Piles::new(self.decks().map(|deck| (self.cards(deck).collect(), Vec::new())), 0),
            turn: 0,
            mover: Player::new(0),
            go: Go::default(),
            stage: Stage::Throw,
            auction: None,
            pending: None,
            window: None,
            debt: None,
            for_sale: Squares::NONE,
            asked: Players::NONE,
            whole: Squares::NONE,
        }
    }

    fn seat_player(
        &self,
        position: &mut Position,
        player: Player,
        own: &PlayerSetup,
    ) -> Result<(), SetupError> {
        let (index, options) = (player.index(), self.options());
        let lots = |names: &[String]| {
            names.iter().map(|name| self.named_lots(name)).collect::<Result<Squares, _>>()
        };
        let mortgaged = lots(&own.mortgaged)?;
        let mut deeds = lots(&own.deeds)? | mortgaged;
        for (name, level) in own.buildings.iter() {
            let lots = self.named_lots(name)?;
            require(self.streets().is_superset(lots), format_args!("{name} takes no buildings"))?;
            require(
                *level <= options.hotel(),
                format_args!(
                    "{name} is at level {level}, and a hotel is level {}",
                    options.hotel()
                ),
            )?;
            lots.iter().for_each(|lot| self.set_level(position, lot, *level));
            deeds |= lots;
        }
        if let Some(taken) = (deeds & position.owned()).first() {
            return Err(SetupError(format!("{} already has an owner", self.square_name(taken))));
        }
        for (name, prices) in own.bargains.iter() {
            self.add_bargains(position, deeds, name, prices)?;
        }
        for name in &own.cards {
            let card =
                self.jail_cards().find(|&card| is_same_name(&self.jail_card_name(card), name));
            let names: Vec<_> = self.jail_cards().map(|card| self.jail_card_name(card)).collect();
            let card =
                card.ok_or_else(|| unknown("jail card", name, names.iter().map(String::as_str)))?;
            require(
                position.holder(card).is_none(),
                format_args!("the {name} already has a holder"),
            )?;
            position.jail_cards[index].insert(card);
        }
        require(own.at < self.squares().len(), format_args!("square {} is off the board", own.at))?;
        require(
            own.jail <= options.jail_turns,
            format_args!("nobody stays in jail for {} turns", own.jail),
        )?;
        require(
            own.jail == 0 || [0, self.jail().index()].contains(&own.at),
            format_args!("square {} is not the jail", own.at),
        )?;
        position.tokens[index] = if own.jail > 0 { self.jail() } else { Square::new(own.at) };
        position.cash[index] =
            own.cash.unwrap_or(if own.bankrupt { Money::ZERO } else { options.cash });
        (position.jail[index], position.deals[index]) = (own.jail, own.deals);
        self.convey(position, deeds, None, Some(player));
        position.mortgaged |= mortgaged;
        if own.lapped {
            position.lapped = position.lapped.with(player);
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
        let Some(lot) = (lots & deeds).first().filter(|_| lots.len() == 1) else {
            return Err(SetupError(format!(
                "`bargains` names {name}, which is not one of its lots"
            )));
        };
        for &price in prices {
            require(
                position.bargains.on(lots).count() < position.levels.get(lot).into(),
                format_args!("{name} has more `bargains` than buildings"),
            )?;
            require(
                price < self.house_cost(lot),
                format_args!(
                    "{price} is no bargain on {name}, where a house costs {}",
                    self.house_cost(lot)
                ),
            )?;
            position.bargains.add(Bargain { lot, price });
        }
        Ok(())
    }

    fn piles(&self, setup: &Setup, position: &Position) -> Result<Piles, SetupError> {
        let held: Vec<_> = self
            .jail_cards()
            .filter(|&card| position.holder(card).is_some())
            .map(|card| self.card_of(card))
            .collect();
        let whole =
            |deck| (self.cards(deck).filter(|card| !held.contains(card)).collect(), Vec::new());
        let mut decks: Vec<_> = self.decks().map(whole).collect();
        for (name, DeckSetup { unseen, known }) in setup.decks.iter() {
            let deck = self.named_deck(name)?;
            let card = |&number: &usize| {
                self.cards(deck)
                    .nth(number)
                    .ok_or_else(|| SetupError(format!("{name} has no card {number}")))
            };
            require(
                unseen.len() + known.len() <= Card::LIMIT,
                format_args!("{name} may have at most {} cards", Card::LIMIT),
            )?;
            decks[deck.index()] = (
                unseen.iter().map(card).collect::<Result<_, _>>()?,
                known.iter().map(card).collect::<Result<_, _>>()?,
            );
        }
        Ok(Piles::new(decks.into_iter(), held.len()))
    }

    pub(crate) fn named_player(&self, name: &str) -> Result<Player, SetupError> {
        self.player(name).ok_or_else(|| {
            unknown("player", name, self.players().iter().map(|player| self.player_name(player)))
        })
    }

    pub(crate) fn named_deck(&self, name: &str) -> Result<Deck, SetupError> {
        let deck = self.decks().find(|&deck| is_same_name(self.deck_name(deck), name));
        deck.ok_or_else(|| unknown("deck", name, self.decks().map(|deck| self.deck_name(deck))))
    }

    /// A property, or the whole of a group.
    pub(crate) fn named_lots(&self, name: &str) -> Result<Squares, SetupError> {
        let found =
            self.lot_names().find(|(known, _)| is_same_name(known, name)).map(|(_, lots)| lots);
        found.ok_or_else(|| {
            unknown("property or group", name, self.lot_names().map(|(known, _)| known))
        })
    }

    /// Every property and every group, by name.
    pub(crate) fn lot_names(&self) -> impl Iterator<Item = (&str, Squares)> {
        self.properties()
            .iter()
            .map(|square| (self.square_name(square), square.into()))
            .chain(self.groups())
    }
}
