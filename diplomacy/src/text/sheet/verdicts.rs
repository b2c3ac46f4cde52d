//! Another judge's verdict on an order, beside ours.

use std::fmt;

use serde::Serialize;

use crate::text::document::Words;
use crate::text::grammar::{SENTENCE, Verb};
use crate::text::parser::Parser;
use crate::text::remark::split_verdict;
use crate::{Order, Phase, PhaseKind, Report, Ruling, Tag, Variant};

const FAILURES: &str = "FAIL|FAILS|FAILED|BOUNCE|BOUNCES|BOUNCED|STANDOFF|DISRUPTED|CANNOT";
/// These say that an order did not count at all.
const VOIDS: &str = "CUT|VOID|INVALID|ILLEGAL|NO CONVOY|ORDERED TO MOVE";
const DISLODGEMENTS: &str = "DISLODGED|DESTROYED|ANNIHILATED|RETREATS|RETREATED";

/// An order that another judge has decided otherwise than we do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The phase of the order.
    pub phase: Phase,
    /// Its line in the posted text.
    pub line: usize,
    /// The words that the other judge wrote after it. Without any, it succeeded.
    pub posted: String,
    /// Our ruling.
    pub ours: Ruling,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Difference { phase, line, posted, ours } = self;
        writeln!(f, "{phase}, line {line}: {}", ours.headline())?;
        if posted.is_empty() {
            writeln!(f, "  posted: no note, so it succeeded")?;
        } else {
            writeln!(f, "  posted: {:?}", boardjudge_kernel::text::excerpt(posted))?;
        }
        writeln!(f, "  judged: {}", ours.reason)
    }
}

/// The verdict that was posted with an order, if it is not ours.
pub(super) fn differing<'r>(report: &Report, ruling: &'r Ruling) -> Option<&'r str> {
    let variant = report.variant();
    let text = ruling.text.as_deref()?;
    let verdict = split_verdict(variant, text).map(|(_, verdict)| verdict);
    let verdict = verdict.or_else(|| text.find("(*").map(|start| &text[start..])).unwrap_or("");
    let words = Words::of(verdict);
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
