//! Going back: forks and undoing. What is cut off is kept as a branch.

use std::sync::Arc;

use super::steps::Steps;
use super::{Record, RecordError};
use crate::submitted::LaterBySeat;
use crate::{Notation, OrdersBySeat};

/// So many undos in a row can be restored one by one. Those before them come back together, since a
/// file would otherwise grow with the square of their number.
const MOST_UNDOS_APART: usize = 64;

/// A line of play that an undo or an amendment has cut off.
#[derive(Clone, Debug)]
pub(super) struct Branch<R: Notation> {
    /// What it is, in words.
    pub reason: String,
    /// From the start of the game. Those that the game still has are shared with it.
    pub steps: Steps<R>,
    pub pending: OrdersBySeat<R>,
    pub later: LaterBySeat<R>,
}

impl<R: Notation> Branch<R> {
    /// Whether this branch begins with all of these steps.
    fn starts_with(&self, steps: &Steps<R>) -> bool {
        shared_steps(&self.steps, steps) == steps.len()
    }

    /// Whether this branch has all of another one, its pending orders included.
    fn contains(&self, other: &Branch<R>) -> bool {
        let next_orders = match self.steps.get(other.steps.len()) {
            Some(step) => step.orders(),
            None => Some(&self.pending),
        };
        let is_kept =
            |(seat, lines)| next_orders.and_then(|orders| orders.get(seat)) == Some(lines);
        let next_later = self.steps.get(other.steps.len()).map_or(&self.later, |step| &step.later);
        self.starts_with(&other.steps)
            && other.pending.iter().all(is_kept)
            && (other.later.is_empty() || other.later == *next_later)
    }
}

/// How many of their first steps two lines of play have in common.
pub(super) fn shared_steps<R: Notation>(one: &Steps<R>, other: &Steps<R>) -> usize {
    one.iter().zip(other.iter()).take_while(|(one, other)| one.is_same(other)).count()
}

impl<R: Notation> Record<R> {
    /// The game as it was before a step, to be played on separately. It has no pending orders, no
    /// branches and no later message. It has the game's other secrets, unless it is made from a
    /// [`view`](Record::view).
    #[must_use]
    pub fn fork(&self, step: usize) -> Self {
        let mut fork = self.clone();
        fork.steps.truncate(step);
        Arc::make_mut(&mut fork.messages).retain(|message| message.after_step <= step);
        fork.pending.clear();
        fork.later.clear();
        fork.branches = Arc::default();
        fork
    }

    /// As [`fork`](Record::fork), but with that step's orders pending, and those sent ahead by then.
    #[must_use]
    pub fn reopen(&self, step: usize) -> Self {
        let orders = if step < self.len() { self.orders_at(step) } else { Some(&self.pending) };
        let later = self.step(step).map_or(&self.later, |step| &step.later).clone();
        Record { pending: orders.cloned().unwrap_or_default(), later, ..self.fork(step) }
    }

    /// Goes back to before a step, whose orders are pending again. The game as it was becomes the
    /// latest of the [`branches`](Record::branches).
    pub fn undo_to(&mut self, step: usize) -> Result<(), RecordError> {
        if step >= self.len() {
            return Err(RecordError::NothingToUndo);
        }
        let phase = self.phase_at(self.len());
        self.keep_game_as_branch("an undo");
        self.merge_old_undos();
        // Undoing only edits within a phase does not touch its orders.
        let undoes_play = self.steps.between(step, self.len()).any(|step| step.is_play());
        if undoes_play || self.phase_at(step) != phase {
            self.pending = self.orders_at(step).cloned().unwrap_or_default();
            self.later.clone_from(&self.steps[step].later);
        }
        self.steps.truncate(step);

        // Orders that the undone step had cut off come back with their phase.
        let reason = self.pending_orders_reason();
        let is_from_here = |branch: &Branch<R>| {
            branch.reason == reason && branch.steps.len() == step && branch.starts_with(&self.steps)
        };
        if self.pending.is_empty()
            && let Some(index) = self.branches.iter().rposition(is_from_here)
        {
            self.pending = self.branches_mut().remove(index).pending;
        }
        self.review_pending();
        self.choose_later_orders();
        Ok(())
    }

    /// The lines of play that undoing and amending have cut off, each in words, the latest last.
    pub fn branches(&self) -> Vec<&str> {
        self.branches.iter().map(|branch| branch.reason.as_str()).collect()
    }

    /// One of the [`branches`](Record::branches) as a game of its own, which has no branches.
    pub fn branch(&self, index: usize) -> Option<Self> {
        let Branch { steps, pending, later, .. } = self.branches.get(index)?.clone();
        let shared = shared_steps(&self.steps, &steps);
        Some(Record { steps, pending, later, ..self.fork(shared) })
    }

    /// Makes one of the [`branches`](Record::branches) the game. Whatever that displaces becomes a
    /// branch in turn.
    pub fn restore_branch(&mut self, index: usize) -> Result<(), RecordError> {
        if index >= self.branches.len() {
            return Err(RecordError::NoSuchBranch);
        }
        let restored = self.branches_mut().remove(index);
        let displaced = self.to_branch(self.pending_orders_reason());
        let goes_on_without_orders = restored.starts_with(&self.steps)
            && restored.steps.get(self.len()).is_some_and(|step| step.orders().is_none());
        if restored.contains(&displaced) {
            // Nothing is displaced.
        } else if !goes_on_without_orders {
            self.keep_game_as_branch("an earlier course was brought back");
        } else if restored.pending != self.pending || restored.later != self.later {
            // Only pending orders are displaced. They go behind the undos that are yet to be restored.
            let place = self.branches.iter().position(|other| other.starts_with(&restored.steps));
            let place = place.unwrap_or(self.branches.len());
            self.branches_mut().insert(place, displaced);
        }
        self.steps = restored.steps;
        self.pending = restored.pending;
        self.later = restored.later;
        self.review_pending();
        Ok(())
    }

    /// Drops a branch that is many undos back, if the one before it has all of it.
    fn merge_old_undos(&mut self) {
        if let Some(index) = self.branches.len().checked_sub(MOST_UNDOS_APART + 1)
            && index > 0
            && self.branches[index - 1].contains(&self.branches[index])
        {
            self.branches_mut().remove(index);
        }
    }

    /// Keeps the game as it stands, before the `change` that is about to cut it off.
    pub(super) fn keep_game_as_branch(&mut self, change: &str) {
        let phase = self.phase_at(self.len());
        self.keep_as_branch(format!("the game up to {phase}, before {change}"));
    }

    /// Keeps the game as it stands as the latest branch, in place of any equal one.
    pub(super) fn keep_as_branch(&mut self, reason: String) {
        let branch = self.to_branch(reason);
        self.branches_mut().retain(|earlier| {
            let is_equal = earlier.reason == branch.reason
                && earlier.pending == branch.pending
                && earlier.later == branch.later
                && earlier.steps.len() == branch.steps.len()
                && earlier.starts_with(&branch.steps);
            !is_equal
        });
        self.branches_mut().push(branch);
    }

    pub(super) fn branches_mut(&mut self) -> &mut Vec<Branch<R>> {
        Arc::make_mut(&mut self.branches)
    }

    fn to_branch(&self, reason: String) -> Branch<R> {
        let pending = self.pending.clone();
        Branch { reason, steps: self.steps.clone(), pending, later: self.later.clone() }
    }

    /// The name of a branch that keeps the pending orders, when their phase is left unjudged.
    pub(super) fn pending_orders_reason(&self) -> String {
        format!("the orders that were pending in {}", self.phase_at(self.len()))
    }
}
