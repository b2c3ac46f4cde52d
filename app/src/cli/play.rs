//! `boardjudge play`: one game among agents.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use boardjudge_kernel::Seats;
use boardjudge_kernel::record::Audience;
use clap::{Args, Parser, value_parser};

use super::args::{RulesArgs, TimeoutArgs};
use super::{App, Command, Status};
use crate::session::{
    Autosave, Entrant, HoldsAGame, Host, ImportOptions, OpenGame, PlayOptions, Session, Table,
    interrupt,
};
use crate::terminal::output;

/// Play one game among agents, people included
#[derive(Debug, Parser)]
#[command(
    name = "play",
    after_help = "Examples:
  boardjudge play --variant monopoly-us --agent human --agent greedy --out game.json
  boardjudge play --from game.json --agent human --agent greedy --out game.json
  boardjudge play --variant classical --agent 'FRANCE=cmd:python3 bot.py' --agent greedy --max-years 5"
)]
pub(super) struct Play {
    #[command(flatten)]
    table: TableArgs,

    /// The seed of the dice and the agents [default: a new one]
    #[arg(long)]
    seed: Option<u64>,

    /// Save the game to this file, and with a person or a program as it goes
    #[arg(long, short, value_name = "GAME")]
    out: Option<PathBuf>,

    /// How much to tell: off, brief or full; in Monopoly also by flow, as in off,trades=full. The
    /// flows are dice, rent, cards, auctions, building, trades, jail, bank and game
    #[arg(long, value_name = "[FLOW=]LEVEL", value_delimiter = ',')]
    log: Vec<String>,

    /// Under fog of war: show this seat's view in the log and the result [default: that of the only
    /// human, or else a spectator's]
    #[arg(long = "as", value_name = "SEAT")]
    seat: Option<String>,

    /// Under fog of war: show the whole board in the log and the result
    #[arg(long, conflicts_with = "seat")]
    private: bool,

    /// Write the result as JSON
    #[arg(long)]
    json: bool,
}

/// The flags that `play` and `tournament` share.
#[derive(Debug, Args)]
pub(super) struct TableArgs {
    /// A built-in variant of either game, or the path of a RON file or a game file
    #[arg(long, required_unless_present = "from", conflicts_with = "from")]
    variant: Option<String>,

    /// Start where this saved game stands, with its variant, rules and players
    #[arg(long, value_name = "GAME", conflicts_with_all = ["rules", "option", "seats", "players", "powers"])]
    from: Option<PathBuf>,

    /// random, greedy, search, search:EFFORT, human or cmd:PROGRAM ARGS; with SEAT= before it, in
    /// that seat. Give one for each seat, or fewer to be dealt round them
    #[arg(long, value_name = "[SEAT=]AGENT", required = true)]
    agent: Vec<Entrant>,

    /// With --from: the id of one game in another judge's record of many
    #[arg(long, value_name = "ID", requires = "from")]
    game: Option<String>,

    #[command(flatten)]
    pub rules: RulesArgs,

    /// Cut a game off after this many players' turns, or phases in Diplomacy [default: 1000 in Monopoly]
    #[arg(long, value_name = "N")]
    max_turns: Option<u32>,

    /// Diplomacy: cut a game off after this many game years [default: 100]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=100_000))]
    max_years: Option<u32>,

    #[command(flatten)]
    timeout: TimeoutArgs,

    /// How often to ask again after a wrong answer, before what was legal in it stands
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u32).range(..=100))]
    retries: u32,

    /// Diplomacy: before each movement phase, hold this many rounds in which programs and people only
    /// send messages
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u8).range(..=i64::from(PlayOptions::MOST_TALK_ROUNDS)))]
    talk_rounds: u8,
}

impl TableArgs {
    /// The game that is to be played on, or from, and who plays it.
    pub fn set_up(&self, app: &App, seed: u64) -> Result<(OpenGame, Table)> {
        let game = if let Some(path) = &self.from {
            app.registry().open_to_save(
                path,
                &ImportOptions { game: self.game.clone(), ..Default::default() },
            )?
        } else {
            let variant = self.variant.as_deref().unwrap_or_default();
            app.registry().new_game(variant, &self.rules.options(Some(self.agent.len())))?
        };
        let options = PlayOptions {
            entrants: self.agent.clone(),
            max_turns: self.max_turns,
            max_years: self.max_years,
            retries: self.retries,
            talk_rounds: self.talk_rounds,
            timeout: self.timeout.timeout,
        };
        let table = Table::new(&*game, options, seed)?;
        Ok((game, table))
    }

    pub fn has_human(&self) -> bool {
        self.agent.iter().any(Entrant::is_human)
    }
}

impl Command for Play {
    fn run(self, app: &App) -> Result<Status> {
        let (mut game, table) = self.table.set_up(app, 0)?;
        let autosave = self.out.as_deref().map(|path| autosave(path, &game)).transpose()?;
        // A person is told the events with each question.
        let is_quiet = self.log.is_empty() && (self.json || self.table.has_human());
        let fixture = table.fixture(0);
        let people = table.seats_of(&fixture, Entrant::is_human);
        let audience = match &self.seat {
            Some(name) => Seats::from(game.seat(name)?).into(),
            None if self.private => Audience::GAME_MASTER,
            None if people.len() == 1 => people.into(),
            None => Audience::EVERYBODY,
        };
        let mut host = TerminalHost {
            audience,
            log_settings: (!is_quiet).then_some(self.log),
            log: if self.json { Box::new(io::stderr()) } else { Box::new(io::stdout()) },
            autosave,
            source: self.table.from.clone(),
            people,
            built_in: table.seats_of(&fixture, Entrant::is_built_in),
        };
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000);
        interrupt::adjourn_at_first();
        let result = game.play_on(&table, seed, &mut host)?;

        let text = output::json_or_text(self.json, &result, &result.text);
        if let Some(autosave) = host.autosave {
            let can_be_played_again =
                self.table.from.is_none() && host.built_in == game.info().seats;
            autosave.finish(&mut *game, can_be_played_again)?;
            output::print_after_saving(&text);
        } else {
            output::print(&text)?;
        }
        Ok(Status::Done)
    }
}

fn autosave(path: &Path, game: &OpenGame) -> Result<Autosave> {
    match Autosave::new(path, game) {
        Err(error) if error.is::<HoldsAGame>() => {
            bail!("{error}, or go on with its game by --from {}", path.display())
        }
        autosave => autosave,
    }
}

/// Writes the log and saves the game as it goes, and adjourns it on an interrupt.
struct TerminalHost {
    audience: Audience,
    log_settings: Option<Vec<String>>,
    log: Box<dyn Write>,
    autosave: Option<Autosave>,
    source: Option<PathBuf>,
    people: Seats,
    built_in: Seats,
}

impl Host for TerminalHost {
    fn should_stop(&mut self) -> bool {
        interrupt::has_come()
    }

    fn log_settings(&self) -> Option<&[String]> {
        self.log_settings.as_deref()
    }

    fn audience(&self) -> Audience {
        self.audience
    }

    fn log(&mut self, lines: &str) {
        // Whether anybody reads the log is no concern of the game.
        _ = self.log.write_all(lines.as_bytes());
    }

    fn saves(&self) -> bool {
        self.autosave.is_some()
    }

    fn source(&self) -> Option<&Path> {
        self.source.as_deref()
    }

    fn before_asking(&mut self, game: &dyn Session, seats: Seats) {
        if let Some(autosave) = &mut self.autosave
            && !(seats - self.built_in).is_empty()
        {
            autosave.before_asking(game, !(seats & self.people).is_empty());
        }
    }
}
