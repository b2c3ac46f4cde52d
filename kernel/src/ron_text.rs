//! Reading RON files, with helpful errors for the line ends, quotes and spaces that editors put in.

mod boxed;
mod erased;

use std::borrow::Cow;

use ron::error::SpannedError;
use ron::extensions::Extensions;
use serde::Deserialize;

use crate::text::{is_blank, is_line_end, lines};
use crate::{Diagnostic, DiagnosticKind, Span};

/// Converts unusual line ends to `\n`. RON does not know them, so a comment would run on past them.
pub fn with_plain_line_ends(text: &str) -> Cow<'_, str> {
    if text.lines().any(|line| line.contains(is_line_end)) {
        lines(text).collect::<Vec<_>>().join("\n").into()
    } else {
        text.into()
    }
}

/// Parses a text that has [plain line ends](with_plain_line_ends).
///
/// An error has the position of the first fault, and `suggestion` unless a better one is known.
pub fn parse<'a, T: Deserialize<'a>>(text: &'a str, suggestion: &str) -> Result<T, Diagnostic> {
    erased::parse(text).map_err(|error| {
        typographic_fault(text, &error).unwrap_or_else(|| {
            let start = error.span.start;
            let span = Span { line: start.line, column: start.col, length: 0 };
            Diagnostic::new(DiagnosticKind::Unreadable, span, error.code.to_string(), suggestion)
        })
    })
}

fn options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

/// The first character, up to the line of the error, that a word processor or a web page has put in
/// place of a plain quote or space.
fn typographic_fault(text: &str, error: &SpannedError) -> Option<Diagnostic> {
    for (line, number) in text.lines().zip(1..=error.span.end.line) {
        let mut is_in_string = false;
        let mut curly_quote_in_string = None;
        let mut chars = line.chars().zip(1..).peekable();
        while let Some((c, column)) = chars.next() {
            let span = Span { line: number, column, length: 1 };
            match c {
                '"' => {
                    is_in_string = !is_in_string;
                    curly_quote_in_string = None;
                }
                '\\' => _ = chars.next(),
                '“' | '”' if is_in_string => _ = curly_quote_in_string.get_or_insert(span),
                _ if is_in_string => {}
                '/' if matches!(chars.peek(), Some(('/' | '*', _))) => break,
                '“' | '”' | '„' | '‘' | '’' | '«' | '»' => {
                    return Some(curly_quote(span));
                }
                // Such a character in an earlier line lies in a long comment or string.
                _ if !c.is_ascii() && is_blank(c) && number >= error.span.start.line => {
                    return Some(odd_space(c, span));
                }
                _ => {}
            }
        }
        // The string is still open, so that quote was meant to close it.
        if let Some(span) = curly_quote_in_string {
            return Some(curly_quote(span));
        }
    }
    None
}

fn curly_quote(span: Span) -> Diagnostic {
    let message = "this is a curly quote, which RON does not read";
    Diagnostic::new(DiagnosticKind::Unreadable, span, message, "write a straight one: \"")
}

fn odd_space(c: char, span: Span) -> Diagnostic {
    let name = match c {
        '\u{A0}' | '\u{2007}' | '\u{202F}' => "a non-breaking space",
        '\u{FEFF}' => "a byte order mark",
        _ => "a special space or an invisible character",
    };
    let message = format!("this is {name} (U+{:04X}), which RON does not read", u32::from(c));
    let suggestion = "replace each one with a plain space";
    Diagnostic::new(DiagnosticKind::Unreadable, span, message, suggestion)
}
