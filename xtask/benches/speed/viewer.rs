//! Opening long games in the viewer, beside `show` of the same file.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::commands::{best, endless_variant};
use crate::harness::{Harness, Row};
use crate::service::Server;

const ROUNDS: usize = 5;

pub fn long_games(harness: &Harness) -> Result<Vec<Row>> {
    let mut diplomacy = harness.command("play --agent random --seed 1 --max-turns 1000");
    diplomacy.arg("--variant").arg(endless_variant(harness)?);
    let mut monopoly = harness.command("play --agent random --seed 1 --max-turns 10000");
    monopoly.args(["--variant", "monopoly-us", "--seats", "4", "--option", "cash: 1000000"]);

    let mut rows = Vec::new();
    for (name, mut play) in [("1000 phases", diplomacy), ("10000 turns", monopoly)] {
        let game = harness.scratch("long.json")?;
        let page = harness.scratch("long.html")?;
        best(1, [play.arg("--out").arg(&game)])?;
        let [show, offline] = best(
            ROUNDS,
            [harness.command("show").arg(&game), harness.command("view -o").arg(&page).arg(&game)],
        )?;
        let mut first = f64::MAX;
        for _ in 0..ROUNDS {
            first = first.min(first_step(harness, &game)?);
        }
        let check = "the page and the first frames".to_owned();
        let row = Row::against(&format!("view, {name}"), first, "show", show.wall, check);
        rows.push(row.at_most(10.0, 10.0));
        let size = format!("{:.1} MB", page.metadata()?.len() as f64 / 1e6);
        rows.push(Row::against(
            &format!("view -o, {name}, CPU"),
            offline.cpu,
            "show",
            show.cpu,
            size,
        ));
    }
    Ok(rows)
}

/// The seconds from the start of `view` until a browser would have all that it needs for the first step.
fn first_step(harness: &Harness, game: &Path) -> Result<f64> {
    let start = Instant::now();
    let mut command = harness.command("view --no-browser --port 0");
    let mut server = Server(command.arg(game).stdout(Stdio::piped()).spawn()?);
    let mut line = String::new();
    BufReader::new(server.0.stdout.take().context("no pipe")?).read_line(&mut line)?;
    let address = between(&line, "http://", '/')?;
    let page = get(address, "/ui")?;
    let token = between(&page, "data-token=\"", '"')?;
    let frames = get(address, &format!("/ui/own/frames?index=0&token={token}"))?;
    let seconds = start.elapsed().as_secs_f64();
    let frames: Value = frames.parse()?;
    let first_part = frames["parts"][0]["text"].as_str().unwrap_or_default();
    ensure!(frames["first"] == 0 && first_part.starts_with("<svg"), "no picture came");
    Ok(seconds)
}

fn between<'t>(text: &'t str, start: &str, end: char) -> Result<&'t str> {
    let found = text.split_once(start).and_then(|(_, rest)| rest.split_once(end));
    Ok(found.with_context(|| format!("there is no {start}"))?.0)
}

fn get(address: &str, path: &str) -> Result<String> {
    let mut stream = TcpStream::connect(address)?;
    let request = format!("GET {path} HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n\r\n");
    stream.write_all(request.as_bytes())?;
    let mut response = String::new();
    stream.read_to_string(&mut response)?;
    Ok(response.split_once("\r\n\r\n").context("no body")?.1.to_owned())
}
