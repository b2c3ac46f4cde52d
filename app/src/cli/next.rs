//! `boardjudge next`

use anyhow::{Result, bail};
use boardjudge_kernel::record::RecordError;
use clap::Parser;

use super::args::{SecretsArgs, Target, paragraphs};
use super::posting::PostingArgs;
use super::{App, Command, Status};
use crate::session::{Advance, NotReady, OverviewOptions, SeededThrows};
use crate::terminal::{diagnostics, output};

/// Judge the orders, or throw the dice, and report what came of it
#[derive(Debug, Parser)]
#[command(
    name = "next",
    after_help = "Examples:
  boardjudge next game.json --force --brief --split
  boardjudge next game.json --dice 3+4 --card 'advance to Boardwalk'
  boardjudge next game.json -e buy"
)]
pub(super) struct Next {
    #[command(flatten)]
    target: Target,

    /// Judge although some seats have not submitted; they get the default orders
    #[arg(long)]
    force: bool,

    /// Submit these orders first. All must be legal
    #[arg(short = 'e', long, value_name = "TEXT")]
    order: Vec<String>,

    /// Monopoly: what came up at the table, in sequence: a throw such as 3+4, a card as it is
    /// read out, or a deed
    #[arg(long, visible_aliases = ["card", "deed"], value_name = "WHAT", allow_negative_numbers = true)]
    dice: Vec<String>,

    /// Monopoly: end the auction with this player's bid, as in 'Ann 120', or with 'nobody'
    #[arg(long, value_name = "PLAYER SUM", conflicts_with_all = ["force", "seed"])]
    sold: Option<String>,

    /// Monopoly: throw and draw by this seed [default: the game's own]
    #[arg(long)]
    seed: Option<u64>,

    #[command(flatten)]
    secrets: SecretsArgs,

    #[command(flatten)]
    posting: PostingArgs,
}

impl Command for Next {
    fn run(self, app: &App) -> Result<Status> {
        let parts = self.dice.len()
            + usize::from(!self.order.is_empty())
            + usize::from(self.sold.is_some());
        let mut advance = Advance {
            orders: self.order.join("\n"),
            force: self.force,
            chance: self.dice,
            seeded_throws: SeededThrows::UntilPlayersMayDeal,
            seed: self.seed,
            sale: self.sold,
            ..Advance::default()
        };
        let advanced = app.registry().update(&self.target.path, |game| {
            advance.audience = self.secrets.of(game)?;
            game.advance(&advance)
        });
        let (game, steps) = match advanced {
            Ok(done) => done,
            Err(error) => match error.downcast_ref() {
                Some(NotReady::Orders { .. }) => {
                    diagnostics::error(format_args!("{error}; --force plays the default orders"));
                    return Ok(Status::Differences);
                }
                Some(NotReady::Chance(_)) => {
                    bail!(
                        "{error}; give what came up with --dice or --card, or leave it to a --seed"
                    )
                }
                None if parts > 1 && error.is::<RecordError>() => {
                    bail!("{error:#}\nNo part of this command was played, so give all of it again.")
                }
                None => return Err(error),
            },
        };
        let audience = advance.audience;
        let report = game.report_on(steps, self.posting.detail(), audience);
        if self.target.json {
            let mut overview =
                game.overview(&OverviewOptions { audience, ..Default::default() })?;
            overview.status.parts = self.posting.split.parts(&report);
            overview.status.report = Some(report);
            output::print_after_saving(&output::json_line(&overview));
        } else {
            let text = paragraphs(&report, &game.status(audience).text);
            output::print_after_saving(&self.posting.split.marked(&text));
        }
        Ok(Status::Done)
    }
}
