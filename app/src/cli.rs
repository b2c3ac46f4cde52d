//! The command line.

use std::path::PathBuf;

use boardjudge_diplomacy::{Phase, Resolver, Rulebook};
use clap::builder::NonEmptyStringValueParser;
use clap::{Args, Parser, Subcommand};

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
  boardjudge replay games.jsonl.gz --game 10019 --phase S1901M --trace")]
    Replay(Replay),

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
}

#[derive(Debug, Subcommand)]
pub(crate) enum VariantTask {
    /// List the built-in variants
    List,
    /// Describe a variant's powers, start and map
    Show {
        /// A built-in variant, or the path of a RON file
        variant: String,
    },
    /// Write NAME.ron, a small commented variant that plays at once
    New {
        /// The variant's name
        #[arg(value_parser = NonEmptyStringValueParser::new())]
        name: String,
    },
    /// Report every fault in a variant file
    Check {
        /// A RON file
        file: PathBuf,
    },
    /// Convert a .map file of the Python package `diplomacy`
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
