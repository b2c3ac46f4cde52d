//! `resign` and `end`.

use anyhow::{Result, ensure};
use boardjudge_kernel::Seats;
use clap::{ArgGroup, Parser};

use super::args::Target;
use super::{App, Command, Status};

/// Take a seat out of the game, so that nothing waits for its orders
#[derive(Debug, Parser)]
#[command(name = "resign", after_help = "Example:\n  boardjudge resign game.json Italy")]
pub(super) struct Resign {
    #[command(flatten)]
    target: Target,

    /// The power or player
    seat: String,
}

impl Command for Resign {
    fn run(self, app: &App) -> Result<Status> {
        self.target.change(app, |game| game.resign_seat(&self.seat))
    }
}

/// End the game by a draw or a concession, or set its last year or turn
#[derive(Debug, Parser)]
#[command(name = "end", group = ArgGroup::new("how").required(true), after_help = "Examples:
  boardjudge end game.json --draw England,France
  boardjudge end game.json --concede Turkey
  boardjudge end game.json --last-year 1912")]
pub(super) struct End {
    #[command(flatten)]
    target: Target,

    /// A draw among these seats, or with none among all survivors
    #[arg(long, group = "how", value_name = "SEATS", num_args = 0.., value_delimiter = ',')]
    draw: Option<Vec<String>>,

    /// A concession to this seat
    #[arg(long, group = "how", value_name = "SEAT")]
    concede: Option<String>,

    /// End the game after this year, or in Monopoly this turn
    #[arg(long, group = "how", visible_alias = "last-turn", value_name = "N")]
    last_year: Option<String>,

    /// Lift that limit
    #[arg(long, group = "how")]
    no_limit: bool,
}

impl Command for End {
    fn run(self, app: &App) -> Result<Status> {
        self.target.change(app, |game| {
            if let Some(names) = &self.draw {
                let seats: Seats =
                    names.iter().map(|name| game.seat(name)).collect::<Result<_>>()?;
                ensure!(
                    seats.len() != 1,
                    "a draw needs two seats or more; --concede gives the game to one"
                );
                game.end_by_agreement(names)?;
            } else if let Some(winner) = self.concede {
                game.end_by_agreement(&[winner])?;
            } else {
                game.end_after(self.last_year.as_deref())?;
            }
            Ok(String::new())
        })
    }
}
