//! An answer between an agent and the judge: its lines, its orders and its mistakes.

use super::Message;
use crate::contest::stray;
use crate::text::excerpt;
use crate::{
    Contest, Diagnostic, DiagnosticKind, RejectedOrder, Rng, Seat, Span, Submissions, Typed,
    Verdicts,
};

/// No game has a use for more orders in one answer, and reading them takes time.
const MOST_LINES: usize = 2048;

/// All that passes between a seat and the runner.
#[derive(Clone, Debug)]
pub(crate) struct Desk<R: Contest> {
    pub seat: Seat,
    pub rng: Rng,
    pub orders: Submissions<R::Order>,
    /// The answer line by line, if any of it was text or it has been [spelt out](Desk::spell_out).
    pub lines: Vec<Line>,
    pub faults: Vec<RejectedOrder>,
    pub is_retry: bool,
    pub inbox: Vec<Message>,
    pub outbox: Vec<Message>,
}

/// One order of an answer, as it was typed and as it was understood.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub typed: String,
    /// In the standard spelling, unless it could not be read.
    pub order: Option<String>,
    pub fault: Option<Diagnostic>,
}

impl<R: Contest> Desk<R> {
    pub fn new(seat: Seat) -> Self {
        Desk {
            seat,
            rng: Rng::seeded(0),
            orders: Submissions::new(),
            lines: Vec::new(),
            faults: Vec::new(),
            is_retry: false,
            inbox: Vec::new(),
            outbox: Vec::new(),
        }
    }

    /// Takes text, in which only this seat may order.
    pub fn write(&mut self, rules: &R, state: &R::State, text: &str) {
        let own = |typed: Typed<_>| match typed.author == Some(self.seat) {
            true => typed,
            false => Typed { order: Err(stray(rules, Some(self.seat), &typed)), ..typed },
        };
        let typed = match rules.read_sheet(state, Some(self.seat), text) {
            Ok(sheet) => sheet.into_iter().map(own).collect(),
            Err(fault) => vec![Typed::new(Some(self.seat), &*excerpt(text), Err(fault))],
        };
        self.take(rules, typed);
    }

    pub fn take(&mut self, rules: &R, mut typed: Vec<Typed<R::Order>>) {
        self.spell_out(rules);
        if let Some(Typed { text, order, .. }) = typed.get_mut(MOST_LINES) {
            let message = format!("an answer may have at most {MOST_LINES} orders");
            *order = Err(Diagnostic::new(
                DiagnosticKind::Unreadable,
                Span::whole(text),
                message,
                "give fewer",
            ));
            typed.truncate(MOST_LINES + 1);
        }
        for Typed { text: typed, order, .. } in typed {
            let spelt = order.as_ref().ok().map(|order| rules.write_order(order));
            let fault = order.map(|order| self.orders.push(self.seat, order)).err();
            self.lines.push(Line { typed, order: spelt, fault });
        }
    }

    /// Whether any of the answer's text was no order.
    #[inline]
    pub fn has_unread_lines(&self) -> bool {
        self.lines.iter().any(|line| line.order.is_none())
    }

    /// Gives a line to each order that has none.
    pub fn spell_out(&mut self, rules: &R) {
        let spelt = self.lines.iter().filter(|line| line.order.is_some()).count();
        for order in &self.orders.orders()[spelt..] {
            let text = rules.write_order(order);
            self.lines.push(Line { typed: text.clone(), order: Some(text), fault: None });
        }
    }

    /// Explains each refusal on its line, and lists all the faults.
    pub fn note_faults(&mut self, rules: &R, state: &R::State, verdicts: &Verdicts<R>) {
        self.spell_out(rules);
        let lines = self.lines.iter_mut().filter(|line| line.order.is_some());
        for ((line, order), verdict) in lines.zip(self.orders.orders()).zip(verdicts.of(self.seat))
        {
            match verdict {
                Ok(followed) => line.order = Some(rules.write_order(followed)),
                Err(refusal) => {
                    let mut fault = rules.explain(state, self.seat, order, refusal);
                    fault.span = Span::whole(&line.typed);
                    line.fault = Some(fault);
                }
            }
        }
        let faults = self.lines.iter().filter_map(|line| {
            Some(RejectedOrder { text: line.typed.clone(), diagnostic: line.fault.clone()? })
        });
        self.faults = faults.collect();
    }
}
