//! Writing to the person.

use std::io::{self, Write};

use console::{Term, measure_text_width};

/// Boards are drawn for this many columns, so no line of that length is broken.
const LEAST_COLUMNS: usize = 80;
/// When others play on after the last person is out, only so many lines are told at either end.
const LINES_AT_EACH_END: usize = 20;

/// Writes some lines. At a terminal, long ones are broken between words.
pub(super) fn tell(text: &str) {
    let columns = Term::stderr().size_checked().map(|(_, columns)| usize::from(columns));
    let mut lines = String::new();
    for line in text.lines() {
        match columns {
            Some(columns) => lines += &wrap(line, columns.max(LEAST_COLUMNS)),
            None => lines += line,
        }
        lines.push('\n');
    }
    // With standard error closed there is nobody left to tell.
    _ = io::stderr().write_all(lines.as_bytes());
}

/// As [`tell`], but without the middle of a very long text.
pub(super) fn tell_in_short(text: &str) {
    let lines: Vec<_> = text.lines().collect();
    if lines.len() <= 5 * LINES_AT_EACH_END {
        return tell(text);
    }
    tell(&lines[..LINES_AT_EACH_END].join("\n"));
    tell(&format!("... and {} more lines, until:", lines.len() - 2 * LINES_AT_EACH_END));
    tell(&lines[lines.len() - LINES_AT_EACH_END..].join("\n"));
}

fn wrap(line: &str, columns: usize) -> String {
    let indent = if line.starts_with(' ') { "\n    " } else { "\n  " };
    let mut text = String::new();
    let mut used = 0;
    for (index, word) in line.split(' ').enumerate() {
        let width = measure_text_width(word);
        if index > 0 && used + 1 + width > columns {
            text += indent;
            used = indent.len() - 1;
        } else if index > 0 {
            text.push(' ');
            used += 1;
        }
        text += word;
        used += width;
    }
    text
}
