//! `cargo xtask bench` and `cargo xtask counts`: builds what they need, and hands over to `benches/speed`.

use std::process::{Command, ExitCode};

use anyhow::{Result, bail, ensure};

use crate::workspace::{Corpus, cargo, output, root, target};

pub fn time(filter: Option<&str>, corpus: &Corpus) -> Result<ExitCode> {
    let parts = Vec::from_iter(filter.iter().flat_map(|it| it.split(',')));
    if parts.is_empty() || parts.contains(&"python") {
        let mut speed = Command::new(crate::python::with_wheel("release")?);
        ensure!(
            speed.arg(root().join("xtask/benches/python/speed.py")).status()?.success(),
            "the Python benchmarks failed"
        );
    }
    if parts == ["python"] {
        return Ok(ExitCode::SUCCESS);
    }

    let (rival, suffix) = (target().join("rival"), std::env::consts::EXE_SUFFIX);
    output(
        cargo()
            .args([
                "build",
                "--release",
                "--manifest-path",
                "xtask/benches/rival/Cargo.toml",
                "--target-dir",
            ])
            .arg(&rival),
    )?;
    output(cargo().args(["build", "--release", "--package", "boardjudge"]))?;

    let mut bench = cargo();
    bench
        .env("BENCH_PYTHON", crate::python::with(&[crate::python::PEER])?)
        .env("BENCH_RIVAL", rival.join(format!("release/rival{suffix}")))
        .env("BENCH_PROGRAM", target().join(format!("release/boardjudge{suffix}")))
        .env("BENCH_OUTPUT", target().join("criterion"))
        .env("BENCH_FILTER", filter.unwrap_or(""));
    provide(
        &mut bench,
        corpus,
        "BENCH_GAMES",
        "corpus/saved-games/droidippy.jsonl.gz",
        "the replay",
    )?;
    provide(
        &mut bench,
        corpus,
        "BENCH_EXCHANGES",
        "godip/http/post-classical.jsonl.gz",
        "the service",
    )?;
    run(bench, corpus)
}

pub fn count(accept: bool, corpus: &Corpus) -> Result<ExitCode> {
    let mut bench = cargo();
    bench.env("BENCH_TASK", if accept { "accept" } else { "check" });
    run(bench, corpus)
}

fn run(mut bench: Command, corpus: &Corpus) -> Result<ExitCode> {
    provide(
        &mut bench,
        corpus,
        "BENCH_PHASES",
        "bench/movement-phases.jsonl",
        "workloads A, B, D and E2",
    )?;
    let status = bench.args(["bench", "--package", "benches", "--bench", "speed"]).status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn provide(
    bench: &mut Command,
    corpus: &Corpus,
    variable: &str,
    file: &str,
    users: &str,
) -> Result<()> {
    match corpus.find(file) {
        Ok(path) => _ = bench.env(variable, path),
        Err(missing) if corpus.is_required => bail!(missing),
        Err(missing) => eprintln!("skipping {users}: that {missing}"),
    }
    Ok(())
}
