//! The course's scripted games, with the results that its adjudicator gives once its bugs are fixed.

use std::{collections::BTreeMap, fs};

use anyhow::Result;
use boardjudge_monopoly::course::Adjudicator;
use boardjudge_monopoly::{Log, Money, Throw, Verbosity};
use ron::extensions::Extensions;
use serde::Deserialize;
use serde_json::Value;

use super::scripted_agent::ScriptedAgent;
use crate::table::Table;
use crate::workspace::root;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    /// The original's bug that the case shows.
    mends: Option<String>,
    dice: String,
    decks: (Vec<usize>, Vec<usize>),
    /// By agent, method and the number of that call: the answer as JSON. Any other is `None`.
    answers: [BTreeMap<String, BTreeMap<usize, String>>; 2],
    expect: Facts,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Facts {
    winner: u8,
    reason: String,
    turn: u32,
    phase: u8,
    calls: usize,
    cash: [Money; 2],
    positions: [i8; 2],
    debts: [(u8, Money); 2],
    status: BTreeMap<usize, i8>,
}

/// Plays the cases, and returns their transcripts.
pub fn run(filter: Option<&str>, table: &mut Table) -> Result<Vec<String>> {
    let text = fs::read_to_string(root().join("testdata/course/scenarios.ron"))?;
    let cases: Vec<Case> = ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME)
        .from_str(&text)?;
    let mut transcripts = Vec::new();
    for case in &cases {
        if filter.is_some_and(|filter| filter != "course" && !case.name.contains(filter)) {
            continue;
        }
        let (facts, log) = play(case)?;
        let why = format!("{}: expected {:?}, found {facts:?}", case.name, case.expect);
        table.check_that("course scenarios", facts == case.expect, why);
        let mends = case.mends.as_ref().map(|bug| format!(" (mends {bug})")).unwrap_or_default();
        transcripts.push(format!("## {}{mends}\n{log}", case.name));
    }
    Ok(transcripts)
}

fn play(case: &Case) -> Result<(Facts, String)> {
    let dice = case.dice.split_whitespace().map(str::parse).collect::<Result<Vec<Throw>, _>>()?;
    let adjudicator =
        Adjudicator::new().dice(dice).decks(case.decks.0.clone(), case.decks.1.clone());
    let [mut one, mut two] = case.answers.each_ref().map(|answers| {
        let mut counts = BTreeMap::new();
        ScriptedAgent(move |method| {
            let number = *counts.entry(method).and_modify(|count| *count += 1).or_insert(0);
            let answer = answers.get(method).and_then(|answers| answers.get(&number));
            answer.map_or(Value::Null, |json| json.parse().expect("each answer is JSON"))
        })
    });
    let mut log = Log::new(&adjudicator.edition(), Verbosity::Brief);
    let game = adjudicator.run_observed([&mut one, &mut two], &mut log)?;
    let state = game.state;
    let facts = Facts {
        winner: game.winner,
        reason: game.reason.to_string(),
        turn: state.turn,
        phase: state.phase,
        calls: game.history.len(),
        cash: state.cash,
        positions: state.positions,
        debts: state.debts,
        status: state.status.into_iter().enumerate().filter(|&(_, status)| status != 0).collect(),
    };
    Ok((facts, log.take()))
}
