//! Errors and warnings on standard error, in colour if that is a terminal.

use std::{fmt::Display, io::Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use boardjudge_kernel::Diagnostic;
use boardjudge_kernel::text::{is_screen_control, printable};

/// More than this would bury the report.
const MOST_SHOWN: usize = 50;

pub(crate) fn error(message: impl Display) {
    titled(&Level::ERROR, message);
}

pub(crate) fn warning(message: impl Display) {
    titled(&Level::WARNING, message);
}

/// An error or a warning that shows no line.
pub(crate) fn titled(level: &Level, message: impl Display) {
    print(&[Group::with_title(level.clone().primary_title(message.to_string()))]);
}

/// Shows each mistake under its line of `text`.
pub(crate) fn show<'a>(
    level: &Level,
    file: &str,
    text: &str,
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
) {
    let lines: Vec<_> = boardjudge_kernel::text::lines(text).collect();
    let mut diagnostics = diagnostics.into_iter();
    for Diagnostic { span, message, suggestion, .. } in diagnostics.by_ref().take(MOST_SHOWN) {
        let line = lines.get(span.line - 1).copied().unwrap_or_default();
        let byte = |column: usize| {
            line.char_indices().nth(column - 1).map_or(line.len(), |(byte, _)| byte)
        };
        let mark = AnnotationKind::Primary
            .span(byte(span.column)..byte(span.column + span.length))
            .label(suggestion);
        let snippet =
            Snippet::source(line).line_start(span.line).path(printable(file)).annotation(mark);
        print(&[level.clone().primary_title(message).element(snippet)]);
    }
    match diagnostics.count() {
        0 => {}
        more => titled(level, format_args!("and {more} more")),
    }
}

fn print(report: &[Group]) {
    // The renderer makes ASCII's controls visible, and then adds its own escapes for colour.
    let is_left_over = |c: char| !c.is_ascii() && is_screen_control(c);
    let text = Renderer::styled().render(report).replace(is_left_over, "\u{FFFD}");
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{text}");
}
