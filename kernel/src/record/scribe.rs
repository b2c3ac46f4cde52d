//! A record under a runner.

use super::file::StepEntry;
use super::{Archive, Record};
use crate::agent::{Desk, Message};
use crate::{Contest, Input, Seat, Seats};

/// Takes down what a runner plays.
pub(crate) trait Scribe<R: Contest> {
    fn resigned(&self) -> Seats;
    fn has_ended(&self) -> bool;
    fn orders(&mut self, desks: Vec<Desk<R>>);
    fn chance(&mut self, chance: R::Chance);
    fn forfeit(&mut self, seat: Seat, reason: &str);
    fn message(&mut self, message: Message);
    /// Called before these seats are asked for their orders.
    fn before_asking(&mut self, seats: Seats);
}

/// A record, and a function that is shown it before seats are asked.
pub(crate) struct Checkpoints<'a, R: Archive> {
    pub record: &'a mut Record<R>,
    pub checkpoint: &'a mut dyn FnMut(&Record<R>, Seats),
}

const IN_STEP: &str = "a record takes whatever its runner has played";

impl<R: Archive> Scribe<R> for Checkpoints<'_, R> {
    fn resigned(&self) -> Seats {
        self.record.resigned()
    }

    fn has_ended(&self) -> bool {
        self.record.end().is_some()
    }

    fn orders(&mut self, desks: Vec<Desk<R>>) {
        self.record.play_desks(desks, &mut ()).expect(IN_STEP);
    }

    fn chance(&mut self, chance: R::Chance) {
        self.record.play(Input::Chance(chance), &mut ()).expect(IN_STEP);
    }

    fn forfeit(&mut self, seat: Seat, reason: &str) {
        let entry = StepEntry {
            resigns: Some(self.record.rules().seat_name(seat)),
            reason: Some(reason.to_owned()),
            ..StepEntry::default()
        };
        self.record.step(entry, Some(Input::Resignation(seat)), &mut ()).expect(IN_STEP);
    }

    fn message(&mut self, Message { from, to, text }: Message) {
        let rules = self.record.rules();
        let is_public = rules.seats() - from.into() == to && to.len() > 1;
        let to = to.iter().filter(|_| !is_public).map(|seat| rules.seat_name(seat)).collect();
        self.record.say(rules.seat_name(from), to, text);
    }

    fn before_asking(&mut self, seats: Seats) {
        (self.checkpoint)(self.record, seats);
    }
}
