//! Buildings, counted by lot.

use std::fmt;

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
// One word for each binary digit, so that 64 lots take 24 bytes.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Levels([u64; 3]);

impl Levels {
    /// No level anywhere.
    pub const NONE: Levels = Levels([0; 3]);
    /// The most that a lot can count, which is more than any may have.
    pub const MOST: u8 = 7;

    /// One level on one lot.
    #[inline]
    pub fn one(lot: Square) -> Levels {
        Levels([Squares::from(lot).0, 0, 0])
    }

    /// The levels of one lot.
    #[inline]
    pub fn get(&self, lot: Square) -> u8 {
        let [ones, twos, fours] = self.0.map(|digits| (digits >> lot.index() & 1) as u8);
        ones + 2 * twos + 4 * fours
    }

    /// Adds levels to a lot, up to [`Levels::MOST`].
    #[inline]
    pub fn add(&mut self, lot: Square, levels: u8) {
        self.set(lot, self.get(lot).saturating_add(levels).min(Levels::MOST));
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

    /// The same on these lots, and none elsewhere.
    #[inline]
    pub(crate) fn on(&self, lots: Squares) -> Levels {
        Levels(self.0.map(|digits| digits & lots.0))
    }

    /// Those of `lots` that have the fewest.
    #[inline]
    pub(crate) fn lowest(&self, lots: Squares) -> Squares {
        self.0.iter().rfold(lots, |lots, &digits| either(lots - Squares(digits), lots))
    }

    /// Those of `lots` that have the most.
    #[inline]
    pub(crate) fn highest(&self, lots: Squares) -> Squares {
        self.0.iter().rfold(lots, |lots, &digits| either(lots & Squares(digits), lots))
    }
}

#[inline]
fn either(wanted: Squares, otherwise: Squares) -> Squares {
    if wanted.is_empty() { otherwise } else { wanted }
}

/// Counts for the same lot add up.
impl FromIterator<(Square, u8)> for Levels {
    fn from_iter<I: IntoIterator<Item = (Square, u8)>>(counts: I) -> Levels {
        let mut levels = Levels::NONE;
        counts.into_iter().for_each(|(lot, count)| levels.add(lot, count));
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
