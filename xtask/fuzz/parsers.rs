//! One target for all parsers, so that it is built once. `$PARSER` names the one to feed.

#![no_main]

#[path = "../../app/src/session/agents/answer.rs"]
#[expect(dead_code, reason = "only an answer's orders are played")]
mod answer;

use std::{env, io, sync::LazyLock};

use boardjudge_diplomacy::formats::SavedGame;
use boardjudge_diplomacy::formats::{GodipService, import_map, to_saved_game};
use boardjudge_diplomacy::{Atlas, PostedResults, Request, Sheet, Variant};
use boardjudge_kernel::agent::Random;
use boardjudge_kernel::record::SubmitOptions;
use boardjudge_kernel::{Agent, Call, Failure, Notation, Record, Reporting, Runner, Seats, laws};
use boardjudge_monopoly::{Edition, Scenario, course};

static PARSER: LazyLock<String> = LazyLock::new(|| env::var("PARSER").expect("set $PARSER"));
static EUROPE: LazyLock<Variant> = LazyLock::new(Variant::classical);
static US: LazyLock<Edition> = LazyLock::new(Edition::us);
static PURE: LazyLock<Variant> = LazyLock::new(|| Variant::built_in("pure").unwrap());
static GODIP: LazyLock<GodipService> = LazyLock::new(|| GodipService::new(&EUROPE));

libfuzzer_sys::fuzz_target!(|text: &str| feed(text));

fn feed(text: &str) {
    let europe = &*EUROPE;
    match &**PARSER {
        "orders" => {
            type_in(europe, text);
            type_in(&*US, text);
        }
        "sheet" => {
            let sheets = [Sheet::read(europe, text), Sheet::read_inferring_units(europe, text)];
            for sheet in sheets.into_iter().flatten() {
                _ = sheet.judge().to_string();
            }
            _ = PostedResults::judge(europe, text);
        }
        "request" => {
            if let Ok(request) = serde_json::from_str::<Request>(text)
                && let Ok(report) = request.judge(europe)
            {
                _ = report.answer();
            }
        }
        "variant" => variant(text),
        "edition" => {
            if let Ok(edition) = Edition::from_ron(text) {
                play(&edition);
            }
        }
        "map" => {
            if let Ok(ron) = import_map("Map", "map", |_| Ok(text.into())) {
                variant(&ron);
            }
        }
        "game" => {
            if let Ok(game) = Record::<Variant>::from_json(text) {
                play_on(game);
            }
            if let Ok(game) = Record::<Edition>::from_json(text) {
                play_on(game);
            }
        }
        "record" => {
            let games = [SavedGame::from_json(text), SavedGame::from_godip(text, europe)];
            for game in games.into_iter().flatten() {
                _ = game.replay(europe);
                if let Ok(record) = game.to_record(europe) {
                    _ = to_saved_game(&record, Seats::NONE);
                }
            }
        }
        "godip" => _ = GODIP.resolve(text.as_bytes(), text.len().is_multiple_of(2)),
        "agent" => {
            play_script(europe, text, 2);
            play_script(&*US, text, 8);
        }
        "svg" => {
            if let Ok(atlas) = Atlas::from_svg(&PURE, text) {
                _ = atlas.position(PURE.start()).to_svg();
            }
        }
        "scenario" => {
            for scenario in Scenario::read_all(text).into_iter().flatten() {
                if let Ok(edition) = scenario.edition() {
                    _ = scenario.run(&edition, Default::default());
                }
            }
            _ = course::read_history(&US, text);
        }
        other => panic!("no parser is called {other}"),
    }
}

fn variant(text: &str) {
    let no_file = |_: &str| Err(io::ErrorKind::NotFound.into());
    _ = Variant::check_ron(text, no_file);
    if let Ok(variant) = Variant::from_ron(text) {
        play(&variant);
    }
}

fn play<R: Reporting>(rules: &R) {
    laws::check(rules, 1, 12).unwrap();
    play_on(Record::new(rules));
}

/// Plays a little, and checks that the file holds the game.
fn play_on<R: Reporting>(mut game: Record<R>) {
    let rules = game.rules().clone();
    let mut agents = vec![Random; rules.seats().len()];
    _ = game.report(0..game.len());
    _ = game.clone().restore_branch(0);
    _ = game.clone().undo_to(0);
    Runner::new(&rules).max_turns(3).play_recorded(&mut game, &mut agents, 1, &mut ());
    assert_eq!(Record::<R>::from_json(&game.to_json()).unwrap().state(), game.state());
}

/// Each paragraph is tried as a throw, as edits, as orders and as something to explain.
fn type_in<R: Reporting>(rules: &R, text: &str) {
    let mut game = Record::new(rules);
    for part in text.split("\n\n").take(12) {
        let lines: Vec<_> = part.lines().collect();
        if game.throw(part).is_err() && game.edit(&lines).is_err() {
            _ = game.submit_all(part, SubmitOptions::default());
            _ = game.judge(&mut ());
        }
        _ = game.explain(None, Some(part));
    }
    _ = game.report(0..game.len());
}

/// Answers each call with the next line of a text, as an agent's program would.
struct ScriptedAgent<'t>(std::iter::Cycle<std::str::Split<'t, char>>);

impl<R: Notation> Agent<R> for ScriptedAgent<'_> {
    fn act(&mut self, call: &mut Call<'_, R>) -> Result<(), Failure> {
        if let Ok(answer) = answer::read(self.0.next().unwrap_or("")) {
            call.write(&answer.orders);
        }
        Ok(())
    }
}

fn play_script<R: Notation>(rules: &R, text: &str, turns: u32) {
    let agent = |_| ScriptedAgent(text.split('\n').cycle());
    let mut agents: Vec<_> = rules.seats().iter().map(agent).collect();
    Runner::new(rules).max_turns(turns).play(&mut rules.start(), &mut agents, 1, &mut ());
}
