//! The rules of a game, in types. Nothing here has a name or a text.

use std::fmt::{Debug, Display};

use crate::{Accepted, EventLog, Observer, Rng, Seat, Seats, Submissions, Verdicts};

/// Who acts in a phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// These seats give orders together, unseen by each other. A turn in the usual sense is a set
    /// of one.
    Seats(Seats),
    /// A throw or a draw comes next.
    Chance,
    /// Nobody has anything to decide, so the phase can be judged at once.
    Idle,
    /// The game has ended.
    Over {
        /// Who won or shares the draw.
        winners: Seats,
    },
}

/// The rules of one game, with its board and options: immutable, and cheap to clone.
///
/// Games implement these methods, and callers reach the ones that change a state through a
/// [`Judge`](crate::Judge) or a [`Record`](crate::Record).
pub trait Rules: Clone {
    /// All that changes in play: a small value with no history, names or random generator.
    type State: Clone + PartialEq + Debug;
    /// Where a game stands in time. Earlier phases compare as less; an amendment uses that to match
    /// old inputs to the amended game.
    type Phase: Clone + PartialOrd + Debug;
    /// One thing that a seat asks for. It may be illegal.
    type Order: Clone + PartialEq + Debug;
    /// Why an order, or a throw, is illegal.
    type Refusal: Clone + PartialEq + Debug + Display;
    /// The result of a throw or a draw; [`Infallible`](std::convert::Infallible) in a game of none.
    type Chance: Clone + PartialEq + Debug;
    /// Something that happened, with its cause.
    type Event: Clone + PartialEq + Debug;
    /// Working memory, reused from phase to phase. Nothing in it outlasts a phase.
    type Buffers: Debug;
    /// Working memory for listing and sampling orders.
    type OrderGenerator;
    /// When a runner asks the [optional seats](Rules::optional_seats); `()` in a game that has none.
    type WakeConditions: WakeConditions<Self>;

    /// Whether each seat is a role, such as a power, that one person plays and another can take over.
    /// Only then does a record name its players, and count the phases that they miss.
    const HAS_ROLES: bool = false;

    /// Whether the seats negotiate before they order, so that a runner can hold
    /// [rounds of talk](crate::Runner::talk_rounds).
    const HAS_TALK: bool = false;

    /// The seats that players take.
    fn seats(&self) -> Seats;

    /// The opening state.
    fn start(&self) -> Self::State;

    /// Fresh working memory, sized for these rules.
    fn buffers(&self) -> Self::Buffers;

    /// The phase that a state is in.
    fn phase(&self, state: &Self::State) -> Self::Phase;

    /// Who acts now.
    fn turn(&self, state: &Self::State) -> Turn;

    /// While chance is to act: the seats that may give orders first, though nothing waits for them.
    /// They do so one at a time, and need not pass.
    ///
    /// While seats are to act: those that may answer out of turn, so that the phase need not wait
    /// for the others. A runner never asks them.
    fn optional_seats(&self, _state: &Self::State) -> Seats {
        Seats::NONE
    }

    /// Whether talk comes before the orders of this phase. By default it does in every phase of a
    /// game that [has talk](Rules::HAS_TALK).
    fn is_talk_phase(&self, _state: &Self::State) -> bool {
        Self::HAS_TALK
    }

    /// Called before a phase's submissions are validated. From here to [`advance`](Rules::advance)
    /// the buffers are left alone, so that validation can keep there what it has worked out.
    fn begin(&self, _buffers: &mut Self::Buffers) {}

    /// Accepts or refuses each order of one seat's submission, once and in sequence.
    ///
    /// The verdicts never depend on what other seats submit. A seat with nothing to decide has
    /// every order refused.
    fn validate(
        &self,
        state: &Self::State,
        seat: Seat,
        orders: &[Self::Order],
        buffers: &mut Self::Buffers,
        verdicts: &mut Verdicts<Self>,
    );

    /// What a seat that submits nothing is taken to have ordered.
    fn default_orders(&self, state: &Self::State, seat: Seat) -> Vec<Self::Order>;

    /// Judges exactly one phase, even an idle one, using defaults for whatever was not ordered.
    ///
    /// While chance is to act it is called only with one [optional seat](Rules::optional_seats)'s orders.
    /// It may be called once the game is over: whether to stop at a win is the caller's choice.
    fn advance(
        &self,
        state: &mut Self::State,
        orders: Accepted<'_, Self::Order>,
        buffers: &mut Self::Buffers,
        observer: &mut impl Observer<Self>,
    );

    /// A shortcut for playouts that nobody watches: validates the orders of the one seat that acts,
    /// and judges the phase, in one pass. The result must be that of [`validate`](Rules::validate)
    /// and [`advance`](Rules::advance).
    ///
    /// Returns false, with the state unchanged, if an order is illegal or the game has no shortcut
    /// for this phase. The runner then takes the long way.
    fn try_play(
        &self,
        _state: &mut Self::State,
        _seat: Seat,
        _orders: &[Self::Order],
        _buffers: &mut Self::Buffers,
    ) -> bool {
        false
    }

    /// Applies a throw or a draw. It is called only while chance is to act.
    ///
    /// # Errors
    ///
    /// If this result cannot come up here. The state is then unchanged.
    fn apply_chance(
        &self,
        state: &mut Self::State,
        chance: &Self::Chance,
        observer: &mut impl Observer<Self>,
    ) -> Result<(), Self::Refusal>;

    /// Takes a seat out of the game. By default its pieces stay, and play on by default orders.
    fn resign(&self, _state: &mut Self::State, _seat: Seat, _observer: &mut impl Observer<Self>) {}

    /// How well a seat stands, in the game's own measure. It is a multiple of a half, so that sums
    /// are exact.
    fn score(&self, state: &Self::State, seat: Seat) -> f64;

    /// Whether a seat is still in the game, and so can share in a draw. By default it needs a score.
    fn survives(&self, state: &Self::State, seat: Seat) -> bool {
        self.score(state, seat) > 0.0
    }

    /// How many turns have begun, for a runner's limit. With `None`, each phase in which seats act
    /// counts as a turn.
    fn turns(&self, _state: &Self::State) -> Option<u32> {
        None
    }

    /// The last year or turn that is complete, in the numbers by which players know them.
    fn completed(&self, state: &Self::State) -> u32 {
        self.turns(state).unwrap_or(0)
    }

    /// Fresh working memory, sized for these rules.
    fn order_generator(&self) -> Self::OrderGenerator;

    /// Orders that the seat could give, each legal by itself. Where there is no end to them, as
    /// with trades, a selection will do.
    fn list_orders(
        &self,
        state: &Self::State,
        seat: Seat,
        generator: &mut Self::OrderGenerator,
    ) -> Vec<Self::Order>;

    /// Adds a random, wholly legal submission for each of `seats`.
    fn sample_orders(
        &self,
        state: &Self::State,
        seats: Seats,
        generator: &mut Self::OrderGenerator,
        rng: &mut Rng,
        submissions: &mut Submissions<Self::Order>,
    );

    /// A throw or a draw at its true odds, or `None` if chance is not to act.
    fn sample_chance(&self, state: &Self::State, rng: &mut Rng) -> Option<Self::Chance>;

    /// Whether each seat sees only a part of the state: fog of war. If so, a
    /// [view](crate::Record::view) and an [agent](crate::Agent) get only what the methods below
    /// give. A game without fog leaves them all alone.
    fn has_fog(&self) -> bool {
        false
    }

    /// The state without all that none of these seats can see. With no seat, it is a spectator's.
    ///
    /// A seat's legal orders and its verdicts must be the same in what it sees as in the true state.
    /// Only the seats that see it are [to act](Rules::turn) in it, and only their scores are right.
    fn state_seen_by(&self, state: &Self::State, _seats: Seats) -> Self::State {
        state.clone()
    }

    /// An ordinary state that has what was [`seen`](Rules::state_seen_by), for a game to begin in. That
    /// game must not be over merely because the rivals were out of sight.
    fn state_to_play_on(&self, seen: &Self::State) -> Self::State {
        seen.clone()
    }

    /// Shows an observer what these seats see of some events, which came between the two states.
    fn show_events(
        &self,
        events: &EventLog<Self>,
        _before_and_after: [&Self::State; 2],
        _seats: Seats,
        observer: &mut impl Observer<Self>,
    ) {
        events.replay(observer);
    }

    /// The order that an event shows a seat to have given. Under fog, that is how others learn of it.
    fn order_shown_by(&self, _event: &Self::Event) -> Option<(Seat, Self::Order)> {
        None
    }
}

/// Which [optional seats](Rules::optional_seats) have passed, and what must happen before each is
/// asked again. A runner keeps this outside the state, since it changes no rule.
pub trait WakeConditions<R: Rules>: Default {
    /// A quick test that comes first: false only if [`wake`](Self::wake) would wake no seat.
    fn may_wake(&self, _state: &R::State) -> bool {
        true
    }

    /// The next of these seats to be asked, or `None` if none of them wants to be.
    fn wake(&self, state: &R::State, optional_seats: Seats) -> Option<Seat>;

    /// Whether these orders do nothing but pass. Any optional seat may give such orders.
    fn is_pass(orders: &[R::Order]) -> bool;

    /// Notes the condition that a seat's legal orders set, before they are played.
    fn set(&mut self, seat: Seat, orders: &[R::Order]);

    /// Wakes the seats that a change of the state concerns. It is called at the start, and after
    /// each phase and each resignation, but not after chance.
    fn review(&mut self, rules: &R, state: &R::State);
}

/// The default: every seat is asked each time, and only an empty submission counts as a pass.
impl<R: Rules> WakeConditions<R> for () {
    fn wake(&self, _: &R::State, optional_seats: Seats) -> Option<Seat> {
        optional_seats.lowest()
    }

    fn is_pass(orders: &[R::Order]) -> bool {
        orders.is_empty()
    }

    fn set(&mut self, _: Seat, _: &[R::Order]) {}

    fn review(&mut self, _: &R, _: &R::State) {}
}
