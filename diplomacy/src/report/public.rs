//! Which of a power's lines everybody may see once the phase is judged.
//!
//! Those are its orders that were followed, and its misorders. Players also send retreats and builds
//! ahead, second choices, quoted mail and talk, all of which tell of their plans.

use super::{Author, Intent, ReadOrder};
use crate::text::OrderWords;
use crate::{Order, PhaseKind, Position, Power, Province, Refusal, Sheet, SubmittedOrder, Variant};

pub(crate) fn public_orders(
    variant: &Variant,
    position: &Position,
    power: Power,
    lines: &[SubmittedOrder],
) -> Vec<SubmittedOrder> {
    let followed = lines.iter().filter_map(SubmittedOrder::followed).copied().collect();
    let orders = PowerOrders { variant, position, power, followed };
    let public = |line: &SubmittedOrder| match line.followed() {
        Some(&order) => Some(without_remark(variant, line, order)),
        None => orders.misorder(line),
    };
    lines.iter().filter_map(public).collect()
}

/// An order keeps its writer's spelling only if the line holds nothing else.
fn without_remark(variant: &Variant, line: &SubmittedOrder, order: Order) -> SubmittedOrder {
    let is_only_the_order = variant.map().parse_order(&line.text).is_some()
        || OrderWords::of(variant, &line.text)
            .is_some_and(|words| words.text == line.text && !words.has_second_choice());
    if is_only_the_order { line.clone() } else { SubmittedOrder::from_order(variant, order) }
}

/// What one power has ordered in one phase.
struct PowerOrders<'a> {
    variant: &'a Variant,
    position: &'a Position,
    power: Power,
    followed: Vec<Order>,
}

impl PowerOrders<'_> {
    /// The line's order, if it was meant for this phase and its failure left something unordered.
    fn misorder(&self, line: &SubmittedOrder) -> Option<SubmittedOrder> {
        let author = Author::Power(self.power);
        line.diagnostic.as_ref()?;
        let read = Sheet::read_orders(self.variant, self.position, &line.text, author).ok()?;
        let [ReadOrder { intent: Intent::Order, text, .. }] = &read.now[..] else { return None };
        let words = OrderWords::of(self.variant, text)?;
        // A line has an order only if it was in a record's standard spelling, or was one too many.
        let ReadOrder { reading, .. } = match line.order {
            Some(_) => ReadOrder::read_recorded(self.variant, self.position, author, words.text),
            None => ReadOrder::read(self.variant, self.position, author, words.text, None),
        };
        let fault = reading.order.err()?;
        let subject = reading.subject.or(words.misspelt_subject)?;
        let is_for_this_phase = !matches!(
            reading.refusal,
            Some(Refusal::WrongPhase | Refusal::NoBuildDue | Refusal::NoRemovalDue)
        );
        if !is_for_this_phase || !self.lacks_order(subject) {
            return None;
        }
        let text = words.text.to_owned();
        let diagnostic = Some(fault);
        Some(SubmittedOrder { text, refusal: reading.refusal, diagnostic, ..line.clone() })
    }

    /// Whether the power could give an order for this province, and none was followed.
    fn lacks_order(&self, province: Province) -> bool {
        let position = self.position;
        let has_unit = position.occupier(province) == Some(self.power);
        let could_order = match position.phase().kind() {
            PhaseKind::Movement => has_unit,
            PhaseKind::Retreat => {
                position.dislodged_from(province).is_some_and(|(owner, _)| owner == self.power)
            }
            PhaseKind::Adjustment => {
                let surplus = self.variant.surplus(position, self.power);
                self.followed.len() < surplus.unsigned_abs() && (surplus > 0 || has_unit)
            }
        };
        let is_ordered = |order: &Order| order.province() == Some(province);
        could_order && !self.followed.iter().any(is_ordered)
    }
}
