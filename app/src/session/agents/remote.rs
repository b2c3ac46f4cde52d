//! Agents that know a game only by names and JSON: other programs, and functions in Python.

use std::sync::Arc;

use boardjudge_kernel::agent::TalkRound;
use boardjudge_kernel::runner::{Ending, Outcome};
use boardjudge_kernel::text::excerpt;
use boardjudge_kernel::{
    Agent, Call, Diagnostic, DiagnosticKind, EventLog, Failure, Observer, Record, Seat, Span,
};
use serde_json::{Value, json};

use super::Answer;
use super::memory::{Memory, Recollection};
use crate::session::orders::legal_orders;
use crate::session::overview::names;
use crate::session::{GameSupport, OpenGame, SearchOptions, wire};

/// More messages than this in one answer are a flood.
const MOST_MESSAGES: usize = 64;
const HOW_TO_ANSWER: &str =
    "answer with orders as text, a JSON list of them, or an object with `orders` and `messages`";
const HOW_TO_SEND: &str = "mend that, and send it again";

/// Makes an agent for one seat in one game.
pub type AgentFactory = Arc<dyn Fn() -> Box<dyn RemoteAgent> + Send + Sync>;

/// An agent that is asked first and answers later, so that several can think at once.
pub trait RemoteAgent {
    /// Takes a question.
    fn ask(&mut self, call: AgentCall);

    /// The answer to it.
    fn answer(&mut self) -> Result<Answer, Failure>;

    /// Learns that its part is over: the last state with the ending and the winners, or with `None`
    /// that it has forfeited.
    fn leave(&mut self, _end: Option<(AgentCall, Ending, Vec<String>)>) {}
}

/// A question to an agent.
pub struct AgentCall {
    /// The seat that is asked.
    pub seat: String,
    /// The phase.
    pub phase: String,
    /// The round, if this is a call to talk and not to order.
    pub talk_round: Option<TalkRound>,
    /// Whether nothing waits for the answer.
    pub is_optional: bool,
    /// Whether the last answer was set aside, and this is another try.
    pub is_retry: bool,
    /// A number that follows from the game's seed.
    pub seed: usize,
    /// What was wrong with the last answer.
    pub faults: Vec<wire::Fault>,
    /// What others have said since the last call.
    pub messages: Vec<wire::Message>,
    /// The parts that take time, and are worked out only if they are asked for.
    pub details: Box<dyn CallDetails>,
}

/// The larger parts of an [`AgentCall`].
pub trait CallDetails: Send + Sync {
    /// The position, as a game file has it.
    fn position(&self) -> Value;
    /// What is asked.
    fn question(&self) -> Value;
    /// The seat's legal orders.
    fn legal(&self) -> Vec<String>;
    /// What has happened since the last call.
    fn events(&self) -> Vec<Value>;
    /// The seat's messages so far, and the last results.
    fn recollect(&self) -> Recollection;
    /// A game that begins in this position.
    fn game(&self) -> OpenGame;
    /// What a search with these options would order for the seat.
    fn search(&self, options: SearchOptions) -> anyhow::Result<Vec<String>>;
}

/// A remote agent as the runner sees it.
pub(super) struct Remote<R: GameSupport> {
    rules: R,
    agent: Box<dyn RemoteAgent>,
    events: EventLog<R>,
    /// It is shared with the calls, and is copied only if the agent keeps one.
    memory: Arc<Memory<R>>,
    /// The seat that it has been asked for, until it answers.
    asked: Option<Seat>,
}

impl<R: GameSupport> Remote<R> {
    pub fn new(rules: &R, past: Option<&Arc<Record<R>>>, agent: Box<dyn RemoteAgent>) -> Self {
        let memory = Arc::new(Memory::new(past.cloned()));
        Remote { rules: rules.clone(), agent, events: EventLog::default(), memory, asked: None }
    }

    /// A call with no mail, which takes the events so far.
    fn call(&mut self, state: &R::State, seat: Seat) -> AgentCall {
        let rules = self.rules.clone();
        let events = Arc::new(std::mem::take(&mut self.events));
        Arc::make_mut(&mut self.memory).see(&rules, &events, state);
        AgentCall {
            seat: rules.seat_name(seat),
            phase: rules.write_phase(&rules.phase(state)),
            talk_round: None,
            is_optional: false,
            is_retry: false,
            seed: 0,
            faults: Vec::new(),
            messages: Vec::new(),
            details: Box::new(Details {
                rules,
                state: state.clone(),
                seat,
                events,
                memory: self.memory.clone(),
            }),
        }
    }
}

impl<R: GameSupport> Agent<R> for Remote<R> {
    fn prepare(&mut self, call: &mut Call<'_, R>) {
        Arc::make_mut(&mut self.memory).keep(&self.rules, call.messages());
        let mut asked = self.call(call.state(), call.seat());
        asked.talk_round = call.talk_round();
        asked.is_optional = call.is_optional();
        asked.is_retry = call.is_retry();
        asked.seed = call.rng().below(u32::MAX as usize);
        asked.faults = call.faults().iter().map(wire::Fault::from).collect();
        for message in call.messages() {
            asked.messages.push(wire::Message {
                from: self.rules.seat_name(message.from),
                to: names(&self.rules, message.to),
                text: message.text.clone(),
                phase: message.phase.clone(),
            });
        }
        self.agent.ask(asked);
        self.asked = Some(call.seat());
    }

    fn act(&mut self, call: &mut Call<'_, R>) -> Result<(), Failure> {
        if self.asked.is_none() {
            self.prepare(call);
        }
        self.asked = None;
        let Answer { orders, messages, unreadable } = self.agent.answer()?;
        call.write(&orders);
        let unreadable = unreadable.map(|fault| (fault, HOW_TO_ANSWER));
        let unsent = send(call, messages).into_iter().map(|fault| (fault, HOW_TO_SEND));
        for ((text, why), help) in unreadable.into_iter().chain(unsent) {
            let text = excerpt(&text);
            call.write_unreadable(
                &text,
                Diagnostic::new(DiagnosticKind::Unreadable, Span::whole(&text), why, help),
            );
        }
        if !call.messages_sent().is_empty() {
            Arc::make_mut(&mut self.memory).keep(&self.rules, call.messages_sent());
        }
        Ok(())
    }

    fn talks(&self) -> bool {
        true
    }

    fn watches(&self) -> bool {
        true
    }

    fn observe(&mut self, state: &R::State, event: &R::Event) -> Result<(), Failure> {
        self.events.observe(state, event.clone());
        Ok(())
    }

    fn leave(&mut self, state: &R::State, outcome: Option<&Outcome>) {
        let end = outcome.zip(self.rules.seats().lowest()).map(|(outcome, any_seat)| {
            (self.call(state, any_seat), outcome.ending, names(&self.rules, outcome.winners))
        });
        self.agent.leave(end);
    }
}

/// Returns the messages that cannot be sent, each with the reason.
fn send<R: GameSupport>(
    call: &mut Call<'_, R>,
    messages: Vec<(Option<Vec<String>>, String)>,
) -> Vec<(String, String)> {
    if let Some((_, text)) = messages.get(MOST_MESSAGES) {
        let why = format!("an answer may have at most {MOST_MESSAGES} messages, so none was sent");
        return vec![(text.clone(), why)];
    }
    let rules = call.rules();
    let seat = |name: &String| {
        let astray = || format!("a message is for {:?}, who is not at the table", excerpt(name));
        rules.find_seat(name).ok_or_else(astray)
    };
    let mut unsent = Vec::new();
    for (to, text) in messages {
        match to.map_or(Ok(rules.seats()), |names| names.iter().map(seat).collect()) {
            Ok(seats) => call.say(seats, text),
            Err(why) => unsent.push((text, why)),
        }
    }
    unsent
}

struct Details<R: GameSupport> {
    rules: R,
    state: R::State,
    seat: Seat,
    events: Arc<EventLog<R>>,
    memory: Arc<Memory<R>>,
}

impl<R: GameSupport> CallDetails for Details<R> {
    fn position(&self) -> Value {
        json!(self.rules.write_state(&self.state))
    }

    fn question(&self) -> Value {
        self.rules.question_json(&self.state)
    }

    fn legal(&self) -> Vec<String> {
        legal_orders(&self.rules, &self.state, self.seat.into())
            .pop()
            .map_or(Vec::new(), |(_, orders)| orders)
    }

    fn events(&self) -> Vec<Value> {
        self.rules.events_json(&self.events)
    }

    fn recollect(&self) -> Recollection {
        self.memory.recollect(&self.rules, self.seat)
    }

    fn game(&self) -> OpenGame {
        Record::starting_from(&self.rules, self.rules.state_to_play_on(&self.state)).into()
    }

    fn search(&self, options: SearchOptions) -> anyhow::Result<Vec<String>> {
        let orders = self.rules.choose(&self.state, self.seat, options)?;
        Ok(orders.iter().map(|order| self.rules.write_order(order)).collect())
    }
}
