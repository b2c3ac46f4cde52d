//! A crate outside the workspace that depends on `boardjudge-diplomacy` alone must work, and stay light.

use std::{collections::BTreeSet, fs};

use anyhow::{Result, ensure};

use crate::workspace::{cargo, output, root, target};

const MOST_CRATES: usize = 25;

pub fn check() -> Result<()> {
    let folder = target().join("dependent");
    fs::create_dir_all(folder.join("src"))?;
    let manifest = format!(
        "[package]\nname = \"dependent\"\nedition = \"2024\"\n\n[workspace]\n\n\
         [dependencies]\nboardjudge-diplomacy = {{ path = {:?} }}\n",
        root().join("diplomacy"),
    );
    fs::write(folder.join("Cargo.toml"), manifest)?;
    fs::copy(root().join("Cargo.lock"), folder.join("Cargo.lock"))?;
    fs::copy(root().join("diplomacy/examples/first_year.rs"), folder.join("src/main.rs"))?;
    let run = |args: &[&str]| {
        output(cargo().current_dir(&folder).env_remove("CARGO_TARGET_DIR").args(args))
    };

    let printed = run(&["run", "--quiet"])?;
    ensure!(
        printed.contains("Next phase: Spring 1902 Movement"),
        "the year was not played:\n{printed}"
    );

    let tree = run(&["tree", "--edges", "normal,build", "--prefix", "none"])?;
    let crates: BTreeSet<Vec<_>> =
        tree.lines().skip(1).map(|line| line.split(' ').take(2).collect()).collect();
    ensure!(
        crates.len() <= MOST_CRATES,
        "it pulls in {} crates, and may have {MOST_CRATES}:\n{tree}",
        crates.len()
    );
    Ok(())
}
