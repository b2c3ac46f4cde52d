//! Standings as tables for people.

use boardjudge_kernel::text::{counted, excerpt};

use crate::session::overview::rounded;
use crate::session::wire::{BoardScore, RankedPlayer, Ranking};
use crate::terminal;

/// With more rounds than this, the table has only the totals.
const MOST_ROUND_COLUMNS: usize = 12;

/// `score` is what the game's own score counts, such as `centres`.
pub(super) fn standings(ranking: &Ranking, score: &str) -> String {
    let boards = counted(ranking.boards, "board");
    let mut text = format!("Standings over {boards}, by {}\n", ranking.system);
    text += &players_table(ranking);
    if !ranking.best.is_empty() {
        text += "\nBest results\n";
        text += &best_table(&ranking.best, score);
    }
    if !ranking.notes.is_empty() {
        text += &format!("\n{}\n", ranking.notes.join("\n"));
    }
    text
}

fn players_table(ranking: &Ranking) -> String {
    let rounds = if ranking.rounds.len() > MOST_ROUND_COLUMNS { &[][..] } else { &ranking.rounds };
    let mut header = ["rank", "player", "points", "boards"].map(String::from).to_vec();
    header.extend(rounds.iter().map(|round| labelled("round", round)));
    let mut rows = vec![header];
    for RankedPlayer { rank, player, points, results } in &ranking.standings {
        let mut row =
            vec![rank.to_string(), player.clone(), rounded(*points), results.len().to_string()];
        for round in rounds {
            let own = results.iter().filter(|result| result.round.as_ref() == Some(round));
            let points = own.map(|result| result.points).reduce(|sum, points| sum + points);
            row.push(points.map_or("-".into(), rounded));
        }
        rows.push(row);
    }
    terminal::table_with_text_in(&[0, 1], rows)
}

fn best_table(best: &[BoardScore], score: &str) -> String {
    let mut rows = vec![["", "player", "points", score, "where"].map(String::from).to_vec()];
    for result in best {
        let BoardScore { seat, player, points, score, .. } = result;
        rows.push(vec![
            seat.clone(),
            player.clone(),
            rounded(*points),
            rounded(*score),
            place(result),
        ]);
    }
    terminal::table_with_text_in(&[0, 1, 4], rows)
}

fn place(result: &BoardScore) -> String {
    let round = result.round.iter().map(|round| labelled("round", round));
    let board = result.board.iter().map(|board| labelled("board", board));
    let words: Vec<_> = round.chain(board).collect();
    if words.is_empty() { excerpt(&result.source).to_string() } else { words.join(", ") }
}

/// `round 2`, but just `Final`.
pub(super) fn labelled(noun: &str, label: &str) -> String {
    let is_short = label.chars().count() <= 2 || label.parse::<u32>().is_ok();
    if is_short { format!("{noun} {label}") } else { label.to_owned() }
}
