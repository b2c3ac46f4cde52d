//! Fog of war: which provinces a power sees.

use serde::Deserialize;

use super::Variant;
use crate::{PhaseKind, Position, Power, Province};

/// How many borders away a power sees from each kind of place.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Sight {
    /// From its units, dislodged or not.
    units: u8,
    /// From the centres that it owns. If this is left out, a centre shows it nothing.
    centres: Option<u8>,
    /// From the other provinces in which its unit was the last. Likewise.
    last_occupied: Option<u8>,
}

impl Sight {
    pub fn needs_last_occupiers(self) -> bool {
        self.last_occupied.is_some()
    }
}

impl Variant {
    /// Whether each power sees only a part of the board.
    #[inline]
    pub fn has_fog(&self) -> bool {
        self.data.special.sight.is_some()
    }

    /// The provinces that a power sees, which without fog are all.
    pub fn visible(&self, position: &Position, power: Power) -> Vec<Province> {
        let map = self.map();
        let Some(sight) = self.data.special.sight else { return map.provinces().collect() };
        // While the last retreats of the year are due, centres count as their new occupiers'.
        let changes_hands = self.phase_after(position.phase()).kind() == PhaseKind::Adjustment;
        let owner = |&centre: &Province| {
            position.occupier(centre).filter(|_| changes_hands).or(position.owner(centre))
        };
        let units = position.units_of(power).chain(position.dislodged_of(power));
        let from_units = map.distances(units.map(|unit| unit.province()));
        let from_centres =
            map.distances(map.centres().iter().copied().filter(|at| owner(at) == Some(power)));
        let from_last_occupied =
            map.distances(map.provinces().filter(|&at| position.last_occupier(at) == Some(power)));
        let ranges = [
            (Some(sight.units), from_units),
            (sight.centres, from_centres),
            (sight.last_occupied, from_last_occupied),
        ];
        let is_seen = |province: &Province| {
            ranges.iter().any(|(range, distances)| {
                range.zip(distances[province.index()]).is_some_and(|(range, at)| at <= range.into())
            })
        };
        map.provinces().filter(is_seen).collect()
    }
}
