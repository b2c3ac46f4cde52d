//! Changing an old step, and playing the later ones again.

use std::{collections::HashMap, fmt, ops::Range};

use serde::Serialize;

use super::file::StepEntry;
use super::{Moderated, Record, RecordError, Terms};
use crate::history::Fit;
use crate::text::{excerpt, listing};
use crate::{Input, Seat, Turn};

/// One change to an old step.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Correction<'a> {
    /// Orders, as for [`Record::submit_all`]. All must be legal.
    Orders(&'a str, Terms),
    /// An order that is taken back, as for [`Record::withdraw`].
    Withdrawal(Option<Seat>, &'a str),
    /// Another throw or draw, as for [`Record::throw`].
    Chance(&'a str),
}

/// How a course of play differs from the one that was played.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Changes {
    /// The phase of the step that was changed.
    pub phase: String,
    /// In what happened.
    pub outcomes: Difference,
    /// In the position at the end.
    pub position: Difference,
}

/// Statements that hold on one side only.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Those that no longer hold.
    pub old: Vec<String>,
    /// Those that newly do.
    pub new: Vec<String>,
}

/// The course that a game takes when one of its steps is changed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Amended<R: Moderated> {
    /// The amended game, as far as the later steps carry it. The old course is among its
    /// [cut-offs](Record::cut_offs).
    pub record: Record<R>,
    /// What is different, up to there.
    pub changes: Changes,
    /// In sentences: what no longer applies, or newly does, on the way.
    pub notes: Vec<String>,
    /// The first old step that cannot be played, and why. It is cut off with all after it.
    pub stop: Option<(usize, String)>,
}

impl<R: Moderated> Record<R> {
    /// What would have come of one step with these corrections. It is in the named phase, or else it
    /// is the latest that they fit.
    ///
    /// # Errors
    ///
    /// If they fit no step of the phase, or several.
    pub fn what_if(
        &self,
        phase: Option<&str>,
        corrections: &[Correction],
    ) -> Result<Changes, RecordError> {
        let (step, draft) = self.draft(phase, corrections)?;
        // Both sides are our own judgement, whatever result is upheld.
        let is_ours = !self.steps[step].is_upheld || self.orders_at(step).is_none();
        Ok(if is_ours {
            self.compare(step..step + 1, &draft)
        } else {
            self.corrected(step, &[])?.compare(step..step + 1, &draft)
        })
    }

    /// The game as it would have gone with these corrections. This record is left as it is.
    ///
    /// Later steps are matched by phase. Where one that never was is now needed, such as a retreat,
    /// the next of the `fillers` gives its orders or its throw; an empty one gives the default orders.
    /// With none left, the amendment stops.
    ///
    /// # Errors
    ///
    /// As [`what_if`](Record::what_if).
    pub fn amend<'f>(
        &self,
        phase: Option<&str>,
        corrections: &[Correction],
        fillers: impl IntoIterator<Item = &'f str>,
    ) -> Result<Amended<R>, RecordError> {
        let (first, record) = self.draft(phase, corrections)?;
        let mut course =
            Course { old: self, record, notes: Vec::new(), places: (0..=first).collect() };
        course.note_lost_ruling(first);
        let mut fillers = fillers.into_iter();
        let stop = (first + 1..=self.len()).find_map(|step| {
            course.carry_over(step, &mut fillers).err().map(|RecordError(why)| (step, why))
        });
        let Course { mut record, mut notes, places, .. } = course;
        notes.dedup();

        let mut old = self.clone();
        old.cut_off(format!(
            "the game up to {}, before {} was amended",
            self.phase_at(self.len()),
            self.phase_at(first)
        ));
        for said in &mut old.messages {
            said.after_step = places.get(said.after_step).copied().unwrap_or(record.len());
        }
        (record.cut_offs, record.messages) = (old.cut_offs, old.messages);
        let changes =
            self.compare(first..stop.as_ref().map_or(self.len(), |(step, _)| *step), &record);
        Ok(Amended { record, changes, notes, stop })
    }

    /// The step that the corrections are for, and the game up to there with them.
    fn draft(
        &self,
        phase: Option<&str>,
        corrections: &[Correction],
    ) -> Result<(usize, Self), RecordError> {
        let is_chance =
            corrections.iter().any(|correction| matches!(correction, Correction::Chance(_)));
        let is_of_kind = |&step: &usize| {
            if is_chance {
                self.steps[step].entry.chance.is_some()
            } else {
                self.steps[step].entry.orders.is_some()
            }
        };
        let steps = self
            .episodes(phase)?
            .into_iter()
            .map(|steps| Vec::from_iter(steps.filter(is_of_kind)))
            .find(|steps| !steps.is_empty());
        let mut drafts: Vec<_> = steps
            .into_iter()
            .flatten()
            .map(|step| self.corrected(step, corrections).map(|draft| (step, draft)))
            .collect();
        if drafts.iter().any(Result::is_ok) {
            drafts.retain(Result::is_ok);
        }
        let fitting: Vec<_> = drafts
            .iter()
            .flatten()
            .map(|(step, _)| format!("\"step {}\" ({})", step + 1, self.describe(*step)))
            .collect();
        if fitting.len() > 1 && phase.is_some() {
            return Err(RecordError(format!(
                "that fits several steps; name one as the phase: {}",
                listing(fitting, "or")
            )));
        }
        let what = if is_chance { "throw or draw has" } else { "orders have" };
        drafts.pop().unwrap_or_else(|| {
            Err(RecordError(format!(
                "no {what} been judged{}",
                if phase.is_some() { " in that phase" } else { "" }
            )))
        })
    }

    fn corrected(&self, step: usize, corrections: &[Correction]) -> Result<Self, RecordError> {
        let (mut draft, place) = (self.reopen(step), |cause| {
            RecordError(format!("in {}, {cause}", self.phase_at(step)))
        });
        for correction in corrections {
            match *correction {
                Correction::Orders(text, terms) => {
                    draft.submit_legal(text, terms).map_err(|error| place(error.0))?
                }
                Correction::Withdrawal(only, text) => {
                    _ = draft.withdraw(only, text).map_err(|error| place(error.0))?
                }
                Correction::Chance(_) if corrections.len() > 1 => {
                    return Err(RecordError(
                        "a step is one throw or draw, or else orders; amend one at a time".into(),
                    ));
                }
                Correction::Chance(text) => {
                    return draft
                        .throw(text, &mut ())
                        .map(|()| draft)
                        .map_err(|error| place(error.0));
                }
            }
        }
        draft.judge(&mut ()).map(|()| draft)
    }

    /// These steps of ours against all that `other` has from their start.
    fn compare(&self, steps: Range<usize>, other: &Self) -> Changes {
        let outcomes = |record: &Self, steps: Range<usize>| {
            steps
                .filter(|&step| record.steps[step].entry.is_play())
                .flat_map(|step| R::outcomes(record, step))
                .collect()
        };
        Changes {
            phase: self.phase_at(steps.start),
            position: Difference::between(
                self.rules().facts(self.state_at(steps.end)),
                self.rules().facts(other.state()),
            ),
            outcomes: Difference::between(
                outcomes(self, steps.clone()),
                outcomes(other, steps.start..other.len()),
            ),
        }
    }
}

/// An amendment in the making.
struct Course<'a, R: Moderated> {
    old: &'a Record<R>,
    record: Record<R>,
    notes: Vec<String>,
    /// By old step: how many new ones come before it.
    places: Vec<usize>,
}

impl<R: Moderated> Course<'_, R> {
    /// Plays an old step, or notes that it has lapsed. One past the last, it carries the pending orders.
    fn carry_over<'f>(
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
            self.fill(filler)?;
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
            (Fit::Due, Some(_)) => self.judge_again(step),
            // What is pending is secret, so no note tells what has become of it.
            (Fit::Due, None) => {
                record.pending = old.pending.clone();
                record.review_pending();
                Ok(())
            }
        }
    }

    fn fill(&mut self, filler: &str) -> Result<(), RecordError> {
        let (step, record) = (self.record.len(), &mut self.record);
        match record.history.turn() {
            Turn::Chance if filler.is_empty() => return Err(never_played(record)),
            Turn::Chance => record.throw(filler, &mut ())?,
            _ => record
                .submit_legal(filler, Terms::default())
                .and_then(|()| record.judge(&mut ()))?,
        }
        self.notes.push(format!(
            "There is now {}, played with {}.",
            record.phase_at(step),
            record.describe(step)
        ));
        Ok(())
    }

    fn note_lost_ruling(&mut self, step: usize) {
        if self.old.steps.get(step).is_some_and(|step| step.is_upheld) {
            self.notes.push(format!("The record's result for {} was not this release's, and some changes come from that alone.", self.old.phase_at(step)));
        }
    }

    fn judge_again(&mut self, step: usize) -> Result<(), RecordError> {
        let (old, phase) = (self.old.written_at(step), self.old.phase_at(step));
        self.record.pending = old.clone();
        self.record.review_pending();
        for (&seat, old) in &old {
            for (old, new) in old.iter().zip(&self.record.pending[&seat]) {
                let order = format!(
                    "In {phase}, {:?} from {}",
                    excerpt(&old.typed),
                    self.old.rules().seat_name(seat)
                );
                match (&old.refused, &new.refused) {
                    (None, Some(why)) => {
                        self.notes.push(format!("{order} is no longer legal: {why}."))
                    }
                    (Some(_), None) => self.notes.push(format!("{order} is now legal.")),
                    _ => {}
                }
            }
        }
        self.record.play_pending(&mut ())
    }
}

fn never_played<R: Moderated>(record: &Record<R>) -> RecordError {
    RecordError(format!("{} now comes first, and was never played", record.phase_at(record.len())))
}

impl Difference {
    fn between(mut old: Vec<String>, mut new: Vec<String>) -> Difference {
        let mut surplus = HashMap::<String, isize>::new();
        for (statements, sign) in [(&old, 1), (&new, -1)] {
            statements
                .iter()
                .for_each(|statement| *surplus.entry(statement.clone()).or_default() += sign);
        }
        for (statements, sign) in [(&mut old, 1), (&mut new, -1)] {
            statements.retain(|statement| {
                surplus
                    .get_mut(statement)
                    .filter(|left| **left * sign > 0)
                    .map(|left| *left -= sign)
                    .is_some()
            });
        }
        Difference { old, new }
    }
}

impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (title, Difference { old, new }) in
            [("Outcomes", &self.outcomes), ("Position", &self.position)]
        {
            writeln!(
                f,
                "{title}{}",
                if old.is_empty() && new.is_empty() { ": no change" } else { "" }
            )?;
            old.iter().try_for_each(|statement| writeln!(f, "  - {statement}"))?;
            new.iter().try_for_each(|statement| writeln!(f, "  + {statement}"))?;
        }
        Ok(())
    }
}
