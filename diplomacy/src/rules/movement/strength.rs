//! Decisions and strengths that may be only partly known.
//!
//! Each is two 16-bit lanes in one word: the worst case in the low lane, and the best in the high.
//! So one instruction works out both cases, and none of this branches.

use std::ops::{Add, BitAnd, Not};

/// One in each lane.
const ONES: u32 = 0x0001_0001;
const LOW_LANE: u32 = 0xFFFF;

/// A question of the DATC's chapter 5, such as whether a move succeeds. A lane is all ones for yes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Decision(u32);

impl Decision {
    pub const YES: Decision = Decision(!0);
    pub const NO: Decision = Decision(0);
    pub const OPEN: Decision = Decision(!LOW_LANE);

    pub fn is_open(self) -> bool {
        self == Decision::OPEN
    }

    pub fn is_yes(self) -> bool {
        self == Decision::YES
    }

    pub fn is_no(self) -> bool {
        self == Decision::NO
    }

    /// Yes if it is certain, no if it is impossible, and otherwise open.
    pub fn between(certain: bool, possible: bool) -> Decision {
        Decision((u32::from(certain) | u32::from(possible) << 16) * LOW_LANE)
    }

    /// The strength that follows from this decision, or the bounds on it while it is open.
    /// `if_yes` must be the greater.
    pub fn select(self, if_yes: Bounds, if_no: Bounds) -> Bounds {
        Bounds(if_yes.0 & self.0 | if_no.0 & !self.0)
    }
}

impl From<bool> for Decision {
    fn from(yes: bool) -> Decision {
        Decision(u32::from(yes).wrapping_neg())
    }
}

impl Not for Decision {
    type Output = Decision;

    /// The worst case of the opposite is the opposite of the best.
    fn not(self) -> Decision {
        Decision(!self.0.rotate_left(16))
    }
}

impl BitAnd for Decision {
    type Output = Decision;

    fn bitand(self, other: Decision) -> Decision {
        Decision(self.0 & other.0)
    }
}

/// The least and the most that a strength can turn out to be. They meet as decisions are made.
/// No map has enough units to reach a lane's top bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Bounds(u32);

impl Bounds {
    pub const ONE: Bounds = Bounds(ONES);

    /// The lower bound, which is the exact strength once everything is decided.
    pub fn value(self) -> u16 {
        self.0 as u16
    }

    /// The same in halves, with a change that leaves a unit at least one half. No strength stays none.
    pub fn in_halves(self, change: i16) -> Bounds {
        let lane = |whole: u32| match whole as u16 {
            0 => 0,
            whole => u32::from((2 * whole).saturating_add_signed(change).max(1)),
        };
        Bounds(lane(self.0) | lane(self.0 >> 16) << 16)
    }

    /// This strength if it `counts`, and otherwise none.
    pub fn only_if(self, counts: impl Into<Decision>) -> Bounds {
        Bounds(self.0 & counts.into().0)
    }

    /// Certainly if our least is above their most, and possibly if our most is above their least.
    pub fn exceeds(self, other: Bounds) -> Decision {
        let top_bit_if_greater = self.0 + (ONES * 0x7FFF - other.0.rotate_left(16));
        Decision((top_bit_if_greater >> 15 & ONES) * LOW_LANE)
    }

    /// Updates the bounds for a support whose decision has changed from `was` to `given`.
    pub fn count(&mut self, was: Decision, given: Decision) {
        self.0 = self.0 - (was.0 & ONES) + (given.0 & ONES);
    }
}

impl Add for Bounds {
    type Output = Bounds;

    fn add(self, other: Bounds) -> Bounds {
        Bounds(self.0 + other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn strength(sure: usize, open: usize) -> Bounds {
        let mut strength = Bounds::default();
        for (count, given) in [(sure, Decision::YES), (open, Decision::OPEN)] {
            for _ in 0..count {
                strength.count(Decision::NO, given);
            }
        }
        strength
    }

    #[test]
    fn lanes_compare_as_bounds_do() {
        let bounds =
            || [0, 1, 2, 1023].into_iter().flat_map(|sure| (0..3).map(move |open| (sure, open)));
        for (ours, theirs) in bounds().flat_map(|ours| bounds().map(move |theirs| (ours, theirs))) {
            let expected =
                Decision::between(ours.0 > theirs.0 + theirs.1, ours.0 + ours.1 > theirs.0);
            assert_eq!(
                strength(ours.0, ours.1).exceeds(strength(theirs.0, theirs.1)),
                expected,
                "{ours:?} {theirs:?}"
            );
        }
    }

    #[test]
    fn an_open_decision_stays_open_until_something_settles_it() {
        assert_eq!(
            [!Decision::YES, !Decision::OPEN, !Decision::NO],
            [Decision::NO, Decision::OPEN, Decision::YES]
        );
        assert_eq!(
            [Decision::OPEN & Decision::YES, Decision::OPEN & Decision::NO],
            [Decision::OPEN, Decision::NO]
        );
        assert_eq!(Decision::OPEN.select(strength(3, 0), strength(1, 0)), strength(1, 2));
    }
}
