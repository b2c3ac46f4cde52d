//! A set of lanes. Its operations work on whole arrays, which the compiler vectorises.

use std::array;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not};

/// The lanes in one word. With words of 64 bits, the compiler often finds vectors not worth its while.
pub(crate) const WORD: usize = u32::BITS as usize;
pub(crate) const WORDS: usize = 32;
/// How many sets of orders are judged side by side.
pub(crate) const LANES: usize = WORD * WORDS;

/// One bit for each lane: the lanes in which something is true.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Lanes(pub [u32; WORDS]);

impl Lanes {
    pub const NONE: Lanes = Lanes([0; WORDS]);
    pub const ALL: Lanes = Lanes([!0; WORDS]);

    #[inline]
    pub fn any(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) != 0
    }

    #[inline]
    pub fn contains(&self, lane: usize) -> bool {
        self.0[lane / WORD] >> (lane % WORD) & 1 != 0
    }
}

impl BitAnd for Lanes {
    type Output = Lanes;

    #[inline(always)]
    fn bitand(self, other: Lanes) -> Lanes {
        Lanes(array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for Lanes {
    type Output = Lanes;

    #[inline(always)]
    fn bitor(self, other: Lanes) -> Lanes {
        Lanes(array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl Not for Lanes {
    type Output = Lanes;

    #[inline(always)]
    fn not(self) -> Lanes {
        Lanes(array::from_fn(|word| !self.0[word]))
    }
}

impl BitAndAssign for Lanes {
    #[inline(always)]
    fn bitand_assign(&mut self, other: Lanes) {
        *self = *self & other;
    }
}

impl BitOrAssign for Lanes {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Lanes) {
        *self = *self | other;
    }
}
