//! `boardjudge play`: one game.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};

use anyhow::{Result, ensure};
use boardjudge_kernel::record::game_of;
use boardjudge_kernel::runner::{Ending, Outcome};
use boardjudge_kernel::text::{counted, listing};
use boardjudge_kernel::tournament::Fixture;
use boardjudge_kernel::{Observer, Record};
use serde_json::{Value, json};

use crate::agents::Interruptible;
use crate::cli::Play;
use crate::game_file::with_record;
use crate::games::{Hosted, Narrator};
use crate::table::{self, NOTE, Table};
use crate::{Status, game_file};

pub(crate) fn run(args: &Play) -> Result<Status> {
    with_record!(table::start(&args.table)?, record => play(*record, args))
}

fn play<R: Hosted>(mut record: Record<R>, args: &Play) -> Result<Status> {
    let (table, entrants) = (Table::new(&record, &args.table, 0)?, &args.table.agent);
    let (rules, seats) = (&table.rules, table.seats.len());
    ensure!(
        entrants.len() <= seats,
        "{} agents are too many for one game with {seats} seats; try `boardjudge tournament`",
        entrants.len()
    );
    if let Some(path) = &args.out {
        // What agents have played can be played again, and the game that goes on is kept within.
        let goes_on = args
            .table
            .from
            .as_ref()
            .is_some_and(|from| same_file::is_same_file(from, path).unwrap_or(false));
        let was_played = |text: &str| {
            text.parse::<Value>().is_ok_and(|file| file["metadata"].get(NOTE).is_some())
        };
        game_file::check_target(path, |text| {
            game_of(text).is_ok() && (goes_on || was_played(text))
        })?;
    }
    let mut fixture = table.schedule.fixture(0);
    fixture.seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000);

    // A person is told the events with each question.
    let is_quiet =
        args.log.is_empty() && (args.json || entrants.iter().any(|entrant| entrant.is_human()));
    let out: Box<dyn Write> =
        if args.json { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
    let mut commentary =
        Commentary::<R> { log: (!is_quiet).then(|| rules.log(&args.log)).transpose()?, out };
    let outcome = table.runner()?.play_recorded(
        &mut record,
        &mut table.agents(&fixture, true)?,
        Interruptible::new(fixture.seed),
        &mut commentary,
    );
    commentary.flush();

    record.metadata_mut().insert(NOTE.into(), table.note(&fixture, &outcome));
    if let Some(path) = &args.out {
        game_file::write(path, &record.to_json())?;
    }
    let result = if args.json {
        format!("{}\n", to_json(&table, &fixture, record.state(), &outcome))
    } else {
        to_text(&table, &fixture, record.state(), &outcome)
    };
    io::stdout().write_all(result.as_bytes())?;
    Ok(Status::Done)
}

/// Writes the log as the game goes. Whether anybody reads it is no concern of the game.
struct Commentary<R: Hosted> {
    log: Option<R::Log>,
    out: Box<dyn Write>,
}

impl<R: Hosted> Commentary<R> {
    fn flush(&mut self) {
        if let Some(log) = &mut self.log {
            _ = self.out.write_all(log.take().as_bytes());
        }
    }
}

impl<R: Hosted> Observer<R> for Commentary<R> {
    fn observe(&mut self, state: &R::State, event: R::Event) {
        if self.log.as_ref().is_some_and(|log| log.is_ready(state)) {
            self.flush();
        }
        if let Some(log) = &mut self.log {
            log.observe(state, event);
        }
    }
}

pub(crate) fn to_json<R: Hosted>(
    table: &Table<R>,
    fixture: &Fixture,
    state: &R::State,
    outcome: &Outcome,
) -> Value {
    let rules = &table.rules;
    let seat = |(seat, &entrant): (_, &usize)| {
        let forfeit = outcome
            .forfeits
            .iter()
            .find(|forfeit| forfeit.seat == seat)
            .map(|forfeit| &forfeit.reason);
        json!({ "seat": rules.seat_name(seat), "agent": table.args.agent[entrant].to_string(), "score": rules.score(state, seat), "forfeit": forfeit })
    };
    json!({
        "game": R::GAME,
        "variant": rules.variant_name(),
        "seed": fixture.seed,
        "ending": outcome.ending,
        "turns": outcome.turns,
        "winner": outcome.winners.single().map(|seat| rules.seat_name(seat)),
        "winners": Value::from_iter(outcome.winners.iter().map(|seat| rules.seat_name(seat))),
        "seats": Value::from_iter(rules.seats().iter().zip(&fixture.entrants).map(seat)),
        "position": rules.write_state(state),
    })
}

fn to_text<R: Hosted>(
    table: &Table<R>,
    fixture: &Fixture,
    state: &R::State,
    outcome: &Outcome,
) -> String {
    let rules = &table.rules;
    let player = |seat| {
        let entrant = rules
            .seats()
            .iter()
            .zip(&fixture.entrants)
            .find(|&(known, _)| known == seat)
            .map(|(_, &entrant)| &table.args.agent[entrant]);
        format!(
            "{} ({})",
            rules.seat_name(seat),
            entrant.map(ToString::to_string).unwrap_or_default()
        )
    };
    let forfeits: String = outcome
        .forfeits
        .iter()
        .map(|forfeit| format!("{} forfeits: it {}.\n", player(forfeit.seat), forfeit.reason))
        .collect();
    let verdict = match (outcome.ending, outcome.winners.len()) {
        (Ending::Finished, 1) => {
            format!("{} wins", listing(outcome.winners.iter().map(player), "and"))
        }
        (Ending::Finished, 2..) => {
            format!("{} share the win", listing(outcome.winners.iter().map(player), "and"))
        }
        (Ending::Limit, _) => "The game is cut off, with no winner,".into(),
        (Ending::Adjourned, _) => "The game is adjourned".into(),
        _ => "The game ends with no winner".into(),
    };
    format!(
        "\n{}\n{forfeits}{verdict} after {} (seed {}).\n",
        rules.summary(state),
        counted(outcome.turns as usize, R::TURN),
        fixture.seed
    )
}
