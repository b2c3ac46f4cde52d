//! The loop of one game.
//!
//! Most games are played in place, with no agent watching and no record: that is the hot path.
//! Otherwise each input goes through [`GameLoop::play_watched`].

use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{ChanceSource, Ending, Forfeit, Outcome, play::Recording};
use crate::agent::{Message, call::SeatBuffer};
use crate::{
    Agent, Call, EventLog, Failure, Input, Notation, Observer, OrdersBySeat, Rng, Runner, Seat,
    Seats, Submissions, Turn, WakeConditions,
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
                Turn::Seats(seats) => self.play_phase(seats),
                Turn::Chance => {
                    let optional = self.runner.rules.optional_seats(self.state)
                        - self.passed
                        - self.agents.out;
                    if !optional.is_empty()
                        && let Some(seat) = self.wake_conditions.wake(self.state, optional)
                    {
                        self.ask_optional_seat(seat);
                    } else if let Err(ending) = self.play_chance(&mut chance, &mut rng) {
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

    #[inline]
    fn play_chance(
        &mut self,
        source: &mut impl ChanceSource<R>,
        rng: &mut Rng,
    ) -> Result<(), Ending> {
        let rules = &self.runner.rules;
        let chance = source.next_chance(rules, self.state, rng).ok_or(Ending::Adjourned)?;
        self.passed = Seats::NONE;
        if self.is_watched {
            return self.play_watched(Move::Chance(chance));
        }
        rules.apply_chance(self.state, &chance, self.observer).map_err(|_| Ending::Misdeal)
    }

    fn play_phase(&mut self, seats: Seats) {
        if self.ask(seats, false) && self.validate_or_retry(seats) {
            self.phases += 1;
            self.advance(seats);
        }
    }

    #[inline]
    fn ask_optional_seat(&mut self, seat: Seat) {
        if !self.ask(seat.into(), false) {
            return;
        }
        let buffer = &self.runner.buffers[self.index(seat)];
        if buffer.lines.is_empty() && R::WakeConditions::is_pass(buffer.orders.orders()) {
            self.wake_conditions.set(seat, buffer.orders.orders());
            return self.passed.insert(seat);
        }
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
        if self.recording.is_some() && !self.runner.buffers[self.index(seat)].faults.is_empty() {
            _ = self.play_watched(Move::Orders(seat.into()));
        }
    }

    /// Judges the orders of these seats, which have just been validated.
    #[inline]
    fn advance(&mut self, seats: Seats) {
        if self.is_watched {
            _ = self.play_watched(Move::Orders(seats));
        } else {
            self.runner.judge.advance(self.state, self.observer);
        }
        self.note_change();
    }

    /// Plays a move, on the record if there is one, and then shows its events to all who watch. Only
    /// chance can fail.
    #[cold]
    fn play_watched(&mut self, next: Move<R>) -> Result<(), Ending> {
        let Runner { rules, judge, buffers, .. } = self.runner;
        let mut own_events = EventLog::default();
        let before = rules.has_fog().then(|| self.state.clone());
        let events = if let Some(recording) = &mut self.recording {
            let input = match next {
                Move::Orders(seats) => Input::Orders(take_orders(rules, buffers, seats)),
                Move::Chance(chance) => Input::Chance(chance),
                Move::Forfeit(seat, reason) => Input::Resignation { seat, reason: Some(reason) },
            };
            let step = recording.record.play(input).map_err(|_| Ending::Misdeal)?;
            self.state.clone_from(step.result());
            step.events()
        } else {
            match next {
                Move::Orders(_) => judge.advance(self.state, &mut own_events),
                Move::Chance(chance) => rules
                    .apply_chance(self.state, &chance, &mut own_events)
                    .map_err(|_| Ending::Misdeal)?,
                Move::Forfeit(seat, _) => rules.resign(self.state, seat, &mut own_events),
            }
            &own_events
        };
        if let Some(before) = &before {
            self.agents.show_through_fog(rules, events, [before, self.state]);
            events.replay(self.observer);
            return Ok(());
        }
        for (state, event) in events.iter() {
            for watcher in 0..self.agents.watchers.len() {
                let (seat, index) = self.agents.watchers[watcher];
                self.agents.call(seat, index, |agent| agent.observe(state, event));
            }
            self.observer.observe(state, event.clone());
        }
        Ok(())
    }

    #[inline]
    fn note_change(&mut self) {
        self.passed = Seats::NONE;
        self.wake_conditions.review(&self.runner.rules, self.state);
    }

    /// Gets the seats' answers. False if the phase cannot be judged with them, because a failure has
    /// changed the state or stops the game.
    #[inline(always)]
    fn ask(&mut self, seats: Seats, is_retry: bool) -> bool {
        if let Some(recording) = &mut self.recording {
            (recording.checkpoint)(recording.record, seats);
        }
        let has_mail = match seats.single() {
            Some(seat) => self.call(seat, is_retry, A::act),
            None => self.ask_together(seats, is_retry),
        };
        // Messages wait for the last answer, so that nobody hears sooner for sitting later.
        if has_mail {
            self.deliver_mail(seats);
        }
        self.agents.failures.is_empty() || self.goes_on_despite_failures()
    }

    /// True if any of the seats has faults or messages.
    fn ask_together(&mut self, seats: Seats, is_retry: bool) -> bool {
        for seat in seats.iter() {
            self.call(seat, is_retry, |agent, call| {
                agent.prepare(call);
                Ok(())
            });
        }
        let mut has_mail = false;
        for seat in seats.iter() {
            has_mail |= self.call(seat, is_retry, A::act);
        }
        has_mail
    }

    /// Calls a method of a seat's agent. True if the seat has faults or messages.
    #[inline(always)]
    fn call(
        &mut self,
        seat: Seat,
        is_retry: bool,
        method: impl FnOnce(&mut A, &mut Call<R>) -> Result<(), Failure>,
    ) -> bool {
        let index = self.index(seat);
        let Runner { rules, judge, generator, buffers, .. } = self.runner;
        let buffer = &mut buffers[index];
        buffer.orders.clear();
        if !buffer.lines.is_empty() {
            buffer.lines.clear();
        }
        buffer.is_retry = is_retry;
        let seen = seen(rules, self.state, seat);
        let state = seen.as_ref().unwrap_or(self.state);
        let mut call = Call { rules, state, judge, generator, buffer };
        self.agents.call(seat, index, |agent| method(agent, &mut call));
        call.buffer.faults.len() + call.buffer.inbox.len() + call.buffer.outbox.len() > 0
    }

    /// Validates the answers, and asks again where they are wrong. False if a failure on the way means
    /// that the phase cannot be judged.
    #[inline(always)]
    fn validate_or_retry(&mut self, seats: Seats) -> bool {
        self.validate(seats) || self.retry(seats)
    }

    /// False if some order is refused, or some line is not an order.
    #[inline(always)]
    fn validate(&mut self, seats: Seats) -> bool {
        let Runner { judge, buffers, indexes, all_orders, .. } = self.runner;
        let buffer_of = |seat: Seat| &buffers[usize::from(indexes[seat.index()])];
        if let Some(buffer) = seats.single().map(buffer_of) {
            return judge.validate(self.state, &buffer.orders).refused().is_empty()
                && !buffer.has_unread_lines();
        }
        all_orders.clear();
        let mut is_all_read = true;
        for buffer in seats.iter().map(buffer_of) {
            all_orders.submit(buffer.seat, buffer.orders.orders().iter().cloned());
            is_all_read &= !buffer.has_unread_lines();
        }
        judge.validate(self.state, all_orders).refused().is_empty() && is_all_read
    }

    #[cold]
    fn retry(&mut self, seats: Seats) -> bool {
        for tries in 0.. {
            let Runner { rules, judge, buffers, retries, .. } = self.runner;
            let mut faulty = Seats::NONE;
            for buffer in buffers.iter_mut().filter(|buffer| seats.contains(buffer.seat)) {
                let is_refused = judge.verdicts().of(buffer.seat).any(|verdict| verdict.is_err());
                if is_refused || buffer.has_unread_lines() {
                    buffer.note_faults(rules, self.state, judge.verdicts());
                    faulty.insert(buffer.seat);
                    match self.refused.iter_mut().find(|(seat, _)| *seat == buffer.seat) {
                        Some((_, count)) => *count += 1,
                        None => self.refused.push((buffer.seat, 1)),
                    }
                }
            }
            if tries == *retries {
                break;
            }
            if !self.ask(faulty, true) {
                return false;
            }
            if self.validate(seats) {
                break;
            }
        }
        true
    }

    /// The index of a seat's buffer and agent.
    #[inline]
    fn index(&self, seat: Seat) -> usize {
        self.runner.indexes[seat.index()].into()
    }

    /// Drops the faults and messages that these seats have now seen, and delivers what they have said.
    #[cold]
    fn deliver_mail(&mut self, seats: Seats) {
        let Runner { rules, buffers, .. } = self.runner;
        let mut sent = Vec::new();
        for buffer in buffers.iter_mut() {
            if seats.contains(buffer.seat) {
                buffer.faults.clear();
                buffer.inbox.clear();
            }
            sent.append(&mut buffer.outbox);
        }
        for message in sent {
            let hearers = message.to - self.agents.out;
            for buffer in buffers.iter_mut().filter(|buffer| hearers.contains(buffer.seat)) {
                buffer.inbox.push(message.clone());
            }
            if let Some(recording) = &mut self.recording {
                let Message { from, to, text } = message;
                let is_public = to == rules.seats() - from.into() && to.len() > 1;
                let names = to.iter().filter(|_| !is_public).map(|seat| rules.seat_name(seat));
                recording.record.say(&rules.seat_name(from), names.collect(), &text);
            }
        }
    }

    /// Acts on failures in the middle of a phase. True if the others' answers still apply.
    #[cold]
    fn goes_on_despite_failures(&mut self) -> bool {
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
    fn act_on_failures(&mut self) -> Option<Ending> {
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

/// What a seat sees of a state, or `None` if the game has no fog and it sees all.
#[inline(always)]
fn seen<R: Notation>(rules: &R, state: &R::State, seat: Seat) -> Option<R::State> {
    rules.has_fog().then(|| rules.state_seen_by(state, seat.into()))
}

/// The answers of these seats with their words, for a record.
fn take_orders<R: Notation>(
    rules: &R,
    buffers: &mut [SeatBuffer<R>],
    seats: Seats,
) -> OrdersBySeat<R> {
    let mut orders = OrdersBySeat::new();
    for buffer in buffers.iter_mut().filter(|buffer| seats.contains(buffer.seat)) {
        buffer.add_missing_lines(rules);
        orders.insert(buffer.seat, mem::take(&mut buffer.lines));
    }
    orders
}

/// The agents of one game, called so that none can harm it.
struct Agents<'a, A> {
    /// One for each seat, in order.
    all: &'a mut [A],
    /// The seats that want to see events, each with the index of its agent.
    watchers: Vec<(Seat, usize)>,
    /// The seats whose agents have failed or resigned, and are not called any more.
    out: Seats,
    /// Failures that have yet to be acted on.
    failures: Vec<(Seat, Failure)>,
}

impl<A> Agents<'_, A> {
    /// Calls a seat's agent, which has this index, and notes it if that fails or panics.
    #[inline(always)]
    fn call(&mut self, seat: Seat, index: usize, call: impl FnOnce(&mut A) -> Result<(), Failure>) {
        if self.out.contains(seat) {
            return;
        }
        let agent = &mut self.all[index];
        match catch_unwind(AssertUnwindSafe(|| call(agent))) {
            Ok(Ok(())) => {}
            Ok(Err(failure)) => self.fail(seat, failure),
            Err(panic) => self.fail(seat, Failure::from_panic(panic)),
        }
    }

    /// Shows each agent that watches what its seat sees of some events.
    fn show_through_fog<R: Notation>(
        &mut self,
        rules: &R,
        events: &EventLog<R>,
        before_and_after: [&R::State; 2],
    ) where
        A: Agent<R>,
    {
        for (seat, index) in self.watchers.clone() {
            let mut seen = EventLog::default();
            rules.show_events(events, before_and_after, seat.into(), &mut seen);
            for (state, event) in seen.iter() {
                self.call(seat, index, |agent| agent.observe(state, event));
            }
        }
    }

    #[cold]
    fn fail(&mut self, seat: Seat, failure: Failure) {
        self.out.insert(seat);
        self.failures.push((seat, failure));
    }
}
