//! Chains of causes: an order's outcome, the rule behind it, and below it the orders that it depended on.

use std::collections::BTreeMap;
use std::iter;
use std::rc::Rc;

use boardjudge_kernel::sort::{sort_by, sort_by_key};
use boardjudge_kernel::text::{excerpt, listing};

use super::reasons::{Facts, Judged};
use super::{ReadOrder, Report, display, ruling};
use crate::board::ByProvince;
use crate::{
    Event, Opponent, Order, Outcome, PhaseKind, Power, Province, Stance, Tag, Unit, Variant,
};

/// How many words at the start of an order may name its unit.
const MAX_UNIT_WORDS: usize = 7;

/// Why one unit's order came out as it did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chain {
    /// What [`Report::explain`] gives for the unit, without the title and the empty line after it.
    pub text: String,
    /// Where the units of the chain began the phase, that one first.
    pub causes: Vec<Province>,
}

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
    chains.written_units(root)
}

/// The chain of each unit that was judged.
pub(super) fn chains(report: &Report) -> BTreeMap<Province, Chain> {
    let mut chains = Chains::new(report);
    let mut all = BTreeMap::new();
    for root in chains.facts.provinces(&|_| true) {
        chains.write_chain(root, 0);
        chains.write_other_refusals(Some(Subject::Place(root)));
        let causes = chains.written_units(root);
        for &unit in &causes {
            chains.is_written[unit] = false;
        }
        all.insert(root, Chain { text: chains.text.clone(), causes });
        chains.text.clear();
        chains.written_rules.clear();
    }
    all
}

struct Chains<'a> {
    report: &'a Report,
    earlier: Option<&'a Report>,
    facts: Facts<'a>,
    /// The links that have been worked out, since a unit may be in many chains.
    links: ByProvince<Option<Rc<Link>>>,
    /// Each unit and each rule is written once.
    is_written: ByProvince<bool>,
    written_rules: Vec<&'static str>,
    text: String,
}

/// What a chain says of one unit.
struct Link {
    /// The order and its outcome.
    headline: String,
    notes: Vec<Note>,
    causes: Vec<Province>,
}

/// A line under an order.
enum Note {
    Fact(String),
    Rule(&'static str),
}

impl<'a> Chains<'a> {
    fn new(report: &'a Report) -> Self {
        let provinces = report.variant.map().len();
        Chains {
            report,
            earlier: None,
            facts: report.facts(),
            links: ByProvince::filled(provinces, None),
            is_written: ByProvince::filled(provinces, false),
            written_rules: Vec::new(),
            text: String::new(),
        }
    }

    /// The provinces of the units that have been written, beginning with `root`.
    fn written_units(&self, root: Province) -> Vec<Province> {
        let mut units: Vec<_> =
            self.facts.map.provinces().filter(|&unit| self.is_written[unit]).collect();
        if let Some(place) = units.iter().position(|&unit| unit == root) {
            units[..=place].rotate_right(1);
        }
        units
    }

    fn write_chain(&mut self, at: Province, depth: usize) {
        let Some(judged) = self.facts.judged[at] else { return };
        let link = self.links[at].clone().unwrap_or_else(|| Rc::new(self.link(at, judged)));
        self.is_written[at] = true;
        self.write_line(depth, &link.headline);
        for note in &link.notes {
            match note {
                Note::Fact(fact) => self.write_line(depth + 1, fact),
                Note::Rule(rule) => self.write_rule(depth + 1, rule),
            }
        }
        for &cause in &link.causes {
            if !self.is_written[cause] {
                self.write_chain(cause, depth + 1);
            }
        }
        self.links[at] = Some(link);
    }

    fn link(&self, at: Province, Judged { power, order, by_default, outcome }: Judged) -> Link {
        let Report { variant, rulings, given, .. } = self.report;
        // An order that was given has its ruling already.
        let is_given = |read: &ReadOrder| !by_default && read.order() == Some((power, order));
        let line = match given.iter().position(is_given) {
            Some(index) => display::line(&rulings[index]),
            None => display::line(&ruling::followed(&self.facts, power, order, by_default)),
        };
        let mut notes = Vec::new();
        for (ruling, read) in rulings.iter().zip(given) {
            if ruling.order.is_none()
                && read.reading.subject == Some(at)
                && ruling.power == variant.power_code(power)
            {
                notes.push(Note::Fact(format!("Not followed: {}", display::line(ruling))));
            }
        }
        // The standard rules on retreats do not hold where one is the stronger.
        let is_outdone =
            matches!(outcome, Outcome::Collided { with } if self.facts.has_retreated(with));
        notes.extend(principle(outcome).filter(|_| !is_outdone).map(Note::Rule));

        let mut movement = self.earlier;
        if self.facts.dislodged[at].is_some() {
            notes.push(Note::Rule(DISLODGEMENT));
            movement = Some(self.report);
        }
        if let (Some(movement), Some(unit)) = (movement, order.unit()) {
            notes.extend(retreats(movement, unit).into_iter().map(Note::Fact));
            notes.push(Note::Rule(RETREATS));
        }
        let headline = [variant.power_name(power), ": ", &line].concat();
        Link { headline, notes, causes: self.causes(at, order, outcome) }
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
        for (ruling, read) in rulings.iter().zip(given).filter(|(ruling, _)| ruling.order.is_none())
        {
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
            if is_wanted && !is_in_chain {
                let name = power.map_or("No power", |power| variant.power_name(power));
                self.text.push('\n');
                self.write_line(0, &format!("{name}: {}", display::line(ruling)));
            }
        }
    }

    fn write_rule(&mut self, depth: usize, rule: &'static str) {
        if !self.written_rules.contains(&rule) {
            self.written_rules.push(rule);
            self.write_line(
                depth,
                &["Rule: ", &self.report.variant.with_unit_names(rule)].concat(),
            );
        }
    }

    fn write_line(&mut self, depth: usize, line: &str) {
        self.text.extend(iter::repeat_n("  ", depth));
        self.text += line.trim_end();
        self.text.push('\n');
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
