//! `boardjudge handouts`

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

use super::args::{PictureArgs, Source};
use super::{App, Command, Status};
use crate::session::HandoutOptions;
use crate::terminal::{diagnostics, output};

/// Write each power's own report and maps into a folder, as fog of war needs
#[derive(Debug, Parser)]
#[command(
    name = "handouts",
    after_help = "Example:
  boardjudge next game.json && boardjudge handouts game.json outbox

France gets outbox/france.txt, france.png and france-results.png. They hold its secrets."
)]
pub(super) struct Handouts {
    #[command(flatten)]
    source: Source,

    /// The folder, which is created if need be. Earlier handouts in it are replaced
    folder: PathBuf,

    /// Draw SVG, and not PNG
    #[arg(long, conflicts_with = "width")]
    svg: bool,

    #[command(flatten)]
    picture: PictureArgs,

    /// List the files as JSON
    #[arg(long)]
    json: bool,
}

impl Command for Handouts {
    fn run(self, app: &App) -> Result<Status> {
        let style = self.picture.style();
        let PictureArgs { map, width, .. } = self.picture;
        let options = HandoutOptions { is_svg: self.svg, width, map, style };
        let (handouts, warning) = self.source.open(app)?.write_handouts(&self.folder, &options)?;
        if let Some(warning) = warning {
            diagnostics::warning(warning);
        }
        output::print_after_saving(&output::json_or_text(self.json, &handouts, &handouts.text));
        Ok(Status::Done)
    }
}
