//! A game as one audience may see it. This is the only place where secrets are removed.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::file::StepEntry;
use super::{Archive, Record, Said, Written};
use crate::{Rng, Seat, Seats};

/// Whom something is made for. The default is [everybody](Audience::EVERYBODY).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Audience {
    /// The seats whose own secrets it sees.
    seats: Seats,
    sees_pending_orders: bool,
    is_game_master: bool,
}

impl Audience {
    /// Sees the orders that were judged, the [misorders](Archive::public_orders) among them and the
    /// public messages, and nothing else that a player wrote.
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

    fn sees_all_of(self, seat: Seat) -> bool {
        self.is_game_master || self.seats.contains(seat)
    }
}

/// These seats also see all that they wrote themselves, and the messages that were sent to them.
impl From<Seats> for Audience {
    fn from(seats: Seats) -> Audience {
        Audience { seats, ..Audience::EVERYBODY }
    }
}

/// A copy of a game without the secrets that its [`Audience`] may not see. Whatever is made from it
/// is safe to give to that audience.
#[derive(Clone, Debug)]
pub struct View<R: Archive> {
    record: Record<R>,
    submitted: Seats,
    missing: Seats,
    cut_offs: Vec<(String, usize)>,
}

impl<R: Archive> View<R> {
    /// Whom it is for.
    pub fn audience(&self) -> Audience {
        self.record.audience
    }

    /// The seats that have submitted, whether or not their orders can be seen.
    pub fn submitted(&self) -> Seats {
        self.submitted
    }

    /// The seats that are to act, and have not submitted.
    pub fn missing(&self) -> Seats {
        self.missing
    }

    /// For each course that was cut off: what it is, and how many steps it has. The steps themselves
    /// may hold orders that are pending again, so no view has them.
    pub fn cut_offs(&self) -> &[(String, usize)] {
        &self.cut_offs
    }

    /// The copy as a game of its own, to be saved or played on.
    pub fn into_record(self) -> Record<R> {
        Record { audience: Audience::EVERYBODY, ..self.record }
    }
}

impl<R: Archive> Deref for View<R> {
    type Target = Record<R>;

    fn deref(&self) -> &Record<R> {
        &self.record
    }
}

impl<R: Archive> Record<R> {
    /// The game as `audience` may see it.
    pub fn view(&self, audience: impl Into<Audience>) -> View<R> {
        let audience = audience.into();
        let mut steps = self.steps.clone();
        for step in &mut steps {
            if let Some(entry) = self.entry_without_secrets(audience, &step.before, &step.entry) {
                step.entry = Arc::new(entry);
            }
        }
        let mut pending = BTreeMap::new();
        for (&seat, orders) in &self.pending {
            if audience.sees_all_of(seat) || audience.sees_pending_orders {
                let seen = self.orders_seen(audience, self.state(), seat, orders);
                // An empty list would say that the seat has submitted.
                if !seen.is_empty() || orders.is_empty() {
                    pending.insert(seat, seen);
                }
            }
        }
        let metadata = if audience.is_game_master {
            self.metadata.clone()
        } else {
            public_metadata(&self.metadata)
        };
        let messages = self.messages.iter().filter(|said| self.hears(audience, said));

        // Every field is named, so that a new one is not copied until somebody has decided who sees it.
        let record = Record {
            history: self.history.clone(),
            steps,
            start: self.start.clone(),
            position: self.position.clone(),
            pending,
            messages: messages.cloned().collect(),
            metadata,
            limit: self.limit,
            cut_offs: Vec::new(),
            audience,
        };
        let cut_offs = self.cut_offs.iter().map(|cut| (cut.reason.clone(), cut.step_count()));
        View {
            record,
            submitted: self.submitted(),
            missing: self.missing(),
            cut_offs: cut_offs.collect(),
        }
    }

    /// The part of [`orders_at`](Record::orders_at) that a report may show: what everybody may see,
    /// unless this record is a [`View`] for somebody who may see more.
    pub fn reported_orders(&self, step: usize) -> Option<Vec<(Seat, Vec<Written>)>> {
        let state = self.state_at(step);
        let mut reported = Vec::new();
        for (seat, orders) in self.orders_at(step)? {
            let seen = self.orders_seen(self.audience, state, seat, orders);
            if !seen.is_empty() {
                reported.push((seat, seen));
            }
        }
        Some(reported)
    }

    fn orders_seen(
        &self,
        audience: Audience,
        state: &R::State,
        seat: Seat,
        orders: &[Written],
    ) -> Vec<Written> {
        if audience.sees_all_of(seat) || orders.iter().all(Written::is_plain) {
            orders.to_vec()
        } else {
            self.rules().public_orders(state, seat, orders)
        }
    }

    /// `None` if the entry has nothing to remove.
    fn entry_without_secrets(
        &self,
        audience: Audience,
        state: &R::State,
        entry: &StepEntry,
    ) -> Option<StepEntry> {
        let mut written = entry.orders.iter().flat_map(BTreeMap::values).flatten();
        if entry.reason.is_none() && written.all(Written::is_plain) {
            return None;
        }
        let mut entry = entry.clone();
        if let Some(by_seat) = &mut entry.orders {
            by_seat.retain(|name, orders| {
                let Some(seat) = self.rules().find_seat(name) else { return false };
                *orders = self.orders_seen(audience, state, seat, orders);
                !orders.is_empty()
            });
        }
        // The reason for a forfeit can quote the agent.
        if !entry.resigns.as_ref().is_some_and(|name| self.is_among(audience, name)) {
            entry.reason = None;
        }
        Some(entry)
    }

    fn hears(&self, audience: Audience, said: &Said) -> bool {
        said.to.is_empty()
            || self.is_among(audience, &said.from)
            || said.to.iter().any(|name| self.is_among(audience, name))
    }

    fn is_among(&self, audience: Audience, name: &str) -> bool {
        audience.is_game_master
            || self.rules().find_seat(name).is_some_and(|seat| audience.seats.contains(seat))
    }
}

/// What a copy needs in order to be known and played on. The rest is the game master's.
fn public_metadata(metadata: &Map<String, Value>) -> Map<String, Value> {
    let mut public = Map::new();
    if let Some(id) = metadata.get("id") {
        public.insert("id".into(), id.clone());
    }
    // The game's own seed would foretell its dice. This one tells no more of it than a few throws do.
    if let Some(seed) = metadata.get("seed").and_then(Value::as_u64) {
        let mut rng = Rng::seeded(Rng::branch_seed(seed, u64::MAX));
        public.insert("seed".into(), rng.below(u32::MAX as usize).into());
    }
    public
}
