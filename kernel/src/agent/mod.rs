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

use serde::Serialize;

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
    /// The [name](Notation::write_phase) of the phase in which it is said.
    pub phase: String,
}

impl Message {
    /// Whom it is for, by name, as a [record](crate::Record::say) has it: with no name, for everybody.
    pub fn addressees(&self, rules: &impl Notation) -> Vec<String> {
        if self.to == rules.seats() - self.from.into() && self.to.len() > 1 {
            return Vec::new();
        }
        // What nobody hears stays its author's secret.
        let to = if self.to.is_empty() { self.from.into() } else { self.to };
        to.iter().map(|seat| rules.seat_name(seat)).collect()
    }
}

/// One of the [rounds of talk](crate::Runner::talk_rounds) before a phase's orders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TalkRound {
    /// Which it is, counted from one.
    pub round: u8,
    /// How many the phase has.
    pub rounds: u8,
}
