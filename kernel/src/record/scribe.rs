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
}

const IN_STEP: &str = "a record takes whatever its runner has played";

impl<R: Archive> Scribe<R> for Record<R> {
    fn resigned(&self) -> Seats {
        Record::resigned(self)
    }

    fn has_ended(&self) -> bool {
        self.end().is_some()
    }

    fn orders(&mut self, desks: Vec<Desk<R>>) {
        self.play_desks(desks, &mut ()).expect(IN_STEP);
    }

    fn chance(&mut self, chance: R::Chance) {
        self.play(Input::Chance(chance), &mut ()).expect(IN_STEP);
    }

    fn forfeit(&mut self, seat: Seat, reason: &str) {
        let entry = StepEntry {
            resigns: Some(self.rules().seat_name(seat)),
            reason: Some(reason.to_owned()),
            ..StepEntry::default()
        };
        self.step(entry, Some(Input::Resignation(seat)), &mut ()).expect(IN_STEP);
    }

    fn message(&mut self, Message { from, to, text }: Message) {
        let rules = self.rules();
        let is_public = rules.seats() - from.into() == to && to.len() > 1;
        let to = to.iter().filter(|_| !is_public).map(|seat| rules.seat_name(seat)).collect();
        self.say(rules.seat_name(from), to, text);
    }
}
