//! Whether a power's old orders still settle a phase whose position an amendment has changed.

use boardjudge_kernel::Decision;

use crate::rules::check;
use crate::variant::build_sites;
use crate::{Order, PhaseKind, Position, Power, Variant};

/// A unit whose move no longer applies holds. But a unit with no retreat is disbanded, a missing
/// removal is picked by the rules, and a missing build is lost, so those are for the power to decide.
pub(crate) fn decision(
    variant: &Variant,
    old: &Position,
    new: &Position,
    power: Power,
    orders: &[Order],
) -> Decision {
    let is_legal = |order: &Order| check(variant, new, power, *order).is_ok();
    let is_settled = match new.phase().kind() {
        PhaseKind::Movement => true,
        PhaseKind::Retreat => {
            let mut dislodged = new.dislodged().filter(|&(owner, _)| owner == power);
            dislodged.all(|(_, unit)| {
                let was_dislodged = old.dislodged_from(unit.province()) == Some((power, unit));
                was_dislodged
                    && orders.iter().all(|order| order.unit() != Some(unit) || is_legal(order))
            })
        }
        PhaseKind::Adjustment => {
            let was_due = adjustments_due(variant, old, power);
            let is_due = adjustments_due(variant, new, power);
            is_due.signum() == was_due.signum()
                && is_due.abs() <= was_due.abs()
                && orders.len() <= is_due.unsigned_abs()
                && orders.iter().all(is_legal)
        }
    };
    if is_settled { Decision::Same } else { Decision::Incomplete }
}

/// The builds that a power has room for or, below zero, the removals that it owes.
fn adjustments_due(variant: &Variant, position: &Position, power: Power) -> isize {
    position.surplus(power).min(build_sites(variant, position, power).count() as isize)
}
