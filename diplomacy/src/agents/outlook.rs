//! The board as one power sees it: where it wants to be, and who is in the way.

use crate::{Position, Power, Province, Unit, UnitKind, Variant};

/// The distance of a place from which no wanted centre can be reached.
const FAR: u8 = 20;

#[derive(Clone, Debug, Default)]
pub(super) struct Outlook {
    /// By province: what standing there is worth.
    prizes: Vec<i32>,
    /// By province: how many foreign units are in it or next to it.
    enemies: Vec<u8>,
    /// For armies and for fleets, by province: the moves to the nearest centre that is wanted.
    distances: [Vec<u8>; 2],
    queue: Vec<Province>,
}

impl Outlook {
    pub fn survey(&mut self, variant: &Variant, position: &Position, power: Power) {
        let map = variant.map();
        refill(&mut self.enemies, map.len(), 0);
        for (_, unit) in position.units().filter(|&(owner, _)| owner != power) {
            let near = map.provinces_in_reach(unit).iter().copied().chain([unit.province()]);
            near.for_each(|province| {
                self.enemies[province.index()] = self.enemies[province.index()].saturating_add(1)
            });
        }

        // Only the last season's positions decide who owns a centre.
        let is_harvest = variant.phase_after(variant.phase_after(position.phase())).kind()
            == crate::PhaseKind::Adjustment;
        refill(&mut self.prizes, map.len(), 0);
        for &centre in map.centres() {
            let is_held = position.occupier(centre) == Some(power);
            self.prizes[centre.index()] =
                match (position.owner(centre) == Some(power), self.enemies(centre)) {
                    (true, 0) => 0,
                    (true, _) => {
                        if is_harvest {
                            70
                        } else {
                            40
                        }
                    }
                    (false, _) if is_held && is_harvest => 120,
                    (false, enemies) => 70 - 5 * i32::from(enemies.min(4)),
                };
        }

        for (kind, distances) in
            [UnitKind::Army, UnitKind::Fleet].into_iter().zip(&mut self.distances)
        {
            refill(distances, map.len(), FAR);
            self.queue.clear();
            self.queue.extend(map.centres().iter().filter(|&&centre| {
                position.owner(centre) != Some(power) && position.occupier(centre) != Some(power)
            }));
            self.queue.iter().for_each(|centre| distances[centre.index()] = 0);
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
        let (prize, distance) = (self.prizes[unit.province().index()], self.distance(unit));
        prize - 15 * i32::from(if prize > 0 { distance.min(1) } else { distance })
    }

    pub fn distance(&self, unit: Unit) -> u8 {
        self.distances[usize::from(unit.is_fleet())][unit.province().index()]
    }

    pub fn enemies(&self, province: Province) -> u8 {
        self.enemies[province.index()]
    }
}

pub(super) fn refill<T: Clone>(table: &mut Vec<T>, len: usize, value: T) {
    table.clear();
    table.resize(len, value);
}
