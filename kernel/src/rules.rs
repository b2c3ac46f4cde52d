//! The traits that a game implements.

use std::fmt::Debug;

use serde::{Serialize, de::DeserializeOwned};

use crate::{Accepted, Diagnostic, Observer, Rng, Seat, Seats, Submissions, Verdicts};

/// Who acts in a phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
/// [`Judge`](crate::Judge) or a [`History`](crate::History).
pub trait Rules: Clone {
    /// All that changes in play: a small value with no history, names or random generator.
    type State: Clone + PartialEq + Debug;
    /// Where a game stands in time. Earlier phases compare as less; an amendment uses that to match
    /// old inputs to the new course of play.
    type Phase: Clone + PartialOrd + Debug;
    /// One thing that a seat asks for. It may be illegal.
    type Order: Clone + PartialEq + Debug;
    /// Why an order, or a throw, is illegal.
    type Refusal: Clone + PartialEq + Debug;
    /// The result of a throw or a draw; [`Infallible`](std::convert::Infallible) in a game of none.
    type Chance: Clone + PartialEq + Debug;
    /// Something that happened, with its cause.
    type Event: Clone + PartialEq + Debug;
    /// Working memory, reused from phase to phase. Nothing in it outlasts a phase.
    type Buffers: Debug;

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
    fn optional_seats(&self, _state: &Self::State) -> Seats {
        Seats::NONE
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
    /// While chance is to act it is called only with one [volunteer](Rules::optional_seats)'s orders.
    /// It may be called once the game is over: whether to stop at a win is the caller's choice.
    fn advance(
        &self,
        state: &mut Self::State,
        orders: Accepted<'_, Self::Order>,
        buffers: &mut Self::Buffers,
        observer: &mut impl Observer<Self>,
    );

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
}

/// What the seats and chance may do: the basis of menus, playouts and the [laws](crate::laws).
pub trait Choices: Rules {
    /// Working memory for listing and sampling.
    type OrderGenerator;

    /// Fresh working memory, sized for these rules.
    fn order_generator(&self) -> Self::OrderGenerator;

    /// Orders that the seat could give, each legal by itself. Where there is no end to them, as
    /// with trades, a selection will do.
    fn list_orders(
        &self,
        state: &Self::State,
        seat: Seat,
        menu: &mut Self::OrderGenerator,
    ) -> Vec<Self::Order>;

    /// Adds a random, wholly legal submission for each of `seats`.
    fn sample_orders(
        &self,
        state: &Self::State,
        seats: Seats,
        menu: &mut Self::OrderGenerator,
        rng: &mut Rng,
        submissions: &mut Submissions<Self::Order>,
    );

    /// A throw or a draw at its true odds, or `None` if chance is not to act.
    fn sample_chance(&self, state: &Self::State, rng: &mut Rng) -> Option<Self::Chance>;
}

/// Orders and states as people and files have them: by name.
pub trait Notation: Rules {
    /// A state by name, not yet checked.
    type Setup: Serialize + DeserializeOwned;
    /// Why a setup is no possible state.
    type SetupError: Debug;

    /// An order in the game's standard spelling.
    fn write_order(&self, order: &Self::Order) -> String;

    /// The order that a seat means by `text`.
    ///
    /// # Errors
    ///
    /// If it means none, or might mean several.
    fn read_order(
        &self,
        state: &Self::State,
        seat: Seat,
        text: &str,
    ) -> Result<Self::Order, Diagnostic>;

    /// A state by name.
    fn write_state(&self, state: &Self::State) -> Self::Setup;

    /// The state that a setup describes.
    ///
    /// # Errors
    ///
    /// If it describes none.
    fn read_state(&self, setup: &Self::Setup) -> Result<Self::State, Self::SetupError>;
}
