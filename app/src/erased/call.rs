//! Agents that know the games only by names and JSON.

use std::sync::Arc;

use boardjudge_kernel::{Agent, Failure, Observer, Record, Seat, Seats};
use serde_json::{Value, json};

use super::Game;
use crate::games::{Hosted, Narrator, legal_orders, seat_called};
use crate::master::faults_json;

/// Makes an agent for one seat in one game.
pub type Guest = Arc<dyn Fn() -> Act + Send + Sync>;

type Act = Box<dyn FnMut(Box<dyn Call>) -> Result<Answer, Failure>>;

/// A question to an agent. Its parts are worked out only if they are asked for.
pub trait Call: Send + Sync {
    /// Null if there is no such part.
    fn fact(&self, name: &str) -> Value;

    /// A game that begins in the call's position.
    fn game(&self) -> Game;
}

#[derive(Debug)]
pub struct Answer {
    pub orders: String,
    /// To whom, or with no name to everybody, and what.
    pub messages: Vec<(Vec<String>, String)>,
}

pub(crate) struct Hosting<R: Hosted> {
    act: Act,
    events: Vec<(R::State, R::Event)>,
}

impl<R: Hosted> Hosting<R> {
    pub fn new(guest: &Guest) -> Self {
        Hosting { act: guest(), events: Vec::new() }
    }
}

struct Snapshot<R: Hosted> {
    rules: R,
    state: R::State,
    seat: Seat,
    seed: usize,
    is_optional: bool,
    is_retry: bool,
    faults: Value,
    messages: Value,
    events: Vec<(R::State, R::Event)>,
}

impl<R: Hosted> Agent<R> for Hosting<R> {
    fn act(&mut self, call: &mut boardjudge_kernel::Call<'_, R>) -> Result<(), Failure> {
        let rules = call.rules();
        let phase = || rules.write_phase(&rules.phase(call.state()));
        let names = |seats: Seats| Vec::from_iter(seats.iter().map(|seat| rules.seat_name(seat)));
        let messages = call
            .messages()
            .iter()
            .map(|it| json!([rules.seat_name(it.from), names(it.to), it.text, phase()]));
        let snapshot = Snapshot {
            rules: rules.clone(),
            state: call.state().clone(),
            seat: call.seat(),
            is_optional: call.is_optional(),
            is_retry: call.is_retry(),
            faults: faults_json(call.faults()),
            messages: messages.collect(),
            events: std::mem::take(&mut self.events),
            seed: call.rng().below(u32::MAX as usize),
        };
        let Answer { orders, messages } = (self.act)(Box::new(snapshot))?;
        call.write(&orders);
        for (to, text) in messages {
            let to =
                to.iter().map(|name| seat_called(rules, name)).collect::<anyhow::Result<Seats>>();
            let to =
                to.map_err(|error| Failure::Broken(format!("sent a message astray: {error}")))?;
            call.say(if to.is_empty() { rules.seats() } else { to }, text);
        }
        Ok(())
    }

    fn watches(&self) -> bool {
        true
    }

    fn observe(&mut self, state: &R::State, event: &R::Event) -> Result<(), Failure> {
        self.events.push((state.clone(), event.clone()));
        Ok(())
    }
}

impl<R: Hosted> Call for Snapshot<R> {
    fn fact(&self, name: &str) -> Value {
        let Snapshot { rules, state, seat, .. } = self;
        match name {
            "seat" => rules.seat_name(*seat).into(),
            "phase" => rules.write_phase(&rules.phase(state)).into(),
            "position" => json!(rules.write_state(state)),
            "question" => rules.question(state),
            "legal" => legal_orders(rules, state, (*seat).into())
                .into_iter()
                .flat_map(|(_, orders)| orders)
                .collect(),
            "seed" => self.seed.into(),
            "optional" => self.is_optional.into(),
            "retry" => self.is_retry.into(),
            "faults" => self.faults.clone(),
            "messages" => self.messages.clone(),
            "events" => {
                let mut chronicle = rules.chronicle();
                self.events
                    .iter()
                    .for_each(|(state, event)| chronicle.observe(state, event.clone()));
                chronicle.take().into()
            }
            _ => Value::Null,
        }
    }

    fn game(&self) -> Game {
        Record::starting_from(&self.rules, self.state.clone()).into()
    }
}
