//! One game, played onto its record.

use std::cell::RefCell;

use anyhow::{Result, ensure};
use boardjudge_kernel::record::Audience;
use boardjudge_kernel::runner::Ending;
use boardjudge_kernel::text::{counted, listing};
use boardjudge_kernel::{EventLog, Record, Seats};
use serde_json::json;

use super::{Dice, NOTE, Table};
use crate::session::{Entrant, GameSupport, Session, fog, wire};

/// The front end that a game is played under.
pub trait Host {
    /// Whether to adjourn the game now.
    fn should_stop(&mut self) -> bool;

    /// The settings of the game's log, or `None` for no log.
    fn log_settings(&self) -> Option<&[String]> {
        None
    }

    /// Whom the log and the result are for, which matters under fog of war.
    fn audience(&self) -> Audience {
        Audience::EVERYBODY
    }

    /// Takes the next lines of the log.
    fn log(&mut self, _lines: &str) {}

    /// Sees the game so far, before these seats are asked.
    fn before_asking(&mut self, _game: &dyn Session, _seats: Seats) {}
}

pub(in crate::session) fn play_on<R: GameSupport>(
    game: &mut Record<R>,
    table: &Table,
    seed: u64,
    host: &mut dyn Host,
) -> Result<wire::GameResult> {
    let agents = table.options.entrants.len();
    let seats = table.info.seats.len();
    ensure!(
        agents <= seats,
        "{agents} agents are too many for one game with {seats} seats; hold a tournament"
    );
    let rules = game.rules().clone();
    let mut fixture = table.fixture(0);
    fixture.seed = seed;
    let mut logger = host.log_settings().map(|settings| rules.logger(settings)).transpose()?;
    // A program's wrong answers would tell a person at the table of its plans.
    let warns = table.seats_of(&fixture, Entrant::is_human).is_empty();
    let mut agents = table.agents(&rules, &fixture, warns)?;

    let audience = host.audience();
    let host = RefCell::new(host);
    let mut logged = game.len();
    let mut log_news = |game: &Record<R>| {
        while let Some(logger) = &mut logger
            && let Some(step) = game.step(logged)
        {
            let lines = if let Some(seats) = fog::seen_by(game, audience) {
                let mut seen = EventLog::default();
                rules.show_events(step.events(), [step.before(), step.result()], seats, &mut seen);
                logger(&seen)
            } else {
                logger(step.events())
            };
            host.borrow_mut().log(&lines);
            logged += 1;
        }
    };
    let dice = Dice { seed, should_stop: Some(&|| host.borrow_mut().should_stop()) };
    let mut checkpoint = |game: &Record<R>, seats| {
        log_news(game);
        host.borrow_mut().before_asking(game, seats);
    };
    let mut runner = super::runner(game, &table.options)?;
    let outcome = runner.play_with_checkpoints(
        game,
        &mut agents,
        dice,
        &mut R::Counter::default(),
        &mut checkpoint,
    );
    log_news(game);
    game.metadata_mut().insert(NOTE.into(), table.note(&fixture, &outcome));

    let state = fog::state_at(game, game.len(), audience);
    let known_seats = fog::seen_by(game, audience).unwrap_or(rules.seats());
    let mut seats = Vec::new();
    for (seat, entrant) in rules.seats().iter().zip(table.seated(&fixture)) {
        let forfeit = outcome.forfeits.iter().find(|forfeit| forfeit.seat == seat);
        seats.push(wire::SeatResult {
            seat: rules.seat_name(seat),
            agent: entrant.to_string(),
            score: known_seats.contains(seat).then(|| rules.score(&state, seat)),
            forfeit: forfeit.map(|forfeit| forfeit.reason.clone()),
        });
    }
    let mut result = wire::GameResult {
        game: R::GAME,
        variant: table.info.variant.clone(),
        seed: fog::seen_by(game, audience).is_none().then_some(seed),
        ending: outcome.ending,
        turns: outcome.turns,
        winner: outcome.winners.single().map(|seat| rules.seat_name(seat)),
        winners: outcome.winners.iter().map(|seat| rules.seat_name(seat)).collect(),
        seats,
        position: json!(rules.write_state(&state)),
        text: format!("\n{}\n", rules.summary(&state)),
    };
    result.text += &verdict(&result, R::TURN);
    result.text = fog::with_hint(result.text, game, audience);
    Ok(result)
}

fn verdict(result: &wire::GameResult, turn: &str) -> String {
    let mut text = String::new();
    let mut winners = Vec::new();
    for wire::SeatResult { seat, agent, forfeit, .. } in &result.seats {
        if let Some(reason) = forfeit {
            text += &format!("{seat} ({agent}) forfeits: it {reason}.\n");
        }
        if result.winners.contains(seat) {
            winners.push(format!("{seat} ({agent})"));
        }
    }
    text += &match (result.ending, winners.len()) {
        (Ending::Finished, 1) => format!("{} wins", winners[0]),
        (Ending::Finished, 2..) => format!("{} share the win", listing(winners, "and")),
        (Ending::Limit, _) => "The game is cut off, with no winner,".into(),
        (Ending::Adjourned, _) => "The game is adjourned".into(),
        _ => "The game ends with no winner".into(),
    };
    let seed = result.seed.map(|seed| format!(" (seed {seed})")).unwrap_or_default();
    text + &format!(" after {}{seed}.\n", counted(result.turns as usize, turn))
}
