//! Games among agents: one game, or a tournament.

mod autosave;
mod balance;
mod balance_text;
mod class;
mod folder;
mod list;
mod losses;
mod single;
mod standings;
mod standings_text;
mod tournament;

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use boardjudge_kernel::runner::{ChanceSource, Outcome};
use boardjudge_kernel::tournament::{Fixture, Schedule, ScheduleError};
use boardjudge_kernel::{Agent, Record, Rng, Rules, Runner, Seat, Seats};
use serde_json::{Map, Value, json};

pub(crate) use self::autosave::Autosave;
pub use self::balance::{Aftermath, Centre, Centres};
pub use self::class::{Class, Referee};
pub use self::losses::Loss;
pub use self::single::Host;
pub(super) use self::single::play_on;
pub use self::standings::Standings;
pub(super) use self::tournament::play_games;
pub use self::tournament::{PlayedGame, Tournament};
use super::{Entrant, GameSupport, PlayOptions, Session, wire};

/// The key in a game file's metadata that tells how the game was played.
pub(super) const NOTE: &str = "played";

const MOST_YEARS: u32 = 100_000;

/// The agents of a game or a tournament, and where each sits.
#[derive(Debug)]
pub struct Table {
    options: PlayOptions,
    info: wire::GameInfo,
    schedule: Schedule,
    seed: u64,
}

impl Table {
    /// Seats the agents for games that begin where `start` stands. Each game's seed follows from `seed`.
    pub fn new(start: &dyn Session, options: PlayOptions, seed: u64) -> Result<Table> {
        ensure!(!options.entrants.is_empty(), "there is no agent");
        ensure!(
            options.max_years.is_none_or(|years| years <= MOST_YEARS),
            "a game may have at most 100,000 years"
        );
        start.check_playable(&options)?;
        let info = start.info();
        let mut pins = Vec::new();
        for entrant in &options.entrants {
            let seat = entrant.pin.as_deref().map(|name| start.seat(name)).transpose()?;
            pins.push(info.seats.iter().position(|other| Some(other) == seat));
        }
        let names = &info.seat_names;
        let schedule = Schedule::new(names.len(), &pins, seed).map_err(|error| match error {
            ScheduleError::Pin(seat) => anyhow!("two agents are pinned to {}", names[seat]),
            ScheduleError::EmptySeat(seat) => {
                anyhow!("no agent is left for {}; add one without a seat", names[seat])
            }
            error => error.into(),
        })?;
        Ok(Table { options, info, schedule, seed })
    }

    /// Who sits where in the game with this number, counted from zero, and its seed.
    pub fn fixture(&self, number: usize) -> Fixture {
        self.schedule.fixture(number)
    }

    /// The seats whose agents in a game pass this test.
    pub(crate) fn seats_of(&self, fixture: &Fixture, test: fn(&Entrant) -> bool) -> Seats {
        let seated = self.info.seats.iter().zip(self.seated(fixture));
        seated.filter(|(_, entrant)| test(entrant)).map(|(seat, _)| seat).collect()
    }

    /// A seat's place among the game's seats.
    fn index_of(&self, seat: Seat) -> usize {
        self.info.seats.iter().take_while(|&other| other != seat).count()
    }

    /// The entrant in each seat.
    fn seated(&self, fixture: &Fixture) -> impl Iterator<Item = &Entrant> {
        fixture.entrants.iter().map(|&entrant| &self.options.entrants[entrant])
    }

    /// Agents that play on from `start`. With `warns`, a program's wrong answers are shown.
    fn agents<R: GameSupport>(
        &self,
        start: &Arc<Record<R>>,
        fixture: &Fixture,
        warns: bool,
    ) -> Result<Vec<Box<dyn Agent<R>>>> {
        self.seated(fixture)
            .map(|entrant| {
                entrant.agent_with_past(start.rules(), Some(start), self.options.timeout, warns)
            })
            .collect()
    }

    /// How a game was played, as its file's metadata keeps it under [`NOTE`].
    fn note(&self, fixture: &Fixture, outcome: &Outcome) -> Value {
        let mut agents = Map::new();
        for (seat, entrant) in self.info.seat_names.iter().zip(self.seated(fixture)) {
            agents.insert(seat.clone(), entrant.to_string().into());
        }
        json!({ "seed": fixture.seed, "agents": agents, "outcome": outcome })
    }
}

/// A runner for games that begin where `start` stands.
pub(super) fn runner<R: GameSupport>(
    start: &Record<R>,
    options: &PlayOptions,
) -> Result<Runner<R>> {
    let rules = start.rules();
    if !R::HAS_TALK {
        options.refuse_talk(R::TITLE)?;
    }
    let runner = Runner::new(rules).retries(options.retries).talk_rounds(options.talk_rounds);
    rules.limit(runner, start.state(), options)
}

/// Fair dice, until the caller wants to stop.
#[derive(Clone, Copy)]
struct Dice<'a> {
    seed: u64,
    should_stop: Option<&'a dyn Fn() -> bool>,
}

impl<R: Rules> ChanceSource<R> for Dice<'_> {
    fn seed(&self) -> u64 {
        self.seed
    }

    #[inline(always)]
    fn next_chance(&mut self, rules: &R, state: &R::State, rng: &mut Rng) -> Option<R::Chance> {
        rules.sample_chance(state, rng)
    }

    #[inline(always)]
    fn should_stop(&self, _: &R::State) -> bool {
        self.should_stop.is_some_and(|should_stop| should_stop())
    }
}
