//! `boardjudge export`

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use boardjudge_kernel::record::Audience;
use clap::{Parser, ValueEnum};

use super::args::{AudienceArgs, Source, warn_if_all_is_hidden};
use super::{App, Command, Status};
use crate::session::ExportFormat;
use crate::storage::{Destination, MayReplace, Output};

/// Write a game for the Python package `diplomacy`, as a CSV table, or as a Markdown report
#[derive(Debug, Parser)]
#[command(
    name = "export",
    after_help = "Examples:
  boardjudge export game.json -o saved.json
  boardjudge export game.json --format csv"
)]
pub(super) struct Export {
    /// [default: by the extension of the output, or else saved-game]
    #[arg(long, value_enum)]
    format: Option<Format>,

    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    audience: AudienceArgs,

    #[command(flatten)]
    source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Format {
    /// The JSON of the Python package `diplomacy`, with the public messages
    #[value(alias = "json")]
    SavedGame,
    /// Centres by year, or net worth by turn
    Csv,
    /// That table, the position, and the report on each phase
    #[value(alias = "md")]
    Markdown,
}

impl Command for Export {
    fn run(self, app: &App) -> Result<Status> {
        let path = self.output.as_deref().unwrap_or(Path::new("-"));
        let by_extension = || Format::from_str(path.extension()?.to_str()?, true).ok();
        let format = self.format.or_else(by_extension).unwrap_or(Format::SavedGame);
        let game = self.source.open(app)?;
        ensure!(
            format == Format::SavedGame || !self.audience.pending,
            "only a saved game can hold unjudged orders"
        );
        ensure!(
            !same_file::is_same_file(path, &self.source.path).unwrap_or(false),
            "{} is the game that is exported, which would be lost; choose another name",
            path.display()
        );
        let audience = self.audience.of(&*game)?;
        warn_if_all_is_hidden(&*game, audience);
        let mut source_access = game.origin.access_for(audience);
        let (text, kind) = match format {
            Format::SavedGame => {
                let hint = |error| anyhow!("{error}; give --format csv or --format markdown");
                (game.export(ExportFormat::SavedGame, audience).map_err(hint)?, Output::SavedGame)
            }
            Format::Markdown => (game.export(ExportFormat::Markdown, audience)?, Output::Markdown),
            Format::Csv => {
                // Only under fog does it hold a secret.
                if game.status(Audience::EVERYBODY).seen_by.is_none() {
                    source_access = None;
                }
                let csv = game.export(ExportFormat::Csv, audience)?;
                let header = csv.lines().next().unwrap_or_default().to_owned();
                (csv, Output::ScoreTable { header })
            }
        };
        Destination::new(path, MayReplace::Earlier(kind))
            .no_more_open_than(source_access)
            .write(text)?;
        Ok(Status::Done)
    }
}
