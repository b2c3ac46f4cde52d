//! Watching what happens.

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

impl<R: Rules, O: Observer<R>> Observer<R> for &mut O {
    const WATCHES: bool = O::WATCHES;

    fn observe(&mut self, state: &R::State, event: R::Event) {
        (**self).observe(state, event);
    }
}
