//! A Python environment of the suites' own, under `target/`.

use std::{path::PathBuf, process::Command};

use anyhow::Result;

use crate::workspace::{output, target};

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
