//! Chains of causes: an order's outcome, the rule behind it, and below it the orders that it hung on.

use std::collections::HashSet;
use std::fmt::Write;

use super::principles::{DISLODGEMENT, RETREATS, principle};
use super::reasons::{Facts, Judged};
use super::{Report, display, ruling};
use crate::text::{excerpt, listing};
use crate::{Event, Location, Order, Outcome, PhaseKind, Power, Province, Tag, Unit, Variant};

/// What is asked about.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Subject {
    Place(Province),
    Power(Power),
}

impl Subject {
    /// A province, a unit, an order or a power.
    pub fn read(variant: &Variant, text: &str) -> Result<Subject, String> {
        let map = variant.map();
        let words: Vec<_> = text
            .split(|c: char| c.is_whitespace() || c == '-')
            .filter(|word| !word.is_empty())
            .take(8)
            .collect();
        let opening = || {
            (1..words.len()).rev().find_map(|count| map.parse_place(&words[..count].join(" ")).ok())
        };
        match (map.parse_place(text), variant.power(text)) {
            (Ok(place), _) => Ok(Subject::Place(place)),
            (_, Some(power)) => Ok(Subject::Power(power)),
            (Err(error), _) => opening().map(Subject::Place).ok_or_else(|| {
                format!("{:?} is no province, unit or power; {}", excerpt(text), error.remedy)
            }),
        }
    }
}

/// `earlier` is the phase before, which holds the causes of a retreat.
pub(crate) fn explain(
    report: &Report,
    earlier: Option<&Report>,
    subject: Option<Subject>,
) -> Option<String> {
    let is_retreat = report.before.phase().kind() == PhaseKind::Retreat;
    let mut chains = Chains::new(report);
    chains.earlier = earlier.filter(|earlier| is_retreat && earlier.after == report.before);
    let facts = &chains.facts;
    let mut roots: Vec<_> = match subject {
        Some(Subject::Place(place)) if facts.judged[place].is_some() => vec![place],
        Some(Subject::Place(place)) => {
            facts.provinces(|judged| matches!(judged.order, Order::Move { to, .. } | Order::Retreat { to, .. } if to.province() == place)).collect()
        }
        Some(Subject::Power(power)) => facts.provinces(|judged| judged.power == power).collect(),
        None => facts.provinces(|_| true).collect(),
    };
    // Failed moves come first, since other orders are told as their causes.
    let rank = |judged: Judged| {
        (judged.outcome.tag() != Tag::Fails, judged.order.destination().is_none(), judged.power)
    };
    roots.sort_by_key(|&root| (facts.judged[root].map(rank), facts.map.code(root)));
    for root in roots {
        if !chains.told.contains(&root) {
            chains.text.push('\n');
            chains.tell(root, 0);
        }
    }
    chains.tell_strays(subject);
    (!chains.text.is_empty()).then(|| {
        format!("{} ({} rules)\n{}", report.before.phase(), report.variant.rulebook(), chains.text)
    })
}

pub(super) fn units(report: &Report, root: Province) -> Vec<Province> {
    let mut chains = Chains::new(report);
    chains.tell(root, 0);
    let mut units = Vec::from_iter(chains.told);
    units.sort_by_key(|&unit| (unit != root, unit));
    units
}

struct Chains<'a> {
    report: &'a Report,
    earlier: Option<&'a Report>,
    facts: Facts<'a>,
    told: HashSet<Province>,
    /// Each rule is stated once.
    stated: HashSet<&'static str>,
    text: String,
}

impl<'a> Chains<'a> {
    fn new(report: &'a Report) -> Self {
        let facts = Facts::new(&report.variant, &report.before, report.own_events());
        Chains {
            report,
            earlier: None,
            facts,
            told: HashSet::new(),
            stated: HashSet::new(),
            text: String::new(),
        }
    }

    fn tell(&mut self, at: Province, depth: usize) {
        let Some(Judged { power, order, by_default, outcome }) = self.facts.judged[at] else {
            return;
        };
        self.told.insert(at);
        let line = display::line(&ruling::followed(&self.facts, power, order, by_default));
        self.line(depth, format!("{}: {line}", self.report.variant.power_name(power)));
        for (ruling, _) in self
            .refusals()
            .filter(|&(ruling, unit)| {
                unit == Some(at) && ruling.power == self.report.variant.power_code(power)
            })
            .collect::<Vec<_>>()
        {
            self.line(depth + 1, format!("Not followed: {}", display::line(ruling)));
        }
        self.state(depth + 1, principle(outcome));

        let dislodged = self.facts.dislodgement(at).map(|_| self.report).or(self.earlier);
        if let (Some(movement), Some(unit)) = (dislodged, order.unit()) {
            self.state(depth + 1, self.facts.dislodgement(at).map(|_| DISLODGEMENT));
            retreats(movement, unit)
                .into_iter()
                .for_each(|sentence| self.line(depth + 1, sentence));
            self.state(depth + 1, Some(RETREATS));
        }
        for cause in self.causes(at, order, outcome) {
            if !self.told.contains(&cause) {
                self.tell(cause, depth + 1);
            }
        }
    }

    /// The units whose orders bore on this one's.
    fn causes(&self, at: Province, order: Order, outcome: Outcome) -> Vec<Province> {
        let facts = &self.facts;
        let sorted = |wanted: &dyn Fn(&Judged) -> bool| {
            let mut units: Vec<_> = facts.provinces(wanted).collect();
            units.sort_by_key(|&unit| facts.map.code(unit));
            units
        };
        let (moves_to, helpers) = (
            |place| sorted(&|judged| judged.order.destination() == Some(place)),
            sorted(&|judged| judged.order.object() == Some(at)),
        );
        // Whoever follows a unit that has left is no cause of its leaving.
        let attackers =
            if matches!(outcome, Outcome::Moved { .. }) { Vec::new() } else { moves_to(at) };
        let named = match (outcome, order.destination()) {
            (Outcome::Collided { with }, _) => vec![with],
            (Outcome::Unmatched, _) => Vec::from_iter(order.object()),
            (
                Outcome::Moved { .. } | Outcome::Bounced { .. } | Outcome::BlockedByOwnUnit,
                Some(to),
            ) => [vec![to], moves_to(to)].concat(),
            _ => Vec::new(),
        };
        let is_contested = order.destination().is_some() || !attackers.is_empty();
        [if is_contested { helpers } else { Vec::new() }, named, attackers].concat()
    }

    /// Refused orders that belong to no unit that was told.
    fn tell_strays(&mut self, subject: Option<Subject>) {
        let variant = &self.report.variant;
        for (ruling, unit) in self.refusals().collect::<Vec<_>>() {
            let power = variant.power(&ruling.power);
            let is_told = unit
                .filter(|unit| self.told.contains(unit))
                .and_then(|unit| self.facts.judged[unit])
                .is_some_and(|judged| Some(judged.power) == power);
            let is_wanted = match subject {
                Some(Subject::Place(place)) => unit == Some(place),
                Some(Subject::Power(wanted)) => power == Some(wanted),
                None => true,
            };
            if is_wanted && !is_told {
                self.text.push('\n');
                self.line(
                    0,
                    format!(
                        "{}: {}",
                        power.map_or("No power", |power| variant.power_name(power)),
                        display::line(ruling)
                    ),
                );
            }
        }
    }

    fn refusals(&self) -> impl Iterator<Item = (&'a super::Ruling, Option<Province>)> + use<'a> {
        self.report
            .rulings
            .iter()
            .zip(self.report.subjects.iter().copied())
            .filter(|(ruling, _)| ruling.order.is_none())
    }

    fn state(&mut self, depth: usize, rule: Option<&'static str>) {
        if let Some(rule) = rule.filter(|rule| self.stated.insert(rule)) {
            self.line(depth, format!("Rule: {rule}"));
        }
    }

    fn line(&mut self, depth: usize, line: String) {
        _ = writeln!(self.text, "{}{}", "  ".repeat(depth), line.trim_end());
    }
}

/// Where a unit that this movement dislodged may go, and why each other neighbour is closed.
fn retreats(movement: &Report, unit: Unit) -> Vec<String> {
    let (map, facts) = (
        movement.variant.map(),
        Facts::new(&movement.variant, &movement.before, movement.own_events()),
    );
    let Some(cause) = facts.dislodgement(unit.province()) else { return Vec::new() };
    let open: Vec<_> =
        if cause.destroyed { Vec::new() } else { movement.after.retreats(map, unit).collect() };
    let closed = |to: &Location| {
        let (place, moved) =
            (to.province(), |judged: &Judged| matches!(judged.outcome, Outcome::Moved { .. }));
        let movers = |succeeded| {
            listing(
                facts
                    .provinces(|judged| {
                        judged.order.destination() == Some(place) && moved(judged) == succeeded
                    })
                    .map(|from| facts.coming_from(from)),
                "and",
            )
        };
        let why = if !movers(true).is_empty() {
            format!("it is taken by {}", movers(true))
        } else if facts.judged[place].is_some_and(|judged| !moved(&judged)) {
            "it is occupied".to_owned()
        } else if movement.events.contains(&Event::Standoff { province: place }) {
            format!("there was a standoff between {}", movers(false))
        } else if place == cause.by {
            "the attacker came from there".to_owned()
        } else {
            "a rule of the variant forbids it".to_owned()
        };
        format!("{} is closed to it: {why}.", map.name(place))
    };
    let mut sentences: Vec<_> =
        map.destinations(unit).iter().filter(|to| !open.contains(to)).map(closed).collect();
    sentences.sort();
    sentences.dedup();
    sentences.extend(
        (!open.is_empty())
            .then(|| format!("It may retreat to {}.", listing(map.sorted_codes(open), "or"))),
    );
    sentences
}
