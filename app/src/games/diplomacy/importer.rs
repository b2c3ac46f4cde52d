//! Other judges' records, opened as games.

use std::io::{self, BufRead, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use boardjudge_diplomacy::formats::SavedGame;
use boardjudge_diplomacy::{PostedResults, Record, Rulebook, Sheet, Variant};
use boardjudge_kernel::text::excerpt;

use super::replay::{GameText, GameTexts, variant_of};
use super::{as_diplomacy, parse_rulebook};
use crate::input;
use crate::session::{ImportOptions, Importer, Registry, Session, SettingError};

/// The importer of the files that `replay` takes, and of the results that other judges post.
#[derive(Debug)]
pub(super) struct SavedGames;

impl Importer for SavedGames {
    fn one(
        &self,
        registry: &Registry,
        path: &Path,
        mut text: Box<dyn BufRead + Send>,
        options: &ImportOptions,
    ) -> Result<Box<dyn Session>> {
        let rulebook = parse_rulebook(options.rulebook.as_deref())?;
        let variant = options
            .variant
            .as_deref()
            .map(|name| as_diplomacy(&*registry.variant(name)?))
            .transpose()?;
        if is_prose(text.fill_buf()?) {
            return open_posted_results(text, variant, rulebook);
        }
        let mut texts = GameTexts::new(path, Ok(text));
        let mut first_error = None;
        while let Some(text) = texts.next() {
            let game = match text.parse(variant.as_ref()) {
                Ok(game) => game,
                Err(error) if options.game.is_none() => return Err(no_game(&error)),
                Err(error) => {
                    first_error.get_or_insert(error);
                    continue;
                }
            };
            let id = text.id(&game);
            if options.game.as_ref().is_none_or(|wanted| *wanted == id) {
                ensure!(
                    options.game.is_some() || texts.next().is_none(),
                    SettingError::new(move |name| {
                        format!(
                            "it holds several games; pick one with {}, such as {:?}",
                            name.game_id,
                            excerpt(&id)
                        )
                    })
                );
                return open(&game, variant, rulebook);
            }
        }
        let doubt =
            first_error.map(|error| format!(", unless it is one that cannot be read: {error}"));
        let id = options.game.as_deref().unwrap_or_default();
        bail!("no game has the id {:?}{}", excerpt(id), doubt.unwrap_or_default())
    }

    fn all(
        &self,
        path: &Path,
        text: Box<dyn BufRead + Send>,
    ) -> Box<dyn Iterator<Item = Result<Box<dyn Session>>> + Send> {
        let name = input::name(path);
        let import =
            |text: &GameText| open(&text.parse(None).map_err(|error| no_game(&error))?, None, None);
        let texts = GameTexts::new(path, Ok(text));
        Box::new(
            texts.map(move |text| {
                import(&text).with_context(|| format!("{name}, {}", text.place()))
            }),
        )
    }

    fn check(&self, path: &Path, text: Box<dyn BufRead + Send>) -> Result<()> {
        match GameTexts::new(path, Ok(text)).next() {
            Some(first) if !first.is_godips() => {
                first.parse(None).map(drop).map_err(|error| no_game(&error))
            }
            _ => Ok(()),
        }
    }
}

/// Without a rulebook, the game opens under the one that reproduces it best. Any other would explain
/// things that did not happen.
fn open(
    game: &SavedGame,
    variant: Option<Variant>,
    rulebook: Option<Rulebook>,
) -> Result<Box<dyn Session>> {
    let variant = game.among_its_powers(variant_of(game, variant)?);
    let variant = match rulebook {
        Some(rulebook) => variant.with_rulebook(rulebook),
        None => game.best_fit(&variant)?.0,
    };
    Ok(Box::new(game.to_record(&variant)?))
}

/// Whether a file that begins so is neither JSON nor a game of godip's.
fn is_prose(start: &[u8]) -> bool {
    let start = start.trim_ascii_start();
    let first_value = start.strip_prefix(b"[").unwrap_or(start).trim_ascii_start();
    !first_value.is_empty() && !first_value.starts_with(b"{") && !start.starts_with(b"PHASE ")
}

fn open_posted_results(
    text: impl Read,
    variant: Option<Variant>,
    rulebook: Option<Rulebook>,
) -> Result<Box<dyn Session>> {
    let text = io::read_to_string(text.take(Sheet::SIZE_LIMIT as u64 + 1))?;
    let variant = variant.unwrap_or_else(Variant::classical);
    let results = match rulebook {
        Some(rulebook) => PostedResults::judge(&variant.with_rulebook(rulebook), &text),
        None => PostedResults::best_fit(&variant, &text),
    };
    let results = results.map_err(|error| no_game(&error.to_string()))?;
    ensure!(
        results.shows_board,
        "these results do not show the whole board; begin with those of some moves"
    );
    Ok(Box::new(Record::clone(&results.game)))
}

fn no_game(error: &str) -> anyhow::Error {
    anyhow!("this is no game file or recorded game, or a damaged one: {error}")
}
