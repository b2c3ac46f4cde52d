//! Snapshots of all that a release promises to keep: the crates' public items, the command's help,
//! and the OpenAPI document. The types of the viewer's page are checked here too.

use std::{env, fs, process::Command};

use anyhow::{Result, ensure};

use crate::table::Table;
use crate::workspace::{cargo, npm, output, root, snapshot, target};

const CRATES: [&str; 7] = [
    "boardjudge",
    "boardjudge_cartography",
    "boardjudge_diplomacy",
    "boardjudge_draw",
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
    let document = format!("{:#}", boardjudge::App::default().openapi());
    table.check("the public API", snapshot("api-openapi", &document));
    table.check("the viewer's types", check_viewer_types());
    Ok(())
}

/// Makes `types.d.ts` from the service's own types. Like a snapshot, it is replaced only with `INSTA_UPDATE=always`.
fn check_viewer_types() -> Result<()> {
    let folder = root().join("app/web");
    let schema = target().join("viewer-schema.json");
    fs::write(&schema, boardjudge::viewer_schema().to_string())?;
    output(npm().args(["install", "--silent"]))?;
    let modules = output(npm().args(["run", "--silent", "types", "--"]).arg(schema))?;
    // Without `export`, the types are known in every script.
    let types = format!(
        "// `cargo xtask api` makes this file from the types in `app/src`.\n\n{}",
        modules.replace("export ", "")
    );
    let path = folder.join("types.d.ts");
    if env::var("INSTA_UPDATE").is_ok_and(|value| value == "always") {
        fs::write(&path, &types)?;
    }
    ensure!(
        fs::read_to_string(&path)? == types,
        "app/web/types.d.ts is out of date; set INSTA_UPDATE=always"
    );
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
