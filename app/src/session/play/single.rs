//! One game, played onto its record.

use std::{cell::RefCell, collections::VecDeque, path::Path, rc::Rc, sync::Arc};

use anyhow::{Result, ensure};
use boardjudge_kernel::record::Audience;
use boardjudge_kernel::runner::{ChanceSource, Ending, Forfeit, Outcome};
use boardjudge_kernel::text::{counted, listing};
use boardjudge_kernel::tournament::Fixture;
use boardjudge_kernel::{EventLog, Record, Rng, Rules, Seats, Turn};
use serde_json::json;

use super::{NOTE, Table};
use crate::session::agents::{Human, Keyboard, chances_taken_back};
use crate::session::{Entrant, GameSupport, Logger, Session, fog, wire};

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

    /// Whether the game goes to a file, so that a person can adjourn it without loss.
    fn saves(&self) -> bool {
        false
    }

    /// The file that the game came from. A copy that a person saves is no more open to others.
    fn source(&self) -> Option<&Path> {
        None
    }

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
    let audience = host.audience();
    let outcome = play_to_a_stop(game, table, &fixture, host)?;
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

/// Runs the game, and runs it on whenever a person has stopped it to undo or to resign.
fn play_to_a_stop<R: GameSupport>(
    game: &mut Record<R>,
    table: &Table,
    fixture: &Fixture,
    host: &mut dyn Host,
) -> Result<Outcome> {
    let rules = game.rules().clone();
    let people = table.seats_of(fixture, Entrant::is_human);
    let keyboard =
        Rc::new(RefCell::new(Keyboard::for_game(game, people, host.saves(), host.source())?));
    let logger = host.log_settings().map(|settings| rules.logger(settings)).transpose()?;
    let mut log = GameLog { logger, steps_told: game.len() };
    let host = RefCell::new(host);
    let mut runner = super::runner(game, &table.options)?;
    let turn_limit = runner.turn_limit();
    let start = Start { steps: game.len(), turns: rules.turns(game.state()) };
    let mut rng = Rng::seeded(fixture.seed);
    let mut forfeits: Vec<Forfeit> = Vec::new();
    loop {
        // A program's wrong answers would tell a person at the table of its plans.
        let mut agents = table.agents(&Arc::new(game.clone()), fixture, people.is_empty())?;
        for (seat, agent) in rules.seats().iter().zip(&mut agents) {
            if people.contains(seat) {
                *agent = Box::new(Human::at(&rules, keyboard.clone()));
            }
        }
        let dice = TableDice {
            seed: fixture.seed,
            rng: &mut rng,
            taken_back: if people.is_empty() { VecDeque::new() } else { chances_taken_back(game) },
            should_stop: &|| host.borrow_mut().should_stop(),
        };
        let mut checkpoint = |game: &Record<R>, seats| {
            log.catch_up(game, *host.borrow_mut());
            let asked = keyboard.borrow_mut().before_asking(game, seats);
            host.borrow_mut().before_asking(game, asked);
        };
        let turns_before = start.turns_until(game);
        runner = runner.max_turns(turn_limit.saturating_sub(turns_before));
        let counter = &mut R::Counter::default();
        let mut outcome =
            runner.play_with_checkpoints(game, &mut agents, dice, counter, &mut checkpoint);
        log.catch_up(game, *host.borrow_mut());
        forfeits.append(&mut outcome.forfeits);
        if !keyboard.borrow_mut().carry_out_request(game)? {
            outcome.turns = start.turns_until(game);
            outcome.forfeits = forfeits;
            return Ok(outcome);
        }
        forfeits.retain(|forfeit| game.resigned().contains(forfeit.seat));
        log.steps_told = log.steps_told.min(game.len());
    }
}

/// Where the game stood when the agents sat down.
struct Start {
    steps: usize,
    /// `None` in a game whose turns are its phases.
    turns: Option<u32>,
}

impl Start {
    /// How many turns have been played since.
    fn turns_until<R: GameSupport>(&self, game: &Record<R>) -> u32 {
        if let Some((first, now)) = self.turns.zip(game.rules().turns(game.state())) {
            return now.saturating_sub(first);
        }
        let is_phase = |&step: &usize| {
            game.orders_at(step).is_some() && game.rules().turn(game.state_at(step)) != Turn::Chance
        };
        (self.steps..game.len()).filter(is_phase).count() as u32
    }
}

/// The log that a host is given.
struct GameLog<R: GameSupport> {
    logger: Option<Logger<R>>,
    steps_told: usize,
}

impl<R: GameSupport> GameLog<R> {
    fn catch_up(&mut self, game: &Record<R>, host: &mut dyn Host) {
        while let Some(logger) = &mut self.logger
            && let Some(step) = game.step(self.steps_told)
        {
            let lines = if let Some(seats) = fog::seen_by(game, host.audience()) {
                let mut seen = EventLog::default();
                let states = [step.before(), step.result()];
                game.rules().show_events(step.events(), states, seats, &mut seen);
                logger(&seen)
            } else {
                logger(step.events())
            };
            host.log(&lines);
            self.steps_told += 1;
        }
    }
}

/// Fair dice and cards that an undo does not change: what it has taken back comes up again.
struct TableDice<'a, R: Rules> {
    seed: u64,
    /// It is used in place of the runner's own, which would start afresh after an undo.
    rng: &'a mut Rng,
    taken_back: VecDeque<R::Chance>,
    should_stop: &'a dyn Fn() -> bool,
}

impl<R: Rules> ChanceSource<R> for TableDice<'_, R> {
    fn seed(&self) -> u64 {
        self.seed
    }

    fn next_chance(&mut self, rules: &R, state: &R::State, _: &mut Rng) -> Option<R::Chance> {
        // Another decision may have led to a card where there was a throw, or the other way round.
        let fits = |chance| rules.apply_chance(&mut state.clone(), chance, &mut ()).is_ok();
        match self.taken_back.iter().position(fits) {
            Some(index) => self.taken_back.remove(index),
            None => rules.sample_chance(state, self.rng),
        }
    }

    fn should_stop(&self, _: &R::State) -> bool {
        (self.should_stop)()
    }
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
