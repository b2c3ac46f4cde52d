//! What a batch needs of a game.

use anyhow::Result;
use boardjudge::session::{Entrant, GameSupport};
use boardjudge_kernel::{BySeat, Record, Rng, Rules, Seat, Seats};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// What all the games of a batch are played under.
#[derive(Clone)]
pub struct Settings {
    /// After how many years or turns a game is cut off.
    pub limit: u32,
    /// The seats that the batch plays by itself.
    pub opponents: BySeat<Entrant>,
    /// Whether masks and samples leave out the bids that are above the bidder's cash.
    pub affordable_bids: bool,
}

impl Settings {
    /// The seats that are no opponents.
    pub fn learners(&self, rules: &impl Rules) -> Seats {
        rules.seats() - self.opponents.keys().copied().collect()
    }
}

#[derive(Clone, Copy)]
pub enum Ending {
    Won(Seats),
    Limit,
}

/// Plays the games of one variant, and shows them as arrays. Each slice is one game's row of an
/// array, and comes filled with zeros.
pub trait Stepper: Send + Sized + 'static {
    type Rules: GameSupport;
    /// One game.
    type Row: Clone + Send + Sync;
    /// The same by name, for a pickle.
    type SavedRow: Serialize + DeserializeOwned;

    fn new(rules: &Self::Rules, settings: &Settings) -> Result<Self>;
    fn rules(&self) -> &Self::Rules;
    /// Whether games under these rules fit the same arrays.
    fn admits(&self, rules: &Self::Rules) -> bool;

    /// By slot: how many actions it has.
    fn menu_sizes(&self) -> Vec<usize>;
    /// By slot: its actions in words.
    fn menus(&self) -> Vec<Vec<String>>;
    /// The rows and the columns of an observation.
    fn axes(&self) -> [Vec<String>; 2];
    /// For each pair of places: whether a unit of this kind, or of any, can move from one to the other.
    fn adjacency(&self, kind: Option<&str>) -> Result<Vec<bool>>;

    /// The row that stands where an [admitted](Stepper::admits) game does.
    fn row(&self, game: &Record<Self::Rules>) -> Self::Row;
    /// The phases that a game has played.
    fn past(&self, game: &Record<Self::Rules>) -> Result<Vec<PlayedPhase<Self::Row>>>;
    fn game(&self, row: &Self::Row) -> Record<Self::Rules>;
    fn save(&self, row: &Self::Row) -> Self::SavedRow;
    fn restore(&self, saved: &Self::SavedRow) -> Result<Self::Row>;

    fn ending(row: &Self::Row) -> Option<Ending>;
    /// By seat: its centres or its net worth, and whether it is still in the game.
    fn standing(&self, row: &Self::Row, scores: &mut [f32], survivors: &mut [bool]);
    /// An observation for each viewer, which is some seats or with `None` the game master.
    fn observe(&self, row: &Self::Row, viewers: &[Option<Seats>], cells: &mut [f32]);
    /// By slot: its action in the last phase that an observation tells of, as a viewer saw it.
    fn last_actions(
        &self,
        row: &Self::Row,
        viewer: Option<Seats>,
        actions: &mut [i32],
    ) -> Result<()>;
    /// By slot: the seat that fills it, if that is no opponent.
    fn actors(&mut self, row: &Self::Row, actors: &mut [Option<Seat>]);
    /// Calls `visit` with the seat, the slot and the number of each legal action other than 0.
    fn visit_legal(&mut self, row: &Self::Row, visit: impl FnMut(Seat, usize, usize));
    /// Random actions for these seats, all legal together.
    fn sample(&mut self, row: &Self::Row, seats: Seats, rng: &mut Rng, actions: &mut [i32]);
    /// The actions of a built-in agent in a seat, which need not be one that is to act.
    fn suggest(
        &mut self,
        row: &Self::Row,
        seat: Seat,
        agent: &Entrant,
        rng: &mut Rng,
        actions: &mut [i32],
    ) -> Result<()>;

    /// Plays on from a new row until a seat that is no opponent must decide.
    fn begin(&mut self, row: &mut Self::Row, rng: &mut Rng) -> Result<()>;
    /// Returns how many actions were illegal, and so were replaced by the default.
    fn step(&mut self, row: &mut Self::Row, actions: &[i32], rng: &mut Rng) -> Result<usize>;
}

/// A phase of a recorded game.
pub struct PlayedPhase<Row> {
    pub row: Row,
    pub name: String,
    pub actions: Vec<i32>,
    /// How many of the recorded orders were refused.
    pub illegal: u32,
}
