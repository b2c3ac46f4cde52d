//! Weighted sums over positions, for one position and for lanes.

use crate::board::set_bits;
use crate::rules::{LANES, LaneResolver, Lanes, WORD, WORDS};
use crate::{Position, Power, Province, Unit, Variant};

/// What each thing on the board adds to a position's sum. Every weight must be finite.
///
/// A function from a power and a unit to a number weighs units alone.
pub trait Weights {
    /// The weight of a unit that stands on the board.
    fn unit(&self, power: Power, unit: Unit) -> f32;

    /// The weight of a unit that is dislodged and has yet to retreat.
    fn dislodged(&self, _power: Power, _unit: Unit) -> f32 {
        0.0
    }

    /// The weight of a centre that a power owns. Centres change hands only after the year's last
    /// retreats, so to reward a capture, weigh the unit that stands there.
    fn centre(&self, _power: Power, _centre: Province) -> f32 {
        0.0
    }

    /// The sum over one position. [`PlanJudge::sums`](crate::PlanJudge::sums) adds the same weights
    /// in another sequence, so the two may differ by rounding.
    fn sum(&self, variant: &Variant, position: &Position) -> f32 {
        let mut sum = 0.0;
        for (power, unit) in position.units() {
            sum += self.unit(power, unit);
        }
        for (power, unit) in position.dislodged() {
            sum += self.dislodged(power, unit);
        }
        for &centre in variant.map().centres() {
            sum += position.owner(centre).map_or(0.0, |power| self.centre(power, centre));
        }
        sum
    }
}

impl<F: Fn(Power, Unit) -> f32> Weights for F {
    fn unit(&self, power: Power, unit: Unit) -> f32 {
        self(power, unit)
    }
}

/// Up to so many bits of each word are quicker to add one by one than as vectors.
const FEW_COLUMNS: u32 = 2;

/// For each byte, its eight bits as masks for eight numbers.
static BYTE_MASKS: [[u32; 8]; 256] = {
    let mut masks = [[0; 8]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        masks[index / 8][index % 8] = ((index as u32 / 8) >> (index % 8) & 1).wrapping_neg();
        index += 1;
    }
    masks
};

/// A number for each lane.
#[derive(Debug)]
#[repr(align(64))]
pub(crate) struct LaneSums(pub [f32; LANES]);

impl LaneSums {
    /// Adds a weight in some lanes.
    pub fn add(&mut self, lanes: &Lanes, weight: f32) {
        if weight == 0.0 {
            return;
        }
        let masked = |mask: u32| f32::from_bits(weight.to_bits() & mask);
        let words = self.0.as_chunks_mut::<WORD>().0;

        // In a matrix most moves are in a few plans, and so in a few columns or a few words.
        let columns = lanes.0.iter().fold(0, |all, word| all | word);
        if columns.count_ones() <= FEW_COLUMNS {
            for column in set_bits(columns.into()) {
                for (word, sums) in lanes.0.iter().zip(&mut *words) {
                    sums[column % WORD] += masked((word >> (column % WORD) & 1).wrapping_neg());
                }
            }
            return;
        }
        let bits = lanes.0.iter().enumerate().map(|(index, &word)| u32::from(word != 0) << index);
        for word in set_bits(bits.fold(0, |all, bit| all | bit).into()) {
            let bytes = lanes.0[word % WORDS].to_le_bytes();
            for (byte, sums) in bytes.into_iter().zip(words[word % WORDS].as_chunks_mut::<8>().0) {
                for (sum, mask) in sums.iter_mut().zip(BYTE_MASKS[usize::from(byte)]) {
                    *sum += masked(mask);
                }
            }
        }
    }

    /// Adds what the decided moves change in the sum over `position`. Returns the lanes in which
    /// that may not be all, since a special rule could change more.
    pub(super) fn add_changes(
        &mut self,
        variant: &Variant,
        position: &Position,
        resolver: &LaneResolver,
        weights: &(impl Weights + ?Sized),
    ) -> Lanes {
        for mover in resolver.moves() {
            let before = weights.unit(mover.power, mover.unit);
            let after = weights.unit(mover.power, mover.unit.moved_to(mover.to));
            self.add(&mover.succeeds, after - before);
        }
        let mut unsure = if variant.can_be_won_at_once() { Lanes::ALL } else { Lanes::NONE };
        for (power, unit, dislodged) in resolver.dislodged(position) {
            self.add(&dislodged, -weights.unit(power, unit));
            let weight = weights.dislodged(power, unit);
            if weight == 0.0 {
                continue;
            }
            let mut can_retreat = Lanes::NONE;
            for &to in variant.map().provinces_in_reach(unit) {
                can_retreat |= resolver.open_retreat(variant, position, unit.province(), to);
            }
            self.add(&(dislodged & can_retreat), weight);
            if variant.has_restrictions() {
                unsure |= dislodged & can_retreat;
            }
        }
        unsure
    }
}
