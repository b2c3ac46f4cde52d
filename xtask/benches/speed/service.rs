//! The service with one worker, under `wrk` on loopback.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::harness::{Harness, Row};

const SCRIPT: &str = r#"
local requests, last = {}, 0
function init(args)
  for body in io.lines(args[1]) do table.insert(requests, wrk.format("POST", "/Classical", nil, body)) end
end
function request()
  last = last % #requests + 1
  return requests[last]
end"#;

/// How many requests are sent over 256 connections, to see whether memory grows.
const LOAD_REQUESTS: f64 = 1e6;

pub struct Server(pub Child);

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Posts the movement phases from 1903 on of `recordings`, godip's exchanges in four Classical games.
pub fn serve(harness: &Harness, recordings: &Path) -> Result<[Row; 2]> {
    let text = String::from_utf8(Command::new("gzip").arg("-dc").arg(recordings).output()?.stdout)?;
    let phases: Vec<_> = text
        .lines()
        .filter_map(|line| Some(line.parse::<Value>().ok()?["request"]["json"].take()))
        .filter(|phase| phase["Type"] == "Movement" && phase["Year"].as_u64() >= Some(1903))
        .map(|phase| phase.to_string())
        .collect();
    let script = harness.scratch("post.lua")?;
    let bodies = harness.scratch("phases.jsonl")?;
    fs::write(&script, SCRIPT)?;
    fs::write(&bodies, phases.join("\n"))?;

    let mut command = harness.command("serve --port 0 --workers 1 --quiet");
    let mut server = Server(command.stdout(Stdio::piped()).spawn()?);
    let mut line = String::new();
    BufReader::new(server.0.stdout.take().context("no pipe")?).read_line(&mut line)?;
    let url = line.split(' ').find(|word| word.starts_with("http")).context("no address")?;
    let health =
        || load(Command::new("wrk").args(["-t1", "-c32", "-d3", &format!("{url}/health")]));
    let posts = |connections| {
        let mut wrk = Command::new("wrk");
        load(wrk.args(["-t1", connections, "-d3", url, "-s"]).arg(&script).arg("--").arg(&bodies))
    };

    let mut best_health = f64::MAX;
    let mut best_post = f64::MAX;
    for _ in 0..5 {
        best_health = best_health.min(health()?.1);
        best_post = best_post.min(posts("-c32")?.1);
    }
    let check = format!("{} phases, all 200", phases.len());
    let post = Row::against("POST /Classical", best_post, "/health", best_health, check);

    let mut requests = 0.0;
    let mut best_loaded = f64::MAX;
    let mut memory = Vec::new();
    while requests < LOAD_REQUESTS {
        let (answered, seconds) = posts("-c256")?;
        requests += answered;
        best_loaded = best_loaded.min(seconds);
        memory.push(peak_memory(&server));
    }
    let mut check = format!("{requests} requests, all 200");
    if let (Some(Some(first)), Some(Some(last))) = (memory.first(), memory.last()) {
        check += &format!("; {first} at first, {last} at most");
    }
    let loaded = Row::against("256 connections", best_loaded, "32", best_post, check);
    Ok([post.at_most(5.0, 3.0), loaded])
}

/// The most memory that the server has used so far. Only Linux tells it.
fn peak_memory(server: &Server) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{}/status", server.0.id())).ok()?;
    Some(status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().to_owned())
}

/// How many requests were answered, and the seconds for each.
fn load(wrk: &mut Command) -> Result<(f64, f64)> {
    let report = String::from_utf8(wrk.output().context("cannot run wrk")?.stdout)?;
    ensure!(!report.contains("Non-2xx") && !report.contains("Socket errors"), "{report}");
    let figure = |label| {
        let line = report.lines().find(|line| line.contains(label))?;
        line.split_whitespace().find_map(|word| word.parse::<f64>().ok())
    };
    figure("requests in").zip(figure("Requests/sec").map(f64::recip)).context(report.clone())
}
