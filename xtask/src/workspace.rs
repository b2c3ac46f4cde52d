//! Where things are, and how to run the tools.

use std::path::{Path, PathBuf};
use std::{env, ffi::OsStr, panic, process::Command};

use anyhow::{Context, Result, ensure};

use crate::table::Table;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the workspace")
}

pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

pub fn cargo() -> Command {
    tool(env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// A program that builds something, started in the workspace's root.
pub fn tool(program: impl AsRef<OsStr>) -> Command {
    let mut tool = Command::new(program);
    tool.current_dir(root());
    // `cargo run` describes xtask in these, and build scripts that watch them would run again.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| {
            name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        }) {
            tool.env_remove(name);
        }
    }
    tool
}

/// Runs a command that must succeed, and returns its standard output.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(
        output.status.success(),
        "{command:?} failed:\n{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}

/// Compares a text with `testdata/snapshots/NAME.snap`. On a difference insta prints it, and
/// leaves a `.snap.new` for `cargo insta review`.
pub fn snapshot(name: &str, text: &str) -> Result<(), String> {
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(root().join("testdata/snapshots"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let compare = || settings.bind(|| insta::assert_snapshot!(name, text));
    panic::catch_unwind(panic::AssertUnwindSafe(compare))
        .map_err(|_| format!("the snapshot {name} differs"))
}

/// Other people's recorded games and benchmark positions, which may not be committed.
pub struct Corpus {
    pub folder: PathBuf,
    /// Whether the user named it, so that a missing file is a failure and no mere skip.
    pub is_required: bool,
}

impl Corpus {
    pub fn new(folder: Option<PathBuf>) -> Result<Corpus> {
        let is_required = folder.is_some();
        Ok(Corpus {
            folder: std::path::absolute(folder.unwrap_or(root().join("../shared")))?,
            is_required,
        })
    }

    /// Notes that a suite cannot run.
    pub fn lacks(&self, suite: &str, missing: String, table: &mut Table) {
        if self.is_required {
            table.check(suite, Err(missing))
        } else {
            table.skip(suite, &missing)
        }
    }

    /// A file or folder of the corpus, or what to say of its absence.
    pub fn find(&self, name: &str) -> Result<PathBuf, String> {
        Some(self.folder.join(name))
            .filter(|path| path.exists())
            .ok_or(format!("needs {name} from --corpus"))
    }
}
