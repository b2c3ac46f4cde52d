//! Getting valid answers from seats, and carrying their messages.

use super::{GameLoop, seen};
use crate::{Agent, Call, Failure, Notation, Observer, Runner, Seat, Seats};

impl<R: Notation, A: Agent<R>, O: Observer<R>> GameLoop<'_, R, A, O> {
    /// Gets the answer of one seat, whose buffer has this index. False if the phase cannot be judged
    /// with it, because a failure has changed the state or stops the game.
    #[inline(always)]
    pub(super) fn ask_one(&mut self, seat: Seat, index: usize) -> bool {
        self.checkpoint(seat.into());
        let has_mail = self.call(seat, index, false, A::act);
        self.after_answers(seat.into(), has_mail)
    }

    /// As [`ask_one`](Self::ask_one), for seats that act together.
    pub(super) fn ask(&mut self, seats: Seats, is_retry: bool) -> bool {
        self.checkpoint(seats);
        if seats.single().is_none() {
            for seat in seats.iter() {
                self.call(seat, self.index(seat), is_retry, |agent, call| {
                    agent.prepare(call);
                    Ok(())
                });
            }
        }
        let mut has_mail = false;
        for seat in seats.iter() {
            has_mail |= self.call(seat, self.index(seat), is_retry, A::act);
        }
        self.after_answers(seats, has_mail)
    }

    #[inline(always)]
    fn checkpoint(&mut self, seats: Seats) {
        if let Some(recording) = &mut self.recording {
            (recording.checkpoint)(recording.record, seats);
        }
    }

    #[inline(always)]
    fn after_answers(&mut self, seats: Seats, has_mail: bool) -> bool {
        // Messages wait for the last answer, so that nobody hears sooner for sitting later.
        if has_mail {
            self.deliver_mail(seats);
        }
        self.agents.failures.is_empty() || self.goes_on_despite_failures()
    }

    /// Calls a method of a seat's agent. True if the seat has faults or messages.
    #[inline(always)]
    fn call(
        &mut self,
        seat: Seat,
        index: usize,
        is_retry: bool,
        method: impl FnOnce(&mut A, &mut Call<R>) -> Result<(), Failure>,
    ) -> bool {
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
    pub(super) fn validate_or_retry(&mut self, seats: Seats) -> bool {
        self.validate(seats) || self.retry(seats)
    }

    /// False if some order is refused, or some line is not an order.
    fn validate(&mut self, seats: Seats) -> bool {
        let Runner { judge, buffers, indexes, .. } = self.runner;
        let mut buffers = seats.iter().map(|seat| &buffers[usize::from(indexes[seat.index()])]);
        let answers = buffers.clone().map(|buffer| (buffer.seat, &buffer.orders[..]));
        judge.validate_seats(self.state, answers).refused().is_empty()
            && !buffers.any(|buffer| buffer.has_unread_lines())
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
                    count_refusal(&mut self.refused, buffer.seat);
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
    pub(super) fn index(&self, seat: Seat) -> usize {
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
                let from = rules.seat_name(message.from);
                recording.record.say(&from, message.addressees(rules), &message.text);
            }
        }
    }
}

/// Counts one more wrong answer of a seat.
pub(super) fn count_refusal(counts: &mut Vec<(Seat, u32)>, seat: Seat) {
    match counts.iter_mut().find(|(counted, _)| *counted == seat) {
        Some((_, count)) => *count += 1,
        None => counts.push((seat, 1)),
    }
}
