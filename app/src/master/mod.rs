//! The commands of a game master. Each opens a [`Record`], calls on it, and says what came of it.

mod ending;
mod export;
mod next;
mod orders;
mod overview;
mod revision;

use anyhow::{Result, ensure};
use boardjudge_kernel::Record;
use boardjudge_kernel::record::Audience;
use serde_json::Value;

pub(crate) use self::orders::{faults_json, receipt_json};
pub(crate) use self::overview::Overview;
use crate::cli::{Master, New, Source, Target};
use crate::game_file::{AnyRecord, Origin, with_record};
use crate::games::{Hosted, split_changes};
use crate::{Status, output};

/// The key in a game file's metadata that holds the seed of its dice.
pub(crate) const SEED: &str = "seed";

pub(crate) fn run(command: &Master) -> Result<Status> {
    match command {
        Master::Orders(args) => return orders::run(args),
        Master::Next(args) => return next::run(args),
        Master::New(args) => new(args),
        Master::Show(args) => overview::show(args),
        Master::Undo(args) => {
            args.target.change(|game| with_record!(game, game => revision::undo(game, args)))
        }
        Master::Restore(args) => {
            args.target.change(|game| with_record!(game, game => revision::restore(game, args)))
        }
        Master::Amend(args) => revision::amend(args),
        Master::Fork(args) => revision::fork(args),
        Master::Edit(args) => {
            let changes: Vec<_> =
                args.changes.iter().flat_map(|text| split_changes(text)).collect();
            ensure!(!changes.is_empty(), "there is no change to make");
            args.target.change(|game| with_record!(game, game => revision::edit(game, &changes)))
        }
        Master::Explain(args) => {
            let (game, _) = args.source.open()?;
            with_record!(game, game => revision::explain(&game.view(Audience::EVERYBODY), args))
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
    game.create(&args.target.path, None)?;
    with_record!(game, game => show_saved(&game, "", args.target.json));
    Ok(())
}

impl Source {
    fn open(&self) -> Result<(AnyRecord, Origin)> {
        AnyRecord::open(&self.path, &self.foreign)
    }
}

impl Target {
    /// Changes the game, and shows the news that `change` returns and how things stand.
    fn change(&self, change: impl FnOnce(&mut AnyRecord) -> Result<String>) -> Result<()> {
        let (game, news) = AnyRecord::update(&self.path, change)?;
        with_record!(game, game => show_saved(&game, &news, self.json));
        Ok(())
    }
}

/// Shows the news of a change that is on the disk, and how things now stand.
fn show_saved<R: Hosted>(game: &Record<R>, news: &str, is_json: bool) {
    let overview = Overview::public(game);
    let gap = if news.is_empty() { "" } else { "\n" };
    tell_saved(is_json, || overview.to_json(), || format!("{news}{gap}{}", overview.to_text()));
}

fn tell(is_json: bool, json: impl FnOnce() -> Value, text: impl FnOnce() -> String) -> Result<()> {
    Ok(output::print(&if is_json { format!("{}\n", json()) } else { text() })?)
}

fn tell_saved(is_json: bool, json: impl FnOnce() -> Value, text: impl FnOnce() -> String) {
    output::print_after_saving(&if is_json { format!("{}\n", json()) } else { text() });
}

/// For another judge's record: the rulebook under which it was opened, as a line.
fn name_rulebook(game: &AnyRecord, origin: &Origin) -> String {
    match game {
        AnyRecord::Diplomacy(game) if origin.is_foreign => {
            format!("The record is read under the {} rules.\n", game.rules().rulebook())
        }
        _ => String::new(),
    }
}
