//! For each unit, every order without a convoy that it could have on some board. Random orders are
//! drawn from this table, which is built once for a variant.

use std::ops::Range;

use crate::board::UnitByte;
use crate::{Location, Map, Order, Province, Unit};

/// The table grows with the square of a province's neighbours, so a very dense map does without it.
const MOST_CANDIDATES: usize = 1 << 20;

/// The condition under which an order is legal: the unit in `province` is one of `unit_bytes`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    pub province: u32,
    /// A set with a bit for each value of a [`UnitByte`].
    pub unit_bytes: u32,
}

/// Where one unit's entries are in the table.
#[derive(Clone, Debug, Default)]
pub(crate) struct UnitRange {
    pub candidates: Range<u32>,
    /// The provinces in the unit's reach at which a convoyed army could land.
    pub shores: Range<u32>,
}

#[derive(Debug, Default)]
pub(crate) struct CandidateTable {
    /// By [`Unit::index`].
    pub ranges: Vec<UnitRange>,
    pub candidates: Vec<Candidate>,
    /// For each candidate, its order if the unit in its province is an army, and if it is a fleet.
    pub orders: Vec<[Order; 2]>,
    pub shores: Vec<Province>,
}

impl CandidateTable {
    /// Returns `None` if the table would be too large.
    pub fn new(map: &Map) -> Option<CandidateTable> {
        let mut table = CandidateTable::default();
        table.ranges.resize(Unit::index_limit(map.len()), UnitRange::default());
        for province in map.provinces() {
            for unit in map.possible_units(province) {
                table.add_unit(map, unit);
                if table.candidates.len() > MOST_CANDIDATES {
                    return None;
                }
            }
        }
        Some(table)
    }

    fn add_unit(&mut self, map: &Map, unit: Unit) {
        let first_candidate = self.candidates.len() as u32;
        let first_shore = self.shores.len() as u32;
        self.add(unit, Order::Hold { unit }, false);
        for &to in map.destinations(unit) {
            self.add(unit, Order::Move { unit, to, via_convoy: false }, false);
        }
        for &target in map.provinces_in_reach(unit) {
            for (index, supported) in map.possible_units(target).enumerate() {
                self.add(supported, Order::SupportHold { unit, supported }, index > 0);
            }
            for &from in map.approaches(target).iter().filter(|&&from| from != unit.province()) {
                for coast in map.coasts(target) {
                    self.add_move_supports(map, unit, from, coast);
                }
                self.add_move_supports(map, unit, from, target.into());
            }
            if map.is_shore(target) {
                self.shores.push(target);
            }
        }
        self.ranges[unit.index()] = UnitRange {
            candidates: first_candidate..self.candidates.len() as u32,
            shores: first_shore..self.shores.len() as u32,
        };
    }

    fn add_move_supports(&mut self, map: &Map, unit: Unit, from: Province, to: Location) {
        let mut may_share = false;
        for supported in map.possible_units(from) {
            let reach = map.reach(supported, to.province());
            // A support without the coast is good for either (4.B.4).
            if reach.includes(to) || (!to.is_coast() && reach.any()) {
                self.add(supported, Order::SupportMove { unit, supported, to }, may_share);
                may_share = true;
            }
        }
    }

    /// Adds an order that is legal if `needed` is on the board. With `may_share`, an order that
    /// needs a fleet joins the previous candidate if that one needs an army.
    fn add(&mut self, needed: Unit, order: Order, may_share: bool) {
        let unit_bytes = 1 << needed.byte().0;
        if may_share
            && let Some(last) = self.candidates.last_mut()
            && last.unit_bytes == 1 << UnitByte::PRESENT
            && let Some([_, if_fleet]) = self.orders.last_mut()
        {
            last.unit_bytes |= unit_bytes;
            *if_fleet = order;
        } else {
            let province = needed.province().index() as u32;
            self.candidates.push(Candidate { province, unit_bytes });
            self.orders.push([order; 2]);
        }
    }
}
