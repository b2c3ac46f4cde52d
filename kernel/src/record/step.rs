//! One input to a game, and what came of it.

use std::sync::Arc;

use super::file::StepEntry;
use super::players::roles_to_act;
use super::{EndedBy, RecordError};
use crate::submitted::{LaterBySeat, note_verdicts, orders_in};
use crate::{
    EventLog, Judge, Notation, OrdersBySeat, Rules, Seat, Seats, Submissions, SubmittedOrder, Turn,
};

/// Something from outside the rules that moves a game on.
#[derive(Clone, Debug)]
pub enum Input<R: Rules> {
    /// The orders of a phase as they were given, illegal ones included.
    Orders(OrdersBySeat<R>),
    /// A throw or a draw.
    Chance(R::Chance),
    /// A file's throw or draw that this release cannot read. Its recorded result stands.
    UnknownChance(String),
    /// A seat leaves the game.
    Resignation {
        /// That seat.
        seat: Seat,
        /// What its agent did, if it forfeits.
        reason: Option<String>,
    },
    /// A new player takes over a seat.
    Replacement {
        /// That seat.
        seat: Seat,
        /// The player's [name](super::player_name), if it is known.
        name: Option<String>,
    },
    /// The game master changes the state.
    Edit {
        /// The changes in words; none if the state is replaced as a whole.
        changes: Vec<String>,
        /// The new state.
        state: Arc<R::State>,
    },
    /// The players agree to end the game.
    Agreement {
        /// A draw or a concession.
        by: EndedBy,
        /// Who wins or shares the draw.
        winners: Seats,
    },
}

impl<R: Notation> Input<R> {
    /// Typed orders, with their standard spelling as their words.
    pub fn orders(rules: &R, submissions: &Submissions<R::Order>) -> Self {
        let mut orders = OrdersBySeat::new();
        for (seat, order) in submissions.iter() {
            orders.get_or_default(seat).push(SubmittedOrder::from_order(rules, order.clone()));
        }
        Input::Orders(orders)
    }
}

impl<R: Rules> PartialEq for Input<R> {
    fn eq(&self, other: &Self) -> bool {
        use Input::*;
        match (self, other) {
            (Orders(one), Orders(other)) => one == other,
            (Chance(one), Chance(other)) => one == other,
            (UnknownChance(one), UnknownChance(other)) => one == other,
            (Resignation { seat, reason }, Resignation { seat: other, reason: other_reason }) => {
                seat == other && reason == other_reason
            }
            (Replacement { seat, name }, Replacement { seat: other, name: other_name }) => {
                seat == other && name == other_name
            }
            (Edit { changes, state }, Edit { changes: other, state: other_state }) => {
                changes == other && state == other_state
            }
            (Agreement { winners, .. }, Agreement { winners: other, .. }) => winners == other,
            _ => false,
        }
    }
}

/// An input that has been judged, together with any idle phases after it.
#[derive(Clone, Debug)]
pub struct Step<R: Rules> {
    pub(super) input: Input<R>,
    pub(super) before: Arc<R::State>,
    pub(super) after: Arc<R::State>,
    /// The orders that had been sent ahead by then, for an undo to bring back.
    pub(super) later: LaterBySeat<R>,
    pub(super) events: Arc<EventLog<R>>,
    /// How many of the events came before the idle phases.
    pub(super) own_events: usize,
    /// This release's own result, if `after` is another judge's.
    pub(super) overruled: Option<Arc<R::State>>,
    /// The step as a file had it, so that it is saved again unchanged. Only `file` looks at this.
    pub(super) as_read: Option<Arc<StepEntry>>,
}

impl<R: Notation> Step<R> {
    /// Judges an input. This is the only place where a record's state moves on.
    pub(super) fn judge(
        judge: &mut Judge<R>,
        before: Arc<R::State>,
        mut input: Input<R>,
    ) -> Result<Self, RecordError> {
        let rules = judge.rules().clone();
        let is_chance_due = rules.turn(&before) == Turn::Chance;
        let mut state = R::State::clone(&before);
        let mut events = EventLog::default();
        match &mut input {
            Input::Orders(orders) => {
                // An empty list is kept where it tells that a seat did not miss the phase.
                let due = roles_to_act(&rules, &before);
                orders.retain(|&seat, lines| !lines.is_empty() || due.contains(seat));
                if is_chance_due && (rules.optional_seats(&state).is_empty() || orders.len() > 1) {
                    return Err(RecordError::ChanceIsDue);
                }
                let mut submissions = Submissions::new();
                for (&seat, lines) in orders.iter() {
                    submissions.submit(seat, orders_in(lines));
                }
                let verdicts = judge.play(&mut state, &submissions, &mut events);
                for (&seat, lines) in orders.iter_mut() {
                    note_verdicts(&rules, &before, seat, lines, verdicts);
                }
            }
            Input::Chance(_) if !is_chance_due => return Err(RecordError::NoChanceIsDue(None)),
            Input::Chance(chance) => rules
                .apply_chance(&mut state, chance, &mut events)
                .map_err(|refusal| RecordError::ImpossibleChance(refusal.to_string()))?,
            Input::UnknownChance(text) => return Err(RecordError::UnreadableChance(text.clone())),
            Input::Resignation { seat, .. } => rules.resign(&mut state, *seat, &mut events),
            Input::Edit { state: edited, .. } => state.clone_from(edited),
            Input::Replacement { .. } | Input::Agreement { .. } => {}
        }
        let own_events = events.events().len();
        judge.skip_idle(&mut state, &mut events);
        let after = Arc::new(state);
        let events = Arc::new(events);
        let later = LaterBySeat::new();
        Ok(Step { input, before, after, later, events, own_events, overruled: None, as_read: None })
    }

    /// A step that changes nothing.
    pub(super) fn unjudged(before: Arc<R::State>, input: Input<R>) -> Self {
        let events = Arc::default();
        let after = before.clone();
        let later = LaterBySeat::new();
        Step { input, before, after, later, events, own_events: 0, overruled: None, as_read: None }
    }

    /// The same step with other words for its input, and without the file's.
    pub(super) fn with_input(&self, input: Input<R>) -> Self {
        Step {
            input,
            before: self.before.clone(),
            after: self.after.clone(),
            later: self.later.clone(),
            events: self.events.clone(),
            own_events: self.own_events,
            overruled: self.overruled.clone(),
            as_read: None,
        }
    }

    /// Lets another judge's result stand.
    pub(super) fn uphold(&mut self, judge: &mut Judge<R>, mut result: R::State) {
        judge.skip_idle(&mut result, &mut ());
        self.overruled = Some(std::mem::replace(&mut self.after, Arc::new(result)));
        self.as_read = None;
    }

    /// What was given. Each order has its verdict.
    pub fn input(&self) -> &Input<R> {
        &self.input
    }

    /// The orders that were given, if it is a step of orders.
    pub fn orders(&self) -> Option<&OrdersBySeat<R>> {
        if let Input::Orders(orders) = &self.input { Some(orders) } else { None }
    }

    /// Whether it is orders or chance, and no act of the game master's.
    pub fn is_play(&self) -> bool {
        self.orders().is_some() || self.is_chance()
    }

    pub(super) fn is_chance(&self) -> bool {
        matches!(self.input, Input::Chance(_) | Input::UnknownChance(_))
    }

    /// The state in which it was given.
    pub fn before(&self) -> &R::State {
        &self.before
    }

    /// The state that its [`events`](Step::events) lead to. The game goes on from there, unless the
    /// step is [upheld](super::Record::upheld).
    pub fn result(&self) -> &R::State {
        self.overruled.as_ref().unwrap_or(&self.after)
    }

    /// All that happened.
    pub fn events(&self) -> &EventLog<R> {
        &self.events
    }

    /// How many of the events the input itself caused. The rest are those of idle phases.
    pub fn own_event_count(&self) -> usize {
        self.own_events
    }

    /// Whether another step has the same input and the same result.
    pub(super) fn is_same(self: &Arc<Self>, other: &Arc<Self>) -> bool {
        Arc::ptr_eq(self, other) || (self.input == other.input && self.after == other.after)
    }
}
