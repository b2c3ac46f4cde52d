//! `resign`, `end` and `score`.

use std::fmt::Write;

use anyhow::{Result, ensure};
use boardjudge_diplomacy::Scoring;
use boardjudge_kernel::{Record, Seats};
use serde_json::{Value, json};

use super::{Overview, tell};
use crate::cli::{End, Resign, Score};
use crate::game_file::AnyRecord;
use crate::games::{Hosted, seat_called};

pub(super) fn resign<R: Hosted>(game: &mut Record<R>, args: &Resign) -> Result<String> {
    game.resign(seat_called(game.rules(), &args.seat)?, &mut ())?;
    Ok(game.report(game.len() - 1..game.len()))
}

pub(super) fn end<R: Hosted>(game: &mut Record<R>, args: &End) -> Result<String> {
    let names: Vec<_> = args.draw.iter().flatten().chain(&args.concede).collect();
    let named: Seats =
        names.iter().map(|name| seat_called(game.rules(), name)).collect::<Result<_>>()?;
    match (&args.draw, &args.concede) {
        (None, None) => set_limit(game, args.last_year)?,
        (Some(_), _) if named.single().is_some() => {
            anyhow::bail!("a draw needs two seats or more; --concede gives the game to one")
        }
        _ => game.agree(if named.is_empty() { game.survivors() } else { named })?,
    }
    Ok(String::new())
}

pub(super) fn set_limit<R: Hosted>(game: &mut Record<R>, limit: Option<u32>) -> Result<()> {
    let (completed, period) = (game.rules().completed(game.state()), R::PERIOD);
    let least = completed + u32::from(game.is_empty());
    ensure!(
        limit.is_none_or(|limit| limit >= least),
        "the game is past that {period}; the earliest that can be its last is {least}"
    );
    game.set_limit(limit);
    Ok(())
}

pub(super) fn score(args: &Score) -> Result<()> {
    match args.source.open()?.0 {
        AnyRecord::Diplomacy(game) => {
            let systems =
                if args.system.is_empty() { Scoring::all().collect() } else { args.system.clone() };
            let column = |system: Scoring| {
                (
                    system.to_string(),
                    system.points(&game).into_iter().map(|(_, points)| points).collect(),
                )
            };
            table(&game, systems.into_iter().map(column).collect(), args.json)
        }
        AnyRecord::Monopoly(game) => {
            ensure!(
                args.system.is_empty(),
                "the scoring systems are Diplomacy's; Monopoly has only net worth"
            );
            table(&game, Vec::new(), args.json)
        }
    }
}

fn table<R: Hosted>(
    game: &Record<R>,
    mut columns: Vec<(String, Vec<f64>)>,
    is_json: bool,
) -> Result<()> {
    let rules = game.rules();
    let overview = Overview::public(game);
    let names: Vec<_> = rules.seats().iter().map(|seat| rules.seat_name(seat)).collect();
    columns.insert(
        0,
        (
            R::SCORE.into(),
            rules.seats().iter().map(|seat| rules.score(game.state(), seat)).collect(),
        ),
    );
    let json = || {
        let scores = columns.iter().map(|(title, points)| {
            (title, Value::from_iter(names.iter().zip(points.iter().copied())))
        });
        json!({ "scores": Value::from_iter(scores), "status": overview.to_json()["status"] })
    };
    let text = || {
        let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
        let mut text = columns
            .iter()
            .fold(" ".repeat(width), |header, (title, _)| format!("{header}  {title:>7}"));
        for (row, name) in names.iter().enumerate() {
            _ = write!(text, "\n{name:width$}");
            columns.iter().for_each(|(title, points)| {
                _ = write!(
                    text,
                    "  {:>1$}",
                    (points[row] * 100.0).round() / 100.0,
                    title.len().max(7)
                )
            });
        }
        format!(
            "{text}\n\n{}",
            if game.end().is_some() {
                overview.status()
            } else {
                format!(
                    "The game goes on, and is scored as it stands at {}.\n",
                    game.phase_at(game.len())
                )
            }
        )
    };
    tell(is_json, json, text)
}
