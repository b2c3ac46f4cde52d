//! Orders that wait to be judged.

use std::sync::Arc;

use super::{Input, Record, RecordError};
use crate::submitted::{LaterBySeat, limit_count, note_verdicts, orders_in};
use crate::text::fold;
use crate::{
    LaterOrder, Notation, Observer, OrdersBySeat, RejectedOrder, Seat, Seats, SheetOrders,
    Submissions, SubmittedOrder, Turn,
};

/// The most choices that a seat may send ahead in one text. Each is tried when its phase comes.
const MOST_LATER_CHOICES: usize = 256;

/// How a text of orders is taken.
#[derive(Clone, Copy, Debug, Default)]
pub struct SubmitOptions {
    /// The only seat that may order. Orders with no heading belong to it.
    pub only: Option<Seat>,
    /// Whether the seats that order start afresh. One that gives nothing but mistakes does not.
    pub replace: bool,
}

/// What became of a text of orders.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Receipt {
    /// The seats whose orders were taken.
    pub seats: Seats,
    /// Each order that will not be followed, and why.
    pub faults: Vec<RejectedOrder>,
    /// How many of those were for a seat other than the [only](SubmitOptions::only) one.
    pub foreign_orders: usize,
}

/// What becomes of a text's legal orders if it has others too.
#[derive(Clone, Copy, PartialEq)]
enum OnFault {
    TakeTheRest,
    TakeNothing,
}

impl<R: Notation> Record<R> {
    /// A seat's orders that wait to be judged; `None` if it has not submitted.
    pub fn pending(&self, seat: Seat) -> Option<&[SubmittedOrder<R>]> {
        self.pending.get(&seat).map(Vec::as_slice)
    }

    /// Those of a seat's pending orders that will be followed.
    pub fn pending_orders(&self, seat: Seat) -> Vec<R::Order> {
        followed(self.pending(seat).unwrap_or_default())
    }

    /// The seats that are to act, and have not [submitted](Record::submitted).
    pub fn missing(&self) -> Seats {
        match self.turn() {
            Turn::Seats(seats) if self.end().is_none() => {
                seats - self.resigned() - self.submitted()
            }
            _ => Seats::NONE,
        }
    }

    /// The seats that have submitted. One that gave nothing but mistakes does not count.
    pub fn submitted(&self) -> Seats {
        self.pending
            .iter()
            .filter(|(_, lines)| is_submission(lines))
            .map(|(&seat, _)| seat)
            .collect()
    }

    /// Takes one seat's orders, as [`submit_all`](Record::submit_all) does.
    pub fn submit(&mut self, seat: Seat, text: &str) -> Result<Receipt, RecordError> {
        self.submit_all(text, SubmitOptions { only: Some(seat), replace: false })
    }

    /// Reads a text of orders, and keeps them until [`judge`](Record::judge). Each legal one takes
    /// the place of those that it [replaces](Notation::replaces), and a seat's earlier mistakes are
    /// dropped. Orders for [later phases](Record::later_orders) are kept until those come. A bad order
    /// is no error: the receipt lists it.
    ///
    /// # Errors
    ///
    /// If the game is over, the text as a whole does not suit it, or two optional seats would have
    /// orders pending at once.
    pub fn submit_all(
        &mut self,
        text: &str,
        options: SubmitOptions,
    ) -> Result<Receipt, RecordError> {
        self.submit_sheet(self.read_sheet(text, options.only)?, options)
    }

    /// As [`submit_all`](Record::submit_all), but it takes nothing if the receipt has any fault.
    pub fn submit_all_or_nothing(
        &mut self,
        text: &str,
        options: SubmitOptions,
    ) -> Result<Receipt, RecordError> {
        let sheet = self.read_sheet(text, options.only)?;
        // Only the orders that were sent ahead are touched before the faults are known.
        let backup = (!self.later.is_empty()).then(|| (self.pending.clone(), self.later.clone()));
        let receipt = self.take_sheet(sheet, options, OnFault::TakeNothing)?;
        if let Some((pending, later)) = backup.filter(|_| !receipt.faults.is_empty()) {
            self.pending = pending;
            self.later = later;
        }
        Ok(receipt)
    }

    fn read_sheet(&self, text: &str, only: Option<Seat>) -> Result<SheetOrders<R>, RecordError> {
        self.check_open_to(only)?;
        self.rules().read_sheet(self.state(), only, text).map_err(RecordError::Sheet)
    }

    /// As [`submit_all`](Record::submit_all), but it takes nothing and returns
    /// [`RecordError::Rejected`] if any order cannot be followed.
    pub fn submit_legal(
        &mut self,
        text: &str,
        options: SubmitOptions,
    ) -> Result<Seats, RecordError> {
        let receipt = self.submit_all_or_nothing(text, options)?;
        let Some(rejected) = receipt.faults.into_iter().next() else { return Ok(receipt.seats) };
        Err(RecordError::Rejected(rejected))
    }

    /// As [`submit_all`](Record::submit_all), for orders that have been read already.
    pub fn submit_sheet(
        &mut self,
        sheet: impl Into<SheetOrders<R>>,
        options: SubmitOptions,
    ) -> Result<Receipt, RecordError> {
        self.check_open_to(options.only)?;
        self.take_sheet(sheet.into(), options, OnFault::TakeTheRest)
    }

    fn take_sheet(
        &mut self,
        sheet: SheetOrders<R>,
        SubmitOptions { only, replace }: SubmitOptions,
        on_fault: OnFault,
    ) -> Result<Receipt, RecordError> {
        let mut receipt = Receipt::default();
        let (given, later) = self.sort_by_seat(sheet, only, &mut receipt);

        self.remove_chosen_orders();
        let mut merged = OrdersBySeat::new();
        for (seat, mut lines) in given {
            limit_count(&mut lines);
            let is_fresh_start = replace && is_submission(&lines);
            let lines = self.merge_with_pending(seat, lines, replace);
            receipt.seats.insert(seat);
            receipt.faults.extend(lines.iter().filter_map(SubmittedOrder::rejection));
            merged.insert(seat, lines);
            if is_fresh_start {
                self.later.remove(&seat);
            }
        }
        let is_chance_due = self.turn() == Turn::Chance;
        if is_chance_due {
            let kept = self.pending.iter().filter(|(seat, _)| !merged.contains_key(seat));
            if kept.chain(&merged).filter(|(_, lines)| has_followed_order(lines)).count() > 1 {
                return Err(RecordError::SeveralDeals);
            }
        }
        if on_fault == OnFault::TakeNothing && !receipt.faults.is_empty() {
            return Ok(receipt);
        }
        self.pending.extend(merged);
        if is_chance_due {
            // Nothing waits for an optional seat, so its mistakes alone are not worth keeping.
            self.pending.retain(|_, lines| has_followed_order(lines));
        }
        for (seat, orders) in later {
            receipt.seats.insert(seat);
            self.keep_later_orders(seat, &orders);
        }
        self.choose_later_orders();
        Ok(receipt)
    }

    /// A text's lines for the present phase and its orders for later ones, by seat. What no seat
    /// may keep goes among the receipt's faults.
    fn sort_by_seat(
        &self,
        SheetOrders { mut now, later }: SheetOrders<R>,
        only: Option<Seat>,
        receipt: &mut Receipt,
    ) -> (OrdersBySeat<R>, LaterBySeat<R>) {
        let allowed = only.map_or(self.rules().seats(), Seats::from);
        let mut given = OrdersBySeat::new();
        if later.is_empty() && now.iter().all(|(_, line)| line.is_talk()) {
            match (now.first_mut(), only) {
                (Some((author, first)), _) => {
                    *author = only;
                    first.reject_as_no_order();
                }
                (None, Some(seat)) => given.insert(seat, Vec::new()),
                (None, None) => {}
            }
        }

        let mut ahead = LaterBySeat::new();
        let mut counts = [0; Seat::LIMIT];
        for (seat, order) in later {
            let had_room = counts[seat.index()] <= MOST_LATER_CHOICES;
            counts[seat.index()] += order.choices.len();
            if allowed.contains(seat) && counts[seat.index()] <= MOST_LATER_CHOICES {
                ahead.get_or_default(seat).push(order);
            } else if had_room {
                now.push((Some(seat), too_many(&order)));
            }
        }

        // Talk is kept only beside its writer's orders, and so never touches another seat's.
        let ordering = now.iter().filter(|(_, line)| !line.is_talk());
        let writers = ordering.filter_map(|(author, _)| *author).collect::<Seats>() & allowed;
        for (author, mut line) in now {
            if line.is_talk() {
                if let Some(seat) = writers.single().or(author.filter(|&it| writers.contains(it))) {
                    given.get_or_default(seat).push(line);
                }
            } else if let Some(seat) = author.filter(|&seat| allowed.contains(seat)) {
                given.get_or_default(seat).push(line);
            } else {
                line.reject_author(self.rules(), only, author);
                receipt.faults.extend(line.rejection());
                receipt.foreign_orders += usize::from(only.is_some());
            }
        }
        (given, ahead)
    }

    fn check_open_to(&self, only: Option<Seat>) -> Result<(), RecordError> {
        self.check_running()?;
        only.map_or(Ok(()), |seat| self.check_seat(seat))
    }

    /// A seat's pending orders that stay, and then its new ones, each with its verdict.
    fn merge_with_pending(
        &self,
        seat: Seat,
        mut new: Vec<SubmittedOrder<R>>,
        replace: bool,
    ) -> Vec<SubmittedOrder<R>> {
        if self.pending(seat).is_none() {
            self.validate(seat, &mut new);
            return new;
        }
        let merge = |replacements: &[R::Order]| {
            let starts_afresh = (replace && (new.is_empty() || !replacements.is_empty()))
                || self.rules().is_whole_answer(self.state(), seat, replacements);
            let mut lines = Vec::new();
            for line in self.pending(seat).unwrap_or_default() {
                if let Some(earlier) = line.followed()
                    && !starts_afresh
                    && !replacements.iter().any(|later| self.rules().replaces(later, earlier))
                {
                    lines.push(line.clone());
                }
            }
            lines.extend_from_slice(&new);
            self.validate(seat, &mut lines);
            lines
        };
        let read: Vec<_> = orders_in(&new).collect();
        let lines = merge(&read);
        // Only an order that proves legal may push an earlier one out.
        let legal = followed(&lines[lines.len() - new.len()..]);
        if legal.len() == read.len() { lines } else { merge(&legal) }
    }

    /// Gives each of a seat's orders its verdict in the present state.
    pub(super) fn validate(&self, seat: Seat, lines: &mut [SubmittedOrder<R>]) {
        let state = self.state();
        let mut submissions = Submissions::new();
        submissions.submit(seat, orders_in(lines));
        self.judges.lend(|judge| {
            note_verdicts(self.rules(), state, seat, lines, judge.validate(state, &submissions));
        });
    }

    /// Checks the pending orders again after the state has changed. Words that were no order before
    /// may be one now, so those are read again.
    pub(super) fn review_pending(&mut self) {
        for (seat, old_lines) in std::mem::take(&mut self.pending) {
            let mut lines = Vec::new();
            for line in old_lines {
                if line.order.is_some() || line.is_talk() {
                    lines.push(line);
                } else {
                    let state = self.state();
                    lines.extend(SubmittedOrder::read_all(self.rules(), state, seat, &line.text));
                }
            }
            self.validate(seat, &mut lines);
            self.pending.insert(seat, lines);
        }
    }

    /// Takes back the pending orders that `text` names: by their unit, their first words, or an order
    /// that would replace them. If it names none, it takes back those that were sent ahead. A seat's
    /// name and a colon may come first. Returns whose they were.
    ///
    /// # Errors
    ///
    /// If the text names no order, or legal pending orders of several seats.
    pub fn withdraw(&mut self, only: Option<Seat>, text: &str) -> Result<Seats, RecordError> {
        let mut allowed = only.map_or(self.rules().seats(), Seats::from);
        let mut words = text;
        if let Some((name, rest)) = text.split_once(':')
            && let Some(seat) = self.rules().find_seat(name.trim())
        {
            allowed = allowed & seat.into();
            words = rest.trim();
        }
        if allowed.iter().filter(|&seat| self.has_legal_order_named(seat, words)).count() > 1 {
            return Err(RecordError::SeveralOwners(text.to_owned()));
        }
        self.remove_chosen_orders();
        let mut seats = self.withdraw_pending(allowed, words);
        if seats.is_empty() {
            seats =
                allowed.iter().filter(|&seat| self.withdraw_later_orders(seat, words)).collect();
        }
        self.choose_later_orders();
        if seats.is_empty() { Err(RecordError::NoSuchOrder(text.to_owned())) } else { Ok(seats) }
    }

    fn has_legal_order_named(&self, seat: Seat, text: &str) -> bool {
        let Some(lines) = self.pending(seat) else { return false };
        let rules = self.rules();
        let as_order = rules.read_order(self.state(), seat, text).ok();
        let mut legal = lines.iter().filter(|line| line.followed().is_some());
        legal.any(|line| is_named(rules, line, text, as_order.as_ref()))
    }

    fn withdraw_pending(&mut self, allowed: Seats, text: &str) -> Seats {
        let rules = self.judges.rules();
        let state = self.shared_state().clone();
        let mut seats = Seats::NONE;
        for (&seat, lines) in self.pending.iter_mut().filter(|(seat, _)| allowed.contains(**seat)) {
            let as_order = rules.read_order(&state, seat, text).ok();
            let count = lines.len();
            lines.retain(|line| line.is_talk() || !is_named(rules, line, text, as_order.as_ref()));
            if lines.len() < count {
                seats.insert(seat);
                // An order that was refused as one too many must not take the place that is now free.
                lines.retain(|line| line.order.is_none() || line.diagnostic.is_none());
            }
        }
        self.pending.retain(|&seat, lines| !lines.is_empty() || !seats.contains(seat));
        seats
    }

    /// Replaces all the orders that wait, for this phase and for later ones, with another record's.
    ///
    /// # Errors
    ///
    /// If that is not a game of the same variant, standing in the same state.
    pub fn take_orders_of(&mut self, other: &Record<R>) -> Result<(), RecordError> {
        let has_same_rules = self.rules().store().0 == other.rules().store().0;
        if !has_same_rules || self.state() != other.state() {
            return Err(RecordError::OtherPosition);
        }
        self.pending.clone_from(&other.pending);
        self.later.clone_from(&other.later);
        self.review_pending();
        Ok(())
    }

    /// Judges the phase with the pending orders, and defaults for the rest. The observer is shown
    /// the events, which the new [`Step`](super::Step) keeps too.
    ///
    /// # Errors
    ///
    /// If the game is over, or chance is due and no seat may order before it.
    pub fn judge(&mut self, observer: &mut impl Observer<R>) -> Result<(), RecordError> {
        self.check_running()?;
        self.judge_pending()?;
        self.replay(self.len() - 1..self.len(), observer);
        Ok(())
    }

    pub(super) fn judge_pending(&mut self) -> Result<(), RecordError> {
        // Orders can be refused as a whole only while chance is due, and must then stay pending.
        let orders = match self.turn() {
            Turn::Chance => self.pending.clone(),
            Turn::Seats(_) | Turn::Idle | Turn::Over { .. } => std::mem::take(&mut self.pending),
        };
        let step = self.judge_input(Input::Orders(orders))?;
        self.pending.clear();
        self.steps.push(Arc::new(step));
        self.choose_later_orders();
        Ok(())
    }
}

pub(super) fn followed<R: Notation>(lines: &[SubmittedOrder<R>]) -> Vec<R::Order> {
    lines.iter().filter_map(SubmittedOrder::followed).cloned().collect()
}

fn too_many<R: Notation>(order: &LaterOrder<R>) -> SubmittedOrder<R> {
    let message = format!("at most {MOST_LATER_CHOICES} choices may be sent ahead");
    order.refused(message, "give fewer")
}

/// Whether a seat that gave these lines has submitted. One that gave nothing but mistakes has not.
pub(super) fn is_submission<R: Notation>(lines: &[SubmittedOrder<R>]) -> bool {
    lines.is_empty() || has_followed_order(lines)
}

fn has_followed_order<R: Notation>(lines: &[SubmittedOrder<R>]) -> bool {
    lines.iter().any(|line| line.followed().is_some())
}

/// Whether somebody who withdraws `text` means this line. `as_order` is what the text reads as.
pub(super) fn is_named<R: Notation>(
    rules: &R,
    line: &SubmittedOrder<R>,
    text: &str,
    as_order: Option<&R::Order>,
) -> bool {
    const FEWEST_LETTERS: usize = 3;
    let start = fold(text);
    let begins_so = |words: &str| start.len() >= FEWEST_LETTERS && fold(words).starts_with(&start);
    match (&line.order, as_order) {
        (Some(order), _) if rules.is_for(order, text) => true,
        (Some(order), Some(named)) => named == order || rules.replaces(named, order),
        (Some(order), None) => begins_so(&line.text) || begins_so(&rules.write_order(order)),
        (None, _) => begins_so(&line.text),
    }
}
