//! Whole runs of the command. Commands that are compared run alternately, and the fastest run of
//! each counts.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use boardjudge_diplomacy::Variant;
use serde_json::Value;

use crate::harness::{Harness, Row};

pub struct Run {
    pub wall: f64,
    pub cpu: f64,
    out: String,
}

/// The CPU time of all the child processes that have ended so far.
#[cfg(unix)]
fn cpu_seconds() -> Result<f64> {
    use nix::sys::{resource, time::TimeValLike};
    let usage = resource::getrusage(resource::UsageWho::RUSAGE_CHILDREN)?;
    Ok((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6)
}

#[cfg(not(unix))]
fn cpu_seconds() -> Result<f64> {
    Ok(f64::NAN)
}

pub fn best<const N: usize>(rounds: usize, mut commands: [&mut Command; N]) -> Result<[Run; N]> {
    let mut best = [(); N].map(|()| Run { wall: f64::MAX, cpu: f64::MAX, out: String::new() });
    for _ in 0..rounds {
        for (command, best) in commands.iter_mut().zip(&mut best) {
            let cpu = cpu_seconds()?;
            let start = Instant::now();
            let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
            best.wall = best.wall.min(start.elapsed().as_secs_f64());
            best.cpu = best.cpu.min(cpu_seconds()? - cpu);
            let errors = String::from_utf8_lossy(&output.stderr);
            ensure!(output.status.success(), "{command:?} failed: {errors}");
            best.out = String::from_utf8(output.stdout)?;
        }
    }
    Ok(best)
}

pub fn replay(harness: &Harness, file: &Path) -> Result<Row> {
    let mut gzip = Command::new("gzip");
    gzip.arg("-dc").arg(file).stdout(Stdio::null());
    let [ours, gzip] =
        best(5, [harness.command("replay --rules godip --json").arg(file), &mut gzip])?;
    let found: Value = ours.out.parse()?;
    ensure!(found["mismatches"] == Value::Array(Vec::new()), "the replay has mismatches");
    let check = format!("{} phases, no mismatch", found["phases"]);
    Ok(Row::against("replay, CPU", ours.cpu, "gzip -dc", gzip.cpu, check).at_most(2.0, 1.2))
}

/// Compares two threads with one, and one with workload C, which takes `playout` seconds a phase.
pub fn tournament(harness: &Harness, playout: f64) -> Result<[Row; 2]> {
    let tournament = "tournament --variant classical --agent random --max-years 10 --games 10000";
    let line = |threads| harness.command(&format!("{tournament} --json --threads {threads}"));
    let [one, two] = best(7, [&mut line(1), &mut line(2)])?;
    ensure!(one.out == two.out, "the threads change the tournament");
    let phases = one.out.parse::<Value>()?["turns"].as_f64().context("no turns")?;
    let check = "the same output".into();
    let threads = Row::faster("tournament, 2 threads", two.wall, "1 thread", one.wall, check);
    let check = format!("{phases} phases");
    let phase = Row::against("tournament, a phase", one.wall / phases, "C", playout, check);
    Ok([threads.at_least(1.8, 1.8), phase.at_most(1.5, 1.5)])
}

pub fn adjudicate(harness: &Harness) -> Result<Row> {
    let sheet = concat!(env!("CARGO_MANIFEST_DIR"), "/../../testdata/examples/spring-1902.txt");
    let [ours, start] =
        best(300, [harness.command("adjudicate").arg(sheet), &mut harness.command("--version")])?;
    ensure!(ours.out.contains("Next phase: Spring 1902 Retreat"), "the sheet was not judged");
    Ok(Row::against("adjudicate", ours.wall, "--version", start.wall, "the sheet is judged".into())
        .at_most(2.0, 2.0))
}

/// The file of a variant that nobody can win.
pub fn endless_variant(harness: &Harness) -> Result<PathBuf> {
    let variant = harness.scratch("endless.ron")?;
    let text = r#"(format: 1, name: "Endless", extends: "Classical", victory: (centres: 35))"#;
    std::fs::write(&variant, text)?;
    Ok(variant)
}

/// Opening a game of 100 phases and one of 1,000.
pub fn long_games(harness: &Harness) -> Result<[Row; 2]> {
    let variant = endless_variant(harness)?;
    let files = [harness.scratch("100.json")?, harness.scratch("1000.json")?];
    for (file, phases) in files.iter().zip([100, 1000]) {
        let mut play =
            harness.command(&format!("play --agent random --seed 1 --max-turns {phases}"));
        best(1, [play.arg("--variant").arg(&variant).arg("--out").arg(file)])?;
    }
    let show = || harness.command("show --json");
    let [short, long, start] = best(
        100,
        [show().arg(&files[0]), show().arg(&files[1]), &mut harness.command("--version")],
    )?;
    let steps = |run: &Run| {
        run.out.parse::<Value>().map(|shown| format!("{} steps", shown["status"]["steps"]))
    };
    Ok([
        Row::against("show, 100 phases", short.wall, "--version", start.wall, steps(&short)?),
        Row::against("show, 1000 phases", long.wall, "100 phases", short.wall, steps(&long)?)
            .at_most(10.0, 10.0),
    ])
}

/// Rendering each built-in variant as SVG, beside Classical. The rows are the median, the ninth
/// decile and the slowest.
pub fn stored_maps(harness: &Harness) -> Result<Vec<Row>> {
    let render = |name: &str| {
        let mut command = harness.command("render --start --variant");
        command.arg(name);
        command
    };
    let mut times = Vec::new();
    for variant in Variant::built_ins() {
        let [ours, classical] = best(9, [&mut render(variant.name()), &mut render("classical")])?;
        let markers = ours.out.matches("Center\"").count();
        ensure!(markers == variant.map().locations().count(), "{} is not whole", variant.name());
        times.push((ours.wall, classical.wall, variant));
    }
    times.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
    let within = times.iter().filter(|(ours, classical, _)| *ours <= 2.0 * classical).count();
    let row = |(rank, index): (&str, usize)| {
        let (ours, classical, variant) = &times[index];
        let check = format!("{}; {within} of {} are within twice", variant.name(), times.len());
        Row::against(&format!("render, {rank}"), *ours, "classical", *classical, check)
            .at_most(2.0, 2.0)
    };
    let count = times.len();
    Ok([("median", count / 2), ("ninth decile", count * 9 / 10), ("slowest", count - 1)]
        .map(row)
        .into())
}

/// Drawing a designer's map: a built-in board, with other impassable areas so that its map is not stored.
pub fn new_maps(harness: &Harness) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for name in ["Classical", "Twenty Twenty", "Known World 901"] {
        let file = harness.scratch("new-map.ron")?;
        let text = format!(
            r#"(format: 1, name: "New", extends: "{name}", impassable: [[(8.2, 46.8)], [(0, -89)]])"#
        );
        std::fs::write(&file, text)?;
        let [new, stored] = best(
            3,
            [
                harness.command("variant check --json").arg(&file),
                harness.command("render --variant").arg(name),
            ],
        )?;
        let map = &new.out.parse::<Value>()?["map"];
        ensure!(map.is_object(), "no map was drawn");
        let check = format!("{} of {} borders touch", map["touching"], map["borders"]);
        rows.push(Row::against(
            &format!("a new map of {name}"),
            new.wall,
            "stored",
            stored.wall,
            check,
        ));
    }
    Ok(rows)
}
