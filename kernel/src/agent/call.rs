//! One question to an agent, and its answer.

use std::fmt;

use super::Message;
use crate::contest::{Typed, stray};
use crate::text::excerpt;
use crate::{
    Contest, Diagnostic, Fault, Judge, Rng, Seat, Seats, Span, Submissions, Turn, Verdicts,
};

/// No game has a use for more orders in one answer, and reading them takes time.
const MOST_LINES: usize = 2048;

/// What an agent is asked, and where it puts its answer.
pub struct Call<'a, R: Contest> {
    pub(crate) rules: &'a R,
    pub(crate) state: &'a R::State,
    pub(crate) judge: &'a mut Judge<R>,
    pub(crate) menu: &'a mut R::Menu,
    pub(crate) desk: &'a mut Desk<R>,
}

impl<'a, R: Contest> Call<'a, R> {
    /// The rules of the game.
    #[inline]
    pub fn rules(&self) -> &'a R {
        self.rules
    }

    /// The state to be acted in.
    #[inline]
    pub fn state(&self) -> &'a R::State {
        self.state
    }

    /// The seat that is asked.
    #[inline]
    pub fn seat(&self) -> Seat {
        self.desk.seat
    }

    /// Whether nothing waits for the answer: the seat is only a [volunteer](crate::Rules::volunteers).
    pub fn is_optional(&self) -> bool {
        self.rules.turn(self.state) == Turn::Chance
    }

    /// Whether the last answer was set aside for its [`faults`](Call::faults), and this is another try.
    pub fn is_retry(&self) -> bool {
        self.desk.is_retry
    }

    /// What was wrong with the seat's last answer: each order's words, and why.
    pub fn faults(&self) -> &[(String, Diagnostic)] {
        &self.desk.faults
    }

    /// What others have said to the seat since its last call.
    pub fn messages(&self) -> &[Message] {
        &self.desk.inbox
    }

    /// The seat's own generator, which follows from the game's seed.
    #[inline]
    pub fn rng(&mut self) -> &mut Rng {
        &mut self.desk.rng
    }

    /// Orders that the seat could give, each legal by itself.
    pub fn legal_orders(&mut self) -> Vec<R::Order> {
        self.rules.list_orders(self.state, self.desk.seat, self.menu)
    }

    /// What would be wrong with this text as the whole answer. It is not given.
    pub fn check(&mut self, text: &str) -> Vec<(String, Diagnostic)> {
        let mut draft = Desk::new(self.desk.seat);
        draft.write(self.rules, self.state, text);
        let verdicts = self.judge.validate(self.state, &draft.orders);
        draft.note_faults(self.rules, self.state, verdicts);
        draft.faults
    }

    /// Whether these orders, as the whole answer, would all be legal. They are not given.
    pub fn allows(&mut self, orders: &[R::Order]) -> bool {
        let draft = orders.iter().map(|order| (self.desk.seat, order.clone())).collect();
        self.judge.validate(self.state, &draft).refused().is_empty()
    }

    /// Adds an order to the answer.
    #[inline]
    pub fn order(&mut self, order: R::Order) {
        self.desk.orders.push(self.desk.seat, order);
    }

    /// Adds a random, wholly legal submission to the answer.
    pub fn order_at_random(&mut self) {
        let Desk { seat, rng, orders, .. } = self.desk;
        self.rules.sample_orders(self.state, Seats::from(*seat), self.menu, rng, orders);
    }

    /// Adds orders in free text to the answer.
    pub fn write(&mut self, text: &str) {
        self.desk.write(self.rules, self.state, text);
    }

    /// Adds something to the answer that could not even be taken as text.
    pub fn write_unreadable(&mut self, typed: &str, fault: Diagnostic) {
        self.desk.spell_out(self.rules);
        self.desk.lines.push(Line { typed: typed.to_owned(), order: None, fault: Some(fault) });
    }

    /// Sends a message, which arrives with the others' next calls.
    pub fn say(&mut self, to: Seats, text: impl Into<String>) {
        let from = self.desk.seat;
        self.desk.outbox.push(Message { from, to: to - from.into(), text: text.into() });
    }
}

impl<R: Contest> fmt::Debug for Call<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call")
            .field("seat", &self.seat())
            .field("state", self.state)
            .finish_non_exhaustive()
    }
}

/// All that passes between a seat and the runner.
#[derive(Clone, Debug)]
pub(crate) struct Desk<R: Contest> {
    pub seat: Seat,
    pub rng: Rng,
    pub orders: Submissions<R::Order>,
    /// The answer line by line, if any of it was text or it has been [spelt out](Desk::spell_out).
    pub lines: Vec<Line>,
    pub faults: Vec<(String, Diagnostic)>,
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
        let own = |(author, (typed, order)): (_, Typed<_>)| {
            let order = if author == Some(self.seat) {
                order
            } else {
                Err(stray(rules, Some(self.seat), author, &typed, &order))
            };
            (typed, order)
        };
        let typed = match rules.read_sheet(state, Some(self.seat), text) {
            Ok(sheet) => sheet.into_iter().map(own).collect(),
            Err(fault) => vec![(excerpt(text).to_string(), Err(fault))],
        };
        self.take(rules, typed);
    }

    pub fn take(&mut self, rules: &R, mut typed: Vec<Typed<R::Order>>) {
        self.spell_out(rules);
        if let Some((text, order)) = typed.get_mut(MOST_LINES) {
            let message = format!("an answer may have at most {MOST_LINES} orders");
            *order =
                Err(Diagnostic::new(Fault::Unreadable, Span::whole(text), message, "give fewer"));
            typed.truncate(MOST_LINES + 1);
        }
        for (typed, order) in typed {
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
    fn spell_out(&mut self, rules: &R) {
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
        let faults =
            self.lines.iter().filter_map(|line| Some((line.typed.clone(), line.fault.clone()?)));
        self.faults = faults.collect();
    }
}
