//! `analyse` and `review`: what the search makes of a position, and of a game.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::RangedU64ValueParser;
use clap::{Args, Parser, value_parser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::args::{ImportArgs, SecretsArgs, Source};
use super::{App, Command, Status};
use crate::session::{AnalysisOptions, MOST_EFFORT, ReviewOptions, RulesOptions, SearchOptions};
use crate::terminal::output;

/// Diplomacy: evaluate a position, and show each power's best plans
#[derive(Debug, Parser)]
#[command(
    name = "analyse",
    alias = "analyze",
    after_help = "Examples:
  boardjudge analyse game.json
  boardjudge analyse game.json --phase F1902M --power France --plans 8
  boardjudge analyse --variant 'France vs Austria' --effort 2000"
)]
pub(super) struct Analyse {
    /// A game file, or another judge's record as for `replay`; without one, the start of --variant
    #[arg(value_name = "GAME", required_unless_present = "variant")]
    path: Option<PathBuf>,

    /// The position in which a past phase began, such as F1902M or 'step 7' [default: the present]
    #[arg(long, requires = "path")]
    phase: Option<String>,

    /// How many of each power's plans to show; --json has them all [default: 3]
    #[arg(long, value_name = "N")]
    plans: Option<usize>,

    #[command(flatten)]
    search: SearchArgs,

    #[command(flatten)]
    import: ImportArgs,
}

/// The flags that `analyse` and `review` share.
#[derive(Debug, Args)]
struct SearchArgs {
    /// Only this power [default: all]
    #[arg(long)]
    power: Option<String>,

    /// How hard to search a position, as in the agent search:N [default: 256]
    #[arg(long, value_name = "N", value_parser = effort_parser())]
    effort: Option<usize>,

    /// The seed of the search
    #[arg(long, default_value_t = 1)]
    seed: u64,

    #[command(flatten)]
    secrets: SecretsArgs,

    /// Write JSON
    #[arg(long)]
    json: bool,
}

fn effort_parser() -> RangedU64ValueParser<usize> {
    (1..=MOST_EFFORT as u64).into()
}

impl Command for Analyse {
    fn run(self, app: &App) -> Result<Status> {
        let SearchArgs { power, effort, seed, secrets, json } = self.search;
        let game = if let Some(path) = &self.path {
            app.registry().open(path, &self.import.options())?
        } else {
            let options = RulesOptions { rulebook: self.import.rules, ..RulesOptions::default() };
            app.registry().opening(&self.import.variant.unwrap_or_default(), &options)?
        };
        let analysis = game.analyse(AnalysisOptions {
            audience: secrets.of(&*game)?,
            phase: self.phase,
            seat: power,
            plans: self.plans,
            search: SearchOptions { effort, seed, ..SearchOptions::default() },
        })?;
        output::print(&output::json_or_text(json, &analysis, &analysis.text))?;
        Ok(Status::Done)
    }
}

/// Diplomacy: name the costliest decisions of a game, with better orders
#[derive(Debug, Parser)]
#[command(
    name = "review",
    after_help = "Examples:
  boardjudge review game.json
  boardjudge review game.json --power France --top 3
  boardjudge review games.jsonl.gz --game game-17 --effort 64 --json"
)]
pub(super) struct Review {
    /// How many mistakes to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,

    /// How many phases to search at once [default: one for each core]
    #[arg(long, value_name = "T", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    #[command(flatten)]
    search: SearchArgs,

    #[command(flatten)]
    source: Source,
}

impl Command for Review {
    fn run(self, app: &App) -> Result<Status> {
        let SearchArgs { power, effort, seed, secrets, json } = self.search;
        let game = self.source.open(app)?;
        let options = ReviewOptions {
            audience: secrets.of(&*game)?,
            seat: power,
            top: Some(self.top),
            effort,
            seed,
            threads: self.threads.and_then(|threads| NonZeroUsize::new(threads.into())),
        };
        let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")?;
        let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        let review = game.review(&options, &mut |done, count| {
            bar.set_length(count as u64);
            bar.set_position(done as u64);
            true
        })?;
        drop(bar);
        output::print(&output::json_or_text(json, &review, &review.text))?;
        Ok(Status::Done)
    }
}
