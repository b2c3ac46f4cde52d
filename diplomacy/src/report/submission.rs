//! An order on its way from text to a ruling.

use boardjudge_kernel::record::Written;
use boardjudge_kernel::{Diagnostic, DiagnosticKind, Refused, Seat, Span};

use crate::text::Reading;
use crate::{Order, Position, Power, Refusal, SetupError, Variant};

/// Under whose name an order stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Author<'a> {
    Power(Power),
    /// A name that no power has.
    Unknown(&'a str),
    /// No name: the order is taken to be its unit's owner's.
    Unnamed,
}

#[derive(Clone, Debug)]
pub(crate) struct Submission {
    /// The author's name as JSON has it; empty if there is none.
    pub(super) author: String,
    pub text: String,
    pub reading: Reading,
    /// Where the whole text is.
    pub span: Span,
    /// Whether it is refused for where it stands, as in a quotation.
    pub is_set_aside: bool,
}

impl Submission {
    /// `place` is where the text is on a sheet, if it is on one, and whether it is in a list of removals.
    pub fn read(
        variant: &Variant,
        position: &Position,
        author: Author,
        text: &str,
        place: Option<(Span, bool)>,
    ) -> Submission {
        let (span, lists_removals) =
            (place.map(|(span, _)| span), place.is_some_and(|(_, removals)| removals));
        let mut reading = match author {
            Author::Power(power) => {
                Reading::of(variant, position, Some(power), text, lists_removals)
            }
            Author::Unnamed => Reading::of(variant, position, None, text, lists_removals),
            Author::Unknown(name) => {
                let SetupError { cause, remedy } = SetupError::unknown_power(variant, name);
                let order =
                    Err(Diagnostic::new(DiagnosticKind::Illegal, Span::whole(text), cause, remedy));
                Reading { power: None, order, subject: None, refusal: None }
            }
        };
        if let (Err(diagnostic), Some(outer)) = (&mut reading.order, span) {
            diagnostic.span = diagnostic.span.within(outer);
        }
        let author = match author {
            Author::Unknown(name) => name.to_owned(),
            _ => reading.power.map(|power| variant.power_code(power)).unwrap_or_default(),
        };
        Submission {
            author,
            text: text.to_owned(),
            reading,
            span: span.unwrap_or(Span::whole(text)),
            is_set_aside: false,
        }
    }

    /// A judge's record means what it says, so standard notation gets no second reading.
    pub fn read_recorded(
        variant: &Variant,
        position: &Position,
        author: Author,
        text: &str,
    ) -> Submission {
        match (author, variant.map().parse_order(text)) {
            (Author::Power(power), Some(order)) => {
                Submission::typed(variant, position, power, order)
            }
            _ => Submission::read(variant, position, author, text, None),
        }
    }

    /// An order as a game file has it.
    pub fn written(
        variant: &Variant,
        position: &Position,
        power: Power,
        written: &Written,
    ) -> Submission {
        let text = written.order.as_ref().unwrap_or(&written.typed);
        let mut submission = Submission {
            text: written.typed.clone(),
            ..Submission::read_recorded(variant, position, Author::Power(power), text)
        };
        // It may have been refused for where it stood, as under another power's name.
        if let (None, Some(why), Ok(_)) =
            (&written.order, &written.refused, &submission.reading.order)
        {
            submission.reading.order = Err(Diagnostic::new(
                DiagnosticKind::Illegal,
                submission.span,
                why,
                "it is left out",
            ));
        }
        submission
    }

    pub fn typed(variant: &Variant, position: &Position, power: Power, order: Order) -> Submission {
        let text = variant.map().write_order(order);
        let span = Span::whole(&text);
        Submission {
            author: variant.power_code(power),
            text,
            reading: Reading::checked(variant, position, power, order, span),
            span,
            is_set_aside: false,
        }
    }

    /// Refuses it for where it stands. `mark` shows that place and goes before its text, so that the
    /// text is set aside again whenever a game file's line is read by itself.
    pub fn set_aside(&mut self, mark: &str, message: &str, suggestion: &str) {
        if !self.text.starts_with(mark) {
            self.text = format!("{mark} {}", self.text);
        }
        self.reading.order =
            Err(Diagnostic::new(DiagnosticKind::Illegal, self.span, message, suggestion));
        self.reading.subject = None;
        self.reading.refusal = None;
        self.is_set_aside = true;
    }

    /// Whether it is no order at all, not even a garbled one for some unit.
    pub fn is_chatter(&self) -> bool {
        self.reading.subject.is_none()
            && self
                .reading
                .order
                .as_ref()
                .is_err_and(|fault| fault.kind == DiagnosticKind::Unreadable)
    }

    /// The order, if it is legal by itself.
    pub fn order(&self) -> Option<(Power, Order)> {
        Some((self.reading.power?, *self.reading.order.as_ref().ok()?))
    }

    /// Turns down the orders that were one too many.
    pub(super) fn mark_refused(
        variant: &Variant,
        position: &Position,
        all: &mut [Submission],
        refused: &[Refused<Refusal>],
    ) {
        let mut counts = [0; Seat::LIMIT];
        let refused: std::collections::HashMap<_, _> = refused
            .iter()
            .map(|refused| ((refused.seat, refused.index), refused.refusal))
            .collect();
        for submission in all {
            let Some((power, order)) = submission.order() else { continue };
            if let Some(&refusal) = refused.get(&(power, counts[power.index()])) {
                submission.reading = Reading::refused(
                    variant,
                    position,
                    Some(power),
                    order,
                    refusal,
                    submission.span,
                );
            }
            counts[power.index()] += 1;
        }
    }
}
