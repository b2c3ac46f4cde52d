//! Warnings about a power's orders: supports and convoys that match nothing, and missing orders.

use boardjudge_kernel::text::{counted, listing};

use crate::variant::build_sites;
use crate::{Event, Judge, Order, Orders, Outcome, PhaseKind, Position, Power, Unit, Variant};

/// The orders are judged without any other power's, so the advice holds whatever the others order.
pub(crate) fn advice(
    variant: &Variant,
    position: &Position,
    power: Power,
    orders: &[Order],
) -> Vec<String> {
    let map = variant.map();
    let mut own = Orders::new();
    for &order in orders {
        own.push(power, order);
    }
    let mut events = Vec::new();
    Judge::new(variant).play(&mut position.clone(), &own, &mut events);

    let mut advice = Vec::new();
    let mut unordered = Vec::new();
    for event in events {
        let Event::Judged { power: author, order, by_default, outcome } = event else { continue };
        if author != power {
            continue;
        }
        if by_default && let Some(unit) = order.unit() {
            unordered.push(unit);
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
            advice.push(format!(
                "{order} does not match what {} does: {actual}.",
                map.write_unit(other)
            ));
        }
    }
    advice.sort();

    let is_unordered =
        |&site: &_| orders.iter().all(|order| order.unit().map(Unit::province) != Some(site));
    let sites = map.sorted_codes(build_sites(variant, position, power).filter(is_unordered));
    let surplus = position.surplus(power).max(0).unsigned_abs();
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
