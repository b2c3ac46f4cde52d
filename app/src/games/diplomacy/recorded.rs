//! Telling our files from other judges' records, and picking one game of those.

use std::io::{BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use boardjudge_diplomacy::formats::SavedGame;
use boardjudge_diplomacy::{Record, Resolver, Rulebook, Variant};
use boardjudge_kernel::record::{SIZE_LIMIT, game_of};
use boardjudge_kernel::text::excerpt;
use indicatif::ProgressBar;

use crate::cli::Foreign;
use crate::replay::{Records, unpack, variant_of};
use crate::{input, variants};

/// Our files begin with this key, by which even a damaged one is known.
const MARK: &str = "\"boardjudge\"";
const HEAD_BYTES: usize = 512;

pub(crate) fn is_ours(text: &[u8]) -> bool {
    let head = &text[..text.len().min(HEAD_BYTES)];
    memchr::memmem::find_iter(head, MARK)
        .any(|start| head[start + MARK.len()..].trim_ascii_start().starts_with(b":"))
}

pub(super) enum Opened {
    Ours(String),
    Recorded(Records),
}

impl Opened {
    pub fn new(path: &Path) -> Result<Opened> {
        Opened::read(
            path,
            unpack(path, &ProgressBar::hidden())
                .with_context(|| format!("cannot read {}", input::name(path)))?,
        )
    }

    /// `path` only names the text.
    pub fn read(path: &Path, mut rest: impl Read + Send + 'static) -> Result<Opened> {
        let (name, mut head) = (input::name(path), Vec::new());
        rest.by_ref()
            .take(SIZE_LIMIT as u64 + 1)
            .read_to_end(&mut head)
            .with_context(|| format!("cannot read {name}"))?;
        let is_ours =
            is_ours(&head) || str::from_utf8(&head).is_ok_and(|text| game_of(text).is_ok());
        if !is_ours {
            return Ok(Opened::Recorded(Records::new(
                path,
                Ok(Box::new(Cursor::new(head).chain(BufReader::new(rest)))),
            )));
        }
        ensure!(head.len() <= SIZE_LIMIT, "{name}: a game file may have at most 64 MB");
        String::from_utf8(head).map(Opened::Ours).with_context(|| format!("cannot read {name}"))
    }
}

/// Makes sure that the file begins with a recorded game.
pub(super) fn check(mut games: Records) -> Result<()> {
    let Some(first) = games.next() else { return Ok(()) };
    let text = first.text().map_err(no_game)?;
    if text.starts_with("PHASE") {
        Ok(())
    } else {
        first.parse(text, None).map(drop).map_err(no_game)
    }
}

pub(super) fn import(recorded: &crate::replay::Record) -> Result<Record> {
    let text = recorded.text().map_err(no_game)?;
    to_record(&recorded.parse(text, None).map_err(no_game)?, None, None)
}

/// Without a rulebook, the game opens under the one that reproduces it best. Any other would explain
/// things that did not happen.
fn to_record(
    game: &SavedGame,
    variant: Option<Variant>,
    rulebook: Option<Rulebook>,
) -> Result<Record> {
    let variant = variant_of(game, variant, rulebook, Resolver::default())?;
    let variant = if rulebook.is_some() { variant } else { game.best_fit(&variant)?.0 };
    Ok(game.to_record(&variant)?)
}

pub(super) fn find(mut games: Records, foreign: &Foreign) -> Result<Record> {
    let (variant, mut broken) = (foreign.variant.as_deref().map(variants::find).transpose()?, None);
    while let Some(record) = games.next() {
        let game = match record.text().and_then(|text| record.parse(text, variant.as_ref())) {
            Ok(game) => game,
            Err(error) if foreign.game.is_none() => return Err(no_game(error)),
            Err(error) => {
                broken.get_or_insert(error);
                continue;
            }
        };
        let id = record.id(&game);
        if foreign.game.as_ref().is_none_or(|wanted| *wanted == id) {
            ensure!(
                foreign.game.is_some() || games.next().is_none(),
                "it holds several games; pick one with --game, such as {:?}",
                excerpt(&id)
            );
            return to_record(&game, variant, foreign.rules);
        }
    }
    let broken = broken.map(|error| format!(", unless it is one that cannot be read: {error}"));
    bail!(
        "no game has the id {:?}{}",
        excerpt(foreign.game.as_deref().unwrap_or_default()),
        broken.unwrap_or_default()
    )
}

fn no_game(error: String) -> anyhow::Error {
    anyhow::anyhow!("this is no game file or recorded game, or a damaged one: {error}")
}
