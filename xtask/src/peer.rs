//! The Python package `diplomacy`, which is run beside us as a black box.

use std::{path::PathBuf, process::Command};

use anyhow::Result;

use crate::workspace::{output, target};

const PACKAGE: &str = "diplomacy==1.1.2";

/// An interpreter that has the package, which is installed under `target/` if need be.
pub fn python() -> Result<PathBuf> {
    let environment = target().join("peer");
    let python = environment.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    if !python.exists() {
        output(
            Command::new(if cfg!(windows) { "python" } else { "python3" })
                .args(["-m", "venv"])
                .arg(&environment),
        )?;
    }
    output(Command::new(&python).args(["-m", "pip", "install", "--quiet", PACKAGE]))?;
    Ok(python)
}
