//! Fog of war: which provinces a power sees, and a position as it sees it.

use boardjudge_kernel::Seats;
use serde::Deserialize;

use super::Variant;
use crate::board::ByProvince;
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
        let in_sight = self.in_sight(position, power.into());
        self.map().provinces().filter(|&province| in_sight[province]).collect()
    }

    /// A position without all that none of these powers sees: the units and owners of other
    /// provinces, where others' units may retreat, and who else is to order. With no power it is
    /// a spectator's, and empty. Without fog it is the position itself.
    ///
    /// ```
    /// use boardjudge_diplomacy::Variant;
    ///
    /// let text = r#"(format: 1, name: "Mist", extends: "classical", sight: (units: 1))"#;
    /// let variant = Variant::from_ron(text)?;
    /// let seen = variant.seen_by(variant.start(), variant.power("Italy").unwrap());
    /// let is_there = |name| seen.occupant(variant.map().province(name).unwrap()).is_some();
    /// assert!(is_there("Trieste") && !is_there("Vienna"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn seen_by(&self, position: &Position, powers: impl Into<Seats>) -> Position {
        let mut seen = position.clone();
        let Some(sight) = self.data.special.sight else { return seen };
        let map = self.map();
        let powers = powers.into();
        let in_sight = self.in_sight(position, powers);
        let is_own = |power: &Power| powers.contains(*power);
        for province in map.provinces().filter(|&province| !in_sight[province]) {
            seen.remove_unit(province);
            // If centres give sight, an own one that is out of sight has just been taken.
            let owner = position.owner(province).filter(is_own);
            seen.set_owner(province, owner.filter(|_| sight.centres.is_none()));
        }
        if self.tracks_occupiers() {
            // Who else was last in a province would tell of moves that were not seen.
            for province in map.provinces() {
                seen.set_last_occupier(province, position.last_occupier(province).filter(is_own));
            }
            seen.note_occupiers(map);
        }
        for &centre in map.centres() {
            seen.set_home(centre, position.home(centre).filter(is_own));
        }
        seen.clear_dislodged();
        for (power, unit) in position.dislodged().filter(|(_, unit)| in_sight[unit.province()]) {
            seen.place_dislodged(power, unit);
            if is_own(&power) {
                let is_open = |to| position.retreats(map, unit).any(|open| open == to);
                seen.open_retreats(map, unit, |_, to| is_open(to));
            }
        }
        seen.to_order = position.to_order & powers;
        seen.set_viewers(Some(powers));
        seen
    }

    /// For a position that is [seen through fog](Variant::seen_by): the provinces that it shows.
    pub fn shown_in(&self, position: &Position) -> Option<Vec<Province>> {
        let in_sight = self.in_sight(position, position.viewers()?);
        Some(self.map().provinces().filter(|&province| in_sight[province]).collect())
    }

    /// An ordinary position with the units and owners of a `seen` one. If that would leave somebody
    /// the winner for want of rivals, those keep as many of their unseen first centres as prevent it.
    pub(crate) fn position_to_play_on(&self, seen: &Position) -> Position {
        let mut position = seen.clone();
        let Some(viewers) = seen.viewers() else { return position };
        position.set_viewers(None);
        for (_, unit) in seen.dislodged().filter(|&(power, _)| !viewers.contains(power)) {
            position.open_retreats(self.map(), unit, |_, _| true);
        }
        self.update_status(&mut position);
        let in_sight = self.in_sight(seen, viewers);
        for rival in (self.players() - viewers).iter() {
            for centre in self.start().centres_of(rival).filter(|&centre| !in_sight[centre]) {
                if !position.winners().is_empty() && position.owner(centre).is_none() {
                    position.set_owner(centre, Some(rival));
                    self.update_status(&mut position);
                }
            }
        }
        position
    }

    /// Whether any of these powers sees each province.
    pub(crate) fn in_sight(&self, position: &Position, powers: Seats) -> ByProvince<bool> {
        let map = self.map();
        let Some(sight) = self.data.special.sight else {
            return ByProvince::filled(map.len(), true);
        };
        // While the last retreats of the year are due, centres count as their new occupiers'.
        let changes_hands = self.phase_after(position.phase()).kind() == PhaseKind::Adjustment;
        let is_own = |power: Option<Power>| power.is_some_and(|power| powers.contains(power));
        // Each place that is looked from or through, and how many more borders are seen across.
        let mut lookouts = Vec::with_capacity(map.len());
        for at in map.provinces() {
            let dislodged = position.dislodged_from(at).map(|(power, _)| power);
            if is_own(position.occupier(at)) || is_own(dislodged) {
                lookouts.push((at, sight.units));
            }
            let (owner, range) = if map.is_centre(at) {
                let taker = position.occupier(at).filter(|_| changes_hands);
                (taker.or(position.owner(at)), sight.centres)
            } else {
                (position.last_occupier(at), sight.last_occupied)
            };
            lookouts.extend(range.filter(|_| is_own(owner)).map(|range| (at, range)));
        }

        let mut in_sight = ByProvince::filled(map.len(), false);
        let mut longest_range = ByProvince::filled(map.len(), 0);
        while let Some((at, range)) = lookouts.pop() {
            in_sight[at] = true;
            if range > longest_range[at] {
                longest_range[at] = range;
                // A one-way border is seen across both ways.
                let around = map.neighbours(at).iter().chain(map.approaches(at));
                lookouts.extend(around.map(|&next| (next, range - 1)));
            }
        }
        in_sight
    }
}
