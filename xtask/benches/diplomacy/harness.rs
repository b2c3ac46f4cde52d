//! Timing our side with criterion, and the peer's with its script.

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
    python: PathBuf,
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
        let path =
            |name| env::var_os(name).map(PathBuf::from).context("run this as `cargo xtask bench`");
        let output = path("BENCH_OUTPUT")?;
        let criterion =
            Criterion::default().output_directory(&output).warm_up_time(Duration::from_secs(1));
        Ok(Harness {
            criterion: criterion.measurement_time(Duration::from_secs(8)),
            output,
            python: path("BENCH_PYTHON")?,
        })
    }

    /// The time for one item, of which `pass` does so many, in criterion's best sample. Other work on
    /// the machine only ever adds time, so the best is the steadiest figure, for the peer too.
    pub fn time(&mut self, name: &str, items: usize, mut pass: impl FnMut()) -> Result<f64> {
        let id = name.replace(' ', "-");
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

    pub fn peer<T: DeserializeOwned>(&self, workload: &str, input: Value) -> Result<PeerRun<T>> {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/diplomacy/peer.py");
        let mut peer = Command::new(&self.python)
            .args([script, workload])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        peer.stdin.take().context("no pipe")?.write_all(input.to_string().as_bytes())?;
        let output = peer.wait_with_output()?;
        ensure!(output.status.success(), "the peer failed on {workload}");
        Ok(serde_json::from_slice(&output.stdout)?)
    }
}

/// One line of the closing table.
pub struct Row {
    pub name: String,
    pub seconds: f64,
    pub peer_seconds: f64,
    pub check: String,
}

impl Row {
    pub const HEADER: &str = "workload      ours, µs  package, µs    ratio  check";
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Row { name, seconds, peer_seconds, check } = self;
        write!(
            f,
            "{name:12}  {:8.3}  {:11.0}  {:7.0}  {check}",
            seconds * 1e6,
            peer_seconds * 1e6,
            peer_seconds / seconds
        )
    }
}
