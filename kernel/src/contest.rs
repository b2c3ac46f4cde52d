//! What a game adds to its rules so that agents can play it.

use crate::{Choices, Diagnostic, Notation, Rules, Seat, Seats};

/// One order of a text: its words, and what they were taken to mean.
pub type Typed<Order> = (String, Result<Order, Diagnostic>);

/// A game with players and scores, which a [`Runner`](crate::Runner) can conduct.
pub trait Contest: Choices + Notation {
    /// How [volunteers](Rules::volunteers) are left in peace; `()` in a game that has none.
    type Alarms: Alarms<Self>;

    /// The seats that players take.
    fn seats(&self) -> Seats;

    /// A seat's name, as files have it.
    fn seat_name(&self, seat: Seat) -> String;

    /// The seat with this name, however it is spelt.
    fn find_seat(&self, name: &str) -> Option<Seat>;

    /// How many turns have been played. With `None`, each phase in which seats act is a turn.
    fn turns(&self, _state: &Self::State) -> Option<u32> {
        None
    }

    /// How well a seat stands, in the game's own measure. It is a multiple of a half, so that sums
    /// are exact.
    fn score(&self, state: &Self::State, seat: Seat) -> f64;

    /// Cuts a seat's free text into orders, and reads each.
    fn read_orders(&self, state: &Self::State, seat: Seat, text: &str) -> Vec<Typed<Self::Order>>;

    /// A refusal in words, with the rule, its figures and a way out.
    fn explain(
        &self,
        state: &Self::State,
        seat: Seat,
        order: &Self::Order,
        refusal: &Self::Refusal,
    ) -> Diagnostic;
}

/// Which [volunteers](Rules::volunteers) have asked not to be disturbed, and until when. A runner
/// keeps this outside the state, since it changes no rule.
pub trait Alarms<R: Rules>: Default {
    /// The next of these volunteers to be asked, unless all are asleep.
    fn wake(&mut self, state: &R::State, volunteers: Seats) -> Option<Seat>;

    /// Takes note of a volunteer's legal orders. True if they amount to a pass.
    fn set(&mut self, state: &R::State, seat: Seat, orders: &[R::Order]) -> bool;
}

/// Nobody sleeps, and only silence is a pass.
impl<R: Rules> Alarms<R> for () {
    fn wake(&mut self, _: &R::State, volunteers: Seats) -> Option<Seat> {
        volunteers.lowest()
    }

    fn set(&mut self, _: &R::State, _: Seat, orders: &[R::Order]) -> bool {
        orders.is_empty()
    }
}
