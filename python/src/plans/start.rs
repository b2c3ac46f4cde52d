//! The position that plans are judged on, as it is taken from a game.

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};
use boardjudge::session::OpenGame;
use boardjudge_diplomacy::{Position, Record, Variant};
use boardjudge_kernel::Rules;

use super::axes::Axes;
use crate::batch::is_same_variant;

const REMEDY: &str = "make a judge from that game, or give its position as a dict";

pub fn record(game: &OpenGame) -> Result<&Record> {
    game.record::<Variant>().context("plans are judged only in Diplomacy")
}

/// Where a game stands, if it goes on and is played by this variant's rules.
pub fn position<'a>(ours: &Variant, game: &'a OpenGame) -> Result<&'a Position> {
    let record = record(game)?;
    let theirs = record.rules();
    let name = ours.name();
    ensure!(
        name == theirs.name(),
        "the judge is for {name}, and the game is of {}; make a judge from that game",
        theirs.name()
    );
    ensure!(
        is_same_variant(ours, theirs),
        "the game's {name} has other rules or powers than the judge's; {REMEDY}"
    );
    ensure!(
        ours.rulebook() == theirs.rulebook(),
        "the judge follows the rulebook {}, and the game {}; {REMEDY}",
        ours.rulebook(),
        theirs.rulebook()
    );
    record.check_running()?;
    Ok(record.state())
}

/// The position as a `seat` knows it, which under fog of war is that of its fork.
pub fn known_to<'a>(
    axes: &Axes,
    position: &'a Position,
    seat: Option<&str>,
) -> Result<Cow<'a, Position>> {
    let variant = axes.variant();
    Ok(match seat.map(|name| axes.power(name)).transpose()? {
        Some(power) if variant.has_fog() => {
            Cow::Owned(variant.state_to_play_on(&variant.seen_by(position, power)))
        }
        _ => Cow::Borrowed(position),
    })
}
