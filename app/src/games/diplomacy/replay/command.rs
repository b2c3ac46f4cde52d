//! `boardjudge replay`

use std::collections::BTreeMap;
use std::io::{self, Write};

use anyhow::{Result, ensure};
use boardjudge_diplomacy::Answer;
use boardjudge_diplomacy::formats::Mismatch;
use boardjudge_kernel::text::counted;
use serde::Serialize;

use super::{BetterFit, Explain, Options, Replayed, replay_all};
use crate::cli::Replay;
use crate::{Status, diagnostics, variants};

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

pub(crate) fn run(args: &Replay) -> Result<Status> {
    let judging = &args.judging;
    let options = Options {
        variant: judging.variant.as_deref().map(variants::find).transpose()?,
        rulebook: judging.rules,
        resolver: judging.resolver(),
        game: args.game.clone(),
        explain: args.phase.map_or(
            if judging.trace { Explain::Mismatches } else { Explain::Nothing },
            Explain::Phase,
        ),
    };

    let mut out = io::stdout();
    let mut findings = Findings::default();
    let (mut mismatches, mut broken, mut reports) = (0, 0, 0);
    let mut games_by_better_fit = BTreeMap::<String, usize>::new();
    replay_all(&args.files, &options, |game| {
        match &game.error {
            Some(error) => {
                diagnostics::error(format_args!("{}, {}: {error}", game.file, game.game))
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
        if args.json {
            findings.add(game);
            return Ok(());
        }
        write_game(&mut out, &game)
    })?;

    if args.json {
        writeln!(out, "{}", serde_json::to_string(&findings)?)?;
    } else {
        let broken = if broken == 0 { String::new() } else { format!(", unreadable: {broken}") };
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
    if mismatches > 0 && args.phase.is_none() && !args.json {
        _ = writeln!(io::stderr(), "--game with --phase explains our result.");
    }
    if let Some(id) = &args.game {
        ensure!(findings.games + broken > 0, "no game has the id {id:?}");
    }
    if let Some(phase) = args.phase {
        ensure!(reports > 0, "no game has a recorded outcome for {}", phase.code());
    }
    Ok(match (broken, mismatches) {
        (0, 0) => Status::Done,
        (0, _) => Status::Differences,
        _ => Status::Unusable,
    })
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
    game.mismatches.iter().try_for_each(|mismatch| writeln!(out, "{title}, {mismatch}"))?;
    if let Some(BetterFit { rules, mismatches }) = &game.better_fit {
        writeln!(out, "{title}: --rules {rules} fits better (mismatches: {mismatches})")?;
    }
    game.reports.iter().try_for_each(|report| writeln!(out, "{title}\n{report}"))
}
