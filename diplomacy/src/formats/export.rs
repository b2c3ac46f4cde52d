//! A record as a saved game of the Python package `diplomacy`.

use std::collections::HashSet;

use boardjudge_kernel::record::{Audience, Message, Step};
use serde_json::{Map, Value, json};

use super::zobrist::Zobrist;
use crate::variant::build_sites;
use crate::{
    Event, Order, Outcome, PhaseKind, Position, Power, Record, Tag, Unit, UnitKind, Variant,
};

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
    let steps: Vec<_> =
        (0..record.len()).filter(|&step| record.orders_at(step).is_some()).collect();
    let played = steps.iter().filter_map(|&step| record.step(step));
    let zobrist = Zobrist::new(variant);
    let with_hash = |mut phase: Value, position| {
        phase["state"]["zobrist_hash"] = zobrist.hash(variant, position).to_string().into();
        phase
    };
    let mut phases: Vec<_> =
        played.map(|step| with_hash(judged(variant, step), step.before())).collect();
    phases.push(with_hash(present(record), record.state()));

    // The package keys a phase's messages by their times, so no two may have the same.
    let mut times = HashSet::new();
    let mut latest: Option<i64> = None;
    for Message { after_step, from, to, text, time, .. } in record.messages() {
        let phase = &mut phases[steps.partition_point(|step| step < after_step)];
        let everybody = [EVERYBODY.to_owned()];
        for recipient in if to.is_empty() { &everybody[..] } else { to } {
            let next = latest.map_or(1, |latest| latest.saturating_add(1));
            let time = time.filter(|time| !times.contains(time)).unwrap_or(next);
            times.insert(time);
            latest = latest.max(Some(time));
            let message = json!({
                "sender": from,
                "recipient": recipient,
                "time_sent": time,
                "phase": phase["name"],
                "message": text,
            });
            push(&mut phase["messages"], message);
        }
    }
    let standard =
        variant.aliases().iter().find(|alias| alias.to_lowercase().starts_with("standard"));
    let map = standard.map_or(variant.name(), String::as_str);
    let id = record.metadata().get("id").and_then(Value::as_str).unwrap_or("game");
    let mut rules = vec!["POWER_CHOICE"];
    if record.messages().is_empty() {
        rules.insert(0, "NO_PRESS");
    }
    json!({ "id": id, "map": map.to_lowercase(), "rules": rules, "phases": phases })
}

fn push(list: &mut Value, item: Value) {
    if let Value::Array(items) = list {
        items.push(item);
    }
}

fn judged(variant: &Variant, step: &Step<Variant>) -> Value {
    let map = variant.map();
    let position = step.before();
    let events: Vec<_> = step.events().events().take(step.own_event_count()).copied().collect();
    let mut orders = by_power(variant, &|_| json!([]));
    let mut results = Map::new();
    for &event in &events {
        if let Event::Judged { power, order, by_default, outcome } = event {
            let order = as_carried_out(variant, order, outcome, &events);
            // The package lists no waivers. In an opening winter they may keep default builds away.
            let is_left_out = order == Order::Waive && position.phase() != variant.start().phase();
            if !is_left_out && (!by_default || position.phase().kind() == PhaseKind::Adjustment) {
                push(&mut orders[variant.power_code(power)], map.write_order(order).into());
            }
            if let Some(unit) = order.unit().filter(|_| outcome.tag() != Tag::Unseen) {
                results.insert(map.write_unit(unit), result(order, outcome, position).into());
            }
        } else if let Event::Dislodged { unit, .. } = event
            && let Some(words) = results.get_mut(&map.write_unit(unit))
        {
            push(words, "dislodged".into());
        }
    }
    entry(variant, position, &position.phase().code(), "", orders, results)
}

/// The order that has the same effect in the package.
fn as_carried_out(variant: &Variant, order: Order, outcome: Outcome, events: &[Event]) -> Order {
    // The package would let an army walk to a neighbour when its convoy fails, so that one holds.
    let is_stranded = |army: Unit| {
        events.iter().any(|event| {
            let Event::Judged { order: Order::Move { unit, to, .. }, outcome, .. } = *event else {
                return false;
            };
            unit == army && outcome.lacks_convoy() && variant.map().destinations(unit).contains(&to)
        })
    };
    let reaches_two_coasts = |mover: Unit, province| {
        variant.map().destinations(mover).iter().filter(|to| to.province() == province).count() > 1
    };
    match order {
        Order::Move { unit, to, .. } if let Outcome::Moved { by_convoy, .. } = outcome => {
            Order::Move { unit, to, via_convoy: by_convoy }
        }
        Order::Move { unit, .. } if is_stranded(unit) => Order::Hold { unit },
        Order::SupportHold { unit, supported } if is_stranded(supported) => Order::Hold { unit },
        // The package drops the coast from a fleet's support if the mover could reach two.
        Order::SupportMove { unit, supported, to }
            if unit.kind() == UnitKind::Fleet && reaches_two_coasts(supported, to.province()) =>
        {
            if to.is_coast() && matches!(outcome, Outcome::Unmatched) {
                Order::Hold { unit }
            } else {
                Order::SupportMove { unit, supported, to: to.province().into() }
            }
        }
        Order::Hold { .. }
        | Order::Move { .. }
        | Order::SupportHold { .. }
        | Order::SupportMove { .. }
        | Order::Convoy { .. }
        | Order::Transform { .. }
        | Order::Retreat { .. }
        | Order::Disband { .. }
        | Order::Build { .. }
        | Order::Waive => order,
    }
}

fn present(record: &Record) -> Value {
    let variant = record.rules();
    let position = record.state();
    let write = |order| variant.map().write_order(order);
    let orders = by_power(variant, &|power| match record.pending(power) {
        Some(_) => record.pending_orders(power).into_iter().map(write).collect(),
        None => Value::Null,
    });
    let Some(end) = record.end() else {
        return entry(variant, position, &position.phase().code(), "", orders, Map::new());
    };
    let winners: Vec<_> = end.winners.iter().map(|power| abbreviation(variant, power)).collect();
    let note = format!("{VICTORY}{}", winners.join(", "));
    entry(variant, position, "COMPLETED", &note, orders, Map::new())
}

/// The package's words for an outcome. It has none for success.
#[expect(clippy::wildcard_enum_match_arm, reason = "every other outcome is a success")]
fn result(order: Order, outcome: Outcome, position: &Position) -> Vec<&'static str> {
    match outcome {
        Outcome::Fogged { tag: Tag::Fails } => match order {
            Order::Retreat { .. } => vec!["bounce", "disband"],
            Order::Transform { .. } => vec!["cut"],
            _ => vec!["bounce"],
        },
        Outcome::Fogged { tag: Tag::Invalid } => vec!["void"],
        Outcome::Fogged { tag: Tag::Cut } => vec!["cut"],
        Outcome::Bounced { .. } | Outcome::BlockedByOwnUnit | Outcome::MoveInParadox => {
            vec!["bounce"]
        }
        _ if outcome.lacks_convoy() => vec!["no convoy"],
        Outcome::Unmatched | Outcome::NotPermitted => vec!["void"],
        Outcome::Cut { .. } | Outcome::TransformStopped { .. } => vec!["cut"],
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
    let map = variant.map();
    let setup = variant.setup(position);
    let listed = |entries: &Option<crate::Entries<Vec<String>>>| {
        by_power(variant, &|power| {
            let own = entries.as_ref().and_then(|entries| entries.get(&variant.power_code(power)));
            own.cloned().unwrap_or_default().into()
        })
    };
    let retreats =
        |power| json!(setup.retreats.get(&variant.power_code(power)).cloned().unwrap_or_default());
    let is_winter = position.phase().kind() == PhaseKind::Adjustment;
    let builds = |power| {
        let is_due = is_winter && position.has_all_of(power);
        let surplus = if is_due { variant.surplus(position, power) } else { 0 };
        let homes = map.sorted_codes(build_sites(variant, position, power).filter(|_| surplus > 0));
        json!({ "count": surplus.min(homes.len() as isize), "homes": homes })
    };
    let influence = |power| {
        let vacant = position.centres_of(power).filter(|&centre| !position.is_occupied(centre));
        json!(map.sorted_codes(position.units_of(power).map(Unit::province).chain(vacant)))
    };
    let state = json!({
        "name": name,
        "note": variant.fog_notice(position).as_deref().unwrap_or(note),
        "timestamp": 0,
        "units": listed(&setup.units),
        "centers": listed(&setup.centers),
        "retreats": by_power(variant, &retreats),
        "homes": by_power(variant, &|power| json!(map.sorted_codes(map.homes(power)))),
        "influence": by_power(variant, &influence),
        "civil_disorder": by_power(variant, &|_| 0.into()),
        "builds": by_power(variant, &builds),
    });
    json!({ "name": name, "state": state, "orders": orders, "results": results, "messages": [] })
}

fn by_power(variant: &Variant, value: &dyn Fn(Power) -> Value) -> Value {
    variant.powers().map(|power| (variant.power_code(power), value(power))).collect()
}
