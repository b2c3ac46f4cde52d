//! A power's choices in a retreat or an adjustment phase.

use boardjudge_kernel::Rng;

use crate::variant::build_sites;
use crate::{Order, PhaseKind, Position, Power, Variant};

/// The possible retreats and disbands, and how many orders are due.
pub(super) fn retreat_options(
    variant: &Variant,
    position: &Position,
    power: Power,
) -> (Vec<Order>, usize) {
    let mut options = Vec::new();
    for unit in position.dislodged_of(power) {
        let retreats = position.retreats(variant.map(), unit);
        options.extend(retreats.map(|to| Order::Retreat { unit, to }));
        options.push(Order::Disband { unit });
    }
    (options, position.dislodged_of(power).count())
}

/// The legal builds or removals, and how many are due. No build is waived while there is a site for it.
pub(super) fn adjustment_options(
    variant: &Variant,
    position: &Position,
    power: Power,
) -> (Vec<Order>, usize) {
    let surplus = variant.surplus(position, power);
    let mut options: Vec<_> = if surplus > 0 {
        let sites = build_sites(variant, position, power);
        let units = sites.flat_map(|site| variant.map().possible_units(site));
        units.map(|unit| Order::Build { unit }).collect()
    } else {
        position.units_of(power).map(|unit| Order::Disband { unit }).collect()
    };
    options.retain(|&order| variant.allows(position, power, order));
    (options, surplus.unsigned_abs())
}

/// Makes small random changes to a plan of retreats or adjustments.
#[derive(Clone, Debug)]
pub(super) struct Adjustments {
    options: Vec<Order>,
}

impl Adjustments {
    pub fn new(variant: &Variant, position: &Position, power: Power) -> Adjustments {
        let (options, _) = if position.phase().kind() == PhaseKind::Retreat {
            retreat_options(variant, position, power)
        } else {
            adjustment_options(variant, position, power)
        };
        Adjustments { options }
    }

    /// Whether both could retreat to the same province.
    pub fn may_meet(&self, other: &Adjustments) -> bool {
        let target = |order: &Order| {
            if let Order::Retreat { to, .. } = order { Some(to.province()) } else { None }
        };
        let mut targets = self.options.iter().filter_map(target);
        targets.any(|own| other.options.iter().filter_map(target).any(|theirs| theirs == own))
    }

    pub fn vary(&self, plan: &mut [Order], rng: &mut Rng) {
        if plan.is_empty() {
            return;
        }
        for _ in 0..=rng.below(2) {
            let order = self.options[rng.below(self.options.len())];
            let same_province = plan.iter().position(|other| other.province() == order.province());
            plan[same_province.unwrap_or_else(|| rng.below(plan.len()))] = order;
        }
        plan.sort_unstable_by_key(|order| order.province());
    }
}
