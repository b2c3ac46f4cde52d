//! A crate outside the workspace that depends on one game alone must work, and stay light.

use std::{collections::BTreeSet, fs};

use anyhow::{Context, Result, ensure};

use crate::table::Table;
use crate::workspace::{cargo, output, root, target};

const MOST_CRATES: usize = 25;

pub fn run(table: &mut Table) {
    for (game, example, expected, other) in [
        ("diplomacy", "first_year", "Next phase: Spring 1902 Movement", "monopoly"),
        ("diplomacy", "game_master", "A MAR S A PAR - BUR [given]", "monopoly"),
        ("monopoly", "own_agent", "is bankrupt", "diplomacy"),
    ] {
        let result = check(game, example, expected, other).context(game);
        table.check("a crate that depends on one game", result);
    }
}

/// Runs a game's example as such a crate. It must print `expected`, and not build the `other` game.
fn check(game: &str, example: &str, expected: &str, other: &str) -> Result<()> {
    let folder = target().join("dependent");
    fs::create_dir_all(folder.join("src"))?;
    let manifest = format!(
        "[package]\nname = \"dependent\"\nedition = \"2024\"\n\n[workspace]\n\n\
         [dependencies]\nboardjudge-{game} = {{ path = {:?} }}\n",
        root().join(game),
    );
    fs::write(folder.join("Cargo.toml"), manifest)?;
    fs::copy(root().join("Cargo.lock"), folder.join("Cargo.lock"))?;
    let source = fs::read(root().join(format!("{game}/examples/{example}.rs")))?;
    fs::write(folder.join("src/main.rs"), source)?;
    let run = |args: &[&str]| {
        output(cargo().current_dir(&folder).env_remove("CARGO_TARGET_DIR").args(args))
    };

    let printed = run(&["run", "--quiet"])?;
    ensure!(printed.contains(expected), "the game was not played:\n{printed}");

    let tree = run(&["tree", "--edges", "normal,build", "--prefix", "none"])?;
    let features = run(&["tree", "--edges", "features"])?;
    ensure!(
        !features.contains(&format!("boardjudge-{other}"))
            && !features.contains(&format!("\"{other}\"")),
        "it builds {other}:\n{features}"
    );
    ensure!(
        !features.contains("\"maps\"") && !features.contains("boardjudge-cartography"),
        "it builds the maps:\n{features}"
    );
    let crates: BTreeSet<Vec<_>> =
        tree.lines().skip(1).map(|line| line.split(' ').take(2).collect()).collect();
    let count = crates.len();
    ensure!(
        count <= MOST_CRATES,
        "it pulls in {count} crates, and may have {MOST_CRATES}:\n{tree}"
    );
    Ok(())
}
