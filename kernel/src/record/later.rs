//! Orders that are sent ahead, and how they become pending orders when their phase comes.

use std::cmp::Ordering;

use super::Record;
use super::pending::is_named;
use crate::submitted::SENT_AHEAD;
use crate::{LaterOrder, Notation, Seat, Span, SubmittedOrder};

impl<R: Notation> Record<R> {
    /// What a seat has sent ahead, for the present phase and for later ones.
    pub fn later_orders(&self, seat: Seat) -> &[LaterOrder<R>] {
        self.later.get(&seat).map_or(&[], Vec::as_slice)
    }

    /// Keeps a seat's new orders for later phases, in place of those that they replace.
    pub(super) fn keep_later_orders(&mut self, seat: Seat, new: &[LaterOrder<R>]) {
        let rules = self.judges.rules();
        let kept = self.later.get_or_default(seat);
        kept.retain(|old| !new.iter().any(|new| rules.replaces_later_order(new, old)));
        kept.extend_from_slice(new);
    }

    /// Takes back what a seat has sent ahead and `text` names. False if that is nothing.
    pub(super) fn withdraw_later_orders(&mut self, seat: Seat, text: &str) -> bool {
        let rules = self.judges.rules();
        let Some(orders) = self.later.get_mut(&seat) else { return false };
        let count = orders.len();
        orders.retain(|later| {
            !later.choices.iter().any(|choice| is_named(rules, &line(later, choice), text, None))
        });
        orders.len() < count
    }

    /// Removes the pending orders that came from those sent ahead, so that a seat's own come first.
    /// [`choose_later_orders`](Record::choose_later_orders) puts them back.
    pub(super) fn remove_chosen_orders(&mut self) {
        for (seat, later) in &self.later {
            let Some(lines) = self.pending.get_mut(seat) else { continue };
            let texts: Vec<_> = later.iter().map(text_of).collect();
            let count = lines.len();
            lines.retain(|line| !texts.contains(&line.text));
            if lines.is_empty() && count > 0 {
                self.pending.remove(seat);
            }
        }
    }

    /// Drops the orders whose phase has passed. Of each one that is due, the first choice that is
    /// legal beside the seat's pending orders joins them.
    pub(super) fn choose_later_orders(&mut self) {
        if self.later.is_empty() {
            return;
        }
        self.remove_chosen_orders();
        let now = self.rules().phase(self.state());
        for (seat, mut orders) in std::mem::take(&mut self.later) {
            orders.retain(|later| later.phase.partial_cmp(&now) != Some(Ordering::Less));
            for later in orders.iter().filter(|later| later.phase == now) {
                self.choose(seat, later);
            }
            if !orders.is_empty() {
                self.later.insert(seat, orders);
            }
        }
    }

    fn choose(&mut self, seat: Seat, later: &LaterOrder<R>) {
        let pending = self.pending(seat).unwrap_or_default();
        let mut trial: Vec<_> =
            pending.iter().filter(|line| line.followed().is_some()).cloned().collect();
        for choice in &later.choices {
            trial.push(line(later, choice));
            self.validate(seat, &mut trial);
            if let Some(chosen) = trial.pop().filter(|line| line.followed().is_some()) {
                self.pending.get_or_default(seat).push(chosen);
                return;
            }
        }
    }
}

fn line<R: Notation>(later: &LaterOrder<R>, choice: &R::Order) -> SubmittedOrder<R> {
    let text = text_of(later);
    SubmittedOrder::new(&text, Span::whole(&text), Ok(choice.clone()))
}

/// The words of a pending order that was sent ahead. They tell it from the seat's other orders.
fn text_of<R: Notation>(later: &LaterOrder<R>) -> String {
    format!("{}{SENT_AHEAD}", later.text)
}
