//! Snapshots of all that a release promises to keep: the crates' public items, the command's help,
//! and the OpenAPI document.

use std::{env, fs, process::Command};

use anyhow::Result;

use crate::table::Table;
use crate::workspace::{cargo, output, root, snapshot, target};

const CRATES: [&str; 5] = [
    "boardjudge",
    "boardjudge_diplomacy",
    "boardjudge_kernel",
    "boardjudge_monopoly",
    "boardjudge_variants",
];

pub fn run(table: &mut Table) -> Result<()> {
    output(
        cargo()
            .args(["build", "--manifest-path", "xtask/api/Cargo.toml", "--target-dir"])
            .arg(target()),
    )?;
    let tool = target().join("debug/api").with_extension(env::consts::EXE_EXTENSION);
    // This also checks the docs' links.
    output(cargo().args(["doc", "--workspace", "--no-deps"]).env("RUSTDOC", &tool))?;
    for name in CRATES {
        let items = output(Command::new(&tool).arg(target().join(format!("doc/{name}.json"))))?;
        let items = items.replace(&format!("{name}::"), "");
        table.check("the public API", snapshot(&format!("api-{name}"), &items));
    }
    table.check("the public API", snapshot("api-help", &help(&[])?));
    let document = fs::read_to_string(root().join("app/src/serve/api/openapi.json"))?;
    table.check("the public API", snapshot("api-openapi", &document));
    Ok(())
}

/// A command's help, and that of each under it.
fn help(path: &[&str]) -> Result<String> {
    let own = output(Command::new(env::current_exe()?).arg("boardjudge").args(path).arg("--help"))?;
    let listed = own
        .lines()
        .skip_while(|&line| line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let others = names
        .filter(|&name| !matches!(name, "" | "help"))
        .map(|name| help(&[path, &[name]].concat()));
    Ok(format!(
        "$ boardjudge {} --help\n{own}\n{}",
        path.join(" "),
        others.collect::<Result<String>>()?
    ))
}
