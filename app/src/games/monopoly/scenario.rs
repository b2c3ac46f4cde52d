//! `boardjudge scenario`: scripted Monopoly games, with users' own agents if they wish.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use boardjudge_kernel::variant::SIZE_LIMIT;
use boardjudge_monopoly::{Edition, Player, Scenario, Trial};
use serde_json::{Value, json};

use crate::variants::AnyVariant;
use crate::{Status, cli, input};

pub(crate) fn run(args: &cli::Scenario) -> Result<Status> {
    let (mut out, mut results, mut failed) = (io::stdout(), Vec::new(), 0);
    for file in &args.files {
        let scenarios = Scenario::read_all(&input::read_text(file, SIZE_LIMIT)?)
            .with_context(|| input::name(file))?;
        for scenario in scenarios
            .iter()
            .filter(|scenario| scenario.name().contains(args.only.as_deref().unwrap_or_default()))
        {
            let (file_name, name) = (input::name(file), scenario.name());
            let Trial { transcript, failures, .. } = play(scenario, file, args)
                .with_context(|| format!("{file_name}, scenario {name:?}"))?;
            failed += usize::from(!failures.is_empty());
            if !args.json {
                if args.transcript || !failures.is_empty() {
                    write!(out, "\n{transcript}")?;
                }
                writeln!(out, "{} {name}", if failures.is_empty() { "ok    " } else { "FAILED" })?;
                failures.iter().try_for_each(|failure| writeln!(out, "  {failure}"))?;
            }
            results.push(json!({ "file": file_name, "name": name, "failures": failures, "transcript": transcript }));
        }
    }
    ensure!(!results.is_empty(), "there is no scenario to play");
    let passed = results.len() - failed;
    if args.json {
        writeln!(
            out,
            "{}",
            json!({ "passed": passed, "failed": failed, "scenarios": Value::from(results) })
        )?;
    } else {
        writeln!(out, "\n{passed} passed, {failed} failed")?;
    }
    Ok(if failed == 0 { Status::Done } else { Status::Differences })
}

fn play(scenario: &Scenario, file: &Path, args: &cli::Scenario) -> Result<Trial> {
    let edition = &scenario.adapt(&edition(scenario.edition_name(), file)?)?;
    let mut stand_ins = Vec::new();
    for entrant in &args.agent {
        let named = |name: &String| {
            edition.player(name).ok_or_else(|| anyhow!("it has no player called {name:?}"))
        };
        let player = entrant.pin.as_ref().map_or(Ok(Player::new(0)), named)?;
        ensure!(
            stand_ins.iter().all(|(taken, _)| *taken != player),
            "two agents would play {}; name their players, as in Bob=greedy",
            edition.player_name(player)
        );
        stand_ins.push((player, entrant.agent(edition, args.patience.timeout, true)?));
    }
    Ok(scenario.run(edition, stand_ins)?)
}

/// A built-in edition, or a file beside the scenario's.
fn edition(name: &str, scenarios: &Path) -> Result<Edition> {
    let beside = scenarios.with_file_name(name);
    match AnyVariant::find(beside.to_str().filter(|_| beside.is_file()).unwrap_or(name))? {
        AnyVariant::Monopoly(edition) => Ok(edition),
        AnyVariant::Diplomacy(_) => {
            bail!("{name} is a Diplomacy variant, and scenarios are for Monopoly")
        }
    }
}
