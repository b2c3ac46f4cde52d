//! Saying where and why a text could not be followed.

use std::ops::Range;

use boardjudge_kernel::{Diagnostic, DiagnosticKind, Span};

use super::{Attempt, Reader, Reading};
use crate::text::grammar::Role;
use crate::text::parser::Parser;
use crate::text::refusals::sample_orders;
use crate::text::{excerpt, listing, nearest_province};
use crate::{Power, Province, Refusal, Unit};

impl Reader<'_> {
    pub(super) fn illegal(&self, parser: &Parser, attempt: &Attempt) -> Reading {
        let refusal = attempt.verdict.err().unwrap_or(Refusal::NoUnit);
        let roles: &[Role] = match refusal {
            Refusal::WrongPhase
            | Refusal::NoBuildDue
            | Refusal::NoRemovalDue
            | Refusal::NeedlessConvoy => &[],
            Refusal::NoUnit
            | Refusal::ForeignUnit
            | Refusal::NotDislodged
            | Refusal::CannotConvoy => &[Role::Subject],
            Refusal::NothingToSupport | Refusal::SupportsItself | Refusal::NoArmyToConvoy => {
                &[Role::Object]
            }
            _ => &[Role::Destination, Role::Object, Role::Subject],
        };
        let bytes = roles.iter().find_map(|&role| parser.bytes(attempt.phrase.mention(role)));
        let span = Span::new(self.text, bytes.unwrap_or_else(|| self.all_of(parser)));
        Reading::refused(self.variant, self.position, attempt.power, attempt.order, refusal, span)
    }

    /// The refusal of an order that names a province that does not exist.
    pub(super) fn unknown_place(&self, parser: &Parser) -> Option<Reading> {
        let map = self.variant.map();
        let phrase = parser.sentence_with_unknown_place()?;
        let roles = [Role::Subject, Role::Object, Role::Destination, Role::Alternative];
        let is_unknown = |&role: &Role| parser.candidates(phrase.mention(role)).is_empty();
        let (role, bytes) = roles
            .into_iter()
            .filter(is_unknown)
            .find_map(|role| Some((role, parser.bytes(phrase.mention(role))?)))?;
        let name = &self.text[bytes.clone()];

        let subjects = parser.candidates(phrase.mention(Role::Subject));
        let is_own = |&(owner, _): &(Power, Unit)| self.power.is_none_or(|power| power == owner);
        let own = || self.position.dislodged().chain(self.position.units()).filter(is_own);
        let subject = own().find(|(_, unit)| {
            subjects.iter().any(|place| place.location.province() == unit.province())
        });
        let likely = match subject {
            Some((_, unit)) => map.provinces_in_reach(unit).to_vec(),
            None => own().map(|(_, unit)| unit.province()).collect(),
        };
        let nearest = nearest_province(map, name, &likely);
        // Table talk fits the grammar too, if any words may be a province.
        let names_a_unit = nearest.is_some_and(|province| likely.contains(&province))
            || (phrase.mention(role).kind.is_some() && phrase.unknown_words <= 2);
        if role == Role::Subject && !names_a_unit {
            return None;
        }
        let suggestion = match (nearest, subject) {
            (Some(province), _) => format!("did you mean {}?", map.name(province)),
            (None, Some((_, unit))) => format!(
                "{} borders {}",
                map.write_unit(unit),
                listing(map.sorted_codes(likely), "and")
            ),
            (None, None) => sample_orders(self.variant, self.position, self.power, None),
        };
        let message = format!("no province is called {:?}", excerpt(name));
        let reading = self.failure(
            DiagnosticKind::Illegal,
            bytes,
            message,
            suggestion,
            subject.map(|(_, unit)| unit.province()),
        );
        Some(Reading { power: self.power.or(subject.map(|(owner, _)| owner)), ..reading })
    }

    pub(super) fn unreadable(&self, parser: &Parser) -> Reading {
        let tokens = parser.tokens();
        let (bytes, message) = match parser.break_point().map(|(at, _)| tokens.get(at)) {
            Some(Some(token)) => {
                let rest = token.bytes.start..self.all_of(parser).end;
                (
                    rest.clone(),
                    format!("{:?} does not fit into the order", excerpt(&self.text[rest])),
                )
            }
            Some(None) => (self.all_of(parser), "this does not make one possible order".to_owned()),
            None => (self.all_of(parser), "this is not an order".to_owned()),
        };
        let subject = parser
            .break_point()
            .and_then(|(_, subject)| parser.candidates(subject).first().copied());
        let near = subject.map(|place| place.location.province());
        self.failure(
            DiagnosticKind::Unreadable,
            bytes,
            message,
            sample_orders(self.variant, self.position, self.power, near),
            None,
        )
    }

    pub(super) fn failure(
        &self,
        fault: DiagnosticKind,
        bytes: Range<usize>,
        message: String,
        suggestion: String,
        subject: Option<Province>,
    ) -> Reading {
        let diagnostic = Diagnostic::new(fault, Span::new(self.text, bytes), message, suggestion);
        Reading { power: self.power, order: Err(diagnostic), subject, refusal: None }
    }

    pub(super) fn all_of(&self, parser: &Parser) -> Range<usize> {
        let tokens = parser.tokens();
        tokens
            .first()
            .zip(tokens.last())
            .map_or(0..self.text.len(), |(first, last)| first.bytes.start..last.bytes.end)
    }
}
