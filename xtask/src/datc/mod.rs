//! `cargo xtask datc`: the Diplomacy Adjudicator Test Cases, and further cases in the same form.

mod case;
mod trial;

use anyhow::{Context, Result, ensure};
use boardjudge_diplomacy::{Resolver, Variant};
use rayon::prelude::*;

use self::case::{Case, Meaning, Spelling};
use crate::table::Table;
use crate::workspace::snapshot;

/// Each file, how many ways each of its cases is shuffled, and whether its reports are snapshots.
const FILES: [(&str, u64, bool); 3] =
    [("cases.ron", 24, true), ("field-cases.ron", 24, true), ("crowded-boards.ron.gz", 2, false)];

pub fn run(filter: Option<&str>, trace: bool, table: &mut Table) -> Result<()> {
    let is_wanted = |id: &str| {
        filter.is_none_or(|filter| {
            format!("{id}.").to_lowercase().starts_with(&format!("{}.", filter.to_lowercase()))
        })
    };
    for (file, shuffles, has_snapshots) in FILES {
        let mut cases: Vec<Case> = case::load(file)?;
        cases.retain(|case| is_wanted(&case.id));
        for cases in cases.chunk_by(|a, b| section(a) == section(b)) {
            let section = section(&cases[0]);
            let suite = format!("datc {section}");
            let results: Vec<_> =
                cases.par_iter().map(|case| trial::check(case, shuffles)).collect();
            for result in results {
                table.check(&suite, result);
            }
            for case in cases {
                for alternative in &case.alternatives {
                    table.check("datc alternatives", trial::check_alternative(case, alternative));
                }
            }
            let resolver = if trace { Resolver::Reference } else { Resolver::Iterative };
            if filter.is_some() {
                print!("{}", transcript(cases, resolver));
            } else if has_snapshots {
                let name = format!("datc-{section}");
                table.check("datc snapshots", snapshot(&name, &transcript(cases, resolver)));
            }
        }
    }
    if is_wanted("spellings") {
        for spelling in case::load("order-spellings.ron")? {
            table.check("datc spellings", check_spelling(&spelling));
        }
    }
    ensure!(
        !table.is_empty(),
        "no case has that id; the sections are 6.A to 6.J, field, crowded and spellings"
    );
    Ok(())
}

fn section(case: &Case) -> &str {
    case.id.rsplit_once('.').map_or(&case.id, |(section, _)| section)
}

/// The reports on these cases, without the positions that end them.
fn transcript(cases: &[Case], resolver: Resolver) -> String {
    let mut text = String::new();
    for case in cases {
        text += format!("== {} {}", case.id, case.name).trim_end();
        text.push('\n');
        for report in trial::reports(case, resolver).unwrap_or_default() {
            let report = report.to_string();
            let lines = report.lines().take_while(|line| !line.starts_with("Next phase"));
            text.extend(lines.filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]));
        }
        text.push('\n');
    }
    text
}

fn check_spelling(spelling: &Spelling) -> Result<()> {
    let variant = Variant::classical();
    let setup = case::setup(spelling.phase, &spelling.units, &spelling.centres);
    let position = variant.position(&setup)?;
    let power = variant.power(&spelling.power).context("no such power")?;
    let read = variant.read_order(&position, power, &spelling.text);
    let meaning = match &read {
        Ok(order) => Meaning::Order(variant.map().write_order(*order)),
        Err(diagnostic) => Meaning::Refused(diagnostic.kind),
    };
    let Spelling { text, means, .. } = spelling;
    ensure!(meaning == *means, "{text:?} means {means:?}, but gave {read:?}");
    Ok(())
}
