//! How two courses of play differ.

use std::{collections::HashMap, fmt};

use serde::Serialize;

/// How a course of play differs from the one that was played.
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
    pub(super) fn between(mut old: Vec<String>, mut new: Vec<String>) -> Difference {
        let mut surplus = HashMap::<String, isize>::new();
        for (statements, sign) in [(&old, 1), (&new, -1)] {
            statements
                .iter()
                .for_each(|statement| *surplus.entry(statement.clone()).or_default() += sign);
        }
        for (statements, sign) in [(&mut old, 1), (&mut new, -1)] {
            statements.retain(|statement| {
                surplus
                    .get_mut(statement)
                    .filter(|left| **left * sign > 0)
                    .map(|left| *left -= sign)
                    .is_some()
            });
        }
        Difference { old, new }
    }
}

impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (title, Difference { old, new }) in
            [("Outcomes", &self.outcomes), ("Position", &self.position)]
        {
            writeln!(
                f,
                "{title}{}",
                if old.is_empty() && new.is_empty() { ": no change" } else { "" }
            )?;
            old.iter().try_for_each(|statement| writeln!(f, "  - {statement}"))?;
            new.iter().try_for_each(|statement| writeln!(f, "  + {statement}"))?;
        }
        Ok(())
    }
}
