//! Playing the steps after an amended one again, for as long as they apply.
//!
//! Steps are matched by phase and not by count, since phases such as retreats come and go.

use std::{cmp::Ordering, sync::Arc};

use super::pending::followed;
use super::{Input, Record, RecordError, Step, SubmitOptions};
use crate::text::{excerpt, listing};
use crate::{Decision, OrdersBySeat, Reporting, Seat, Seats, Turn};

/// An amendment in the making.
pub(super) struct Rebase<'a, 'f, R: Reporting> {
    pub old: &'a Record<R>,
    /// The amended game so far.
    pub record: Record<R>,
    /// The answers to decisions that the old game never had.
    pub fillers: &'a mut dyn Iterator<Item = &'f str>,
    pub notes: Vec<String>,
    /// By old step: how many new ones come before it.
    pub places: Vec<usize>,
}

/// How the phase of an old step stands to that of the amended game.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Timing {
    /// Something else must be played first.
    NotYet,
    Due,
    Passed,
}

impl<'f, R: Reporting> Rebase<'_, 'f, R> {
    /// Carries over all that follows the amended step. Returns where that stops, and why.
    pub fn carry_over_after(&mut self, amended: usize) -> Option<(usize, RecordError)> {
        self.note_lost_ruling(amended);
        for step in amended + 1..=self.old.len() {
            if let Err(error) = self.carry_over(step) {
                return Some((step, error));
            }
        }
        None
    }

    /// Plays an old step, or notes that it has lapsed. One past the last, it carries the pending orders.
    fn carry_over(&mut self, index: usize) -> Result<(), RecordError> {
        let old = self.old;
        while self.timing(index) == Timing::NotYet
            && self.record.end().is_none()
            && let Some(filler) = self.fillers.next()
        {
            self.play_new_phase(filler)?;
        }
        self.places.push(self.record.len());
        let step = old.step(index);
        match step {
            None if old.pending.is_empty() => {
                self.carry_later_orders();
                return Ok(());
            }
            Some(step) if step.before() == self.record.state() => {
                // The two games have met again, so the step stands as it is.
                self.record.steps.push(Arc::new(step.with_input(step.input.clone())));
                self.record.pending.clear();
                return Ok(());
            }
            _ => self.note_lost_ruling(index),
        }
        // A record from elsewhere may go on after a win.
        if !matches!(old.rules().turn(old.state_at(index)), Turn::Over { .. }) {
            self.record.check_running()?;
        }

        let phase = old.phase_at(index);
        match (self.timing(index), step.map(Step::input)) {
            (Timing::NotYet, _) => return Err(self.never_played()),
            (_, Some(Input::Edit { changes, .. })) if changes.is_empty() => {
                return Err(RecordError::PositionReplaced);
            }
            (_, Some(Input::Edit { changes, .. })) => {
                self.notes.push(format!(
                    "In {phase} there is an {}. It is made again on another position, so check that it \
                     still does what was meant.",
                    old.describe(index)
                ));
                let changes: Vec<_> = changes.iter().map(String::as_str).collect();
                self.record.edit(&changes)?;
            }
            (_, Some(Input::Agreement { winners, .. })) => self.record.agree(*winners)?,
            (_, Some(input @ (Input::Resignation { .. } | Input::Replacement { .. })))
            | (Timing::Due, Some(input @ Input::Chance(_))) => {
                self.record.play(input.clone())?;
            }
            (Timing::Passed, _) => {
                let note =
                    format!("There is no longer any {phase}, so what was given for it is dropped.");
                self.notes.push(note);
            }
            (Timing::Due, Some(Input::UnknownChance(_))) => {}
            (Timing::Due, Some(Input::Orders(orders))) => self.judge_again(index, orders)?,
            // What is pending is secret, so no note tells what has become of it.
            (Timing::Due, None) => {
                self.record.pending = old.pending.clone();
                self.record.review_pending();
                self.carry_later_orders();
            }
        }
        Ok(())
    }

    /// Gives the amended game the orders that the old one holds for later phases. It keeps its own
    /// for any phase that the old game has left behind.
    fn carry_later_orders(&mut self) {
        let now = self.old.rules().phase(self.old.state());
        self.record.remove_chosen_orders();
        for (_, orders) in self.record.later.iter_mut() {
            orders.retain(|later| later.phase < now);
        }
        for (&seat, orders) in &self.old.later {
            self.record.later.get_or_default(seat).extend_from_slice(orders);
        }
        self.record.choose_later_orders();
    }

    fn timing(&self, old_step: usize) -> Timing {
        let rules = self.old.rules();
        let old_phase = rules.phase(self.old.state_at(old_step));
        match rules.phase(self.record.state()).partial_cmp(&old_phase) {
            None | Some(Ordering::Less) => Timing::NotYet,
            Some(Ordering::Equal) => Timing::Due,
            Some(Ordering::Greater) => Timing::Passed,
        }
    }

    /// Plays a phase that the old game never had.
    fn play_new_phase(&mut self, filler: &'f str) -> Result<(), RecordError> {
        let step = self.record.len();
        if self.record.turn() != Turn::Chance {
            // If every seat has sent its orders ahead, the filler must still be read.
            let missing = self.record.missing();
            let undecided = if missing.is_empty() { self.record.submitted() } else { missing };
            self.decide(undecided, Some(filler))?;
            self.record.judge(&mut ())?;
        } else if filler.is_empty() {
            return Err(self.never_played());
        } else {
            self.record.throw(filler)?;
        }
        let phase = self.record.phase_at(step);
        self.notes
            .push(format!("There is now {phase}, played with {}.", self.record.describe(step)));
        Ok(())
    }

    /// Takes fillers as orders, from `first` on, until each of these seats has decided or an empty
    /// one comes. If they run out, the seats that are left have no pending orders, so that the game
    /// waits for them.
    fn decide(
        &mut self,
        mut undecided: Seats,
        mut first: Option<&'f str>,
    ) -> Result<(), RecordError> {
        while !undecided.is_empty() {
            let decided = match first.take().or_else(|| self.fillers.next()) {
                Some("") => {
                    // They were never asked, and so have missed nothing.
                    for seat in undecided.iter() {
                        self.record.pending.get_or_default(seat);
                    }
                    Ok(undecided)
                }
                Some(filler) => self.submit(filler),
                None => Err(RecordError::NewDecision {
                    seats: self.record.names(undecided),
                    phase: self.record.phase_at(self.record.len()),
                }),
            };
            if decided.is_err() {
                self.record.pending.retain(|&seat, _| !undecided.contains(seat));
            }
            undecided = undecided - decided?;
        }
        Ok(())
    }

    /// Adds a filler to its seats' old orders or, if there is no room beside them, puts it in their
    /// place. Returns those seats.
    fn submit(&mut self, filler: &str) -> Result<Seats, RecordError> {
        let replacing = SubmitOptions { only: None, replace: true };
        let added = self.record.submit_legal(filler, SubmitOptions::default());
        added.or_else(|_| self.record.submit_legal(filler, replacing))
    }

    fn judge_again(&mut self, step: usize, orders: &OrdersBySeat<R>) -> Result<(), RecordError> {
        self.record.pending = orders.clone();
        self.record.later.clone_from(&self.old.steps[step].later);
        self.record.review_pending();
        self.note_changed_verdicts(step, orders);

        let mut undecided = Seats::NONE;
        for seat in (asked(&self.record, self.record.len()) - self.record.resigned()).iter() {
            let decision = self.decision(step, seat, orders);
            if decision != Decision::Same {
                undecided.insert(seat);
            }
            if decision == Decision::Different {
                self.record.pending.remove(&seat);
            }
        }
        self.decide(undecided, None)?;
        self.record.judge_pending()?;
        if !undecided.is_empty() {
            self.notes.push(format!(
                "In {} there is a new decision for {}, played with what was given for it.",
                self.old.phase_at(step),
                listing(self.old.names(undecided), "and")
            ));
        }
        Ok(())
    }

    fn decision(&self, step: usize, seat: Seat, orders: &OrdersBySeat<R>) -> Decision {
        if !asked(self.old, step).contains(seat) {
            return Decision::Different;
        }
        let followed = orders.get(&seat).map_or(Vec::new(), |lines| followed(lines));
        self.old.rules().decision(self.old.state_at(step), self.record.state(), seat, &followed)
    }

    /// Notes the old orders whose legality has changed, now that they are pending again.
    fn note_changed_verdicts(&mut self, step: usize, old_orders: &OrdersBySeat<R>) {
        let rules = self.old.rules();
        let phase = self.old.phase_at(step);
        let before = self.old.state_at(step);
        for (&seat, old_lines) in old_orders {
            for (old, new) in old_lines.iter().zip(&self.record.pending[&seat]) {
                let (line, state, verdict) = match (&old.diagnostic, &new.diagnostic) {
                    (None, Some(why)) => (old, before, format!("no longer legal: {}", why.message)),
                    (Some(_), None) => (new, self.record.state(), "now legal".to_owned()),
                    _ => continue,
                };
                for public in rules.public_orders(state, seat, std::slice::from_ref(line)) {
                    let words = excerpt(&public.text);
                    let name = rules.seat_name(seat);
                    self.notes.push(format!("In {phase}, {words:?} from {name} is {verdict}."));
                }
            }
        }
    }

    fn note_lost_ruling(&mut self, step: usize) {
        if self.old.step(step).is_some_and(|step| step.overruled.is_some()) {
            self.notes.push(format!(
                "The record's result for {} was not this release's, and some changes come from that alone.",
                self.old.phase_at(step)
            ));
        }
    }

    fn never_played(&self) -> RecordError {
        RecordError::NeverPlayed(self.record.phase_at(self.record.len()))
    }
}

/// The seats that a step waits for.
fn asked<R: Reporting>(record: &Record<R>, step: usize) -> Seats {
    match record.rules().turn(record.state_at(step)) {
        Turn::Seats(seats) => seats,
        _ => Seats::NONE,
    }
}
