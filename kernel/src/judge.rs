//! Validation and the transition, in place.

use std::ops::Deref;

use crate::{Observer, Rules, Seat, Submissions, Turn};

/// Validates orders and advances states in place. It owns the working memory, so that once it has
/// seen a phase of each size it allocates nothing. It keeps no history: use one for playouts and
/// search, and one for each thread.
#[derive(Debug)]
pub struct Judge<R: Rules> {
    rules: R,
    buffers: R::Buffers,
    verdicts: Verdicts<R>,
}

impl<R: Rules> Judge<R> {
    /// A judge for these rules.
    pub fn new(rules: &R) -> Self {
        let accepted = Submissions::new();
        let verdicts = Verdicts { accepted, refused: Vec::new(), seat: Seat::new(0), before: 0 };
        Judge { rules: rules.clone(), buffers: rules.buffers(), verdicts }
    }

    /// The rules that it judges by.
    pub fn rules(&self) -> &R {
        &self.rules
    }

    /// Validates orders without playing them.
    pub fn validate(
        &mut self,
        state: &R::State,
        submissions: &Submissions<R::Order>,
    ) -> &Verdicts<R> {
        self.validate_seats(state, submissions.by_seat())
    }

    /// As [`validate`](Judge::validate). No seat may come twice.
    #[inline(always)]
    pub(crate) fn validate_seats<'a>(
        &mut self,
        state: &R::State,
        submissions: impl IntoIterator<Item = (Seat, &'a [R::Order])>,
    ) -> &Verdicts<R>
    where
        R::Order: 'a,
    {
        let verdicts = &mut self.verdicts;
        verdicts.accepted.clear();
        verdicts.refused.clear();
        self.rules.begin(&mut self.buffers);
        for (seat, orders) in submissions {
            let first = verdicts.accepted.orders.len();
            verdicts.seat = seat;
            verdicts.before = verdicts.count();
            self.rules.validate(state, seat, orders, &mut self.buffers, verdicts);
            debug_assert_eq!(verdicts.count(), verdicts.before + orders.len(), "one verdict each");
            verdicts.accepted.assign_to_new_seat(seat, first);
        }
        verdicts
    }

    /// Validates the orders and judges one phase with those that are legal. While chance is to
    /// act, the state stays as it is unless they are all one [optional seat](Rules::optional_seats)'s.
    pub fn play(
        &mut self,
        state: &mut R::State,
        submissions: &Submissions<R::Order>,
        observer: &mut impl Observer<R>,
    ) -> &Verdicts<R> {
        self.validate(state, submissions);
        self.advance(state, observer);
        &self.verdicts
    }

    /// Judges the phase whose orders have just been validated.
    pub(crate) fn advance(&mut self, state: &mut R::State, observer: &mut impl Observer<R>) {
        let accepted = &self.verdicts.accepted;
        if self.rules.turn(state) != Turn::Chance || accepted.is_from_one_seat() {
            self.rules.advance(state, Accepted(accepted), &mut self.buffers, observer);
        }
    }

    /// See [`Rules::try_play`].
    #[inline(always)]
    pub(crate) fn try_play(
        &mut self,
        state: &mut R::State,
        seat: Seat,
        orders: &[R::Order],
    ) -> bool {
        self.rules.try_play(state, seat, orders, &mut self.buffers)
    }

    /// The verdicts of the last validation.
    pub(crate) fn verdicts(&self) -> &Verdicts<R> {
        &self.verdicts
    }

    /// Judges idle phases until somebody has to act, or the game is over.
    pub fn skip_idle(&mut self, state: &mut R::State, observer: &mut impl Observer<R>) {
        while self.rules.turn(state) == Turn::Idle {
            self.play(state, &Submissions::new(), observer);
        }
    }
}

/// A clone has the same rules, and fresh working memory.
impl<R: Rules> Clone for Judge<R> {
    fn clone(&self) -> Self {
        Judge::new(&self.rules)
    }
}

/// What validation made of each order.
#[derive(Debug)]
pub struct Verdicts<R: Rules> {
    accepted: Submissions<R::Order>,
    refused: Vec<Refused<R::Refusal>>,
    /// The seat being validated, and how many verdicts came before its first.
    seat: Seat,
    before: usize,
}

impl<R: Rules> Verdicts<R> {
    /// Gives the verdict on the next order: the order as it will be carried out, or its fault.
    #[inline]
    pub fn give(&mut self, verdict: Result<R::Order, R::Refusal>) {
        match verdict {
            Ok(order) => self.accepted.orders.push(order),
            Err(refusal) => {
                let index = self.count() - self.before;
                self.refused.push(Refused { seat: self.seat, index, refusal });
            }
        }
    }

    /// The legal orders, as they will be carried out.
    pub fn accepted(&self) -> &Submissions<R::Order> {
        &self.accepted
    }

    /// The others.
    pub fn refused(&self) -> &[Refused<R::Refusal>] {
        &self.refused
    }

    /// The verdict on each order of one seat, in the sequence of its submission.
    pub fn of(&self, seat: Seat) -> impl Iterator<Item = Result<&R::Order, &R::Refusal>> {
        let mut accepted = self.accepted.of(seat).iter();
        let mut refused =
            self.refused.iter().filter(move |refused| refused.seat == seat).peekable();
        (0..).map_while(move |index| match refused.next_if(|refused| refused.index == index) {
            Some(refused) => Some(Err(&refused.refusal)),
            None => accepted.next().map(Ok),
        })
    }

    fn count(&self) -> usize {
        self.accepted.orders.len() + self.refused.len()
    }
}

/// An order that validation turned down.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refused<Refusal> {
    /// Who gave it.
    pub seat: Seat,
    /// Its place in that seat's submission, counted from zero.
    pub index: usize,
    /// Why.
    pub refusal: Refusal,
}

/// Orders that have just passed validation. Only a [`Judge`] can make this, so
/// [`Rules::advance`] need check nothing again.
#[derive(Debug)]
pub struct Accepted<'a, O>(&'a Submissions<O>);

impl<O> Deref for Accepted<'_, O> {
    type Target = Submissions<O>;

    fn deref(&self) -> &Submissions<O> {
        self.0
    }
}
