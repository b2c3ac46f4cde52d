//! Playing the steps after an amended one again, for as long as they apply.

use std::collections::BTreeMap;

use super::file::StepEntry;
use super::{Decision, Moderated, Record, RecordError, Terms, Written};
use crate::history::Fit;
use crate::text::{excerpt, listing};
use crate::{Input, Seat, Seats, Turn};

/// An amendment in the making.
pub(super) struct Rebase<'a, R: Moderated> {
    pub old: &'a Record<R>,
    pub record: Record<R>,
    pub notes: Vec<String>,
    /// By old step: how many new ones come before it.
    pub places: Vec<usize>,
}

impl<R: Moderated> Rebase<'_, R> {
    /// Plays an old step, or notes that it has lapsed. One past the last, it carries the pending orders.
    pub fn carry_over<'f>(
        &mut self,
        step: usize,
        fillers: &mut impl Iterator<Item = &'f str>,
    ) -> Result<(), RecordError> {
        let (old, rules) = (self.old, self.old.rules());
        let (phase, name) = (rules.phase(old.state_at(step)), old.phase_at(step));
        while self.record.history.fit(&phase) == Fit::Blocked
            && self.record.end().is_none()
            && let Some(filler) = fillers.next()
        {
            self.fill(filler, fillers)?;
        }
        self.places.push(self.record.len());
        let entry = old.steps.get(step).map(|step| &*step.entry);
        if entry.is_none() && old.pending.is_empty() {
            return Ok(());
        } else if let Some(step) =
            old.steps.get(step).filter(|step| *step.before == *self.record.state())
        {
            // The courses have met again.
            return self.record.retrace(step.entry.clone());
        }
        self.note_lost_ruling(step);
        let record = &mut self.record;
        // A record from elsewhere may go on after a win.
        if !matches!(rules.turn(old.state_at(step)), Turn::Over { .. }) {
            record.check_running()?;
        }
        match (record.history.fit(&phase), entry) {
            (Fit::Blocked, _) => Err(never_played(record)),
            (_, Some(StepEntry { edit: Some(changes), .. })) if changes.is_empty() => {
                Err(RecordError("the position was replaced there".into()))
            }
            (_, Some(StepEntry { edit: Some(changes), .. })) => {
                self.notes.push(format!("In {name} there is an {}. It is made again on another position, so check that it still does what was meant.", old.describe(step)));
                record.edit(&Vec::from_iter(changes.iter().map(String::as_str)))
            }
            (_, Some(StepEntry { resigns: Some(name), .. })) => rules
                .find_seat(name)
                .map_or(Ok(()), |seat| record.play(Input::Resignation(seat), &mut ())),
            (_, Some(StepEntry { ends: Some((_, names)), .. })) => {
                record.agree(names.iter().filter_map(|name| rules.find_seat(name)).collect())
            }
            (Fit::Passed, _) => {
                self.notes.push(format!(
                    "There is no longer any {name}, so what was given for it is dropped."
                ));
                Ok(())
            }
            (Fit::Due, Some(StepEntry { chance: Some(_), .. })) => old
                .chance_at(step)
                .map_or(Ok(()), |chance| record.play(Input::Chance(chance), &mut ())),
            (Fit::Due, Some(_)) => self.judge_again(step, fillers),
            // What is pending is secret, so no note tells what has become of it.
            (Fit::Due, None) => {
                record.pending = old.pending.clone();
                record.review_pending();
                Ok(())
            }
        }
    }

    /// Plays a phase that the old course never had.
    fn fill<'f>(
        &mut self,
        filler: &'f str,
        fillers: &mut impl Iterator<Item = &'f str>,
    ) -> Result<(), RecordError> {
        let step = self.record.len();
        match self.record.history.turn() {
            Turn::Chance if filler.is_empty() => return Err(never_played(&self.record)),
            Turn::Chance => self.record.throw(filler, &mut ())?,
            _ => {
                let undecided = self.record.missing();
                self.decide(undecided, &mut [filler].into_iter().chain(fillers))?;
                self.record.judge(&mut ())?;
            }
        }
        self.notes.push(format!(
            "There is now {}, played with {}.",
            self.record.phase_at(step),
            self.record.describe(step)
        ));
        Ok(())
    }

    /// Takes fillers as orders until each of these seats has had its say, or an empty one comes. If
    /// they run out, the seats that are left have no pending orders, so that the game waits for them.
    fn decide<'f>(
        &mut self,
        mut undecided: Seats,
        fillers: &mut impl Iterator<Item = &'f str>,
    ) -> Result<(), RecordError> {
        while !undecided.is_empty() {
            let decided = match fillers.next() {
                Some("") => Ok(undecided),
                Some(filler) => self.submit(filler),
                None => Err(self.new_decision(undecided)),
            };
            match decided {
                Ok(seats) => undecided = undecided - seats,
                Err(error) => {
                    self.record.pending.retain(|&seat, _| !undecided.contains(seat));
                    return Err(error);
                }
            }
        }
        Ok(())
    }

    /// Adds a filler to its seats' old orders or, if there is no room beside them, puts it in their
    /// place. Returns those seats.
    fn submit(&mut self, filler: &str) -> Result<Seats, RecordError> {
        let seats = self.record.clone().submit_all(filler, Terms::default())?.seats;
        if self.record.submit_legal(filler, Terms::default()).is_err() {
            self.record.submit_legal(filler, Terms::default().replacing(true))?;
        }
        Ok(seats)
    }

    fn new_decision(&self, seats: Seats) -> RecordError {
        let names = listing(seats.iter().map(|seat| self.old.rules().seat_name(seat)), "and");
        let verb = if seats.len() == 1 { "has" } else { "have" };
        let phase = self.record.phase_at(self.record.len());
        RecordError(format!("{names} now {verb} a new decision to make in {phase}"))
    }

    pub fn note_lost_ruling(&mut self, step: usize) {
        if self.old.steps.get(step).is_some_and(|step| step.is_upheld()) {
            self.notes.push(format!("The record's result for {} was not this release's, and some changes come from that alone.", self.old.phase_at(step)));
        }
    }

    fn judge_again<'f>(
        &mut self,
        step: usize,
        fillers: &mut impl Iterator<Item = &'f str>,
    ) -> Result<(), RecordError> {
        let old_orders = self.old.written_at(step);
        self.record.pending = old_orders.clone();
        self.record.review_pending();
        self.note_verdicts(step, &old_orders);

        let mut undecided = Seats::NONE;
        for seat in (asked(&self.record, self.record.len()) - self.record.resigned()).iter() {
            let lines = old_orders.get(&seat).map_or(&[][..], Vec::as_slice);
            let decision = self.decision(step, seat, lines);
            if decision != Decision::Same {
                undecided.insert(seat);
            }
            if decision == Decision::Different {
                self.record.pending.remove(&seat);
            }
        }
        self.decide(undecided, fillers)?;
        self.record.play_pending(&mut ())?;
        if !undecided.is_empty() {
            let names = undecided.iter().map(|seat| self.old.rules().seat_name(seat));
            self.notes.push(format!(
                "In {} there is a new decision for {}, played with what was given for it.",
                self.old.phase_at(step),
                listing(names, "and")
            ));
        }
        Ok(())
    }

    fn decision(&self, step: usize, seat: Seat, lines: &[Written]) -> Decision {
        let rules = self.old.rules();
        let old_state = self.old.state_at(step);
        if !asked(self.old, step).contains(seat) {
            return Decision::Different;
        }
        let followed: Vec<_> = lines
            .iter()
            .filter(|line| line.refused.is_none())
            .filter_map(|line| rules.parse_order(old_state, seat, line.order.as_ref()?))
            .collect();
        rules.decision(old_state, self.record.state(), seat, &followed)
    }

    /// Notes the old orders whose legality has changed, now that they are pending again.
    fn note_verdicts(&mut self, step: usize, old_orders: &BTreeMap<Seat, Vec<Written>>) {
        let rules = self.old.rules();
        let phase = self.old.phase_at(step);
        for (&seat, old_lines) in old_orders {
            for (old, new) in old_lines.iter().zip(&self.record.pending[&seat]) {
                let (followed, state, verdict) = match (&old.refused, &new.refused) {
                    (None, Some(why)) => {
                        (old, self.old.state_at(step), format!("is no longer legal: {why}"))
                    }
                    (Some(_), None) => (new, self.record.state(), "is now legal".to_owned()),
                    _ => continue,
                };
                for public in rules.public_orders(state, seat, std::slice::from_ref(followed)) {
                    let words = excerpt(&public.typed);
                    let name = rules.seat_name(seat);
                    self.notes.push(format!("In {phase}, {words:?} from {name} {verdict}."));
                }
            }
        }
    }
}

/// The seats that a step waits for.
fn asked<R: Moderated>(record: &Record<R>, step: usize) -> Seats {
    match record.rules().turn(record.state_at(step)) {
        Turn::Seats(seats) => seats,
        _ => Seats::NONE,
    }
}

fn never_played<R: Moderated>(record: &Record<R>) -> RecordError {
    RecordError(format!("{} now comes first, and was never played", record.phase_at(record.len())))
}
