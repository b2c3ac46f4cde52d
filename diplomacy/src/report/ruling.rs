//! The ruling on one order, by name.

use std::fmt;

use boardjudge_kernel::sort::sort_by_key;
use boardjudge_kernel::text::sentence;
use boardjudge_kernel::{Diagnostic, DiagnosticKind};
use serde::{Deserialize, Serialize};

use super::reasons::{Facts, Judged};
use super::{Intent, ReadOrder};
use crate::{Dislodgement, Order, Outcome, Power, Province, Refusal};

/// What came of one order, and why. Provinces are given by their codes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Ruling {
    /// Whose order: `FRANCE`. It is empty if nothing said whose.
    pub power: String,
    /// The order as it was given; `None` for a default.
    pub text: Option<String>,
    /// The order as it was followed, in standard notation; `None` if it could not be.
    pub order: Option<String>,
    /// The result in the DATC's terms, with a second tag if the unit was dislodged.
    pub outcome: Vec<Tag>,
    /// The result in plain sentences.
    pub reason: String,
    /// The result as data, if the order was legal. A power's report under fog of war has no strengths
    /// or causes, and so lacks this for most orders.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<Outcome<String>>,
    /// Who dislodged the unit. A power's report under fog of war lacks this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dislodged: Option<Dislodgement<String>>,
    /// The rule that the order broke, if it had a reading that could be checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Refusal>,
    /// The place and cause of the mistake, if the order could not be followed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diagnostic: Option<Diagnostic>,
}

/// A result in the terms of DATC 4.E.2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Tag {
    /// The text is no order at all.
    Unreadable,
    /// The order is impossible on this board, ambiguous, or one too many.
    Illegal,
    /// A hold that was not dislodged.
    Stands,
    /// A move, transform, retreat, build, waiver or disband that took effect.
    Succeeds,
    /// A move, transform or retreat that did not.
    Fails,
    /// A support, convoy or convoyed move that the other orders do not match.
    Invalid,
    /// A support that counted.
    Given,
    /// A support that was cut.
    Cut,
    /// A convoy that stood ready.
    Available,
    /// A convoy that was dislodged, or stopped by the paradox rule.
    Disrupted,
    /// The unit must retreat.
    Dislodged,
    /// The unit was dislodged with nowhere to go.
    Destroyed,
    /// Under fog of war: the order is seen, and what came of it is not.
    Unseen,
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Tag::Unreadable => "unreadable",
            Tag::Illegal => "illegal",
            Tag::Stands => "stands",
            Tag::Succeeds => "succeeds",
            Tag::Fails => "fails",
            Tag::Invalid => "invalid",
            Tag::Given => "given",
            Tag::Cut => "cut",
            Tag::Available => "available",
            Tag::Disrupted => "disrupted",
            Tag::Dislodged => "dislodged",
            Tag::Destroyed => "destroyed",
            Tag::Unseen => "unseen",
        })
    }
}

impl<P> Outcome<P> {
    /// This outcome in the DATC's terms.
    pub fn tag(&self) -> Tag {
        match self {
            Outcome::Held { .. } => Tag::Stands,
            Outcome::Moved { .. }
            | Outcome::Retreated
            | Outcome::Disbanded
            | Outcome::Removed { .. }
            | Outcome::Built
            | Outcome::Transformed
            | Outcome::Waived => Tag::Succeeds,
            Outcome::Bounced { .. }
            | Outcome::BlockedByOwnUnit
            | Outcome::ConvoyBroken { .. }
            | Outcome::ConvoyInParadox { .. }
            | Outcome::MoveInParadox
            | Outcome::TransformStopped { .. }
            | Outcome::Collided { .. } => Tag::Fails,
            Outcome::NotConvoyed | Outcome::NotPermitted | Outcome::Unmatched => Tag::Invalid,
            Outcome::Fogged { tag } => *tag,
            Outcome::Given => Tag::Given,
            Outcome::Cut { .. } => Tag::Cut,
            Outcome::Available => Tag::Available,
            Outcome::Disrupted { .. } | Outcome::StoppedByParadox => Tag::Disrupted,
        }
    }
}

pub(super) fn rulings(facts: &Facts, given: &[ReadOrder]) -> Vec<Ruling> {
    let mut rulings = Vec::new();
    for read in given {
        rulings.push(match &read.reading.order {
            Err(diagnostic) => refused(facts, read, diagnostic),
            Ok(order) => {
                let power = read.reading.power.expect("a legal order has its power");
                let text = Some(read.text.clone());
                Ruling { text, ..followed(facts, power, *order, false) }
            }
        });
    }
    let mut defaults: Vec<_> = facts.all().filter(|judged| judged.by_default).collect();
    sort_by_key(&mut defaults, |judged| judged.order.province().map(|at| facts.map.code(at)));
    rulings.extend(defaults.iter().map(|judged| followed(facts, judged.power, judged.order, true)));
    rulings
}

pub(super) fn followed(facts: &Facts, power: Power, order: Order, by_default: bool) -> Ruling {
    // Only a waiver has no unit.
    let judged = order.province().and_then(|at| facts.judged[at]);
    let outcome = judged.map_or(Outcome::Waived, |judged| judged.outcome);
    let ruling = Ruling {
        power: facts.variant.power_code(power),
        text: None,
        order: Some(facts.map.write_order(order)),
        outcome: vec![outcome.tag()],
        reason: facts.reason(Judged { power, order, by_default, outcome }),
        cause: (!matches!(outcome, Outcome::Fogged { .. }))
            .then(|| outcome.map(|province| facts.map.code(province).to_owned())),
        dislodged: None,
        refusal: None,
        diagnostic: None,
    };
    ruling.noting_dislodgement(facts, order.province())
}

fn refused(facts: &Facts, read: &ReadOrder, diagnostic: &Diagnostic) -> Ruling {
    let reading = &read.reading;
    let is_unreadable = diagnostic.kind == DiagnosticKind::Unreadable;
    let ruling = Ruling {
        power: read.author.clone(),
        text: Some(read.text.clone()),
        order: None,
        outcome: vec![if is_unreadable { Tag::Unreadable } else { Tag::Illegal }],
        reason: format!("{} {}", sentence(&diagnostic.message), sentence(&diagnostic.suggestion)),
        cause: None,
        dislodged: None,
        refusal: reading.refusal,
        diagnostic: (read.intent != Intent::Talk).then(|| diagnostic.clone()),
    };
    // An order for another power's unit affects no unit.
    let own_unit = reading.subject.filter(|&at| facts.before.occupier(at) == reading.power);
    ruling.noting_dislodgement(facts, own_unit)
}

impl Ruling {
    fn noting_dislodgement(mut self, facts: &Facts, unit: Option<Province>) -> Ruling {
        if let Some((at, cause)) = unit.and_then(|at| Some((at, facts.dislodged[at]?))) {
            self.outcome.retain(|&tag| tag != Tag::Stands);
            self.outcome.push(if cause.destroyed { Tag::Destroyed } else { Tag::Dislodged });
            if self.order.is_some() {
                let reason = format!("{} {}", self.reason, facts.dislodgement_reason(at, cause));
                self.reason = reason.trim_start().to_owned();
            }
            if !facts.is_fogged() {
                self.dislodged = Some(cause.map(|province| facts.map.code(province).to_owned()));
            }
        }
        self
    }
}
