//! What a game adds to its rules so that agents can play it.

use std::fmt::Display;

use crate::text::{is_same_name, lines};
use crate::{Choices, Diagnostic, DiagnosticKind, Notation, Rules, Seat, Seats, Span};

/// One order of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Typed<Order> {
    /// Whose it is, if that is known.
    pub author: Option<Seat>,
    /// Its words.
    pub text: String,
    /// What they were taken to mean.
    pub order: Result<Order, Diagnostic>,
}

impl<Order> Typed<Order> {
    /// An order, and its words.
    pub fn new(
        author: Option<Seat>,
        text: impl Into<String>,
        order: Result<Order, Diagnostic>,
    ) -> Self {
        Typed { author, text: text.into(), order }
    }
}

/// An order that will not be followed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RejectedOrder {
    /// Its words.
    pub text: String,
    /// Why not, and a way out.
    pub diagnostic: Diagnostic,
}

/// A game with players and scores, which a [`Runner`](crate::Runner) can conduct.
///
/// The provided methods make plain words. A game with a notation of its own replaces them.
pub trait Contest: Choices + Notation + Rules<Refusal: Display> {
    /// How [volunteers](Rules::optional_seats) are left in peace; `()` in a game that has none.
    type Alarms: Alarms<Self>;

    /// The seats that players take.
    fn seats(&self) -> Seats;

    /// A seat's name, as files have it.
    fn seat_name(&self, seat: Seat) -> String {
        format!("P{}", seat.index() + 1)
    }

    /// The seat with this name, however it is spelt.
    fn find_seat(&self, name: &str) -> Option<Seat> {
        self.seats().iter().find(|&seat| is_same_name(&self.seat_name(seat), name))
    }

    /// How many turns have been played. With `None`, each phase in which seats act is a turn.
    fn turns(&self, _state: &Self::State) -> Option<u32> {
        None
    }

    /// How well a seat stands, in the game's own measure. It is a multiple of a half, so that sums
    /// are exact.
    fn score(&self, state: &Self::State, seat: Seat) -> f64;

    /// Cuts free text into orders, and reads each for the seat whose it is. Those under no name are
    /// `author`'s, or else the game's best guess. By default each line is an order, after any `NAME:`.
    ///
    /// # Errors
    ///
    /// If the text as a whole does not suit the state, as when it is for another phase.
    fn read_sheet(
        &self,
        state: &Self::State,
        author: Option<Seat>,
        text: &str,
    ) -> Result<Vec<Typed<Self::Order>>, Diagnostic> {
        let read = |line: &str| {
            let named =
                line.split_once(':').and_then(|(name, rest)| Some((self.find_seat(name)?, rest)));
            let (seat, typed) =
                named.map_or((author, line), |(seat, rest)| (Some(seat), rest.trim()));
            let order = seat
                .ok_or_else(|| nobodys(typed))
                .and_then(|seat| self.read_order(state, seat, typed));
            Typed::new(seat, typed, order)
        };
        Ok(lines(text).map(str::trim).filter(|line| !line.is_empty()).map(read).collect())
    }

    /// A refusal in words, with the rule, its figures and a way out.
    fn explain(
        &self,
        _state: &Self::State,
        _seat: Seat,
        order: &Self::Order,
        refusal: &Self::Refusal,
    ) -> Diagnostic {
        let span = Span::whole(&self.write_order(order));
        Diagnostic::new(DiagnosticKind::Illegal, span, refusal.to_string(), "give a legal order")
    }
}

/// Why an order is not taken when its author is nobody or not the `only` one allowed.
pub(crate) fn stray<R: Contest>(
    rules: &R,
    only: Option<Seat>,
    Typed { author, text: typed, order }: &Typed<R::Order>,
) -> Diagnostic {
    match (only, *author, order) {
        (Some(only), Some(author), _) => Diagnostic::new(
            DiagnosticKind::Illegal,
            Span::whole(typed),
            format!("{} cannot order for {}", rules.seat_name(only), rules.seat_name(author)),
            "leave out the others' orders",
        ),
        (.., Err(fault)) => fault.clone(),
        _ => nobodys(typed),
    }
}

fn nobodys(typed: &str) -> Diagnostic {
    let span = Span::whole(typed);
    Diagnostic::new(
        DiagnosticKind::Illegal,
        span,
        "it is no player's order",
        "put a player's name before it",
    )
}

/// Which [volunteers](Rules::optional_seats) have asked not to be disturbed, and until when. A runner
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
