//! For all the fleets of a waterway at once, the convoys that need each of them (DATC 4.E.1).
//!
//! It walks every chain in which only the first fleet touches the army, and only consecutive fleets
//! each other. A chain's fleets are needed to the shores that only its last one touches.
//!
//! Fleets and shores are numbered within their waterway, so that a set of them is a few words.

use super::waterways::{Waterway, Waterways};
use crate::board::{Bits, Slots};
use crate::rules::Board;
use crate::{Map, Province, Terrain, Unit};

/// Past this many chains from one army, it is quicker to ask about each fleet and shore.
const MOST_CHAINS: u32 = 20_000;
/// Enough words for the largest map.
const MOST_WORDS: usize = Province::LIMIT / 64;

#[derive(Debug)]
pub(super) struct NeededFleets {
    /// For each fleet, a set of shores for each army of its waterway.
    needs: Vec<u64>,
    /// By sea: where its fleet's sets begin, if they could be worked out.
    starts: Slots<Option<u32>>,
    /// By province: its number among the current waterway's fleets, or among its shores.
    numbers: Slots<u16>,
    /// For each fleet of the current waterway: the sets of fleets and of shores that it touches.
    touches: Vec<u64>,
}

/// How many words a set of the fleets or the shores of a waterway takes.
#[inline]
fn words(fleets: usize, shores: usize) -> usize {
    fleets.max(shores).div_ceil(64).next_power_of_two()
}

impl NeededFleets {
    pub fn new(map: &Map) -> NeededFleets {
        let seas = map.seas().iter().len();
        let is_shore = |&province: &Province| map.terrain(province) == Terrain::Coastal;
        let shores = map.provinces().filter(is_shore).count();
        NeededFleets {
            needs: Vec::with_capacity(seas * shores * words(seas, shores)),
            starts: Slots::new(),
            numbers: Slots::new(),
            touches: vec![0; seas * 2 * words(seas, shores)],
        }
    }

    pub fn trace(&mut self, board: Board, waterways: &Waterways) {
        self.needs.clear();
        let is_wanted = board.rulebook.strict_routes && board.map.seas().is_plain();
        for waterway in waterways.all.iter().filter(|waterway| !waterway.armies.is_empty()) {
            let first = self.needs.len();
            let words = words(waterway.fleets.len(), waterway.shores.len());
            let is_traced = is_wanted
                && match words {
                    1 => self.trace_waterway::<1>(board, waterways, waterway),
                    2 => self.trace_waterway::<2>(board, waterways, waterway),
                    4 => self.trace_waterway::<4>(board, waterways, waterway),
                    8 => self.trace_waterway::<8>(board, waterways, waterway),
                    _ => self.trace_waterway::<MOST_WORDS>(board, waterways, waterway),
                };
            for (number, &sea) in waterways.chain[waterway.fleets.clone()].iter().enumerate() {
                self.starts[sea] =
                    is_traced.then_some((first + number * waterway.armies.len() * words) as u32);
            }
        }
    }

    /// For each army of a fleet's waterway, the set of shores to which the fleet is needed; and
    /// how many words each set takes.
    #[inline]
    pub fn of(&self, fleet: Unit, waterway: &Waterway) -> Option<(&[u64], usize)> {
        let start = self.starts[fleet.province()]? as usize;
        let words = words(waterway.fleets.len(), waterway.shores.len());
        Some((&self.needs[start..][..waterway.armies.len() * words], words))
    }

    /// Returns false if there are too many chains.
    fn trace_waterway<const WORDS: usize>(
        &mut self,
        Board { map, position, .. }: Board,
        waterways: &Waterways,
        waterway: &Waterway,
    ) -> bool {
        let fleets = &waterways.chain[waterway.fleets.clone()];
        let armies = &waterways.places[waterway.armies.clone()];
        for provinces in [fleets, &waterways.places[waterway.shores.clone()]] {
            for (&province, number) in provinces.iter().zip(0..) {
                self.numbers[province] = number;
            }
        }
        let touches =
            &mut self.touches.as_chunks_mut::<WORDS>().0.as_chunks_mut().0[..fleets.len()];
        for (touches, &sea) in touches.iter_mut().zip(fleets) {
            let mut touched = Places::<WORDS>::NONE;
            for &neighbour in map.neighbours(sea) {
                let is_sea = map.seas().contains(neighbour);
                let number = self.numbers[neighbour].into();
                touched.fleets.insert_if(number, is_sea & position.is_occupied(neighbour));
                touched.shores.insert_if(number, !is_sea);
            }
            *touches = [touched.fleets.0, touched.shores.0];
        }

        let first = self.needs.len();
        self.needs.resize(first + fleets.len() * armies.len() * WORDS, 0);
        let needs = self.needs[first..].as_chunks_mut().0;
        for (index, &army) in armies.iter().enumerate() {
            let shore = self.numbers[army].into();
            let mut start = Places::NONE;
            start.shores.insert_if(shore, true);
            for &neighbour in map.neighbours(army) {
                let number = usize::from(self.numbers[neighbour]);
                start.fleets.insert_if(number, fleets.get(number) == Some(&neighbour));
            }
            let mut walk = Walk {
                touches,
                needs: &mut needs[index..],
                armies: armies.len(),
                chains_left: MOST_CHAINS,
            };
            let mut near = start.fleets;
            while let Some(fleet) = near.pop() {
                walk.extend(fleet, start.fleets, start.shores);
            }
            if walk.chains_left == 0 {
                return false;
            }
        }
        true
    }
}

/// Some fleets and shores of a waterway.
struct Places<const WORDS: usize> {
    fleets: Bits<WORDS>,
    shores: Bits<WORDS>,
}

impl<const WORDS: usize> Places<WORDS> {
    const NONE: Self = Places { fleets: Bits::EMPTY, shores: Bits::EMPTY };
}

/// The walk along every chain from one army.
struct Walk<'a, const WORDS: usize> {
    /// By fleet: the fleets and the shores that it touches.
    touches: &'a [[[u64; WORDS]; 2]],
    /// The army's set for the first fleet comes first. That for the next is `armies` further on.
    needs: &'a mut [[u64; WORDS]],
    armies: usize,
    chains_left: u32,
}

impl<const WORDS: usize> Walk<'_, WORDS> {
    /// Extends a chain that ends in `fleet`, avoiding what its earlier fleets touch. Returns the
    /// shores that it leads to.
    fn extend(
        &mut self,
        fleet: usize,
        fleets_before: Bits<WORDS>,
        shores_before: Bits<WORDS>,
    ) -> Bits<WORDS> {
        let [fleets, shores] = self.touches[fleet].map(Bits);
        self.chains_left = self.chains_left.saturating_sub(1);
        let mut onward = if self.chains_left > 0 { fleets - fleets_before } else { Bits::EMPTY };
        let mut reached = shores - shores_before;
        while let Some(next) = onward.pop() {
            reached = reached | self.extend(next, fleets_before | fleets, shores_before | shores);
        }
        let needs = &mut self.needs[fleet * self.armies];
        *needs = (Bits(*needs) | reached).0;
        reached
    }
}
