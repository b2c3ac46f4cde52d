//! Changing an old input, and playing the later ones again.

use std::cmp::Ordering;

use super::{History, Input, InputError, Step};
use crate::{Refused, Rules, Turn};

/// The course that a game takes when one of its inputs is changed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Amendment<R: Rules> {
    /// The amended game, as far as the old inputs carry it.
    pub history: History<R>,
    /// What no longer applies on the way.
    pub lapses: Vec<Lapse<R::Refusal>>,
    /// Where the old inputs stop applying altogether, if they do.
    pub stop: Option<Stop>,
}

/// Part of a later input that no longer applies. Steps are counted in the old history.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lapse<Refusal> {
    /// The step's phase no longer calls for anything, as when a retreat is no longer forced.
    #[non_exhaustive]
    Phase {
        /// The step that was left out.
        step: usize,
    },
    /// An order that was legal no longer is.
    #[non_exhaustive]
    Order {
        /// The step that holds it.
        step: usize,
        /// Which order, and why.
        refused: Refused<Refusal>,
    },
}

/// The first old step that cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stop {
    /// That step, counted in the old history.
    pub step: usize,
    /// What the amended game calls for instead: orders or chance that were never given, or nothing
    /// because it is over.
    pub turn: Turn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fit {
    /// Something else must be played first.
    Blocked,
    Due,
    Passed,
}

impl<R: Rules> History<R> {
    /// The game as it would have gone with another input at `step`, counted from zero. This history
    /// is left as it is.
    ///
    /// Later inputs are matched by phase, not by count, since phases such as retreats come and go.
    ///
    /// # Errors
    ///
    /// If there is no such step, or the input does not suit it.
    pub fn amend(
        &self,
        step: usize,
        input: Input<R>,
    ) -> Result<Amendment<R>, InputError<R::Refusal>> {
        let mut history =
            self.fork(step).filter(|_| step < self.len()).ok_or(InputError::NoSuchStep(step))?;
        history.play(input, &mut ())?;

        let mut amendment = Amendment { history, lapses: Vec::new(), stop: None };
        for (index, old) in self.steps().enumerate().skip(step + 1) {
            if !amendment.carry_over(index, old) {
                amendment.stop = Some(Stop { step: index, turn: amendment.history.turn() });
                return Ok(amendment);
            }
        }
        amendment.history.idle_until(&self.rules().phase(self.state()));
        Ok(amendment)
    }

    /// How an input that was given in `phase` stands to the present one.
    pub(crate) fn fit(&self, phase: &R::Phase) -> Fit {
        match self.rules().phase(self.state()).partial_cmp(phase) {
            None | Some(Ordering::Less) => Fit::Blocked,
            Some(Ordering::Equal) => Fit::Due,
            Some(Ordering::Greater) => Fit::Passed,
        }
    }

    fn idle_until(&mut self, phase: &R::Phase) {
        while self.turn() == Turn::Idle && self.rules().phase(self.state()) < *phase {
            self.pass(&mut ());
        }
    }
}

impl<R: Rules> Amendment<R> {
    /// Plays an old step in the amended game, or notes that it has lapsed. False if neither fits.
    fn carry_over(&mut self, step: usize, old: &Step<R>) -> bool {
        let history = &mut self.history;
        let old_turn = history.rules().turn(old.before());
        let is_orders = matches!(old.input, Input::Orders(_));
        if is_orders && old_turn == Turn::Idle {
            // Nobody was asked then, so it is no answer if somebody must be asked now.
            return true;
        }

        history.idle_until(&old.phase);
        let is_over = |turn| matches!(turn, Turn::Over { .. });
        if is_over(history.turn()) && !is_over(old_turn) {
            return false;
        }
        match history.fit(&old.phase) {
            Fit::Blocked => return false,
            Fit::Due if !(is_orders && history.turn() == Turn::Idle) => {
                let Ok(new) = history.play(old.input.clone(), &mut ()) else { return false };
                let was_refused = |new: &Refused<_>| {
                    old.refused.iter().any(|old| (old.seat, old.index) == (new.seat, new.index))
                };
                let lapsed = new.refused.iter().filter(|refused| !was_refused(refused));
                self.lapses
                    .extend(lapsed.map(|refused| Lapse::Order { step, refused: refused.clone() }));
            }
            Fit::Due | Fit::Passed => self.lapses.push(Lapse::Phase { step }),
        }
        true
    }
}
