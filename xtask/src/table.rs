//! The table of how many cases of each suite passed and failed.

use std::{fmt, process::ExitStatus};

use anyhow::{Result, anyhow};
use comfy_table::{CellAlignment, presets};

/// More failures than this in one suite are counted, not shown.
const MOST_SHOWN: usize = 10;

#[derive(Default)]
pub struct Table {
    rows: Vec<Row>,
}

#[derive(Default)]
pub struct Row {
    suite: String,
    passed: usize,
    failed: usize,
    is_skipped: bool,
    pub note: String,
}

impl Table {
    /// The row of a suite, which is added if it is new.
    pub fn row(&mut self, suite: &str) -> &mut Row {
        let index = self.rows.iter().position(|row| row.suite == suite).unwrap_or_else(|| {
            self.rows.push(Row { suite: suite.to_owned(), ..Row::default() });
            self.rows.len() - 1
        });
        &mut self.rows[index]
    }

    /// Counts one case of a suite, and says at once why it failed.
    pub fn check(&mut self, suite: &str, result: Result<()>) {
        let row = self.row(suite);
        match result {
            Ok(()) => row.passed += 1,
            Err(why) => {
                row.failed += 1;
                if row.failed <= MOST_SHOWN {
                    eprintln!("FAILED {suite}: {why:#}");
                }
            }
        }
    }

    /// Counts one case of a suite. `why` is shown if it has not passed.
    pub fn check_that(&mut self, suite: &str, has_passed: bool, why: impl fmt::Display) {
        self.check(suite, if has_passed { Ok(()) } else { Err(anyhow!("{why}")) });
    }

    /// Counts a program that has printed its own results.
    pub fn ran(&mut self, suite: &str, status: ExitStatus) {
        self.check_that(suite, status.success(), "see above");
    }

    pub fn skip(&mut self, suite: &str, why: &str) {
        let row = self.row(suite);
        row.is_skipped = true;
        row.note = format!("skipped: {why}");
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn all_passed(&self) -> bool {
        self.rows.iter().all(|row| row.failed == 0)
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).set_header(["suite", "passed", "failed"]);
        for Row { suite, passed, failed, note, .. } in &self.rows {
            table.add_row([suite, &passed.to_string(), &failed.to_string(), note]);
        }
        for column in table.column_iter_mut() {
            column.set_padding((0, 2));
            if matches!(column.index, 1 | 2) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        writeln!(f, "\n{}", table.trim_fmt())?;

        let passed: usize = self.rows.iter().map(|row| row.passed).sum();
        let failed: usize = self.rows.iter().map(|row| row.failed).sum();
        let skipped = self.rows.iter().filter(|row| row.is_skipped).count();
        writeln!(f, "\n{passed} passed, {failed} failed, {skipped} skipped")
    }
}
