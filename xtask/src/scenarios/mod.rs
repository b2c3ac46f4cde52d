//! `cargo xtask scenarios`: Monopoly's rules, the course's cases and games, and landing frequencies.

mod course_cases;
mod course_games;
mod landings;
mod puppet;

use std::{fs, path::PathBuf};

use anyhow::{Context, Result, ensure};
use boardjudge_monopoly::Scenario;

use crate::table::Table;
use crate::workspace::{Corpus, root, snapshot};

/// With a filter, only the scenarios whose names or files' names contain it, and their transcripts
/// are shown.
pub fn run(filter: Option<&str>, corpus: &Corpus, table: &mut Table) -> Result<()> {
    let mut files: Vec<PathBuf> = fs::read_dir(root().join("testdata/scenarios"))?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<_>>()?;
    files.sort();
    for file in files {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let scenarios = Scenario::read_all(&fs::read_to_string(&file)?)
            .with_context(|| file.display().to_string())?;
        let mut transcripts = Vec::new();
        for scenario in scenarios.iter().filter(|scenario| {
            filter.is_none_or(|filter| stem.contains(filter) || scenario.name().contains(filter))
        }) {
            let name = format!("{stem}, {}", scenario.name());
            let trial = scenario
                .edition()
                .and_then(|edition| scenario.run(&edition, Vec::new()))
                .context(name.clone())?;
            let failures = Some(trial.failures.join("; ")).filter(|failures| !failures.is_empty());
            table.check(
                "Monopoly scenarios",
                failures.map_or(Ok(()), |failures| Err(format!("{name}: {failures}"))),
            );
            transcripts.push(trial.transcript);
        }
        show_or_compare(filter, &stem, &transcripts, table);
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

fn show_or_compare(filter: Option<&str>, name: &str, transcripts: &[String], table: &mut Table) {
    match filter {
        Some(_) => transcripts.iter().for_each(|transcript| println!("{transcript}")),
        None => table.check(
            "Monopoly transcripts",
            snapshot(&format!("scenarios-{name}"), &transcripts.join("\n")),
        ),
    }
}
