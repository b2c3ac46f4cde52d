//! A tournament's standings as tables.

use std::collections::BTreeSet;

use boardjudge_kernel::text::{counted, excerpt, printable};

use crate::session::wire::{self, TallyName};
use crate::terminal;

/// The sequence of the agents in the tables.
#[derive(Clone, Copy)]
pub(super) enum Sequence {
    AsEntered,
    /// By wins, with a draw as half, and then by mean score. The last entrants are baselines, which
    /// play more games than the others, and so stay last.
    BestFirst {
        baselines: usize,
    },
}

impl Sequence {
    /// The indexes of the tallies.
    fn of(self, tallies: &[wire::Tally]) -> Vec<usize> {
        let mut indexes: Vec<_> = (0..tallies.len()).collect();
        if let Sequence::BestFirst { baselines } = self {
            let points = |tally: &wire::Tally| 2 * tally.wins + tally.draws;
            indexes[..tallies.len() - baselines].sort_by(|&one, &other| {
                let [one, other] = [&tallies[one], &tallies[other]];
                points(other).cmp(&points(one)).then(other.mean_score.total_cmp(&one.mean_score))
            });
        }
        indexes
    }
}

pub(super) fn text(result: &wire::TournamentResult, turn: &str, sequence: Sequence) -> String {
    let wire::TournamentResult { variant, seed, games, won, drawn, cut_off, .. } = result;
    let void = match games - won - drawn - cut_off {
        0 => String::new(),
        games => format!(", {games} void by forfeits"),
    };
    let games = counted(*games as usize, "game");
    let mut text = format!(
        "{games} of {variant}, seed {seed}: {won} won, {drawn} drawn, {cut_off} cut off{void}.\n"
    );
    let indexes = sequence.of(&result.standings);
    let agents: Vec<_> = indexes.iter().map(|&index| &result.standings[index]).collect();
    text += &tally_table("agent", &agents, result.score);
    text += &tally_table("seat", &result.seats.iter().collect::<Vec<_>>(), result.score);
    text += &loss_table(&agents);
    match sequence {
        Sequence::AsEntered if agents.len() <= result.seats.len() => {}
        Sequence::AsEntered | Sequence::BestFirst { baselines: 0 } => {
            text += &head_to_head(result, &indexes, 0);
        }
        Sequence::BestFirst { baselines } => {
            text += &head_to_head(result, &indexes, agents.len() - baselines);
        }
    }
    let wire::Lengths { mean, p10, median, p90, .. } = result.lengths;
    text += &format!("\nA game lasts {mean:.1} {turn}s on average; the median is {median}, ");
    text + &format!("and four in five last {p10} to {p90}.\n")
}

/// Notes as a last paragraph. They may quote what an agent has written.
pub(super) fn notes(notes: &[String]) -> String {
    let lines: String = notes.iter().map(|note| printable(note) + "\n").collect();
    if lines.is_empty() { lines } else { format!("\n{lines}") }
}

fn label(place: usize, tally: &wire::Tally) -> String {
    match &tally.name {
        TallyName::Agent(name) => format!("{}. {}", place + 1, &*excerpt(name)),
        TallyName::Seat(name) => name.clone(),
    }
}

fn tally_table(title: &str, tallies: &[&wire::Tally], score: &str) -> String {
    let mean = format!("mean {score}");
    let header =
        [title, "games", "wins", "win rate", "95% interval", "draws", "forfeits", "refused", &mean];
    let mut rows = vec![header.map(String::from).to_vec()];
    for (place, tally) in tallies.iter().enumerate() {
        let [low, high] = tally.interval.map(|share| 100.0 * share);
        rows.push(vec![
            label(place, tally),
            tally.games.to_string(),
            tally.wins.to_string(),
            format!("{:.1}%", 100.0 * tally.win_rate),
            format!("{low:.1} to {high:.1}%"),
            tally.draws.to_string(),
            tally.forfeits.to_string(),
            tally.refused.to_string(),
            format!("{:.1}", tally.mean_score),
        ]);
    }
    format!("\n{}", terminal::table(rows))
}

/// A column for each cause of which anybody has lost.
fn loss_table(agents: &[&wire::Tally]) -> String {
    let causes: BTreeSet<_> = agents.iter().flat_map(|agent| agent.losses.keys()).collect();
    if causes.is_empty() {
        return String::new();
    }
    let mut rows = vec![vec!["losses".to_owned()]];
    rows[0].extend(causes.iter().copied().cloned());
    for (place, agent) in agents.iter().enumerate() {
        let row = rows.push_mut(vec![label(place, agent)]);
        row.extend(causes.iter().map(|&cause| agent.losses.get(cause).unwrap_or(&0).to_string()));
    }
    format!("\n{}", terminal::table(rows))
}

/// A row for each of the agents with these indexes, and a column for each from `first_column` on.
fn head_to_head(result: &wire::TournamentResult, indexes: &[usize], first_column: usize) -> String {
    let mut rows = vec![vec!["wins over".to_owned()]];
    rows[0].extend((first_column..indexes.len()).map(|place| format!("{}.", place + 1)));
    for (place, &agent) in indexes.iter().enumerate() {
        let row = rows.push_mut(vec![label(place, &result.standings[agent])]);
        for &other in &indexes[first_column..] {
            let wins = result.head_to_head[agent][other];
            row.push(if other == agent { "-".into() } else { wins.to_string() });
        }
    }
    format!("\n{}", terminal::table(rows))
}
