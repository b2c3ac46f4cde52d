//! A game as tables and as a report.

use std::fmt::Write;

use super::{Moderated, Record};
use crate::text::is_screen_control;

impl<R: Moderated> Record<R> {
    /// Each seat's score at the start, and after each year or turn.
    pub fn scores(&self) -> Vec<(u32, Vec<f64>)> {
        let (rules, mut rows) = (self.rules(), Vec::<(u32, _)>::new());
        let is_edited =
            |step: usize| self.steps.get(step).is_some_and(|step| step.entry.edit.is_some());
        for state in
            (0..=self.len()).filter(|&step| !is_edited(step)).map(|step| self.state_at(step))
        {
            if rows.last().is_none_or(|(completed, _)| *completed != rules.completed(state)) {
                rows.push((
                    rules.completed(state),
                    rules.seats().iter().map(|seat| rules.score(state, seat)).collect(),
                ));
            }
        }
        rows
    }

    /// The [`scores`](Record::scores) as CSV, a column for each seat.
    pub fn to_csv(&self) -> String {
        let cell = |name: String| {
            // A spreadsheet would take such a name for a formula.
            let mark = if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
            if name.contains([',', '"', '\n', '\r']) {
                format!("\"{mark}{}\"", name.replace('"', "\"\""))
            } else {
                format!("{mark}{name}")
            }
        };
        self.score_table(cell).iter().map(|row| row.join(",") + "\n").collect()
    }

    /// The game so far as a Markdown report. It holds no pending order and no message.
    pub fn to_markdown(&self) -> String {
        let rules = self.rules();
        let verdict = self
            .describe_end()
            .map_or(format!("It stands at {}", self.phase_at(self.len())), |verdict| {
                format!("It is over: {verdict}")
            });
        let mut text = format!(
            "# {}\n\n{}.\n\n## Table of {}\n\n",
            escaped(rules.variant_name()),
            escaped(&verdict),
            R::SCORE
        );
        for (index, row) in self.score_table(|name| escaped(&name)).iter().enumerate() {
            _ = writeln!(text, "| {} |", row.join(" | "));
            if index == 0 {
                _ = writeln!(text, "|{}", " ---: |".repeat(row.len()));
            }
        }
        _ = write!(text, "\n## Position\n\n{}", fenced(&rules.summary(self.state())));
        let steps: Vec<_> = (0..self.len()).collect();
        let completed = |step: &usize| rules.completed(self.state_at(*step));
        for period in steps.chunk_by(|one, other| completed(one) == completed(other)) {
            let report = self.report(period[0]..period[0] + period.len());
            _ = write!(
                text,
                "\n## From {}\n\n{}",
                escaped(&self.phase_at(period[0])),
                fenced(&report)
            );
        }
        text
    }

    fn score_table(&self, name: impl Fn(String) -> String) -> Vec<Vec<String>> {
        let rules = self.rules();
        let header = [R::PERIOD.to_owned()]
            .into_iter()
            .chain(rules.seats().iter().map(|seat| name(rules.seat_name(seat))));
        let row = |(completed, scores): (u32, Vec<f64>)| {
            [completed.to_string()].into_iter().chain(scores.iter().map(f64::to_string)).collect()
        };
        [header.collect()].into_iter().chain(self.scores().into_iter().map(row)).collect()
    }
}

fn escaped(text: &str) -> String {
    text.chars()
        .flat_map(|c| {
            [
                "\\`*_[]<>|#&~!".contains(c).then_some('\\'),
                Some(if is_screen_control(c) { ' ' } else { c }),
            ]
        })
        .flatten()
        .collect()
}

/// In a fence that nothing in the text can close.
fn fenced(text: &str) -> String {
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}text\n{}\n{fence}\n", text.trim_end())
}
