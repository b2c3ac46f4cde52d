//! The orders of one phase.

use std::ops::Range;

use crate::{Seat, Seats};

/// The orders of one phase, by seat. Each seat's orders keep the sequence in which they were given.
///
/// ```
/// use boardjudge_kernel::{Seat, Submissions};
///
/// let ann = Seat::new(0);
/// let bob = Seat::new(1);
/// let orders = Submissions::from_iter([(bob, "bid"), (ann, "pass"), (bob, "raise")]);
/// assert_eq!(orders.of(bob), ["bid", "raise"]);
/// assert_eq!(orders.of(ann), ["pass"]);
/// assert_eq!(orders, Submissions::from_iter([(ann, "pass"), (bob, "bid"), (bob, "raise")]));
/// ```
#[derive(Debug)]
pub struct Submissions<O> {
    pub(crate) orders: Vec<O>,
    /// The range of `orders` that belongs to each seat, in the sequence in which the seats first submitted.
    shares: Vec<(Seat, Range<usize>)>,
    seats: Seats,
}

impl<O: Clone> Clone for Submissions<O> {
    fn clone(&self) -> Self {
        Submissions { orders: self.orders.clone(), shares: self.shares.clone(), seats: self.seats }
    }

    /// Reuses this one's memory.
    fn clone_from(&mut self, source: &Self) {
        self.orders.clone_from(&source.orders);
        self.shares.clone_from(&source.shares);
        self.seats = source.seats;
    }
}

impl<O> Submissions<O> {
    /// No orders.
    pub const fn new() -> Self {
        Submissions { orders: Vec::new(), shares: Vec::new(), seats: Seats::NONE }
    }

    /// Adds one order after the seat's others.
    #[inline]
    pub fn push(&mut self, seat: Seat, order: O) {
        self.orders.push(order);
        self.assign(seat, self.orders.len() - 1);
    }

    /// Adds orders after the seat's others.
    pub fn submit(&mut self, seat: Seat, orders: impl IntoIterator<Item = O>) {
        let old_len = self.orders.len();
        self.orders.extend(orders);
        self.assign(seat, old_len);
    }

    /// Assigns the newly added orders, from index `first` on, to a seat.
    #[inline(always)]
    fn assign(&mut self, seat: Seat, first: usize) {
        let end = self.orders.len();
        match self.shares.last_mut() {
            Some((last, share)) if *last == seat => share.end = end,
            _ if self.seats.contains(seat) => self.regroup(seat, end - first),
            _ => self.assign_to_new_seat(seat, first),
        }
    }

    /// Assigns the newly added orders, from index `first` on, to a seat that has not submitted yet.
    #[inline(always)]
    pub(crate) fn assign_to_new_seat(&mut self, seat: Seat, first: usize) {
        self.seats.insert(seat);
        self.shares.push((seat, first..self.orders.len()));
    }

    /// Moves the orders that were added last to the end of an earlier seat's share.
    #[cold]
    fn regroup(&mut self, seat: Seat, added: usize) {
        let mut shares =
            self.shares.iter_mut().skip_while(|(owner, _)| *owner != seat).map(|(_, share)| share);
        if let Some(share) = shares.next() {
            self.orders[share.end..].rotate_right(added);
            share.end += added;
            for later in shares {
                *later = later.start + added..later.end + added;
            }
        }
    }

    /// One seat's orders.
    pub fn of(&self, seat: Seat) -> &[O] {
        self.by_seat().find(|(owner, _)| *owner == seat).map_or(&[], |(_, orders)| orders)
    }

    /// Each seat that has submitted, with its orders.
    pub fn by_seat(&self) -> impl Iterator<Item = (Seat, &[O])> {
        self.shares.iter().map(|(seat, share)| (*seat, &self.orders[share.clone()]))
    }

    /// Every order, with its seat.
    pub fn iter(&self) -> impl Iterator<Item = (Seat, &O)> {
        self.by_seat().flat_map(|(seat, orders)| orders.iter().map(move |order| (seat, order)))
    }

    /// Every order, seat after seat.
    pub fn orders(&self) -> &[O] {
        &self.orders
    }

    /// Whether there are orders, and all from the same seat.
    pub(crate) fn is_from_one_seat(&self) -> bool {
        !self.orders.is_empty()
            && self.shares.iter().any(|(_, share)| share.len() == self.orders.len())
    }

    /// Forgets all orders but keeps the memory.
    #[inline]
    pub fn clear(&mut self) {
        self.orders.clear();
        self.shares.clear();
        self.seats = Seats::NONE;
    }
}

/// The sequence in which the seats submitted does not matter.
impl<O: PartialEq> PartialEq for Submissions<O> {
    fn eq(&self, other: &Self) -> bool {
        (self.seats | other.seats).iter().all(|seat| self.of(seat) == other.of(seat))
    }
}

impl<O: Eq> Eq for Submissions<O> {}

impl<O> Extend<(Seat, O)> for Submissions<O> {
    fn extend<I: IntoIterator<Item = (Seat, O)>>(&mut self, orders: I) {
        for (seat, order) in orders {
            self.push(seat, order);
        }
    }
}

impl<O> Default for Submissions<O> {
    fn default() -> Self {
        Submissions::new()
    }
}

impl<O> FromIterator<(Seat, O)> for Submissions<O> {
    fn from_iter<I: IntoIterator<Item = (Seat, O)>>(orders: I) -> Self {
        // Grouping first keeps this linear when the seats take turns.
        let mut groups: Vec<(Seat, Vec<O>)> = Vec::new();
        for (seat, order) in orders {
            match groups.iter_mut().find(|(owner, _)| *owner == seat) {
                Some((_, group)) => group.push(order),
                None => groups.push((seat, vec![order])),
            }
        }
        let mut submissions = Submissions::new();
        for (seat, group) in groups {
            submissions.submit(seat, group);
        }
        submissions
    }
}
