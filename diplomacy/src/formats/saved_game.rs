//! The saved-game JSON of the Python package `diplomacy`, in all its dialects.
//!
//! Only what a replay needs is read, so keys that other writers add or leave out do not matter.

use boardjudge_kernel::variant::Text;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::ReplayError;
use super::by_power::ByPower;
use crate::{Entries, Map, Phase, Position, PositionBuilder, SetupError, Unit, Variant};

type ByName<'a, T> = Entries<T, Text<'a>>;

/// A game as another judge recorded it. It borrows from its JSON.
#[derive(Debug, Deserialize)]
#[serde(bound(deserialize = "'de: 'a"), expecting = "a saved game, which is a JSON object")]
pub struct SavedGame<'a> {
    pub(super) id: Option<serde_json::Value>,
    pub(super) map: Option<Text<'a>>,
    /// Some records name the winner of a game that the rules have ended.
    pub(super) winner: Option<&'a RawValue>,
    pub(super) phases: Vec<SavedPhase<'a>>,
    /// Whether the record leaves out every phase in which no order was given, as godip's do.
    #[serde(skip)]
    pub(super) has_gaps: bool,
}

/// A position, and the orders that were given in it.
#[derive(Debug, Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub(super) struct SavedPhase<'a> {
    pub name: Text<'a>,
    pub state: SavedState<'a>,
    pub orders: Option<ByPower<'a>>,
    /// Read only when the game is imported.
    pub messages: Option<&'a RawValue>,
    /// Read only for the last phase of a finished game.
    pub results: Option<&'a RawValue>,
}

#[derive(Debug, Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub(super) struct SavedState<'a> {
    pub units: ByPower<'a>,
    pub centers: ByPower<'a>,
    pub retreats: Option<ByName<'a, ByName<'a, Vec<Text<'a>>>>>,
    pub note: Option<Text<'a>>,
}

/// Why a text is no saved game.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct SavedGameError {
    pub(super) cause: String,
    pub(super) line: usize,
    pub(super) column: usize,
}

impl SavedGameError {
    /// The line of the error, counted from one.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column of the error, counted from one.
    pub fn column(&self) -> usize {
        self.column
    }
}

impl<'a> SavedGame<'a> {
    /// The most bytes that one game may have.
    pub const SIZE_LIMIT: usize = 64 << 20;

    /// Reads one game, which must have its phases with their units and centres.
    pub fn from_json(json: &'a str) -> Result<Self, SavedGameError> {
        // Serde would take an array for the fields in sequence.
        if json.trim_start().starts_with('[') {
            let cause =
                "this is a JSON array; write the games one after another, or one a line".to_owned();
            return Err(SavedGameError { cause, line: 1, column: 1 });
        }
        serde_json::from_str(json).map_err(|error| {
            let line = error.line();
            let column = error.column();
            let place = format!(" at line {line} column {column}");
            let cause = error.to_string().trim_end_matches(&place).to_owned();
            SavedGameError { cause, line, column }
        })
    }

    /// The game's id.
    pub fn id(&self) -> Option<String> {
        self.id.as_ref().map(|id| id.as_str().map_or_else(|| id.to_string(), str::to_owned))
    }

    /// The name of its map, which for the usual one is `standard`.
    pub fn map_name(&self) -> Option<&str> {
        self.map.as_deref()
    }

    /// The entries from the first phase to the one in which the game stands or ended. Each but the
    /// last was judged.
    ///
    /// When a draw is agreed, the Python package lists the phase that was under way, unjudged, and
    /// then its position once more as `COMPLETED`. That repetition is left out.
    pub(super) fn played_phases(&self) -> &[SavedPhase<'a>] {
        match &self.phases[..] {
            [.., open, end]
                if end.is_end() && self.winner.is_none() && open.was_left_unjudged(end) =>
            {
                &self.phases[..self.phases.len() - 1]
            }
            all => all,
        }
    }
}

impl SavedPhase<'_> {
    /// Whether it is the last entry of a finished game, which has no date.
    fn is_end(&self) -> bool {
        self.name.eq_ignore_ascii_case("COMPLETED")
    }

    pub fn phase(&self) -> Result<Option<Phase>, ReplayError> {
        if self.is_end() {
            Ok(None)
        } else {
            self.name.parse().map(Some).map_err(ReplayError::Phase)
        }
    }

    fn was_left_unjudged(&self, next: &SavedPhase) -> bool {
        let has_results = self.results.is_some_and(|results| results.get().contains('"'));
        // A winter of waivers has no results either, and changes nothing.
        let orders = self.orders.as_ref().map(ByPower::pairs).unwrap_or_default();
        let has_waiver = orders.iter().any(|&(_, order)| order == "WAIVE");
        // A draw takes dislodged units off the board. Had they been disbanded, the results would say so.
        let mut units = self.state.units.pairs();
        units.retain(|(_, unit)| self.results.is_none() || !unit.starts_with('*'));
        !has_results
            && !has_waiver
            && units == next.state.units.pairs()
            && self.state.centers.pairs() == next.state.centers.pairs()
    }

    /// Whether the record has exactly this position's units and centres, all in standard notation.
    /// That is the usual case, and is quicker to test than to build the recorded position.
    /// `unmatched` is working memory.
    pub fn matches_exactly(
        &self,
        variant: &Variant,
        position: &Position,
        unmatched: &mut Position,
    ) -> bool {
        let map = variant.map();
        unmatched.clone_from(position);
        let units_match = self.state.units.lists().all(|(name, units)| {
            let Some(power) = variant.power(name) else { return false };
            units.iter().all(|text| match text.strip_prefix('*') {
                None => map.exact_unit(text).is_some_and(|unit| unmatched.take_unit(power, unit)),
                Some(text) => {
                    map.exact_unit(text).is_some_and(|unit| unmatched.take_dislodged(power, unit))
                }
            })
        });
        let centres_match = self.state.centers.lists().all(|(name, centres)| {
            let Some(power) = variant.power(name) else { return false };
            centres.iter().all(|text| {
                map.location(text).is_some_and(|at| unmatched.take_centre(power, at.province()))
            })
        });
        units_match && centres_match && unmatched.is_empty()
    }

    /// The recorded units and centres. Where the record lists no retreats for a unit, they are
    /// taken from `ours` if it has that unit dislodged too.
    pub fn position(
        &self,
        variant: &Variant,
        phase: Phase,
        ours: Option<&Position>,
    ) -> Result<Position, SetupError> {
        let map = variant.map();
        let mut board = PositionBuilder::new(variant, phase);
        if let Some(ours) = ours {
            board.remember(ours);
        }
        for (name, units) in self.state.units.lists() {
            let power = variant.parse_power(name)?;
            for unit in units {
                board.named_unit(power, unit)?;
            }
        }
        for (name, centres) in self.state.centers.lists() {
            let power = variant.parse_power(name)?;
            for centre in centres {
                board.named_centre(power, centre)?;
            }
        }

        for (power, unit) in board.partial_position().dislodged().collect::<Vec<_>>() {
            let mut places: Vec<_> = if let Some(places) = self.listed_retreats(map, unit) {
                places.iter().filter_map(|place| map.location(place)).collect()
            } else if let Some(ours) = ours
                && ours.dislodged_from(unit.province()) == Some((power, unit))
            {
                ours.retreats(map, unit).collect()
            } else {
                continue;
            };
            // Some judges list retreats that no unit could make.
            places.retain(|&to| map.destinations(unit).contains(&to) && board.is_vacant(to));
            board.retreats(power, unit, &places)?;
        }
        board.build()
    }

    fn listed_retreats(&self, map: &Map, unit: Unit) -> Option<&[Text<'_>]> {
        let mut listed =
            self.state.retreats.as_deref()?.iter().flat_map(|(_, by_unit)| by_unit.iter());
        listed.find(|(name, _)| map.parse_unit(name) == Ok(unit)).map(|(_, places)| &places[..])
    }
}
