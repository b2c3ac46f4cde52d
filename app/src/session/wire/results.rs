//! The results of games among agents, and of tournaments.

use std::collections::BTreeMap;

use boardjudge_kernel::runner::Ending;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// How a game among agents ended.
#[derive(Debug, Serialize)]
pub struct GameResult {
    pub game: &'static str,
    pub variant: String,
    /// Null while fog hides the board, which the seed would reproduce.
    pub seed: Option<u64>,
    pub ending: Ending,
    pub turns: u32,
    pub winner: Option<String>,
    pub winners: Vec<String>,
    pub seats: Vec<SeatResult>,
    pub position: Value,
    #[serde(skip)]
    pub text: String,
}

#[derive(Debug, Serialize)]
pub struct SeatResult {
    pub seat: String,
    pub agent: String,
    /// `None` if fog of war hides it.
    pub score: Option<f64>,
    /// What its agent did, if it forfeited.
    pub forfeit: Option<String>,
}

/// How a tournament's agents and seats have done.
#[derive(Debug, Serialize)]
pub struct TournamentResult {
    pub game: &'static str,
    pub variant: String,
    pub seed: u64,
    pub games: u64,
    pub turns: u64,
    pub won: u64,
    pub drawn: u64,
    pub cut_off: u64,
    pub score: &'static str,
    pub standings: Vec<Tally>,
    pub seats: Vec<Tally>,
    pub head_to_head: Vec<Vec<u64>>,
    pub lengths: Lengths,
    /// The scoring system of the seats' points, in a game that has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub centres: Vec<CentreShares>,
    /// The game's own keys.
    #[serde(flatten)]
    pub statistics: Map<String, Value>,
    #[serde(skip)]
    pub text: String,
}

#[derive(Debug, Serialize)]
pub struct Tally {
    #[serde(flatten)]
    pub name: TallyName,
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub forfeits: u64,
    /// Answers that were refused.
    pub refused: u64,
    /// How many losses had each cause.
    pub losses: BTreeMap<String, u64>,
    pub win_rate: f64,
    /// A 95% interval for the chance of winning.
    pub interval: [f64; 2],
    pub mean_score: f64,
    /// Only for a seat, in a game that has scoring systems.
    #[serde(flatten)]
    pub balance: Option<SeatBalance>,
}

#[derive(Debug, Serialize)]
pub struct SeatBalance {
    pub survival_rate: f64,
    /// A 95% interval for the chance of surviving.
    pub survival_interval: [f64; 2],
    pub mean_points: f64,
    /// Half the width of a 95% interval for the mean, unless there are too few games.
    pub points_margin: Option<f64>,
}

/// Who owns a centre at the end of a tournament's games.
#[derive(Debug, Serialize, Deserialize)]
pub struct CentreShares {
    /// Its code.
    pub centre: String,
    pub name: String,
    /// Who owns it when the games begin.
    pub first_owner: Option<String>,
    /// Each one's share of the games, from 0 to 1.
    pub owners: BTreeMap<String, f64>,
    /// The share in which nobody owns it.
    pub unowned: f64,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TallyName {
    Agent(String),
    Seat(String),
}

/// Of a tournament's games, in turns.
#[derive(Debug, Serialize)]
pub struct Lengths {
    pub mean: f64,
    pub min: u32,
    pub p10: u32,
    pub median: u32,
    pub p90: u32,
    pub max: u32,
}
