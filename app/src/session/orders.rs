//! Taking orders, and moving a game on.

use std::ops::Range;

use anyhow::{Result, anyhow, bail, ensure};
use boardjudge_kernel::record::{Receipt, RecordError, SubmitOptions};
use boardjudge_kernel::text::{excerpt, listing};
use boardjudge_kernel::{DiagnosticKind, Notation, Record, RejectedOrder, Seat, Seats, Turn};
use serde_json::Value;

use super::receipt::{OnFile, receipt};
use super::{Advance, GameSupport, SeededThrows, Submission, overview, wire};

/// The key in a game file's metadata that holds the seed of its dice.
pub(crate) const SEED: &str = "seed";

/// Why a game cannot be moved on. Each front end adds how its user can get past that.
#[derive(Debug, thiserror::Error)]
pub enum NotReady {
    /// Some seats have not submitted.
    #[error("{prompt}, and there is nothing from {seats}")]
    Orders {
        /// What they are asked.
        prompt: String,
        /// Their names.
        seats: String,
    },
    /// This throw or draw is due, and none was given.
    #[error("{0}")]
    Chance(String),
}

pub(crate) fn find_seat(rules: &impl Notation, name: &str) -> Result<Seat> {
    let seat = rules.find_seat(name).filter(|&seat| rules.seats().contains(seat));
    let known = || listing(overview::names(rules, rules.seats()), "and");
    seat.ok_or_else(|| anyhow!("no seat is called {:?}; there are {}", excerpt(name), known()))
}

pub(super) fn find_seats(rules: &impl Notation, names: &[String]) -> Result<Seats> {
    names.iter().map(|name| find_seat(rules, name)).collect()
}

pub(super) fn submit_options(
    rules: &impl Notation,
    submission: &Submission,
) -> Result<SubmitOptions> {
    let only = submission.seat.as_deref().map(|name| find_seat(rules, name)).transpose()?;
    Ok(SubmitOptions { only, replace: submission.replace })
}

pub(super) fn take_orders<R: GameSupport>(
    game: &mut Record<R>,
    submission: &Submission,
) -> Result<wire::Receipt> {
    let options = submit_options(game.rules(), submission)?;
    let before = OnFile::of_each_seat(game);
    let backup = submission.all_or_nothing.then(|| game.clone());
    let mut withdrawers = Seats::NONE;
    for text in &submission.withdraw {
        withdrawers = withdrawers | game.withdraw(options.only, text)?;
    }
    let mut taken = match &submission.text {
        Some(text) => game.submit_all(text, options)?,
        None => Receipt::default(),
    };
    taken.seats = taken.seats | withdrawers;
    if let Some(backup) = backup.filter(|_| !taken.faults.is_empty()) {
        *game = backup;
    }
    Ok(receipt(game, &taken, &before, options.only.map_or(taken.seats, Seats::from).into()))
}

pub(super) fn take_texts<R: Notation>(
    game: &mut Record<R>,
    texts: &[&str],
    like: &Submission,
) -> Result<Vec<wire::Fault>> {
    let options = submit_options(game.rules(), like)?;
    // One text needs no copy of all the other seats' orders.
    let is_alone = texts.len() == 1;
    let backup = (like.all_or_nothing && !is_alone).then(|| game.clone());
    let submit = if like.all_or_nothing && is_alone {
        Record::submit_all_or_nothing
    } else {
        Record::submit_all
    };
    let mut faults = Vec::new();
    for text in texts {
        match submit(game, text, options) {
            Ok(taken) => faults.extend(taken.faults.iter().map(wire::Fault::from)),
            // Any other error, such as that the game is over, comes before the first text is taken.
            Err(error) => faults.push(fault_of_whole_text(text, error)?),
        }
    }
    if let Some(backup) = backup.filter(|_| !faults.is_empty()) {
        *game = backup;
    }
    Ok(faults)
}

/// A text that is refused as a whole is a fault too, so that any reply of a language model can be
/// answered with faults. Other errors are passed on.
fn fault_of_whole_text(text: &str, error: RecordError) -> Result<wire::Fault> {
    let text = excerpt(text).to_string();
    match error {
        RecordError::Sheet(diagnostic) => {
            Ok(wire::Fault::from(&RejectedOrder { text, diagnostic }))
        }
        RecordError::SeveralDeals => Ok(wire::Fault {
            text,
            fault: DiagnosticKind::Illegal,
            message: error.to_string(),
            suggestion: "call `judge` after each player's orders".into(),
        }),
        _ => Err(error.into()),
    }
}

pub(super) fn pending_orders<R: Notation>(game: &Record<R>, seats: Seats) -> wire::BySeat {
    let rules = game.rules();
    let mut by_seat = wire::BySeat::new();
    for seat in seats.iter() {
        let orders =
            game.pending_orders(seat).iter().map(|order| rules.write_order(order)).collect();
        by_seat.insert(rules.seat_name(seat), orders);
    }
    by_seat
}

/// What each of these seats could order, if it may order at all.
pub(super) fn legal_orders<R: Notation>(
    rules: &R,
    state: &R::State,
    seats: Seats,
) -> Vec<(String, Vec<String>)> {
    let asked = if let Turn::Seats(seats) = rules.turn(state) { seats } else { Seats::NONE };
    let able = asked | rules.optional_seats(state);
    let mut generator = rules.order_generator();
    let mut legal = Vec::new();
    for seat in (able & seats).iter() {
        let orders = rules.list_orders(state, seat, &mut generator);
        legal.push((
            rules.seat_name(seat),
            orders.iter().map(|order| rules.write_order(order)).collect(),
        ));
    }
    legal
}

pub(super) fn advance<R: GameSupport>(
    game: &mut Record<R>,
    options: &Advance,
) -> Result<Range<usize>> {
    let first = game.len();
    if let Some(sale) = &options.sale {
        let mut played = game.clone();
        advance_with_sale(&mut played, options, sale)?;
        *game = played;
        return Ok(first..game.len());
    }
    let rules = game.rules().clone();
    game.check_running()?;
    if !options.orders.is_empty() {
        game.submit_legal(&options.orders, SubmitOptions::default())?;
    }

    let throws = !options.chance.is_empty() || options.seeded_throws == SeededThrows::One;
    let is_answered_out_of_turn =
        !(game.submitted() & rules.optional_seats(game.state())).is_empty();
    let may_skip_missing_seats = options.force
        || is_answered_out_of_turn
        || (throws && rules.is_throw_an_answer(game.state()));
    if !may_skip_missing_seats && !game.missing().is_empty() {
        let seats = if game.is_fogged_for(options.audience) {
            "some of the players (under fog of war, only --private names them)".to_owned()
        } else {
            listing(overview::names(&rules, game.missing()), "and")
        };
        bail!(NotReady::Orders { prompt: rules.prompt(game.state()), seats });
    }
    if game.turn() != Turn::Chance || !game.submitted().is_empty() {
        game.judge(&mut ())?;
    }

    for chance in &options.chance {
        game.throw(chance)?;
    }
    let seed = options.seed.or(game.metadata().get(SEED).and_then(Value::as_u64));
    let is_chance_due = |game: &Record<R>| game.turn() == Turn::Chance && game.end().is_none();
    match (options.seeded_throws, seed) {
        (SeededThrows::One, seed) if is_chance_due(game) => {
            game.throw_by_seed(seed.unwrap_or(0))?;
        }
        (SeededThrows::UntilPlayersMayDeal, Some(seed)) => {
            while is_chance_due(game)
                && (game.len() == first || rules.optional_seats(game.state()).is_empty())
            {
                game.throw_by_seed(seed)?;
            }
        }
        _ => {}
    }
    ensure!(game.len() > first, NotReady::Chance(rules.prompt(game.state())));
    Ok(first..game.len())
}

/// The orders come first. Then come the sale and the throws, in the sequence that the game calls for.
fn advance_with_sale<R: GameSupport>(
    game: &mut Record<R>,
    options: &Advance,
    sale: &str,
) -> Result<()> {
    if !options.orders.is_empty() {
        advance(game, &Advance { orders: options.orders.clone(), ..Advance::default() })?;
    }
    let throws = Advance { chance: options.chance.clone(), ..Advance::default() };
    if throws.chance.is_empty() {
        R::settle_auction(game, sale)
    } else if game.turn() == Turn::Chance || game.rules().is_throw_an_answer(game.state()) {
        advance(game, &throws)?;
        R::settle_auction(game, sale)
    } else {
        R::settle_auction(game, sale)?;
        advance(game, &throws).map(drop)
    }
}

/// Free text is slow to read, so a stranger may send only as much as a game has a use for.
pub(crate) fn limit_orders<'t>(texts: impl IntoIterator<Item = &'t str>) -> Result<()> {
    const MOST_BYTES: usize = 64 << 10;
    const BYTES_FOR_EACH_TEXT: usize = 8;
    let bytes: usize = texts.into_iter().map(|text| text.len() + BYTES_FOR_EACH_TEXT).sum();
    ensure!(
        bytes <= MOST_BYTES,
        "the orders of one phase may have at most {} kB",
        MOST_BYTES >> 10
    );
    Ok(())
}
