//! What a game master needs: advice on orders, edits, and positions as lists of facts.

mod advice;
mod decisions;
mod edits;

use std::collections::BTreeSet;

pub(crate) use self::{advice::advice, decisions::decision, edits::apply_edits};
use crate::{Position, Power, Unit, Variant};

impl Variant {
    /// A position as a set of statements, without the dislodged units that are `gone`.
    pub(crate) fn facts_without(
        &self,
        position: &Position,
        gone: &[(Power, Unit)],
    ) -> BTreeSet<String> {
        let map = self.map();
        let mut facts = BTreeSet::new();
        facts.insert(format!("phase {}", position.phase().code()));
        for (power, unit) in position.units() {
            facts.insert(format!("{} {}", self.power_code(power), map.write_unit(unit)));
        }
        for (power, unit) in position.dislodged().filter(|unit| !gone.contains(unit)) {
            facts.insert(format!("{} *{}", self.power_code(power), map.write_unit(unit)));
        }
        for &centre in map.centres() {
            if let Some(owner) = position.owner(centre) {
                facts.insert(format!("{} owns {}", self.power_code(owner), map.code(centre)));
            }
        }
        facts
    }
}
