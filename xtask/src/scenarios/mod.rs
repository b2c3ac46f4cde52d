//! `cargo xtask scenarios`: Monopoly's rules, the course's cases and games, and landing frequencies.

mod course_cases;
mod course_games;
mod landings;
mod scripted_agent;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use boardjudge_monopoly::{Edition, Scenario};

use crate::table::Table;
use crate::workspace::{Corpus, entries, root, snapshot, stem};

/// A filter picks the scenarios whose names or file names contain it, and prints their transcripts.
pub fn run(filter: Option<&str>, corpus: &Corpus, table: &mut Table) -> Result<()> {
    let is_wanted = |name: &str| filter.is_none_or(|filter| name.contains(filter));
    for (file, path) in entries(&root().join("testdata/scenarios"))? {
        let text = fs::read_to_string(&path)?;
        if Edition::is_edition_file(&text) {
            continue;
        }
        let stem = stem(&file);
        let mut transcripts = Vec::new();
        for scenario in Scenario::read_all(&text).context(file.clone())? {
            if !is_wanted(stem) && !is_wanted(scenario.name()) {
                continue;
            }
            let name = format!("{stem}, {}", scenario.name());
            let edition = edition_of(&scenario, &path).context(name.clone())?;
            let trial = scenario.run(&edition, Vec::new()).context(name.clone())?;
            let why = format!("{name}: {}", trial.failures.join("; "));
            table.check_that("Monopoly scenarios", trial.failures.is_empty(), why);
            transcripts.push(trial.transcript);
        }
        show_or_compare(filter, stem, &transcripts, table);
    }
    let transcripts = course_cases::run(filter, table)?;
    show_or_compare(filter, "course", &transcripts, table);
    match filter {
        Some(filter) => ensure!(!table.is_empty(), "no scenario's name contains {filter:?}"),
        None => {
            course_games::run(corpus, table)?;
            landings::run(table)?;
        }
    }
    Ok(())
}

/// A built-in edition, or else a file beside the scenario's.
fn edition_of(scenario: &Scenario, path: &Path) -> Result<Edition> {
    if Edition::built_in(scenario.edition_name()).is_some() {
        return Ok(scenario.edition()?);
    }
    let text = fs::read_to_string(path.with_file_name(scenario.edition_name()))?;
    Ok(scenario.adapt(&Edition::from_ron(&text)?)?)
}

fn show_or_compare(filter: Option<&str>, name: &str, transcripts: &[String], table: &mut Table) {
    if filter.is_some() {
        for transcript in transcripts {
            println!("{transcript}");
        }
    } else {
        let result = snapshot(&format!("scenarios-{name}"), &transcripts.join("\n"));
        table.check("Monopoly transcripts", result);
    }
}
