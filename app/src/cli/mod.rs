//! The command line.

mod master;
mod pictures;
mod service;

use std::{num::NonZeroUsize, path::PathBuf, time::Duration};

use boardjudge_diplomacy::{Phase, Resolver, Rulebook};
use clap::builder::NonEmptyStringValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum};

pub(crate) use self::master::*;
pub(crate) use self::pictures::*;
pub(crate) use self::service::*;
use crate::agents::Entrant;
use crate::games::LogSetting;

/// A referee for board games
#[derive(Debug, Parser)]
#[command(
    name = "boardjudge",
    version,
    after_help = "\
Exit status: 0 done, 1 a check found differences, 2 unusable input or usage."
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Judge one phase of Diplomacy and explain every result
    #[command(after_help = r#"Examples:
  echo 'France: A Par - Bur; Germany: A Mun - Bur' | boardjudge adjudicate -
  boardjudge adjudicate --infer-units --trace puzzle.txt
  echo '{"orders": {"FRANCE": ["A PAR - BUR"]}}' | boardjudge adjudicate --json -"#)]
    Adjudicate(Adjudicate),

    /// Judge saved Diplomacy games again and compare each position with the record
    #[command(after_help = "Examples:
  boardjudge replay --rules godip games.jsonl.gz more-games/
  boardjudge replay games.jsonl.gz --game game-17 --phase S1901M --trace")]
    Replay(Replay),

    #[command(flatten)]
    Master(Master),

    /// Draw a game or a variant, as SVG or PNG
    #[command(after_help = "Examples:
  boardjudge render game.json --last -o results.png
  boardjudge render game.json --as France -o plan.png
  boardjudge render game.json --chart -o centres.svg
  boardjudge render --variant islands.ron -o islands.svg
  boardjudge render --variant monopoly-us --heat -o landings.png")]
    Render(Render),

    /// Step through a game in the browser, or try out Diplomacy orders there
    #[command(after_help = "Examples:
  boardjudge view game.json
  boardjudge view game.json -o game.html
  boardjudge view --variant hundred")]
    View(View),

    /// Serve godip's routes, our own API and the viewer over HTTP
    #[command(after_help = "Examples:
  boardjudge serve --port 8080
  boardjudge serve --host 0.0.0.0 --variants my-variants/")]
    Serve(Serve),

    /// Play one game among agents, people included
    #[command(after_help = "Examples:
  boardjudge play --variant monopoly-us --agent human --agent greedy --out game.json
  boardjudge play --from game.json --agent human --agent greedy --out game.json
  boardjudge play --variant classical --agent 'FRANCE=cmd:python3 bot.py' --agent greedy --max-years 5")]
    Play(Play),

    /// Play many games among agents, and rank them
    #[command(after_help = "Examples:
  boardjudge tournament --variant monopoly-us --agent greedy --agent random --games 1000
  boardjudge tournament --variant 'France vs Austria' --agent search --agent greedy --games 20 --out games/")]
    Tournament(Tournament),

    /// Play scripted Monopoly scenarios, and check their expected facts
    #[command(after_help = "Examples:
  boardjudge scenario testdata/scenarios/jail.ron
  boardjudge scenario mine.ron --agent 'Ann=cmd:python3 bot.py' --transcript")]
    Scenario(Scenario),

    /// List, show, write, check and import variants
    #[command(after_help = "Examples:
  boardjudge variant show hundred
  boardjudge variant new islands && boardjudge variant check islands.ron
  boardjudge variant import modern.map -o modern.ron")]
    Variant {
        #[command(subcommand)]
        task: VariantTask,

        /// Write JSON
        #[arg(long, global = true)]
        json: bool,
    },

    /// Write the script that completes this command's words in a shell
    #[command(after_help = "Examples:
  boardjudge completions bash > ~/.local/share/bash-completion/completions/boardjudge
  boardjudge completions fish > ~/.config/fish/completions/boardjudge.fish")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Debug, Subcommand)]
pub(crate) enum VariantTask {
    /// List the built-in variants
    #[command(after_help = "Example:\n  boardjudge variant list --json")]
    List,
    /// Describe a variant's board and start
    #[command(after_help = "Example:\n  boardjudge variant show monopoly-uk")]
    Show {
        /// A built-in variant, or the path of a RON file
        variant: String,
    },
    /// Write NAME.ron, a small commented variant that plays at once
    #[command(after_help = "Example:\n  boardjudge variant new harbour --game monopoly")]
    New {
        /// The variant's name
        #[arg(value_parser = NonEmptyStringValueParser::new())]
        name: String,
        /// The game
        #[arg(long, value_enum, default_value_t = GameName::Diplomacy, ignore_case = true)]
        game: GameName,
    },
    /// Report every fault in a variant file and its map
    #[command(after_help = "Examples:
  boardjudge variant check islands.ron
  boardjudge variant check classical --map antique.svg")]
    Check {
        /// A RON file, or a built-in variant
        file: PathBuf,
        /// Diplomacy: check this SVG map against it [default: the one that it names]
        #[arg(long, value_name = "FILE")]
        map: Option<PathBuf>,
    },
    /// Convert a .map file of the Python package `diplomacy`
    #[command(after_help = "Example:\n  boardjudge variant import modern.map -o modern.ron")]
    Import {
        /// The .map file; those that it includes must lie beside it
        file: PathBuf,
        /// The RON file to create [default: standard output]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
}

#[derive(Debug, Args)]
pub(crate) struct Adjudicate {
    /// A sheet of orders under power headings, or with --json a stream of requests; - is standard input
    pub file: PathBuf,

    /// Read JSON requests, and write one answer a line
    #[arg(long)]
    pub json: bool,

    /// Take the units from the orders, for a puzzle that states no position
    #[arg(long, conflicts_with = "json")]
    pub infer_units: bool,

    /// Report every line of the sheet, also talk and orders for no unit or for another phase
    #[arg(long, conflicts_with = "json")]
    pub private: bool,

    /// Also draw the orders and results, in this .svg or .png file
    #[arg(
        long,
        short = 'o',
        visible_alias = "output",
        value_name = "FILE",
        conflicts_with = "json"
    )]
    pub picture: Option<PathBuf>,

    #[command(flatten)]
    pub drawing: Drawing,

    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Debug, Args)]
pub(crate) struct Replay {
    /// Saved games (.json or .jsonl, gzipped or not; with --variant also godip's .txt), or folders of them; - is standard input
    #[arg(required = true)]
    pub files: Vec<PathBuf>,

    /// Replay only the game with this id
    #[arg(long, value_name = "ID")]
    pub game: Option<String>,

    /// Also explain this phase, such as F1903M
    #[arg(long)]
    pub phase: Option<Phase>,

    /// Write the totals and mismatches as JSON
    #[arg(long)]
    pub json: bool,

    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum GameName {
    Diplomacy,
    Monopoly,
}

#[derive(Debug, Args)]
pub(crate) struct Play {
    #[command(flatten)]
    pub table: TableArgs,

    /// The seed of the dice and the agents [default: a new one]
    #[arg(long)]
    pub seed: Option<u64>,

    /// Save the game to this file, and with a person or a program as it goes
    #[arg(long, short, value_name = "GAME")]
    pub out: Option<PathBuf>,

    /// How much to tell: off, brief or full; in Monopoly also by flow, as in off,trades=full. The
    /// flows are dice, rent, cards, auctions, building, trades, jail, bank and game
    #[arg(long, value_name = "[FLOW=]LEVEL", value_delimiter = ',')]
    pub log: Vec<LogSetting>,

    /// Write the result as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub(crate) struct Tournament {
    #[command(flatten)]
    pub table: TableArgs,

    /// How many games to play
    #[arg(long, value_name = "N", default_value = "100")]
    pub games: NonZeroUsize,

    /// The seed from which each game's follows
    #[arg(long, default_value_t = 1)]
    pub seed: u64,

    /// How many games to play at once [default: one for each core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,

    /// Save each game in this folder, with games.csv; a second run plays only those that are missing
    #[arg(long, short, value_name = "DIR")]
    pub out: Option<PathBuf>,

    /// List the games in this CSV file
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,

    /// Write the standings as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub(crate) struct TableArgs {
    /// A built-in variant of either game, or the path of a RON file
    #[arg(long, required_unless_present = "from", conflicts_with = "from")]
    pub variant: Option<String>,

    /// Start where this saved game stands, with its variant, rules and players
    #[arg(long, value_name = "GAME", conflicts_with_all = ["rules", "option", "seats", "players"])]
    pub from: Option<PathBuf>,

    /// random, greedy, search, search:PLAYOUTS, human or cmd:PROGRAM ARGS; with SEAT= before it, in
    /// that seat. Give one for each seat, or fewer to be dealt round them
    #[arg(long, value_name = "[SEAT=]AGENT", required = true)]
    pub agent: Vec<Entrant>,

    /// With --from: the id of one game in another judge's record of many
    #[arg(long, value_name = "ID", requires = "from")]
    pub game: Option<String>,

    #[command(flatten)]
    pub rules: RulesArgs,

    /// Cut a game off after this many players' turns, or phases in Diplomacy [default: 1000 in Monopoly]
    #[arg(long, value_name = "N")]
    pub max_turns: Option<u32>,

    /// Diplomacy: cut a game off after this many game years [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=100_000))]
    pub max_years: Option<u32>,

    #[command(flatten)]
    pub patience: Patience,

    /// How often to ask again after a wrong answer, before what was legal in it stands
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=100))]
    pub retries: u32,
}

#[derive(Debug, Default, Args)]
pub(crate) struct RulesArgs {
    /// Monopoly: how many sit at the table [default: one for each agent if they fit, or the fewest]
    #[arg(long, value_name = "N")]
    pub seats: Option<usize>,

    /// Monopoly: the players' names, in seat order [default: P1,P2,...]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', conflicts_with = "seats")]
    pub players: Vec<String>,

    /// Monopoly: a house rule, as an edition's `rules` has it, such as 'free_parking: Pot(500)'
    #[arg(long, value_name = "RULE")]
    pub option: Vec<String>,

    /// Diplomacy: the rulebook, as for `adjudicate`
    #[arg(long)]
    pub rules: Option<Rulebook>,
}

#[derive(Debug, Args)]
pub(crate) struct Patience {
    /// How long a cmd: agent may take over an answer, its start included, before it forfeits
    #[arg(long, value_name = "SECONDS", default_value = "3", value_parser = seconds)]
    pub timeout: Duration,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds above zero")
}

#[derive(Debug, Args)]
pub(crate) struct Scenario {
    /// RON files of scenarios; - is standard input
    #[arg(required = true)]
    pub files: Vec<PathBuf>,

    /// Only the scenarios whose names contain this
    #[arg(long, value_name = "TEXT")]
    pub only: Option<String>,

    /// An agent that plays in place of the script's lines for a player [default: the first player]
    #[arg(long, value_name = "[PLAYER=]AGENT")]
    pub agent: Vec<Entrant>,

    #[command(flatten)]
    pub patience: Patience,

    /// Show the transcripts of those that pass, too
    #[arg(long)]
    pub transcript: bool,

    /// Write the results as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub(crate) struct Judging {
    /// A built-in variant, or the path of a RON file [default: the input's own, or classical]
    #[arg(long)]
    pub variant: Option<String>,

    /// The rulebook: datc, 1971, 1982, 2000, 2023, dptg, godip, webdiplomacy or python-diplomacy
    /// [default: the variant's own, or datc]
    #[arg(long)]
    pub rules: Option<Rulebook>,

    /// Judge with the reference resolver, and show its guesses and backup rules
    #[arg(long)]
    pub trace: bool,
}

impl Judging {
    pub fn resolver(&self) -> Resolver {
        if self.trace { Resolver::Reference } else { Resolver::Iterative }
    }
}
