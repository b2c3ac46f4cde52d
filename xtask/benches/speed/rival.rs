//! Workload A in the notation of the `diplomacy` crate, which `benches/rival` runs.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use boardjudge_diplomacy::{Judge, Location, Map, Order, Orders, Terrain, Unit, UnitKind, Variant};
use serde_json::{Value, json};

use crate::boards::Board;
use crate::harness::Harness;

/// The crate's seconds for a board, and the number of boards on which its units differ from ours.
pub fn resolve(harness: &Harness, variant: &Variant, boards: &[Board]) -> Result<(f64, usize)> {
    let map = variant.map();
    let mut judge = Judge::new(variant);
    let signed = |power, text: String| format!("{}: {text}", variant.power_code(power));
    let mut written = Vec::new();
    for Board { position, orders, .. } in boards {
        // The crate is given the validated orders, which have every coast in place.
        let accepted = judge.validate(position, orders).accepted();
        let units: Value =
            position.units().map(|(power, unit)| signed(power, name(map, unit))).collect();
        let orders: Value = accepted
            .iter()
            .map(|(power, &order)| signed(power, spell(map, accepted, order)))
            .collect();
        written.push([units, orders]);
    }
    let mut input = geography(map);
    input["boards"] = json!(written);
    let run = harness.rival::<Vec<BTreeSet<String>>>(input)?;

    let differs = |(board, theirs): &(&Board, BTreeSet<String>)| {
        let mut next = board.position.clone();
        judge.play(&mut next, &board.orders, &mut ());
        let ours = next.units().map(|(power, unit)| {
            format!("{} {}", variant.power_code(power), place(map, unit.location()))
        });
        *theirs != ours.collect()
    };
    Ok((run.seconds, boards.iter().zip(run.results).filter(differs).count()))
}

fn geography(map: &Map) -> Value {
    let mut regions = Vec::new();
    let mut borders = BTreeMap::new();
    for province in map.provinces() {
        let terrain = match map.terrain(province) {
            Terrain::Sea => "sea",
            Terrain::Coastal if map.coasts(province).len() == 0 => "coast",
            _ => "land",
        };
        let code = map.code(province).to_lowercase();
        regions.push(json!([code, null, terrain]));
        regions.extend(map.coasts(province).map(|coast| {
            json!([code, place(map, coast)[code.len()..].trim_matches(['(', ')']), "sea"])
        }));
        for unit in map.possible_units(province) {
            for &to in map.destinations(unit).iter().filter(|&&to| to > unit.location()) {
                let terrain = if unit.kind() == UnitKind::Army { "land" } else { "sea" };
                borders
                    .entry([unit.location(), to].map(|end| place(map, end)))
                    .and_modify(|both| *both = "coast")
                    .or_insert(terrain);
            }
        }
    }
    let borders: Value =
        borders.into_iter().map(|([from, to], terrain)| json!([from, to, terrain])).collect();
    json!({ "regions": regions, "borders": borders })
}

/// One of a board's `orders`, as the crate writes it.
fn spell(map: &Map, orders: &Orders, order: Order) -> String {
    let name = |unit| name(map, unit);
    let place = |to| place(map, to);
    let action = match order {
        Order::Move { to, via_convoy, .. } => {
            format!("-> {}{}", place(to), if via_convoy { " via convoy" } else { "" })
        }
        Order::SupportHold { supported, .. } => format!("supports {}", name(supported)),
        Order::SupportMove { supported, to, .. } => {
            // The crate ignores a support that leaves the coast out, so the move's coast is added.
            let meant = orders.orders().iter().find_map(|order| {
                let Order::Move { unit, to: coast, .. } = *order else { return None };
                (unit == supported && Location::from(coast.province()) == to).then_some(coast)
            });
            format!("supports {} -> {}", name(supported), place(meant.unwrap_or(to)))
        }
        Order::Convoy { from, to, .. } => {
            format!("convoys {} -> {}", place(from.into()), place(to.into()))
        }
        Order::Hold { .. } => "hold".into(),
        Order::Transform { .. }
        | Order::Retreat { .. }
        | Order::Disband { .. }
        | Order::Build { .. }
        | Order::Waive => {
            unreachable!("only Classical's movement phases are timed")
        }
    };
    format!("{} {action}", order.unit().map(name).unwrap_or_default())
}

fn name(map: &Map, unit: Unit) -> String {
    let kind = if unit.kind() == UnitKind::Army { 'A' } else { 'F' };
    format!("{kind} {}", place(map, unit.location()))
}

/// A location as the crate writes it, such as `spa(nc)`.
fn place(map: &Map, location: Location) -> String {
    map.location_code(location).to_lowercase().replace('/', "(")
        + if location.is_coast() { ")" } else { "" }
}
