//! What a built-in agent would order: a suggestion, and the hint of a game that has no analysis.

use anyhow::{Context, Result};
use boardjudge_kernel::agent::Adviser;
use boardjudge_kernel::{Record, Rng, Seat, Turn};

use super::Entrant;
use super::guide::Situation;
use crate::session::{GameSupport, SearchOptions};

/// The orders of a built-in agent in a seat, in their standard spelling. There are none if the seat
/// may not order now, or if the agent leaves its answer to the rules' default.
pub(crate) fn suggestion<R: GameSupport>(
    game: &Record<R>,
    seat: Seat,
    entrant: &Entrant,
    seed: u64,
) -> Result<Vec<String>> {
    game.check_running()?;
    let rules = game.rules();
    let mut agent = entrant.built_in_agent(rules)?;
    let is_asked = matches!(game.turn(), Turn::Seats(seats) if seats.contains(seat));
    if !is_asked && !rules.optional_seats(game.state()).contains(seat) {
        return Ok(Vec::new());
    }
    let mut adviser = Adviser::new(rules);
    let orders = adviser.ask(&mut agent, game.state(), seat, seed_of(seat, seed))?;
    Ok(orders.iter().map(|order| rules.write_order(order)).collect())
}

/// What the agent `search` would answer, as a sentence.
pub(crate) fn answer_of_search<R: GameSupport>(
    rules: &R,
    state: &R::State,
    seat: Seat,
    options: &SearchOptions,
) -> Result<String> {
    let lacks = || format!("{} has no agent `search` to give one", R::TITLE);
    let mut search = rules.search(options.effort).with_context(lacks)?;
    let mut adviser = Adviser::new(rules);
    let mut orders = adviser.ask(&mut search, state, seat, seed_of(seat, options.seed))?.to_vec();
    if orders.is_empty() {
        orders = rules.default_orders(state, seat);
    }
    let guide = rules.guide();
    let at = Situation { rules, state, seat };
    let spelt: Vec<_> = orders.iter().map(|order| guide.spell(&at, order)).collect();
    Ok(if spelt.is_empty() {
        "`search` would give no order.\n".to_owned()
    } else {
        format!("`search` would answer: {}\n", spelt.join("; "))
    })
}

/// Seats that are asked with the same seed draw independently of each other.
fn seed_of(seat: Seat, seed: u64) -> u64 {
    Rng::derive_seed(seed, seat.index() as u64)
}
