//! Diplomacy in the app: its [`GameSupport`](crate::session::GameSupport), the commands `adjudicate` and
//! `replay`, its own routes and godip's.

mod adjudicate;
mod advice;
mod analysis;
mod board;
mod board_advice;
mod centres;
mod description;
mod events;
mod godip;
mod guide;
mod importer;
mod maps;
mod other_lines;
pub mod replay;
mod results;
mod routes;
mod support;
mod timeline;

use anyhow::{Result, bail};
use boardjudge_diplomacy::{Resolver, Rulebook, Variant};
use clap::Args;

pub use self::analysis::viewer_schema;
use crate::cli::App;
use crate::session::Session;

const DEFAULT_VARIANT: &str = "classical";

pub(super) fn register(app: &mut App) {
    app.add_game::<Variant>();
    app.add_command::<adjudicate::Adjudicate>();
    app.add_command::<replay::command::Replay>();
    routes::add_to(&mut app.routes);
}

/// The variant that a registry or a catalogue has found, which must be Diplomacy's.
fn as_diplomacy(found: &dyn Session) -> Result<Variant> {
    let Some(game) = found.record::<Variant>() else {
        let info = found.info();
        bail!("{} is a variant of {}, and not of Diplomacy", info.variant, info.title);
    };
    Ok(game.rules().clone())
}

/// The variant under this rulebook, or else its own.
fn under_rulebook(variant: Variant, rulebook: Option<Rulebook>) -> Variant {
    match rulebook {
        Some(rulebook) => variant.with_rulebook(rulebook),
        None => variant,
    }
}

/// The variant among these powers, or with none named as it is.
fn among_powers(variant: Variant, powers: Option<&[String]>) -> Result<Variant> {
    Ok(match powers {
        Some(powers) => variant.with_powers(powers)?,
        None => variant,
    })
}

fn parse_rulebook(name: Option<&str>) -> Result<Option<Rulebook>> {
    Ok(name.map(str::parse).transpose()?)
}

/// The flags that `adjudicate` and `replay` share.
#[derive(Debug, Args)]
struct Judging {
    /// A built-in variant, or the path of a RON file or a game file [default: the input's own, or classical]
    #[arg(long)]
    variant: Option<String>,

    /// The rulebook: datc, 1971, 1982, 2000, 2023, dptg, godip, webdiplomacy or python-diplomacy
    /// [default: the variant's own, or datc]
    #[arg(long)]
    rules: Option<Rulebook>,

    /// The only powers that play, such as France,Austria [default: the input's own, or all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    powers: Option<Vec<String>>,

    /// Judge with the reference resolver, and show its guesses and backup rules
    #[arg(long)]
    trace: bool,
}

impl Judging {
    fn resolver(&self) -> Resolver {
        if self.trace { Resolver::Reference } else { Resolver::Iterative }
    }
}
