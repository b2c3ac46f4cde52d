//! Conducting a game among agents.

mod agents;
mod game_loop;

use std::fmt;

use serde::{Deserialize, Serialize};

use self::game_loop::GameLoop;
use crate::agent::SeatBuffer;
use crate::{Agent, Judge, Notation, Observer, Record, Rng, Rules, Seat, Seats, Submissions};

/// Asks agents for their orders, throws the dice and judges, until a game ends or reaches a limit.
///
/// A wrong answer is explained at the agent's next call, and whatever was legal in it stands. An
/// agent that fails forfeits, and the others play on. One runner serves game after game, and
/// allocates nothing once it is warm.
pub struct Runner<R: Notation> {
    rules: R,
    judge: Judge<R>,
    generator: R::OrderGenerator,
    /// One for each of the rules' seats, in order.
    buffers: Vec<SeatBuffer<R>>,
    /// By seat: the index of its buffer and its agent.
    indexes: [u8; Seat::LIMIT],
    /// The orders of seats that act together.
    all_orders: Submissions<R::Order>,
    retries: u32,
    max_turns: u32,
    until: Option<R::Phase>,
}

/// The record that a game is played onto, and a function that is shown it before seats are asked.
struct Recording<'a, R: Notation> {
    record: &'a mut Record<R>,
    checkpoint: &'a mut dyn FnMut(&Record<R>, Seats),
}

impl<R: Notation> Runner<R> {
    /// A runner with no limits and no second tries.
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
            all_orders: Submissions::new(),
            retries: 0,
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

    /// Cuts a game off after this many [turns](crate::Rules::turns) under the runner.
    #[must_use]
    pub fn max_turns(self, max_turns: u32) -> Self {
        Runner { max_turns, ..self }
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
    /// If there is not one agent for each of the [seats](Rules::seats).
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
    ///
    /// # Panics
    ///
    /// If there is not one agent for each of the [seats](Rules::seats).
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
    ///
    /// # Panics
    ///
    /// If there is not one agent for each of the [seats](Rules::seats).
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
            .field("max_turns", &self.max_turns)
            .field("until", &self.until)
            .finish_non_exhaustive()
    }
}

/// Where throws and draws come from. A `u64` is a seed for fair ones.
pub trait ChanceSource<R: Rules> {
    /// The seed of the game's generator, and of the agents' own.
    fn seed(&self) -> u64;

    /// The throw or draw that is due, or `None` to stop the game there.
    fn next_chance(&mut self, rules: &R, state: &R::State, rng: &mut Rng) -> Option<R::Chance>;

    /// Whether to stop the game before anybody else is asked.
    fn should_stop(&self, _state: &R::State) -> bool {
        false
    }
}

impl<R: Rules> ChanceSource<R> for u64 {
    fn seed(&self) -> u64 {
        *self
    }

    #[inline(always)]
    fn next_chance(&mut self, rules: &R, state: &R::State, rng: &mut Rng) -> Option<R::Chance> {
        rules.sample_chance(state, rng)
    }
}

/// How a game under a runner ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// Why it stopped.
    pub ending: Ending,
    /// Who won or shares the draw. There is nobody unless the rules ended it.
    pub winners: Seats,
    /// How many [turns](crate::Rules::turns) were played.
    pub turns: u32,
    /// The seats whose agents failed, in sequence.
    pub forfeits: Vec<Forfeit>,
}

/// Why a runner stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ending {
    /// The rules ended the game.
    Finished,
    /// The runner's limit was reached, or its record had been ended by agreement or by its own limit.
    Limit,
    /// The source of chance had no more, or an agent adjourned the game.
    Adjourned,
    /// Every agent forfeited.
    Abandoned,
    /// The source of chance gave a throw or a draw that cannot come up.
    Misdeal,
}

/// A seat whose agent failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Forfeit {
    /// That seat.
    pub seat: Seat,
    /// What its agent did, as words that follow its name.
    pub reason: String,
}
