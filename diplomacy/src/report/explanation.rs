//! Chains of causes: an order's outcome, the rule behind it, and below it the orders that it depended on.

use boardjudge_kernel::sort::{sort_by, sort_by_key};
use boardjudge_kernel::text::{excerpt, listing};

use super::reasons::{Facts, Judged};
use super::{Report, display, ruling};
use crate::board::ByProvince;
use crate::{
    Event, Opponent, Order, Outcome, PhaseKind, Power, Province, Stance, Tag, Unit, Variant,
};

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
        let error = match (variant.parse_place(text), variant.power(text)) {
            (Ok(place), _) => return Ok(Subject::Place(place)),
            (_, Some(power)) => return Ok(Subject::Power(power)),
            (Err(error), None) => error,
        };
        let spaced = text.replace('-', " ");
        let words: Vec<_> = spaced.split_whitespace().collect();
        for count in (1..words.len().min(MAX_UNIT_WORDS + 1)).rev() {
            if let Ok(place) = variant.parse_place(&words[..count].join(" ")) {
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
        chains.earlier = earlier.filter(|earlier| {
            // Seen through fog, a report's first position has more than was seen at the time.
            let is_fogged = earlier.after.viewers().is_some() && earlier.after.phase() == phase;
            is_fogged || earlier.after == report.before
        });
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
    let Report { variant, before, .. } = report;
    let fog = variant.fog_notice(before).map(|notice| notice + "\n").unwrap_or_default();
    let phase = variant.phase_name(phase);
    Some(format!("{phase} ({} rules)\n{fog}{}", variant.rulebook(), chains.text))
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
            facts: report.facts(),
            is_written: ByProvince::filled(report.variant.map().len(), false),
            written_rules: Vec::new(),
            text: String::new(),
        }
    }

    fn write_chain(&mut self, at: Province, depth: usize) {
        let Some(Judged { power, order, by_default, outcome }) = self.facts.judged[at] else {
            return;
        };
        let Report { variant, rulings, given, .. } = self.report;
        self.is_written[at] = true;
        let line = display::line(&ruling::followed(&self.facts, power, order, by_default));
        self.write_line(depth, &format!("{}: {line}", variant.power_name(power)));
        for (ruling, read) in rulings.iter().zip(given) {
            let is_own = ruling.power == variant.power_code(power);
            if ruling.order.is_none() && is_own && read.reading.subject == Some(at) {
                self.write_line(depth + 1, &format!("Not followed: {}", display::line(ruling)));
            }
        }
        // The standard rules on retreats do not hold where one is the stronger.
        let is_outdone =
            matches!(outcome, Outcome::Collided { with } if self.facts.has_retreated(with));
        if let Some(rule) = principle(outcome).filter(|_| !is_outdone) {
            self.write_rule(depth + 1, rule);
        }

        let mut movement = self.earlier;
        if self.facts.dislodged[at].is_some() {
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
        let mut attackers = if has_moved(order, outcome) { Vec::new() } else { moves_to(at) };
        let mut causes = Vec::new();
        if order.destination().is_some() || !attackers.is_empty() {
            causes = sorted(&|judged| judged.order.helped_province() == Some(at));
        }
        if let Outcome::Collided { with } = outcome {
            causes.push(with);
        } else if outcome.tag() == Tag::Invalid {
            causes.extend(order.helped_province());
        } else if (outcome.is_attack() || self.facts.is_fogged())
            && let Some(to) = order.destination()
        {
            causes.push(to);
            causes.append(&mut moves_to(to));
        }
        causes.append(&mut attackers);
        causes
    }

    /// Writes the refused orders that are in no chain.
    fn write_other_refusals(&mut self, subject: Option<Subject>) {
        let Report { variant, rulings, given, .. } = self.report;
        for (ruling, read) in rulings.iter().zip(given) {
            let unit = read.reading.subject;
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
            self.write_line(depth, &format!("Rule: {}", self.report.variant.with_unit_names(rule)));
        }
    }

    fn write_line(&mut self, depth: usize, line: &str) {
        self.text += &format!("{}{}\n", "  ".repeat(depth), line.trim_end());
    }
}

fn has_moved(order: Order, outcome: Outcome) -> bool {
    order.destination().is_some() && outcome.tag() == Tag::Succeeds
}

/// Where a unit that this movement dislodged may go, and why each other neighbour is closed.
fn retreats(movement: &Report, unit: Unit) -> Vec<String> {
    let map = movement.variant.map();
    let facts = movement.facts();
    let Some(cause) = facts.dislodged[unit.province()] else { return Vec::new() };
    if !facts.judged[unit.province()].is_some_and(|it| movement.after.has_all_of(it.power)) {
        return Vec::new();
    }
    let open: Vec<_> =
        if cause.destroyed { Vec::new() } else { movement.after.retreats(map, unit).collect() };
    let moved = |judged: &Judged| has_moved(judged.order, judged.outcome);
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
        } else if facts.is_fogged() {
            "the cause is out of sight, or is a rule of the variant".to_owned()
        } else {
            "a rule of the variant forbids it".to_owned()
        };
        sentences.push(format!("{} is closed to it: {why}.", map.name(place)));
    }
    sort_by(&mut sentences, Ord::cmp);
    sentences.dedup();
    if !open.is_empty() {
        sentences.push(format!("It may retreat to {}.", listing(map.sorted_codes(open), "or")));
    }
    sentences
}

const RETREATS: &str = "A unit retreats to a vacant neighbour, but not to where its attacker came \
    from by land, nor to where there was a standoff.";
const DISLODGEMENT: &str = "A unit that stays is dislodged by a move that is stronger than it, and \
    than every other move there (DATC 5.B.1).";

/// The rule behind an outcome, with its place in the DATC; `None` where nothing was contested.
fn principle(outcome: Outcome) -> Option<&'static str> {
    Some(match outcome {
        Outcome::Moved { in_ring: true, .. } => {
            "Units that move in a ring all succeed, unless something else stops one of them (DATC 5.B.9)."
        }
        Outcome::Bounced { discounted: 1.., .. } => {
            "A power's support does not count towards dislodging its own unit (DATC 5.B.8)."
        }
        Outcome::Moved { over: Some(Opponent { stance, .. }), .. }
        | Outcome::Bounced { by: Opponent { stance, .. }, .. } => match stance {
            Stance::Holding => {
                "A move must be stronger than the unit that holds there. Each has strength 1, and 1 more for \
                 each support that is given (DATC 5.B.1, 5.B.5)."
            }
            Stance::FailedToLeave => {
                "A unit that fails to leave holds with strength 1, whatever supported its move, and a move there \
                 must be stronger (DATC 5.B.5)."
            }
            Stance::HeadToHead => {
                "Two units cannot pass each other by land. One advances only if it is the stronger (DATC 5.B.1, \
                 5.B.7)."
            }
            Stance::Rival => {
                "A move must be stronger than every other move to the same province. Each has strength 1, and 1 \
                 more for each support that is given (DATC 5.B.1, 5.B.6)."
            }
        },
        Outcome::BlockedByOwnUnit => {
            "An attack on a unit of the same power that stays has no strength (DATC 5.B.8)."
        }
        Outcome::NotConvoyed | Outcome::ConvoyBroken { .. } | Outcome::Disrupted { .. } => {
            "An army crosses the sea only along a whole chain of fleets that are ordered to convoy it, and are \
             not dislodged (DATC 5.B.3, 5.B.4)."
        }
        Outcome::ConvoyInParadox { .. } | Outcome::StoppedByParadox => {
            "Where the rules allow no result, or two, the convoys in the circle of causes fail, and their armies \
             neither move nor cut support (the Szykman rule; DATC 4.A.2, 5.B.9)."
        }
        Outcome::Cut { .. } => {
            "A support is cut by another power's attack from anywhere but the province that it supports into, \
             and by being dislodged (DATC 5.B.2)."
        }
        Outcome::Unmatched => {
            "A support or a convoy counts only for the very order that it names, and a unit that is ordered to \
             move gets no support to hold (DATC 5.B.5, 5.B.8)."
        }
        Outcome::Transformed | Outcome::TransformStopped { .. } => {
            "A unit that transforms holds. It changes its kind after the moves, unless it is attacked in a way \
             that would cut its support to hold."
        }
        Outcome::Collided { .. } => {
            "Units that retreat to the same province are all disbanded (DATC 6.H.7)."
        }
        Outcome::Removed { .. } => {
            "A power keeps no more units than centres. Where it does not choose, the rule for civil disorder \
             does (DATC 4.D.8)."
        }
        Outcome::Held { .. }
        | Outcome::Fogged { .. }
        | Outcome::Moved { .. }
        | Outcome::NotPermitted
        | Outcome::MoveInParadox
        | Outcome::Given
        | Outcome::Available
        | Outcome::Retreated
        | Outcome::Disbanded
        | Outcome::Built
        | Outcome::Waived => return None,
    })
}
