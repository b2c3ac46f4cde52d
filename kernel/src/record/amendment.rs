//! Changing an old step. `rebase` then plays the later ones again.

use std::{collections::HashMap, fmt, ops::Range, sync::Arc};

use serde::Serialize;

use super::rebase::Rebase;
use super::{Record, RecordError, SubmitOptions};
use crate::{Reporting, Seat};

/// One change to an old step.
#[derive(Clone, Copy, Debug)]
pub enum Correction<'a> {
    /// Orders, as for [`Record::submit_legal`].
    Orders(&'a str, SubmitOptions),
    /// An order that is taken back, as for [`Record::withdraw`].
    Withdrawal(Option<Seat>, &'a str),
    /// Another throw or draw, as for [`Record::throw`].
    Chance(&'a str),
}

/// How a game goes when one of its steps is changed.
#[derive(Debug)]
#[non_exhaustive]
pub struct Amended<R: Reporting> {
    /// The amended game, as far as the later steps carry it. The old game is the latest of its
    /// [branches](Record::branches).
    pub record: Record<R>,
    /// What is different, up to there.
    pub changes: Changes,
    /// In sentences: what no longer applies, or newly does, on the way.
    pub notes: Vec<String>,
    /// The first old step that cannot be played, and why. It is cut off with all after it.
    pub stop: Option<(usize, RecordError)>,
}

impl<R: Reporting> Record<R> {
    /// What would have come of one step with these corrections. The step is in the named phase, or
    /// else it is the latest that they fit.
    ///
    /// # Errors
    ///
    /// If they fit no step of the phase, or several.
    pub fn what_if(
        &self,
        phase: Option<&str>,
        corrections: &[Correction],
    ) -> Result<Changes, RecordError> {
        let (step, corrected) = self.find_and_correct(phase, corrections)?;
        // An upheld result is another judge's. Compared with that, our own rulings would show as changes.
        if self.steps[step].overruled.is_some() && self.orders_at(step).is_some() {
            return Ok(self.corrected(step, &[])?.compare(step..step + 1, &corrected));
        }
        Ok(self.compare(step..step + 1, &corrected))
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
    /// If the corrections fit no step of the phase, or several.
    pub fn amend<'f>(
        &self,
        phase: Option<&str>,
        corrections: &[Correction],
        fillers: impl IntoIterator<Item = &'f str>,
    ) -> Result<Amended<R>, RecordError> {
        let (first, record) = self.find_and_correct(phase, corrections)?;
        let fillers = &mut fillers.into_iter();
        let mut rebase =
            Rebase { old: self, record, fillers, notes: Vec::new(), places: (0..=first).collect() };
        let stop = rebase.carry_over_after(first);
        let Rebase { mut record, mut notes, places, .. } = rebase;
        notes.dedup();

        let mut old = self.clone();
        old.keep_game_as_branch(&format!("{} was amended", self.phase_at(first)));
        record.branches = old.branches;
        record.messages = old.messages;
        for message in Arc::make_mut(&mut record.messages) {
            // Messages past a stop keep their distance from it, for when the old game is restored.
            let known = message.after_step.min(places.len() - 1);
            message.after_step = places[known] + (message.after_step - known);
        }
        let end = stop.as_ref().map_or(self.len(), |(step, _)| *step);
        let changes = self.compare(first..end, &record);
        Ok(Amended { record, changes, notes, stop })
    }

    /// The step that the corrections are for, and the game up to there with them.
    fn find_and_correct(
        &self,
        phase: Option<&str>,
        corrections: &[Correction],
    ) -> Result<(usize, Self), RecordError> {
        let is_chance = corrections.iter().any(|change| matches!(change, Correction::Chance(_)));
        let mut fitting = Vec::new();
        let mut last_error = None;
        for steps in self.step_groups(phase)? {
            for step in steps {
                if self.steps[step].is_play() && self.steps[step].is_chance() == is_chance {
                    match self.corrected(step, corrections) {
                        Ok(corrected) => fitting.push((step, corrected)),
                        Err(error) => last_error = Some(error),
                    }
                }
            }
            if !fitting.is_empty() || last_error.is_some() {
                break;
            }
        }
        if fitting.len() > 1 && phase.is_some() {
            let name = |&(step, _): &(usize, _)| {
                format!("\"step {}\" ({})", step + 1, self.describe(step))
            };
            return Err(RecordError::SeveralSteps(fitting.iter().map(name).collect()));
        }
        let nothing = RecordError::NothingToAmend { is_chance, is_phase_named: phase.is_some() };
        fitting.pop().ok_or(last_error.unwrap_or(nothing))
    }

    /// The game up to a step, with that step corrected.
    fn corrected(&self, step: usize, corrections: &[Correction]) -> Result<Self, RecordError> {
        let in_phase =
            |cause| RecordError::InPhase { phase: self.phase_at(step), cause: Box::new(cause) };
        let mut game = self.reopen(step);
        for correction in corrections {
            let corrected = match *correction {
                Correction::Orders(text, options) => game.submit_legal(text, options),
                Correction::Withdrawal(only, text) => game.withdraw(only, text),
                Correction::Chance(_) if corrections.len() > 1 => {
                    return Err(RecordError::MixedCorrections);
                }
                Correction::Chance(text) => {
                    game.throw(text).map_err(in_phase)?;
                    return Ok(game);
                }
            };
            corrected.map_err(in_phase)?;
        }
        game.judge(&mut ())?;
        Ok(game)
    }

    /// Some steps of this game against all that `other` has from their start.
    fn compare(&self, steps: Range<usize>, other: &Self) -> Changes {
        let rules = self.rules();
        let old_facts = rules.facts(self.state_at(steps.end));
        let new_outcomes = other.outcomes(steps.start..other.len());
        Changes {
            phase: self.phase_at(steps.start),
            position: Difference::between(old_facts, rules.facts(other.state())),
            outcomes: Difference::between(self.outcomes(steps), new_outcomes),
        }
    }

    fn outcomes(&self, steps: Range<usize>) -> Vec<String> {
        let lifted = self.rules().has_fog().then(|| self.with_fog_lifted());
        let played = steps.filter(|&step| self.steps[step].is_play());
        played.flat_map(|step| R::outcomes(lifted.as_ref().unwrap_or(self), step)).collect()
    }
}

/// How a line of play differs from the one that was played. It tells of the whole board, so under
/// [fog](crate::Rules::has_fog) it is for the game master alone.
#[derive(Debug, Serialize)]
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
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Those that no longer hold.
    pub old: Vec<String>,
    /// Those that newly do.
    pub new: Vec<String>,
}

impl Difference {
    pub(super) fn between(old: Vec<String>, new: Vec<String>) -> Difference {
        Difference { old: surplus(&old, &new), new: surplus(&new, &old) }
    }
}

/// The statements that occur more often in `these` than in `those`, in their sequence.
fn surplus(these: &[String], those: &[String]) -> Vec<String> {
    let mut counts = HashMap::<&str, usize>::new();
    for statement in these {
        *counts.entry(statement).or_default() += 1;
    }
    for statement in those {
        counts.entry(statement).and_modify(|count| *count = count.saturating_sub(1));
    }
    let mut surplus = Vec::new();
    for statement in these {
        if let Some(count @ 1..) = counts.get_mut(statement.as_str()) {
            *count -= 1;
            surplus.push(statement.clone());
        }
    }
    surplus
}

impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sections = [("Outcomes", &self.outcomes), ("Position", &self.position)];
        for (title, Difference { old, new }) in sections {
            let is_same = old.is_empty() && new.is_empty();
            writeln!(f, "{title}{}", if is_same { ": no change" } else { "" })?;
            for statement in old {
                writeln!(f, "  - {statement}")?;
            }
            for statement in new {
                writeln!(f, "  + {statement}")?;
            }
        }
        Ok(())
    }
}
