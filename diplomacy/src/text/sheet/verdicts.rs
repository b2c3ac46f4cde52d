//! Another judge's verdict on an order, beside ours.

use std::collections::BTreeSet;
use std::fmt;

use boardjudge_kernel::text::excerpt;
use serde::Serialize;

use super::closing_lists::{self, Entry};
use crate::text::document::{Item, Words};
use crate::text::grammar::{SENTENCE, Verb};
use crate::text::parser::Parser;
use crate::text::remark::split_verdict;
use crate::{Location, Order, Phase, PhaseKind, Province, Report, Ruling, Tag, Variant};

const FAILURES: &str = "FAIL|FAILS|FAILED|BOUNCE|BOUNCES|BOUNCED|STANDOFF|DISRUPTED|CANNOT";
/// These say that an order did not count at all.
const VOIDS: &str = "CUT|VOID|INVALID|ILLEGAL|NO CONVOY|ORDERED TO MOVE";
const DISLODGEMENTS: &str = "DISLODGED|DESTROYED|ANNIHILATED|RETREATS|RETREATED";

/// Something that another judge has decided otherwise than we do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The phase that was judged.
    pub phase: Phase,
    /// Its line in the posted text.
    pub line: usize,
    /// An order in standard notation, a unit's retreats, or a power's centres.
    pub subject: String,
    /// What the other judge says of it.
    pub posted: String,
    /// What we say.
    pub judged: String,
    /// The phase in its variant's words.
    #[serde(skip)]
    phase_name: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Difference { phase_name, line, subject, posted, judged, .. } = self;
        writeln!(f, "{phase_name}, line {line}: {subject}\n  posted: {posted}\n  judged: {judged}")
    }
}

/// Where the verdict that was posted on this line is not ours.
pub(super) fn on_order(report: &Report, ruling: &Ruling, line: usize) -> Option<Difference> {
    let verdict = differing(report, ruling)?;
    let quoted = |text: &str| format!("{:?}", excerpt(text));
    Some(Difference {
        phase: report.before().phase(),
        phase_name: report.variant().phase_name(report.before().phase()),
        line,
        subject: ruling.order.clone().or(ruling.text.as_deref().map(quoted))?,
        posted: if verdict.is_empty() {
            "no note, so it succeeded".to_owned()
        } else {
            quoted(verdict)
        },
        judged: format!("[{}] {}", ruling.tags(), ruling.reason),
    })
}

/// Where the lists after a phase are not ours. Owners are compared only if they were known before it.
pub(super) fn on_lists(report: &Report, items: &[&Item], knows_centres: bool) -> Vec<Difference> {
    let variant = report.variant();
    let map = variant.map();
    let after = report.after();
    let mut differences = Vec::new();
    let mut compare = |subject, line, posted: BTreeSet<Province>, ours: BTreeSet<Province>| {
        let list = |places: BTreeSet<Province>| {
            if places.is_empty() { "none".to_owned() } else { map.sorted_codes(places).join(", ") }
        };
        if posted != ours {
            let phase = report.before().phase();
            differences.push(Difference {
                phase,
                phase_name: variant.phase_name(phase),
                line,
                subject,
                posted: list(posted),
                judged: list(ours),
            });
        }
    };
    for Entry { subject, places, line } in closing_lists::retreats(variant, items) {
        let units = after.dislodged_from(subject).into_iter();
        let ours = units.flat_map(|(_, unit)| after.retreats(map, unit)).map(Location::province);
        compare(format!("the retreats from {}", map.name(subject)), line, places, ours.collect());
    }
    if knows_centres {
        for Entry { subject, places, line } in closing_lists::owners(variant, items) {
            let name = variant.power_name(subject);
            compare(
                format!("the centres of {name}"),
                line,
                places,
                after.centres_of(subject).collect(),
            );
        }
    }
    differences
}

/// The verdict that was posted with an order, if it is not ours.
fn differing<'r>(report: &Report, ruling: &'r Ruling) -> Option<&'r str> {
    let variant = report.variant();
    let text = ruling.text.as_deref()?;
    let verdict = split_verdict(variant, text).map(|(_, verdict)| verdict);
    let verdict = verdict.or_else(|| text.find("(*").map(|start| &text[start..])).unwrap_or("");
    // In our own reports a reason follows the tags, and it may tell what became of other units.
    let has_reason = verdict.starts_with(" [") && verdict.ends_with('.');
    let tags = verdict.split_once("] ").filter(|_| has_reason);
    let words = Words::of(tags.map_or(verdict, |(tags, _)| tags));
    let has_tag = |tags: &[Tag]| ruling.outcome.iter().any(|tag| tags.contains(tag));
    let we_fail = has_tag(&[Tag::Fails, Tag::Invalid, Tag::Cut, Tag::Illegal, Tag::Unreadable]);
    let we_dislodge = has_tag(&[Tag::Dislodged, Tag::Destroyed]);
    let they_void = words.have(VOIDS) && !words.begin_with("SUCCEEDS|SUCCEEDED");
    let they_fail = they_void || (words.have(FAILURES) && !words.begin_with("SUCCEEDS|SUCCEEDED"));
    let they_dislodge = words.have(DISLODGEMENTS) && !words.have("CANNOT");

    let agrees = match (report.before().phase().kind(), verb(variant, text)) {
        (PhaseKind::Retreat, Some(Verb::Disband | Verb::Hold)) => true,
        (PhaseKind::Adjustment, Some(Verb::Waive)) => true,
        (PhaseKind::Retreat | PhaseKind::Adjustment, _) => we_fail == (they_fail || they_dislodge),
        // Not every judge says what else became of a dislodged unit's order.
        _ if we_dislodge || they_dislodge => we_dislodge == they_dislodge,
        // A hold cannot fail, and judges differ in what they print for a convoy that nobody used.
        (_, Some(Verb::Hold | Verb::Convoy)) => true,
        // Realpolitik says that a support fails when that which it supports does.
        _ if they_fail && !they_void && has_tag(&[Tag::Given]) => supports_failure(report, ruling),
        _ => we_fail == they_fail,
    };
    (!agrees).then(|| verdict.trim_start_matches(['.', ' ']))
}

fn verb(variant: &Variant, text: &str) -> Option<Verb> {
    let parser = Parser::new(variant, text);
    let phrase = parser.read_start(SENTENCE).map(|(phrase, _)| phrase);
    Some(phrase.or_else(|| parser.sentence_with_unknown_place())?.verb)
}

fn supports_failure(report: &Report, support: &Ruling) -> bool {
    let parse = |ruling: &Ruling| report.variant().map().parse_order(ruling.order.as_ref()?);
    let (Some(Order::SupportMove { supported, .. }) | Some(Order::SupportHold { supported, .. })) =
        parse(support)
    else {
        return false;
    };
    let has_failed = |ruling: &&Ruling| {
        ruling.dislodged.is_some()
            || ruling.outcome.iter().any(|it| matches!(it, Tag::Fails | Tag::Invalid))
    };
    report
        .rulings()
        .iter()
        .filter(has_failed)
        .filter_map(parse)
        .any(|order| order.province() == Some(supported.province()))
}
