//! `boardjudge orders`

use annotate_snippets::Level;
use anyhow::{Result, ensure};
use clap::Parser;

use super::args::{SubmissionArgs, Target};
use super::{App, Command, Status};
use crate::input;
use crate::terminal::{diagnostics, output};

/// Submit, change or withdraw orders, which stay secret until they are judged
#[derive(Debug, Parser)]
#[command(
    name = "orders",
    after_help = "Examples:
  boardjudge orders game.json message.txt --as France
  boardjudge orders game.json -e 'A Par - Bur' --withdraw Mar
  echo 'Ann: mortgage Baltic; buy' | boardjudge orders game.json -"
)]
pub(super) struct Orders {
    #[command(flatten)]
    target: Target,

    #[command(flatten)]
    submission: SubmissionArgs,
}

impl Command for Orders {
    fn run(self, app: &App) -> Result<Status> {
        let submission = self.submission.read()?;
        ensure!(
            !submission.is_empty(),
            "give a file of orders, - for standard input, -e or --withdraw"
        );
        let (_, receipt) = app.registry().update(&self.target.path, |game| {
            let receipt = game.take_orders(&submission)?;
            ensure!(
                !receipt.orders.is_empty() || !receipt.faults.is_empty(),
                "there is no order in that; to submit none for a seat, name it with --as"
            );
            Ok(receipt)
        })?;
        // The receipt in words has the faults already.
        if self.target.json {
            let name = self.submission.file.as_deref().map_or("the orders".into(), input::name);
            let text = submission.text.unwrap_or_default();
            diagnostics::show(&Level::WARNING, &name, &text, &receipt.diagnostics);
        }
        output::print_after_saving(&output::json_or_text(
            self.target.json,
            &receipt,
            &receipt.text,
        ));
        Ok(if receipt.has_foreign_orders { Status::Differences } else { Status::Done })
    }
}
