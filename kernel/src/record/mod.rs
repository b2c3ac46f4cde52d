//! A game with its past: its steps, its pending orders, and the messages and notes around them.
//!
//! Everything here is typed. Strings and JSON for the game file are made and read in `file` alone.

mod amendment;
mod branch;
mod ending;
mod error;
mod file;
mod fog;
pub(crate) mod game;
mod judges;
mod later;
mod pending;
mod players;
mod rebase;
mod report;
pub(crate) mod step;
mod steps;
mod view;

use serde::{Deserialize, Serialize};

pub use self::amendment::{Amended, Changes, Correction, Difference};
pub use self::ending::{End, EndedBy};
pub use self::error::{FileError, RecordError};
pub(crate) use self::file::HeldVariant;
pub use self::file::{MAP_LIMIT, SIZE_LIMIT, game_of};
pub use self::pending::{Receipt, SubmitOptions};
pub use self::players::{Player, player_name};
pub use self::step::Step;
pub use self::view::{Audience, SCORING_KEY, View};
use crate::{Input, Record};

/// Something that was said. Its names need not be seats', since a game master speaks too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Message {
    /// How many steps came before it.
    pub after_step: usize,
    /// Who said it.
    pub from: String,
    /// To whom; with no name, to everybody.
    pub to: Vec<String>,
    /// What was said.
    pub text: String,
    /// When, in microseconds since 1970, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<i64>,
}
