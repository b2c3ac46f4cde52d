//! Orders as the referee at a table tells them: `Bob bids 50`.

use boardjudge_kernel::text::{fold, range_in};

use super::words::{Names, Words};
use crate::{Edition, Player};

/// If a text begins with a player's name: that player, and the rest in the imperative. In
/// `Bob, swap?` the name is not the subject.
pub(crate) fn told_order(edition: &Edition, text: &str) -> Option<(Player, String)> {
    let mut words = Words::of(text);
    let player = words.take_whole_name(&Names::players(edition))?;
    let verb = words.peek();
    let place = range_in(text, verb).filter(|_| !words.is_done() && !words.follows_an_address())?;
    let rest = &text[place.end..];
    let verb = fold(verb);
    let imperative = match &*verb {
        "PASS" | "PASSES" => "PASS",
        verb => verb.strip_suffix('S').unwrap_or(verb),
    };
    Some((player, format!("{}{rest}", imperative.to_lowercase())))
}
