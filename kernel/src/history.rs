//! A game's past: its inputs, and a shared snapshot after each.

mod amend;

use std::{fmt, iter, ops::Range, sync::Arc};

pub(crate) use amend::Fit;
pub use amend::{Amendment, Lapse, Stop};

use crate::{Judge, Observer, Refused, Rules, Seat, Submissions, Turn};

/// Something from outside the rules that moves a game on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Input<R: Rules> {
    /// The orders of a phase as they were given, illegal ones included.
    Orders(Submissions<R::Order>),
    /// A throw or a draw.
    Chance(R::Chance),
    /// A seat leaves the game.
    Resignation(Seat),
    /// The state is replaced: an edit, an import, or an old ruling that stands.
    State(R::State),
}

/// Why a history did not take an input. The history is unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InputError<Refusal> {
    /// Orders came while chance was to act, and were not one volunteer's.
    #[error("a throw or a draw must come before these orders")]
    ChanceIsDue,
    /// A throw or a draw came while none was due.
    #[error("no throw or draw is due")]
    NoChanceIsDue,
    /// The throw or draw cannot come up.
    #[error("that throw or draw cannot come up: {0}")]
    Impossible(Refusal),
    /// The step to be amended has not been played.
    #[error("there is no step {0}")]
    NoSuchStep(usize),
}

/// A replay did not reach the recorded state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("step {step} no longer gives the recorded state")]
#[non_exhaustive]
pub struct Divergence {
    /// The first step that differs, counted from zero.
    pub step: usize,
}

/// One input, with the states around it.
#[derive(Debug)]
pub struct Step<R: Rules> {
    phase: R::Phase,
    input: Input<R>,
    refused: Vec<Refused<R::Refusal>>,
    before: Arc<R::State>,
    after: Arc<R::State>,
}

impl<R: Rules> Step<R> {
    /// The phase in which the input was given.
    pub fn phase(&self) -> &R::Phase {
        &self.phase
    }

    /// What was given.
    pub fn input(&self) -> &Input<R> {
        &self.input
    }

    /// The orders in it that were illegal.
    pub fn refused(&self) -> &[Refused<R::Refusal>] {
        &self.refused
    }

    /// The state to which it was given.
    pub fn before(&self) -> &R::State {
        &self.before
    }

    /// The state that it led to.
    pub fn after(&self) -> &R::State {
        &self.after
    }
}

/// A step and all before it. Forks share their common past.
struct Link<R: Rules> {
    step: Step<R>,
    index: usize,
    earlier: Option<Arc<Link<R>>>,
    /// A link further back, by which any step is found in a logarithmic number of hops.
    shortcut: Option<Arc<Link<R>>>,
}

impl<R: Rules> Link<R> {
    /// The shortcut of the link after this one. Two shortcuts of equal length are joined into one,
    /// so they span 1, 3, 7, 15 and so on steps, as in Myers's random-access stack.
    fn next_shortcut(self: &Arc<Self>) -> Arc<Self> {
        if let Some(near) = &self.shortcut
            && let Some(far) = &near.shortcut
            && self.index - near.index == near.index - far.index
        {
            return far.clone();
        }
        self.clone()
    }
}

impl<R: Rules> Drop for Link<R> {
    // The derived drop would recurse once a step, and overflow the stack in a long game.
    fn drop(&mut self) {
        self.shortcut = None;
        let mut earlier = self.earlier.take();
        while let Some(mut link) = earlier.and_then(Arc::into_inner) {
            earlier = link.earlier.take();
        }
    }
}

/// A game with its past. Undoing and cloning cost the same however long that past is.
pub struct History<R: Rules> {
    judge: Judge<R>,
    state: Arc<R::State>,
    last: Option<Arc<Link<R>>>,
}

impl<R: Rules> History<R> {
    /// A game at its opening.
    pub fn new(rules: &R) -> Self {
        History::starting_from(rules, rules.start())
    }

    /// A game that begins in any state.
    pub fn starting_from(rules: &R, state: R::State) -> Self {
        History { judge: Judge::new(rules), state: Arc::new(state), last: None }
    }

    /// The rules of the game.
    pub fn rules(&self) -> &R {
        self.judge.rules()
    }

    /// The present state.
    pub fn state(&self) -> &R::State {
        &self.state
    }

    /// Who acts now.
    pub fn turn(&self) -> Turn {
        self.rules().turn(&self.state)
    }

    /// How many steps have been played.
    pub fn len(&self) -> usize {
        self.last.as_ref().map_or(0, |link| link.index + 1)
    }

    /// Whether no step has been played.
    pub fn is_empty(&self) -> bool {
        self.last.is_none()
    }

    /// The latest step.
    pub fn last(&self) -> Option<&Step<R>> {
        self.last.as_ref().map(|link| &link.step)
    }

    /// Every step, from the first.
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = &Step<R>> + ExactSizeIterator {
        self.steps_in(0..self.len())
    }

    /// The steps in a range, which is cut to those that have been played. The work goes by the length
    /// of the range, and hardly by that of the game.
    pub(crate) fn steps_in(
        &self,
        range: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = &Step<R>> + ExactSizeIterator {
        let range = range.start..range.end.min(self.len());
        let last = range.end.checked_sub(1).and_then(|index| self.link(index));
        let links = iter::successors(last, |link| link.earlier.as_deref()).take(range.len());
        links.map(|link| &link.step).collect::<Vec<_>>().into_iter().rev()
    }

    /// Plays one input and records it. Illegal orders are no error: the step lists them.
    ///
    /// # Errors
    ///
    /// If orders come in place of chance, or chance that is not due or not possible.
    pub fn play(
        &mut self,
        input: Input<R>,
        observer: &mut impl Observer<R>,
    ) -> Result<&Step<R>, InputError<R::Refusal>> {
        let mut state = self.state().clone();
        let refused = apply(&mut self.judge, &mut state, &input, observer)?;
        Ok(self.record(input, refused, state))
    }

    /// Judges and records idle phases until somebody has to act, or the game is over.
    pub fn skip_idle(&mut self, observer: &mut impl Observer<R>) {
        while self.turn() == Turn::Idle {
            self.pass(observer);
        }
    }

    /// Takes back the latest step, and returns its input so that it can be edited and played again.
    pub fn undo(&mut self) -> Option<Input<R>> {
        let link = self.last.take()?;
        self.state = link.step.before.clone();
        self.last = link.earlier.clone();
        Some(link.step.input.clone())
    }

    /// The game as it was after `len` steps, to be played on separately; `None` if it has fewer.
    pub fn fork(&self, len: usize) -> Option<Self> {
        if len == self.len() {
            return Some(self.clone());
        }
        let cut = self.link(len)?;
        Some(History {
            judge: Judge::new(self.rules()),
            state: cut.step.before.clone(),
            last: cut.earlier.clone(),
        })
    }

    /// Judges every recorded input again, showing the events to `observer`.
    ///
    /// # Errors
    ///
    /// At the first step that does not give its recorded state.
    pub fn replay(&self, observer: &mut impl Observer<R>) -> Result<(), Divergence> {
        let mut judge = Judge::new(self.rules());
        for (index, step) in self.steps().enumerate() {
            let mut state = step.before().clone();
            if apply(&mut judge, &mut state, &step.input, observer).is_err() || state != *step.after
            {
                return Err(Divergence { step: index });
            }
        }
        Ok(())
    }

    /// Judges and records a phase without orders.
    fn pass(&mut self, observer: &mut impl Observer<R>) {
        let (mut state, nothing) = (self.state().clone(), Submissions::new());
        self.judge.play(&mut state, &nothing, observer);
        self.record(Input::Orders(nothing), Vec::new(), state);
    }

    fn record(
        &mut self,
        input: Input<R>,
        refused: Vec<Refused<R::Refusal>>,
        state: R::State,
    ) -> &Step<R> {
        let before = std::mem::replace(&mut self.state, Arc::new(state));
        let step = Step {
            phase: self.rules().phase(&before),
            input,
            refused,
            before,
            after: self.state.clone(),
        };
        let shortcut = self.last.as_ref().map(Link::next_shortcut);
        let link = Link { step, index: self.len(), earlier: self.last.take(), shortcut };
        &self.last.insert(Arc::new(link)).step
    }

    /// The link of the step with this index.
    fn link(&self, index: usize) -> Option<&Link<R>> {
        self.way_back_to(index).find(|link| link.index == index)
    }

    /// The links that are visited on the shortest way from the latest back to a step.
    fn way_back_to(&self, index: usize) -> impl Iterator<Item = &Link<R>> {
        iter::successors(self.last.as_deref(), move |link| {
            let shortcut = link.shortcut.as_deref().filter(|shortcut| shortcut.index >= index);
            shortcut.or(link.earlier.as_deref()).filter(|_| link.index > index)
        })
    }
}

type Applied<Refusal> = Result<Vec<Refused<Refusal>>, InputError<Refusal>>;

fn apply<R: Rules>(
    judge: &mut Judge<R>,
    state: &mut R::State,
    input: &Input<R>,
    observer: &mut impl Observer<R>,
) -> Applied<R::Refusal> {
    let chance_is_due = judge.rules().turn(state) == Turn::Chance;
    match input {
        Input::Orders(orders)
            if chance_is_due && !is_interjection(judge.rules(), state, orders) =>
        {
            return Err(InputError::ChanceIsDue);
        }
        Input::Orders(orders) => return Ok(judge.play(state, orders, observer).refused().to_vec()),
        Input::Chance(_) if !chance_is_due => return Err(InputError::NoChanceIsDue),
        Input::Chance(chance) => {
            judge.rules().apply_chance(state, chance, observer).map_err(InputError::Impossible)?;
        }
        Input::Resignation(seat) => judge.rules().resign(state, *seat, observer),
        Input::State(replacement) => state.clone_from(replacement),
    }
    Ok(Vec::new())
}

fn is_interjection<R: Rules>(rules: &R, state: &R::State, orders: &Submissions<R::Order>) -> bool {
    !rules.optional_seats(state).is_empty() && orders.by_seat().count() <= 1
}

impl<R: Rules> Clone for History<R> {
    fn clone(&self) -> Self {
        History {
            judge: Judge::new(self.rules()),
            state: self.state.clone(),
            last: self.last.clone(),
        }
    }
}

impl<R: Rules> fmt::Debug for History<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("History")
            .field("len", &self.len())
            .field("state", &self.state)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Accepted, Verdicts};

    /// A game whose state is the number of its throws.
    #[derive(Clone, Debug)]
    struct Counter;

    impl Rules for Counter {
        type State = usize;
        type Phase = ();
        type Order = ();
        type Refusal = ();
        type Chance = ();
        type Event = ();
        type Buffers = ();

        fn start(&self) -> usize {
            0
        }

        fn buffers(&self) {}

        fn phase(&self, _: &usize) {}

        fn turn(&self, _: &usize) -> Turn {
            Turn::Chance
        }

        fn validate(&self, _: &usize, _: Seat, _: &[()], (): &mut (), _: &mut Verdicts<Self>) {}

        fn default_orders(&self, _: &usize, _: Seat) -> Vec<()> {
            Vec::new()
        }

        fn advance(
            &self,
            _: &mut usize,
            _: Accepted<'_, ()>,
            (): &mut (),
            _: &mut impl Observer<Self>,
        ) {
        }

        fn apply_chance(
            &self,
            throws: &mut usize,
            (): &(),
            _: &mut impl Observer<Self>,
        ) -> Result<(), ()> {
            *throws += 1;
            Ok(())
        }
    }

    #[test]
    fn any_step_of_a_long_game_is_found_in_a_few_hops() {
        let mut history = History::new(&Counter);
        for _ in 0..10_000 {
            history.play(Input::Chance(()), &mut ()).unwrap();
        }
        for index in 0..10_000 {
            // Myers's bound is three times the binary logarithm.
            assert!(history.way_back_to(index).count() <= 3 * 14, "{index}");
            let states = history.steps_in(index..index + 3).map(|step| *step.before());
            assert!(states.eq((index..10_000).take(3)), "{index}");
        }
        assert_eq!(history.steps_in(10_001..10_005).len(), 0);
    }
}
