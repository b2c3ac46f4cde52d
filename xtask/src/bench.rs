//! `cargo xtask bench`: installs the peer, and hands over to `benches/diplomacy`.

use std::process::ExitCode;

use anyhow::{Result, bail};

use crate::workspace::{Corpus, cargo, target};

pub fn run(filter: Option<&str>, corpus: &Corpus) -> Result<ExitCode> {
    let python = crate::peer::python()?;
    let mut bench = cargo();
    bench.args(["bench", "--package", "xtask", "--bench", "diplomacy"]);
    bench
        .env("BENCH_PYTHON", python)
        .env("BENCH_OUTPUT", target().join("criterion"))
        .env("BENCH_FILTER", filter.unwrap_or(""));
    match corpus.find("bench/movement-phases.jsonl") {
        Ok(path) => _ = bench.env("BENCH_PHASES", path),
        Err(missing) if corpus.is_required => bail!(missing),
        Err(missing) => eprintln!("skipping workloads A, B and D: each {missing}"),
    }
    Ok(if bench.status()?.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
