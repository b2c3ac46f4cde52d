//! Which of a power's lines everybody may see once the phase is judged.
//!
//! Those are its orders that were followed, and its misorders. Players also send retreats and builds
//! ahead, second choices, quoted mail and talk, all of which tell of their plans.

use boardjudge_kernel::record::Written;

use super::{Author, Submission};
use crate::text::OrderWords;
use crate::{Order, PhaseKind, Position, Power, Province, Refusal, Sheet, Unit, Variant};

pub(crate) fn public_orders(
    variant: &Variant,
    position: &Position,
    power: Power,
    lines: &[Written],
) -> Vec<Written> {
    let followed = lines
        .iter()
        .filter(|line| line.refused.is_none())
        .filter_map(|line| variant.map().parse_order(line.order.as_ref()?))
        .collect();
    let orders = PowerOrders { variant, position, power, followed };
    let public = |line: &Written| match (&line.order, &line.refused) {
        (Some(order), None) => Some(without_remark(variant, &line.typed, order)),
        _ => orders.misorder(line),
    };
    lines.iter().filter_map(public).collect()
}

/// An order keeps its writer's spelling only if the line holds nothing else.
fn without_remark(variant: &Variant, typed: &str, order: &str) -> Written {
    let is_only_the_order =
        typed == order || OrderWords::of(variant, typed).is_some_and(|words| words.text == typed);
    let typed = if is_only_the_order { typed } else { order };
    Written::new(typed, Some(order.to_owned()), None)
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
    fn misorder(&self, line: &Written) -> Option<Written> {
        let author = Author::Power(self.power);
        let read = Sheet::read_orders(self.variant, self.position, &line.typed, author).ok()?;
        let [Submission { is_set_aside: false, text, .. }] = &read[..] else { return None };
        let words = OrderWords::of(self.variant, text)?;
        let reading =
            Submission::read_recorded(self.variant, self.position, author, words.text).reading;
        let fault = reading.order.err()?;
        let subject = reading.subject.or(words.misspelt_subject)?;
        let is_for_this_phase = !matches!(
            reading.refusal,
            Some(Refusal::WrongPhase | Refusal::NoBuildDue | Refusal::NoRemovalDue)
        );
        (is_for_this_phase && self.lacks_order(subject))
            .then(|| Written::new(words.text, line.order.clone(), Some(fault.message)))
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
                let surplus = position.surplus(self.power);
                self.followed.len() < surplus.unsigned_abs() && (surplus > 0 || has_unit)
            }
        };
        let is_ordered = |order: &Order| order.unit().map(Unit::province) == Some(province);
        could_order && !self.followed.iter().any(is_ordered)
    }
}
