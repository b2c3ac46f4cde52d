//! `boardjudge play`: one game.

mod autosave;

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};

use anyhow::{Result, ensure};
use boardjudge_kernel::runner::{Ending, Outcome};
use boardjudge_kernel::text::{counted, listing};
use boardjudge_kernel::tournament::Fixture;
use boardjudge_kernel::{Observer, Record, Seats};
use serde_json::{Value, json};

use self::autosave::Autosave;
use crate::agents::{Entrant, Interruptible};
use crate::cli::Play;
use crate::game_file::{Origin, with_record};
use crate::games::{Hosted, Narrator};
use crate::storage::Output;
use crate::table::{self, NOTE, Table};
use crate::{Status, output};

pub(crate) fn run(args: &Play) -> Result<Status> {
    let (start, origin) = table::start(&args.table)?;
    with_record!(start, record => play(*record, &origin, args))
}

fn play<R: Hosted>(mut record: Record<R>, origin: &Origin, args: &Play) -> Result<Status> {
    let (table, entrants) = (Table::new(&record, &args.table, 0)?, &args.table.agent);
    let (rules, seats) = (&table.rules, table.seats.len());
    ensure!(
        entrants.len() <= seats,
        "{} agents are too many for one game with {seats} seats; try `boardjudge tournament`",
        entrants.len()
    );
    let mut autosave =
        args.out.as_deref().map(|path| Autosave::new(path, &record, origin)).transpose()?;
    let mut fixture = table.schedule.fixture(0);
    fixture.seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000);

    // A person is told the events with each question.
    let is_quiet =
        args.log.is_empty() && (args.json || entrants.iter().any(|entrant| entrant.is_human()));
    let out: Box<dyn Write> =
        if args.json { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
    let mut commentary =
        Commentary::<R> { log: (!is_quiet).then(|| rules.log(&args.log)).transpose()?, out };
    let seats_of = |is_kind: fn(&Entrant) -> bool| -> Seats {
        let seated = rules.seats().iter().zip(&fixture.entrants);
        seated.filter(|&(_, &entrant)| is_kind(&entrants[entrant])).map(|(seat, _)| seat).collect()
    };
    let people = seats_of(Entrant::is_human);
    let built_in = seats_of(Entrant::is_built_in);
    let outcome = table.runner()?.play_with_checkpoints(
        &mut record,
        // A program's wrong answers would tell a person at the table of its plans.
        &mut table.agents(&fixture, people.is_empty())?,
        Interruptible::new(fixture.seed),
        &mut commentary,
        &mut |record, asked| {
            if let Some(autosave) = &mut autosave
                && !(asked - built_in).is_empty()
            {
                autosave.before_asking(record, !(asked & people).is_empty());
            }
        },
    );
    commentary.flush();

    let result = if args.json {
        format!("{}\n", to_json(&table, &fixture, record.state(), &outcome))
    } else {
        to_text(&table, &fixture, record.state(), &outcome)
    };
    match autosave {
        Some(autosave) => {
            let can_be_played_again = args.table.from.is_none() && built_in == rules.seats();
            let note = table.note(&fixture, &outcome);
            autosave.finish(&game_file_text(record, note, can_be_played_again))?;
            output::print_after_saving(&result);
        }
        None => output::print(&result)?,
    }
    Ok(Status::Done)
}

/// A game that can be played again is sealed, so that a later run knows that it may replace it.
fn game_file_text<R: Hosted>(
    mut record: Record<R>,
    mut note: Value,
    can_be_played_again: bool,
) -> String {
    if can_be_played_again {
        note["checksum"] = Output::BLANK_CHECKSUM.into();
    }
    record.metadata_mut().insert(NOTE.into(), note);
    let text = record.to_json();
    if can_be_played_again { Output::seal_game(&text) } else { text }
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
