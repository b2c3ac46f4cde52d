//! Places at the table.

use std::{
    fmt, iter,
    num::NonZeroU8,
    ops::{BitAnd, BitOr},
};

/// A place at the table: a player, or a power in Diplomacy. Its name is the game's business.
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
    pub fn first(count: usize) -> Seats {
        (0..count).map(Seat::new).collect()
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
            let lowest = (left != 0).then(|| Seat::new(left.trailing_zeros() as usize))?;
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
        (1..63).map(Seat::new).for_each(|seat| seats.remove(seat));
        assert_eq!(seats.iter().map(Seat::index).collect::<Vec<_>>(), [0, 63]);
        assert_eq!(seats.len(), 2);
        assert!(seats.contains(Seat::new(63)) && !seats.contains(Seat::new(62)));
    }
}
