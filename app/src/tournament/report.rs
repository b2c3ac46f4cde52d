//! The standings, as JSON and as tables.

use std::fmt::Write;

use boardjudge_kernel::text::{counted, excerpt};
use boardjudge_kernel::tournament::Tally;
use serde_json::{Value, json};

use super::Totals;
use crate::games::{Hosted, Statistics};
use crate::table::Table;

pub(super) fn to_json<R: Hosted>(table: &Table<R>, totals: &Totals<R>, seed: u64) -> Value {
    let (standings, games) = (&totals.standings, totals.standings.all().games);
    let row = |key: &str, name: String, tally: &Tally| {
        json!({
            key: name,
            "games": tally.games,
            "wins": tally.wins,
            "draws": tally.draws,
            "forfeits": tally.forfeits,
            "win_rate": tally.win_rate(),
            "interval": tally.interval(),
            "mean_score": tally.mean_score(),
        })
    };
    let agents = table
        .args
        .agent
        .iter()
        .zip(standings.by_entrant())
        .map(|(agent, tally)| row("agent", agent.to_string(), tally));
    let seats = table
        .seats
        .iter()
        .zip(standings.by_seat())
        .map(|(seat, tally)| row("seat", seat.clone(), tally));
    let [min, p10, median, p90, max] = [0, 10, 50, 90, 100].map(|percent| totals.length(percent));
    let mut report = json!({
        "game": R::GAME,
        "variant": table.rules.variant_name(),
        "seed": seed,
        "games": games,
        "turns": standings.turns(),
        "won": standings.all().wins,
        "drawn": standings.all().draws,
        "cut_off": totals.cut_off,
        "score": R::SCORE,
        "standings": Value::from_iter(agents),
        "seats": Value::from_iter(seats),
        "head_to_head": Value::from_iter(standings.head_to_head()),
        "lengths": { "mean": standings.turns() as f64 / games as f64, "min": min, "p10": p10, "median": median, "p90": p90, "max": max },
    });
    totals.statistics.iter().for_each(|it| it.to_json(&table.rules, games, &mut report));
    report
}

pub(super) fn to_text<R: Hosted>(table: &Table<R>, totals: &Totals<R>, seed: u64) -> String {
    let (standings, all) = (&totals.standings, totals.standings.all());
    let agents: Vec<_> = table
        .args
        .agent
        .iter()
        .zip(1..)
        .map(|(agent, number)| format!("{number}. {}", &*excerpt(&agent.to_string())))
        .collect();
    let (games, variant) = (counted(all.games as usize, "game"), table.rules.variant_name());
    let forfeited = match all.games - all.wins - all.draws - totals.cut_off {
        0 => String::new(),
        games => format!(", {games} void by forfeits"),
    };
    let mut text = format!(
        "{games} of {variant}, seed {seed}: {} won, {} drawn, {} cut off{forfeited}.\n",
        all.wins, all.draws, totals.cut_off
    );
    text += &tallies::<R>("agent", &agents, standings.by_entrant());
    text += &tallies::<R>("seat", &table.seats, standings.by_seat());
    if agents.len() > table.seats.len() {
        let wins = |(row, wins): (usize, &[u64])| {
            let cells = wins
                .iter()
                .enumerate()
                .map(|(column, wins)| if row == column { "-".into() } else { wins.to_string() });
            [agents[row].clone()].into_iter().chain(cells).collect()
        };
        let header = ["wins over".into()]
            .into_iter()
            .chain((1..=agents.len()).map(|number| format!("{number}.")))
            .collect();
        text += &columns(
            [header].into_iter().chain(standings.head_to_head().enumerate().map(wins)).collect(),
        );
    }
    let [p10, median, p90] = [10, 50, 90].map(|percent| totals.length(percent));
    let (mean, turn) = (standings.turns() as f64 / all.games as f64, R::TURN);
    _ = writeln!(
        text,
        "\nA game lasts {mean:.1} {turn}s on average; the median is {median}, and four in five last {p10} to {p90}."
    );
    text.extend(totals.statistics.iter().map(|it| it.to_text(&table.rules, all.games)));
    let cycle = table.schedule.cycle() as u64;
    if !all.games.is_multiple_of(cycle) {
        _ = writeln!(text, "The seating is even only after a multiple of {cycle} games.");
    }
    text
}

fn tallies<R: Hosted>(title: &str, names: &[String], tallies: &[Tally]) -> String {
    let header = [
        title,
        "games",
        "wins",
        "win rate",
        "95% interval",
        "draws",
        "forfeits",
        &format!("mean {}", R::SCORE),
    ]
    .map(String::from);
    let row = |(name, tally): (&String, &Tally)| {
        let [rate, low, high] = [tally.win_rate(), tally.interval()[0], tally.interval()[1]]
            .map(|share| format!("{:.1}", 100.0 * share));
        let [games, wins, draws, forfeits] =
            [tally.games, tally.wins, tally.draws, tally.forfeits].map(|count| count.to_string());
        vec![
            name.clone(),
            games,
            wins,
            format!("{rate}%"),
            format!("{low} to {high}%"),
            draws,
            forfeits,
            format!("{:.1}", tally.mean_score()),
        ]
    };
    columns([header.into()].into_iter().chain(names.iter().zip(tallies).map(row)).collect())
}

/// After an empty line: the first column to the left, and the others to the right.
fn columns(rows: Vec<Vec<String>>) -> String {
    let widths: Vec<_> = (0..rows[0].len())
        .map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0))
        .collect();
    rows.iter().fold(String::from("\n"), |mut text, row| {
        _ = write!(text, "{:1$}", row[0], widths[0]);
        row.iter()
            .zip(&widths)
            .skip(1)
            .for_each(|(cell, &width)| _ = write!(text, "  {cell:>width$}"));
        text + "\n"
    })
}
