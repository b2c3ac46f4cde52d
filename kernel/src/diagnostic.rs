//! Mistakes in what people write.

use std::{fmt, ops::Range};

use serde::{Deserialize, Serialize};

use crate::text::{is_line_end, lines, printable, range_in};

/// A mistake in a text: where it is, its cause and how to correct it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[error("{span}: {message}; {suggestion}")]
#[non_exhaustive]
pub struct Diagnostic {
    /// The kind of mistake.
    #[serde(rename = "fault")]
    pub kind: DiagnosticKind,
    /// Where it is.
    #[serde(flatten)]
    pub span: Span,
    /// Its cause, as a sentence without the capital and the full stop.
    pub message: String,
    /// What to write instead, in the same style.
    pub suggestion: String,
}

impl Diagnostic {
    /// A diagnostic made of these parts.
    pub fn new(
        kind: DiagnosticKind,
        span: Span,
        message: impl Into<String>,
        suggestion: impl Into<String>,
    ) -> Self {
        Diagnostic { kind, span, message: message.into(), suggestion: suggestion.into() }
    }
}

/// Why a text was rejected. A legal order that does not succeed is no mistake, and has no diagnostic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DiagnosticKind {
    /// The text cannot be parsed.
    Unreadable,
    /// The text has more than one legal reading.
    Ambiguous,
    /// The text can be parsed, but the rules forbid what it says.
    Illegal,
}

/// A stretch of one line of text, as an editor would count it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Span {
    /// The line, counted from one.
    pub line: usize,
    /// The first character in that line, counted from one.
    pub column: usize,
    /// How many characters it covers.
    pub length: usize,
}

impl Span {
    /// Where these bytes are in `text`. A range over several lines is cut at the end of the first.
    ///
    /// # Panics
    ///
    /// If `bytes` is out of bounds, or splits a character.
    pub fn new(text: &str, bytes: Range<usize>) -> Span {
        let before = &text[..bytes.start];
        let line_ends = before.matches(is_line_end).count() - before.matches("\r\n").count();
        Span {
            line: 1 + line_ends,
            column: 1 + before.chars().rev().take_while(|&c| !is_line_end(c)).count(),
            length: Span::whole(&text[bytes]).length,
        }
    }

    /// The span of the whole first line of `text`.
    pub fn whole(text: &str) -> Span {
        Span { line: 1, column: 1, length: text.chars().take_while(|&c| !is_line_end(c)).count() }
    }

    /// Converts a span in a fragment to a span in the whole text. `outer` is where the fragment is.
    #[must_use]
    pub fn within(self, outer: Span) -> Span {
        let indent = if self.line == 1 { outer.column - 1 } else { 0 };
        Span { line: outer.line + self.line - 1, column: self.column + indent, ..self }
    }

    /// The pieces of a text that stand a line or a semicolon apart and are not blank, with their places.
    pub fn split(text: &str) -> Vec<(Span, &str)> {
        let mut pieces = Vec::new();
        for (index, line) in lines(text).enumerate() {
            let mut column = 1;
            for piece in line.split(';') {
                let length = piece.chars().count();
                if !piece.trim().is_empty() {
                    pieces.push((Span { line: index + 1, column, length }, piece));
                }
                column += length + 1;
            }
        }
        pieces
    }

    /// Where `part` is in `text`, of which it is a slice.
    pub fn of_slice(text: &str, part: &str) -> Span {
        Span::new(text, range_in(text, part).unwrap_or(0..text.len()))
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

/// Why a variant could not be loaded: every fault that was found in its files.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct VariantError(pub(crate) Vec<(Option<String>, Diagnostic)>);

impl VariantError {
    /// Each fault, with the name of the extended file that has it; `None` for the variant's own file.
    pub fn faults(&self) -> impl ExactSizeIterator<Item = (Option<&str>, &Diagnostic)> {
        self.0.iter().map(|(file, diagnostic)| (file.as_deref(), diagnostic))
    }
}

impl fmt::Display for VariantError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |(file, fault): (Option<&str>, _)| match file {
            Some(file) => format!("{}, {fault}", printable(file)),
            None => format!("{fault}"),
        };
        f.write_str(&self.faults().map(line).collect::<Vec<_>>().join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_not_bytes() {
        let text = "one\né → Bür\nthree";
        let start = text.find('B').unwrap();
        assert_eq!(Span::new(text, start..text.len()), Span { line: 2, column: 5, length: 3 });
    }

    #[test]
    fn a_span_moves_with_its_text() {
        let outer = Span { line: 7, column: 10, length: 20 };
        assert_eq!(Span::new("a b", 2..3).within(outer), Span { line: 7, column: 12, length: 1 });
        assert_eq!(Span::new("a\nb", 2..3).within(outer), Span { line: 8, column: 1, length: 1 });
    }
}
