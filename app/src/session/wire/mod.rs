//! What a session gives back. The command's `--json`, the service and Python all serialize these.
//!
//! A field called `text` that serde skips is the same thing in words, for the terminal.

#![expect(
    missing_docs,
    reason = "`docs/` has each shape; a comment here is for what a name leaves open"
)]

mod analysis;
mod results;

use std::collections::BTreeMap;
use std::fmt;

use boardjudge_kernel::record::{Changes, EndedBy};
use boardjudge_kernel::text::printable;
use boardjudge_kernel::{Diagnostic, DiagnosticKind, RejectedOrder, Seats};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

pub use self::analysis::{Analysis, ChangedOrder, Mistake, Outlook, Plan, Review, ReviewedPower};
pub use self::results::{
    CentreShares, GameResult, Lengths, SeatBalance, SeatResult, Tally, TallyName, TournamentResult,
};

/// Lists of text, by the name of each seat.
pub type BySeat = BTreeMap<String, Vec<String>>;

/// What stays the same throughout a game.
#[derive(Clone, Debug, Serialize)]
pub struct GameInfo {
    /// The game's name in files.
    pub game: &'static str,
    /// The game's name in sentences.
    pub title: &'static str,
    pub variant: String,
    pub rulebook: Option<String>,
    /// The `rules` of the game file.
    pub options: Value,
    #[serde(skip)]
    pub seats: Seats,
    pub seat_names: Vec<String>,
    /// What a score counts, such as `centres`.
    pub score: &'static str,
    /// What a limit counts, such as `year`.
    pub period: &'static str,
    /// What a runner counts, such as `phase`.
    pub turn: &'static str,
    pub has_chance: bool,
    pub has_fog: bool,
}

/// How a game stands.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Status {
    pub game: &'static str,
    pub phase: String,
    pub steps: usize,
    pub submitted: Vec<String>,
    /// The seats that are to act, and have not submitted.
    pub missing: Vec<String>,
    pub resigned: Vec<String>,
    /// The last year or turn.
    pub limit: Option<u32>,
    pub end: Option<End>,
    /// Under fog of war: the seats whose view this is, which for a spectator are none. `submitted` and
    /// `missing` then tell only of those.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seen_by: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub legal: Option<BySeat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub history: Option<Vec<Step>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cut_off: Option<Vec<Branch>>,
    /// What has just been judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub report: Option<String>,
    /// The text for people, split into messages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parts: Option<Vec<String>>,
    /// If any of them has been named: the players.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub players: Option<Vec<Player>>,
    #[serde(skip)]
    pub text: String,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct End {
    pub by: EndedBy,
    pub winners: Vec<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Step {
    pub phase: String,
    pub text: String,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Branch {
    pub reason: String,
    pub steps: usize,
}

/// A position, with its orders and the game's status.
#[derive(Debug, Serialize)]
pub struct Overview {
    /// The game's own keys.
    #[serde(flatten)]
    pub position: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub orders: Option<BySeat>,
    pub status: Status,
    #[serde(skip)]
    pub text: String,
}

/// An order that will not be followed.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Fault {
    /// The order as it was given.
    pub text: String,
    pub fault: DiagnosticKind,
    pub message: String,
    /// What to write instead.
    pub suggestion: String,
}

impl From<&RejectedOrder> for Fault {
    fn from(RejectedOrder { text, diagnostic }: &RejectedOrder) -> Fault {
        Fault {
            text: text.clone(),
            fault: diagnostic.kind,
            message: diagnostic.message.clone(),
            suggestion: diagnostic.suggestion.clone(),
        }
    }
}

/// What became of some orders. It tells only of the seats that submitted them.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Receipt {
    /// All of their pending orders that will be followed, in standard notation.
    pub orders: BySeat,
    /// What those leave undone, or cannot have been meant to do.
    pub advice: BySeat,
    /// All that they have sent ahead.
    pub later: BTreeMap<String, Vec<LaterOrder>>,
    /// The orders that are new on file.
    pub added: BySeat,
    /// The orders that are no longer on file.
    pub removed: BySeat,
    pub faults: Vec<Fault>,
    pub status: Status,
    /// The faults, with their places in the text.
    #[serde(skip)]
    pub diagnostics: Vec<Diagnostic>,
    /// Whether any order was for another seat than the only one that may order.
    #[serde(skip)]
    pub has_foreign_orders: bool,
    #[serde(skip)]
    pub text: String,
}

/// An order that was sent ahead of its phase.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct LaterOrder {
    pub phase: String,
    /// In standard notation. The first that is legal is used.
    pub choices: Vec<String>,
}

impl fmt::Display for LaterOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Sent ahead for {}: {}", self.phase, self.choices.join(", else "))
    }
}

/// The orders that are legal, each by itself.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Legal {
    pub legal: BySeat,
}

/// What every question and event has. Each kind adds keys of its own.
#[derive(Debug, JsonSchema)]
pub struct Narrated {
    pub kind: String,
    /// It in words.
    pub text: String,
}

/// A fault in a variant's file or map.
#[derive(Debug, Serialize)]
pub struct FileFault {
    pub file: String,
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
}

impl FileFault {
    pub fn new(file: &str, diagnostic: Diagnostic) -> FileFault {
        FileFault { file: printable(file).to_string(), diagnostic }
    }
}

/// How well a map that we drew shows its board.
#[derive(Debug, Serialize)]
pub struct MapSurvey {
    pub borders: usize,
    pub touching: usize,
    pub barriers: usize,
    pub provinces: usize,
    pub hold_unit: usize,
    pub hold_name: usize,
    pub notes: Vec<MapNote>,
}

/// What a map could not show of a province, or had to guess.
#[derive(Debug, Serialize)]
pub struct MapNote {
    /// Its code.
    pub province: String,
    pub message: String,
    pub suggestion: String,
}

impl fmt::Display for MapSurvey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let MapSurvey { borders, touching, provinces, hold_unit, hold_name, .. } = self;
        write!(
            f,
            "{touching} of {borders} borders touch; of {provinces} provinces, {hold_unit} hold a unit and \
             {hold_name} their name too"
        )
    }
}

#[derive(Debug, Serialize)]
pub struct Past {
    /// The phase of each step of orders or chance.
    pub phases: Vec<String>,
    /// Each seat's score, at the start and after each year or turn.
    pub scores: Vec<(u32, Vec<f64>)>,
    pub messages: Vec<Message>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Message {
    pub from: String,
    pub to: Vec<String>,
    pub text: String,
    pub phase: String,
}

/// What came of a phase.
#[derive(Debug, Serialize)]
pub struct PhaseReport {
    pub phase: String,
    pub text: String,
    pub events: Vec<Value>,
    /// The ruling on each order.
    pub results: Vec<Value>,
}

#[derive(Debug, Serialize)]
pub struct Scores {
    /// By system, and then by seat.
    pub scores: BTreeMap<String, BTreeMap<String, f64>>,
    pub status: Status,
    #[serde(skip)]
    pub text: String,
}

/// The files that have been written for each seat.
#[derive(Debug, Default, Serialize)]
pub struct Handouts {
    pub files: BySeat,
    #[serde(skip)]
    pub text: String,
}

/// By seat, and for each seat with its present player last.
#[derive(Debug, Serialize)]
pub struct Players {
    pub players: Vec<Player>,
    #[serde(skip)]
    pub text: String,
}

/// Somebody who plays a seat, or once did.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Player {
    pub seat: String,
    pub name: Option<String>,
    /// For a replacement: the phase in which they took over.
    pub took_over: Option<String>,
    /// The phase in which they resigned.
    pub resigned: Option<String>,
    /// Whether another has taken the seat over from them.
    pub replaced: bool,
    /// How many phases were judged without the orders that they owed.
    /// It is null if fog hides that.
    pub missed: Option<usize>,
    pub missed_phases: Vec<String>,
}

/// Standings over several boards.
#[derive(Debug, Serialize)]
pub struct Ranking {
    pub system: String,
    pub boards: usize,
    pub rounds: Vec<String>,
    pub standings: Vec<RankedPlayer>,
    /// For each power, its best result and any that are level with it.
    pub best: Vec<BoardScore>,
    /// What a reader should know of how they were counted, in sentences.
    pub notes: Vec<String>,
    #[serde(skip)]
    pub text: String,
}

#[derive(Debug, Serialize)]
pub struct RankedPlayer {
    /// One more than the number of players with more points.
    pub rank: usize,
    pub player: String,
    pub points: f64,
    pub results: Vec<BoardScore>,
}

/// How one player did on one board.
#[derive(Clone, Debug, Serialize)]
pub struct BoardScore {
    pub player: String,
    pub seat: String,
    /// The game's own score, such as centres.
    pub score: f64,
    pub points: f64,
    /// The file that it is from.
    pub source: String,
    pub round: Option<String>,
    pub board: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Amendment {
    pub changes: Changes,
    pub notes: Vec<String>,
    pub stop: Option<Stop>,
    /// Whether the game's file has it.
    pub written: bool,
    pub status: Status,
}

/// The first old step that an amendment could not play.
#[derive(Debug, Serialize)]
pub struct Stop {
    /// Counted from one.
    pub step: usize,
    pub phase: String,
    pub reason: String,
    /// How many steps are cut off with it. With none, only pending orders are.
    #[serde(skip)]
    pub steps_lost: usize,
}
