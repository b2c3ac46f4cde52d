//! A set of small numbers in a fixed number of words.

use std::{array, iter, ops};

use super::Province;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bits<const WORDS: usize>(pub [u64; WORDS]);

impl<const WORDS: usize> Bits<WORDS> {
    pub const EMPTY: Self = Bits([0; WORDS]);

    /// The set of one sea.
    pub fn of(sea: Province) -> Self {
        Bits(array::from_fn(|word| u64::from(word == sea.index() / 64) << (sea.index() % 64)))
    }

    /// Adds the number if `wanted`. Taking the condition spares the caller a branch.
    #[inline]
    pub fn insert_if(&mut self, number: usize, wanted: bool) {
        self.0[number / 64 % WORDS] |= u64::from(wanted) << (number % 64);
    }

    pub fn contains(self, sea: Province) -> bool {
        !(self & Bits::of(sea)).is_empty()
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    /// Removes the lowest number. It never indexes the words, so a small set can stay in registers.
    #[inline]
    pub fn pop(&mut self) -> Option<usize> {
        for (index, word) in self.0.iter_mut().enumerate() {
            if *word != 0 {
                let bit = word.trailing_zeros() as usize;
                *word &= *word - 1;
                return Some(index * 64 + bit);
            }
        }
        None
    }

    /// The numbers, as seas.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Province> {
        iter::from_fn(move || self.pop().map(Province::new))
    }
}

impl<const WORDS: usize> ops::BitAnd for Bits<WORDS> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Bits(array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const WORDS: usize> ops::BitOr for Bits<WORDS> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Bits(array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const WORDS: usize> ops::Sub for Bits<WORDS> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Bits(array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}
