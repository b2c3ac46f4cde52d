//! A tournament's table of results, as a spreadsheet exports it. `docs/standings.md` has its layouts.
//!
//! `table` cuts the text into rows, `header` finds what each column holds, `rows` reads an entry for
//! each power on each board, and this file checks and scores the boards.

mod cells;
mod header;
mod rows;
mod table;

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use boardjudge_diplomacy::{BoardResult, Finish, Scoring, Variant};
use boardjudge_kernel::text::{listing, name_key};

use self::rows::Entry;
use self::table::Table;
use crate::session::{Board, BoardSeat};

pub(super) fn has_header(variant: &Variant, text: &str) -> bool {
    !text.trim_start().starts_with(['{', '[']) && Table::find(variant, text).is_some()
}

/// Each board of the table, in the sequence in which they begin.
pub(super) fn boards(variant: &Variant, text: &str, system: Scoring) -> Result<Vec<Board>> {
    let mut boards: Vec<Vec<Entry>> = Vec::new();
    let mut indexes = HashMap::new();
    let table = Table::find(variant, text)
        .context("a table of results needs a header such as `round,board,player,power,centres`")?;
    for entry in rows::entries(variant, &table)? {
        let labels = [&entry.round, &entry.board].map(|label| label.as_deref().map(name_key));
        let key = (labels, entry.is_own_board.then_some(entry.row));
        let index = *indexes.entry(key).or_insert(boards.len());
        if index == boards.len() {
            boards.push(Vec::new());
        }
        check_is_new(variant, &entry, &boards[index])?;
        boards[index].push(entry);
    }
    ensure!(!boards.is_empty(), "there is no result under the header");
    boards.into_iter().map(|entries| score(variant, entries, system)).collect()
}

fn check_is_new(variant: &Variant, entry: &Entry, board: &[Entry]) -> Result<()> {
    let Some(earlier) = board.iter().find(|other| other.power == entry.power) else {
        return Ok(());
    };
    let hint = if entry.board.is_none() { "; a column `board` tells boards apart" } else { "" };
    bail!(
        "row {}: {} is on this board already, in row {}{hint}",
        entry.row,
        variant.power_name(entry.power),
        earlier.row
    )
}

fn score(variant: &Variant, mut entries: Vec<Entry>, system: Scoring) -> Result<Board> {
    let whole_board = describe(&entries);
    let missing = variant.players() - entries.iter().map(|entry| entry.power).collect();
    let missing_names = missing.iter().map(|power| variant.power_name(power));
    ensure!(missing.is_empty(), "{whole_board}: the board lacks {}", listing(missing_names, "and"));

    entries.sort_by_key(|entry| entry.power);
    let finishes: Vec<Finish> = entries.iter().map(|entry| entry.finish).collect();
    let result = BoardResult::new(variant, &finishes).map_err(|fault| {
        match entries.iter().find(|entry| Some(entry.power) == fault.power) {
            Some(entry) => anyhow!("row {}: {fault}", entry.row),
            None => anyhow!("{whole_board}: {fault}"),
        }
    })?;
    if system == Scoring::Carnage {
        check_years(variant, &entries)?;
    }

    let first = entries.first().context("the variant has no players")?;
    let mut board = Board {
        round: first.round.clone(),
        name: first.board.clone(),
        has_roles: true,
        ..Board::default()
    };
    // Neutral centres are possible at the end, but a slip of the pen is likelier.
    let owned: usize = finishes.iter().map(|finish| finish.centres).sum();
    let on_map = variant.map().centres().len();
    if owned < on_map {
        board.notes.push(format!("{whole_board}: only {owned} of the {on_map} centres are owned"));
    }
    for (entry, (power, points)) in entries.into_iter().zip(system.points_on(&result)) {
        board.seats.push(BoardSeat {
            seat: variant.power_code(power),
            player: entry.player,
            score: entry.finish.centres as f64,
            points,
            row: Some(entry.row),
        });
    }
    Ok(board)
}

/// Carnage ranks the eliminated by their years, so those must be given for all of them or for none.
fn check_years(variant: &Variant, entries: &[Entry]) -> Result<()> {
    let lacks_year =
        |entry: &&Entry| entry.finish.centres == 0 && entry.finish.eliminated.is_none();
    if entries.iter().any(|entry| entry.finish.eliminated.is_some())
        && let Some(entry) = entries.iter().find(lacks_year)
    {
        bail!(
            "row {}: {} has no year of elimination, and carnage must compare it with another's",
            entry.row,
            variant.power_name(entry.power)
        );
    }
    Ok(())
}

/// Where a board is in the table: `rows 9 to 15 (round 1, board 2)`. Its entries are in row order.
fn describe(entries: &[Entry]) -> String {
    let Some((first, last)) = entries.first().zip(entries.last()) else { return String::new() };
    let rows = if first.row == last.row {
        format!("row {}", first.row)
    } else {
        format!("rows {} to {}", first.row, last.row)
    };
    let round = first.round.iter().map(|round| format!("round {round}"));
    let board = first.board.iter().map(|board| format!("board {board}"));
    let labels: Vec<_> = round.chain(board).collect();
    if labels.is_empty() { rows } else { format!("{rows} ({})", labels.join(", ")) }
}
