//! The pass table.

use std::{fmt, process::ExitStatus};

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
    pub fn row(&mut self, suite: &str) -> &mut Row {
        let index = self.rows.iter().position(|row| row.suite == suite).unwrap_or_else(|| {
            self.rows.push(Row { suite: suite.to_owned(), ..Row::default() });
            self.rows.len() - 1
        });
        &mut self.rows[index]
    }

    /// Counts one case of a suite, and says at once why it failed.
    pub fn check(&mut self, suite: &str, result: Result<(), String>) {
        let row = self.row(suite);
        match result {
            Ok(()) => row.passed += 1,
            Err(why) => {
                row.failed += 1;
                if row.failed <= MOST_SHOWN {
                    eprintln!("FAILED {suite}: {why}");
                }
            }
        }
    }

    /// Counts a program that has printed its own results.
    pub fn ran(&mut self, suite: &str, status: ExitStatus) {
        self.check(suite, if status.success() { Ok(()) } else { Err("see above".into()) });
    }

    pub fn skip(&mut self, suite: &str, why: &str) {
        let row = self.row(suite);
        (row.is_skipped, row.note) = (true, format!("skipped: {why}"));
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
        let width = self.rows.iter().map(|row| row.suite.len()).max().unwrap_or(0);
        writeln!(f, "\n{:width$}  passed  failed", "suite")?;
        for Row { suite, passed, failed, note, .. } in &self.rows {
            writeln!(
                f,
                "{}",
                format!("{suite:width$}  {passed:6}  {failed:6}  {note}").trim_end()
            )?;
        }
        let total = |count: fn(&Row) -> usize| self.rows.iter().map(count).sum::<usize>();
        let (passed, failed, skipped) =
            (total(|row| row.passed), total(|row| row.failed), total(|row| row.is_skipped.into()));
        writeln!(f, "\n{passed} passed, {failed} failed, {skipped} skipped")
    }
}
