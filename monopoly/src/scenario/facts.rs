//! What must hold at a scenario's end.

use std::fmt::Debug;

use boardjudge_kernel::Entries;
use serde::Deserialize;

use crate::{Building, Edition, Money, Position, SetupError, Squares};

/// A fact that is left out is not checked, except `refused`, which then must be empty.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Facts {
    cash: Entries<Money>,
    worth: Entries<Money>,
    at: Entries<usize>,
    deeds: Entries<Vec<String>>,
    cards: Entries<Vec<String>>,
    buildings: Entries<u8>,
    mortgaged: Option<Vec<String>>,
    in_jail: Option<Vec<String>>,
    bankrupt: Option<Vec<String>>,
    winners: Option<Vec<String>>,
    loses_turn: Option<Vec<String>>,
    mover: Option<String>,
    turns: Option<u32>,
    houses: Option<u32>,
    hotels: Option<u32>,
    pot: Option<Money>,
    decks: Entries<Vec<usize>>,
    pub refused: Vec<String>,
}

/// Adds a failure if the two values differ.
pub(super) fn compare<T>(failures: &mut Vec<String>, what: &str, expected: T, found: T)
where
    T: PartialEq + Debug,
{
    if expected != found {
        failures.push(format!("{what}: expected {expected:?}, found {found:?}"));
    }
}

impl Facts {
    /// Adds a failure for each fact that does not hold. An unknown name is an error.
    pub fn check(
        &self,
        edition: &Edition,
        position: &Position,
        failures: &mut Vec<String>,
    ) -> Result<(), SetupError> {
        let square_names = |squares: Squares| -> Vec<_> {
            squares.iter().map(|square| edition.square_name(square)).collect()
        };
        for (name, cash) in self.cash.iter() {
            let found = position.cash(edition.named_player(name)?);
            compare(failures, &format!("{name}'s cash"), *cash, found);
        }
        for (name, worth) in self.worth.iter() {
            let found = edition.worth(position, edition.named_player(name)?);
            compare(failures, &format!("{name}'s worth"), *worth, found);
        }
        for (name, square) in self.at.iter() {
            let found = position.square(edition.named_player(name)?).index();
            compare(failures, &format!("{name}'s square"), *square, found);
        }
        for (name, deeds) in self.deeds.iter() {
            let expected = square_names(edition.all_named_lots(deeds)?);
            let found = square_names(position.deeds(edition.named_player(name)?));
            compare(failures, &format!("{name}'s deeds"), expected, found);
        }
        for (name, cards) in self.cards.iter() {
            let found = edition.jail_card_names(position, edition.named_player(name)?);
            compare(failures, &format!("{name}'s jail cards"), cards, &found);
        }
        for (name, level) in self.buildings.iter() {
            for lot in edition.named_lots(name)?.iter() {
                let what = format!("the level of {}", edition.square_name(lot));
                compare(failures, &what, *level, position.levels().get(lot));
            }
        }
        for (name, cards) in self.decks.iter() {
            let known = position.known_cards(edition.named_deck(name)?);
            let found = known.iter().map(|card| card.number()).collect();
            compare(failures, &format!("the known cards of {name}"), cards, &found);
        }
        if let Some(names) = &self.mortgaged {
            let expected = square_names(edition.all_named_lots(names)?);
            compare(failures, "the mortgages", expected, square_names(position.mortgaged()));
        }
        let jailed =
            edition.players().iter().filter(|&player| position.is_in_jail(player)).collect();
        let losing = position.losing_turn.seats();
        let mover = self.mover.clone().map(|name| vec![name]);
        for (what, names, found) in [
            ("in jail", &self.in_jail, jailed),
            ("losing a turn", &self.loses_turn, losing),
            ("bankrupt", &self.bankrupt, edition.players() - position.playing()),
            ("the winners", &self.winners, position.winners().unwrap_or_default()),
            ("the mover", &mover, position.mover().into()),
        ] {
            let Some(names) = names else { continue };
            let expected: Result<_, _> =
                names.iter().map(|name| edition.named_player(name)).collect();
            compare(failures, what, edition.player_list(expected?), edition.player_list(found));
        }
        let in_bank = |building| edition.in_bank(position, building);
        if let Some(houses) = self.houses {
            compare(failures, "the bank's houses", houses, in_bank(Building::House));
        }
        if let Some(hotels) = self.hotels {
            compare(failures, "the bank's hotels", hotels, in_bank(Building::Hotel));
        }
        if let Some(turns) = self.turns {
            compare(failures, "the turns played", turns, position.turns());
        }
        if let Some(pot) = self.pot {
            compare(failures, "the pot", pot, position.pot());
        }
        Ok(())
    }
}
