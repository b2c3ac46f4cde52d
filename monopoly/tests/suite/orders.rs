//! Orders as people type them.

use boardjudge_monopoly::kernel::Notation;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{ANN, for_two, position};

fn read(text: &str) -> String {
    let edition = for_two();
    let position = position(
        &edition,
        r#"{"players": {"Ann": {"buildings": {"orange": 4}, "cards": ["Community Chest card"]}}}"#,
    );
    let mut readings = Vec::new();
    for (_, line) in edition.read_sheet(&position, Some(ANN), text).unwrap().now {
        readings.push(match line.diagnostic {
            None => edition.write_order(&line.order.unwrap()),
            Some(fault) => fault.to_string(),
        });
    }
    readings.join(" / ")
}

#[test]
fn sloppy_orders_are_understood() {
    for (typed, understood) in [
        ("  BID $1,500.", "bid 1500"),
        ("**Buy**", "buy"),
        ("1. roll the dice\r\n2) pay the fine", "pass / pay"),
        (
            "```\nmortgage st james, B&O Rail and #39\n```",
            "mortgage St. James Place, B. & O. Railroad, Boardwalk",
        ),
        (
            "unmortgage the railroads",
            "lift Reading Railroad, Pennsylvania Railroad, B. & O. Railroad, Short Line",
        ),
        ("Build a hotel on New York Ave", "build 1 New York Avenue"),
        (
            "build 2 houses on Baltic and 1 on medit",
            "build 1 Mediterranean Avenue, 2 Baltic Avenue",
        ),
        ("sell all orange", "sell 4 St. James Place, 4 Tennessee Avenue, 4 New York Avenue"),
        ("use my jail card", "use Community Chest card"),
        (
            "offer bob £12.5 and my card for Park Place",
            "offer Bob: Community Chest card, 12.50 for Park Place",
        ),
        ("go to #22; move to Go", "move to #22 / move to Go"),
        ("pay 10%", "pay percent"),
        ("# thinking; hard", ""),
    ] {
        assert_eq!(read(typed), understood, "{typed}");
    }
}

#[test]
fn nothing_is_guessed() {
    let faults = [
        "biuld Baltic",
        "mortgage Pennsylvania",
        "lift Bordwalk",
        "build 3 orange",
        "bid -5",
        "bid 1.25",
        "bid",
        "offer Cy 5",
        "accept gladly",
        "move to Chance",
        "sell a hotel on New York",
        "offer Bob: New York for 1 200",
        "42",
    ];
    insta::assert_snapshot!(faults.map(|typed| format!("{typed}\n  {}", read(typed))).join("\n"));
}

#[test]
fn a_sum_with_any_separator_is_read_in_full_or_refused() {
    let edition = for_two();
    let rng = &mut boardjudge_monopoly::Rng::seeded(4);
    for _ in 0..300 {
        let thousands = 1 + rng.below(999);
        let rest = [0, 500, rng.below(1000)][rng.below(3)];
        for separator in [",", ".", " ", "'", "’", "_", "\u{a0}", "\u{202f}", ", ", ". "] {
            let sum = format!("{thousands}{separator}{rest:03}");
            for form in ["bid SUM", "wait SUM", "offer Bob: SUM for nothing"] {
                let typed = form.replace("SUM", &sum);
                let read = edition.read_order(&edition.start(), ANN, &typed);
                let full = form.replace("SUM", &format!("{thousands}{rest:03}"));
                let expected = (separator == ",").then_some(full);
                assert_eq!(read.ok().map(|order| edition.write_order(&order)), expected, "{typed}");
            }
        }
    }
}

#[test]
fn a_point_before_three_digits_is_found_in_json_but_not_in_its_strings() {
    let check = boardjudge_monopoly::check_json_sums;
    assert_eq!(check(r#"{"\" 1.500": [200,100], "pot": 87.50}"#), Ok(()));
    assert_eq!(check(r#"{"pot": 1.500}"#).unwrap_err().suggestion, "write 1500 or 1.50");
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn whatever_is_read_is_read_the_same_in_its_standard_spelling(text in ORDER_LIKE) {
        check_standard_spelling(&text);
    }
}

/// A regular expression for a verb followed by pieces of orders.
const ORDER_LIKE: &str = "(build|sell|offer|bid|lift|use|move|wait|)\
    ( |, |:|é| for | Bob| card| Baltic| orange| each| all| hotel\
    | #[0-9]{1,2}| [0-9]{1,4}|,[0-9]{3}|\\PC){0,8}";

fn config() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 2000,
        ..Default::default()
    }
}

fn check_standard_spelling(text: &str) {
    let edition = for_two();
    let position = edition.start();
    if let Ok(order) = edition.read_order(&position, ANN, text) {
        assert_eq!(edition.read_order(&position, ANN, &edition.write_order(&order)), Ok(order));
    }
}
