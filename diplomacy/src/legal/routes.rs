//! To which shores each fleet is needed (DATC 4.E.1), for all of a waterway at once.
//!
//! It walks every chain in which only the first fleet touches the army, and only consecutive fleets
//! each other. A chain's fleets are needed to the shores that only its last one touches.

use super::waterways::{Waterway, Waterways};
use crate::Unit;
use crate::board::{Slots, set_bits};
use crate::rules::Board;

/// Fleets and shores are numbered within their waterway, so that a set of them is one word.
const MOST: usize = 64;
/// Past this many chains from one army, it is quicker to ask about each fleet and shore.
const MOST_CHAINS: u32 = 20_000;

#[derive(Debug)]
pub(super) struct Routes {
    /// For each fleet, a set of shores for each army of its waterway.
    needs: Vec<u64>,
    /// By sea: where its fleet's sets begin, if they could be worked out.
    starts: Slots<Option<u32>>,
    numbers: Slots<u8>,
    /// By fleet: the fleets and the shores that it touches.
    touches: [[u64; 2]; MOST],
    chains_left: u32,
}

impl Routes {
    pub fn new(seas: usize) -> Routes {
        Routes {
            needs: Vec::with_capacity(seas * MOST),
            starts: Slots::new(),
            numbers: Slots::new(),
            touches: [[0; 2]; MOST],
            chains_left: 0,
        }
    }

    pub fn trace(&mut self, board: Board, waterways: &Waterways) {
        self.needs.clear();
        let is_wanted = board.rulebook.strict_routes && board.map.seas().is_plain();
        for waterway in waterways.all.iter().filter(|waterway| !waterway.armies.is_empty()) {
            let (first, fits) =
                (self.needs.len(), waterway.fleets.len().max(waterway.shores.len()) <= MOST);
            let is_traced = is_wanted && fits && self.trace_waterway(board, waterways, waterway);
            for (number, &sea) in waterways.chain[waterway.fleets.clone()].iter().enumerate() {
                self.starts[sea] =
                    is_traced.then_some((first + number * waterway.armies.len()) as u32);
            }
        }
    }

    /// For each of these many armies of its waterway, the shores to which a fleet is needed.
    #[inline]
    pub fn of(&self, fleet: Unit, armies: usize) -> Option<&[u64]> {
        self.starts[fleet.province()].map(|start| &self.needs[start as usize..][..armies])
    }

    fn trace_waterway(
        &mut self,
        Board { map, position, .. }: Board,
        waterways: &Waterways,
        waterway: &Waterway,
    ) -> bool {
        let (fleets, armies) =
            (&waterways.chain[waterway.fleets.clone()], &waterways.places[waterway.armies.clone()]);
        for provinces in [fleets, &waterways.places[waterway.shores.clone()]] {
            provinces
                .iter()
                .zip(0..)
                .for_each(|(&province, number)| self.numbers[province] = number);
        }
        for (touches, &sea) in self.touches.iter_mut().zip(fleets) {
            *touches = map.neighbours(sea).iter().fold([0; 2], |[fleets, shores], &neighbour| {
                let (is_sea, number) =
                    (map.seas().contains(neighbour), self.numbers[neighbour] % MOST as u8);
                [
                    fleets | u64::from(is_sea & position.is_occupied(neighbour)) << number,
                    shores | u64::from(!is_sea) << number,
                ]
            });
        }
        let first = self.needs.len();
        self.needs.resize(first + fleets.len() * armies.len(), 0);
        armies.iter().enumerate().all(|(index, &army)| {
            let shore = self.numbers[army] % MOST as u8;
            let near = self.touches[..fleets.len()]
                .iter()
                .rfold(0, |near, [_, shores]| near << 1 | shores >> shore & 1);
            self.chains_left = MOST_CHAINS;
            set_bits(near).for_each(|fleet| {
                _ = self.walk(fleet, [near, 1 << shore], (first + index, armies.len()))
            });
            self.chains_left > 0
        })
    }

    /// Goes on from a chain's last fleet, past what the chain touches before it. Returns the shores
    /// that it leads to. `slots` is where the army's first set is, and the step to the next fleet's.
    fn walk(
        &mut self,
        fleet: usize,
        [fleets_before, shores_before]: [u64; 2],
        slots: (usize, usize),
    ) -> u64 {
        let [fleets, shores] = self.touches[fleet % MOST];
        self.chains_left = self.chains_left.saturating_sub(1);
        let onward = if self.chains_left > 0 { fleets & !fleets_before } else { 0 };
        let reached = set_bits(onward).fold(shores & !shores_before, |reached, next| {
            reached | self.walk(next, [fleets_before | fleets, shores_before | shores], slots)
        });
        self.needs[slots.0 + fleet * slots.1] |= reached;
        reached
    }
}
