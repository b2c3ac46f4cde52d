//! Buildings, counted by lot.

use std::{fmt, iter::Sum, ops::Add};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Square, Squares};

/// The two kinds of building.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it")]
pub enum Building {
    House,
    Hotel,
}

/// A number of levels for each lot: those that stand on it, or those to be built or sold. Each house
/// is a level, and the hotel is one more.
// Bit-sliced: word `n` holds bit `n` of each lot's count, so that 64 lots take 24 bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Levels([u64; 3]);

impl Levels {
    /// No level anywhere.
    pub const NONE: Levels = Levels([0; 3]);
    /// The most that three bits can count, which is more than any lot may have.
    pub(crate) const MAX: u8 = 7;

    /// One level on a lot, or on each of a set.
    #[inline]
    pub fn one(lots: impl Into<Squares>) -> Levels {
        Levels([lots.into().0, 0, 0])
    }

    /// The levels of one lot.
    #[inline]
    pub fn get(&self, lot: Square) -> u8 {
        let [ones, twos, fours] = self.0.map(|digits| (digits >> lot.index() & 1) as u8);
        ones + 2 * twos + 4 * fours
    }

    /// Adds levels to a lot. The count stops at 7.
    #[inline]
    pub(crate) fn add(&mut self, lot: Square, levels: u8) {
        self.set(lot, self.get(lot).saturating_add(levels).min(Levels::MAX));
    }

    /// The lots that have any.
    #[inline]
    pub fn lots(&self) -> Squares {
        Squares(self.0[0] | self.0[1] | self.0[2])
    }

    /// Each lot that has any, with its levels.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Square, u8)> {
        self.lots().iter().map(|lot| (lot, self.get(lot)))
    }

    #[inline]
    pub(crate) fn set(&mut self, lot: Square, levels: u8) {
        for (digit, digits) in self.0.iter_mut().enumerate() {
            *digits = *digits & !(1 << lot.index()) | u64::from(levels >> digit & 1) << lot.index();
        }
    }

    /// The sum for each lot, up to [`Levels::MAX`].
    #[inline]
    pub(crate) fn plus(&self, other: &Levels) -> Levels {
        let mut sum = self.0;
        let mut carry = 0;
        for (own, other) in sum.iter_mut().zip(other.0) {
            let next_carry = *own & other | carry & (*own ^ other);
            *own ^= other ^ carry;
            carry = next_carry;
        }
        Levels([sum[0] | carry, sum[1] | carry, sum[2] | carry])
    }

    /// The lots that have more than `level`.
    #[inline]
    pub(crate) fn above(&self, level: u8) -> Squares {
        let mut above = 0;
        for (digit, digits) in self.0.iter().enumerate() {
            above = if level >> digit & 1 == 1 { above & digits } else { above | digits };
        }
        Squares(above)
    }

    /// The sum over all levels of their lots' weights.
    #[inline]
    pub(crate) fn weighted_sum<T: Sum + Add<Output = T> + Copy>(
        &self,
        weight: impl Fn(Square) -> T,
    ) -> T {
        let sum = |digits| Squares(digits).iter().map(&weight).sum::<T>();
        let fours = sum(self.0[2]);
        let pairs = sum(self.0[1]) + fours + fours;
        sum(self.0[0]) + pairs + pairs
    }

    /// Only the levels on these lots.
    #[inline]
    pub(crate) fn on(&self, lots: Squares) -> Levels {
        Levels(self.0.map(|digits| digits & lots.0))
    }

    /// Those of `lots` that have the fewest.
    #[inline]
    pub(crate) fn lowest(&self, lots: Squares) -> Squares {
        let [ones, twos, fours] = self.0;
        lots.prefer(Squares(!fours)).prefer(Squares(!twos)).prefer(Squares(!ones))
    }

    /// Those of `lots` that have the most.
    #[inline]
    pub(crate) fn highest(&self, lots: Squares) -> Squares {
        let [ones, twos, fours] = self.0;
        lots.prefer(Squares(fours)).prefer(Squares(twos)).prefer(Squares(ones))
    }
}

/// Counts for the same lot add up.
impl FromIterator<(Square, u8)> for Levels {
    fn from_iter<I: IntoIterator<Item = (Square, u8)>>(counts: I) -> Levels {
        let mut levels = Levels::NONE;
        for (lot, count) in counts {
            levels.add(lot, count);
        }
        levels
    }
}

impl fmt::Debug for Levels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter().map(|(lot, levels)| (lot.index(), levels))).finish()
    }
}

/// As a list of pairs: a lot and its levels.
impl Serialize for Levels {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Levels {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Levels, D::Error> {
        Vec::deserialize(deserializer).map(Levels::from_iter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_and_comparisons_go_lot_by_lot() {
        let lots = || (0..64).map(Square::new);
        let first: Levels = lots().map(|lot| (lot, lot.index() as u8 / 8)).collect();
        let second: Levels = lots().map(|lot| (lot, lot.index() as u8 % 8)).collect();
        let sum = first.plus(&second);
        assert!(lots().all(|lot| sum.get(lot) == (first.get(lot) + second.get(lot)).min(7)));
        for level in 0..8 {
            assert_eq!(first.above(level), lots().filter(|&lot| first.get(lot) > level).collect());
        }
        assert_eq!(second.weighted_sum(|_| 1), 8 * 28);
        let some: Squares = [9, 10, 17, 18].into_iter().map(Square::new).collect();
        assert_eq!(sum.lowest(some), Square::new(9).into());
        assert_eq!(sum.highest(some), Square::new(18).into());
    }
}
