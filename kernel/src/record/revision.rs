//! Going back: forks and undoing. What is cut off is kept.

use std::{collections::BTreeMap, sync::Arc};

use super::file::StepEntry;
use super::{Archive, Record, RecordError, Written};
use crate::Seat;

/// The course that a game had before it was changed.
#[derive(Clone, Debug)]
pub struct CutOff {
    pub(super) reason: String,
    /// From the start. Those that the game still has are shared with it.
    pub(super) steps: Vec<Arc<StepEntry>>,
    pub(super) pending: BTreeMap<Seat, Vec<Written>>,
}

impl CutOff {
    /// What it is, in words.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// How many steps the game had.
    pub fn step_count(&self) -> usize {
        self.steps.len()
    }
}

impl<R: Archive> Record<R> {
    /// The game as it was before a step, to be played on separately. It has no pending orders, nothing
    /// that was cut off, and no later message.
    #[must_use]
    pub fn fork(&self, step: usize) -> Self {
        let mut fork = self.clone();
        fork.truncate(step);
        fork.messages.retain(|said| said.after_step <= step);
        Record { pending: BTreeMap::new(), cut_offs: Vec::new(), ..fork }
    }

    /// As [`fork`](Record::fork), but with that step's orders pending.
    #[must_use]
    pub fn reopen(&self, step: usize) -> Self {
        let pending = if step < self.len() { self.written_at(step) } else { self.pending.clone() };
        Record { pending, ..self.fork(step) }
    }

    pub(super) fn written_at(&self, step: usize) -> BTreeMap<Seat, Vec<Written>> {
        self.orders_at(step)
            .into_iter()
            .flatten()
            .map(|(seat, orders)| (seat, orders.to_vec()))
            .collect()
    }

    /// Goes back to before a step, whose orders are pending again.
    ///
    /// # Errors
    ///
    /// If it has not been played.
    pub fn undo_to(&mut self, step: usize) -> Result<(), RecordError> {
        if step >= self.len() {
            return Err(RecordError("there is nothing to undo".into()));
        }
        if !self.cut_offs.iter().any(|cut| self.leads_to(cut)) {
            self.cut_off(format!("the game up to {}, before an undo", self.phase_at(self.len())));
        }
        // An edit within a phase does not touch its orders.
        if self.steps[step..].iter().any(|step| step.entry.is_play())
            || self.phase_at(step) != self.phase_at(self.len())
        {
            self.pending = self.written_at(step);
        }
        self.truncate(step);
        // Orders that the undone step had cut off come back with their phase.
        let is_here = |cut: &CutOff| {
            self.pending.is_empty()
                && cut.steps.len() == step
                && self.shared_steps(&cut.steps) == step
        };
        if let Some(index) = self.cut_offs.iter().rposition(is_here) {
            self.pending = self.cut_offs.remove(index).pending;
        }
        self.review_pending();
        Ok(())
    }

    /// The courses that undoing and amending have cut off, the latest last.
    pub fn cut_offs(&self) -> &[CutOff] {
        &self.cut_offs
    }

    /// Brings one of them back. Whatever that displaces is cut off in turn.
    ///
    /// # Errors
    ///
    /// If there is no such one, or its steps are damaged.
    pub fn bring_back(&mut self, index: usize) -> Result<(), RecordError> {
        let cut = self
            .cut_offs
            .get(index)
            .ok_or(RecordError("nothing of that number has been cut off".into()))?;
        let shared = self.shared_steps(&cut.steps);
        let mut restored = self.clone();
        restored.truncate(shared);
        cut.steps[shared..].iter().try_for_each(|entry| restored.retrace(entry.clone()))?;
        restored.pending = cut.pending.clone();
        restored.review_pending();

        let cut = self.cut_offs.remove(index);
        if !self.leads_to(&cut) {
            self.cut_off(format!(
                "the game up to {}, before an earlier course was brought back",
                self.phase_at(self.len())
            ));
        }
        *self = Record { cut_offs: std::mem::take(&mut self.cut_offs), ..restored };
        Ok(())
    }

    /// Whether another course has all of this one, pending orders included.
    fn leads_to(&self, other: &CutOff) -> bool {
        let has = |(&seat, orders): (&Seat, &Vec<Written>)| match other.steps.get(self.len()) {
            Some(next) => {
                next.orders.as_ref().and_then(|given| given.get(&self.rules().seat_name(seat)))
                    == Some(orders)
            }
            None => other.pending.get(&seat) == Some(orders),
        };
        self.shared_steps(&other.steps) == self.len() && self.pending.iter().all(has)
    }

    /// How many of its first steps another course has too.
    pub(super) fn shared_steps(&self, other: &[Arc<StepEntry>]) -> usize {
        self.steps.iter().zip(other).take_while(|(own, other)| own.entry == **other).count()
    }

    pub(super) fn cut_off(&mut self, reason: String) {
        let steps = self.steps.iter().map(|step| step.entry.clone()).collect();
        self.cut_offs.push(CutOff { reason, steps, pending: self.pending.clone() });
    }

    fn truncate(&mut self, len: usize) {
        if let Some(history) = self.steps.get(len).and_then(|step| self.history.fork(step.first)) {
            self.history = history;
            self.steps.truncate(len);
            self.retrace_position();
        }
    }
}
