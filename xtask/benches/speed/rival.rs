//! Workload A in the words of the `diplomacy` crate, which `benches/rival` runs.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use boardjudge_diplomacy::{Judge, Location, Map, Order, Terrain, Unit, UnitKind, Variant};
use serde_json::{Value, json};

use crate::boards::Board;
use crate::harness::Harness;

/// Its seconds for a board, and on how many its units differ from ours.
pub fn resolve(harness: &Harness, variant: &Variant, boards: &[Board]) -> Result<(f64, usize)> {
    let (map, mut input) = (variant.map(), geography(variant.map()));
    let signed = |power, text: String| format!("{}: {text}", variant.power_code(power));
    let words = |board: &Board| {
        let units = board.position.units().map(|(power, unit)| signed(power, name(map, unit)));
        json!([
            Value::from_iter(units),
            Value::from_iter(
                board.orders.iter().map(|(power, &order)| signed(power, spell(map, board, order)))
            )
        ])
    };
    // It is given the standard forms, with every coast in place.
    let standard = |board: &Board| Board {
        orders: Judge::new(variant).validate(&board.position, &board.orders).accepted().clone(),
        ..board.clone()
    };
    input["boards"] = boards.iter().map(|board| words(&standard(board))).collect();
    let run = harness.rival::<Vec<BTreeSet<String>>>(input)?;

    let differs = |(board, theirs): &(&Board, BTreeSet<String>)| {
        let mut next = board.position.clone();
        Judge::new(variant).play(&mut next, &board.orders, &mut ());
        *theirs
            != next
                .units()
                .map(|(power, unit)| {
                    format!("{} {}", variant.power_code(power), place(map, unit.location()))
                })
                .collect()
    };
    Ok((run.seconds, boards.iter().zip(run.results).filter(differs).count()))
}

fn geography(map: &Map) -> Value {
    let (mut regions, mut borders) = (Vec::new(), BTreeMap::new());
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
    json!({ "regions": regions, "borders": Value::from_iter(borders.into_iter().map(|([from, to], terrain)| json!([from, to, terrain]))) })
}

fn spell(map: &Map, board: &Board, order: Order) -> String {
    let (name, place) = (|unit| name(map, unit), |to| place(map, to));
    let deed = match order {
        Order::Move { to, via_convoy, .. } => {
            format!("-> {}{}", place(to), if via_convoy { " via convoy" } else { "" })
        }
        Order::SupportHold { supported, .. } => format!("supports {}", name(supported)),
        Order::SupportMove { supported, to, .. } => {
            // It ignores a support that leaves the coast out.
            let meant = board.orders.orders().iter().find_map(|order| match *order {
                Order::Move { unit, to: coast, .. }
                    if unit == supported && Location::from(coast.province()) == to =>
                {
                    Some(coast)
                }
                _ => None,
            });
            format!("supports {} -> {}", name(supported), place(meant.unwrap_or(to)))
        }
        Order::Convoy { from, to, .. } => {
            format!("convoys {} -> {}", place(from.into()), place(to.into()))
        }
        _ => "hold".into(),
    };
    format!("{} {deed}", order.unit().map(name).unwrap_or_default())
}

fn name(map: &Map, unit: Unit) -> String {
    format!(
        "{} {}",
        if unit.kind() == UnitKind::Army { 'A' } else { 'F' },
        place(map, unit.location())
    )
}

/// `spa(nc)`
fn place(map: &Map, location: Location) -> String {
    map.location_code(location).to_lowercase().replace('/', "(")
        + if location.is_coast() { ")" } else { "" }
}
