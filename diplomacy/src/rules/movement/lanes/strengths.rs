//! The strengths of DATC 5.B, in lanes. They are counted in unary, so one strength exceeds another
//! wherever some level of the first is set and the same level of the second is not.

use std::ops::Range;

use super::{LaneResolver, Lanes};
use crate::{Position, Province, Variant};

impl LaneResolver {
    /// Counts the strength of each move into a province, and of the unit that holds it.
    pub(super) fn count_strengths(
        &mut self,
        variant: &Variant,
        position: &Position,
        target: Province,
    ) {
        let LaneResolver { moves, supports, places, levels, scratch: [uncut, _], .. } = self;
        let place = &places[target];
        if !position.is_occupied(target) && place.attackers.len() == 1 {
            // Nothing stands in the move's way, so its supports do not matter.
            let mover = &mut moves[place.attackers[0]];
            mover.strength = count(levels, &mover.path, std::iter::empty());
            mover.hostile_strength = mover.strength.clone();
            places[target].hold_strength = 0..0;
            return;
        }
        let supports = || place.supports.iter().map(|&support| &supports[support]);

        uncut.clear();
        for support in supports() {
            let mut given = support.ordered;
            for attacker in places[support.order.by].attackers.iter().map(|&mover| &moves[mover]) {
                if attacker.power != support.power && attacker.unit.province() != target {
                    given &= !attacker.path;
                }
            }
            uncut.push(given);
        }
        let supports_of = |unit: Province| {
            supports().zip(uncut.iter()).filter(move |(support, _)| support.order.of == unit)
        };

        let defender = position.occupier(target);
        let coast_matters = variant.rulebook().support_coast_matters;
        for &mover in &place.attackers {
            let mover = &mut moves[mover];
            let to = mover.to;
            let helpers = || {
                supports_of(mover.unit.province()).filter(|(support, _)| {
                    let named = support.order.target;
                    !coast_matters || !named.is_coast() || named == to
                })
            };
            mover.strength = count(levels, &mover.path, helpers().map(|(_, given)| given));
            mover.hostile_strength = if defender == Some(mover.power) {
                0..0
            } else if helpers().any(|(support, _)| Some(support.power) == defender) {
                let hostile = helpers().filter(|(support, _)| Some(support.power) != defender);
                count(levels, &mover.path, hostile.map(|(_, given)| given))
            } else {
                mover.strength.clone()
            };
        }

        let mut hold_strength = 0..0;
        if defender.is_some() {
            // A unit that tries to move takes no support, and yet has its own strength.
            let helpers = supports_of(target).map(|(_, given)| given);
            hold_strength = count(levels, &!place.leaves, helpers);
            levels[hold_strength.start] = Lanes::ALL;
        }
        places[target].hold_strength = hold_strength;
    }

    /// Decides each move into a province, as far as that is possible without knowing whether the
    /// unit there gets away. Until stage 5 it is taken to do so wherever it tries.
    pub(super) fn compare_strengths(&mut self, target: Province) {
        let LaneResolver { moves, places, levels, scratch: [reached, tied], .. } = self;
        let place = &places[target];

        // By level: where one move reaches it, and where two do. There neither beats the other.
        reached.clear();
        tied.clear();
        if place.attackers.len() > 1 {
            for &mover in &place.attackers {
                for (level, &lanes) in levels[moves[mover].strength.clone()].iter().enumerate() {
                    if level == reached.len() {
                        reached.push(lanes);
                        tied.push(Lanes::NONE);
                    } else {
                        tied[level] |= reached[level] & lanes;
                        reached[level] |= lanes;
                    }
                }
            }
        }
        let beats_rivals = |level: usize, &lanes: &Lanes| match tied.get(level) {
            Some(&tied) => lanes & !tied,
            None => lanes,
        };

        let hold_strength = &levels[place.hold_strength.clone()];
        for &index in &place.attackers {
            let mover = &moves[index];
            let opponents = || {
                let departures = place.departures.iter().map(|&other| &moves[other]);
                departures.filter(|other| other.to.province() == mover.unit.province())
            };

            let mut forces_entry = Lanes::NONE;
            for (level, lanes) in levels[mover.hostile_strength.clone()].iter().enumerate() {
                let mut wins = beats_rivals(level, lanes);
                if let Some(&holds) = hold_strength.get(level) {
                    wins &= !holds;
                }
                for opponent in opponents() {
                    if let Some(&defends) = levels[opponent.strength.clone()].get(level) {
                        wins &= !(defends & opponent.by_land & mover.by_land);
                    }
                }
                forces_entry |= wins;
            }

            let mut follows = Lanes::NONE;
            if !place.departures.is_empty() {
                for (level, lanes) in levels[mover.strength.clone()].iter().enumerate() {
                    follows |= beats_rivals(level, lanes);
                }
                follows &= place.leaves;
                for opponent in opponents() {
                    follows &= !(opponent.by_land & mover.by_land);
                }
            }
            moves[index].forces_entry = forces_entry;
            moves[index].succeeds = forces_entry | follows;
        }
    }
}

/// Adds to `levels` the strength of a unit that is `present` in some lanes, with these supports.
#[inline]
fn count<'a>(
    levels: &mut Vec<Lanes>,
    present: &Lanes,
    supports: impl Iterator<Item = &'a Lanes>,
) -> Range<usize> {
    let first = levels.len();
    levels.push(*present);
    for &given in supports {
        let top = levels.len() - 1;
        let higher = levels[top] & given;
        for level in (first..top).rev() {
            levels[level + 1] = levels[level + 1] | levels[level] & given;
        }
        if higher.any() {
            levels.push(higher);
        }
    }
    first..levels.len()
}
