//! `boardjudge scenario`: scripted Monopoly games, with users' own agents if they wish.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardjudge_kernel::variant::SIZE_LIMIT;
use boardjudge_monopoly::{Player, Scenario, ScenarioResult};
use clap::Parser;
use serde_json::json;

use super::as_monopoly;
use crate::cli::{App, Command, Status, TimeoutArgs};
use crate::input;
use crate::session::{Entrant, Registry};
use crate::terminal::output;

/// Play scripted Monopoly scenarios, and check their expected facts
#[derive(Debug, Parser)]
#[command(
    name = "scenario",
    after_help = "Examples:
  boardjudge scenario testdata/scenarios/jail.ron
  boardjudge scenario mine.ron --agent 'Ann=cmd:python3 bot.py' --transcript"
)]
pub(super) struct PlayScenarios {
    /// RON files of scenarios; - is standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,

    /// Only the scenarios whose names contain this
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,

    /// An agent that plays in place of the script's lines for a player [default: the first player]
    #[arg(long, value_name = "[PLAYER=]AGENT")]
    agent: Vec<Entrant>,

    #[command(flatten)]
    timeout: TimeoutArgs,

    /// Show the transcripts of those that pass, too
    #[arg(long)]
    transcript: bool,

    /// Write the results as JSON
    #[arg(long)]
    json: bool,
}

impl Command for PlayScenarios {
    fn run(self, app: &App) -> Result<Status> {
        let mut results = Vec::new();
        let mut failed = 0;
        for path in &self.files {
            let file = input::name(path);
            for scenario in
                Scenario::read_all(&input::read_text(path, SIZE_LIMIT)?).context(file.clone())?
            {
                let name = scenario.name();
                if !name.contains(self.only.as_deref().unwrap_or_default()) {
                    continue;
                }
                let result = self.play(app.registry(), &scenario, path);
                let ScenarioResult { transcript, failures, .. } =
                    result.with_context(|| format!("{file}, scenario {name:?}"))?;
                failed += usize::from(!failures.is_empty());
                if !self.json {
                    output::print(&self.describe(name, &transcript, &failures))?;
                }
                results.push(json!({ "file": file, "name": name, "failures": failures, "transcript": transcript }));
            }
        }
        ensure!(!results.is_empty(), "there is no scenario to play");
        let passed = results.len() - failed;
        let totals = json!({ "passed": passed, "failed": failed, "scenarios": results });
        output::print(&output::json_or_text(
            self.json,
            &totals,
            &format!("\n{passed} passed, {failed} failed\n"),
        ))?;
        Ok(if failed == 0 { Status::Done } else { Status::Differences })
    }
}

impl PlayScenarios {
    fn play(
        &self,
        registry: &Registry,
        scenario: &Scenario,
        path: &Path,
    ) -> Result<ScenarioResult> {
        // The edition is a file beside the scenario's, or else a built-in one.
        let beside = path.with_file_name(scenario.edition_name());
        let name = beside.to_str().filter(|_| beside.is_file()).unwrap_or(scenario.edition_name());
        let edition = &scenario.adapt(&as_monopoly(&*registry.variant(name)?)?)?;
        let mut stand_ins = Vec::new();
        for entrant in &self.agent {
            let player = match &entrant.pin {
                Some(name) => edition
                    .player(name)
                    .with_context(|| format!("it has no player called {name:?}"))?,
                None => Player::new(0),
            };
            ensure!(
                stand_ins.iter().all(|(taken, _)| *taken != player),
                "two agents would play {}; name their players, as in Bob=greedy",
                edition.player_name(player)
            );
            stand_ins.push((player, entrant.agent(edition, self.timeout.timeout, true)?));
        }
        Ok(scenario.run(edition, stand_ins)?)
    }

    fn describe(&self, name: &str, transcript: &str, failures: &[String]) -> String {
        let mut text = String::new();
        if self.transcript || !failures.is_empty() {
            text = format!("\n{transcript}");
        }
        text += &format!("{} {name}\n", if failures.is_empty() { "ok    " } else { "FAILED" });
        for failure in failures {
            text += &format!("  {failure}\n");
        }
        text
    }
}
