//! Real result mails of njudge and real replies of language models, from the corpus.

use std::fs;

use anyhow::{Context, Result, ensure};
use boardjudge_diplomacy::{PostedResults, Sheet, Variant};

use crate::table::Table;
use crate::workspace::{Corpus, entries};

const SUITE: &str = "real messages";
/// For each reply, the position that it tells of, and the orders of its last list.
const REPLIES: [(&str, &str, &[&str]); 3] = [
    (
        "F1901M-ENGLAND.txt",
        "F1901M\nUnits: England: F Edi, F Lon, A Yor\nOrders\nEngland",
        &["F EDI - NTH", "F LON - NTH", "A YOR - WAL"],
    ),
    (
        "F1901M-GERMANY.txt",
        "F1901M\nUnits: Germany: F Hol, A Ruh, A Pru\nOrders\nGermany",
        &["F HOL - BEL", "A RUH S F HOL - BEL", "A PRU - LVN"],
    ),
    (
        "W1901A-GERMANY.txt",
        "W1901A\nUnits: Germany: F Bel, A Ruh, A Lvn\nCentres: Germany: Ber Kie Mun Bel\nOrders\nGermany",
        &["A BER B"],
    ),
];

pub fn run(corpus: &Corpus, table: &mut Table) -> Result<()> {
    let Some(samples) = corpus.find("field/samples", SUITE, table) else { return Ok(()) };
    for (name, path) in entries(&samples.join("njudge"))? {
        let check = if name.starts_with("results") { check_results } else { check_start };
        table.check(SUITE, check(&fs::read_to_string(path)?).context(name));
    }
    for (name, position, orders) in REPLIES {
        let reply = fs::read_to_string(samples.join("llm").join(name))?;
        table.check(SUITE, check_reply(&format!("{position}\n{reply}"), orders).context(name));
    }
    Ok(())
}

/// Every unit's line is an order, and each verdict and list of retreats is ours.
fn check_results(text: &str) -> Result<()> {
    let results = PostedResults::judge(&Variant::classical(), text)?;
    let units = text.lines().filter(|it| it.contains(": Army ") || it.contains(": Fleet ")).count();
    ensure!(results.orders == units, "{} of {units} orders were read", results.orders);
    ensure!(results.game.state_at(0).units().count() == units, "some units are missing");
    ensure!(results.differences.is_empty(), "{}", results.differences[0]);
    Ok(())
}

fn check_start(text: &str) -> Result<()> {
    let variant = Variant::classical();
    ensure!(Sheet::read(&variant, text)?.position() == variant.start(), "it is another position");
    Ok(())
}

fn check_reply(sheet: &str, expected: &[&str]) -> Result<()> {
    let report = Sheet::read(&Variant::classical(), sheet)?.judge();
    let given = report.rulings().iter().filter(|ruling| ruling.text.is_some());
    let orders: Vec<_> = given.filter_map(|ruling| ruling.order.as_deref()).collect();
    ensure!(orders == expected, "it gives {orders:?}");
    ensure!(report.diagnostics().next().is_none(), "its prose has a warning");
    Ok(())
}
