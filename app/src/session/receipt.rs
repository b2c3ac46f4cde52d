//! The receipt for some orders. It can go back to the player who sent them, since it tells of no
//! other seat's.

use std::collections::{BTreeMap, HashSet};

use boardjudge_kernel::record::{Audience, Receipt};
use boardjudge_kernel::text::{counted, excerpt, sentence};
use boardjudge_kernel::{Notation, Record, RejectedOrder, Seat};

use super::overview::{self, later_orders, section};
use super::{GameSupport, wire};

/// More faults than this would bury the rest of a receipt's text.
const MOST_FAULTS_SHOWN: usize = 50;

/// The orders that one seat has on file, in words.
#[derive(Debug, Default)]
pub(crate) struct OnFile {
    pending: Vec<String>,
    later: Vec<wire::LaterOrder>,
}

impl OnFile {
    pub fn of_each_seat<R: Notation>(game: &Record<R>) -> BTreeMap<Seat, OnFile> {
        game.rules().seats().iter().map(|seat| (seat, OnFile::of(game, seat))).collect()
    }

    fn of<R: Notation>(game: &Record<R>, seat: Seat) -> OnFile {
        let pending = game.pending_orders(seat);
        OnFile {
            pending: pending.iter().map(|order| game.rules().write_order(order)).collect(),
            later: later_orders(game, seat),
        }
    }

    fn lines(&self) -> Vec<String> {
        self.pending.iter().cloned().chain(self.later.iter().map(ToString::to_string)).collect()
    }
}

/// `before` is what each seat had on file before the orders were taken. Under fog, the status is what
/// the `audience` may know of it.
pub(crate) fn receipt<R: GameSupport>(
    game: &Record<R>,
    taken: &Receipt,
    before: &BTreeMap<Seat, OnFile>,
    audience: Audience,
) -> wire::Receipt {
    let mut receipt = wire::Receipt {
        orders: wire::BySeat::new(),
        advice: wire::BySeat::new(),
        later: BTreeMap::new(),
        added: wire::BySeat::new(),
        removed: wire::BySeat::new(),
        faults: taken.faults.iter().map(wire::Fault::from).collect(),
        status: overview::status(game, audience),
        diagnostics: taken.faults.iter().map(|fault| fault.diagnostic.clone()).collect(),
        has_foreign_orders: taken.foreign_orders > 0,
        text: String::new(),
    };
    let mut paragraphs = Vec::new();
    for seat in taken.seats.iter() {
        let name = game.rules().seat_name(seat);
        let now = OnFile::of(game, seat);
        let old_lines = before.get(&seat).map(OnFile::lines).unwrap_or_default();
        let new_lines = now.lines();
        let removed = without(old_lines.clone(), &new_lines);
        let added = without(new_lines, &old_lines);
        let advice = game.advice(seat);

        let mut lines = now.pending.clone();
        lines.extend_from_slice(&advice);
        lines.extend(now.later.iter().map(ToString::to_string));
        paragraphs.push(section(&format!("Orders of {name}"), &lines));
        paragraphs.push(changes_text(old_lines.is_empty(), &added, &removed));

        receipt.orders.insert(name.clone(), now.pending);
        receipt.advice.insert(name.clone(), advice);
        receipt.later.insert(name.clone(), now.later);
        receipt.added.insert(name.clone(), added);
        receipt.removed.insert(name, removed);
    }
    if !taken.faults.is_empty() {
        paragraphs.push(faults_text(&taken.faults));
    }
    paragraphs.push(receipt.status.text.clone());
    receipt.text = paragraphs.join("\n");
    receipt
}

/// The lines that are left when each of the `others` has cancelled one.
fn without(mut lines: Vec<String>, others: &[String]) -> Vec<String> {
    for other in others {
        if let Some(index) = lines.iter().position(|line| line == other) {
            lines.remove(index);
        }
    }
    lines
}

fn changes_text(was_empty: bool, added: &[String], removed: &[String]) -> String {
    if added.is_empty() && removed.is_empty() {
        return "No order on file has changed.\n".to_owned();
    }
    if was_empty {
        return format!("New on file: {}.\n", counted(added.len(), "order"));
    }
    let mut lines: Vec<_> = removed.iter().map(|order| format!("dropped: {order}")).collect();
    lines.extend(added.iter().map(|order| format!("added: {order}")));
    section("Changes", &lines)
}

/// A mistake that is made twice is listed once.
fn faults_text(faults: &[RejectedOrder]) -> String {
    let mut seen = HashSet::new();
    let mut lines = Vec::new();
    for RejectedOrder { text, diagnostic } in faults {
        if seen.insert((text, &diagnostic.message)) {
            lines.push(format!(
                "{:?} (line {}) is refused: {}. {}",
                excerpt(text),
                diagnostic.span.line,
                diagnostic.message,
                sentence(&diagnostic.suggestion)
            ));
        }
    }
    if lines.len() > MOST_FAULTS_SHOWN {
        let more = lines.split_off(MOST_FAULTS_SHOWN).len();
        lines.push(format!("And {more} more."));
    }
    section("Not taken", &lines)
}
