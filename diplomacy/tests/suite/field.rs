//! The sheets of `testdata/field-sheets.json`, which are modelled on real posts and mails.

use std::collections::{BTreeMap, BTreeSet};

use boardjudge_diplomacy::{Report, Sheet, Variant};
use serde::Deserialize;

type ByPower = BTreeMap<String, BTreeSet<String>>;

#[derive(Deserialize)]
struct Case {
    id: String,
    text: String,
    #[serde(default)]
    args: Vec<String>,
    expect: Expected,
}

#[derive(Deserialize)]
struct Expected {
    orders: ByPower,
    phase: Option<String>,
    units: Option<ByPower>,
    dislodged: Option<ByPower>,
    #[serde(default)]
    centres_include: ByPower,
}

fn by_power(pairs: impl Iterator<Item = (String, String)>) -> ByPower {
    let mut lists = ByPower::new();
    for (power, item) in pairs {
        lists.entry(power).or_default().insert(item);
    }
    lists
}

fn check(report: &Report, Case { id, expect, .. }: Case) {
    let variant = report.variant();
    let given = report.rulings().iter().filter(|ruling| ruling.text.is_some());
    let followed = given.filter_map(|ruling| Some((ruling.power.clone(), ruling.order.clone()?)));
    assert_eq!(by_power(followed.filter(|it| !it.1.ends_with(" H"))), expect.orders, "{id}");
    if let Some(phase) = expect.phase {
        assert_eq!(report.before().phase().code(), phase, "{id}");
    }
    let named = |(power, unit)| (variant.power_code(power), variant.map().write_unit(unit));
    if let Some(units) = expect.units {
        assert_eq!(by_power(report.after().units().map(named)), units, "{id}");
    }
    if let Some(units) = expect.dislodged {
        assert_eq!(by_power(report.after().dislodged().map(named)), units, "{id}");
    }
    for (power, centres) in expect.centres_include {
        for centre in centres {
            let owner = report.after().owner(variant.map().province(&centre).unwrap());
            assert_eq!(owner, variant.power(&power), "{id}");
        }
    }
}

#[test]
fn every_sheet_gives_the_orders_that_its_writer_meant() {
    let text = include_str!("../../../testdata/field-sheets.json");
    let cases: Vec<Case> = serde_json::from_str(text).unwrap();
    assert_eq!(cases.len(), 40);
    for case in cases {
        let read = if case.args.is_empty() { Sheet::read } else { Sheet::read_inferring_units };
        let sheet = read(&Variant::classical(), &case.text);
        check(&sheet.unwrap_or_else(|error| panic!("{}: {error}", case.id)).judge(), case);
    }
}
