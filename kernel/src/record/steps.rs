//! The list of a record's steps.

use std::ops::Index;
use std::sync::Arc;

use super::{Input, Step};
use crate::{Notation, Seats};

/// How many steps are shared as one block.
const BLOCK: usize = 32;

type Block<R> = [Arc<Step<R>>; BLOCK];

/// Steps in sequence. A search clones a game and plays on from there again and again, so neither
/// may take longer as the game grows. Clones therefore share the full blocks of steps, and what
/// every move asks of the past is kept up to date.
#[derive(Clone, Debug)]
pub(super) struct Steps<R: Notation> {
    blocks: Arc<Vec<Arc<Block<R>>>>,
    /// The steps after the last full block.
    tail: Vec<Arc<Step<R>>>,
    totals: Totals,
}

/// What some steps add up to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Totals {
    /// The seats that have resigned, and have not been taken over.
    pub resigned: Seats,
    /// How many of the steps are throws or draws.
    pub chances: usize,
}

impl Totals {
    fn with<R: Notation>(mut self, step: &Arc<Step<R>>) -> Totals {
        match step.input {
            Input::Resignation { seat, .. } => self.resigned.insert(seat),
            Input::Replacement { seat, .. } => self.resigned = self.resigned - seat.into(),
            Input::Chance(_) | Input::UnknownChance(_) => self.chances += 1,
            Input::Orders(_) | Input::Edit { .. } | Input::Agreement { .. } => {}
        }
        self
    }
}

impl<R: Notation> Steps<R> {
    pub fn new() -> Self {
        Steps { blocks: Arc::default(), tail: Vec::new(), totals: Totals::default() }
    }

    pub fn len(&self) -> usize {
        self.len_of_blocks() + self.tail.len()
    }

    fn len_of_blocks(&self) -> usize {
        self.blocks.len() * BLOCK
    }

    pub fn get(&self, index: usize) -> Option<&Arc<Step<R>>> {
        match self.blocks.get(index / BLOCK) {
            Some(block) => Some(&block[index % BLOCK]),
            None => self.tail.get(index - self.len_of_blocks()),
        }
    }

    pub fn last(&self) -> Option<&Arc<Step<R>>> {
        self.tail.last().or_else(|| self.blocks.last()?.last())
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Arc<Step<R>>> + ExactSizeIterator {
        self.between(0, self.len())
    }

    /// The steps from `first` up to `end`, as far as there are any.
    pub fn between(
        &self,
        first: usize,
        end: usize,
    ) -> impl DoubleEndedIterator<Item = &Arc<Step<R>>> + ExactSizeIterator {
        (first..end.min(self.len())).map(|index| &self[index])
    }

    /// The totals of the steps before `end`.
    pub fn totals_before(&self, end: usize) -> Totals {
        if end >= self.len() {
            return self.totals;
        }
        self.between(0, end).fold(Totals::default(), Totals::with)
    }

    pub fn push(&mut self, step: Arc<Step<R>>) {
        self.totals = self.totals.with(&step);
        self.tail.push(step);
        if self.tail.len() == BLOCK {
            let block = std::array::from_fn(|index| self.tail[index].clone());
            Arc::make_mut(&mut self.blocks).push(Arc::new(block));
            self.tail.clear();
        }
    }

    /// Puts another version of a step in its place. It must add the same to the [`Totals`].
    pub fn replace(&mut self, index: usize, step: Step<R>) {
        let place = match index.checked_sub(self.len_of_blocks()) {
            Some(in_tail) => &mut self.tail[in_tail],
            None => {
                let blocks = Arc::make_mut(&mut self.blocks);
                &mut Arc::make_mut(&mut blocks[index / BLOCK])[index % BLOCK]
            }
        };
        *place = Arc::new(step);
    }

    /// Keeps the first `len` steps.
    pub fn truncate(&mut self, len: usize) {
        self.totals = self.totals_before(len);
        if let Some(block) = self.blocks.get(len / BLOCK) {
            self.tail = block[..len % BLOCK].to_vec();
            Arc::make_mut(&mut self.blocks).truncate(len / BLOCK);
        } else {
            self.tail.truncate(len - self.len_of_blocks());
        }
    }
}

impl<R: Notation> Index<usize> for Steps<R> {
    type Output = Arc<Step<R>>;

    fn index(&self, index: usize) -> &Arc<Step<R>> {
        self.get(index).expect("the step has been played")
    }
}

impl<R: Notation> FromIterator<Arc<Step<R>>> for Steps<R> {
    fn from_iter<I: IntoIterator<Item = Arc<Step<R>>>>(steps: I) -> Self {
        let mut list = Steps::new();
        for step in steps {
            list.push(step);
        }
        list
    }
}
