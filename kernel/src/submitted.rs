//! An order beside the words that it came in.

use crate::text::excerpt;
use crate::{BySeat, Diagnostic, DiagnosticKind, Notation, Rules, Seat, Span, Verdicts};

/// No game has a use for more orders from one seat at once, and checking them takes time.
const MOST_ORDERS: usize = 2048;

/// Ends the words of a pending order that was sent ahead.
pub(crate) const SENT_AHEAD: &str = " (sent ahead)";

/// The orders of a text, each with the seat whose it is, if that is known.
pub type AuthoredOrders<R> = Vec<(Option<Seat>, SubmittedOrder<R>)>;

/// The orders of one phase with their words, by seat.
pub type OrdersBySeat<R> = BySeat<Vec<SubmittedOrder<R>>>;

/// The orders that each seat has sent ahead.
pub(crate) type LaterBySeat<R> = BySeat<Vec<LaterOrder<R>>>;

/// All the orders that a text gives.
#[derive(Clone, Debug)]
pub struct SheetOrders<R: Rules> {
    /// Those for the present phase, and the talk around them.
    pub now: AuthoredOrders<R>,
    /// Those for later phases.
    pub later: Vec<(Seat, LaterOrder<R>)>,
}

impl<R: Rules> From<AuthoredOrders<R>> for SheetOrders<R> {
    fn from(now: AuthoredOrders<R>) -> Self {
        SheetOrders { now, later: Vec::new() }
    }
}

/// An order that is sent before its phase, when it is not yet known what will be legal.
#[derive(Clone, Debug)]
pub struct LaterOrder<R: Rules> {
    /// Its words.
    pub text: String,
    /// Where those are in the text that it came in.
    pub span: Span,
    /// The phase that it is for.
    pub phase: R::Phase,
    /// In order of preference. The first that is legal is used.
    pub choices: Vec<R::Order>,
}

/// The same choices for the same phase are equal, however they were written.
impl<R: Rules> PartialEq for LaterOrder<R> {
    fn eq(&self, other: &Self) -> bool {
        self.phase == other.phase && self.choices == other.choices
    }
}

impl<R: Notation> LaterOrder<R> {
    /// The same words as an order that is refused, for this cause.
    pub fn refused(&self, message: String, suggestion: &str) -> SubmittedOrder<R> {
        let span = Span::whole(&self.text);
        let fault = Diagnostic::new(DiagnosticKind::Illegal, span, message, suggestion);
        SubmittedOrder::new(&self.text, self.span, Err(fault))
    }
}

/// One order, as it was written and as it was understood. With neither an `order` nor a
/// `diagnostic`, it is [talk](SubmittedOrder::talk).
#[derive(Clone, Debug)]
pub struct SubmittedOrder<R: Rules> {
    /// Its words.
    pub text: String,
    /// Where those are in the text that it came in.
    pub span: Span,
    /// The order; `None` if the words are no order, or none that could be legal here.
    pub order: Option<R::Order>,
    /// The rule by which validation refused `order`, if it did.
    pub refusal: Option<R::Refusal>,
    /// Why it is not followed, in words; `None` if it is, or was never meant as an order.
    pub diagnostic: Option<Diagnostic>,
}

/// An order that will not be followed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{:?} cannot be followed: {}; {}", excerpt(text), diagnostic.message, diagnostic.suggestion)]
pub struct RejectedOrder {
    /// Its words.
    pub text: String,
    /// Why not, and a way out.
    pub diagnostic: Diagnostic,
}

impl<R: Notation> SubmittedOrder<R> {
    /// Goes before words that are refused for where they stood, as under a condition. It makes a
    /// quotation of them, so that they give no order when they are read again by themselves.
    pub const SET_ASIDE: &str = "> ";

    /// Some words at `span`, and what they were read as. A diagnostic is taken to point into the
    /// words, and is moved to point into the whole text.
    pub fn new(text: &str, span: Span, reading: Result<R::Order, Diagnostic>) -> Self {
        let (order, diagnostic) = match reading {
            Ok(order) => (Some(order), None),
            Err(mut diagnostic) => {
                diagnostic.span = diagnostic.span.within(span);
                (None, Some(diagnostic))
            }
        };
        SubmittedOrder { text: text.to_owned(), span, order, refusal: None, diagnostic }
    }

    /// An order in its standard spelling.
    pub fn from_order(rules: &R, order: R::Order) -> Self {
        let text = rules.write_order(&order);
        SubmittedOrder::new(&text, Span::whole(&text), Ok(order))
    }

    /// Words that stood among orders and were not meant as one, such as a greeting or a quotation.
    /// They are kept as their writer's secret, and are no mistake.
    pub fn talk(text: &str, span: Span) -> Self {
        SubmittedOrder { text: text.to_owned(), span, order: None, refusal: None, diagnostic: None }
    }

    /// Whether it is [talk](SubmittedOrder::talk).
    pub fn is_talk(&self) -> bool {
        self.order.is_none() && self.diagnostic.is_none()
    }

    /// Whether it is the choice that was taken from a [`LaterOrder`].
    pub fn was_sent_ahead(&self) -> bool {
        self.followed().is_some() && self.text.ends_with(SENT_AHEAD)
    }

    /// The order, unless it is not followed.
    pub fn followed(&self) -> Option<&R::Order> {
        self.order.as_ref().filter(|_| self.diagnostic.is_none())
    }

    /// Why it is not followed, if it is not.
    pub fn rejection(&self) -> Option<RejectedOrder> {
        let diagnostic = self.diagnostic.clone()?;
        let text = self.text.strip_prefix(Self::SET_ASIDE).unwrap_or(&self.text).to_owned();
        Some(RejectedOrder { text, diagnostic })
    }

    /// Reads a text in which only one seat may order, and only for the present phase.
    pub(crate) fn read_all(rules: &R, state: &R::State, seat: Seat, text: &str) -> Vec<Self> {
        let sheet = match rules.read_sheet(state, Some(seat), text) {
            Ok(sheet) => sheet,
            Err(fault) => return vec![Self::new(&excerpt(text), Span::whole(""), Err(fault))],
        };
        let mut lines = Vec::with_capacity(sheet.now.len());
        for (author, mut line) in sheet.now {
            if author != Some(seat) && !line.is_talk() {
                line.reject_author(rules, Some(seat), author);
            }
            lines.push(line);
        }
        for (_, later) in sheet.later {
            let message = format!("it is for {}", rules.write_phase(&later.phase));
            lines.push(later.refused(message, "send it when that phase comes"));
        }
        if lines.iter().all(Self::is_talk)
            && let Some(first) = lines.first_mut()
        {
            first.reject_as_no_order();
        }
        limit_count(&mut lines);
        lines
    }

    /// Reads words from a record. Those in the standard spelling get no second interpretation.
    pub fn read_recorded(rules: &R, state: &R::State, seat: Seat, text: &str) -> Vec<Self> {
        match rules.parse_order(state, seat, text) {
            Some(order) => vec![Self::new(text, Span::whole(text), Ok(order))],
            None => Self::read_all(rules, state, seat, text),
        }
    }

    /// Makes a mistake of the first line of a text that is all talk. Such a text must not pass for
    /// a wish to order nothing.
    pub fn reject_as_no_order(&mut self) {
        self.diagnostic = Some(Diagnostic::new(
            DiagnosticKind::Unreadable,
            self.span,
            "there is no order in this text",
            "write each order on a line of its own, outside any quotation",
        ));
    }

    /// Rejects it because its author is unknown, or is not the `only` seat that may order.
    pub(crate) fn reject_author(&mut self, rules: &R, only: Option<Seat>, author: Option<Seat>) {
        self.order = None;
        if let (Some(only), Some(author)) = (only, author) {
            let message =
                format!("{} cannot order for {}", rules.seat_name(only), rules.seat_name(author));
            let suggestion = "leave out the others' orders";
            self.diagnostic =
                Some(Diagnostic::new(DiagnosticKind::Illegal, self.span, message, suggestion));
        } else if self.diagnostic.is_none() {
            self.diagnostic = Some(no_author(self.span));
        }
    }
}

/// The same words with the same verdict are equal, wherever they stood.
impl<R: Rules> PartialEq for SubmittedOrder<R> {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
            && self.order == other.order
            && self.diagnostic.is_some() == other.diagnostic.is_some()
    }
}

pub(crate) fn no_author(span: Span) -> Diagnostic {
    let suggestion = "put a player's name before it";
    Diagnostic::new(DiagnosticKind::Illegal, span, "it is no player's order", suggestion)
}

/// Rejects the first order that is too many, and drops the rest. Talk makes way for orders.
pub(crate) fn limit_count<R: Notation>(lines: &mut Vec<SubmittedOrder<R>>) {
    if lines.len() > MOST_ORDERS {
        lines.retain(|line| !line.is_talk());
    }
    lines.truncate(MOST_ORDERS + 1);
    if let Some(line) = lines.get_mut(MOST_ORDERS) {
        let message = format!("an answer may have at most {MOST_ORDERS} orders");
        line.order = None;
        line.diagnostic =
            Some(Diagnostic::new(DiagnosticKind::Unreadable, line.span, message, "give fewer"));
    }
}

/// The orders among some lines, legal or not.
pub(crate) fn orders_in<R: Rules>(lines: &[SubmittedOrder<R>]) -> impl Iterator<Item = R::Order> {
    lines.iter().filter_map(|line| line.order.clone())
}

/// Writes the verdicts on a seat's [orders](orders_in) into their lines.
pub(crate) fn note_verdicts<R: Notation>(
    rules: &R,
    state: &R::State,
    seat: Seat,
    lines: &mut [SubmittedOrder<R>],
    verdicts: &Verdicts<R>,
) {
    let mut verdicts = verdicts.of(seat);
    for line in lines {
        let Some(order) = &mut line.order else { continue };
        line.refusal = None;
        line.diagnostic = None;
        match verdicts.next() {
            Some(Ok(standard)) => order.clone_from(standard),
            Some(Err(refusal)) => {
                let diagnostic = rules.explain_refusal(state, seat, order, refusal);
                line.diagnostic = Some(Diagnostic { span: line.span, ..diagnostic });
                line.refusal = Some(refusal.clone());
            }
            None => unreachable!("validation gives one verdict an order"),
        }
    }
}
