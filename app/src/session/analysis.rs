//! What a session is asked about the quality of play, and whose play it may tell of.

use std::num::NonZeroUsize;

use anyhow::{Result, bail, ensure};
use boardjudge_kernel::record::Audience;
use boardjudge_kernel::{Record, Seats};
use serde_json::Value;

use super::orders::find_seat;
use super::{GameSupport, SettingError, fog, revision, wire};

/// The greatest effort of a search.
pub const MOST_EFFORT: usize = 1_000_000;

/// A caller's own valuation. It takes a position as a game file has it, with its `winners`, and gives
/// each seat's name with its value.
pub type Valuation = Box<dyn FnMut(Value) -> Result<Vec<(String, f64)>> + Send>;

/// How one position is searched.
#[derive(Default)]
pub struct SearchOptions {
    /// By default it is that of the agent `search`.
    pub effort: Option<usize>,
    /// The same seed gives the same result.
    pub seed: u64,
    /// In place of the built-in one. Its first error ends the search.
    pub valuation: Option<Valuation>,
    /// Is asked often, on the caller's thread. If it says so, the search ends with an error.
    pub should_stop: Option<Box<dyn Fn() -> bool + Send>>,
}

/// Which position is analysed, and for whom.
#[derive(Default)]
pub struct AnalysisOptions {
    /// Under fog of war, only what it sees is known, and only its own seats are told of.
    pub audience: Audience,
    /// A past phase, in place of the present.
    pub phase: Option<String>,
    /// The only seat to tell of.
    pub seat: Option<String>,
    /// How many of each seat's plans the text shows, in place of the usual few.
    pub plans: Option<usize>,
    /// How it is searched.
    pub search: SearchOptions,
}

/// How a game is reviewed, and for whom.
#[derive(Clone, Debug, Default)]
pub struct ReviewOptions {
    /// Under fog of war, only its own seats are reviewed.
    pub audience: Audience,
    /// The only seat to review.
    pub seat: Option<String>,
    /// How many mistakes are listed, in place of all.
    pub top: Option<usize>,
    /// For each phase. By default it is that of the agent `search`.
    pub effort: Option<usize>,
    /// The same seed gives the same result, on any number of threads.
    pub seed: u64,
    /// By default there is one for each core.
    pub threads: Option<NonZeroUsize>,
}

/// Is told several times a second, on the caller's thread, how many searches of how many are done. It
/// returns whether to go on.
pub type Progress<'a> = &'a mut dyn FnMut(usize, usize) -> bool;

pub(super) fn analyse<R: GameSupport>(
    game: &Record<R>,
    options: AnalysisOptions,
) -> Result<wire::Analysis> {
    let AnalysisOptions { audience, phase, seat, plans, search } = options;
    let seats = seats_to_tell_of(game, audience, seat.as_deref())?;
    let step = revision::start_of(game, phase.as_deref())?.unwrap_or(game.len());
    game.rules().analyse(&fog::state_at(game, step, audience), seats, plans, search)
}

pub(super) fn review<R: GameSupport>(
    game: &Record<R>,
    options: &ReviewOptions,
    progress: Progress,
) -> Result<wire::Review> {
    let seats = seats_to_tell_of(game, options.audience, options.seat.as_deref())?;
    R::review(&game.view(options.audience), seats, options, progress)
}

/// The named seat, or else all that fog does not hide from the audience.
fn seats_to_tell_of<R: GameSupport>(
    game: &Record<R>,
    audience: Audience,
    name: Option<&str>,
) -> Result<Seats> {
    let rules = game.rules();
    let known = fog::seen_by(game, audience).unwrap_or(rules.seats());
    let named = name.map(|name| find_seat(rules, name)).transpose()?;
    if let Some(seat) = named.filter(|&seat| !known.contains(seat)) {
        let seat = rules.seat_name(seat);
        bail!(SettingError::new(move |name| {
            format!(
                "fog of war hides the units and orders of {seat}; name it with {} for its own view, or \
                 give {} for the game master's",
                name.seat, name.private
            )
        }));
    }
    ensure!(
        !known.is_empty(),
        SettingError::new(|name| {
            format!(
                "under fog of war a spectator sees nothing; name a power with {} for its view, or give \
                 {} for the game master's",
                name.seat, name.private
            )
        })
    );
    Ok(named.map_or(known, Seats::from))
}
