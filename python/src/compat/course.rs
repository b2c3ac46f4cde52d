//! A course game in which one Python function answers for both agents.

use std::cell::RefCell;
use std::time::Duration;

use anyhow::Context;
use boardjudge::session::OpenGame;
use boardjudge_kernel::Observer;
use boardjudge_monopoly::course::{
    Adjudicator, CourseAgent, JailDecision, Request, State, whole_number,
};
use boardjudge_monopoly::{Edition, Event, Flow, Position, Throw};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::convert::{Data, JudgeError, exception};
use crate::game::Game;

/// What the two agents of a game share.
struct CourseGame<'py> {
    /// A Python function that takes an agent's id, a method's name, a state and the new log lines.
    /// It returns the answer as JSON, or `None` if none came in time.
    ask: Bound<'py, PyAny>,
    edition: Edition,
    /// The lines since the last call, each with the name of its section of the course's log.
    log: RefCell<Vec<(&'static str, String)>>,
    throws: RefCell<usize>,
    error: RefCell<Option<PyErr>>,
}

struct PythonAgent<'g, 'py> {
    game: &'g CourseGame<'py>,
    id: u8,
    is_late: bool,
}

impl PythonAgent<'_, '_> {
    fn ask(&mut self, method: &str, state: &State) -> Value {
        let CourseGame { ask, log, error, .. } = self.game;
        let answer = ask
            .call1((self.id, method, Data(state.to_json()), log.take()))
            .and_then(|answer| answer.extract::<Option<String>>());
        let answer = answer.unwrap_or_else(|cause| {
            error.replace(Some(cause));
            None
        });
        self.is_late = answer.is_none();
        answer.and_then(|json| json.parse().ok()).unwrap_or_default()
    }
}

impl CourseAgent for PythonAgent<'_, '_> {
    fn bsmt_decision(&mut self, state: &State) -> Option<Request> {
        Request::from_json(&self.ask("getBSMTDecision", state))
    }

    fn respond_trade(&mut self, state: &State) -> bool {
        self.ask("respondTrade", state) == true
    }

    fn buy_property(&mut self, state: &State) -> bool {
        self.ask("buyProperty", state) == true
    }

    fn auction_property(&mut self, state: &State) -> u64 {
        whole_number(&self.ask("auctionProperty", state))
    }

    fn jail_decision(&mut self, state: &State) -> JailDecision {
        JailDecision::from_json(&self.ask("jailDecision", state))
    }

    fn receive_state(&mut self, state: &State) {
        self.ask("receiveState", state);
    }

    fn is_late(&self) -> bool {
        self.is_late
    }
}

impl Observer<Edition> for &CourseGame<'_> {
    fn observe(&mut self, position: &Position, event: Event) {
        *self.throws.borrow_mut() += usize::from(matches!(event, Event::Threw { .. }));
        let section = match (event, event.flow()) {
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

#[pyfunction]
pub fn run_course(
    ask: Bound<PyAny>,
    turn_limit: u32,
    seed: u64,
    dice: Option<Vec<[i64; 2]>>,
    chance: Vec<usize>,
    community_chest: Vec<usize>,
) -> PyResult<(Data<Value>, Game)> {
    let mut adjudicator = Adjudicator::new()
        .turn_limit(turn_limit)
        .time_limit(Duration::MAX)
        .seed(seed)
        .decks(chance, community_chest);
    if let Some(dice) = dice {
        let throw = |pair: [i64; 2]| {
            let [first, second] = pair.map(|die| u8::try_from(die).unwrap_or(0));
            Throw::new(first, second)
                .with_context(|| format!("{pair:?} is no throw of two dice"))
                .map_err(exception)
        };
        adjudicator = adjudicator.dice(dice.into_iter().map(throw).collect::<PyResult<Vec<_>>>()?);
    }
    let game = CourseGame {
        ask,
        edition: adjudicator.edition(),
        log: RefCell::default(),
        throws: RefCell::default(),
        error: RefCell::default(),
    };
    let [mut one, mut two] = [1, 2].map(|id| PythonAgent { game: &game, id, is_late: false });
    let finished = adjudicator.run_observed([&mut one, &mut two], &mut &game);
    if let Some(error) = game.error.take() {
        return Err(error);
    }
    let finished = finished.map_err(|error| JudgeError::new_err(error.to_string()))?;
    let end = json!({
        "winner": finished.winner,
        "reason": finished.reason.to_string(),
        "state": finished.state.to_json(),
        "news": game.log.take(),
        "throws": game.throws.take(),
    });
    Ok((Data(end), OpenGame::from(finished.record).into()))
}
