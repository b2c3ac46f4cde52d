//! The crate's behaviour through its public API. The DATC and the recorded games are in `xtask`.

mod agents;
mod api;
mod boards;
mod commas;
#[cfg(feature = "pictures")]
mod designers;
mod extending;
mod field;
mod fog;
mod fog_law;
mod game;
mod later;
mod legal;
#[cfg(feature = "pictures")]
mod legibility;
#[cfg(feature = "pictures")]
mod maps;
mod memory;
mod messages;
mod moderation;
mod names;
mod noise;
#[cfg(feature = "pictures")]
mod pictures;
mod plans;
mod players;
mod posted_results;
mod records;
mod resolvers;
mod rules;
mod scoring;
mod search;
mod sheets;
mod special_rules;
mod spellings;
mod subsets;
mod talk;
mod transforms;
mod variants;

use boardjudge_diplomacy::{Report, Sheet, Variant};
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn twenty_twenty() -> Variant {
    Variant::built_in("Twenty Twenty").unwrap()
}

/// Classical with some more fields.
#[track_caller]
fn classical_with(fields: &str) -> Variant {
    Variant::from_ron(&format!(r#"(format: 1, name: "Trial", extends: "Classical", {fields})"#))
        .unwrap()
}

/// Judges a sheet whose orders place their own units.
#[track_caller]
fn puzzle(variant: &Variant, sheet: &str) -> Report {
    Sheet::read_inferring_units(variant, sheet).unwrap().judge()
}

/// Each ruling as `order: tags`, with the text in place of an order that was refused.
fn outcomes(report: &Report) -> Vec<String> {
    let line = |ruling: &boardjudge_diplomacy::Ruling| {
        let tags: Vec<_> = ruling.outcome.iter().map(ToString::to_string).collect();
        format!("{}: {}", ruling.order.as_ref().or(ruling.text.as_ref()).unwrap(), tags.join(" "))
    };
    report.rulings().iter().map(line).collect()
}
