//! The suites' virtual environment for Python, under `target/`, and the Python package's tests.

use std::{env, fs, path::PathBuf, process::Command};

use anyhow::{Context, Result};

use crate::table::Table;
use crate::workspace::{Corpus, output, root, target, tool};

/// The Python package that boardjudge is compared with.
pub const PEER: &str = "diplomacy==1.1.2";

pub fn interpreter() -> Result<PathBuf> {
    let environment = target().join("venv");
    let python = environment.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    if !python.exists() {
        let system_python = if cfg!(windows) { "python" } else { "python3" };
        output(Command::new(system_python).args(["-m", "venv"]).arg(&environment))?;
    }
    Ok(python)
}

/// Installs these packages, and returns the interpreter.
pub fn with(packages: &[&str]) -> Result<PathBuf> {
    let python = interpreter()?;
    let install = ["-m", "pip", "install", "--quiet", "--no-compile"];
    output(Command::new(&python).args(install).args(packages))?;
    Ok(python)
}

/// Builds our wheel in this Cargo profile, installs it, and returns the interpreter.
pub fn with_wheel(profile: &str) -> Result<PathBuf> {
    let requirements = root().join("python/tests/requirements.txt");
    let python = with(&[PEER, "--requirement", &requirements.to_string_lossy()])?;
    let wheels = target().join("wheels");
    _ = fs::remove_dir_all(&wheels);
    let mut maturin =
        tool(python.with_file_name("maturin").with_extension(env::consts::EXE_EXTENSION));
    maturin.args(["build", "--manifest-path=python/Cargo.toml", "--profile", profile, "--strip"]);
    output(maturin.arg("--interpreter").arg(&python).arg("--out").arg(&wheels))?;
    let wheel = fs::read_dir(&wheels)?.next().context("maturin built no wheel")??.path();
    with(&["--force-reinstall", "--no-deps", &wheel.to_string_lossy()])
}

/// Runs pytest with these extra arguments.
pub fn run(arguments: &[String], corpus: &Corpus, table: &mut Table) -> Result<()> {
    let mut pytest = Command::new(with_wheel("dev")?);
    // Run from the tests' own folder, so that the wheel is imported and not the source.
    pytest
        .current_dir(root().join("python/tests"))
        .args(["-m", "pytest", "-q", "-rs", "-n2"])
        .args(arguments);
    if corpus.is_required {
        pytest.arg(format!("--corpus={}", corpus.folder.display()));
    }
    table.ran("the Python package", pytest.status()?);
    Ok(())
}
