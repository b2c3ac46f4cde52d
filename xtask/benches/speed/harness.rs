//! Timing our side with criterion, and the peers' with their programs.

use std::io::Write;
use std::process::{Command, Stdio};
use std::{env, fmt, fs, path::PathBuf, time::Duration};

use anyhow::{Context, Result, ensure};
use criterion::{Criterion, SamplingMode, Throughput};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

pub struct Harness {
    criterion: Criterion,
    output: PathBuf,
    program: PathBuf,
}

/// What the peer made of a workload.
#[derive(Deserialize)]
pub struct PeerRun<T> {
    /// CPU time for one item, each at its best.
    pub seconds: f64,
    pub results: T,
}

impl Harness {
    pub fn from_env() -> Result<Harness> {
        let output = path("BENCH_OUTPUT")?;
        let criterion =
            Criterion::default().output_directory(&output).warm_up_time(Duration::from_secs(1));
        Ok(Harness {
            criterion: criterion.measurement_time(Duration::from_secs(5)),
            output,
            program: path("BENCH_PROGRAM")?,
        })
    }

    /// The time for one item, of which `pass` does so many, in criterion's best sample. Other work on
    /// the machine only ever adds time, so the best is the steadiest figure, for the peer too.
    pub fn time(&mut self, name: &str, items: usize, mut pass: impl FnMut()) -> Result<f64> {
        let id = name.replace(|c: char| !c.is_alphanumeric(), "-");
        let mut group = self.criterion.benchmark_group("diplomacy");
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(items as u64));
        group.bench_function(&id, |bencher| bencher.iter(&mut pass));
        group.finish();

        #[derive(Deserialize)]
        struct Samples {
            iters: Vec<f64>,
            times: Vec<f64>,
        }
        let samples =
            fs::read_to_string(self.output.join("diplomacy").join(id).join("new/sample.json"))?;
        let Samples { iters, times } = serde_json::from_str(&samples)?;
        let nanoseconds =
            times.iter().zip(&iters).map(|(time, passes)| time / passes).reduce(f64::min);
        Ok(nanoseconds.context("criterion took no sample")? / 1e9 / items as f64)
    }

    pub fn package<T: DeserializeOwned>(&self, workload: &str, input: Value) -> Result<PeerRun<T>> {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/speed/peer.py");
        ask(Command::new(path("BENCH_PYTHON")?).args([script, workload]), input)
    }

    pub fn rival<T: DeserializeOwned>(&self, input: Value) -> Result<PeerRun<T>> {
        ask(&mut Command::new(path("BENCH_RIVAL")?), input)
    }

    /// The command, in a release build.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.args(line.split_whitespace());
        command
    }

    /// The path of a file that does not exist.
    pub fn scratch(&self, name: &str) -> Result<PathBuf> {
        fs::create_dir_all(&self.output)?;
        _ = fs::remove_file(self.output.join(name));
        Ok(self.output.join(name))
    }
}

fn path(name: &str) -> Result<PathBuf> {
    env::var_os(name).map(PathBuf::from).context("run this as `cargo xtask bench`")
}

fn ask<T: DeserializeOwned>(peer: &mut Command, input: Value) -> Result<PeerRun<T>> {
    let mut child = peer.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    child.stdin.take().context("no pipe")?.write_all(input.to_string().as_bytes())?;
    let output = child.wait_with_output()?;
    ensure!(output.status.success(), "{peer:?} failed");
    Ok(serde_json::from_slice(&output.stdout)?)
}

/// One line of the closing table.
pub struct Row {
    name: String,
    /// Ours, and what it is compared with.
    sides: [String; 2],
    figure: f64,
    /// The figure to reach and the one to aim for, and whether more is better.
    goals: Option<([f64; 2], bool)>,
    check: String,
}

impl Row {
    pub const HEADER: &str = "work                        ours  beside                   figure   reach     aim  verdict  check";

    /// The figure is how many times as long we take.
    pub fn against(name: &str, ours: f64, other: &str, theirs: f64, check: String) -> Row {
        Row {
            name: name.into(),
            sides: [duration(ours), format!("{other} {}", duration(theirs))],
            figure: ours / theirs,
            goals: None,
            check,
        }
    }

    /// The figure is how many times as fast we are.
    pub fn faster(name: &str, ours: f64, other: &str, theirs: f64, check: String) -> Row {
        Row { figure: theirs / ours, ..Row::against(name, ours, other, theirs, check) }
    }

    /// The figure is a count of instructions.
    pub fn counted(name: &str, ours: f64, instructions: u64, check: String) -> Row {
        Row {
            name: name.into(),
            sides: [duration(ours), "instructions".into()],
            figure: instructions as f64,
            goals: None,
            check,
        }
    }

    pub fn at_least(self, reach: f64, aim: f64) -> Row {
        Row { goals: Some(([reach, aim], true)), ..self }
    }

    pub fn at_most(self, reach: f64, aim: f64) -> Row {
        Row { goals: Some(([reach, aim], false)), ..self }
    }
}

fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|&(size, _)| seconds >= size).unwrap_or((1e-9, "ns"));
    format!("{:.1$} {unit}", seconds / size, if seconds / size < 100.0 { 2 } else { 0 })
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Row { name, sides: [ours, other], figure, goals, check } = self;
        let judged = |(goals, is_more_better): ([f64; 2], bool)| {
            let met = goals
                .iter()
                .filter(|&goal| if is_more_better { figure >= goal } else { figure <= goal })
                .count();
            format!("{:6}  {:6}  {:7}", goals[0], goals[1], ["short", "reached", "aim met"][met])
        };
        let decimals = if *figure < 100.0 { 2 } else { 0 };
        write!(
            f,
            "{name:22}  {ours:>8}  {other:22}  {figure:7.decimals$}  {:23}  {check}",
            goals.map(judged).unwrap_or_default()
        )
    }
}
