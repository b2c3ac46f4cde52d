//! A course game whose agents answer through Python.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use boardjudge::session::{Entrant, OpenGame};
use boardjudge_kernel::{Agent, Failure, Observer};
use boardjudge_monopoly::course::{
    Adjudicator, Contestant, CourseAgent, JailDecision, Mistake, Reading, RefusedAnswer, Request,
    State,
};
use boardjudge_monopoly::{Edition, Event, Flow, Position, Throw};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::convert::{Data, without_gil};
use crate::game::Game;

/// The `Terms` of `_protocol.py`.
#[derive(FromPyObject)]
pub struct Terms {
    turns: u32,
    seed: u64,
    dice: Option<Vec<[i64; 2]>>,
    chance: Vec<usize>,
    community_chest: Vec<usize>,
    names: Option<[String; 2]>,
}

/// The `Reply` of `_protocol.py`.
#[derive(Default, FromPyObject)]
struct Reply {
    answer: Option<String>,
    missed_limit: Option<f64>,
    crash: Option<String>,
}

/// What the two agents of a game share.
struct CourseGame {
    /// The `_Relay` of `_protocol.py`.
    relay: Py<PyAny>,
    edition: Edition,
    keeps_log: bool,
    /// The lines since the last call, each with the name of its section of the course's log.
    log: RefCell<Vec<(&'static str, String)>>,
    /// How many of the history's calls Python knows of.
    relayed: Cell<usize>,
    throws: RefCell<usize>,
    error: RefCell<Option<PyErr>>,
}

struct PythonAgent<'g> {
    game: &'g CourseGame,
    id: u8,
    mistake: Option<Mistake>,
    failure: Option<Failure>,
}

impl PythonAgent<'_> {
    /// `None` if there is no answer to read.
    fn ask(&mut self, method: &str, state: &State) -> Option<Value> {
        let CourseGame { relay, log, error, .. } = self.game;
        // Python knows of the calls that it has relayed, and a built-in agent's come after those.
        let unseen: Vec<_> = state.history[self.game.relayed.get()..]
            .iter()
            .map(|(id, tuple)| (id, tuple.to_json()))
            .collect();
        self.game.relayed.set(state.history.len() + 1);
        let call = (self.id, method, Data(state.to_json()), Data(unseen), log.take());
        let reply = Python::attach(|py| relay.call_method1(py, "ask", call)?.extract(py));
        let Reply { answer, missed_limit, crash } = reply.unwrap_or_else(|cause| {
            error.replace(Some(cause));
            Reply::default()
        });
        let late =
            |seconds| Failure::Late(Duration::try_from_secs_f64(seconds).unwrap_or_default());
        let interruption = error.borrow().is_some().then_some(Failure::Adjourned);
        self.failure = interruption.or(missed_limit.map(late)).or(crash.map(Failure::Broken));
        // What is not even JSON, such as a string with half a character, is an object of no use.
        answer.map(|json| json.parse().unwrap_or_else(|_| json!({})))
    }

    fn read<T: Default>(
        &mut self,
        method: &str,
        state: &State,
        read: fn(&Value) -> Reading<T>,
    ) -> T {
        let reading = self.ask(method, state).map_or(Ok(T::default()).into(), |it| read(&it));
        self.mistake = reading.mistake;
        reading.answer
    }
}

impl CourseAgent for PythonAgent<'_> {
    fn bsmt_decision(&mut self, state: &State) -> Option<Request> {
        self.read("getBSMTDecision", state, Reading::of_request)
    }

    fn respond_trade(&mut self, state: &State) -> bool {
        self.read("respondTrade", state, Reading::of_choice)
    }

    fn buy_property(&mut self, state: &State) -> bool {
        self.read("buyProperty", state, Reading::of_choice)
    }

    fn auction_property(&mut self, state: &State) -> u64 {
        self.read("auctionProperty", state, Reading::of_bid)
    }

    fn jail_decision(&mut self, state: &State) -> JailDecision {
        self.read("jailDecision", state, Reading::of_jail_decision)
    }

    fn receive_state(&mut self, state: &State) {
        self.ask("receiveState", state);
    }

    fn note_refusal(&mut self, refused: &RefusedAnswer) {
        let RefusedAnswer { turn, method, mistake, consequence, .. } = refused;
        let Mistake { rule, details, advice, .. } = mistake;
        let fields = (self.id, turn, method, rule, details, advice, consequence);
        let noted = Python::attach(|py| self.game.relay.call_method1(py, "note_refusal", fields));
        if let Err(cause) = noted {
            self.game.error.replace(Some(cause));
        }
    }

    fn mistake_of_form(&self) -> Option<Mistake> {
        self.mistake.clone()
    }

    fn failure(&self) -> Option<Failure> {
        self.failure.clone()
    }
}

impl Observer<Edition> for &CourseGame {
    fn observe(&mut self, position: &Position, event: Event) {
        *self.throws.borrow_mut() += usize::from(matches!(event, Event::Threw { .. }));
        let section = match (event, event.flow()) {
            _ if !self.keeps_log => return,
            (Event::TurnBegan { .. }, _) => "turn",
            _ if event.least_verbosity().is_none() => return,
            (Event::Moved { .. }, _) => "board",
            (Event::Bought { .. } | Event::Declined { .. }, _) => "buy",
            (Event::Paid { .. } | Event::Owes(_), _) | (_, Flow::Rent) => "pay",
            (_, Flow::Dice) => "dice",
            (_, Flow::Cards) => "cards",
            (_, Flow::Auctions) => "auction",
            (_, Flow::Jail) => "jail",
            (_, Flow::Game) => "win_condition",
            _ => "bstm",
        };
        self.log.borrow_mut().push((section, self.edition.narrate(position, &event)));
    }
}

impl Terms {
    fn adjudicator(self) -> Result<Adjudicator> {
        let mut adjudicator = Adjudicator::new()
            .turn_limit(self.turns)
            .time_limit(Duration::MAX)
            .seed(self.seed)
            .decks(self.chance, self.community_chest);
        if let Some([one, two]) = &self.names {
            adjudicator = adjudicator.players([one, two]);
        }
        if let Some(dice) = self.dice {
            let throw = |pair: [i64; 2]| {
                let [first, second] = pair.map(|die| u8::try_from(die).unwrap_or(0));
                Throw::new(first, second)
                    .with_context(|| format!("{pair:?} is no throw of two dice"))
            };
            adjudicator =
                adjudicator.dice(dice.into_iter().map(throw).collect::<Result<Vec<_>>>()?);
        }
        Ok(adjudicator)
    }
}

/// Plays a game, in which each seat has a built-in agent or else answers through `relay`. The GIL is held
/// only during those calls, so a built-in agent's thinking keeps no other game waiting.
#[pyfunction]
pub fn run_course(
    py: Python,
    relay: Py<PyAny>,
    terms: Terms,
    built_ins: [Option<String>; 2],
    keeps_log: bool,
) -> PyResult<(Data<Value>, Game)> {
    without_gil(py, || {
        let adjudicator = terms.adjudicator()?;
        let game = CourseGame {
            relay,
            edition: adjudicator.edition(),
            keeps_log,
            log: RefCell::default(),
            relayed: Cell::default(),
            throws: RefCell::default(),
            error: RefCell::default(),
        };
        let built_in = |name: &str| {
            Entrant::built_in(name.into(), None, name)?.agent(&game.edition, Duration::MAX, false)
        };
        let [first, second] = built_ins.map(|name| name.as_deref().map(built_in).transpose());
        let [mut first, mut second] = [first?, second?];
        let [mut one, mut two] =
            [1, 2].map(|id| PythonAgent { game: &game, id, mistake: None, failure: None });
        let contestants = [contestant(&mut first, &mut one), contestant(&mut second, &mut two)];
        let finished = adjudicator.run_among(contestants, &mut &game);
        if let Some(error) = game.error.take() {
            return Ok(Err(error));
        }
        let finished = finished.map_err(|error| anyhow!("{error}"))?;
        let end = json!({
            "winner": finished.winner,
            "reason": finished.reason.to_string(),
            "state": finished.state.to_json(),
            "outcome": finished.outcome,
            "news": game.log.take(),
            "throws": game.throws.take(),
        });
        Ok(Ok((Data(end), OpenGame::from(finished.record).into())))
    })?
}

fn contestant<'a>(
    built_in: &'a mut Option<Box<dyn Agent<Edition>>>,
    otherwise: &'a mut PythonAgent,
) -> Contestant<'a> {
    match built_in {
        Some(agent) => Contestant::Ordinary(&mut **agent),
        None => Contestant::Course(otherwise),
    }
}
