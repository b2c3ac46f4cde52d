//! What must hold at a scenario's end.

use std::fmt::Debug;

use boardjudge_kernel::Entries;
use serde::Deserialize;

use crate::{Building, Edition, Money, Position, Squares};

use super::{ScenarioError, fault};

/// What is left out is not checked, but for `refused`.
#[derive(Clone, Debug, Default, Deserialize)]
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
    mover: Option<String>,
    houses: Option<u32>,
    hotels: Option<u32>,
    pot: Option<Money>,
    decks: Entries<Vec<usize>>,
    pub refused: Vec<String>,
}

pub(super) fn compare<T: PartialEq + Debug>(
    failures: &mut Vec<String>,
    what: &str,
    expected: T,
    found: T,
) {
    if expected != found {
        failures.push(format!("{what}: expected {expected:?}, found {found:?}"));
    }
}

impl Facts {
    pub fn check(
        &self,
        edition: &Edition,
        position: &Position,
        failures: &mut Vec<String>,
    ) -> Result<(), ScenarioError> {
        let player = |name: &str| edition.named_player(name).map_err(fault);
        let lots = |names: &[String]| {
            names
                .iter()
                .map(|name| edition.named_lots(name))
                .collect::<Result<Squares, _>>()
                .map_err(fault)
        };
        let square_names = |squares: Squares| {
            squares.iter().map(|square| edition.square_name(square)).collect::<Vec<_>>()
        };
        for (name, cash) in self.cash.iter() {
            compare(failures, &format!("{name}'s cash"), *cash, position.cash(player(name)?));
        }
        for (name, worth) in self.worth.iter() {
            compare(
                failures,
                &format!("{name}'s worth"),
                *worth,
                edition.worth(position, player(name)?),
            );
        }
        for (name, square) in self.at.iter() {
            compare(
                failures,
                &format!("{name}'s square"),
                *square,
                position.square(player(name)?).index(),
            );
        }
        for (name, deeds) in self.deeds.iter() {
            compare(
                failures,
                &format!("{name}'s deeds"),
                square_names(lots(deeds)?),
                square_names(position.deeds(player(name)?)),
            );
        }
        for (name, cards) in self.cards.iter() {
            let held = position
                .jail_cards(player(name)?)
                .iter()
                .map(|card| edition.jail_card_name(card))
                .collect();
            compare(failures, &format!("{name}'s jail cards"), cards, &held);
        }
        for (name, level) in self.buildings.iter() {
            for lot in edition.named_lots(name).map_err(fault)?.iter() {
                compare(
                    failures,
                    &format!("the level of {}", edition.square_name(lot)),
                    *level,
                    position.levels().get(lot),
                );
            }
        }
        for (name, cards) in self.decks.iter() {
            let known = position.known_cards(edition.named_deck(name).map_err(fault)?);
            compare(
                failures,
                &format!("the known cards of {name}"),
                cards,
                &known.iter().map(|card| card.number()).collect(),
            );
        }
        if let Some(names) = &self.mortgaged {
            compare(
                failures,
                "the mortgages",
                square_names(lots(names)?),
                square_names(position.mortgaged()),
            );
        }
        let jailed =
            edition.players().iter().filter(|&player| position.is_in_jail(player)).collect();
        let mover = self.mover.clone().map(|name| vec![name]);
        for (what, names, found) in [
            ("in jail", &self.in_jail, jailed),
            ("bankrupt", &self.bankrupt, edition.players() - position.playing()),
            ("the winners", &self.winners, position.winners().unwrap_or_default()),
            ("the mover", &mover, position.mover().into()),
        ] {
            if let Some(names) = names {
                let expected = names.iter().map(|name| player(name)).collect::<Result<_, _>>()?;
                compare(failures, what, edition.names(expected), edition.names(found));
            }
        }
        for (what, stock, building) in [
            ("the bank's houses", self.houses, Building::House),
            ("the bank's hotels", self.hotels, Building::Hotel),
        ] {
            stock.inspect(|&stock| {
                compare(failures, what, stock, edition.in_bank(position, building))
            });
        }
        self.pot.inspect(|&pot| compare(failures, "the pot", pot, position.pot()));
        Ok(())
    }
}
