//! What a player's message holds around the orders.

use boardjudge_kernel::{Diagnostic, Fault};

use super::SheetError;
use crate::report::Submission;
use crate::{Phase, Position};

/// A line such as `Subject: England's F1901 orders` must not name another season or year.
pub(super) fn check_subject(
    position: &Position,
    submissions: &[Submission],
) -> Result<(), SheetError> {
    let (now, is_subject) = (position.phase(), |line: &&Submission| {
        line.is_chatter() && line.text.to_lowercase().contains("order")
    });
    for line in submissions.iter().filter(is_subject) {
        let words: Vec<_> = line.text.split_whitespace().take(50).collect();
        let named = words
            .windows(2)
            .chain(words.windows(1))
            .filter_map(|words| words.join(" ").parse::<Phase>().ok());
        // The adjustments are often dated with the fall.
        let is_now = |phase: &Phase| {
            phase.year() == now.year()
                && phase.season().min(crate::Season::Fall) == now.season().min(crate::Season::Fall)
        };
        if let Some(phase) =
            named.clone().next().filter(|_| !named.clone().any(|phase| is_now(&phase)))
        {
            return Err(SheetError::wrong_phase(line.span, phase, position));
        }
    }
    Ok(())
}

/// Beside orders of the message's own, those after a `>` are an earlier message's.
pub(super) fn set_quotations_aside(text: &str, submissions: &mut [Submission]) {
    let quoted: Vec<_> = text
        .lines()
        .flat_map(|line| line.split('\r'))
        .map(|line| line.trim_start().starts_with('>'))
        .collect();
    let is_quoted = |submission: &Submission| quoted.get(submission.span.line - 1) == Some(&true);
    if submissions.iter().any(|submission| submission.order().is_some() && !is_quoted(submission)) {
        for submission in submissions
            .iter_mut()
            .filter(|submission| submission.order().is_some() && is_quoted(submission))
        {
            submission.reading.order = Err(Diagnostic::new(
                Fault::Illegal,
                submission.span,
                "this is quoted from another message",
                "take out the `>` if it is meant",
            ));
        }
    }
}
