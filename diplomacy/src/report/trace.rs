//! The reference resolver's reasoning as text.

use crate::{Event, Map, TraceKind};

pub(super) fn lines(map: &Map, events: &[Event]) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, event) in events.iter().enumerate() {
        let Event::Traced(step) = event else { continue };
        // An order that depends on no other takes one line, not two.
        if step.kind == TraceKind::Begun
            && let Some(Event::Traced(next)) = events.get(index + 1)
            && matches!(next.kind, TraceKind::Resolved(_))
            && next.order == step.order
        {
            continue;
        }
        let verdict = |succeeds| if succeeds { "succeeds" } else { "fails" };
        let what = match step.kind {
            TraceKind::Begun => "?".to_owned(),
            TraceKind::Guessed(guess) => {
                format!(": depends on itself; guess that it {}", verdict(guess))
            }
            TraceKind::Retried(result) => {
                format!(": {} on that guess; try the opposite", verdict(result))
            }
            TraceKind::Provisional(result) => {
                format!(": {} if the guess is right", verdict(result))
            }
            TraceKind::Resolved(result) => format!(": {}", verdict(result)),
            TraceKind::Cycle => {
                ": the two guesses give different results; a backup rule decides".to_owned()
            }
            TraceKind::Ring => ": succeeds by the backup rule for a ring of moves".to_owned(),
            TraceKind::Szykman => {
                ": fails by the backup rule for a convoy paradox (Szykman)".to_owned()
            }
        };
        lines.push(format!("{}{}{what}", "  ".repeat(step.depth), map.write_order(step.order)));
    }
    lines
}
