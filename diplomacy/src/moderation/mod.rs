//! What a game master needs: advice on orders, edits, and positions as lists of facts.

mod edits;

pub(crate) use self::edits::apply_edits;

use boardjudge_kernel::Decision;
use boardjudge_kernel::sort::sort_by;
use boardjudge_kernel::text::{counted, listing};

use crate::legal::Possibilities;
use crate::rules::check;
use crate::rules::fog::as_seen;
use crate::variant::build_sites;
use crate::{Event, Judge, Order, Orders, Outcome, PhaseKind, Position, Power, Unit, Variant};

/// A position as a sorted list of statements, without the dislodged units that are `gone`.
pub(crate) fn facts(variant: &Variant, position: &Position, gone: &[(Power, Unit)]) -> Vec<String> {
    let map = variant.map();
    let mut facts = vec![format!("phase {}", position.phase().code())];
    for (power, unit) in position.units() {
        facts.push(format!("{} {}", variant.power_code(power), map.write_unit(unit)));
    }
    for (power, unit) in position.dislodged().filter(|unit| !gone.contains(unit)) {
        facts.push(format!("{} *{}", variant.power_code(power), map.write_unit(unit)));
    }
    for &centre in map.centres() {
        if let Some(owner) = position.owner(centre) {
            facts.push(format!("{} owns {}", variant.power_code(owner), map.code(centre)));
        }
    }
    for province in map.provinces().filter(|_| position.has_memory()) {
        let code = map.code(province);
        if let Some(power) =
            position.last_occupier(province).filter(|_| !position.is_occupied(province))
        {
            facts.push(format!("{} last occupied {code}", variant.power_code(power)));
        }
        if let Some(power) = position.home(province) {
            facts.push(format!("{} has a home in {code}", variant.power_code(power)));
        }
    }
    sort_by(&mut facts, Ord::cmp);
    facts
}

/// Warns of a power's supports and convoys that match nothing, and of its missing orders. The
/// orders are judged without any other power's, so the advice holds whatever the others order.
pub(crate) fn advice(
    variant: &Variant,
    position: &Position,
    power: Power,
    orders: &[Order],
) -> Vec<String> {
    let map = variant.map();
    let position = &*as_seen(variant, position, Some(power));
    let mut own = Orders::new();
    own.submit(power, orders.iter().copied());
    let mut events = Vec::new();
    Judge::new(variant).play(&mut position.clone(), &own, &mut events);

    let mut advice = Vec::new();
    let mut unordered = Vec::new();
    for event in events {
        let Event::Judged { power: author, order, by_default, outcome } = event else { continue };
        if author != power {
            continue;
        }
        if by_default {
            unordered.extend(order.unit());
        }
        if outcome == Outcome::Unmatched
            && let Some((owner, other)) =
                order.helped_province().and_then(|at| position.occupant(at))
            && owner == power
        {
            let actual = match orders.iter().find(|order| order.unit() == Some(other)) {
                Some(&order) => format!("its order is {}", map.write_order(order)),
                None => "it has no order".to_owned(),
            };
            let order = map.write_order(order);
            let other = map.write_unit(other);
            advice.push(format!("{order} does not match what {other} does: {actual}."));
        }
    }
    if variant.has_fog() {
        let possibilities = Possibilities::new(variant, position, power);
        for &order in orders.iter().filter(|&&order| !possibilities.could_have_effect(order)) {
            let order = map.write_order(order);
            advice.push(format!("{order} is void: a unit that it needs is seen not to be there."));
        }
    }
    sort_by(&mut advice, Ord::cmp);

    let is_unordered = |&site: &_| orders.iter().all(|order| order.province() != Some(site));
    let sites = map.sorted_codes(build_sites(variant, position, power).filter(is_unordered));
    let surplus = variant.surplus(position, power).max(0).unsigned_abs();
    let builds = surplus.saturating_sub(orders.len()).min(sites.len());
    let removals = counted(unordered.len(), "removal");
    let units = listing(map.sorted_units(unordered), "and");
    advice.push(match position.phase().kind() {
        PhaseKind::Adjustment if builds > 0 => {
            format!("{} left, in {}.", counted(builds, "build"), listing(sites, "or"))
        }
        _ if units.is_empty() => return advice,
        PhaseKind::Movement => format!("No order yet, and so a hold, for {units}."),
        PhaseKind::Retreat => format!("No order yet, and so a disband, for {units}."),
        PhaseKind::Adjustment => format!("{removals} still owed, or else the rules take {units}."),
    });
    advice
}

/// Whether a power's old orders still settle a phase whose position an amendment has changed.
///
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
        PhaseKind::Retreat => new.dislodged_of(power).all(|unit| {
            let was_dislodged = old.dislodged_from(unit.province()) == Some((power, unit));
            was_dislodged && orders.iter().filter(|order| order.unit() == Some(unit)).all(is_legal)
        }),
        PhaseKind::Adjustment => {
            let was_due = variant.adjustments_due(old, power);
            let is_due = variant.adjustments_due(new, power);
            is_due.signum() == was_due.signum()
                && is_due.abs() <= was_due.abs()
                && orders.len() <= is_due.unsigned_abs()
                && orders.iter().all(is_legal)
        }
    };
    if is_settled { Decision::Same } else { Decision::Incomplete }
}
