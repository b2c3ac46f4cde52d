//! Many games among agents: who sits where, and how they did.
//!
//! Each game follows from the tournament's seed and its own number alone, so the games can be played
//! in any sequence, on any threads or machines.

mod estimates;
mod interval;
mod schedule;
mod standings;

pub use estimates::{Mean, Rate};
pub use schedule::{Fixture, Schedule, ScheduleError};
pub use standings::{Standings, Tally};

use crate::{Agent, Notation, Runner};

/// Plays a schedule's first `games` games from the opening, on this thread. `agent` makes a fresh
/// agent for the entrant with that index.
///
/// # Panics
///
/// If the schedule is for another number of seats.
pub fn hold<R: Notation, A: Agent<R>>(
    runner: &mut Runner<R>,
    schedule: &Schedule,
    games: usize,
    mut agent: impl FnMut(usize) -> A,
) -> Standings {
    let rules = runner.rules().clone();
    let mut standings = Standings::new(rules.seats(), schedule.entrants());
    for fixture in (0..games).map(|game| schedule.fixture(game)) {
        let mut agents: Vec<_> = fixture.entrants.iter().copied().map(&mut agent).collect();
        let mut state = rules.start();
        let outcome = runner.play(&mut state, &mut agents, fixture.seed, &mut ());
        let scores: Vec<_> = rules.seats().iter().map(|seat| rules.score(&state, seat)).collect();
        standings.add(&fixture, &scores, &outcome);
    }
    standings
}
