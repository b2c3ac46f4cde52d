//! A game as another judge's file, a table or a report.

use std::io::Write;

use anyhow::Result;
use boardjudge_kernel::record::Audience;
use boardjudge_kernel::text::is_screen_control;
use boardjudge_kernel::{Record, Reporting};

use super::fog::from_view;
use super::{GameSupport, overview};

/// What a game can be exported as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportFormat {
    /// Another judge's JSON.
    SavedGame,
    /// The scores by year or turn.
    Csv,
    /// Those scores, the position, and the report on each phase.
    Markdown,
}

pub(super) fn export<R: GameSupport>(
    game: &Record<R>,
    format: ExportFormat,
    audience: Audience,
) -> Result<String> {
    match format {
        ExportFormat::SavedGame => Ok(format!("{}\n", R::saved_game(game, audience)?)),
        ExportFormat::Markdown => Ok(markdown(&game.view(audience))),
        ExportFormat::Csv => {
            let mut csv = csv::Writer::from_writer(Vec::new());
            for row in from_view(game, audience, score_rows) {
                write_csv_row(&mut csv, row)?;
            }
            Ok(String::from_utf8(csv.into_inner()?)?)
        }
    }
}

/// Writes a row in which no cell can be taken for a formula by a spreadsheet.
pub(super) fn write_csv_row(
    csv: &mut csv::Writer<impl Write>,
    mut cells: Vec<String>,
) -> csv::Result<()> {
    for cell in &mut cells {
        if cell.trim_start().starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err() {
            cell.insert(0, '\'');
        }
    }
    csv.write_record(cells)
}

/// A header with a column for each seat whose score is known, and a row for each year or turn.
fn score_rows<R: Reporting>(game: &Record<R>) -> Vec<Vec<String>> {
    let mut header = overview::names(game.rules(), game.known_seats());
    header.insert(0, R::PERIOD.to_owned());
    let mut rows = vec![header];
    for (period, scores) in game.scores() {
        let row = rows.push_mut(vec![game.rules().write_period(period)]);
        row.extend(scores.iter().map(f64::to_string));
    }
    rows
}

/// It holds no pending order and no message.
fn markdown<R: Reporting>(game: &Record<R>) -> String {
    let rules = game.rules();
    let verdict = match game.describe_end() {
        Some(verdict) => format!("It is over: {verdict}"),
        None => format!("It stands at {}", game.phase_at(game.len())),
    };
    let title = escaped(rules.variant_name());
    let mut text = format!("# {title}\n\n{}.\n\n## Table of {}\n\n", escaped(&verdict), R::SCORE);
    for (index, row) in score_rows(game).iter().enumerate() {
        let cells: Vec<_> = row.iter().map(|cell| escaped(cell)).collect();
        text += &format!("| {} |\n", cells.join(" | "));
        if index == 0 {
            text += &format!("|{}\n", " ---: |".repeat(row.len()));
        }
    }
    text += &format!("\n## Position\n\n{}", fenced(&rules.summary(game.state())));

    let period = |step| rules.completed(game.state_at(step));
    let mut first = 0;
    for next in 1..=game.len() {
        if next == game.len() || period(next) != period(first) {
            let report = fenced(&game.report(first..next));
            text += &format!("\n## From {}\n\n{report}", escaped(&game.phase_at(first)));
            first = next;
        }
    }
    text
}

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if "\\`*_[]<>|#&~!".contains(c) {
            escaped.push('\\');
        }
        escaped.push(if is_screen_control(c) { ' ' } else { c });
    }
    escaped
}

/// In a fence that nothing in the text can close.
fn fenced(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}text\n{}\n{fence}\n", text.trim_end())
}
