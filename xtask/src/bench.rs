//! `cargo xtask bench` and `cargo xtask counts`: builds what they need, and hands over to `benches/speed`.

use std::env::consts::EXE_SUFFIX;
use std::process::{Command, ExitCode};

use anyhow::{Result, ensure};

use crate::python;
use crate::workspace::{Corpus, cargo, output, root, target};

/// A file of the corpus: the variable that passes it on, its name, and the workloads that need it.
type Input = [&'static str; 3];

const PHASES: Input = ["BENCH_PHASES", "bench/movement-phases.jsonl", "workloads A, B, D and E2"];
const GAMES: Input = ["BENCH_GAMES", "corpus/saved-games/droidippy.jsonl.gz", "the replay"];
const EXCHANGES: Input = ["BENCH_EXCHANGES", "godip/http/post-classical.jsonl.gz", "the service"];

pub fn time(filter: Option<&str>, corpus: &Corpus) -> Result<ExitCode> {
    if filter.is_none_or(|filter| filter.split(',').any(|part| part == "python")) {
        let script = root().join("xtask/benches/python/speed.py");
        let status = Command::new(python::with_wheel("release")?).arg(script).status()?;
        ensure!(status.success(), "the Python benchmarks failed");
    }
    if filter == Some("python") {
        return Ok(ExitCode::SUCCESS);
    }

    let rival = target().join("rival");
    let build_rival = "build --release --manifest-path xtask/benches/rival/Cargo.toml --target-dir";
    output(cargo().args(build_rival.split(' ')).arg(&rival))?;
    output(cargo().args(["build", "--release", "--package", "boardjudge"]))?;

    let mut bench = cargo();
    bench
        .env("BENCH_PYTHON", python::with(&[python::PEER])?)
        .env("BENCH_RIVAL", rival.join(format!("release/rival{EXE_SUFFIX}")))
        .env("BENCH_PROGRAM", target().join(format!("release/boardjudge{EXE_SUFFIX}")))
        .env("BENCH_OUTPUT", target().join("criterion"))
        .env("BENCH_FILTER", filter.unwrap_or(""));
    run(bench, &[GAMES, EXCHANGES, PHASES], corpus)
}

pub fn count(accept: bool, corpus: &Corpus) -> Result<ExitCode> {
    let mut bench = cargo();
    bench.env("BENCH_TASK", if accept { "accept" } else { "check" });
    run(bench, &[PHASES], corpus)
}

fn run(mut bench: Command, inputs: &[Input], corpus: &Corpus) -> Result<ExitCode> {
    for [variable, file, workloads] in inputs {
        let path = corpus.folder.join(file);
        if path.exists() {
            bench.env(variable, path);
        } else {
            ensure!(!corpus.is_required, "needs {file} from --corpus");
            eprintln!("skipping {workloads}: that needs {file} from --corpus");
        }
    }
    let status = bench.args(["bench", "--package", "benches", "--bench", "speed"]).status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
