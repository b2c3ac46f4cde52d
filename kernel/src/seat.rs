//! The players of a game, by index, and sets of them.

use std::ops::{BitAnd, BitOr, Sub};
use std::{fmt, iter, num::NonZeroU8};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A place at the table: a player, or a power in Diplomacy. The game's rules know its name.
// Counted from one inside, so that an `Option<Seat>` is a single byte.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seat(NonZeroU8);

impl Seat {
    /// The most seats that a game can have.
    pub const LIMIT: usize = 64;

    /// The seat with this index, counted from zero.
    ///
    /// # Panics
    ///
    /// If `index` is not below [`Seat::LIMIT`].
    #[inline]
    pub const fn new(index: usize) -> Seat {
        assert!(index < Seat::LIMIT, "a game has at most 64 seats");
        Seat(NonZeroU8::MIN.saturating_add(index as u8))
    }

    /// The seat's index, counted from zero.
    #[inline]
    pub const fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

impl fmt::Debug for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Seat({})", self.index())
    }
}

/// A seat is written as its index.
impl Serialize for Seat {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.index().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Seat {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Seat, D::Error> {
        let index = usize::deserialize(deserializer)?;
        if index >= Seat::LIMIT {
            return Err(de::Error::custom("there is no such seat"));
        }
        Ok(Seat::new(index))
    }
}

/// A set of seats.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Seats(u64);

impl Seats {
    /// No seat.
    pub const NONE: Seats = Seats(0);

    /// The first `count` seats.
    ///
    /// # Panics
    ///
    /// If `count` is above [`Seat::LIMIT`].
    #[inline]
    pub fn first(count: usize) -> Seats {
        assert!(count <= Seat::LIMIT, "a game has at most 64 seats");
        if count == 0 { Seats::NONE } else { Seats(u64::MAX >> (Seat::LIMIT - count)) }
    }

    /// The seats whose indexes are the set bits.
    #[inline]
    pub const fn from_bits(bits: u64) -> Seats {
        Seats(bits)
    }

    /// The set as a bit mask: bit `n` stands for the seat with index `n`.
    #[inline]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// The seat with the lowest index.
    #[inline]
    pub fn lowest(self) -> Option<Seat> {
        self.iter().next()
    }

    /// The set's only seat; `None` if it has none, or several.
    #[inline]
    pub fn single(self) -> Option<Seat> {
        let has_several = self.0 & self.0.wrapping_sub(1) != 0;
        if has_several { None } else { self.lowest() }
    }

    /// The first seat of the set at or after `start`, wrapping round from the last seat to the first.
    #[inline]
    pub fn first_from(self, start: Seat) -> Option<Seat> {
        let later = self.0 & (u64::MAX << start.index());
        Seats(if later == 0 { self.0 } else { later }).lowest()
    }

    /// Adds a seat.
    #[inline]
    pub fn insert(&mut self, seat: Seat) {
        self.0 |= Seats::from(seat).0;
    }

    /// Takes a seat out.
    #[inline]
    pub fn remove(&mut self, seat: Seat) {
        self.0 &= !Seats::from(seat).0;
    }

    /// Whether the seat is in the set.
    #[inline]
    pub fn contains(self, seat: Seat) -> bool {
        self.0 & Seats::from(seat).0 != 0
    }

    /// Whether the set has no seat.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// How many seats the set has.
    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The seats, in order.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Seat> + Clone {
        let mut left = self.0;
        iter::from_fn(move || {
            if left == 0 {
                return None;
            }
            let lowest = Seat::new(left.trailing_zeros() as usize);
            left &= left - 1;
            Some(lowest)
        })
    }
}

impl From<Seat> for Seats {
    #[inline]
    fn from(seat: Seat) -> Seats {
        Seats(1 << seat.index())
    }
}

impl BitAnd for Seats {
    type Output = Seats;

    #[inline]
    fn bitand(self, other: Seats) -> Seats {
        Seats(self.0 & other.0)
    }
}

impl BitOr for Seats {
    type Output = Seats;

    #[inline]
    fn bitor(self, other: Seats) -> Seats {
        Seats(self.0 | other.0)
    }
}

impl Sub for Seats {
    type Output = Seats;

    #[inline]
    fn sub(self, other: Seats) -> Seats {
        Seats(self.0 & !other.0)
    }
}

/// A set is written as a list of indexes.
impl Serialize for Seats {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Seats {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Seats, D::Error> {
        Vec::deserialize(deserializer).map(Seats::from_iter)
    }
}

impl FromIterator<Seat> for Seats {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Seats {
        Seats(seats.into_iter().fold(0, |bits, seat| bits | Seats::from(seat).0))
    }
}

impl fmt::Debug for Seats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_holds_the_first_and_the_last_seat() {
        let mut seats = Seats::first(Seat::LIMIT);
        for index in 1..63 {
            seats.remove(Seat::new(index));
        }
        assert_eq!(seats.iter().map(Seat::index).collect::<Vec<_>>(), [0, 63]);
        assert_eq!(seats.len(), 2);
        assert!(seats.contains(Seat::new(63)) && !seats.contains(Seat::new(62)));
    }
}
