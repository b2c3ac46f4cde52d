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

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// `recordings` are godip's exchanges in four Classical games, of which the moves from 1903 on are posted.
pub fn serve(harness: &Harness, recordings: &Path) -> Result<[Row; 2]> {
    let text = String::from_utf8(Command::new("gzip").arg("-dc").arg(recordings).output()?.stdout)?;
    let phases =
        text.lines().filter_map(|line| Some(line.parse::<Value>().ok()?["request"]["json"].take()));
    let phases =
        phases.filter(|phase| phase["Type"] == "Movement" && phase["Year"].as_u64() >= Some(1903));
    let (phases, script, bodies) = (
        Vec::from_iter(phases.map(|it| it.to_string())),
        harness.scratch("post.lua")?,
        harness.scratch("phases.jsonl")?,
    );
    fs::write(&script, SCRIPT).and_then(|()| fs::write(&bodies, phases.join("\n")))?;

    let mut server = Server(
        harness.command("serve --port 0 --workers 1 --quiet").stdout(Stdio::piped()).spawn()?,
    );
    let line = BufReader::new(server.0.stdout.take().context("no pipe")?)
        .lines()
        .next()
        .context("no service")??;
    let url = line.split(' ').find(|word| word.starts_with("http")).context("no address")?;
    let bare = || load(Command::new("wrk").args(["-t1", "-c32", "-d3", &format!("{url}/health")]));
    let posts = |connections| {
        load(
            Command::new("wrk")
                .args(["-t1", connections, "-d3", url, "-s"])
                .arg(&script)
                .arg("--")
                .arg(&bodies),
        )
    };

    let (mut least_bare, mut least) = (f64::MAX, f64::MAX);
    for _ in 0..5 {
        (least_bare, least) = (least_bare.min(bare()?.1), least.min(posts("-c32")?.1));
    }
    let (mut count, mut each, mut memory) = (0.0, f64::MAX, Vec::new());
    while count < 1e6 {
        let (more, seconds) = posts("-c256")?;
        let status =
            fs::read_to_string(format!("/proc/{}/status", server.0.id())).unwrap_or_default();
        memory.extend(
            status
                .lines()
                .find_map(|line| line.strip_prefix("VmHWM:"))
                .map(|it| it.trim().to_owned()),
        );
        (count, each) = (count + more, each.min(seconds));
    }
    let memory = memory
        .first()
        .zip(memory.last())
        .map(|(first, last)| format!("; {first} at first, {last} at most"));
    Ok([
        Row::against(
            "POST /Classical",
            least,
            "/health",
            least_bare,
            format!("{} phases, all 200", phases.len()),
        )
        .at_most(5.0, 3.0),
        Row::against(
            "256 connections",
            each,
            "32",
            least,
            format!("{count} requests, all 200{}", memory.unwrap_or_default()),
        ),
    ])
}

/// How many requests were answered, and the seconds for each.
fn load(wrk: &mut Command) -> Result<(f64, f64)> {
    let report = String::from_utf8(wrk.output().context("cannot run wrk")?.stdout)?;
    ensure!(!report.contains("Non-2xx") && !report.contains("Socket errors"), "{report}");
    let figure = |label| {
        report
            .lines()
            .find(|line| line.contains(label))?
            .split_whitespace()
            .find_map(|word| word.parse::<f64>().ok())
    };
    figure("requests in").zip(figure("Requests/sec").map(f64::recip)).context(report.clone())
}
