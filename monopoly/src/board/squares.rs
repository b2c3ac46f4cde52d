//! Squares, and sets of them.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};
use std::{fmt, iter, num::NonZeroU64};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A square, by its number: Go is 0. [`Edition::square`](crate::Edition::square) finds one by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Square(u8);

impl Square {
    /// The most squares that a board can have.
    pub(crate) const LIMIT: usize = 64;
    /// Where everybody starts.
    pub const GO: Square = Square(0);

    #[inline]
    pub(crate) const fn new(index: usize) -> Square {
        debug_assert!(index < Square::LIMIT);
        Square(index as u8)
    }

    /// Its number.
    #[inline]
    pub const fn index(self) -> usize {
        // The mask changes nothing, and spares each table its bounds check.
        self.0 as usize % Square::LIMIT
    }
}

impl<'de> Deserialize<'de> for Square {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Square, D::Error> {
        let index = usize::deserialize(deserializer)?;
        if index >= Square::LIMIT {
            return Err(de::Error::custom("there is no such square"));
        }
        Ok(Square::new(index))
    }
}

/// A set of squares.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Squares(pub(super) u64);

impl Squares {
    /// No square.
    pub const NONE: Squares = Squares(0);

    /// Whether the square is in the set.
    #[inline]
    pub fn contains(self, square: Square) -> bool {
        self.0 >> square.0 & 1 != 0
    }

    /// Whether every square of `other` is in the set.
    #[inline]
    pub fn is_superset(self, other: Squares) -> bool {
        (other - self).is_empty()
    }

    /// Whether the sets have a square in common.
    #[inline]
    pub fn intersects(self, other: Squares) -> bool {
        !(self & other).is_empty()
    }

    /// Whether the set has no square.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// How many squares the set has.
    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub(crate) fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// The squares that are also in `preferred`, or all of them if there are none.
    #[inline]
    pub(crate) fn prefer(self, preferred: Squares) -> Squares {
        if self.intersects(preferred) { self & preferred } else { self }
    }

    /// The squares that are in one set, but not in both.
    #[inline]
    pub(crate) fn toggled(self, other: Squares) -> Squares {
        Squares(self.0 ^ other.0)
    }

    /// The square nearest to Go.
    #[inline]
    pub fn first(self) -> Option<Square> {
        NonZeroU64::new(self.0).map(|bits| Square(bits.trailing_zeros() as u8))
    }

    /// The square farthest from Go.
    #[inline]
    pub(crate) fn last(self) -> Option<Square> {
        self.0.checked_ilog2().map(|index| Square(index as u8))
    }

    /// The first square of the set that a token meets on its way forward from `from`.
    #[inline]
    pub(crate) fn next_after(self, from: Square) -> Option<Square> {
        Squares(self.0 & (!1 << from.0)).first().or(self.first())
    }

    /// The squares, from Go on.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Square> + Clone {
        iter::from_fn(move || {
            let first = self.first()?;
            self.0 &= self.0 - 1;
            Some(first)
        })
    }
}

impl From<Square> for Squares {
    #[inline]
    fn from(square: Square) -> Squares {
        Squares(1 << square.0)
    }
}

impl BitAnd for Squares {
    type Output = Squares;

    #[inline]
    fn bitand(self, other: Squares) -> Squares {
        Squares(self.0 & other.0)
    }
}

impl<S: Into<Squares>> BitOr<S> for Squares {
    type Output = Squares;

    #[inline]
    fn bitor(self, other: S) -> Squares {
        Squares(self.0 | other.into().0)
    }
}

impl<S: Into<Squares>> Sub<S> for Squares {
    type Output = Squares;

    #[inline]
    fn sub(self, other: S) -> Squares {
        Squares(self.0 & !other.into().0)
    }
}

impl<S: Into<Squares>> BitOrAssign<S> for Squares {
    #[inline]
    fn bitor_assign(&mut self, other: S) {
        *self = *self | other;
    }
}

impl<S: Into<Squares>> SubAssign<S> for Squares {
    #[inline]
    fn sub_assign(&mut self, other: S) {
        *self = *self - other;
    }
}

impl<S: Into<Squares>> FromIterator<S> for Squares {
    #[inline]
    fn from_iter<I: IntoIterator<Item = S>>(squares: I) -> Squares {
        squares.into_iter().fold(Squares::NONE, BitOr::bitor)
    }
}

impl fmt::Debug for Squares {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(Square::index)).finish()
    }
}

/// As a list of numbers.
impl Serialize for Squares {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Squares {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Squares, D::Error> {
        Vec::<Square>::deserialize(deserializer).map(Squares::from_iter)
    }
}
