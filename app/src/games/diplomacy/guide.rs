//! Leading a person through a game of Diplomacy at the terminal.

use boardjudge_diplomacy::{Order, PhaseKind, Province, Unit, Variant};
use boardjudge_kernel::text::{counted, excerpt, listing, nearest};
use boardjudge_kernel::{Reporting, Rules};

use crate::session::guide::{CommandHelp, Doubt, Guide, Situation, Vocabulary};

type At<'a> = Situation<'a, Variant>;

const LOOK_UPS: [CommandHelp; 2] = [
    CommandHelp { usage: "board", about: "every power's units and centres" },
    CommandHelp { usage: "province NAME", about: "who is there, and what it borders on" },
];
const OPENINGS: [&str; 5] = ["army", "fleet", "build", "disband", "waive"];
const ORDER_WORDS: [&str; 8] =
    ["army", "fleet", "holds", "supports", "convoys", "retreats", "disbands", "via convoy"];

pub(super) struct DiplomacyGuide;

impl Guide<Variant> for DiplomacyGuide {
    fn briefing(&self, at: &At) -> Option<String> {
        let map = at.rules.map();
        let due = at.rules.adjustments_due(at.state, at.seat);
        let legal = at.rules.list_orders(at.state, at.seat, &mut at.rules.order_generator());
        let spelt = |orders: Vec<Order>| {
            listing(orders.into_iter().map(|order| format!("`{}`", map.write_order(order))), "or")
        };
        Some(match at.state.phase().kind() {
            PhaseKind::Movement => {
                let units = units_to_order(at).into_iter().map(|unit| map.write_unit(unit));
                format!("You have {}. Any that has no order holds.", listing(units, "and"))
            }
            PhaseKind::Retreat => {
                let choices = |unit| {
                    let own = legal.iter().copied().filter(|order| order.unit() == Some(unit));
                    format!("{} is dislodged: {}.\n", map.write_unit(unit), spelt(own.collect()))
                };
                units_to_order(at).into_iter().map(choices).collect()
            }
            PhaseKind::Adjustment if due < 0 => {
                format!(
                    "You must disband {}: {}.",
                    counted(due.unsigned_abs(), "unit"),
                    spelt(legal)
                )
            }
            PhaseKind::Adjustment => {
                format!("You may build {}: {}.", counted(due.unsigned_abs(), "unit"), spelt(legal))
            }
        })
    }

    fn status(&self, at: &At, draft: &[Order]) -> Option<String> {
        let due = at.rules.adjustments_due(at.state, at.seat);
        let (wanted, noun) = match at.state.phase().kind() {
            PhaseKind::Movement | PhaseKind::Retreat => (units_to_order(at).len(), "order"),
            PhaseKind::Adjustment if due < 0 => (due.unsigned_abs(), "removal"),
            PhaseKind::Adjustment => (due.unsigned_abs(), "build"),
        };
        Some(format!("{} of {}", wanted - missing(at, draft), counted(wanted, noun)))
    }

    /// A few holds are often meant. A lost unit or build, or an answer with no order at all, seldom is.
    fn doubts(&self, at: &At, orders: &[Order]) -> Vec<Doubt> {
        let is_movement = at.state.phase().kind() == PhaseKind::Movement;
        let is_grave = missing(at, orders) > 0 && (!is_movement || orders.is_empty());
        let advice = at.rules.advice(at.state, at.seat, orders);
        advice.into_iter().map(|text| Doubt { text, is_grave }).collect()
    }

    fn look_ups(&self) -> &'static [CommandHelp] {
        &LOOK_UPS
    }

    fn look_up(&self, at: &At, command: &str, subject: &str) -> String {
        let map = at.rules.map();
        if command == "board" {
            return at.rules.summary(at.state);
        } else if subject.is_empty() {
            return "Type `province` and then a name.".to_owned();
        } else if let Some(province) = map.province(subject) {
            return describe(at, province);
        }
        let guess = nearest(subject, map.provinces().map(|province| map.name(province)));
        let guess = guess.map(|name| format!(" Did you mean {name}?")).unwrap_or_default();
        format!("No province is called {:?}.{guess}", excerpt(subject))
    }

    fn vocabulary(&self, at: &At) -> Vocabulary {
        let map = at.rules.map();
        let mut names: Vec<_> = map.provinces().map(|it| map.name(it).to_owned()).collect();
        names.extend(ORDER_WORDS.map(String::from));
        let mut openings = OPENINGS.map(String::from).to_vec();
        for unit in units_to_order(at) {
            openings.push(map.name(unit.province()).to_owned());
        }
        Vocabulary { openings, names }
    }
}

/// In alphabetical order.
fn units_to_order(at: &At) -> Vec<Unit> {
    let mut units: Vec<_> = match at.state.phase().kind() {
        PhaseKind::Movement | PhaseKind::Adjustment => at.state.units_of(at.seat).collect(),
        PhaseKind::Retreat => {
            let own = at.state.dislodged().filter(|&(power, _)| power == at.seat);
            own.map(|(_, unit)| unit).collect()
        }
    };
    units.sort_by_key(|&unit| at.rules.map().write_unit(unit));
    units
}

/// How many orders are yet to be given.
fn missing(at: &At, orders: &[Order]) -> usize {
    let is_unordered = |&&unit: &&Unit| {
        orders.iter().all(|order| order.unit().map(Unit::province) != Some(unit.province()))
    };
    match at.state.phase().kind() {
        PhaseKind::Movement | PhaseKind::Retreat => {
            units_to_order(at).iter().filter(is_unordered).count()
        }
        PhaseKind::Adjustment => {
            at.rules.adjustments_due(at.state, at.seat).unsigned_abs().saturating_sub(orders.len())
        }
    }
}

/// It tells only what is seen, so it never says that a province is empty.
fn describe(at: &At, province: Province) -> String {
    let variant = at.rules;
    let map = variant.map();
    let mut text = format!("{} ({})", map.name(province), map.code(province));
    if map.is_centre(province) {
        text += ", a supply centre";
    }
    if let Some(owner) = at.state.owner(province) {
        text += &format!(" of {}", variant.power_name(owner));
    }
    if let Some((power, unit)) = at.state.occupant(province) {
        text += &format!(": {} has {} there", variant.power_name(power), map.write_unit(unit));
    }
    text += ".\n";
    for unit in map.possible_units(province) {
        let mut places: Vec<_> =
            map.destinations(unit).iter().map(|&place| map.location_code(place)).collect();
        places.sort();
        let places = if places.is_empty() { "nowhere".to_owned() } else { listing(places, "or") };
        text += &format!("  {} can step to {places}.\n", map.write_unit(unit));
    }
    text
}
