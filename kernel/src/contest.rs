//! What a game adds to its rules so that agents can play it.

use crate::{Choices, Diagnostic, Fault, Notation, Rules, Seat, Seats, Span};

/// One order of a text: its words, and what they were taken to mean.
pub type Typed<Order> = (String, Result<Order, Diagnostic>);

/// The orders of a text, each with its seat if that is known.
pub type Sheet<Order> = Vec<(Option<Seat>, Typed<Order>)>;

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

    /// Cuts free text into orders, and reads each for the seat whose it is. Those under no name are
    /// `author`'s, or else the game's best guess.
    ///
    /// # Errors
    ///
    /// If the text as a whole does not suit the state, as when it is for another phase.
    fn read_sheet(
        &self,
        state: &Self::State,
        author: Option<Seat>,
        text: &str,
    ) -> Result<Sheet<Self::Order>, Diagnostic>;

    /// A refusal in words, with the rule, its figures and a way out.
    fn explain(
        &self,
        state: &Self::State,
        seat: Seat,
        order: &Self::Order,
        refusal: &Self::Refusal,
    ) -> Diagnostic;
}

/// Why an order is not taken when it is for `author`, who is nobody or not the `only` one allowed.
pub(crate) fn stray<R: Contest>(
    rules: &R,
    only: Option<Seat>,
    author: Option<Seat>,
    typed: &str,
    order: &Result<R::Order, Diagnostic>,
) -> Diagnostic {
    let fault = |message, suggestion| {
        Diagnostic::new(Fault::Illegal, Span::whole(typed), message, suggestion)
    };
    match (only, author, order) {
        (Some(only), Some(author), _) => fault(
            format!("{} cannot order for {}", rules.seat_name(only), rules.seat_name(author)),
            "leave out the others' orders",
        ),
        (.., Err(fault)) => fault.clone(),
        _ => fault("it is no player's order".into(), "put a player's name before it"),
    }
}

/// Which [volunteers](Rules::volunteers) have asked not to be disturbed, and until when. A runner
/// keeps this outside the state, since it changes no rule.
pub trait Alarms<R: Rules>: Default {
    /// The next of these volunteers to be asked, unless all are asleep.
    fn wake(&self, state: &R::State, volunteers: Seats) -> Option<Seat>;

    /// Whether these orders only pass. Any volunteer may give such orders.
    fn is_pass(orders: &[R::Order]) -> bool;

    /// Takes note of a volunteer's legal orders, before they are played.
    fn set(&mut self, seat: Seat, orders: &[R::Order]);

    /// Looks for whatever else wakes a seat. It is called at the start, and after each phase and
    /// each resignation, but not after chance.
    fn review(&mut self, rules: &R, state: &R::State);
}

/// Nobody sleeps, and only silence is a pass.
impl<R: Rules> Alarms<R> for () {
    fn wake(&self, _: &R::State, volunteers: Seats) -> Option<Seat> {
        volunteers.lowest()
    }

    fn is_pass(orders: &[R::Order]) -> bool {
        orders.is_empty()
    }

    fn set(&mut self, _: Seat, _: &[R::Order]) {}

    fn review(&mut self, _: &R, _: &R::State) {}
}
