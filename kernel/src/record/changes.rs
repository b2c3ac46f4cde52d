//! How two lines of play differ.

use std::{collections::HashMap, fmt};

use serde::Serialize;

/// How a line of play differs from the one that was played.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Changes {
    /// The phase of the step that was changed.
    pub phase: String,
    /// In what happened.
    pub outcomes: Difference,
    /// In the position at the end.
    pub position: Difference,
}

/// Statements that hold on one side only.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Those that no longer hold.
    pub old: Vec<String>,
    /// Those that newly do.
    pub new: Vec<String>,
}

impl Difference {
    pub(super) fn between(old: Vec<String>, new: Vec<String>) -> Difference {
        Difference { old: surplus(&old, &new), new: surplus(&new, &old) }
    }
}

/// The statements that occur more often in `these` than in `those`, in their sequence.
fn surplus(these: &[String], those: &[String]) -> Vec<String> {
    let mut counts = HashMap::<&str, usize>::new();
    for statement in these {
        *counts.entry(statement).or_default() += 1;
    }
    for statement in those {
        counts.entry(statement).and_modify(|count| *count = count.saturating_sub(1));
    }
    let mut surplus = Vec::new();
    for statement in these {
        if let Some(count @ 1..) = counts.get_mut(statement.as_str()) {
            *count -= 1;
            surplus.push(statement.clone());
        }
    }
    surplus
}

impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (title, Difference { old, new }) in
            [("Outcomes", &self.outcomes), ("Position", &self.position)]
        {
            let is_same = old.is_empty() && new.is_empty();
            writeln!(f, "{title}{}", if is_same { ": no change" } else { "" })?;
            for statement in old {
                writeln!(f, "  - {statement}")?;
            }
            for statement in new {
                writeln!(f, "  + {statement}")?;
            }
        }
        Ok(())
    }
}
