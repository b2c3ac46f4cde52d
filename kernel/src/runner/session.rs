//! The loop of one game.

use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::audience::Audience;
use super::{ChanceSource, Ending, Forfeit, Outcome, Runner};
use crate::agent::Desk;
use crate::record::Scribe;
use crate::{Agent, Alarms, Call, Contest, Failure, Observer, Rng, Seat, Seats, Submissions, Turn};

pub(super) struct Session<'a, R: Contest, A, O, const WATCHED: bool> {
    runner: &'a mut Runner<R>,
    state: &'a mut R::State,
    audience: Audience<'a, A, O, WATCHED>,
    scribe: Option<&'a mut dyn Scribe<R>>,
    alarms: R::Alarms,
    /// The volunteers that have passed since the state last changed.
    passed: Seats,
    first_turn: u32,
    /// The clock at which the game is cut off, and whether anything else can do that.
    last_turn: u32,
    has_other_limits: bool,
    phases: u32,
    forfeits: Vec<Forfeit>,
}

impl<'a, R: Contest, A: Agent<R>, O: Observer<R>, const WATCHED: bool>
    Session<'a, R, A, O, WATCHED>
{
    pub fn new(
        runner: &'a mut Runner<R>,
        state: &'a mut R::State,
        agents: &'a mut [A],
        observer: &'a mut O,
        scribe: Option<&'a mut dyn Scribe<R>>,
    ) -> Self {
        let watchers = runner
            .rules
            .seats()
            .iter()
            .zip(0..)
            .filter(|&(_, place)| agents[place].watches())
            .collect();
        let out = scribe.as_ref().map_or(Seats::NONE, |scribe| scribe.resigned());
        let first_turn = runner.rules.turns(state).unwrap_or(0);
        Session {
            first_turn,
            last_turn: first_turn.saturating_add(runner.max_turns),
            has_other_limits: scribe.is_some() || runner.until.is_some(),
            runner,
            state,
            audience: Audience { agents, observer, watchers, out, failures: Vec::new() },
            scribe,
            alarms: R::Alarms::default(),
            passed: Seats::NONE,
            phases: 0,
            forfeits: Vec::new(),
        }
    }

    pub fn run(mut self, mut dealer: impl ChanceSource<R>) -> Outcome {
        let mut rng = Rng::seeded(dealer.seed());
        self.note_change();
        let (ending, winners) = loop {
            if !self.audience.failures.is_empty()
                && let Some(ending) = self.act_on_failures()
            {
                break (ending, Seats::NONE);
            }
            match self.runner.rules.turn(self.state) {
                Turn::Over { winners } => break (Ending::Finished, winners - self.audience.out),
                // The idle phases that close the last turn may yet bring a win.
                Turn::Idle => {
                    _ = self.runner.judge.play(self.state, &Submissions::new(), &mut self.audience)
                }
                _ if self.is_at_limit() => break (Ending::Limit, Seats::NONE),
                _ if dealer.should_stop(self.state) => break (Ending::Adjourned, Seats::NONE),
                Turn::Seats(seats) => self.phase(seats),
                Turn::Chance => {
                    let volunteers = self.runner.rules.optional_seats(self.state)
                        - self.passed
                        - self.audience.out;
                    if !volunteers.is_empty()
                        && let Some(seat) = self.alarms.wake(self.state, volunteers)
                    {
                        self.interjection(seat);
                    } else if let Err(ending) = self.chance(&mut dealer, &mut rng) {
                        break (ending, Seats::NONE);
                    }
                }
            }
        };
        let outcome = Outcome { ending, winners, turns: self.turns(), forfeits: self.forfeits };
        for (seat, place) in self.runner.rules.seats().iter().zip(0..) {
            self.audience.visit(seat, place, |agent| {
                agent.leave(self.state, Some(&outcome));
                Ok(())
            });
        }
        outcome
    }

    #[inline]
    fn turns(&self) -> u32 {
        self.clock() - self.first_turn
    }

    #[inline]
    fn clock(&self) -> u32 {
        self.runner.rules.turns(self.state).unwrap_or(self.phases)
    }

    #[inline]
    fn is_at_limit(&self) -> bool {
        let Runner { rules, until, .. } = &*self.runner;
        self.clock() >= self.last_turn
            || (self.has_other_limits
                && (self.scribe.as_ref().is_some_and(|scribe| scribe.has_ended())
                    || until.as_ref().is_some_and(|until| rules.phase(self.state) >= *until)))
    }

    #[inline]
    fn chance(&mut self, dealer: &mut impl ChanceSource<R>, rng: &mut Rng) -> Result<(), Ending> {
        let rules = &self.runner.rules;
        let chance = dealer.next_chance(rules, self.state, rng).ok_or(Ending::Adjourned)?;
        rules.apply_chance(self.state, &chance, &mut self.audience).map_err(|_| Ending::Misdeal)?;
        if let Some(scribe) = &mut self.scribe {
            scribe.chance(chance);
        }
        self.passed = Seats::NONE;
        Ok(())
    }

    fn phase(&mut self, seats: Seats) {
        if self.ask(seats, false) && self.settle(seats) {
            self.phases += 1;
            self.advance(seats);
        }
    }

    #[inline]
    fn interjection(&mut self, seat: Seat) {
        if !self.ask(seat.into(), false) {
            return;
        }
        let desk = &self.runner.desks[self.place(seat)];
        if desk.lines.is_empty() && R::Alarms::is_pass(desk.orders.orders()) {
            self.alarms.set(seat, desk.orders.orders());
            return self.passed.insert(seat);
        }
        if !self.settle(seat.into()) {
            return;
        }
        let legal = self.runner.judge.verdicts().accepted().orders();
        self.alarms.set(seat, legal);
        if !R::Alarms::is_pass(legal) {
            return self.advance(seat.into());
        }
        self.passed.insert(seat);
        // A pass is no input, but a mistake is worth keeping.
        if !self.runner.desks[self.place(seat)].faults.is_empty() {
            self.record(seat.into());
        }
    }

    #[inline]
    fn advance(&mut self, seats: Seats) {
        if self.scribe.is_some() {
            self.record(seats);
        }
        self.runner.judge.advance(self.state, &mut self.audience);
        self.note_change();
    }

    #[inline]
    fn note_change(&mut self) {
        self.passed = Seats::NONE;
        self.alarms.review(&self.runner.rules, self.state);
    }

    /// Gets the seats' answers. False if the phase cannot be judged with them, because a failure has
    /// changed the state or stops the game.
    #[inline(always)]
    fn ask(&mut self, seats: Seats, is_retry: bool) -> bool {
        if let Some(scribe) = &mut self.scribe {
            scribe.before_asking(seats);
        }
        match seats.single() {
            Some(seat) if self.call(seat, is_retry, A::act) => self.clear_desks(seats),
            Some(_) => {}
            None => self.ask_together(seats, is_retry),
        }
        self.audience.failures.is_empty() || self.goes_on_regardless()
    }

    fn ask_together(&mut self, seats: Seats, is_retry: bool) {
        let prepare = |agent: &mut A, call: &mut Call<R>| {
            agent.prepare(call);
            Ok(())
        };
        seats.iter().for_each(|seat| _ = self.call(seat, is_retry, prepare));
        // Messages wait for the last answer, so that nobody hears sooner for sitting later.
        if seats.iter().filter(|&seat| self.call(seat, is_retry, A::act)).count() > 0 {
            self.clear_desks(seats);
        }
    }

    /// True if the desk has faults or messages on it.
    #[inline(always)]
    fn call(
        &mut self,
        seat: Seat,
        is_retry: bool,
        method: impl FnOnce(&mut A, &mut Call<R>) -> Result<(), Failure>,
    ) -> bool {
        let place = self.place(seat);
        let Runner { rules, judge, menu, desks, .. } = self.runner;
        let desk = &mut desks[place];
        desk.orders.clear();
        if !desk.lines.is_empty() {
            desk.lines.clear();
        }
        desk.is_retry = is_retry;
        let mut call = Call { rules, state: self.state, judge, menu, desk };
        self.audience.visit(seat, place, |agent| method(agent, &mut call));
        call.desk.faults.len() + call.desk.inbox.len() + call.desk.outbox.len() > 0
    }

    /// Validates the answers, and asks again where they are wrong. False as for [`ask`](Self::ask).
    #[inline(always)]
    fn settle(&mut self, seats: Seats) -> bool {
        self.validate(seats) || self.try_again(seats)
    }

    /// False if some order is refused, or some line is not an order.
    #[inline(always)]
    fn validate(&mut self, seats: Seats) -> bool {
        let Runner { judge, desks, places, together, .. } = self.runner;
        let desk = |seat: Seat| &desks[usize::from(places[seat.index()])];
        let (orders, is_read) = match seats.single().map(desk) {
            Some(desk) => (&desk.orders, !desk.has_unread_lines()),
            None => {
                together.clear();
                seats.iter().for_each(|seat| {
                    together.submit(seat, desk(seat).orders.orders().iter().cloned())
                });
                (&*together, !seats.iter().map(desk).any(Desk::has_unread_lines))
            }
        };
        judge.validate(self.state, orders).refused().is_empty() && is_read
    }

    #[cold]
    fn try_again(&mut self, seats: Seats) -> bool {
        for tries in 0.. {
            let Runner { rules, judge, desks, retries, .. } = self.runner;
            let mut faulty = Seats::NONE;
            for desk in desks.iter_mut().filter(|desk| seats.contains(desk.seat)) {
                if desk.has_unread_lines()
                    || judge.verdicts().of(desk.seat).any(|verdict| verdict.is_err())
                {
                    desk.note_faults(rules, self.state, judge.verdicts());
                    faulty.insert(desk.seat);
                }
            }
            if tries == *retries {
                break;
            } else if !self.ask(faulty, true) {
                return false;
            } else if self.validate(seats) {
                break;
            }
        }
        true
    }

    #[inline]
    fn place(&self, seat: Seat) -> usize {
        self.runner.places[seat.index()].into()
    }

    #[cold]
    fn record(&mut self, seats: Seats) {
        let desks = self.runner.desks.iter().filter(|desk| seats.contains(desk.seat));
        if let Some(scribe) = &mut self.scribe {
            scribe.orders(desks.cloned().collect());
        }
    }

    /// Takes away what these seats have now seen, and delivers their messages.
    #[cold]
    fn clear_desks(&mut self, seats: Seats) {
        let desks = &mut self.runner.desks;
        for desk in desks.iter_mut().filter(|desk| seats.contains(desk.seat)) {
            desk.faults.clear();
            desk.inbox.clear();
        }
        let sent: Vec<_> = desks.iter_mut().flat_map(|desk| mem::take(&mut desk.outbox)).collect();
        for message in sent {
            let hearers = desks
                .iter_mut()
                .filter(|desk| (message.to - self.audience.out).contains(desk.seat));
            hearers.for_each(|desk| desk.inbox.push(message.clone()));
            if let Some(scribe) = &mut self.scribe {
                scribe.message(message);
            }
        }
    }

    /// Acts on failures in the middle of a phase. True if the others' answers still apply.
    #[cold]
    fn goes_on_regardless(&mut self) -> bool {
        let failures = &self.audience.failures;
        let stops = failures.iter().any(|(_, failure)| *failure == Failure::Adjourned)
            || (self.runner.rules.seats() - self.audience.out).is_empty();
        let before = self.state.clone();
        !stops && self.act_on_failures().is_none() && before == *self.state
    }

    /// Resigns the seats that have failed, and says whether the game must stop.
    #[cold]
    fn act_on_failures(&mut self) -> Option<Ending> {
        let mut is_adjourned = false;
        // A resignation has events, on which more agents may fail.
        while !self.audience.failures.is_empty() {
            match self.audience.failures.remove(0) {
                (_, Failure::Adjourned) => is_adjourned = true,
                (seat, failure) => self.forfeit(seat, failure.to_string()),
            }
        }
        let is_abandoned = (self.runner.rules.seats() - self.audience.out).is_empty();
        is_adjourned.then_some(Ending::Adjourned).or(is_abandoned.then_some(Ending::Abandoned))
    }

    fn forfeit(&mut self, seat: Seat, reason: String) {
        let place = self.place(seat);
        let (desk, agent) = (&mut self.runner.desks[place], &mut self.audience.agents[place]);
        desk.orders.clear();
        desk.lines.clear();
        _ = catch_unwind(AssertUnwindSafe(|| agent.leave(self.state, None)));
        if let Some(scribe) = &mut self.scribe {
            scribe.forfeit(seat, &reason);
        }
        self.runner.rules.resign(self.state, seat, &mut self.audience);
        self.note_change();
        self.forfeits.push(Forfeit { seat, reason });
    }
}
