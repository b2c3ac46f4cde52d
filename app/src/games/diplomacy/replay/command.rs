//! `boardjudge replay`

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use boardjudge_diplomacy::formats::Mismatch;
use boardjudge_diplomacy::{Answer, Phase};
use boardjudge_kernel::text::{counted, excerpt};
use clap::Parser;
use serde::Serialize;

use super::{BetterFit, Explain, Options, Replayed, replay_all};
use crate::cli::{App, Command, Status};
use crate::games::diplomacy::{Judging, as_diplomacy};
use crate::terminal::diagnostics;

/// Judge saved Diplomacy games again and compare each position with the record
#[derive(Debug, Parser)]
#[command(
    name = "replay",
    after_help = "Examples:
  boardjudge replay --rules godip games.jsonl.gz more-games/
  boardjudge replay games.jsonl.gz --game game-17 --phase S1901M --trace"
)]
pub(crate) struct Replay {
    /// Saved games (.json or .jsonl, gzipped or not; with --variant also godip's .txt), or folders of them;
    /// - is standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,

    /// Replay only the game with this id
    #[arg(long, value_name = "ID")]
    game: Option<String>,

    /// Also explain this phase, such as F1903M
    #[arg(long)]
    phase: Option<String>,

    /// Write the totals and mismatches as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    judging: Judging,
}

/// The output of `--json`. Without it the lists stay empty, and each game is printed as it comes.
#[derive(Default, Serialize)]
struct Findings {
    games: usize,
    phases: usize,
    mismatches: Vec<InGame<Mismatch>>,
    errors: Vec<InGame<Broken>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    better_fits: Vec<InGame<BetterFit>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    reports: Vec<InGame<Answer>>,
}

#[derive(Serialize)]
struct InGame<T> {
    file: String,
    game: String,
    #[serde(flatten)]
    finding: T,
}

#[derive(Serialize)]
struct Broken {
    error: String,
}

impl Replay {
    fn options(&self, app: &App) -> Result<Options> {
        let find = |name| as_diplomacy(&*app.registry().variant(name)?);
        Ok(Options {
            variant: self.judging.variant.as_deref().map(find).transpose()?,
            powers: self.judging.powers.clone(),
            rulebook: self.judging.rules,
            resolver: self.judging.resolver(),
            game: self.game.clone(),
            explain: match &self.phase {
                Some(name) => Explain::Named(name.clone()),
                None if self.judging.trace => Explain::Mismatches,
                None => Explain::Nothing,
            },
        })
    }
}

impl Command for Replay {
    fn run(self, app: &App) -> Result<Status> {
        let options = self.options(app)?;
        let mut out = io::stdout();
        let mut findings = Findings::default();
        let mut mismatches = 0;
        let mut broken = 0;
        let mut reports = 0;
        let mut games_by_better_fit = BTreeMap::<String, usize>::new();
        replay_all(&self.files, &options, |game| {
            match &game.error {
                Some(error) => {
                    diagnostics::error(format_args!("{}, {}: {error}", game.file, game.game));
                }
                None => findings.games += 1,
            }
            findings.phases += game.phases;
            mismatches += game.mismatches.len();
            broken += usize::from(game.error.is_some());
            reports += game.reports.len();
            if let Some(better) = &game.better_fit {
                *games_by_better_fit.entry(better.rules.clone()).or_default() += 1;
            }
            if self.json {
                findings.add(game);
                return Ok(());
            }
            write_game(&mut out, &game)
        })?;

        if self.json {
            writeln!(out, "{}", serde_json::to_string(&findings)?)?;
        } else {
            let broken =
                if broken == 0 { String::new() } else { format!(", unreadable: {broken}") };
            writeln!(
                out,
                "games: {}, phases: {}, mismatches: {mismatches}{broken}",
                findings.games, findings.phases
            )?;
        }
        for (rules, games) in games_by_better_fit {
            _ = writeln!(
                io::stderr(),
                "--rules {rules} is a better fit for {}.",
                counted(games, "game")
            );
        }
        if mismatches > 0 && self.phase.is_none() && !self.json {
            _ = writeln!(io::stderr(), "--game with --phase explains our result.");
        }
        if let Some(id) = &self.game {
            ensure!(findings.games + broken > 0, "no game has the id {id:?}");
        }
        if let Some(name) = self.phase.filter(|_| reports == 0) {
            let phase = name.parse().map_or_else(|_| format!("{:?}", excerpt(&name)), Phase::code);
            bail!("no game has a recorded outcome for {phase}");
        }
        Ok(match (broken, mismatches) {
            (0, 0) => Status::Done,
            (0, _) => Status::Differences,
            _ => Status::Unusable,
        })
    }
}

impl Findings {
    fn add(&mut self, replayed: Replayed) {
        fn in_game<T>(file: &str, game: &str) -> impl Fn(T) -> InGame<T> {
            move |finding| InGame { file: file.to_owned(), game: game.to_owned(), finding }
        }
        let Replayed { file, game, mismatches, better_fit, reports, error, .. } = replayed;
        self.better_fits.extend(better_fit.map(in_game(&file, &game)));
        self.mismatches.extend(mismatches.into_iter().map(in_game(&file, &game)));
        self.errors.extend(error.map(|error| Broken { error }).map(in_game(&file, &game)));
        self.reports
            .extend(reports.iter().map(|report| report.answer()).map(in_game(&file, &game)));
    }
}

fn write_game(out: &mut impl Write, game: &Replayed) -> io::Result<()> {
    let title = format!("{}, game {}", game.file, game.game.escape_debug());
    for mismatch in &game.mismatches {
        writeln!(out, "{title}, {mismatch}")?;
    }
    if let Some(BetterFit { rules, mismatches }) = &game.better_fit {
        writeln!(out, "{title}: --rules {rules} fits better (mismatches: {mismatches})")?;
    }
    for report in &game.reports {
        writeln!(out, "{title}\n{report}")?;
    }
    Ok(())
}
