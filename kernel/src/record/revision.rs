//! Going back: forks and undoing. What is cut off is kept.

use std::{collections::BTreeMap, sync::Arc};

use super::file::StepEntry;
use super::{Archive, Record, RecordError, Written};
use crate::Seat;

/// So many undos in a row can be restored one by one. Those before them come back together, since a
/// file would otherwise grow with the square of their number.
const MOST_UNDOS_APART: usize = 64;

/// The course that a game had before it was changed.
#[derive(Clone, Debug, PartialEq, Eq)]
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

    /// Whether another course has all of this one, pending orders included.
    fn leads_to(&self, other: &CutOff, rules: &impl Archive) -> bool {
        let has = |(&seat, orders): (&Seat, &Vec<Written>)| match other.steps.get(self.steps.len())
        {
            Some(next) => {
                next.orders.as_ref().and_then(|given| given.get(&rules.seat_name(seat)))
                    == Some(orders)
            }
            None => other.pending.get(&seat) == Some(orders),
        };
        other.steps.starts_with(&self.steps) && self.pending.iter().all(has)
    }
}

impl<R: Archive> Record<R> {
    /// The game as it was before a step, to be played on separately. It has no pending orders, nothing
    /// that was cut off, and no later message. It has the game's other secrets, unless it is made
    /// from a [`view`](Record::view).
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

    /// Goes back to before a step, whose orders are pending again. The game as it was becomes the
    /// latest of the [`cut_offs`](Record::cut_offs).
    ///
    /// # Errors
    ///
    /// If it has not been played.
    pub fn undo_to(&mut self, step: usize) -> Result<(), RecordError> {
        if step >= self.len() {
            return Err(RecordError("there is nothing to undo".into()));
        }
        self.cut_off(format!("the game up to {}, before an undo", self.phase_at(self.len())));
        self.merge_old_undos();
        // An edit within a phase does not touch its orders.
        if self.steps[step..].iter().any(|step| step.entry.is_play())
            || self.phase_at(step) != self.phase_at(self.len())
        {
            self.pending = self.written_at(step);
        }
        self.truncate(step);
        // Orders that the undone step had cut off come back with their phase.
        let reason = pending_orders_reason(&self.phase_at(self.len()));
        let is_here = |cut: &CutOff| {
            cut.reason == reason && cut.steps.len() == step && self.shared_steps(&cut.steps) == step
        };
        if self.pending.is_empty()
            && let Some(index) = self.cut_offs.iter().rposition(is_here)
        {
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
        let next_step = cut.steps.get(self.len()).filter(|_| shared == self.len());
        let displaced = self.as_cut_off(pending_orders_reason(&self.phase_at(self.len())));
        if displaced.leads_to(&cut, self.rules()) {
            // The course that comes back has all of it.
        } else if next_step.is_some_and(|step| step.orders.is_none()) {
            if restored.pending != self.pending {
                // They go behind the undos that are yet to be restored, which all lead through here.
                let is_later = |other: &CutOff| other.steps.starts_with(&cut.steps);
                let place = self.cut_offs.iter().position(is_later);
                self.cut_offs.insert(place.unwrap_or(self.cut_offs.len()), displaced);
            }
        } else {
            self.cut_off(format!(
                "the game up to {}, before an earlier course was brought back",
                self.phase_at(self.len())
            ));
        }
        *self = Record { cut_offs: std::mem::take(&mut self.cut_offs), ..restored };
        Ok(())
    }

    /// Drops a cut-off that is many undos back, if the one before it has all of it.
    fn merge_old_undos(&mut self) {
        if let Some(index) = self.cut_offs.len().checked_sub(MOST_UNDOS_APART + 1)
            && index > 0
            && self.cut_offs[index].leads_to(&self.cut_offs[index - 1], self.rules())
        {
            self.cut_offs.remove(index);
        }
    }

    /// How many of its first steps another course has too.
    pub(super) fn shared_steps(&self, other: &[Arc<StepEntry>]) -> usize {
        self.steps.iter().zip(other).take_while(|(own, other)| own.entry == **other).count()
    }

    /// Keeps the game as it stands as the latest cut-off, and as no earlier one.
    pub(super) fn cut_off(&mut self, reason: String) {
        let cut = self.as_cut_off(reason);
        self.cut_offs.retain(|earlier| *earlier != cut);
        self.cut_offs.push(cut);
    }

    fn as_cut_off(&self, reason: String) -> CutOff {
        let steps = self.steps.iter().map(|step| step.entry.clone()).collect();
        CutOff { reason, steps, pending: self.pending.clone() }
    }

    fn truncate(&mut self, len: usize) {
        if let Some(history) = self.steps.get(len).and_then(|step| self.history.fork(step.first)) {
            self.history = history;
            self.steps.truncate(len);
            self.retrace_position();
        }
    }
}

/// What the cut-off is called that keeps the pending orders of a phase which was left unjudged.
pub(super) fn pending_orders_reason(phase: &str) -> String {
    format!("the orders that were pending in {phase}")
}
