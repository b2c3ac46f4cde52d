//! `cargo xtask vdiplomacy`: the variants of vDiplomacy must have that site's boards, and its games
//! must come out the same.

mod boards;
mod games;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use boardjudge_diplomacy::{Rulebook, Variant};

use crate::table::Table;
use crate::workspace::{Corpus, entries, root, stem};

/// The site's variants whose games we cannot play. Our Colonial is webDiplomacy's, and ClassicVS is
/// Classical with some of its powers.
const NOT_BUILT_IN: [&str; 5] = ["ClassicVS", "Colonial", "GobbleEarth", "GreekDip", "Pirates"];
const BUILT_IN: usize = 135;

pub fn run(filter: Option<&str>, corpus: &Corpus, table: &mut Table) -> Result<()> {
    let is_wanted = |name: &str| {
        filter.is_none_or(|filter| name.contains(filter)) && !NOT_BUILT_IN.contains(&stem(name))
    };
    check_games(
        "vDiplomacy's games, a selection",
        &root().join("testdata/vdiplomacy"),
        &is_wanted,
        table,
    )?;
    let suite = "vDiplomacy's games";
    if let Some(folder) = corpus.find("vdiplomacy", suite, table) {
        let count = check_games(suite, &folder.join("games"), &is_wanted, table)?;
        if filter.is_none() {
            table.check_that(suite, count == BUILT_IN, format!("{count} variants were tried"));
        }
        for (name, path) in entries(&folder.join("variants"))? {
            if is_wanted(&name) {
                let result = variant(stem(&name)).and_then(|it| boards::check(&it, &path));
                table.check("vDiplomacy's boards", result.context(name));
            }
        }
    }
    ensure!(!table.is_empty(), "no variant has that in its name");
    Ok(())
}

/// Checks each file of a folder, and returns how many there were.
fn check_games(
    suite: &str,
    folder: &Path,
    is_wanted: &dyn Fn(&str) -> bool,
    table: &mut Table,
) -> Result<usize> {
    let mut compared = games::Compared::default();
    let mut files = entries(folder)?;
    files.retain(|(name, _)| is_wanted(name));
    for (name, path) in &files {
        match variant(stem(name)).and_then(|it| games::check_file(&it, path, &mut compared)) {
            Ok(results) => {
                for result in results {
                    table.check(suite, result);
                }
            }
            Err(error) => table.check(suite, Err(error)),
        }
    }
    if !files.is_empty() {
        table.row(suite).note = compared.to_string();
    }
    Ok(files.len())
}

fn variant(name: &str) -> Result<Variant> {
    let name = format!("vdip-{name}");
    let variant = Variant::built_in(&name).with_context(|| format!("{name} is not built in"))?;
    Ok(variant.with_rulebook(Rulebook::VDIPLOMACY))
}
