//! From a command line to a game that is ready to play: rules, a start, agents and limits.

use anyhow::{Context, Result, anyhow, bail};
use boardjudge_diplomacy::Variant;
use boardjudge_kernel::record::{Archive, game_of};
use boardjudge_kernel::runner::Outcome;
use boardjudge_kernel::text::{excerpt, listing};
use boardjudge_kernel::tournament::{Fixture, Schedule, ScheduleError};
use boardjudge_kernel::{Agent, Record, Runner};
use boardjudge_monopoly::Edition;
use serde_json::{Value, json};

use crate::cli::TableArgs;
use crate::games::Hosted;
use crate::variants::AnyVariant;
use crate::{game_file, input};

/// The start of a game of either kind.
pub(crate) enum AnyRecord {
    Diplomacy(Box<Record<Variant>>),
    Monopoly(Box<Record<Edition>>),
}

impl AnyRecord {
    pub fn of(args: &TableArgs) -> Result<AnyRecord> {
        let Some(path) = &args.from else {
            return Ok(match AnyVariant::find(args.variant.as_deref().unwrap_or_default())? {
                AnyVariant::Diplomacy(variant) => {
                    AnyRecord::Diplomacy(Record::new(&variant.configure(args)?).into())
                }
                AnyVariant::Monopoly(edition) => {
                    AnyRecord::Monopoly(Record::new(&edition.configure(args)?).into())
                }
            });
        };
        let text = game_file::read(path)?;
        Ok(match &*game_of(&text).with_context(|| input::name(path))? {
            Variant::GAME => AnyRecord::Diplomacy(game_file::parse(path, &text)?.into()),
            Edition::GAME => AnyRecord::Monopoly(game_file::parse(path, &text)?.into()),
            game => bail!(
                "{}: this release does not know the game {:?}",
                input::name(path),
                excerpt(game)
            ),
        })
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
        let rules = record.rules();
        let seats: Vec<_> = rules.seats().iter().map(|seat| rules.seat_name(seat)).collect();
        let place = |name: &String| {
            let place = rules
                .find_seat(name)
                .and_then(|seat| rules.seats().iter().position(|known| known == seat));
            place.ok_or_else(|| {
                anyhow!(
                    "no seat is called {:?}; there are {}",
                    excerpt(name),
                    listing(&seats, "and")
                )
            })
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
