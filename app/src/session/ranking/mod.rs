//! Standings over several boards: the players by their total points, and the best result of each seat.

mod board;
mod results;
mod system;
mod tally;
mod text;

use anyhow::{Context, Result, bail, ensure};

pub(super) use self::board::board_of;
pub use self::board::{Board, BoardSeat};
pub use self::results::Results;
pub(super) use self::system::{scoring_of, set_scoring};
use self::tally::Tally;
use super::wire;

/// Ranks the players of all these boards by their total points. Without a `system`, it is the one
/// that the games name, or else the usual one.
pub fn rank(all: &[Results], system: Option<&str>) -> Result<wire::Ranking> {
    let first = all.first().context("there is no board to score")?;
    let info = first.session().info();
    for other in all {
        let title = other.session().info().title;
        let Results { name, .. } = other;
        ensure!(title == info.title, "{} is {}, and {name} is {title}", first.name, info.title);
    }

    let mut tally = Tally::default();
    let named = match system {
        Some(name) => Some(name.to_owned()),
        None => system_named_by(all)?,
    };
    let system = first.session().system_for_standings(named.as_deref())?;
    if named.is_none()
        && let Some(system) = &system
    {
        tally.note(format!("No scoring system is named, so {system} is used."));
    }
    for results in all {
        for board in results.boards(system.as_deref()).with_context(|| results.name.clone())? {
            tally.add(&results.name, board).with_context(|| results.name.clone())?;
        }
    }
    let mut ranking = tally.into_ranking(system.unwrap_or(info.score.to_owned()));
    ranking.text = text::standings(&ranking, info.score);
    Ok(ranking)
}

/// The one system that these games name, if any does. Points of different systems cannot be added.
fn system_named_by(all: &[Results]) -> Result<Option<String>> {
    let mut first: Option<(String, &str)> = None;
    for results in all {
        let name = &results.name;
        let Some(system) = results.session().scoring().with_context(|| name.clone())? else {
            continue;
        };
        let (first_system, first_name) = first.get_or_insert((system.clone(), name));
        if *first_system != system {
            bail!(
                "{first_name} is scored by {first_system}, and {name} by {system}; \
                 give one system for all"
            );
        }
    }
    Ok(first.map(|(system, _)| system))
}
