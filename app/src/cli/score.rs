//! `boardjudge score`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;

use super::args::{ImportArgs, SecretsArgs};
use super::posting::SplitArgs;
use super::{App, Command, Status};
use crate::session::rank;
use crate::terminal::output;

/// Score a game by the tournament systems, or rank the players of several boards
#[derive(Debug, Parser)]
#[command(
    name = "score",
    after_help = "Examples:
  boardjudge score game.json --system sum-of-squares
  boardjudge score round-1.json round-2.json
  boardjudge score results.csv --system carnage"
)]
pub(super) struct Score {
    /// Game files, other judges' records, or CSV files with the columns round, board, player, power
    /// and centres; - is standard input
    #[arg(value_name = "GAME", required = true)]
    paths: Vec<PathBuf>,

    /// draw-size, sum-of-squares, tribute, opentribute, carnage or c-diplo [default: the games' own;
    /// or else all for one game, and sum-of-squares for standings]
    #[arg(long, value_delimiter = ',')]
    system: Vec<String>,

    /// Write JSON
    #[arg(long, conflicts_with = "split")]
    json: bool,

    #[command(flatten)]
    secrets: SecretsArgs,

    #[command(flatten)]
    split: SplitArgs,

    #[command(flatten)]
    import: ImportArgs,
}

impl Command for Score {
    fn run(self, app: &App) -> Result<Status> {
        let all = app.registry().open_results(&self.paths, &self.import.options())?;
        let text = if let [only] = &all[..]
            && let Some(game) = only.game()
        {
            let scores = game.score(&self.system, self.secrets.of(&**game)?)?;
            output::json_or_text(self.json, &scores, &scores.text)
        } else {
            ensure!(self.system.len() < 2, "standings are by one system, so give one --system");
            let ranking = rank(&all, self.system.first().map(String::as_str))?;
            output::json_or_text(self.json, &ranking, &ranking.text)
        };
        output::print(&self.split.marked(&text))?;
        Ok(Status::Done)
    }
}
