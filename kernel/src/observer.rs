//! Watching what happens.

use std::sync::Arc;

use crate::Rules;

/// Sees each event, with the state at that moment.
///
/// `()` watches nothing and costs nothing, and a `Vec` collects the events.
pub trait Observer<R: Rules> {
    /// Whether to work out events at all.
    const WATCHES: bool = true;

    /// Called once for each event, in sequence.
    fn observe(&mut self, state: &R::State, event: R::Event);
}

impl<R: Rules> Observer<R> for () {
    const WATCHES: bool = false;

    fn observe(&mut self, _: &R::State, _: R::Event) {}
}

impl<R: Rules> Observer<R> for Vec<R::Event> {
    fn observe(&mut self, _: &R::State, event: R::Event) {
        self.push(event);
    }
}

/// Events that are kept with their states, so that an observer can be shown them later.
#[derive(Clone, Debug)]
pub struct EventLog<R: Rules>(Vec<(Arc<R::State>, R::Event)>);

impl<R: Rules> EventLog<R> {
    /// The events, in sequence.
    pub fn events(&self) -> impl ExactSizeIterator<Item = &R::Event> {
        self.0.iter().map(|(_, event)| event)
    }

    /// Each event, with the state at that moment.
    pub fn iter(&self) -> impl Iterator<Item = (&R::State, &R::Event)> {
        self.0.iter().map(|(state, event)| (&**state, event))
    }

    /// Shows the events to an observer.
    pub fn replay(&self, observer: &mut impl Observer<R>) {
        for (state, event) in &self.0 {
            observer.observe(state, event.clone());
        }
    }

    /// The first `count` events, and the rest.
    pub(crate) fn split_at(&self, count: usize) -> [EventLog<R>; 2] {
        let (first, rest) = self.0.split_at(count);
        [EventLog(first.to_vec()), EventLog(rest.to_vec())]
    }
}

impl<R: Rules> Default for EventLog<R> {
    fn default() -> Self {
        EventLog(Vec::new())
    }
}

impl<R: Rules> Observer<R> for EventLog<R> {
    fn observe(&mut self, state: &R::State, event: R::Event) {
        let state = match self.0.last() {
            Some((last, _)) if **last == *state => last.clone(),
            _ => Arc::new(state.clone()),
        };
        self.0.push((state, event));
    }
}
