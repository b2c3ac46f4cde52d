//! The reference resolver's reasoning as text.

use crate::{Event, Map, TraceKind};

pub(super) fn lines(map: &Map, events: &[Event]) -> Vec<String> {
    let steps = events
        .iter()
        .filter_map(|event| if let Event::Traced(step) = event { Some(step) } else { None });
    let mut steps = steps.peekable();
    let mut lines = Vec::new();
    while let Some(mut step) = steps.next() {
        // An order that needed no other takes one line.
        if step.kind == TraceKind::Begun {
            step = steps
                .next_if(|next| {
                    matches!(next.kind, TraceKind::Resolved(_)) && next.order == step.order
                })
                .unwrap_or(step);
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
