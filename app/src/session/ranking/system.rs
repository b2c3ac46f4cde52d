//! The scoring system that a game names.

use anyhow::{Context, Result};
use boardjudge_kernel::Record;
use boardjudge_kernel::record::SCORING_KEY;
use serde_json::Value;

use crate::session::GameSupport;

/// The system that a game names, in its standard spelling.
pub(in crate::session) fn scoring_of<R: GameSupport>(game: &Record<R>) -> Result<Option<String>> {
    let name = game.metadata().get(SCORING_KEY).and_then(Value::as_str);
    // In a game that has no systems, the key can only be a note of the user's.
    let Some(name) = name.filter(|_| R::USUAL_SCORING.is_some()) else { return Ok(None) };
    let system = R::scoring_system(name);
    system.map(Some).with_context(|| format!("`{SCORING_KEY}` in the game's `metadata`"))
}

pub(in crate::session) fn set_scoring<R: GameSupport>(
    game: &mut Record<R>,
    system: &str,
) -> Result<()> {
    game.metadata_mut().insert(SCORING_KEY.into(), R::scoring_system(system)?.into());
    Ok(())
}
