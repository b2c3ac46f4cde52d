//! The part of a [view](super::View) that only a game with fog of war needs.

use std::sync::Arc;

use super::steps::Steps;
use super::{Audience, Input, Record, Step, View};
use crate::{EventLog, Notation, OrdersBySeat, Seats, SubmittedOrder};

/// What has been done about the fog of a game that [has any](crate::Rules::has_fog).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fog {
    /// Nothing yet. The states are the true ones, and reports are made from a view.
    NotApplied,
    /// The states are the true ones, and reports show them.
    Lifted,
    /// The states, orders and events are those that these seats saw.
    SeenBy(Seats),
}

impl<R: Notation> Record<R> {
    /// Whether fog keeps any of the board from an audience. It does from all but the game master,
    /// until the game has ended.
    pub fn is_fogged_for(&self, audience: Audience) -> bool {
        self.rules().has_fog() && !audience.is_game_master() && self.end().is_none()
    }

    /// For a [`View`] under fog: the seats whose sight it has. A spectator's has none.
    pub fn seen_by(&self) -> Option<Seats> {
        if let Fog::SeenBy(seats) = self.fog { Some(seats) } else { None }
    }

    /// The seats whose scores and turns it knows. That is all of them, except in a view under fog.
    pub fn known_seats(&self) -> Seats {
        self.seen_by().unwrap_or(self.rules().seats())
    }

    /// Everybody's view, if this record holds a board that its reports and pictures must not show.
    pub fn view_for_reports(&self) -> Option<View<R>> {
        let must_hide = self.fog == Fog::NotApplied && self.is_fogged_for(self.audience);
        must_hide.then(|| self.view(self.audience))
    }

    /// The same game, whose reports show the whole board.
    pub(super) fn with_fog_lifted(&self) -> Self {
        Record { fog: Fog::Lifted, ..self.clone() }
    }

    /// Takes out of a copy all that these seats did not see.
    pub(super) fn apply_fog(&mut self, seats: Seats) {
        let rules = self.rules().clone();
        self.start = Arc::new(rules.state_seen_by(&self.start, seats));
        let mut before = self.start.clone();
        for step in std::mem::replace(&mut self.steps, Steps::new()).iter() {
            let seen = step_seen_by(&rules, step, before, seats);
            before = seen.after.clone();
            self.steps.push(Arc::new(seen));
        }
        self.pending.retain(|&seat, _| seats.contains(seat));
        self.fog = Fog::SeenBy(seats);
    }

    /// For a view under fog: a game that begins where it stands. Its steps cannot be kept, since
    /// what was seen of the orders does not lead to what was seen of the results.
    pub(super) fn without_seen_steps(self) -> Self {
        let mut messages = self.messages.clone();
        for message in Arc::make_mut(&mut messages) {
            message.after_step = 0;
        }
        let named = |seat| Some((seat, self.player_name_at(seat, self.len())?));
        let seats = self.rules().seats().iter().filter(|_| R::HAS_ROLES);
        let first_players = seats.filter_map(named).collect();
        let begun =
            Record::starting_from(self.rules(), self.rules().state_to_play_on(self.state()));
        let Record { pending, later, metadata, limit, .. } = self;
        Record { pending, later, first_players, messages, metadata, limit, ..begun }
    }
}

/// `before` is what the seats saw when the step began.
fn step_seen_by<R: Notation>(
    rules: &R,
    step: &Step<R>,
    before: Arc<R::State>,
    seats: Seats,
) -> Step<R> {
    let seen = |state: &Arc<R::State>| Arc::new(rules.state_seen_by(state, seats));
    let [own, idle] = step.events.split_at(step.own_events);
    let mut events = EventLog::default();
    rules.show_events(&own, [step.before(), step.result()], seats, &mut events);
    let own_events = events.events().len();
    let input = match &step.input {
        Input::Orders(orders) => Input::Orders(orders_seen_by(rules, orders, &events, seats)),
        Input::Edit { state, .. } => Input::Edit { changes: Vec::new(), state: seen(state) },
        Input::Chance(_)
        | Input::UnknownChance(_)
        | Input::Resignation { .. }
        | Input::Replacement { .. }
        | Input::Agreement { .. } => step.input.clone(),
    };
    rules.show_events(&idle, [step.before(), step.result()], seats, &mut events);
    Step {
        input,
        before,
        after: seen(&step.after),
        later: step.later.clone(),
        events: Arc::new(events),
        own_events,
        overruled: step.overruled.as_ref().map(seen),
        as_read: None,
    }
}

/// The seats' own lines, and of the others' orders those that the events show.
fn orders_seen_by<R: Notation>(
    rules: &R,
    orders: &OrdersBySeat<R>,
    seen_events: &EventLog<R>,
    seats: Seats,
) -> OrdersBySeat<R> {
    let mut seen = orders.clone();
    seen.retain(|&seat, _| seats.contains(seat));
    for (seat, order) in seen_events.events().filter_map(|event| rules.order_shown_by(event)) {
        if !seats.contains(seat) {
            seen.get_or_default(seat).push(SubmittedOrder::from_order(rules, order));
        }
    }
    seen
}
