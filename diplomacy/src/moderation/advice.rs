//! What a power's orders leave undone, or cannot mean.

use crate::rules::build_sites;
use crate::text::{counted, listing};
use crate::{Event, Judge, Order, Outcome, PhaseKind, Position, Power, Unit, Variant};

/// The orders are judged by themselves, so it says nothing that another power's could make untrue.
pub(super) fn advice(
    variant: &Variant,
    position: &Position,
    power: Power,
    orders: &[Order],
) -> Vec<String> {
    let (map, mut events) = (variant.map(), Vec::new());
    Judge::new(variant).play(
        &mut position.clone(),
        &orders.iter().map(|&order| (power, order)).collect(),
        &mut events,
    );
    let judged = events.into_iter().filter_map(|event| match event {
        Event::Judged { power: author, order, by_default, outcome } if author == power => {
            Some((order, by_default, outcome))
        }
        _ => None,
    });

    let mismatch = |(order, _, outcome): (Order, _, _)| {
        let (_, other) = position
            .occupant(order.object()?)
            .filter(|&(owner, _)| owner == power && outcome == Outcome::Unmatched)?;
        let deed = match orders.iter().find(|order| order.unit() == Some(other)) {
            Some(&order) => format!("its order is {}", map.write_order(order)),
            None => "it has no order".to_owned(),
        };
        Some(format!(
            "{} does not match what {} does: {deed}.",
            map.write_order(order),
            map.write_unit(other)
        ))
    };
    let mut advice: Vec<_> = judged.clone().filter_map(mismatch).collect();
    advice.sort();

    let defaults = variant.sorted(
        judged.filter(|&(_, by_default, _)| by_default).filter_map(|(order, ..)| order.unit()),
    );
    let (units, surplus) = (
        listing(defaults.iter().map(|&unit| map.write_unit(unit)), "and"),
        position.surplus(power),
    );
    let is_unordered =
        |&site: &_| orders.iter().all(|order| order.unit().map(Unit::province) != Some(site));
    let sites = map.sorted_codes(build_sites(variant, position, power).filter(is_unordered));
    let builds = surplus.max(0).unsigned_abs().saturating_sub(orders.len()).min(sites.len());
    advice.extend(match position.phase().kind() {
        PhaseKind::Adjustment if builds > 0 => {
            Some(format!("{} left, in {}.", counted(builds, "build"), listing(sites, "or")))
        }
        _ if defaults.is_empty() => None,
        PhaseKind::Movement => Some(format!("No order yet, and so a hold, for {units}.")),
        PhaseKind::Retreat => Some(format!("No order yet, and so a disband, for {units}.")),
        PhaseKind::Adjustment => Some(format!(
            "{} still owed, or else the rules take {units}.",
            counted(defaults.len(), "removal")
        )),
    });
    advice
}
