//! What an agent implements, and how it fails.

use std::{any::Any, time::Duration};

use crate::{Call, Notation, runner::Outcome};

/// A player. It needs only [`act`](Agent::act).
///
/// An agent that panics forfeits. To hold it to a time limit too, and let it think while others do,
/// wrap it in [`Timed`](super::Timed).
pub trait Agent<R: Notation> {
    /// Gives the seat's orders to `call`. With none, the game's default applies.
    fn act(&mut self, call: &mut Call<'_, R>) -> Result<(), Failure>;

    /// When several seats act together, each is shown its call before any must act. An agent that
    /// thinks elsewhere starts here.
    fn prepare(&mut self, _call: &mut Call<'_, R>) {}

    /// Whether to be asked in [rounds of talk](crate::Runner::talk_rounds) too. If not, all that is
    /// said to the seat comes with its call for orders.
    fn talks(&self) -> bool {
        false
    }

    /// Whether to be shown events. It is asked once a game.
    fn watches(&self) -> bool {
        false
    }

    /// Sees an event, with the state at that moment.
    fn observe(&mut self, _state: &R::State, _event: &R::Event) -> Result<(), Failure> {
        Ok(())
    }

    /// Learns that its part is over: how the game ended, or with `None` that it has forfeited.
    fn leave(&mut self, _state: &R::State, _outcome: Option<&Outcome>) {}
}

macro_rules! forward {
    ($pointer:ty) => {
        impl<R: Notation, A: Agent<R> + ?Sized> Agent<R> for $pointer {
            #[inline]
            fn act(&mut self, call: &mut Call<'_, R>) -> Result<(), Failure> {
                (**self).act(call)
            }

            fn prepare(&mut self, call: &mut Call<'_, R>) {
                (**self).prepare(call);
            }

            fn talks(&self) -> bool {
                (**self).talks()
            }

            fn watches(&self) -> bool {
                (**self).watches()
            }

            fn observe(&mut self, state: &R::State, event: &R::Event) -> Result<(), Failure> {
                (**self).observe(state, event)
            }

            fn leave(&mut self, state: &R::State, outcome: Option<&Outcome>) {
                (**self).leave(state, outcome);
            }
        }
    };
}

forward!(Box<A>);
forward!(&mut A);

/// Why an agent cannot go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// It did not answer within this time, and forfeits.
    #[error("gave no answer within {} s", .0.as_secs_f64())]
    Late(Duration),
    /// It crashed or broke the protocol, and forfeits. The words follow the agent's name.
    #[error("{0}")]
    Broken(String),
    /// It asks to break the game off, as a person may. Nobody forfeits.
    #[error("adjourned the game")]
    Adjourned,
}

impl Failure {
    pub(crate) fn from_panic(panic: Box<dyn Any + Send>) -> Failure {
        let text =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Failure::Broken(format!("panicked: {}", text.unwrap_or("for no stated reason")))
    }
}
