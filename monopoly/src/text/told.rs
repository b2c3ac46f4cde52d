//! Orders as the referee at a table tells them: `Bob bids 50`.

use boardjudge_kernel::text::{fold, range_in};

use super::words::{Names, Words};
use crate::{Edition, Player};

/// If a text begins with a player's name: that player, and the rest in the imperative.
pub(crate) fn told_order(edition: &Edition, text: &str) -> Option<(Player, String)> {
    let mut words = Words::of(text);
    let player = words.take_whole_name(&Names::players(edition))?;
    let verb = words.peek();
    let rest = &text[range_in(text, verb).filter(|_| !words.is_done())?.end..];
    let verb = fold(verb);
    let imperative = match &*verb {
        "PASS" | "PASSES" => "PASS",
        verb => verb.strip_suffix('S').unwrap_or(verb),
    };
    Some((player, format!("{}{rest}", imperative.to_lowercase())))
}
