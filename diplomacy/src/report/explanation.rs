//! Chains of causes: an order's outcome, the rule behind it, and below it the orders that it depended on.

use boardjudge_kernel::sort::sort_by_key;
use boardjudge_kernel::text::{excerpt, listing};

use super::principles::{DISLODGEMENT, RETREATS, principle};
use super::reasons::{Facts, Judged};
use super::{Report, display, ruling};
use crate::board::ByProvince;
use crate::{Event, Order, Outcome, PhaseKind, Power, Province, Tag, Unit, Variant};

/// How many words at the start of an order may name its unit.
const MAX_UNIT_WORDS: usize = 7;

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
        let error = match (map.parse_place(text), variant.power(text)) {
            (Ok(place), _) => return Ok(Subject::Place(place)),
            (_, Some(power)) => return Ok(Subject::Power(power)),
            (Err(error), None) => error,
        };
        let spaced = text.replace('-', " ");
        let words: Vec<_> = spaced.split_whitespace().collect();
        for count in (1..words.len().min(MAX_UNIT_WORDS + 1)).rev() {
            if let Ok(place) = map.parse_place(&words[..count].join(" ")) {
                return Ok(Subject::Place(place));
            }
        }
        Err(format!("{:?} is no province, unit or power; {}", excerpt(text), error.remedy))
    }
}

/// `earlier` is the phase before, which holds the causes of a retreat.
pub(crate) fn explain(
    report: &Report,
    earlier: Option<&Report>,
    subject: Option<Subject>,
) -> Option<String> {
    let phase = report.before.phase();
    let mut chains = Chains::new(report);
    if phase.kind() == PhaseKind::Retreat {
        chains.earlier = earlier.filter(|earlier| earlier.after == report.before);
    }
    let facts = &chains.facts;
    let mut roots = match subject {
        Some(Subject::Place(place)) if facts.judged[place].is_some() => vec![place],
        Some(Subject::Place(place)) => facts.provinces(&|judged| {
            matches!(judged.order, Order::Move { to, .. } | Order::Retreat { to, .. } if to.province() == place)
        }),
        Some(Subject::Power(power)) => facts.provinces(&|judged| judged.power == power),
        None => facts.provinces(&|_| true),
    };
    // Failed moves come first, so that other orders appear below them as their causes.
    let rank = |judged: Judged| {
        (judged.outcome.tag() != Tag::Fails, judged.order.destination().is_none(), judged.power)
    };
    sort_by_key(&mut roots, |&root| (facts.judged[root].map(rank), facts.map.code(root)));
    for root in roots {
        if !chains.is_written[root] {
            chains.text.push('\n');
            chains.write_chain(root, 0);
        }
    }
    chains.write_other_refusals(subject);
    if chains.text.is_empty() {
        return None;
    }
    Some(format!("{phase} ({} rules)\n{}", report.variant.rulebook(), chains.text))
}

/// The provinces of the units in one chain, beginning with its root.
pub(super) fn units(report: &Report, root: Province) -> Vec<Province> {
    let mut chains = Chains::new(report);
    chains.write_chain(root, 0);
    let mut units: Vec<_> = report.variant.map().provinces().collect();
    units.retain(|&unit| chains.is_written[unit]);
    sort_by_key(&mut units, |&unit| unit != root);
    units
}

struct Chains<'a> {
    report: &'a Report,
    earlier: Option<&'a Report>,
    facts: Facts<'a>,
    /// Each unit and each rule is written once.
    is_written: ByProvince<bool>,
    written_rules: Vec<&'static str>,
    text: String,
}

impl<'a> Chains<'a> {
    fn new(report: &'a Report) -> Self {
        Chains {
            report,
            earlier: None,
            facts: Facts::new(&report.variant, &report.before, report.own_events()),
            is_written: ByProvince::filled(report.variant.map().len(), false),
            written_rules: Vec::new(),
            text: String::new(),
        }
    }

    fn write_chain(&mut self, at: Province, depth: usize) {
        let Some(Judged { power, order, by_default, outcome }) = self.facts.judged[at] else {
            return;
        };
        let Report { variant, rulings, submissions, .. } = self.report;
        self.is_written[at] = true;
        let line = display::line(&ruling::followed(&self.facts, power, order, by_default));
        self.write_line(depth, &format!("{}: {line}", variant.power_name(power)));
        for (ruling, submission) in rulings.iter().zip(submissions) {
            let unit = submission.reading.subject;
            if ruling.order.is_none()
                && unit == Some(at)
                && ruling.power == variant.power_code(power)
            {
                self.write_line(depth + 1, &format!("Not followed: {}", display::line(ruling)));
            }
        }
        if let Some(rule) = principle(outcome) {
            self.write_rule(depth + 1, rule);
        }

        let mut movement = self.earlier;
        if self.facts.dislodgement(at).is_some() {
            self.write_rule(depth + 1, DISLODGEMENT);
            movement = Some(self.report);
        }
        if let (Some(movement), Some(unit)) = (movement, order.unit()) {
            for sentence in retreats(movement, unit) {
                self.write_line(depth + 1, &sentence);
            }
            self.write_rule(depth + 1, RETREATS);
        }
        for cause in self.causes(at, order, outcome) {
            if !self.is_written[cause] {
                self.write_chain(cause, depth + 1);
            }
        }
    }

    /// The units whose orders affected this one's.
    fn causes(&self, at: Province, order: Order, outcome: Outcome) -> Vec<Province> {
        let sorted = |is_wanted: &dyn Fn(&Judged) -> bool| {
            let mut units = self.facts.provinces(is_wanted);
            sort_by_key(&mut units, |&unit| self.facts.map.code(unit));
            units
        };
        let moves_to = |place| sorted(&|judged| judged.order.destination() == Some(place));
        // Whoever follows a unit that has left is no cause of its leaving.
        let mut attackers =
            if matches!(outcome, Outcome::Moved { .. }) { Vec::new() } else { moves_to(at) };
        let mut causes = Vec::new();
        if order.destination().is_some() || !attackers.is_empty() {
            causes = sorted(&|judged| judged.order.helped_province() == Some(at));
        }
        match (outcome, order.destination(), order.helped_province()) {
            (Outcome::Collided { with: other }, ..) | (Outcome::Unmatched, _, Some(other)) => {
                causes.push(other);
            }
            (
                Outcome::Moved { .. } | Outcome::Bounced { .. } | Outcome::BlockedByOwnUnit,
                Some(to),
                _,
            ) => {
                causes.push(to);
                causes.append(&mut moves_to(to));
            }
            _ => {}
        }
        causes.append(&mut attackers);
        causes
    }

    /// Writes the refused orders that are in no chain.
    fn write_other_refusals(&mut self, subject: Option<Subject>) {
        let Report { variant, rulings, submissions, .. } = self.report;
        for (ruling, submission) in rulings.iter().zip(submissions) {
            let unit = submission.reading.subject;
            let power = variant.power(&ruling.power);
            let is_in_chain = unit.is_some_and(|at| {
                self.is_written[at] && self.facts.judged[at].map(|judged| judged.power) == power
            });
            let is_wanted = match subject {
                Some(Subject::Place(place)) => unit == Some(place),
                Some(Subject::Power(wanted)) => power == Some(wanted),
                None => true,
            };
            if ruling.order.is_none() && is_wanted && !is_in_chain {
                let name = power.map_or("No power", |power| variant.power_name(power));
                self.text.push('\n');
                self.write_line(0, &format!("{name}: {}", display::line(ruling)));
            }
        }
    }

    fn write_rule(&mut self, depth: usize, rule: &'static str) {
        if !self.written_rules.contains(&rule) {
            self.written_rules.push(rule);
            self.write_line(depth, &format!("Rule: {rule}"));
        }
    }

    fn write_line(&mut self, depth: usize, line: &str) {
        self.text += &format!("{}{}\n", "  ".repeat(depth), line.trim_end());
    }
}

/// Where a unit that this movement dislodged may go, and why each other neighbour is closed.
fn retreats(movement: &Report, unit: Unit) -> Vec<String> {
    let map = movement.variant.map();
    let facts = Facts::new(&movement.variant, &movement.before, movement.own_events());
    let Some(cause) = facts.dislodgement(unit.province()) else { return Vec::new() };
    let open: Vec<_> =
        if cause.destroyed { Vec::new() } else { movement.after.retreats(map, unit).collect() };
    let moved = |judged: &Judged| matches!(judged.outcome, Outcome::Moved { .. });
    let mut sentences = Vec::new();
    for to in map.destinations(unit).iter().filter(|to| !open.contains(to)) {
        let place = to.province();
        let movers = |succeeded| {
            facts.movers(&|judged| {
                judged.order.destination() == Some(place) && moved(judged) == succeeded
            })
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
        sentences.push(format!("{} is closed to it: {why}.", map.name(place)));
    }
    sentences.sort();
    sentences.dedup();
    if !open.is_empty() {
        sentences.push(format!("It may retreat to {}.", listing(map.sorted_codes(open), "or")));
    }
    sentences
}
