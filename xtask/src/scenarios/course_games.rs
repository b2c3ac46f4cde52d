//! Whole games of the course's adjudicator, compared call for call.

use std::cell::RefCell;
use std::io::{BufRead, BufReader};
use std::{fs::File, path::Path};

use anyhow::{Context, Result, bail, ensure};
use boardjudge_monopoly::course::Adjudicator;
use boardjudge_monopoly::{Record, Throw};
use flate2::read::GzDecoder;
use rayon::prelude::*;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use super::scripted_agent::ScriptedAgent;
use crate::table::Table;
use crate::workspace::{Corpus, root};

/// A game as `testdata/course/games.jsonl.gz` has it.
#[derive(Deserialize)]
struct Game {
    id: u32,
    turn_limit: u32,
    dice: Vec<Throw>,
    decks: (Vec<usize>, Vec<usize>),
    calls: Vec<Call>,
    /// `None` if a bug of the original cuts the comparison short.
    end: Option<End>,
}

#[derive(Debug, Deserialize)]
struct Call {
    agent: u8,
    method: String,
    state: Value,
    answer: Value,
}

#[derive(Debug, PartialEq, Deserialize)]
struct End {
    winner: u8,
    reason: String,
    state: Value,
}

/// A game as the outside corpus has it.
#[derive(Deserialize)]
struct Trace {
    game: u32,
    turn_limit: u32,
    dice: Vec<(u8, u8)>,
    chance: Vec<usize>,
    community_chest: Vec<usize>,
    calls: Vec<(u8, String, Value, Value)>,
    r#final: End,
    bug: Option<Bug>,
    comparable_calls: usize,
}

#[derive(Deserialize)]
struct Bug {
    repaired_winner: Option<u8>,
}

impl From<Trace> for Game {
    fn from(trace: Trace) -> Game {
        let call = |(agent, method, mut state, answer): (u8, String, Value, Value)| {
            let method = match &*method {
                "getBSMTDecision" => "bsmt",
                "respondTrade" => "trade",
                "buyProperty" => "buy",
                "auctionProperty" => "bid",
                "jailDecision" => "jail",
                _ => "state",
            };
            // The original gives a trade's result the wrong phase, which is the state's fifth item.
            if method == "state" && state[4] == 0 {
                state[4] = 1.into();
            }
            Call { agent, method: method.into(), state, answer }
        };
        Game {
            id: trace.game,
            turn_limit: trace.turn_limit,
            dice: trace
                .dice
                .into_iter()
                .filter_map(|(first, second)| Throw::new(first, second))
                .collect(),
            decks: (trace.chance, trace.community_chest),
            calls: trace.calls.into_iter().take(trace.comparable_calls).map(call).collect(),
            end: match trace.bug {
                None => Some(trace.r#final),
                Some(bug) => bug.repaired_winner.map(|winner| End { winner, ..trace.r#final }),
            },
        }
    }
}

pub fn run(corpus: &Corpus, table: &mut Table) -> Result<()> {
    compare_all::<Game>("course games", &root().join("testdata/course/games.jsonl.gz"), table)?;
    let suite = "course games, all";
    if let Some(path) = corpus.find("monopoly/course-traces.jsonl.gz", suite, table) {
        compare_all::<Trace>(suite, &path, table)?;
    }
    Ok(())
}

fn compare_all<G: DeserializeOwned + Into<Game>>(
    suite: &str,
    path: &Path,
    table: &mut Table,
) -> Result<()> {
    let lines: Vec<_> =
        BufReader::new(GzDecoder::new(File::open(path)?)).lines().collect::<Result<_, _>>()?;
    let check = |line: &String| {
        let game: Game = serde_json::from_str::<G>(line)?.into();
        Ok((game.calls.len(), compare(&game).context(format!("game {}", game.id))))
    };
    let results: Vec<_> = lines.par_iter().map(check).collect::<Result<_>>()?;
    table.row(suite).note =
        format!("{} calls", results.iter().map(|(calls, _)| calls).sum::<usize>());
    for (_, result) in results {
        table.check(suite, result);
    }
    Ok(())
}

fn compare(game: &Game) -> Result<()> {
    let methods = RefCell::new(Vec::new());
    let answer = |method| {
        methods.borrow_mut().push(method);
        game.calls.get(methods.borrow().len() - 1).map_or(Value::Null, |call| call.answer.clone())
    };
    let adjudicator =
        Adjudicator::new().turn_limit(game.turn_limit).dice(game.dice.iter().copied());
    let ours = adjudicator
        .decks(game.decks.0.clone(), game.decks.1.clone())
        .run([&mut ScriptedAgent(answer), &mut ScriptedAgent(answer)])?;

    let mut calls = ours
        .history
        .iter()
        .zip(methods.take())
        .map(|((agent, state), method)| (*agent, method, state.to_json()));
    for (number, call) in game.calls.iter().enumerate() {
        let expected = (call.agent, &*call.method, call.state.clone());
        let found = calls.next();
        if found.as_ref() != Some(&expected) {
            let show = |(agent, method, state)| format!("{agent} {method} {state}");
            let found = found.map_or("none".into(), show);
            bail!("call {number}: expected\n{}\nfound\n{found}", show(expected));
        }
    }
    let Some(expected) = &game.end else { return Ok(()) };
    let end =
        End { winner: ours.winner, reason: ours.reason.to_string(), state: ours.state.to_json() };
    let more = calls.count();
    ensure!(
        end == *expected && more == 0,
        "expected {expected:?}, found {more} more calls and {end:?}"
    );
    // A game file must replay even the oddest of the course's requests. One game in eight is tried.
    if game.id.is_multiple_of(8) {
        let reloaded = Record::from_json(&ours.record.to_json())?;
        if let Some(step) = reloaded.upheld().next() {
            bail!("step {step} of its file is judged differently");
        }
    }
    Ok(())
}
