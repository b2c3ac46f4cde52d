//! Timing our side with criterion, and the peers' with their programs.

use std::io::Write;
use std::process::{Command, Stdio};
use std::{env, fs, path::PathBuf, time::Duration};

use anyhow::{Context, Result, ensure};
use comfy_table::{CellAlignment, presets};
use criterion::{Criterion, SamplingMode, Throughput};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

pub struct Harness {
    criterion: Criterion,
    output: PathBuf,
    program: PathBuf,
}

/// What a peer (the Python package, or the rival crate) reports for a workload.
#[derive(Deserialize)]
pub struct PeerRun<T> {
    /// The CPU time for one item, taking each item's fastest run.
    pub seconds: f64,
    pub results: T,
}

impl Harness {
    pub fn from_env() -> Result<Harness> {
        let output = path("BENCH_OUTPUT")?;
        let criterion = Criterion::default()
            .output_directory(&output)
            .warm_up_time(Duration::from_secs(1))
            .measurement_time(Duration::from_secs(5));
        Ok(Harness { criterion, output, program: path("BENCH_PROGRAM")? })
    }

    /// The seconds for one item in criterion's fastest sample, where `pass` does `items` of them. Other
    /// work on the machine only ever adds time, so the fastest is the steadiest figure.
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

    /// The release build of `boardjudge`, with these arguments.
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
    ours: String,
    /// What our time is compared with.
    other: String,
    figure: f64,
    goals: Option<Goals>,
    check: String,
}

struct Goals {
    reach: f64,
    aim: f64,
    is_more_better: bool,
}

impl Row {
    /// The figure is how many times as long we take.
    pub fn against(name: &str, ours: f64, other: &str, theirs: f64, check: String) -> Row {
        let other = format!("{other} {}", duration(theirs));
        let figure = ours / theirs;
        Row { name: name.into(), ours: duration(ours), other, figure, goals: None, check }
    }

    /// The figure is how many times as fast we are.
    pub fn faster(name: &str, ours: f64, other: &str, theirs: f64, check: String) -> Row {
        Row { figure: theirs / ours, ..Row::against(name, ours, other, theirs, check) }
    }

    /// The figure is a count of instructions.
    pub fn counted(name: &str, ours: f64, instructions: u64, check: String) -> Row {
        let other = "instructions".into();
        let figure = instructions as f64;
        Row { name: name.into(), ours: duration(ours), other, figure, goals: None, check }
    }

    /// The figure is a share of games, in percent, and our time is that of a phase, or in Monopoly of a game.
    pub fn percent(name: &str, ours: f64, other: &str, share: f64, check: String) -> Row {
        let figure = 100.0 * share;
        Row {
            name: name.into(),
            ours: duration(ours),
            other: other.into(),
            figure,
            goals: None,
            check,
        }
    }

    pub fn at_least(self, reach: f64, aim: f64) -> Row {
        Row { goals: Some(Goals { reach, aim, is_more_better: true }), ..self }
    }

    pub fn at_most(self, reach: f64, aim: f64) -> Row {
        Row { goals: Some(Goals { reach, aim, is_more_better: false }), ..self }
    }
}

fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|&(size, _)| seconds >= size).unwrap_or((1e-9, "ns"));
    format!("{} {unit}", rounded(seconds / size))
}

fn rounded(number: f64) -> String {
    if number < 100.0 { format!("{number:.2}") } else { format!("{number:.0}") }
}

impl Goals {
    fn verdict(&self, figure: f64) -> &'static str {
        let meets = |goal| if self.is_more_better { figure >= goal } else { figure <= goal };
        if meets(self.aim) {
            "aim met"
        } else if meets(self.reach) {
            "reached"
        } else {
            "short"
        }
    }
}

/// The closing table.
pub fn table(rows: Vec<Row>) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(presets::NOTHING);
    table.set_header(["work", "ours", "beside", "figure", "reach", "aim", "verdict", "check"]);
    for Row { name, ours, other, figure, goals, check } in rows {
        let [reach, aim, verdict] = match goals {
            Some(goals) => {
                [goals.reach.to_string(), goals.aim.to_string(), goals.verdict(figure).into()]
            }
            None => Default::default(),
        };
        table.add_row([name, ours, other, rounded(figure), reach, aim, verdict, check]);
    }
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
        if matches!(column.index, 1 | 3..=5) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}
