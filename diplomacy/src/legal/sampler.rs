//! A random legal order of a unit in a movement phase, found without listing them.
//!
//! This is rejection sampling: candidates are drawn until one is legal on this board. The result is
//! uniform, and most candidates are checked with one look-up.

use boardjudge_kernel::Rng;

use super::waterways::{Waterways, convoyed_move};
use crate::board::UnitByte;
use crate::rules::Board;
use crate::variant::CandidateTable;
use crate::{Order, Unit};

pub(super) struct OrderSampler<'a> {
    pub table: &'a CandidateTable,
    pub board: Board<'a>,
    pub waterways: &'a Waterways,
}

impl OrderSampler<'_> {
    #[inline(always)]
    pub fn draw(&self, unit: Unit, rng: &mut Rng) -> Order {
        self.draw_with(unit, 0, |_| None, rng)
    }

    /// Draws among the unit's usual orders and `extras` more, which `extra` gives by their index.
    #[inline(always)]
    pub fn draw_with(
        &self,
        unit: Unit,
        extras: usize,
        extra: impl Fn(usize) -> Option<Order>,
        rng: &mut Rng,
    ) -> Order {
        let OrderSampler { table, board, waterways } = *self;
        let range = &table.ranges[unit.index()];
        let first = range.candidates.start as usize;
        let candidates = &table.candidates[first..range.candidates.end as usize];
        let unit_bytes = board.position.unit_bytes().0;
        // The candidates that need a convoy depend on the board, and are numbered after the table's.
        let waterway = waterways.of(unit);
        let supports =
            (range.shores.end - range.shores.start) as usize * waterways.most_convoyed_moves;
        let convoys = (waterway.armies.end - waterway.armies.start)
            * (waterway.shores.end - waterway.shores.start);
        let count = candidates.len() + supports + waterways.landings.len(unit.province()) + convoys;
        loop {
            let number = rng.below(count + extras);
            if extras > 0 && number >= count {
                if let Some(order) = extra(number - count) {
                    return order;
                }
            } else if let Some(candidate) = candidates.get(number) {
                let byte = unit_bytes[candidate.province as usize];
                if candidate.unit_bytes >> (u32::from(byte) % u32::BITS) & 1 != 0 {
                    return table.orders[first + number][usize::from(byte & UnitByte::FLEET != 0)];
                }
            } else if let Some(order) = self.by_sea(unit, supports, number - candidates.len()) {
                return order;
            }
        }
    }

    /// The candidate with this number among those that need a convoy, if it is legal. The first
    /// `supports` support a convoyed move, and the rest are an army's moves or a fleet's convoys.
    #[inline(never)]
    fn by_sea(&self, unit: Unit, supports: usize, number: usize) -> Option<Order> {
        let OrderSampler { table, board, waterways } = *self;
        let Some(number) = number.checked_sub(supports) else {
            let first_shore = table.ranges[unit.index()].shores.start as usize;
            let shore = table.shores[first_shore + number / waterways.most_convoyed_moves];
            let supported =
                *waterways.convoyed_moves[shore].get(number % waterways.most_convoyed_moves)?;
            return waterways
                .allows(board, unit, supported)
                .then_some(supported.supported_by(unit));
        };
        if let Some(&to) = waterways.landings[unit.province()].get(number) {
            return Some(convoyed_move(unit, to));
        }
        let waterway = waterways.of(unit);
        let army = waterway.armies.start + number / waterway.shores.len();
        let shore = waterway.shores.start + number % waterway.shores.len();
        waterways.convoy(board, unit, waterways.places[army], waterways.places[shore])
    }
}
