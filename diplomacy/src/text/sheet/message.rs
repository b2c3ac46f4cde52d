//! What a player's message holds around the orders.

use boardjudge_kernel::text::lines;

use super::SheetError;
use super::layout::Heading;
use crate::report::Submission;
use crate::{Phase, PhaseKind, Position, Season};

/// How many words of a line are searched for a date.
const MAX_SUBJECT_WORDS: usize = 50;

/// A line such as `Subject: England's F1901 orders` must not name another season or year.
pub(super) fn check_subject(
    position: &Position,
    submissions: &[Submission],
) -> Result<(), SheetError> {
    // The adjustments are often dated with the fall.
    let date = |phase: Phase| (phase.year(), phase.season().min(Season::Fall));
    for line in submissions {
        if !line.is_chatter() || !line.text.to_lowercase().contains("order") {
            continue;
        }
        let words: Vec<_> = line.text.split_whitespace().take(MAX_SUBJECT_WORDS).collect();
        let mut named = Vec::new();
        for words in words.windows(2).chain(words.windows(1)) {
            if let Ok(phase) = words.join(" ").parse() {
                named.push(phase);
            }
        }
        if !named.is_empty() && named.iter().all(|&phase| date(phase) != date(position.phase())) {
            return Err(SheetError::wrong_phase(line.span, named[0], position));
        }
    }
    Ok(())
}

/// Lines that begin with `>` are an earlier message's, and give no order.
pub(super) fn set_quotations_aside(text: &str, submissions: &mut [Submission]) {
    let quoted: Vec<_> = lines(text).map(|line| line.trim_start().starts_with('>')).collect();
    for submission in submissions {
        if quoted.get(submission.span.line - 1) == Some(&true) && !submission.is_chatter() {
            let message = "this is quoted from another message";
            submission.set_aside(">", message, "take out the `>` if it is meant");
        }
    }
}

/// Retreats and builds that are sent ahead, under their heading, are no orders for the present phase.
pub(super) fn set_aside_if_for_another_phase(
    position: &Position,
    heading: Heading,
    submission: &mut Submission,
) {
    let phase = position.phase();
    let (mark, is_due) = match heading {
        Heading::Retreats => ("Retreats:", phase.kind() == PhaseKind::Retreat),
        Heading::Adjustments => ("Adjustments:", phase.kind() == PhaseKind::Adjustment),
        Heading::Removals => ("Removals:", phase.kind() != PhaseKind::Movement),
    };
    if !is_due && !submission.is_chatter() {
        let message = format!("its heading is for another phase than {phase}");
        let suggestion = "send it when its phase comes, or put `Orders:` above it";
        submission.set_aside(mark, &message, suggestion);
    }
}
