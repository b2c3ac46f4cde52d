//! The loop of one game.
//!
//! Most games are played in place, with no agent watching and no record: that is the hot path.
//! Otherwise each input goes through [`GameLoop::play_watched`].

mod agents;
mod asking;
mod failures;
mod talk;
mod watched;

use self::agents::Agents;
use self::talk::LastRound;
use super::{ChanceSource, Ending, Forfeit, Outcome, play::Recording};
use crate::{
    Agent, Notation, Observer, Rng, Runner, Seat, Seats, Submissions, Turn, WakeConditions,
};

pub(super) struct GameLoop<'a, R: Notation, A, O> {
    runner: &'a mut Runner<R>,
    state: &'a mut R::State,
    agents: Agents<'a, A>,
    observer: &'a mut O,
    recording: Option<Recording<'a, R>>,
    /// Whether there is a record, or an agent that wants to see events.
    is_watched: bool,
    wake_conditions: R::WakeConditions,
    /// The optional seats that have passed since the state last changed.
    passed: Seats,
    first_turn: u32,
    /// The turn at which the game is cut off.
    last_turn: u32,
    /// Whether a record or a last phase can cut it off sooner.
    has_other_limits: bool,
    phases: u32,
    last_round: LastRound,
    forfeits: Vec<Forfeit>,
    refused: Vec<(Seat, u32)>,
}

/// What moves a game on.
enum Move<R: Notation> {
    /// The orders of these seats, which the judge has just validated.
    Orders(Seats),
    Chance(R::Chance),
    Forfeit(Seat, String),
}

impl<'a, R: Notation, A: Agent<R>, O: Observer<R>> GameLoop<'a, R, A, O> {
    pub fn new(
        runner: &'a mut Runner<R>,
        state: &'a mut R::State,
        agents: &'a mut [A],
        observer: &'a mut O,
        recording: Option<Recording<'a, R>>,
    ) -> Self {
        let seats = runner.rules.seats().iter().zip(0..);
        let watchers: Vec<_> = seats.filter(|&(_, index)| agents[index].watches()).collect();
        let out = recording.as_ref().map_or(Seats::NONE, |recording| recording.record.resigned());
        let first_turn = runner.rules.turns(state).unwrap_or(0);
        GameLoop {
            first_turn,
            last_turn: first_turn.saturating_add(runner.max_turns),
            has_other_limits: recording.is_some() || runner.until.is_some(),
            is_watched: recording.is_some() || !watchers.is_empty(),
            runner,
            state,
            agents: Agents { all: agents, watchers, out, failures: Vec::new() },
            observer,
            recording,
            wake_conditions: R::WakeConditions::default(),
            passed: Seats::NONE,
            phases: 0,
            last_round: LastRound::default(),
            forfeits: Vec::new(),
            refused: Vec::new(),
        }
    }

    pub fn run(mut self, mut chance: impl ChanceSource<R>) -> Outcome {
        let mut rng = Rng::seeded(chance.seed());
        self.note_change();
        let (ending, winners) = loop {
            if !self.agents.failures.is_empty()
                && let Some(ending) = self.act_on_failures()
            {
                break (ending, Seats::NONE);
            }
            match self.runner.rules.turn(self.state) {
                Turn::Over { winners } => break (Ending::Finished, winners - self.agents.out),
                // The idle phases that close the last turn may yet bring a win.
                Turn::Idle => self.play_idle(),
                _ if self.is_at_limit() => break (Ending::Limit, Seats::NONE),
                _ if chance.should_stop(self.state) => break (Ending::Adjourned, Seats::NONE),
                Turn::Seats(_) if let Some(round) = self.round_due() => {
                    self.hold_round(round, chance.seed());
                }
                Turn::Seats(seats) if let Some(seat) = seats.single() => self.play_seat(seat),
                Turn::Seats(seats) => {
                    if self.ask(seats, false) {
                        self.judge_answers(seats);
                    }
                }
                Turn::Chance if let Some(seat) = self.seat_to_wake() => {
                    self.ask_optional_seat(seat);
                }
                Turn::Chance => {
                    if let Err(ending) = self.play_chance(&mut chance, &mut rng) {
                        break (ending, Seats::NONE);
                    }
                }
            }
        };
        let turns = self.clock() - self.first_turn;
        let outcome =
            Outcome { ending, winners, turns, forfeits: self.forfeits, refused: self.refused };
        // A game that is only cut off can be played on, so its fog stays.
        let has_ended = ending == Ending::Finished
            || self.recording.is_some_and(|recording| recording.record.end().is_some());
        for (seat, index) in self.runner.rules.seats().iter().zip(0..) {
            let seen = if has_ended { None } else { seen(&self.runner.rules, self.state, seat) };
            self.agents.call(seat, index, |agent| {
                agent.leave(seen.as_ref().unwrap_or(self.state), Some(&outcome));
                Ok(())
            });
        }
        outcome
    }

    #[inline]
    fn clock(&self) -> u32 {
        self.runner.rules.turns(self.state).unwrap_or(self.phases)
    }

    #[inline]
    fn is_at_limit(&self) -> bool {
        self.clock() >= self.last_turn || (self.has_other_limits && self.is_at_other_limit())
    }

    fn is_at_other_limit(&self) -> bool {
        let Runner { rules, until, .. } = &*self.runner;
        self.recording.as_ref().is_some_and(|recording| recording.record.end().is_some())
            || until.as_ref().is_some_and(|until| rules.phase(self.state) >= *until)
    }

    fn play_idle(&mut self) {
        if self.is_watched {
            self.runner.judge.validate(self.state, &Submissions::new());
            _ = self.play_watched(Move::Orders(Seats::NONE));
        } else {
            self.runner.judge.play(self.state, &Submissions::new(), self.observer);
        }
    }

    #[inline(always)]
    fn seat_to_wake(&self) -> Option<Seat> {
        if !self.wake_conditions.may_wake(self.state) {
            return None;
        }
        let optional = self.runner.rules.optional_seats(self.state) - self.passed - self.agents.out;
        if optional.is_empty() { None } else { self.wake_conditions.wake(self.state, optional) }
    }

    #[inline]
    fn play_chance(
        &mut self,
        source: &mut impl ChanceSource<R>,
        rng: &mut Rng,
    ) -> Result<(), Ending> {
        let rules = &self.runner.rules;
        self.passed = Seats::NONE;
        if self.is_watched {
            let chance = source.next_chance(rules, self.state, rng).ok_or(Ending::Adjourned)?;
            return self.play_watched(Move::Chance(chance));
        }
        // Any other limit is looked at after each throw.
        let last_turn = if self.has_other_limits { 0 } else { self.last_turn };
        let Self { state, wake_conditions, observer, .. } = self;
        throw_until_asked(rules, *state, wake_conditions, last_turn, source, rng, *observer)
    }

    #[inline(always)]
    fn play_seat(&mut self, seat: Seat) {
        let index = self.index(seat);
        if !self.ask_one(seat, index) {
            return;
        }
        if self.try_play(seat, index) {
            self.phases += 1;
            self.note_change();
        } else {
            self.judge_answers(seat.into());
        }
    }

    #[inline(never)]
    fn judge_answers(&mut self, seats: Seats) {
        if self.validate_or_retry(seats) {
            self.phases += 1;
            self.advance(seats);
        }
    }

    /// Plays a seat's answer by the game's [shortcut](crate::Rules::try_play), if that can be taken.
    #[inline(always)]
    fn try_play(&mut self, seat: Seat, index: usize) -> bool {
        let Runner { judge, buffers, .. } = self.runner;
        let buffer = &buffers[index];
        !O::WATCHES
            && !self.is_watched
            && buffer.lines.is_empty()
            && judge.try_play(self.state, seat, &buffer.orders)
    }

    #[inline(always)]
    fn ask_optional_seat(&mut self, seat: Seat) {
        let index = self.index(seat);
        if !self.ask_one(seat, index) {
            return;
        }
        let buffer = &self.runner.buffers[index];
        if buffer.lines.is_empty() && R::WakeConditions::is_pass(&buffer.orders) {
            self.wake_conditions.set(seat, &buffer.orders);
            self.passed.insert(seat);
        } else if self.try_play(seat, index) {
            self.wake_conditions.set(seat, &self.runner.buffers[index].orders);
            self.note_change();
        } else {
            self.judge_optional_answer(seat, index);
        }
    }

    #[inline(never)]
    fn judge_optional_answer(&mut self, seat: Seat, index: usize) {
        if !self.validate_or_retry(seat.into()) {
            return;
        }
        let legal = self.runner.judge.verdicts().accepted().orders();
        self.wake_conditions.set(seat, legal);
        if !R::WakeConditions::is_pass(legal) {
            return self.advance(seat.into());
        }
        self.passed.insert(seat);
        // A pass is no step of a record, unless it came with a mistake that is worth keeping.
        if self.recording.is_some() && !self.runner.buffers[index].faults.is_empty() {
            _ = self.play_watched(Move::Orders(seat.into()));
        }
    }

    /// Judges the orders of these seats, which have just been validated.
    fn advance(&mut self, seats: Seats) {
        if self.is_watched {
            _ = self.play_watched(Move::Orders(seats));
        } else {
            self.runner.judge.advance(self.state, self.observer);
        }
        self.note_change();
    }

    #[inline(always)]
    fn note_change(&mut self) {
        self.passed = Seats::NONE;
        self.wake_conditions.review(&self.runner.rules, self.state);
    }
}

/// Throws and draws until anything else may have to be done, and at least once. Most of a playout is
/// spent in this loop, which is a function of its own so that its arguments stay in registers.
#[inline(never)]
fn throw_until_asked<R: Notation>(
    rules: &R,
    state: &mut R::State,
    wake_conditions: &R::WakeConditions,
    last_turn: u32,
    source: &mut impl ChanceSource<R>,
    rng: &mut Rng,
    observer: &mut impl Observer<R>,
) -> Result<(), Ending> {
    loop {
        let chance = source.next_chance(rules, state, rng).ok_or(Ending::Adjourned)?;
        rules.apply_chance(state, &chance, observer).map_err(|_| Ending::Misdeal)?;
        if rules.turn(state) != Turn::Chance
            || rules.turns(state).is_none_or(|turns| turns >= last_turn)
        {
            return Ok(());
        } else if source.should_stop(state) {
            return Err(Ending::Adjourned);
        } else if wake_conditions.may_wake(state) {
            return Ok(());
        }
    }
}

/// What a seat sees of a state, or `None` if the game has no fog and it sees all.
#[inline(always)]
fn seen<R: Notation>(rules: &R, state: &R::State, seat: Seat) -> Option<R::State> {
    rules.has_fog().then(|| rules.state_seen_by(state, seat.into()))
}
