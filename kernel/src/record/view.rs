//! A game as one audience may see it. Secrets are removed only here, and in `fog` for this file.

use std::ops::Deref;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::{Input, Message, Record, Step, branch::Branch, fog::Fog};
use crate::submitted::LaterBySeat;
use crate::{Notation, OrdersBySeat, Rng, Seat, Seats, Span, SubmittedOrder};

/// The key in a record's metadata that names its scoring system. Everybody may see it.
pub const SCORING_KEY: &str = "scoring";

/// Whom something is made for. The default is [everybody](Audience::EVERYBODY).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Audience {
    /// The seats whose own secrets it sees.
    seats: Seats,
    sees_pending_orders: bool,
    is_game_master: bool,
}

impl Audience {
    /// Sees the orders that were judged, the [misorders](Notation::public_orders) among them and the
    /// public messages, and nothing else that a player wrote. Under [fog](crate::Rules::has_fog) it
    /// sees no order and none of the board, until the game has ended.
    pub const EVERYBODY: Audience =
        Audience { seats: Seats::NONE, sees_pending_orders: false, is_game_master: false };

    /// Sees all that the game file holds.
    pub const GAME_MASTER: Audience = Audience { is_game_master: true, ..Audience::EVERYBODY };

    /// Also sees every seat's pending orders, as they will be published once they are judged.
    #[must_use]
    pub fn with_pending_orders(self) -> Audience {
        Audience { sees_pending_orders: true, ..self }
    }

    /// Whether it sees anything that everybody does not.
    pub fn sees_secrets(self) -> bool {
        self != Audience::EVERYBODY
    }

    /// Whether it is some seats, and not everybody or the game master.
    pub fn is_seats(self) -> bool {
        !self.seats.is_empty()
    }

    /// The seats whose own secrets it sees. The game master is none of them.
    pub fn seats(self) -> Seats {
        self.seats
    }

    /// Whether it is the game master.
    pub fn is_game_master(self) -> bool {
        self.is_game_master
    }

    fn sees_all_of(self, seat: Seat) -> bool {
        self.is_game_master || self.seats.contains(seat)
    }
}

/// These seats also see all that they wrote themselves, and the messages that were sent to them.
/// Under fog, they see what any of them has in sight.
impl From<Seats> for Audience {
    fn from(seats: Seats) -> Audience {
        Audience { seats, ..Audience::EVERYBODY }
    }
}

/// A copy of a game without the secrets that its [`Audience`] may not see. Whatever is made from it
/// is safe to give to that audience.
#[derive(Debug)]
pub struct View<R: Notation> {
    record: Record<R>,
    submitted: Seats,
    missing: Seats,
    branches: Vec<(String, usize)>,
}

impl<R: Notation> View<R> {
    /// Whom it is for.
    pub fn audience(&self) -> Audience {
        self.record.audience
    }

    /// The seats that have submitted, whether or not their orders can be seen. Under fog this and
    /// [`missing`](View::missing) tell only of the audience's own seats.
    pub fn submitted(&self) -> Seats {
        self.submitted
    }

    /// The seats that are to act, and have not submitted.
    pub fn missing(&self) -> Seats {
        self.missing
    }

    /// For each [branch](Record::branches): what it is, and how many steps it has. The steps themselves
    /// may hold orders that are pending again, so no view has them.
    pub fn branches(&self) -> &[(String, usize)] {
        &self.branches
    }

    /// The copy as a game of its own, to be saved or played on. Under fog it has no past, and begins
    /// with what the audience now sees.
    pub fn into_record(self) -> Record<R> {
        if self.record.seen_by().is_some() {
            return self.record.without_seen_steps();
        }
        Record { audience: Audience::EVERYBODY, fog: Fog::NotApplied, ..self.record }
    }
}

impl<R: Notation> Deref for View<R> {
    type Target = Record<R>;

    fn deref(&self) -> &Record<R> {
        &self.record
    }
}

impl<R: Notation> Record<R> {
    /// The game as `audience` may see it.
    pub fn view(&self, audience: impl Into<Audience>) -> View<R> {
        let audience = audience.into();
        let steps = self.steps.iter().map(|step| self.step_seen(audience, step)).collect();
        let mut pending = OrdersBySeat::new();
        for (&seat, lines) in &self.pending {
            if audience.sees_all_of(seat) || audience.sees_pending_orders {
                let seen = self.lines_seen(audience, self.state(), seat, lines);
                // An empty list would say that the seat has submitted.
                if !seen.is_empty() || lines.is_empty() {
                    pending.insert(seat, seen);
                }
            }
        }
        let messages = self.messages.iter().filter(|message| self.hears(audience, message));
        let (metadata, start_as_read) = if audience.is_game_master {
            (self.metadata.clone(), self.start_as_read.clone())
        } else {
            // Without `start_as_read`, the copy's file is written from its types alone.
            (Arc::new(public_metadata(&self.metadata)), None)
        };
        // Every field is named, so that a new one is not copied until somebody has decided who sees it.
        let mut record = Record {
            judges: self.judges.clone(),
            start: self.start.clone(),
            start_as_read,
            steps,
            pending,
            later: later_seen(audience, &self.later),
            first_players: self.first_players.clone(),
            messages: Arc::new(messages.cloned().collect()),
            metadata,
            limit: self.limit,
            branches: Arc::default(),
            audience,
            fog: self.seen_by().map_or(Fog::Lifted, Fog::SeenBy),
        };
        if self.is_fogged_for(audience) {
            record.apply_fog(audience.seats & self.known_seats());
        }
        let summary = |branch: &Branch<R>| (branch.reason.clone(), branch.steps.len());
        let branches = self.branches.iter().map(summary).collect();
        let is_told = |seat: &Seat| record.seen_by().is_none_or(|seats| seats.contains(*seat));
        let submitted = self.submitted().iter().filter(is_told).collect();
        let missing = self.missing().iter().filter(is_told).collect();
        View { record, submitted, missing, branches }
    }

    /// The part of [`orders_at`](Record::orders_at) that a report may show: what everybody may see,
    /// unless this record is a [`View`] for somebody who may see more.
    pub fn reported_orders(&self, step: usize) -> Option<OrdersBySeat<R>> {
        if let Some(view) = self.view_for_reports() {
            return view.reported_orders(step);
        }
        if self.seen_by().is_some() {
            return self.orders_at(step).cloned();
        }
        Some(self.orders_seen(self.audience, self.state_at(step), self.orders_at(step)?))
    }

    fn step_seen(&self, audience: Audience, step: &Arc<Step<R>>) -> Arc<Step<R>> {
        if audience.is_game_master {
            return step.clone();
        }
        let input = match &step.input {
            Input::Orders(orders) => {
                Input::Orders(self.orders_seen(audience, &step.before, orders))
            }
            // The reason for a forfeit can quote the agent.
            Input::Resignation { seat, .. } if !audience.sees_all_of(*seat) => {
                Input::Resignation { seat: *seat, reason: None }
            }
            Input::Resignation { .. }
            | Input::Replacement { .. }
            | Input::Chance(_)
            | Input::UnknownChance(_)
            | Input::Edit { .. }
            | Input::Agreement { .. } => {
                if step.later.is_empty() {
                    return step.clone();
                }
                step.input.clone()
            }
        };
        let mut seen = step.with_input(input);
        seen.later = later_seen(audience, &step.later);
        Arc::new(seen)
    }

    fn orders_seen(
        &self,
        audience: Audience,
        state: &R::State,
        orders: &OrdersBySeat<R>,
    ) -> OrdersBySeat<R> {
        let mut seen = OrdersBySeat::new();
        for (&seat, lines) in orders {
            let own = self.lines_seen(audience, state, seat, lines);
            // An empty list would say that the seat had submitted.
            if !own.is_empty() || lines.is_empty() {
                seen.insert(seat, own);
            }
        }
        seen
    }

    fn lines_seen(
        &self,
        audience: Audience,
        state: &R::State,
        seat: Seat,
        lines: &[SubmittedOrder<R>],
    ) -> Vec<SubmittedOrder<R>> {
        if audience.sees_all_of(seat) {
            return lines.to_vec();
        }
        // Under fog, the events tell which of the others' orders are seen.
        if self.is_fogged_for(audience) {
            return Vec::new();
        }
        let mut public = self.rules().public_orders(state, seat, lines);
        // Where an order stood would tell how much else its writer had to say.
        for line in &mut public {
            line.span = Span::whole(&line.text);
            if let Some(diagnostic) = &mut line.diagnostic {
                diagnostic.span = line.span;
            }
        }
        public
    }

    fn hears(&self, audience: Audience, message: &Message) -> bool {
        let is_in_audience = |name: &String| {
            self.rules().find_seat(name).is_some_and(|seat| audience.seats.contains(seat))
        };
        audience.is_game_master
            || message.to.is_empty()
            || is_in_audience(&message.from)
            || message.to.iter().any(is_in_audience)
    }
}

fn later_seen<R: Notation>(audience: Audience, later: &LaterBySeat<R>) -> LaterBySeat<R> {
    let mut seen = later.clone();
    seen.retain(|&seat, _| audience.sees_all_of(seat));
    seen
}

/// What a copy needs in order to be known and played on. The rest is the game master's.
fn public_metadata(metadata: &Map<String, Value>) -> Map<String, Value> {
    let mut public = Map::new();
    if let Some(id) = metadata.get("id") {
        public.insert("id".into(), id.clone());
    }
    if let Some(system) = metadata.get(SCORING_KEY).filter(|system| system.is_string()) {
        public.insert(SCORING_KEY.into(), system.clone());
    }
    // The game's own seed would foretell its dice. This one tells no more of it than a few throws do.
    if let Some(seed) = metadata.get("seed").and_then(Value::as_u64) {
        let mut rng = Rng::seeded(Rng::derive_seed(seed, u64::MAX));
        public.insert("seed".into(), rng.below(u32::MAX as usize).into());
    }
    public
}
