//! What a seat has heard, said and lately seen: the part of a prompt that the position does not give.

use std::sync::Arc;

use boardjudge_kernel::agent::Message;
use boardjudge_kernel::{EventLog, record::Step};
use boardjudge_kernel::{Record, Rules, Seat, Seats};
use serde::Serialize;
use serde_json::Value;

use crate::session::{GameSupport, overview, wire};

/// A seat's messages and the last results, without anybody else's secrets.
#[derive(Debug, Default, Serialize)]
pub struct Recollection {
    /// All that it has sent and received, the oldest first.
    pub messages: Vec<wire::Message>,
    /// What it has seen since the last phase with talk began. In a game without talk, the last events.
    pub events: Vec<Value>,
}

/// What a seat can recall of a recorded game.
pub(in crate::session) fn recollect<R: GameSupport>(game: &Record<R>, seat: Seat) -> Recollection {
    let view = game.view(Seats::from(seat));
    let mut plays: Vec<&Step<R>> = Vec::new();
    for step in (0..view.len()).rev().filter_map(|index| view.step(index)) {
        if step.is_play() {
            plays.push(step);
            if outdates_results(view.rules(), step.before()) {
                break;
            }
        }
    }
    let events = plays.iter().rev().flat_map(|step| view.rules().events_json(step.events()));
    Recollection { messages: overview::messages(&view), events: events.collect() }
}

/// Whether the results of this phase take the place of the earlier ones. A retreat's do not, since
/// it is the moves before it that the powers will talk about.
fn outdates_results<R: Rules>(rules: &R, state: &R::State) -> bool {
    !R::HAS_TALK || rules.is_talk_phase(state)
}

/// The same, gathered from an agent's calls, since a game among agents need not have a record.
#[derive(Clone)]
pub(super) struct Memory<R: GameSupport> {
    /// The game as it was when the agent sat down.
    past: Option<Arc<Record<R>>>,
    /// Whether the last results begin in that game.
    are_past_results_current: bool,
    messages: Vec<Arc<wire::Message>>,
    events: Vec<Arc<EventLog<R>>>,
    /// Whether the next events take the place of these.
    is_outdated_next: bool,
}

impl<R: GameSupport> Memory<R> {
    pub fn new(past: Option<Arc<Record<R>>>) -> Self {
        let is_outdated_next =
            past.as_ref().is_none_or(|past| outdates_results(past.rules(), past.state()));
        Memory {
            past,
            are_past_results_current: true,
            messages: Vec::new(),
            events: Vec::new(),
            is_outdated_next,
        }
    }

    /// Keeps the events that have led from the last call to this state.
    pub fn see(&mut self, rules: &R, events: &Arc<EventLog<R>>, state: &R::State) {
        if events.events().len() > 0 {
            if self.is_outdated_next {
                self.events.clear();
                self.are_past_results_current = false;
            }
            self.events.push(events.clone());
        }
        self.is_outdated_next = outdates_results(rules, state);
    }

    pub fn keep(&mut self, rules: &R, messages: &[Message]) {
        for message in messages {
            self.messages.push(Arc::new(wire::Message {
                from: rules.seat_name(message.from),
                to: message.addressees(rules),
                text: message.text.clone(),
                phase: message.phase.clone(),
            }));
        }
    }

    pub fn recollect(&self, rules: &R, seat: Seat) -> Recollection {
        let mut all = self.past.as_ref().map(|past| recollect(past, seat)).unwrap_or_default();
        if !self.are_past_results_current {
            all.events.clear();
        }
        all.events.extend(self.events.iter().flat_map(|events| rules.events_json(events)));
        all.messages.extend(self.messages.iter().map(|message| wire::Message::clone(message)));
        all
    }
}
