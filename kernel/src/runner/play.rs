//! The runner, and the ways to start a game with it.

use std::fmt;

use super::{ChanceSource, Outcome, game_loop::GameLoop};
use crate::agent::call::SeatBuffer;
use crate::{Agent, Judge, Notation, Observer, Record, Rng, Seat, Seats};

/// Asks agents for their orders, throws the dice and judges, until a game ends or reaches a limit.
///
/// A wrong answer is explained at the agent's next call, and whatever was legal in it stands. An
/// agent that fails forfeits, and the others play on. One runner serves game after game, and
/// allocates nothing once it is warm.
///
/// Under [fog](crate::Rules::has_fog), each agent is given only what its seat sees. The observer is
/// the game master's.
pub struct Runner<R: Notation> {
    pub(super) rules: R,
    pub(super) judge: Judge<R>,
    pub(super) generator: R::OrderGenerator,
    /// One for each of the rules' seats, in order.
    pub(super) buffers: Vec<SeatBuffer<R>>,
    /// By seat: the index of its buffer and its agent.
    pub(super) indexes: [u8; Seat::LIMIT],
    pub(super) retries: u32,
    pub(super) talk_rounds: u8,
    pub(super) max_turns: u32,
    pub(super) until: Option<R::Phase>,
}

/// The record that a game is played onto, and a function that is shown it before seats are asked.
pub(super) struct Recording<'a, R: Notation> {
    pub record: &'a mut Record<R>,
    pub checkpoint: &'a mut dyn FnMut(&Record<R>, Seats),
}

impl<R: Notation> Runner<R> {
    /// A runner with no limits, no second tries and no rounds of talk.
    pub fn new(rules: &R) -> Self {
        let mut indexes = [0; Seat::LIMIT];
        for (seat, index) in rules.seats().iter().zip(0..) {
            indexes[seat.index()] = index;
        }
        Runner {
            rules: rules.clone(),
            judge: Judge::new(rules),
            generator: rules.order_generator(),
            buffers: rules.seats().iter().map(SeatBuffer::new).collect(),
            indexes,
            retries: 0,
            talk_rounds: 0,
            max_turns: u32::MAX,
            until: None,
        }
    }

    /// The rules that it plays by.
    pub fn rules(&self) -> &R {
        &self.rules
    }

    /// Sets a wrong answer aside and asks again, up to this many times.
    #[must_use]
    pub fn retries(self, retries: u32) -> Self {
        Runner { retries, ..self }
    }

    /// Holds this many rounds of talk before the orders of each [phase](crate::Rules::is_talk_phase)
    /// that has talk.
    ///
    /// In a round, all agents that [talk](Agent::talks) and are still in the game are asked together.
    /// What they say arrives together, in the next round or with the call for orders.
    #[must_use]
    pub fn talk_rounds(self, talk_rounds: u8) -> Self {
        Runner { talk_rounds, ..self }
    }

    /// Cuts a game off after this many [turns](crate::Rules::turns) under the runner.
    #[must_use]
    pub fn max_turns(self, max_turns: u32) -> Self {
        Runner { max_turns, ..self }
    }

    /// After how many turns it cuts a game off.
    pub fn turn_limit(&self) -> u32 {
        self.max_turns
    }

    /// Cuts a game off when it reaches this phase.
    #[must_use]
    pub fn until(self, phase: R::Phase) -> Self {
        Runner { until: Some(phase), ..self }
    }

    /// Plays on from `state`, in place, with an agent for each seat in order. `chance` is a seed, or
    /// a script.
    ///
    /// # Panics
    ///
    /// If there is not one agent for each of the [seats](crate::Rules::seats).
    pub fn play(
        &mut self,
        state: &mut R::State,
        agents: &mut [impl Agent<R>],
        chance: impl ChanceSource<R>,
        observer: &mut impl Observer<R>,
    ) -> Outcome {
        self.conduct(state, agents, chance, observer, None)
    }

    /// As [`play`](Runner::play), but from the end of a record, and onto it. Seats that have
    /// resigned in it are not asked, and pending orders are kept in a [branch](Record::branches).
    pub fn play_recorded(
        &mut self,
        record: &mut Record<R>,
        agents: &mut [impl Agent<R>],
        chance: impl ChanceSource<R>,
        observer: &mut impl Observer<R>,
    ) -> Outcome {
        self.play_with_checkpoints(record, agents, chance, observer, &mut |_, _| {})
    }

    /// As [`play_recorded`](Runner::play_recorded). Each time that seats are about to be asked,
    /// `checkpoint` is shown them and the record so far, so that it can save the game.
    pub fn play_with_checkpoints(
        &mut self,
        record: &mut Record<R>,
        agents: &mut [impl Agent<R>],
        chance: impl ChanceSource<R>,
        observer: &mut impl Observer<R>,
        checkpoint: &mut dyn FnMut(&Record<R>, Seats),
    ) -> Outcome {
        let mut state = record.state().clone();
        self.conduct(&mut state, agents, chance, observer, Some(Recording { record, checkpoint }))
    }

    fn conduct<'a>(
        &'a mut self,
        state: &'a mut R::State,
        agents: &'a mut [impl Agent<R>],
        chance: impl ChanceSource<R>,
        observer: &'a mut impl Observer<R>,
        recording: Option<Recording<'a, R>>,
    ) -> Outcome {
        assert_eq!(agents.len(), self.buffers.len(), "each seat needs one agent");
        for (buffer, index) in self.buffers.iter_mut().zip(0..) {
            buffer.rng = Rng::seeded(Rng::derive_seed(chance.seed(), index));
            buffer.faults.clear();
            buffer.inbox.clear();
        }
        GameLoop::new(self, state, agents, observer, recording).run(chance)
    }
}

impl<R: Notation> fmt::Debug for Runner<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runner")
            .field("retries", &self.retries)
            .field("talk_rounds", &self.talk_rounds)
            .field("max_turns", &self.max_turns)
            .field("until", &self.until)
            .finish_non_exhaustive()
    }
}
