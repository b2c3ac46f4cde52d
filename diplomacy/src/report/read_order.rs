//! An order on its way from text to a ruling.

use boardjudge_kernel::{Diagnostic, DiagnosticKind, Span};

use crate::rules::check;
use crate::text::{Explainer, Reading};
use crate::{Order, Orders, Position, Power, Refusal, SetupError, SubmittedOrder, Variant};

/// Under whose name an order stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Author<'a> {
    Power(Power),
    /// A name that no power has.
    Unknown(&'a str),
    /// No name: the order is taken to be its unit's owner's.
    Unnamed,
}

impl<'a> Author<'a> {
    pub fn named(variant: &Variant, name: &'a str) -> Author<'a> {
        variant.power(name).map_or(Author::Unknown(name), Author::Power)
    }
}

/// An order as it was read: a kernel [`SubmittedOrder`] with what only a report needs, such as the unit that a misorder was for.
#[derive(Clone, Debug)]
pub(crate) struct ReadOrder {
    /// The author's name as JSON has it; empty if there is none.
    pub(super) author: String,
    pub text: String,
    pub reading: Reading,
    /// Where the whole text is.
    pub span: Span,
    pub intent: Intent,
}

/// Whether some words were meant as an order for the present phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Intent {
    Order,
    /// They are refused for where they stand, as under a condition.
    SetAside,
    /// They are no order, and no mistake either.
    Talk,
}

impl ReadOrder {
    /// `place` is where the text is on a sheet, if it is on one, and whether it is in a list of removals.
    pub fn read(
        variant: &Variant,
        position: &Position,
        author: Author,
        text: &str,
        place: Option<(Span, bool)>,
    ) -> ReadOrder {
        let span = place.map(|(span, _)| span);
        let lists_removals = place.is_some_and(|(_, removals)| removals);
        let read = |power| Reading::of(variant, position, power, text, lists_removals);
        let mut reading = match author {
            Author::Power(power) => read(Some(power)),
            Author::Unnamed => read(None),
            Author::Unknown(name) => {
                let order = Err(SetupError::unknown_power(variant, name).at(Span::whole(text)));
                Reading { power: None, order, subject: None, refusal: None }
            }
        };
        if let (Err(diagnostic), Some(outer)) = (&mut reading.order, span) {
            // An order that was wrapped goes on past the end of its line.
            let is_inside = diagnostic.span.column + diagnostic.span.length <= outer.length + 1;
            diagnostic.span = if is_inside { diagnostic.span.within(outer) } else { outer };
        }
        let author = match author {
            Author::Unknown(name) => name.to_owned(),
            Author::Power(_) | Author::Unnamed => {
                reading.power.map(|power| variant.power_code(power)).unwrap_or_default()
            }
        };
        let span = span.unwrap_or(Span::whole(text));
        ReadOrder { author, text: text.to_owned(), reading, span, intent: Intent::Order }
    }

    /// An order that some words were found to stand for.
    pub fn legal(
        variant: &Variant,
        power: Power,
        order: Order,
        text: &str,
        span: Span,
    ) -> ReadOrder {
        let author = variant.power_code(power);
        let reading = Reading::legal(power, order);
        ReadOrder { author, text: text.to_owned(), reading, span, intent: Intent::Order }
    }

    /// Words that were not meant as an order.
    pub fn talk(variant: &Variant, power: Option<Power>, text: &str, span: Span) -> ReadOrder {
        let reading = Reading { power, order: Err(no_order(span)), subject: None, refusal: None };
        let author = power.map(|power| variant.power_code(power)).unwrap_or_default();
        ReadOrder { author, text: text.to_owned(), reading, span, intent: Intent::Talk }
    }

    /// Makes talk of it, as when a later line replaces it.
    pub fn pass_over(&mut self) {
        let order = Err(no_order(self.span));
        self.reading = Reading { power: self.reading.power, order, subject: None, refusal: None };
        self.intent = Intent::Talk;
    }

    /// A judge's record means what it says, so standard notation gets no second reading.
    pub fn read_recorded(
        variant: &Variant,
        position: &Position,
        author: Author,
        text: &str,
    ) -> ReadOrder {
        match (author, variant.map().parse_order(text)) {
            (Author::Power(power), Some(order)) => {
                ReadOrder::typed(variant, position, power, order)
            }
            _ => ReadOrder::read(variant, position, author, text, None),
        }
    }

    /// An order of a record, which has its verdict. Only words that were no order are read again, to
    /// find which unit they were for.
    pub fn from_submitted(
        variant: &Variant,
        position: &Position,
        power: Power,
        line: &SubmittedOrder,
    ) -> ReadOrder {
        if line.is_talk() {
            return ReadOrder::talk(variant, Some(power), &line.text, line.span);
        }
        let text = line.text.clone();
        let Some(order) = line.order else {
            let mut submission =
                ReadOrder::read(variant, position, Author::Power(power), &text, None);
            // It may have been refused for where it stood, as under another power's name.
            if submission.order().is_some() {
                submission.take_verdict(line);
            }
            return submission;
        };
        let mut submission = ReadOrder::legal(variant, power, order, &text, line.span);
        submission.take_verdict(line);
        submission
    }

    /// As the kernel keeps it, with its author.
    pub fn to_submitted(&self) -> (Option<Power>, SubmittedOrder) {
        if self.intent == Intent::Talk {
            return (self.reading.power, SubmittedOrder::talk(&self.text, self.span));
        }
        let line = SubmittedOrder {
            text: self.text.clone(),
            span: self.span,
            order: self.reading.order.as_ref().ok().copied(),
            refusal: None,
            diagnostic: self.reading.order.as_ref().err().cloned(),
        };
        (self.reading.power, line)
    }

    pub fn all_typed(variant: &Variant, position: &Position, orders: &Orders) -> Vec<ReadOrder> {
        let typed = |(power, &order)| ReadOrder::typed(variant, position, power, order);
        orders.iter().map(typed).collect()
    }

    fn typed(variant: &Variant, position: &Position, power: Power, order: Order) -> ReadOrder {
        let text = variant.map().write_order(order);
        let span = Span::whole(&text);
        let reading = match check(variant, position, power, order) {
            Ok(order) => Reading::legal(power, order),
            Err(refusal) => {
                Explainer::new(variant, position, Some(power), refusal).reading(order, span)
            }
        };
        ReadOrder { author: variant.power_code(power), text, reading, span, intent: Intent::Order }
    }

    /// Refuses it if the record's line for it was refused.
    pub(super) fn take_verdict(&mut self, line: &SubmittedOrder) {
        if let Some(diagnostic) = &line.diagnostic {
            self.reading.order = Err(diagnostic.clone());
            self.reading.refusal = line.refusal;
        }
    }

    /// Refuses an order that is legal by itself.
    pub(super) fn refuse(&mut self, variant: &Variant, position: &Position, refusal: Refusal) {
        if let Some((power, order)) = self.order() {
            let explainer = Explainer::new(variant, position, Some(power), refusal);
            self.reading = explainer.reading(order, self.span);
        }
    }

    /// Refuses it for where it stands.
    pub fn set_aside(&mut self, message: &str, suggestion: &str) {
        self.text.insert_str(0, SubmittedOrder::SET_ASIDE);
        self.reading.order =
            Err(Diagnostic::new(DiagnosticKind::Illegal, self.span, message, suggestion));
        self.reading.subject = None;
        self.reading.refusal = None;
        self.intent = Intent::SetAside;
    }

    /// Makes a mistake of the first line of a text that is all talk.
    pub fn refuse_as_no_order(&mut self) {
        let mut line = SubmittedOrder::talk(&self.text, self.span);
        line.reject_as_no_order();
        self.take_verdict(&line);
        self.intent = Intent::SetAside;
    }

    /// The order, if it is legal by itself.
    pub fn order(&self) -> Option<(Power, Order)> {
        Some((self.reading.power?, *self.reading.order.as_ref().ok()?))
    }
}

fn no_order(span: Span) -> Diagnostic {
    Diagnostic::new(DiagnosticKind::Unreadable, span, "this is not an order", "it is passed over")
}
