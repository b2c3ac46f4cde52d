//! A set of seas in a fixed number of words.

use std::{array, iter, ops};

use super::Province;

#[derive(Clone, Copy, Debug)]
pub(super) struct Bits<const WORDS: usize>(pub [u64; WORDS]);

impl<const WORDS: usize> Bits<WORDS> {
    pub const EMPTY: Self = Bits([0; WORDS]);

    pub fn of(sea: Province) -> Self {
        Bits(array::from_fn(|word| u64::from(word == sea.index() / 64) << (sea.index() % 64)))
    }

    pub fn contains(self, sea: Province) -> bool {
        !(self & Bits::of(sea)).is_empty()
    }

    pub fn is_empty(self) -> bool {
        self.0 == [0; WORDS]
    }

    pub fn iter(mut self) -> impl Iterator<Item = Province> {
        let mut word = 0;
        iter::from_fn(move || {
            while *self.0.get(word)? == 0 {
                word += 1;
            }
            let bit = self.0[word].trailing_zeros() as usize;
            self.0[word] &= self.0[word] - 1;
            Some(Province::new(word * 64 + bit))
        })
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
