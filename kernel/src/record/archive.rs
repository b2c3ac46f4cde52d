//! What a game adds so that it can be kept in a file.

use std::fmt::Display;

use serde::{Serialize, de::DeserializeOwned};

use super::{RecordError, Written};
use crate::text::is_same_name;
use crate::{Contest, Notation, Seat};

/// A game that can be kept in a file.
pub trait Archive: Contest + Notation<SetupError: Display> {
    /// The game's name in files, such as `diplomacy`.
    const GAME: &str;

    /// What the rules hold beyond their variant's files.
    type Options: Serialize + DeserializeOwned;

    /// The variant's name.
    fn variant_name(&self) -> &str {
        Self::GAME
    }

    /// The texts of the variant's files, and the options.
    fn store(&self) -> (&[String], Self::Options);

    /// The rules that were stored.
    ///
    /// # Errors
    ///
    /// What is wrong with them.
    fn restore(texts: &[String], options: Self::Options) -> Result<Self, RecordError>;

    /// A phase in short.
    fn write_phase(&self, phase: &Self::Phase) -> String {
        format!("{phase:?}")
    }

    /// Whether somebody who writes `name` means this phase, perhaps among others.
    fn is_phase(&self, phase: &Self::Phase, name: &str) -> bool {
        is_same_name(&self.write_phase(phase), name)
    }

    /// How many years or turns are behind a state, in the numbers by which players know them.
    fn completed(&self, state: &Self::State) -> u32 {
        self.turns(state).unwrap_or(0)
    }

    /// The order, legal or not, that has exactly this [standard spelling](Notation::write_order).
    fn parse_order(&self, state: &Self::State, seat: Seat, text: &str) -> Option<Self::Order> {
        self.read_order(state, seat, text).ok()
    }

    /// Whether a seat's later order takes the place of an earlier one.
    fn replaces(&self, _later: &Self::Order, _earlier: &Self::Order) -> bool {
        true
    }

    /// Whether `name` is that of what the order is for, such as a unit or its place.
    fn is_for(&self, _order: &Self::Order, _name: &str) -> bool {
        false
    }

    /// What everybody may see of the lines that a seat wrote in `state`, once they are judged: the
    /// orders that were followed, and the misorders. By default those are the lines that were read as
    /// orders, in their standard spelling.
    fn public_orders(&self, _state: &Self::State, _seat: Seat, lines: &[Written]) -> Vec<Written> {
        let standard =
            |line: &Written| Some(Written { typed: line.order.clone()?, ..line.clone() });
        lines.iter().filter_map(standard).collect()
    }

    /// A throw or a draw in words.
    fn write_chance(&self, chance: &Self::Chance) -> String;

    /// The throw or draw that has these words.
    fn parse_chance(&self, text: &str) -> Option<Self::Chance>;
}
