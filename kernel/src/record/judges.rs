//! The judges that a record and its clones share.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{Judge, Rules};

/// Lends a [`Judge`] to each thread that asks. Making a judge's working memory takes longer than
/// judging a phase, and so a clone of a record has none of its own.
#[derive(Clone, Debug)]
pub(super) struct Judges<R: Rules> {
    rules: R,
    idle: Arc<Mutex<Vec<Judge<R>>>>,
}

impl<R: Rules> Judges<R> {
    pub fn new(rules: &R) -> Self {
        Judges { rules: rules.clone(), idle: Arc::default() }
    }

    pub fn rules(&self) -> &R {
        &self.rules
    }

    pub fn lend<T>(&self, work: impl FnOnce(&mut Judge<R>) -> T) -> T {
        let idle = self.idle().pop();
        let mut judge = idle.unwrap_or_else(|| Judge::new(&self.rules));
        let result = work(&mut judge);
        self.idle().push(judge);
        result
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Judge<R>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
