//! Replaying files of saved games on all cores, in memory that does not grow with the files.

pub(super) mod command;
mod game_texts;

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardjudge_diplomacy::formats::{Mismatch, SavedGame};
use boardjudge_diplomacy::{Phase, Report, Resolver, Rulebook, Variant};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;
use serde::Serialize;

pub(super) use self::game_texts::{GameText, GameTexts};
use super::{DEFAULT_VARIANT, under_rulebook};
use crate::cli::FLAGS;
use crate::input;
use crate::session::{GameSupport, SettingError};

/// How much text is read while the batch before it is judged.
const BATCH_BYTES: usize = 2 << 20;

/// What to replay, and how.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The variant of every game. Without one, each game's own `map` picks a built-in.
    pub variant: Option<Variant>,
    /// The only powers that play. Without them, each game has those that its record begins with.
    pub powers: Option<Vec<String>>,
    /// The rulebook. Without one, it is each variant's own.
    pub rulebook: Option<Rulebook>,
    /// The resolver.
    pub resolver: Resolver,
    /// The id of the only game that is wanted.
    pub game: Option<String>,
    /// Which phases to explain.
    pub explain: Explain,
}

/// The phases for which a replay makes a [`Report`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Explain {
    /// None.
    #[default]
    Nothing,
    /// Those that differ from the record.
    Mismatches,
    /// This one.
    Phase(Phase),
    /// The one that the game's variant [reads](Variant::read_phase) in these words.
    Named(String),
}

/// What came of one game.
#[derive(Debug)]
#[non_exhaustive]
pub struct Replayed {
    /// The file that holds it.
    pub file: String,
    /// Its id, or if it has none the line on which it begins.
    pub game: String,
    /// How many phases were compared.
    pub phases: usize,
    /// Those that differ.
    pub mismatches: Vec<Mismatch>,
    /// The rulebook that fits best, if it would leave fewer.
    pub better_fit: Option<BetterFit>,
    /// The reports that were asked for.
    pub reports: Vec<Report>,
    /// Why the game, or the rest of the file, could not be replayed.
    pub error: Option<String>,
}

/// A rulebook under which a game has fewer mismatches than under the one that was used.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct BetterFit {
    /// Its name.
    pub rules: String,
    /// How many phases still differ.
    pub mismatches: usize,
}

impl Replayed {
    fn new(file: &str, game: String) -> Replayed {
        Replayed {
            file: file.to_owned(),
            game,
            phases: 0,
            mismatches: Vec::new(),
            better_fit: None,
            reports: Vec::new(),
            error: None,
        }
    }

    fn broken(file: &str, game: String, error: String) -> Replayed {
        Replayed { error: Some(error), ..Replayed::new(file, game) }
    }
}

/// Replays every game in these files and folders, and hands each to `visit` in their sequence. A
/// broken game or file is handed over too, and the rest still run.
///
/// # Errors
///
/// If a folder cannot be listed or holds no saved game, or `visit` fails.
pub fn replay_all(
    paths: &[PathBuf],
    options: &Options,
    mut visit: impl FnMut(Replayed) -> io::Result<()>,
) -> Result<()> {
    let mut files = Vec::new();
    for path in paths {
        files.append(&mut saved_games_in(path, options)?);
    }
    let size =
        files.iter().filter_map(|file| file.metadata().ok()).map(|metadata| metadata.len()).sum();
    let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}, {eta} left")?;
    let progress = ProgressBar::new(size).with_style(style).with_finish(ProgressFinish::AndClear);

    let open = |file| input::unpack(Box::new(progress.wrap_read(input::open(file)?)));
    let mut texts = files.iter().flat_map(|file| GameTexts::new(file, open(file)));
    let mut next_batch = || {
        let mut batch = Vec::new();
        let mut bytes = 0;
        while bytes < BATCH_BYTES
            && let Some(text) = texts.next()
        {
            bytes += text.weight();
            batch.push(text);
        }
        batch
    };
    let mut batch = next_batch();
    while !batch.is_empty() {
        let judge =
            || batch.par_iter().filter_map(|text| replay(text, options)).collect::<Vec<_>>();
        let (next, replayed) = rayon::join(&mut next_batch, judge);
        progress.suspend(|| {
            for game in replayed {
                visit(game)?;
            }
            io::Result::Ok(())
        })?;
        batch = next;
    }
    Ok(())
}

fn saved_games_in(path: &Path, options: &Options) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(path).sort_by_file_name() {
        let file = entry.with_context(|| format!("cannot list {}", input::name(path)))?.into_path();
        let extension = game_texts::extension(&file);
        let is_game = matches!(&*extension, "json" | "jsonl")
            || (extension == "txt" && options.variant.is_some());
        if is_game && file.is_file() {
            files.push(file);
        }
    }
    ensure!(!files.is_empty(), "{} holds no .json or .jsonl file", input::name(path));
    Ok(files)
}

/// `None` if another game is wanted.
fn replay(text: &GameText, options: &Options) -> Option<Replayed> {
    let game = match text.parse(options.variant.as_ref()) {
        Ok(game) => game,
        Err(error) => return Some(Replayed::broken(&text.file, text.place(), error)),
    };
    let id = text.id(&game);
    if options.game.as_ref().is_some_and(|wanted| *wanted != id) {
        return None;
    }
    let mut replayed = Replayed::new(&text.file, id);
    if let Err(error) = judge(&game, options, &mut replayed) {
        replayed.error = Some(FLAGS.describe(&error));
    }
    Some(replayed)
}

/// The variant that is given, or else the one that the game names.
pub(super) fn variant_of(
    game: &SavedGame,
    given: Option<Variant>,
) -> Result<Variant, SettingError> {
    let map = game.map_name().unwrap_or(DEFAULT_VARIANT).to_owned();
    let built_in = || Variant::built_in(&map).or_else(|| Variant::built_in(&format!("vdip-{map}")));
    given.or_else(built_in).ok_or_else(|| {
        Variant::substitute_for(&map).unwrap_or_else(|| {
            SettingError::new(move |name| {
                format!("its map {map:?} is no built-in variant; name one with {}", name.variant)
            })
        })
    })
}

fn judge(game: &SavedGame, options: &Options, replayed: &mut Replayed) -> Result<()> {
    let variant = variant_of(game, options.variant.clone())?;
    let variant = match &options.powers {
        Some(powers) => variant.with_powers(powers)?,
        None => game.among_its_powers(variant),
    };
    let variant = under_rulebook(variant, options.rulebook).with_resolver(options.resolver);
    let replay = game.replay(&variant)?;
    let wanted: Vec<_> = match &options.explain {
        Explain::Nothing => Vec::new(),
        Explain::Mismatches => replay.mismatches.iter().map(|mismatch| mismatch.phase).collect(),
        Explain::Phase(phase) => vec![*phase],
        Explain::Named(name) => variant.read_phase(name).into_iter().collect(),
    };
    if !wanted.is_empty() {
        replayed.reports = game.reports(&variant, |phase| wanted.contains(&phase))?;
    }
    if !replay.mismatches.is_empty() {
        let (best, its_replay) = game.best_fit(&variant)?;
        let mismatches = its_replay.mismatches.len();
        replayed.better_fit = (mismatches < replay.mismatches.len())
            .then(|| BetterFit { rules: best.rulebook().name().to_owned(), mismatches });
    }
    replayed.phases = replay.phases;
    replayed.mismatches = replay.mismatches;
    Ok(())
}
