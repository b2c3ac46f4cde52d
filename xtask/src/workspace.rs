//! Where things are, and how to run the tools.

use std::path::{Path, PathBuf};
use std::{env, ffi::OsStr, fs, panic, process::Command};

use anyhow::{Context, Result, anyhow, ensure};

use crate::table::Table;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the workspace")
}

pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// The name and path of everything in a folder, sorted.
pub fn entries(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        entries.push((entry.file_name().to_string_lossy().into_owned(), entry.path()));
    }
    entries.sort();
    Ok(entries)
}

/// A file's name without any of its extensions.
pub fn stem(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

pub fn cargo() -> Command {
    tool(env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// A program that builds something, started in the workspace's root.
pub fn tool(program: impl AsRef<OsStr>) -> Command {
    let mut tool = Command::new(program);
    tool.current_dir(root());
    // `cargo run` sets these variables for xtask. Build scripts that watch them would run again.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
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
pub fn snapshot(name: &str, text: &str) -> Result<()> {
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(root().join("testdata/snapshots"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let compare = || settings.bind(|| insta::assert_snapshot!(name, text));
    panic::catch_unwind(panic::AssertUnwindSafe(compare))
        .map_err(|_| anyhow!("the snapshot {name} differs"))
}

/// Other people's recorded games and benchmark positions, which may not be committed.
pub struct Corpus {
    pub folder: PathBuf,
    /// Whether the user named it, so that a missing file is a failure and not a skip.
    pub is_required: bool,
}

impl Corpus {
    pub fn new(folder: Option<PathBuf>) -> Result<Corpus> {
        let is_required = folder.is_some();
        let folder = std::path::absolute(folder.unwrap_or(root().join("../shared")))?;
        Ok(Corpus { folder, is_required })
    }

    /// Records that a suite cannot run: as a failure if the corpus is required, or else as a skip.
    pub fn skip_or_fail(&self, suite: &str, why: &str, table: &mut Table) {
        if self.is_required {
            table.check_that(suite, false, why);
        } else {
            table.skip(suite, why);
        }
    }

    /// The path of a file or folder that a suite needs. If it is missing, the table says so.
    pub fn find(&self, name: &str, suite: &str, table: &mut Table) -> Option<PathBuf> {
        let path = self.folder.join(name);
        if !path.exists() {
            self.skip_or_fail(suite, &format!("needs {name} from --corpus"), table);
            return None;
        }
        Some(path)
    }
}

/// npm, in the viewer's folder.
pub fn npm() -> Command {
    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    npm.current_dir(root().join("app/web"));
    npm
}
