//! `show` and `explain`, which only read a game.

use anyhow::Result;
use clap::Parser;
use serde_json::json;

use super::args::{AudienceArgs, SecretsArgs, Source, rulebook_note};
use super::posting::{PostingArgs, SplitArgs};
use super::{App, Command, Status};
use crate::session::{Detail, OverviewOptions};
use crate::terminal::output;

/// Show the position and who has yet to submit, or a past phase with its results
#[derive(Debug, Parser)]
#[command(
    name = "show",
    after_help = "Examples:
  boardjudge show game.json --as France --legal
  boardjudge show game.json --phase F1902M
  boardjudge show games.jsonl.gz --game game-17 --history"
)]
pub(super) struct Show {
    /// A past phase, such as F1902M, 'turn 12' or 'step 7'
    #[arg(long)]
    phase: Option<String>,

    #[command(flatten)]
    audience: AudienceArgs,

    /// List the legal orders, or with --as that seat's
    #[arg(long)]
    legal: bool,

    /// List the steps, and what has been cut off
    #[arg(long)]
    history: bool,

    /// Write JSON; for Diplomacy, shaped as an answer of `adjudicate`
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    posting: PostingArgs,

    #[command(flatten)]
    source: Source,
}

impl Command for Show {
    fn run(self, app: &App) -> Result<Status> {
        let game = self.source.open(app)?;
        let mut overview = game.overview(&OverviewOptions {
            audience: self.audience.of(&*game)?,
            phase: self.phase,
            legal: self.legal,
            seat: self.audience.secrets.seat,
            history: self.history,
            detail: self.posting.detail(),
        })?;
        let text = format!("{}{}", overview.text, rulebook_note(&game));
        overview.status.parts = self.posting.split.parts(&text);
        if self.posting.detail() == Detail::Brief {
            overview.status.report = Some(text.clone());
        }
        let text = self.posting.split.marked(&text);
        output::print(&output::json_or_text(self.json, &overview, &text))?;
        Ok(Status::Done)
    }
}

/// Say why an order succeeded or failed, a retreat is closed, or a sum was owed
#[derive(Debug, Parser)]
#[command(
    name = "explain",
    after_help = "Examples:
  boardjudge explain game.json Bur
  boardjudge explain game.json --phase F1902M --what-if 'A Mar S A Par - Bur'
  boardjudge explain game.json rent"
)]
pub(super) struct Explain {
    #[command(flatten)]
    source: Source,

    /// A unit, place or power; in Monopoly a player, square, group, or a flow such as rent
    subject: Option<String>,

    /// The phase [default: the latest that has to do with the subject]
    #[arg(long)]
    phase: Option<String>,

    /// Show what would have changed with this order
    #[arg(long, value_name = "ORDER", conflicts_with = "subject")]
    what_if: Vec<String>,

    /// Write JSON
    #[arg(long, conflicts_with = "split")]
    json: bool,

    #[command(flatten)]
    secrets: SecretsArgs,

    #[command(flatten)]
    split: SplitArgs,
}

impl Command for Explain {
    fn run(self, app: &App) -> Result<Status> {
        let game = self.source.open(app)?;
        let audience = self.secrets.of(&*game)?;
        let phase = self.phase.as_deref();
        let text = if self.what_if.is_empty() {
            let text = game.explanation(phase, self.subject.as_deref(), audience)?;
            output::json_or_text(self.json, &json!({ "text": text }), &text)
        } else {
            let changes = game.changes_with(phase, &self.what_if.join("\n"), audience)?;
            let text =
                format!("With that in {} (- as played, + instead)\n\n{changes}", changes.phase);
            output::json_or_text(self.json, &changes, &text)
        };
        output::print(&self.split.marked(&text))?;
        Ok(Status::Done)
    }
}
