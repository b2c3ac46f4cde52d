//! `players` and `replace`.

use anyhow::Result;
use clap::Parser;

use super::args::{SecretsArgs, Target};
use super::{App, Command, Status};
use crate::session::ImportOptions;
use crate::terminal::output;

/// List the players and the phases that they have missed, or name them
#[derive(Debug, Parser)]
#[command(
    name = "players",
    after_help = "Examples:
  boardjudge players game.json
  boardjudge players game.json France=Ann Italy=Bob"
)]
pub(super) struct Players {
    #[command(flatten)]
    target: Target,

    /// Diplomacy: names as POWER=NAME, or one for each power in order. POWER= forgets a name
    #[arg(value_delimiter = ',')]
    names: Vec<String>,

    #[command(flatten)]
    secrets: SecretsArgs,
}

impl Command for Players {
    fn run(self, app: &App) -> Result<Status> {
        let Target { path, json } = &self.target;
        if self.names.is_empty() {
            let game = app.registry().open(path, &ImportOptions::default())?;
            let players = game.player_list(self.secrets.of(&*game)?);
            output::print(&output::json_or_text(*json, &players, &players.text))?;
        } else {
            let (_, players) = app.registry().update(path, |game| {
                game.name_players(&self.names)?;
                Ok(game.player_list(self.secrets.of(game)?))
            })?;
            output::print_after_saving(&output::json_or_text(*json, &players, &players.text));
        }
        Ok(Status::Done)
    }
}

/// Give a power that has resigned to a new player, from now on
#[derive(Debug, Parser)]
#[command(
    name = "replace",
    after_help = "Example:
  boardjudge resign game.json Italy && boardjudge replace game.json Italy Cy"
)]
pub(super) struct Replace {
    #[command(flatten)]
    target: Target,

    /// The power
    seat: String,

    /// The new player's name
    name: Option<String>,
}

impl Command for Replace {
    fn run(self, app: &App) -> Result<Status> {
        self.target.change(app, |game| game.hand_over(&self.seat, self.name.as_deref()))
    }
}
