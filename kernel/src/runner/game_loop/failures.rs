//! What becomes of a game when an agent fails.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{GameLoop, Move, seen};
use crate::runner::{Ending, Forfeit};
use crate::{Agent, Failure, Notation, Observer, Seat};

impl<R: Notation, A: Agent<R>, O: Observer<R>> GameLoop<'_, R, A, O> {
    /// Acts on failures in the middle of a phase. True if the others' answers still apply.
    #[cold]
    pub(super) fn goes_on_despite_failures(&mut self) -> bool {
        let is_adjourned =
            self.agents.failures.iter().any(|(_, failure)| *failure == Failure::Adjourned);
        if is_adjourned || self.is_abandoned() {
            return false;
        }
        let before = self.state.clone();
        self.act_on_failures().is_none() && before == *self.state
    }

    /// Resigns the seats that have failed, and says whether the game must stop.
    #[cold]
    pub(super) fn act_on_failures(&mut self) -> Option<Ending> {
        let mut is_adjourned = false;
        // A resignation has events, on which more agents may fail.
        while !self.agents.failures.is_empty() {
            match self.agents.failures.remove(0) {
                (_, Failure::Adjourned) => is_adjourned = true,
                (seat, failure) => self.forfeit(seat, failure.to_string()),
            }
        }
        if is_adjourned {
            Some(Ending::Adjourned)
        } else {
            self.is_abandoned().then_some(Ending::Abandoned)
        }
    }

    fn is_abandoned(&self) -> bool {
        (self.runner.rules.seats() - self.agents.out).is_empty()
    }

    fn forfeit(&mut self, seat: Seat, reason: String) {
        let index = self.index(seat);
        self.runner.buffers[index].orders.clear();
        self.runner.buffers[index].lines.clear();
        let agent = &mut self.agents.all[index];
        let seen = seen(&self.runner.rules, self.state, seat);
        let state = seen.as_ref().unwrap_or(self.state);
        _ = catch_unwind(AssertUnwindSafe(|| agent.leave(state, None)));
        _ = self.play_watched(Move::Forfeit(seat, reason.clone()));
        self.note_change();
        self.forfeits.push(Forfeit { seat, reason });
    }
}
