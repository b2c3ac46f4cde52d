//! Rules that make some moves and retreats weaker or stronger.

use super::Variant;
use super::condition::{Condition, Context, Encounter};
use crate::{Order, Position, Power};

#[derive(Debug)]
pub(super) struct Modifier {
    /// The designer's words for it.
    pub rule: String,
    pub when: Condition,
    pub modification: Modification,
}

/// What the variant's rules make of one move or retreat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Modification {
    /// The change in its strength, in halves.
    pub halves: i16,
    /// Whether it cuts a support only by dislodging the supporter.
    pub spares_support: bool,
}

impl Modification {
    /// The most that all rules together change a strength by, in halves. It keeps sums in range.
    pub const LIMIT: i16 = 200;
}

impl Variant {
    #[inline]
    pub(crate) fn has_modifiers(&self) -> bool {
        !self.data.special.modifiers.is_empty()
    }

    /// The sum of the rules that apply to a move or a retreat.
    pub(crate) fn modification(
        &self,
        position: &Position,
        power: Power,
        order: Order,
        encounter: Encounter,
    ) -> Modification {
        let context = Context { encounter, ..Context::of_power(self, position, power) };
        let context = context.with_order(order);
        let mut sum = Modification::default();
        for Modifier { when, modification, .. } in &self.data.special.modifiers {
            if context.meets(when) {
                sum.halves = sum.halves.saturating_add(modification.halves);
                sum.spares_support |= modification.spares_support;
            }
        }
        Modification { halves: sum.halves.clamp(-Modification::LIMIT, Modification::LIMIT), ..sum }
    }
}
