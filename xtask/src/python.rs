//! A Python environment of the suites' own, under `target/`, and the Python package's tests in it.

use std::{env, fs, path::PathBuf, process::Command};

use anyhow::{Context, Result};

use crate::table::Table;
use crate::workspace::{Corpus, output, root, target, tool};

/// The package that is run beside us as a black box.
pub const PEER: &str = "diplomacy==1.1.2";

pub fn interpreter() -> Result<PathBuf> {
    let environment = target().join("venv");
    let python = environment.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    if !python.exists() {
        output(
            Command::new(if cfg!(windows) { "python" } else { "python3" })
                .args(["-m", "venv"])
                .arg(&environment),
        )?;
    }
    Ok(python)
}

/// The interpreter, once it has these packages.
pub fn with(packages: &[&str]) -> Result<PathBuf> {
    let python = interpreter()?;
    output(
        Command::new(&python)
            .args(["-m", "pip", "install", "--quiet", "--no-compile"])
            .args(packages),
    )?;
    Ok(python)
}

/// The interpreter, once it has our wheel, built in this Cargo profile.
pub fn with_wheel(profile: &str) -> Result<PathBuf> {
    let requirements = root().join("python/tests/requirements.txt");
    let python = with(&[PEER, "--requirement", &requirements.to_string_lossy()])?;
    let wheels = target().join("wheels");
    _ = fs::remove_dir_all(&wheels);
    let mut maturin =
        tool(python.with_file_name("maturin").with_extension(env::consts::EXE_EXTENSION));
    maturin.args([
        "build",
        "--manifest-path",
        "python/Cargo.toml",
        "--profile",
        profile,
        "--strip",
    ]);
    output(maturin.arg("--interpreter").arg(&python).arg("--out").arg(&wheels))?;
    let wheel = fs::read_dir(&wheels)?.next().context("maturin built no wheel")??.path();
    with(&["--force-reinstall", "--no-deps", &wheel.to_string_lossy()])
}

/// `arguments` are pytest's.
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
