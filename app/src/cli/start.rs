//! `new` and `fork`, which make game files.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;

use super::args::{
    RulesArgs, SecretsArgs, Source, Target, rulebook_note, show_saved, warn_if_all_is_hidden,
};
use super::{App, Command, Status};
use crate::session::orders::SEED;

/// Start a game of either kind, in a new file
#[derive(Debug, Parser)]
#[command(
    name = "new",
    after_help = "Examples:
  boardjudge new game.json --variant 'France vs Austria' --last-year 1910
  boardjudge new game.json --powers England,France,Germany
  boardjudge new game.json --players France=Ann,Italy=Bob --scoring carnage
  boardjudge new game.json --variant monopoly-us --players Ann,Bob --seed 7"
)]
pub(super) struct New {
    #[command(flatten)]
    target: Target,

    /// A built-in variant of either game, or the path of a RON file or a game file
    #[arg(long, default_value = "classical")]
    variant: String,

    #[command(flatten)]
    rules: RulesArgs,

    /// Monopoly: throw the dice and draw the cards by this seed [default: at a real table]
    #[arg(long)]
    seed: Option<u64>,

    /// End the game after this year, or in Monopoly this turn
    #[arg(long, visible_alias = "last-turn", value_name = "N")]
    last_year: Option<String>,

    /// Diplomacy: the system by which `score` counts this game
    #[arg(long, value_name = "SYSTEM")]
    scoring: Option<String>,
}

impl Command for New {
    fn run(self, app: &App) -> Result<Status> {
        let mut game = app.registry().new_game(&self.variant, &self.rules.options(None))?;
        if let Some(seed) = self.seed {
            let info = game.info();
            ensure!(info.has_chance, "{} has no dice, and so takes no --seed", info.title);
            game.set_note(SEED, seed.into());
        }
        if let Some(system) = &self.scoring {
            game.set_scoring(system)?;
        }
        game.end_after(self.last_year.as_deref())?;
        game.create(&self.target.path)?;
        show_saved(&*game, "", self.target.json)
    }
}

/// Copy a game at any phase, without its secrets, to be played on separately
#[derive(Debug, Parser)]
#[command(
    name = "fork",
    after_help = "Examples:
  boardjudge fork game.json other.json --phase F1903M
  boardjudge fork game.json mine.json --private
  boardjudge fork games.jsonl.gz one.json --game game-17"
)]
pub(super) struct Fork {
    #[command(flatten)]
    source: Source,

    /// The file to create
    new: PathBuf,

    /// Begin at the start of this phase [default: where the game stands]
    #[arg(long)]
    phase: Option<String>,

    /// Keep that phase's orders as pending ones, even if they are not yet judged
    #[arg(long)]
    orders: bool,

    #[command(flatten)]
    secrets: SecretsArgs,

    /// Write JSON
    #[arg(long)]
    json: bool,
}

impl Command for Fork {
    fn run(self, app: &App) -> Result<Status> {
        let game = self.source.open(app)?;
        let audience = self.secrets.of(&*game)?;
        warn_if_all_is_hidden(&*game, audience);
        let mut fork = game.fork(self.phase.as_deref(), audience, self.orders)?;
        fork.take_in_map();
        fork.create(&self.new)?;
        show_saved(&*fork, &rulebook_note(&game), self.json)
    }
}
