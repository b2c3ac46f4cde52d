//! The result of an auction as people write it: `Ann 120`, `to Ann for $120` or `nobody`.

use anyhow::{Context, Result, anyhow, bail};
use boardjudge_kernel::text::fold;
use boardjudge_monopoly::{Edition, Game, Money, Player, Question, Record};

use crate::session::orders::find_seat;

const NO_SALE: [&str; 9] =
    ["NOBODY", "TONOBODY", "NOONE", "NONE", "UNSOLD", "NOBID", "NOBIDS", "BANK", "THEBANK"];

/// Ends the auction that is under way as `text` says.
pub(super) fn settle(record: &mut Record, text: &str) -> Result<()> {
    let edition = record.rules();
    let mut game = Game::from(record.clone());
    let settled = if NO_SALE.contains(&&*fold(text)) && edition.player(text).is_none() {
        game.leave_unsold()
    } else {
        let (winner, price) = read(edition, text.trim())?;
        game.settle_auction(winner, price)
    };
    match (settled, game.question()) {
        (Err(error), Question::Bid(auction)) if auction.leader().is_some() => {
            let phase = record.phase_at(record.len());
            bail!("{error}; to take bids back, undo to {phase:?}");
        }
        (settled, _) => settled?,
    };
    record.clone_from(&game);
    Ok(())
}

fn read(edition: &Edition, text: &str) -> Result<(Player, Money)> {
    // A name may have spaces, and so may a sum that is badly written.
    let splits: Vec<_> = text
        .rmatch_indices([' ', '=', ':'])
        .map(|(at, _)| (&text[..at], &text[at + 1..]))
        .collect();
    let player = |name| edition.player(name).or_else(|| edition.player(without(name, &["TO"])));
    let (winner, sum) = match splits.iter().find_map(|&(name, sum)| Some((player(name)?, sum))) {
        Some(named) => named,
        None => {
            let (name, sum) = splits
                .last()
                .context("a sale is a player and a sum, as in 'Ann 120', or else 'nobody'")?;
            (find_seat(edition, name)?, *sum)
        }
    };
    let price = edition
        .read_money(without(sum, &["FOR", "AT", "BIDS", "PAYS"]))
        .map_err(|fault| anyhow!("in the sale, {}; {}", fault.message, fault.suggestion))?;
    Ok((winner, price))
}

/// The text without its first word, if that is one of these.
fn without<'t>(text: &'t str, words: &[&str]) -> &'t str {
    match text.trim().split_once(' ') {
        Some((first, rest)) if words.contains(&&*fold(first)) => rest.trim(),
        _ => text.trim(),
    }
}
