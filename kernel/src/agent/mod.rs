//! Players that are programs, and the ones that serve every game.

mod adviser;
pub(crate) mod call;
pub(crate) mod interface;
mod search;
mod stopwatch;
mod timed;

pub use adviser::Adviser;
pub use search::{Search, Strategy};
pub use stopwatch::Stopwatch;
pub use timed::Timed;

use crate::{Agent, Call, Failure, Notation, Seat, Seats};

/// Gives random legal orders.
#[derive(Clone, Copy, Debug, Default)]
pub struct Random;

impl<R: Notation> Agent<R> for Random {
    fn act(&mut self, call: &mut Call<'_, R>) -> Result<(), Failure> {
        call.order_at_random();
        Ok(())
    }
}

/// Something that one player says to others. It binds nobody.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Message {
    /// Who says it.
    pub from: Seat,
    /// Who hears it.
    pub to: Seats,
    /// What is said.
    pub text: String,
}
