//! The rounds of talk before a phase's orders.

use std::mem;

use super::{GameLoop, asking::count_refusal};
use crate::agent::TalkRound;
use crate::{Agent, Notation, Observer, Rng, Seats, SubmittedOrder};

/// The last round of talk that was held.
#[derive(Default)]
pub(super) struct LastRound {
    /// How many phases had been judged before it.
    phases: u32,
    number: u8,
}

impl<R: Notation, A: Agent<R>, O: Observer<R>> GameLoop<'_, R, A, O> {
    /// The round that must be held before the seats are asked for their orders, if any.
    #[inline(always)]
    pub(super) fn round_due(&self) -> Option<TalkRound> {
        let rounds = self.runner.talk_rounds;
        if !R::HAS_TALK || rounds == 0 || !self.runner.rules.is_talk_phase(self.state) {
            return None;
        }
        let held = if self.last_round.phases == self.phases { self.last_round.number } else { 0 };
        (held < rounds).then(|| TalkRound { round: held + 1, rounds })
    }

    /// Asks all who talk and are still in the game, and delivers what they say.
    #[cold]
    pub(super) fn hold_round(&mut self, round: TalkRound, seed: u64) {
        self.last_round = LastRound { phases: self.phases, number: round.round };
        let rules = &self.runner.rules;
        let talkers: Seats = (rules.seats() - self.agents.out)
            .iter()
            .filter(|&seat| rules.survives(self.state, seat))
            .filter(|&seat| self.agents.all[self.index(seat)].talks())
            .collect();

        // Talk has generators of its own, so that it does not change what is drawn for the orders.
        let seed = Rng::derive_seed(seed, u64::MAX - u64::from(self.phases));
        let seed = Rng::derive_seed(seed, round.round.into());
        let mut own_rngs = Vec::new();
        for seat in talkers.iter() {
            let index = self.index(seat);
            let buffer = &mut self.runner.buffers[index];
            let rng = Rng::seeded(Rng::derive_seed(seed, index as u64));
            own_rngs.push(mem::replace(&mut buffer.rng, rng));
            buffer.talk_round = Some(round);
        }

        // The main loop acts on a failure that stops the game.
        self.ask(talkers, false);

        for (seat, rng) in talkers.iter().zip(own_rngs) {
            let index = self.index(seat);
            let buffer = &mut self.runner.buffers[index];
            buffer.rng = rng;
            buffer.talk_round = None;
            buffer.faults = buffer.lines.iter().filter_map(SubmittedOrder::rejection).collect();
            if !buffer.faults.is_empty() {
                count_refusal(&mut self.refused, seat);
            }
        }
    }
}
