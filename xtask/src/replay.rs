//! `cargo xtask replay`

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use boardjudge::replay::{Explain, Options, Replayed, replay_all};
use boardjudge_diplomacy::{Resolver, Rulebook, Variant};

use crate::godip;
use crate::table::Table;
use crate::workspace::{Corpus, root, snapshot};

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

/// The variants whose reports are kept.
const SNAPSHOTS: [&str; 3] = ["classical", "france-vs-austria", "twenty-twenty"];

const JUDGED_BY_THE_PACKAGE: [&str; 5] =
    ["dipnet-bots", "human-vs-cicero", "llm-agents", "python-tests", "searchbot-selfplay"];

/// The phases in which another judge's choice differs from godip's, by game.
const OTHER_CHOICES: &[(&str, &str)] = &[
    // webDiplomacy convoys to a neighbour only on VIA.
    ("xlkta03/rupi", "F1907M"),
    // The Python package forces removals in another order.
    ("AIGame_1", "W1907A"),
];

/// Those in which the record is wrong: its judge allowed a retreat into a standoff.
const WRONG_RECORDS: &[(&str, &str)] =
    &[("RWQ-rqbdL0Sa6zjR", "S1906R"), ("1vr8UVK7BwPGiuZ6", "F1925R")];

pub fn run(filter: Option<&str>, corpus: &Corpus, table: &mut Table) -> Result<()> {
    let is_wanted = |name: &str| filter.is_none_or(|filter| name.contains(filter));
    let mut own = fs::read_dir(root().join("testdata/games"))?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    own.sort();
    for path in own {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if is_wanted(&name) {
            check_file(&name, &path, Rulebook::GODIP, None, table)?;
            if !SNAPSHOTS.contains(&stem(&name)) {
                continue;
            }
            table.check(
                "replay snapshots",
                snapshot(&format!("replay-{}", stem(&name)), &second_fall(stem(&name), &path)?),
            );
        }
    }

    for (name, games) in CORPUS.into_iter().filter(|(name, _)| is_wanted(name)) {
        match corpus.find(&format!("corpus/saved-games/{name}")) {
            Ok(path) => {
                check_file(name, &path, Rulebook::GODIP, Some(games), table)?;
                check_best_fit(&path, table)?;
                if JUDGED_BY_THE_PACKAGE.contains(&stem(name)) {
                    check_file(name, &path, Rulebook::PYTHON_DIPLOMACY, Some(games), table)?;
                }
            }
            Err(missing) => corpus.lacks(&suite(name), missing, table),
        }
    }
    if is_wanted("godip") {
        match corpus.find("godip") {
            Ok(folder) => {
                godip::games(&folder, table).and_then(|()| godip::cases(&folder, table))?
            }
            Err(missing) => corpus.lacks("godip games and cases", missing, table),
        }
    }
    ensure!(!table.is_empty(), "no file has that in its name");
    Ok(())
}

fn stem(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

fn suite(name: &str) -> String {
    format!("replay {}", stem(name))
}

/// Replays each game with each resolver. It passes if both differ in its known phases and no other.
fn check_file(
    name: &str,
    path: &Path,
    rulebook: Rulebook,
    expected_games: Option<usize>,
    table: &mut Table,
) -> Result<()> {
    let [iterative, reference] = [Resolver::Iterative, Resolver::Reference].map(|resolver| {
        let mut options = Options::default();
        (options.rulebook, options.resolver) = (Some(rulebook), resolver);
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
        table
            .check(&suite, Err(format!("{} games were read, not {expected_games:?}", games.len())));
    }
    let phases: usize = games.iter().map(|game| game.phases).sum();
    let differing: usize = games.iter().map(|game| game.mismatches.len()).sum();
    table.row(&suite).note = format!("{phases} phases, {differing} differ");
    Ok(())
}

/// With no rulebook given, one is found that reproduces each record that is not wrong.
fn check_best_fit(path: &Path, table: &mut Table) -> Result<()> {
    for game in replay(path, &Options::default())? {
        let left = game.better_fit.map_or(game.mismatches.len(), |better| better.mismatches);
        let wrong = WRONG_RECORDS.iter().filter(|(id, _)| *id == game.game).count();
        let failure = || format!("{} still differs in {left} phases", game.game);
        table.check("replay, by the best fit", (left == wrong).then_some(()).ok_or_else(failure));
    }
    Ok(())
}

fn check_game(game: &Replayed, rulebook: Rulebook) -> Result<(), String> {
    if let Some(error) = &game.error {
        return Err(format!("{}: {error}", game.game));
    }
    let choices = if rulebook == Rulebook::GODIP { OTHER_CHOICES } else { &[] };
    let known = choices
        .iter()
        .chain(WRONG_RECORDS)
        .filter(|(id, _)| *id == game.game)
        .map(|&(_, phase)| phase);
    if game.phases > 0
        && known.clone().eq(game.mismatches.iter().map(|mismatch| mismatch.phase.code()))
    {
        return Ok(());
    }
    let mismatches: String = game.mismatches.iter().map(ToString::to_string).collect();
    Err(format!(
        "{} should differ in {:?} of {} phases\n{mismatches}",
        game.game,
        known.collect::<Vec<_>>(),
        game.phases
    ))
}

/// The report on the second fall of a file's first game. The file is named for its variant.
fn second_fall(variant: &str, path: &Path) -> Result<String> {
    let mut options = Options::default();
    options.rulebook = Some(Rulebook::GODIP);
    let first_year = Variant::built_in(variant).context("no such variant")?.start().phase().year();
    options.explain = Explain::Phase(format!("F{}M", first_year + 1).parse()?);
    Ok(replay(path, &options)?
        .iter()
        .take(1)
        .flat_map(|game| &game.reports)
        .map(ToString::to_string)
        .collect())
}

fn replay(path: &Path, options: &Options) -> Result<Vec<Replayed>> {
    let mut games = Vec::new();
    replay_all(&[path.to_owned()], options, |game| {
        games.push(game);
        Ok(())
    })?;
    Ok(games)
}
