//! `cargo xtask bench`, `counts` and `tune`: builds what they need, and hands over to `benches`.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};

use crate::python;
use crate::workspace::{Corpus, cargo, output, root, target, tool};

/// A file of the corpus: the variable that passes it on, its name, and the workloads that need it.
type Input = [&'static str; 3];

const PHASES: Input =
    ["BENCH_PHASES", "bench/movement-phases.jsonl", "workloads A, B, D, E2 and G"];
const GAMES: Input = ["BENCH_GAMES", "corpus/saved-games/droidippy.jsonl.gz", "the recorded games"];
const EXCHANGES: Input = ["BENCH_EXCHANGES", "godip/http/post-classical.jsonl.gz", "the service"];

/// The release whose agents are the opponents to beat.
const FIRST_RELEASE: &str = "5786464";

pub fn time(filter: Option<&str>, corpus: &Corpus) -> Result<ExitCode> {
    let wants = |is_wanted: fn(&str) -> bool| {
        filter.is_none_or(|filter| filter.to_lowercase().split(',').any(is_wanted))
    };
    if wants(|part| part == "python") {
        let script = root().join("xtask/benches/python/speed.py");
        let mut python = Command::new(python::with_wheel("release")?);
        name_inputs(&mut python, &[GAMES], corpus)?;
        ensure!(python.arg(script).status()?.success(), "the Python benchmarks failed");
    }
    if filter == Some("python") {
        return Ok(ExitCode::SUCCESS);
    }

    let mut bench = cargo();
    bench
        .env("BENCH_PROGRAM", target().join(format!("release/boardjudge{EXE_SUFFIX}")))
        .env("BENCH_OUTPUT", target().join("criterion"))
        .env("BENCH_FILTER", filter.unwrap_or(""));
    if wants(|part| !matches!(part, "g" | "strength" | "opponent" | "monopoly" | "python")) {
        let rival = target().join("rival");
        let build = "build --release --manifest-path xtask/benches/rival/Cargo.toml --target-dir";
        output(cargo().args(build.split(' ')).arg(&rival))?;
        output(cargo().args(["build", "--release", "--package", "boardjudge"]))?;
        bench
            .env("BENCH_PYTHON", python::with(&[python::PEER])?)
            .env("BENCH_RIVAL", rival.join(format!("release/rival{EXE_SUFFIX}")));
    }
    if wants(|part| part == "strength") {
        bench.env("BENCH_RELEASE_SEARCH", build_in_release("diplomacy", "release_search")?);
    }
    if wants(|part| part == "opponent") {
        bench.env("BENCH_RELEASE_GREEDY", build_in_release("monopoly", "release_greedy")?);
    }
    run(bench, &[GAMES, EXCHANGES, PHASES], corpus)
}

/// Builds a program of `benches/` as an example of one game, among the sources of the first release.
fn build_in_release(game: &str, name: &str) -> Result<PathBuf> {
    let sources = target().join("first-release");
    if !sources.join("Cargo.toml").exists() {
        let archive = target().join("first-release.tar");
        output(tool("git").args(["archive", FIRST_RELEASE, "--output"]).arg(&archive)).context(
            "the agents' strength is measured against a commit in the project's history",
        )?;
        fs::create_dir_all(&sources)?;
        output(tool("tar").arg("-xf").arg(archive).arg("-C").arg(&sources))?;
    }
    let examples = sources.join(game).join("examples");
    fs::create_dir_all(&examples)?;
    fs::copy(root().join(format!("xtask/benches/{name}.rs")), examples.join(format!("{name}.rs")))?;
    let build =
        format!("build --release --package boardjudge-{game} --example {name} --target-dir target");
    output(cargo().current_dir(&sources).args(build.split(' ')))?;
    Ok(sources.join(format!("target/release/examples/{name}{EXE_SUFFIX}")))
}

pub fn tune() -> Result<ExitCode> {
    let weights = root().join("diplomacy/src/agents/forecast/network.txt");
    let run = "run --release --package benches --example tune --";
    let status = cargo().args(run.split(' ')).arg(weights).status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

pub fn count(accept: bool, corpus: &Corpus) -> Result<ExitCode> {
    let mut bench = cargo();
    bench.env("BENCH_TASK", if accept { "accept" } else { "check" });
    run(bench, &[PHASES], corpus)
}

/// Tells a benchmark where its outside data is.
fn name_inputs(bench: &mut Command, inputs: &[Input], corpus: &Corpus) -> Result<()> {
    for [variable, file, workloads] in inputs {
        let path = corpus.folder.join(file);
        if path.exists() {
            bench.env(variable, path);
        } else {
            ensure!(!corpus.is_required, "needs {file} from --corpus");
            eprintln!("skipping {workloads}: that needs {file} from --corpus");
        }
    }
    Ok(())
}

fn run(mut bench: Command, inputs: &[Input], corpus: &Corpus) -> Result<ExitCode> {
    name_inputs(&mut bench, inputs, corpus)?;
    let status = bench.args(["bench", "--package", "benches", "--bench", "speed"]).status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
