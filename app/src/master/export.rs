//! `boardjudge export`

use std::path::Path;

use anyhow::{Result, bail, ensure};
use boardjudge_diplomacy::formats::to_saved_game;
use boardjudge_kernel::record::{Audience, Moderated, View};
use clap::ValueEnum;

use crate::cli::{Export, Format};
use crate::game_file::{AnyRecord, with_record};
use crate::storage::{Destination, MayReplace, Output};

pub(super) fn run(args: &Export) -> Result<()> {
    let path = args.output.as_deref().unwrap_or(Path::new("-"));
    let by_extension = || Format::from_str(path.extension()?.to_str()?, true).ok();
    let format = args.format.or_else(by_extension).unwrap_or(Format::SavedGame);
    let (game, origin) = args.source.open()?;
    ensure!(
        format == Format::SavedGame || !args.sight.pending,
        "only a saved game can hold unjudged orders"
    );
    ensure!(
        !same_file::is_same_file(path, &args.source.path).unwrap_or(false),
        "{} is the game that is exported, which would be lost; choose another name",
        path.display()
    );
    let (text, kind, audience) = match (format, &game) {
        (Format::SavedGame, AnyRecord::Diplomacy(game)) => {
            let audience = args.sight.audience(game.rules())?;
            (format!("{}\n", to_saved_game(game, audience)), Output::SavedGame, audience)
        }
        (Format::SavedGame, AnyRecord::Monopoly(_)) => {
            bail!("a saved game is Diplomacy's; give --format csv or --format markdown")
        }
        (Format::Csv, _) => with_record!(&game, game => score_table(&args.sight.view(game)?)),
        (Format::Markdown, _) => with_record!(&game, game => {
            let view = args.sight.view(game)?;
            (view.to_markdown(), Output::Markdown, view.audience())
        }),
    };
    Destination::new(path, MayReplace::Earlier(kind))
        .no_more_open_than(origin.access_for(audience))
        .write(text)
}

/// It holds no secret, whoever it is for.
fn score_table<R: Moderated>(game: &View<R>) -> (String, Output, Audience) {
    let csv = game.to_csv();
    let header = csv.lines().next().unwrap_or_default().to_owned();
    (csv, Output::ScoreTable { header }, Audience::EVERYBODY)
}
