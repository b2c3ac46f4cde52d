//! The commands of a game master. Each opens a [`Record`], calls on it, and says what came of it.

mod ending;
mod export;
mod next;
mod orders;
mod revision;
mod view;

use std::io::{self, Write};

use anyhow::{Result, ensure};
use boardjudge_kernel::Record;
use serde_json::Value;

pub(crate) use self::orders::{faults_json, receipt_json};
pub(crate) use self::view::View;
use crate::Status;
use crate::cli::{Master, New, Source, Target};
use crate::game_file::{AnyRecord, with_record};
use crate::games::Hosted;

/// The key in a game file's metadata that holds the seed of its dice.
pub(crate) const SEED: &str = "seed";

pub(crate) fn run(command: &Master) -> Result<Status> {
    match command {
        Master::Orders(args) => return orders::run(args),
        Master::Next(args) => return next::run(args),
        Master::New(args) => new(args),
        Master::Show(args) => with_record!(args.source.open()?, game => view::show(&game, args)),
        Master::Undo(args) => {
            args.target.change(|game| with_record!(game, game => revision::undo(game, args)))
        }
        Master::Restore(args) => {
            args.target.change(|game| with_record!(game, game => revision::restore(game, args)))
        }
        Master::Amend(args) => revision::amend(args),
        Master::Fork(args) => revision::fork(args),
        Master::Edit(args) => {
            let changes: Vec<_> = args
                .changes
                .iter()
                .flat_map(|change| change.split([';', '\n']))
                .filter(|change| !change.trim().is_empty())
                .map(str::trim)
                .collect();
            ensure!(!changes.is_empty(), "there is no change to make");
            args.target.change(|game| with_record!(game, game => revision::edit(game, &changes)))
        }
        Master::Explain(args) => {
            with_record!(args.source.open()?, game => revision::explain(&game, args))
        }
        Master::Resign(args) => {
            args.target.change(|game| with_record!(game, game => ending::resign(game, args)))
        }
        Master::End(args) => {
            args.target.change(|game| with_record!(game, game => ending::end(game, args)))
        }
        Master::Score(args) => ending::score(args),
        Master::Export(args) => export::run(args),
    }
    .map(|()| Status::Done)
}

fn new(args: &New) -> Result<()> {
    let mut game = AnyRecord::new(&args.variant, &args.rules, None)?;
    ensure!(
        args.seed.is_none() || matches!(game, AnyRecord::Monopoly(_)),
        "--seed is for Monopoly; Diplomacy has no dice"
    );
    with_record!(&mut game, game => {
        game.metadata_mut().extend(args.seed.map(|seed| (SEED.to_owned(), seed.into())));
        ending::set_limit(game, args.last_year)?;
    });
    game.create(&args.target.path)?;
    with_record!(game, game => show_present(&game, "", args.target.json))
}

impl Source {
    fn open(&self) -> Result<AnyRecord> {
        AnyRecord::open(&self.path, &self.foreign)
    }
}

impl Target {
    /// Changes the game, and shows the news that `change` returns and how things stand.
    fn change(&self, change: impl FnOnce(&mut AnyRecord) -> Result<String>) -> Result<()> {
        let (game, news) = AnyRecord::update(&self.path, change)?;
        with_record!(game, game => show_present(&game, &news, self.json))
    }
}

fn show_present<R: Hosted>(game: &Record<R>, news: &str, json: bool) -> Result<()> {
    let view = View::present(game);
    tell(
        json,
        || view.to_json(),
        || format!("{news}{}{}", if news.is_empty() { "" } else { "\n" }, view.to_text()),
    )
}

fn tell(is_json: bool, json: impl FnOnce() -> Value, text: impl FnOnce() -> String) -> Result<()> {
    Ok(io::stdout().write_all(if is_json { format!("{}\n", json()) } else { text() }.as_bytes())?)
}
