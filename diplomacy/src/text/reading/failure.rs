//! Saying where and why a text could not be followed.

use std::ops::Range;

use boardjudge_kernel::text::{excerpt, listing};
use boardjudge_kernel::{Diagnostic, DiagnosticKind, Span};

use super::{Attempt, Reader, Reading};
use crate::text::grammar::Role;
use crate::text::parser::{MAX_UNKNOWN_WORDS, Parser};
use crate::text::refusals::sample_orders;
use crate::text::{Explainer, nearest_province};
use crate::{Order, Power, Refusal};

impl Reader<'_> {
    #[expect(clippy::wildcard_enum_match_arm, reason = "most are about the last place named")]
    pub(super) fn illegal(&self, parser: &Parser, attempt: &Attempt) -> Reading {
        let refusal = attempt.verdict.err().unwrap_or(Refusal::NoUnit);
        let roles: &[Role] = match refusal {
            Refusal::WrongPhase
            | Refusal::NoBuildDue
            | Refusal::NoRemovalDue
            | Refusal::NoTransforms
            | Refusal::SameKind
            | Refusal::NeedlessConvoy => &[],
            Refusal::NoUnit
            | Refusal::ForeignUnit
            | Refusal::NotDislodged
            | Refusal::CannotTransform
            | Refusal::WrongTerrain
            | Refusal::CannotConvoy => &[Role::Subject],
            Refusal::NothingToSupport | Refusal::SupportsItself | Refusal::NoArmyToConvoy => {
                &[Role::Object]
            }
            _ => &[Role::Destination, Role::Object, Role::Subject],
        };
        let bytes = roles.iter().find_map(|&role| parser.bytes(attempt.phrase.mention(role)));
        let span = Span::new(self.text, bytes.unwrap_or_else(|| self.all_of(parser)));
        Explainer::new(self.variant, self.position, attempt.power, refusal)
            .reading(attempt.order, span)
    }

    /// The refusal of an order that names a province that does not exist.
    pub(super) fn unknown_place(&self, parser: &Parser) -> Option<Reading> {
        let map = self.variant.map();
        let phrase = parser.sentence_with_unknown_place()?;
        let (role, bytes) = parser.unknown_names(phrase).first()?.clone();
        let name = &self.text[bytes.clone()];

        let subjects = parser.candidates(phrase.mention(Role::Subject));
        let mut subject = None;
        let mut likely = Vec::new();
        for (owner, unit) in self.position.dislodged().chain(self.position.units()) {
            if self.power.is_some_and(|power| power != owner) {
                continue;
            }
            if subjects.iter().any(|place| place.province() == unit.province()) {
                subject = Some((owner, unit));
                likely = map.provinces_in_reach(unit).to_vec();
                break;
            }
            likely.push(unit.province());
        }
        let nearest = nearest_province(map, name, &likely);
        // Table talk fits the grammar too, if any words may be a province.
        let names_a_unit = nearest.is_some_and(|province| likely.contains(&province))
            || (phrase.mention(role).kind.is_some() && phrase.unknown_words < MAX_UNKNOWN_WORDS);
        if role == Role::Subject && !names_a_unit {
            return None;
        }
        let suggestion = match (nearest, subject) {
            (Some(province), _) => format!("did you mean {}?", map.name(province)),
            (None, Some((_, unit))) => {
                let neighbours = listing(map.sorted_codes(likely), "and");
                format!("{} borders {neighbours}", map.write_unit(unit))
            }
            (None, None) => sample_orders(self.variant, self.position, self.power, None),
        };
        let message = format!("no province is called {:?}", excerpt(name));
        Some(Reading {
            power: self.power.or(subject.map(|(owner, _)| owner)),
            subject: subject.map(|(_, unit)| unit.province()),
            ..self.failure(DiagnosticKind::Illegal, bytes, message, suggestion)
        })
    }

    pub(super) fn unreadable(&self, parser: &Parser) -> Reading {
        let mut bytes = self.all_of(parser);
        let mut message = "this is not an order".to_owned();
        let mut near = None;
        if let Some((at, subject)) = parser.break_point() {
            near = parser.candidates(subject).first().map(|place| place.province());
            message = "this does not make one possible order".to_owned();
            if let Some(token) = parser.tokens.get(at) {
                bytes.start = token.bytes.start;
                let rest = excerpt(&self.text[bytes.clone()]);
                message = format!("{rest:?} does not fit into the order");
            }
        }
        let suggestion = sample_orders(self.variant, self.position, self.power, near);
        self.failure(DiagnosticKind::Unreadable, bytes, message, suggestion)
    }

    /// The refusal of a text in which a second order begins at the byte `start`.
    pub(super) fn two_orders(&self, parser: &Parser, start: usize) -> Reading {
        let bytes = start..self.all_of(parser).end;
        let message = format!("{:?} is a second order", excerpt(&self.text[bytes.clone()]));
        let suggestion = "give each order by itself".to_owned();
        self.failure(DiagnosticKind::Unreadable, bytes, message, suggestion)
    }

    /// The refusal of a text that could mean any of these orders.
    pub(super) fn ambiguous(&self, parser: &Parser, legal: &[(Power, Order)]) -> Reading {
        let map = self.variant.map();
        let orders: Vec<_> = legal.iter().map(|&(_, order)| map.write_order(order)).collect();
        let message = format!("it has {} legal readings", legal.len());
        let suggestion = format!("write {}", listing(orders, "or"));
        let mut reading =
            self.failure(DiagnosticKind::Ambiguous, self.all_of(parser), message, suggestion);
        let (power, first) = legal[0];
        let subject = first.province();
        if subject.is_some() && legal.iter().all(|(_, order)| order.province() == subject) {
            reading.subject = subject;
            reading.power = self.power.or(Some(power));
        }
        reading
    }

    fn failure(
        &self,
        kind: DiagnosticKind,
        bytes: Range<usize>,
        message: String,
        suggestion: String,
    ) -> Reading {
        let diagnostic = Diagnostic::new(kind, Span::new(self.text, bytes), message, suggestion);
        Reading { power: self.power, order: Err(diagnostic), subject: None, refusal: None }
    }

    /// The bytes from the first token to the last.
    fn all_of(&self, parser: &Parser) -> Range<usize> {
        match (parser.tokens.first(), parser.tokens.last()) {
            (Some(first), Some(last)) => first.bytes.start..last.bytes.end,
            _ => 0..self.text.len(),
        }
    }
}
