//! The board as one power sees it: where it wants to be, and who is in the way.

use crate::{Map, PhaseKind, Position, Power, Province, Unit, UnitKind, Variant};

/// The distance of a place from which no wanted centre can be reached.
const FAR: u8 = 20;

/// The worth of standing in an own centre that is under threat, in the year's last season.
const DEFEND_NOW: i32 = 70;
/// The worth of standing in an own centre that is under threat, in an earlier season.
const DEFEND_LATER: i32 = 40;
/// The worth of staying in a centre that the power does not own, in the year's last season.
const CAPTURE_NOW: i32 = 120;
/// The worth of any other centre that the power does not own.
const CAPTURE_LATER: i32 = 70;
/// What each enemy near a foreign centre takes off its worth, for up to four enemies.
const ENEMY_COST: i32 = 5;
/// What each move that a unit is away from a wanted centre takes off its worth.
const MOVE_COST: i32 = 15;

#[derive(Clone, Debug, Default)]
pub(super) struct Evaluation {
    /// By province: what standing there is worth.
    values: Vec<i32>,
    /// By province: how many foreign units are in it or next to it.
    enemies: Vec<u8>,
    /// For armies and for fleets, by province: the moves to the nearest centre that is wanted.
    distances: [Vec<u8>; 2],
    queue: Vec<Province>,
}

impl Evaluation {
    pub fn update(&mut self, variant: &Variant, position: &Position, power: Power) {
        let map = variant.map();
        refill(&mut self.enemies, map.len(), 0);
        for (_, unit) in position.units().filter(|&(owner, _)| owner != power) {
            for province in map.provinces_in_reach(unit).iter().chain([&unit.province()]) {
                self.enemies[province.index()] = self.enemies[province.index()].saturating_add(1);
            }
        }

        // Only the last season's positions decide who owns a centre.
        let next_turn = variant.phase_after(variant.phase_after(position.phase()));
        let is_last_season = next_turn.kind() == PhaseKind::Adjustment;
        refill(&mut self.values, map.len(), 0);
        for &centre in map.centres() {
            let is_held = position.occupier(centre) == Some(power);
            self.values[centre.index()] =
                match (position.owner(centre) == Some(power), self.enemies(centre)) {
                    (true, 0) => 0,
                    (true, _) if is_last_season => DEFEND_NOW,
                    (true, _) => DEFEND_LATER,
                    (false, _) if is_held && is_last_season => CAPTURE_NOW,
                    (false, enemies) => CAPTURE_LATER - ENEMY_COST * i32::from(enemies.min(4)),
                };
        }

        for (kind, distances) in
            [UnitKind::Army, UnitKind::Fleet].into_iter().zip(&mut self.distances)
        {
            refill(distances, map.len(), FAR);
            self.queue.clear();
            for &centre in map.centres() {
                if position.owner(centre) != Some(power) && position.occupier(centre) != Some(power)
                {
                    distances[centre.index()] = 0;
                    self.queue.push(centre);
                }
            }
            let mut next = 0;
            while let Some(&province) = self.queue.get(next) {
                next += 1;
                let distance = distances[province.index()] + 1;
                for unit in map.possible_units(province).filter(|unit| unit.kind() == kind) {
                    for &neighbour in map.provinces_in_reach(unit) {
                        if distance < distances[neighbour.index()] {
                            distances[neighbour.index()] = distance;
                            self.queue.push(neighbour);
                        }
                    }
                }
            }
        }
    }

    /// What it is worth to have this unit, where it is.
    pub fn worth(&self, unit: Unit) -> i32 {
        let value = self.values[unit.province().index()];
        let distance = self.distance(unit);
        value - MOVE_COST * i32::from(if value > 0 { distance.min(1) } else { distance })
    }

    pub fn distance(&self, unit: Unit) -> u8 {
        self.distances[usize::from(unit.is_fleet())][unit.province().index()]
    }

    /// Like [`distance`](Self::distance), but true to the coast on which a fleet stands.
    pub fn moves_to_a_centre(&self, map: &Map, unit: Unit) -> u8 {
        let onwards = map.destinations(unit).iter().map(|&to| self.distance(unit.moved_to(to)) + 1);
        if self.distance(unit) == 0 { 0 } else { onwards.fold(FAR, u8::min) }
    }

    pub fn enemies(&self, province: Province) -> u8 {
        self.enemies[province.index()]
    }
}

pub(super) fn refill<T: Clone>(table: &mut Vec<T>, len: usize, value: T) {
    table.clear();
    table.resize(len, value);
}
