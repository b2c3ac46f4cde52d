//! From a command line to a game that is ready to play: rules, a start, agents and limits.

use anyhow::{Result, anyhow};
use boardjudge_kernel::runner::Outcome;
use boardjudge_kernel::tournament::{Fixture, Schedule, ScheduleError};
use boardjudge_kernel::{Agent, Record, Runner};
use serde_json::{Value, json};

use crate::cli::{Foreign, TableArgs};
use crate::game_file::{AnyRecord, Origin};
use crate::games::{Hosted, seat_called};

/// The game that is to be played on, or from.
pub(crate) fn start(args: &TableArgs) -> Result<(AnyRecord, Origin)> {
    match &args.from {
        Some(path) => {
            AnyRecord::open(path, &Foreign { game: args.game.clone(), ..Foreign::default() })
        }
        None => {
            let variant = args.variant.as_deref().unwrap_or_default();
            Ok((AnyRecord::new(variant, &args.rules, Some(args.agent.len()))?, Origin::default()))
        }
    }
}

pub(crate) struct Table<'a, R: Hosted> {
    pub rules: R,
    pub start: R::State,
    pub schedule: Schedule,
    pub args: &'a TableArgs,
    /// Each seat's name.
    pub seats: Vec<String>,
}

impl<'a, R: Hosted> Table<'a, R> {
    pub fn new(record: &Record<R>, args: &'a TableArgs, seed: u64) -> Result<Self> {
        record.check_running()?;
        let rules = record.rules();
        let seats: Vec<_> = rules.seats().iter().map(|seat| rules.seat_name(seat)).collect();
        let place = |name: &String| {
            seat_called(rules, name)
                .map(|seat| rules.seats().iter().take_while(|&other| other != seat).count())
        };
        let pins: Vec<_> = args
            .agent
            .iter()
            .map(|entrant| entrant.pin.as_ref().map(place).transpose())
            .collect::<Result<_>>()?;
        let schedule = Schedule::new(seats.len(), &pins, seed).map_err(|error| match error {
            ScheduleError::Pin(seat) => anyhow!("two agents are pinned to {}", seats[seat]),
            ScheduleError::EmptySeat(seat) => {
                anyhow!("no agent is left for {}; add one without a seat", seats[seat])
            }
            error => error.into(),
        })?;
        let table =
            Table { rules: rules.clone(), start: record.state().clone(), schedule, args, seats };
        table.runner()?;
        Ok(table)
    }

    pub fn runner(&self) -> Result<Runner<R>> {
        self.rules.limit(
            Runner::new(&self.rules).retries(self.args.retries),
            &self.start,
            self.args,
        )
    }

    /// With `is_alone`, this is the only game, and wrong answers are worth showing.
    pub fn agents(&self, fixture: &Fixture, is_alone: bool) -> Result<Vec<Box<dyn Agent<R>>>> {
        fixture
            .entrants
            .iter()
            .map(|&entrant| {
                self.args.agent[entrant].agent(&self.rules, self.args.patience.timeout, is_alone)
            })
            .collect()
    }

    pub fn scores(&self, state: &R::State) -> Vec<f64> {
        self.rules.seats().iter().map(|seat| self.rules.score(state, seat)).collect()
    }

    /// How a game was played, as its file's metadata keeps it.
    pub fn note(&self, fixture: &Fixture, outcome: &Outcome) -> Value {
        let agents = self
            .seats
            .iter()
            .zip(&fixture.entrants)
            .map(|(seat, &entrant)| (seat, self.args.agent[entrant].to_string()));
        json!({ "seed": fixture.seed, "agents": Value::from_iter(agents), "outcome": outcome })
    }
}

/// The key in a game file's metadata under which [`Table::note`] stands.
pub(crate) const NOTE: &str = "played";
