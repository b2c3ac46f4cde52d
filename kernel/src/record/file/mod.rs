//! The game file, whose format is in `docs/game-files.md`. Its parts are called entries, and have
//! names and JSON where a [`Record`](super::Record) has types.

mod json;
mod read;
mod variant;
mod write;

use std::ops::RangeInclusive;

use crate::Entries;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use self::read::game_of;
pub(crate) use self::variant::HeldVariant;
use super::{EndedBy, Message};

/// The most bytes that a game file may have.
pub const SIZE_LIMIT: usize = 64 << 20;

/// The most bytes of a [map](crate::Notation::held_map) that a game file holds.
pub const MAP_LIMIT: usize = 8 << 20;

/// The formats that this release reads. A game is written in the earliest that can hold it.
const FORMATS: RangeInclusive<u32> = 1..=2;

/// What `refused` says of a line that is talk.
const TALK: &str = "it was not meant as an order";

/// By the name of each seat.
type OrderEntries = Entries<Vec<OrderEntry>>;
type LaterEntries = Entries<Vec<LaterEntry>>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct GameFile {
    boardjudge: u32,
    game: String,
    variant: String,
    rules: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<u32>,
    /// By seat: who played it at the start.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    players: Entries<String>,
    #[serde(default)]
    metadata: Map<String, Value>,
    start: Value,
    steps: Vec<StepEntry>,
    #[serde(default)]
    pending: OrderEntries,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    later: LaterEntries,
    #[serde(default)]
    messages: Vec<Message>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    cut_off: Vec<BranchEntry>,
    /// Each file line by line.
    variant_files: Vec<Vec<String>>,
    /// The designer's SVG, line by line.
    #[serde(skip_serializing_if = "Option::is_none")]
    variant_map: Option<Vec<String>>,
}

/// It has exactly one of `orders`, `chance`, `resigns`, `taken_over`, `edit` and `ends`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StepEntry {
    phase: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    orders: Option<OrderEntries>,
    #[serde(skip_serializing_if = "Option::is_none")]
    chance: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    resigns: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    taken_over: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    player: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    edit: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ends: Option<(EndedBy, Vec<String>)>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    later: LaterEntries,
    /// What changed in the position, as a JSON merge patch.
    result: Value,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct BranchEntry {
    reason: String,
    /// How many of the game's steps come before its own.
    after_step: usize,
    steps: Vec<StepEntry>,
    pending: OrderEntries,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    later: LaterEntries,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LaterEntry {
    phase: String,
    typed: String,
    choices: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected an order, or an object with `typed`, `order` and `refused`"
)]
enum OrderEntry {
    /// A legal order that came in its standard spelling.
    Standard(String),
    Annotated {
        typed: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        order: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        refused: Option<String>,
    },
}

// These are not generic, so that serde's code is compiled once for all games.
impl GameFile {
    fn parse(text: &str) -> Result<GameFile, super::FileError> {
        read::parse(text)
    }

    fn into_text(mut self) -> String {
        self.boardjudge = self.boardjudge.max(self.earliest_format());
        json::lay_out(&serde_json::json!(self))
    }

    fn earliest_format(&self) -> u32 {
        let needs_2 = |later: &LaterEntries, steps: &[StepEntry]| {
            !later.is_empty() || steps.iter().any(StepEntry::needs_format_2)
        };
        let mut branches = self.cut_off.iter();
        let is_2 = !self.players.is_empty()
            || self.variant_map.is_some()
            || needs_2(&self.later, &self.steps)
            || branches.any(|branch| needs_2(&branch.later, &branch.steps));
        if is_2 { 2 } else { 1 }
    }
}

impl StepEntry {
    fn needs_format_2(&self) -> bool {
        !self.later.is_empty() || self.taken_over.is_some()
    }
}
