//! `boardjudge export`

use std::io::{self, Write};

use anyhow::{Result, bail, ensure};
use boardjudge_diplomacy::formats::to_saved_game;
use boardjudge_kernel::record::game_of;
use clap::ValueEnum;

use crate::cli::{Export, Format};
use crate::game_file::{self, AnyRecord, with_record};

pub(super) fn run(args: &Export) -> Result<()> {
    let output = args.output.as_deref().filter(|&path| path != "-");
    let by_extension = || Format::from_str(output?.extension()?.to_str()?, true).ok();
    let (game, format) =
        (args.source.open()?, args.format.or_else(by_extension).unwrap_or(Format::SavedGame));
    ensure!(
        format == Format::SavedGame || (args.sight.seat.is_none() && !args.sight.pending),
        "only a saved game can hold unjudged orders"
    );
    let text = match (format, &game) {
        (Format::SavedGame, AnyRecord::Diplomacy(game)) => {
            format!("{}\n", to_saved_game(game, args.sight.seats(game)?))
        }
        (Format::SavedGame, AnyRecord::Monopoly(_)) => {
            bail!("a saved game is Diplomacy's; give --format csv or --format markdown")
        }
        (Format::Csv, _) => with_record!(&game, game => game.to_csv()),
        (Format::Markdown, _) => with_record!(&game, game => game.to_markdown()),
    };
    let Some(path) = output else { return Ok(io::stdout().write_all(text.as_bytes())?) };
    let is_source = same_file::is_same_file(path, &args.source.path).unwrap_or(false);
    game_file::check_target(path, |old| !is_source && game_of(old).is_err())?;
    game_file::write(path, &text)
}
