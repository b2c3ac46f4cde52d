//! `cargo xtask replay`: games that other judges have recorded must come out the same.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use boardjudge::replay::{Explain, Options, Replayed, replay_all};
use boardjudge_diplomacy::{Resolver, Rulebook, Variant};

use crate::godip;
use crate::table::Table;
use crate::workspace::{Corpus, entries, root, snapshot, stem};

/// The files of the outside corpus, with how many games each holds.
const CORPUS: [(&str, usize); 11] = [
    ("backstabbr.jsonl.gz", 9),
    ("cicero.jsonl.gz", 29),
    ("dipcc-fixtures.jsonl.gz", 6),
    ("diplicity.jsonl.gz", 1),
    ("dipnet-bots.jsonl.gz", 81),
    ("droidippy.jsonl.gz", 4207),
    ("human-vs-cicero.jsonl.gz", 18),
    ("llm-agents.jsonl.gz", 6),
    ("python-tests.jsonl.gz", 3),
    ("searchbot-selfplay.jsonl.gz", 18),
    ("samples", 11),
];

/// The variants for which a report is kept as a snapshot.
const SNAPSHOTS: [&str; 3] = ["classical", "france-vs-austria", "twenty-twenty"];

/// The files whose games were judged by the Python package, and so must also fit its rulebook.
const JUDGED_BY_THE_PACKAGE: [&str; 5] =
    ["dipnet-bots", "human-vs-cicero", "llm-agents", "python-tests", "searchbot-selfplay"];

/// The phases in which another judge's choice differs from godip's, by game.
const OTHER_CHOICES: &[(&str, &str)] = &[
    // webDiplomacy convoys to a neighbour only on VIA.
    ("xlkta03/rupi", "F1907M"),
    // The Python package forces removals in another order.
    ("AIGame_1", "W1907A"),
];

/// The phases in which the record is wrong: its judge allowed a retreat into a standoff.
const WRONG_RECORDS: &[(&str, &str)] =
    &[("RWQ-rqbdL0Sa6zjR", "S1906R"), ("1vr8UVK7BwPGiuZ6", "F1925R")];

pub fn run(filter: Option<&str>, corpus: &Corpus, table: &mut Table) -> Result<()> {
    let is_wanted = |name: &str| filter.is_none_or(|filter| name.contains(filter));
    for (name, path) in entries(&root().join("testdata/games"))? {
        if !is_wanted(&name) {
            continue;
        }
        check_file(&name, &path, Rulebook::GODIP, None, table)?;
        let variant = stem(&name);
        if SNAPSHOTS.contains(&variant) {
            let report = second_fall(variant, &path)?;
            table.check("replay snapshots", snapshot(&format!("replay-{variant}"), &report));
        }
    }

    for (name, games) in CORPUS.into_iter().filter(|(name, _)| is_wanted(name)) {
        let file = format!("corpus/saved-games/{name}");
        let Some(path) = corpus.find(&file, &suite(name), table) else { continue };
        check_file(name, &path, Rulebook::GODIP, Some(games), table)?;
        check_best_fit(&path, table)?;
        if JUDGED_BY_THE_PACKAGE.contains(&stem(name)) {
            check_file(name, &path, Rulebook::PYTHON_DIPLOMACY, Some(games), table)?;
        }
    }
    if is_wanted("godip")
        && let Some(folder) = corpus.find("godip", "godip games and cases", table)
    {
        godip::games(&folder, table)?;
        godip::cases(&folder, table)?;
    }
    ensure!(!table.is_empty(), "no file has that in its name");
    Ok(())
}

fn suite(name: &str) -> String {
    format!("replay {}", stem(name))
}

/// Replays each game with each resolver. A game must differ in exactly the phases listed above.
fn check_file(
    name: &str,
    path: &Path,
    rulebook: Rulebook,
    expected_games: Option<usize>,
    table: &mut Table,
) -> Result<()> {
    let [iterative, reference] = [Resolver::Iterative, Resolver::Reference].map(|resolver| {
        let mut options = Options::default();
        options.rulebook = Some(rulebook);
        options.resolver = resolver;
        replay(path, &options)
    });
    let games = iterative?;
    let suite = if rulebook == Rulebook::GODIP {
        suite(name)
    } else {
        format!("{}, {rulebook}", suite(name))
    };
    for (game, twin) in games.iter().zip(&reference?) {
        table.check(&suite, check_game(game, rulebook).and(check_game(twin, rulebook)));
    }
    if expected_games.is_some_and(|expected| expected != games.len()) {
        let why = format!("{} games were read, not {expected_games:?}", games.len());
        table.check_that(&suite, false, why);
    }
    let phases: usize = games.iter().map(|game| game.phases).sum();
    let differing: usize = games.iter().map(|game| game.mismatches.len()).sum();
    table.row(&suite).note = format!("{phases} phases, {differing} differ");
    Ok(())
}

/// With no rulebook given, the replay must find one that fits each game, but for the wrong records.
fn check_best_fit(path: &Path, table: &mut Table) -> Result<()> {
    for game in replay(path, &Options::default())? {
        let left = game.better_fit.map_or(game.mismatches.len(), |better| better.mismatches);
        let wrong = WRONG_RECORDS.iter().filter(|(id, _)| *id == game.game).count();
        let why = format!("{} still differs in {left} phases", game.game);
        table.check_that("replay, by the best fit", left == wrong, why);
    }
    Ok(())
}

fn check_game(game: &Replayed, rulebook: Rulebook) -> Result<()> {
    let Replayed { game: id, phases, mismatches, error, .. } = game;
    if let Some(error) = error {
        bail!("{id}: {error}");
    }
    let choices = if rulebook == Rulebook::GODIP { OTHER_CHOICES } else { &[] };
    let known = choices.iter().chain(WRONG_RECORDS).filter(|(known, _)| known == id);
    let expected: Vec<_> = known.map(|&(_, phase)| phase).collect();
    let found: Vec<_> = mismatches.iter().map(|mismatch| mismatch.phase.code()).collect();
    let details: String = mismatches.iter().map(ToString::to_string).collect();
    ensure!(
        *phases > 0 && found == expected,
        "{id} should differ in {expected:?} of {phases} phases\n{details}"
    );
    Ok(())
}

/// The report on the second fall of a file's first game. The file is named for its variant.
fn second_fall(variant: &str, path: &Path) -> Result<String> {
    let mut options = Options::default();
    options.rulebook = Some(Rulebook::GODIP);
    let first_year = Variant::built_in(variant).context("no such variant")?.start().phase().year();
    options.explain = Explain::Phase(format!("F{}M", first_year + 1).parse()?);
    let games = replay(path, &options)?;
    Ok(games.first().context("no game")?.reports.iter().map(ToString::to_string).collect())
}

fn replay(path: &Path, options: &Options) -> Result<Vec<Replayed>> {
    let mut games = Vec::new();
    replay_all(&[path.to_owned()], options, |game| {
        games.push(game);
        Ok(())
    })?;
    Ok(games)
}
