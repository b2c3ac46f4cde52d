//! Changing an old step, and playing the later ones again.

use std::ops::Range;

use super::rebase::Rebase;
use super::{Changes, Difference, Moderated, Record, RecordError, Terms};
use crate::Seat;
use crate::text::listing;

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
        let is_ours = !self.steps[step].is_upheld() || self.orders_at(step).is_none();
        Ok(if is_ours {
            self.compare(step..step + 1, &draft)
        } else {
            self.corrected(step, &[])?.compare(step..step + 1, &draft)
        })
    }

    /// The game as it would have gone with these corrections. This record is left as it is.
    ///
    /// Later steps are matched by phase. Where a seat now has a decision that it never made, such as a
    /// retreat or one more build, the next of the `fillers` give its orders, or the throw. An empty one
    /// gives the default orders. With none left, the amendment stops there, and the other seats' old
    /// orders for that phase are pending.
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
            Rebase { old: self, record, notes: Vec::new(), places: (0..=first).collect() };
        course.note_lost_ruling(first);
        let mut fillers = fillers.into_iter();
        let stop = (first + 1..=self.len()).find_map(|step| {
            course.carry_over(step, &mut fillers).err().map(|RecordError(why)| (step, why))
        });
        let Rebase { mut record, mut notes, places, .. } = course;
        notes.dedup();

        let mut old = self.clone();
        old.cut_off(format!(
            "the game up to {}, before {} was amended",
            self.phase_at(self.len()),
            self.phase_at(first)
        ));
        for said in &mut old.messages {
            // Messages past a stop keep their distance from it, for when the old course comes back.
            let known = said.after_step.min(places.len() - 1);
            said.after_step = places[known] + (said.after_step - known);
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
