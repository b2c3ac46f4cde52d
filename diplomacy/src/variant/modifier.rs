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

    /// The designer's words for the rule that an [`Event::Modified`](crate::Event::Modified) names.
    pub fn strength_rule(&self, rule: usize) -> &str {
        &self.data.special.modifiers[rule].rule
    }

    /// The indexes of the rules that apply to a move or a retreat.
    pub(crate) fn strength_rules_for<'a>(
        &'a self,
        position: &'a Position,
        power: Power,
        order: Order,
        encounter: Encounter<'a>,
    ) -> impl Iterator<Item = usize> {
        let context = Context { encounter, ..Context::of_power(self, position, power) };
        let modifiers = &self.data.special.modifiers;
        (0..modifiers.len())
            .filter(move |&rule| context.with_order(order).meets(&modifiers[rule].when))
    }

    pub(crate) fn modification(
        &self,
        position: &Position,
        power: Power,
        order: Order,
        encounter: Encounter,
    ) -> Modification {
        self.sum_of_rules(self.strength_rules_for(position, power, order, encounter))
    }

    /// What these rules do together.
    pub(crate) fn sum_of_rules(&self, rules: impl Iterator<Item = usize>) -> Modification {
        let mut sum = Modification::default();
        for rule in rules {
            let Modification { halves, spares_support } =
                self.data.special.modifiers[rule].modification;
            sum.halves = sum.halves.saturating_add(halves);
            sum.spares_support |= spares_support;
        }
        Modification { halves: sum.halves.clamp(-Modification::LIMIT, Modification::LIMIT), ..sum }
    }
}
