//! `boardjudge orders`

use annotate_snippets::Level;
use anyhow::{Result, ensure};
use boardjudge_diplomacy::Sheet;
use boardjudge_kernel::record::{Receipt, Terms};
use boardjudge_kernel::{Diagnostic, Record, RejectedOrder, Span};
use serde_json::{Value, json};

use super::{Overview, tell_saved};
use crate::cli::{Orders, Submission};
use crate::game_file::{AnyRecord, with_record};
use crate::games::{Hosted, seat_called};
use crate::{Status, diagnostics, input};

pub(super) fn run(args: &Orders) -> Result<Status> {
    let submission = &args.submission;
    // The text is read first, so that a slow typist keeps no other writer waiting.
    let text = submission.text()?;
    ensure!(
        text.is_some() || !submission.withdraw.is_empty(),
        "give a file of orders, - for standard input, -e or --withdraw"
    );
    let (game, receipt) = AnyRecord::update(
        &args.target.path,
        |game| with_record!(game, game => submit(game, submission, text.as_deref())),
    )?;

    let (name, text) = (
        submission.file.as_deref().map_or("the orders".into(), input::name),
        text.unwrap_or_default(),
    );
    let faults: Vec<_> = receipt
        .faults
        .iter()
        .take(diagnostics::MOST_SHOWN + 1)
        .map(|it| placed(&it.diagnostic, &it.text, &text))
        .collect();
    diagnostics::show(
        &Level::WARNING,
        &name,
        &text,
        faults.iter().chain(receipt.faults.iter().skip(faults.len()).map(|it| &it.diagnostic)),
    );
    with_record!(game, game => echo(&game, &receipt, args.target.json));
    Ok(if receipt.trespasses > 0 { Status::Differences } else { Status::Done })
}

impl Submission {
    /// `None` if no orders are given.
    pub(super) fn text(&self) -> Result<Option<String>> {
        let file = self
            .file
            .as_deref()
            .map(|path| input::read_text(path, Sheet::SIZE_LIMIT))
            .transpose()?;
        let texts: Vec<_> = file.iter().chain(&self.order).map(String::as_str).collect();
        Ok((!texts.is_empty()).then(|| texts.join("\n")))
    }

    pub(super) fn terms<R: Hosted>(&self, game: &Record<R>) -> Result<Terms> {
        let seat = self.seat.as_deref().map(|name| seat_called(game.rules(), name)).transpose()?;
        Ok(Terms::only(seat).replacing(self.replace))
    }
}

fn submit<R: Hosted>(
    game: &mut Record<R>,
    args: &Submission,
    text: Option<&str>,
) -> Result<Receipt> {
    let terms = args.terms(game)?;
    let withdrawn: Vec<_> = args
        .withdraw
        .iter()
        .map(|order| game.withdraw(terms.only, order))
        .collect::<Result<_, _>>()?;
    let mut receipt =
        text.map(|text| game.submit_all(text, terms)).transpose()?.unwrap_or_default();
    receipt.seats = withdrawn.into_iter().fold(receipt.seats, |all, seats| all | seats);
    ensure!(
        !receipt.seats.is_empty() || !receipt.faults.is_empty(),
        "there is no order in that; to submit none for a seat, name it with --as"
    );
    Ok(receipt)
}

/// The fault, pointing at its order in the whole text.
fn placed(fault: &Diagnostic, typed: &str, text: &str) -> Diagnostic {
    let mut fault = fault.clone();
    // A line that was set aside has a mark before its text, and its fault has its place already.
    if let Some(start) = text.find(typed) {
        fault.span = Span::new(text, start..start + typed.len());
    }
    fault
}

/// Shows the whole set of each seat that has submitted, and of no other.
fn echo<R: Hosted>(game: &Record<R>, receipt: &Receipt, is_json: bool) {
    let text = || {
        let overview = Overview::of(game.view(receipt.seats));
        let sets = receipt.seats.iter().map(|seat| overview.pending(seat));
        Vec::from_iter(sets.filter(|set| !set.is_empty()).chain([overview.status()])).join("\n")
    };
    tell_saved(is_json, || receipt_json(game, receipt), text);
}

pub(crate) fn receipt_json<R: Hosted>(game: &Record<R>, receipt: &Receipt) -> Value {
    let rules = game.rules();
    let orders = |seat| {
        Value::from_iter(game.pending_orders(seat).iter().map(|order| rules.write_order(order)))
    };
    let by_seat = |value: &dyn Fn(_) -> Value| {
        Value::from_iter(receipt.seats.iter().map(|seat| (rules.seat_name(seat), value(seat))))
    };
    json!({
        "orders": by_seat(&orders),
        "advice": by_seat(&|seat| game.advice(seat).into()),
        "faults": faults_json(&receipt.faults),
        "status": Overview::public(game).to_json()["status"],
    })
}

pub(crate) fn faults_json(faults: &[RejectedOrder]) -> Value {
    let entry = |RejectedOrder { text: typed, diagnostic: fault, .. }: &RejectedOrder| json!({ "text": typed, "fault": fault.kind, "message": fault.message, "suggestion": fault.suggestion });
    faults.iter().map(entry).collect()
}
