//! A record as a saved game of the Python package `diplomacy`.

use std::collections::BTreeSet;

use boardjudge_kernel::record::{Audience, Said};
use serde_json::{Map, Value, json};

use crate::rules::build_sites;
use crate::{Event, Order, Outcome, PhaseKind, Position, Power, Record, Unit, Variant};

/// The recipient of a public message.
pub(super) const EVERYBODY: &str = "GLOBAL";
/// How the note of a finished game begins. The winners' [`abbreviation`]s follow.
pub(super) const VICTORY: &str = "Victory by: ";

/// The package's three letters, in a game among the seven great powers. Other powers are named in
/// full, since the first letters of a name can spell a slur, or begin two names.
fn abbreviation(variant: &Variant, power: Power) -> String {
    const GREAT_POWERS: [&str; 7] =
        ["AUSTRIA", "ENGLAND", "FRANCE", "GERMANY", "ITALY", "RUSSIA", "TURKEY"];
    let is_great = |player| GREAT_POWERS.contains(&&*variant.power_code(player));
    let code = variant.power_code(power);
    if variant.players().iter().all(is_great) { code.chars().take(3).collect() } else { code }
}

/// Whether a winner in the note of a finished game is this power, in full or by three letters.
pub(super) fn is_named_by(variant: &Variant, power: Power, name: &str) -> bool {
    match variant.power(name) {
        Some(named) => named == power,
        None => name.chars().eq(variant.power_code(power).chars().take(3)),
    }
}

/// The game as the Python package saves one, with the messages and pending orders that `audience`
/// may see.
///
/// Orders are written as they were carried out, forced removals included, so that a judge with other
/// choices comes to the same positions.
pub fn to_saved_game(record: &Record, audience: impl Into<Audience>) -> Value {
    let record = &record.view(audience);
    let variant = record.rules();
    let mut steps: Vec<_> =
        (0..record.len()).filter(|&step| record.orders_at(step).is_some()).collect();
    steps.push(record.len());
    let mut phases: Vec<_> = steps
        .iter()
        .map(|&step| if step < record.len() { judged(record, step) } else { present(record) })
        .collect();

    // The package keys a phase's messages by their times.
    let mut times = BTreeSet::new();
    for Said { after_step, from, to, text, time, .. } in record.messages() {
        let phase =
            &mut phases[steps.partition_point(|step| step < after_step).min(steps.len() - 1)];
        for recipient in to.iter().map(String::as_str).chain(to.is_empty().then_some(EVERYBODY)) {
            let time = time
                .filter(|time| !times.contains(time))
                .unwrap_or(times.last().map_or(1, |last: &i64| last.saturating_add(1)));
            times.insert(time);
            let message = json!({ "sender": from, "recipient": recipient, "time_sent": time, "phase": phase["name"], "message": text });
            phase["messages"]
                .as_array_mut()
                .into_iter()
                .for_each(|messages| messages.push(message.clone()));
        }
    }

    let map = variant
        .aliases()
        .iter()
        .find(|alias| alias.to_lowercase().starts_with("standard"))
        .map_or(variant.name(), String::as_str);
    let id = record.metadata().get("id").and_then(Value::as_str).unwrap_or("game");
    let rules = if record.messages().is_empty() {
        json!(["NO_PRESS", "POWER_CHOICE"])
    } else {
        json!(["POWER_CHOICE"])
    };
    json!({ "id": id, "map": map.to_lowercase(), "rules": rules, "phases": phases })
}

fn judged(record: &Record, step: usize) -> Value {
    let (variant, map, position) = (record.rules(), record.rules().map(), record.state_at(step));
    let mut events = Vec::new();
    let orders = record.orders_at(step).into_iter().flatten().flat_map(|(power, orders)| {
        orders
            .iter()
            .filter_map(move |written| Some((power, map.parse_order(written.order.as_ref()?)?)))
    });
    crate::Judge::new(variant).play(&mut position.clone(), &orders.collect(), &mut events);

    // The package would let an army walk to a neighbour when its convoy fails, so that one holds.
    let is_stranded = |army: Unit| {
        events.iter().any(|event| match *event {
            Event::Judged {
                order: Order::Move { unit, to, .. },
                outcome:
                    Outcome::NotConvoyed
                    | Outcome::ConvoyBroken { .. }
                    | Outcome::ConvoyInParadox { .. },
                ..
            } => unit == army && map.destinations(unit).contains(&to),
            _ => false,
        })
    };
    let (mut orders, mut results) = (Vec::new(), Map::new());
    for &event in &events {
        match event {
            Event::Judged { power, order, by_default, outcome } => {
                let order = match (order, outcome) {
                    (Order::Move { unit, to, .. }, Outcome::Moved { by_convoy, .. }) => {
                        Order::Move { unit, to, via_convoy: by_convoy }
                    }
                    (Order::Move { unit, .. }, _) if is_stranded(unit) => Order::Hold { unit },
                    (Order::SupportHold { unit, supported }, _) if is_stranded(supported) => {
                        Order::Hold { unit }
                    }
                    _ => order,
                };
                if !by_default || position.phase().kind() == PhaseKind::Adjustment {
                    orders.push((power, order));
                }
                results.extend(order.unit().map(|unit| {
                    (map.write_unit(unit), Value::from_iter(result(order, outcome, position)))
                }));
            }
            Event::Dislodged { unit, .. } => results
                .get_mut(&map.write_unit(unit))
                .and_then(Value::as_array_mut)
                .into_iter()
                .for_each(|words| words.push("dislodged".into())),
            _ => {}
        }
    }
    let own = |power| {
        orders
            .iter()
            .filter(|(author, _)| *author == power)
            .map(|&(_, order)| map.write_order(order))
            .collect()
    };
    entry(variant, position, &position.phase().code(), "", by_power(variant, own), results)
}

fn present(record: &Record) -> Value {
    let (variant, position) = (record.rules(), record.state());
    let own = |power| match record.pending(power) {
        Some(_) => record
            .pending_orders(power)
            .into_iter()
            .map(|order| variant.map().write_order(order))
            .collect(),
        None => Value::Null,
    };
    let (name, note) = record.end().map_or((position.phase().code(), String::new()), |end| {
        (
            "COMPLETED".into(),
            VICTORY.to_owned()
                + &Vec::from_iter(end.winners.iter().map(|power| abbreviation(variant, power)))
                    .join(", "),
        )
    });
    entry(variant, position, &name, &note, by_power(variant, own), Map::new())
}

/// The package's words for an outcome. It has none for success.
fn result(order: Order, outcome: Outcome, position: &Position) -> Vec<&'static str> {
    match outcome {
        Outcome::Bounced { .. } | Outcome::BlockedByOwnUnit => vec!["bounce"],
        Outcome::NotConvoyed | Outcome::ConvoyBroken { .. } | Outcome::ConvoyInParadox { .. } => {
            vec!["no convoy"]
        }
        Outcome::Unmatched | Outcome::NotPermitted => vec!["void"],
        Outcome::Cut { .. } => vec!["cut"],
        Outcome::StoppedByParadox => vec!["disrupted"],
        Outcome::Collided { .. } => vec!["bounce", "disband"],
        Outcome::Disbanded if position.phase().kind() == PhaseKind::Retreat => vec!["disband"],
        _ if matches!(order, Order::Build { .. } | Order::Disband { .. }) => vec![""],
        _ => Vec::new(),
    }
}

fn entry(
    variant: &Variant,
    position: &Position,
    name: &str,
    note: &str,
    orders: Value,
    results: Map<String, Value>,
) -> Value {
    let (map, setup) = (variant.map(), variant.setup(position));
    let listed = |entries: &Option<crate::Entries<Vec<String>>>| {
        by_power(variant, |power| {
            json!(
                entries
                    .as_ref()
                    .and_then(|entries| entries.get(&variant.power_code(power)))
                    .unwrap_or(&Vec::new())
            )
        })
    };
    let builds = |power| {
        let surplus = if position.phase().kind() == PhaseKind::Adjustment {
            position.surplus(power)
        } else {
            0
        };
        let homes = map.sorted_codes(build_sites(variant, position, power).filter(|_| surplus > 0));
        json!({ "count": surplus.min(homes.len() as isize), "homes": homes })
    };
    let influence = |power| {
        let vacant = position.centres_of(power).filter(|&centre| !position.is_occupied(centre));
        json!(map.sorted_codes(position.units_of(power).map(Unit::province).chain(vacant)))
    };
    let state = json!({
        "name": name,
        "note": note,
        "timestamp": 0,
        "units": listed(&setup.units),
        "centers": listed(&setup.centers),
        "retreats": by_power(variant, |power| json!(setup.retreats.get(&variant.power_code(power)).cloned().unwrap_or_default())),
        "homes": by_power(variant, |power| json!(map.sorted_codes(map.homes(power)))),
        "influence": by_power(variant, influence),
        "civil_disorder": by_power(variant, |_| 0.into()),
        "builds": by_power(variant, builds),
    });
    json!({ "name": name, "state": state, "orders": orders, "results": results, "messages": [] })
}

fn by_power(variant: &Variant, value: impl Fn(Power) -> Value) -> Value {
    variant.powers().map(|power| (variant.power_code(power), value(power))).collect()
}
