//! A text of orders, cut into lines and put down to players.

use boardjudge_kernel::text::lines;
use boardjudge_kernel::{AuthoredOrders, Span, SubmittedOrder};

use super::read_order;
use crate::{Edition, Player, Position};

/// A name and a colon begin a player's orders. Those under no name are `author`'s, or else whoever's
/// answer or throw is due. Each is read as things would stand after the deals before it.
pub(crate) fn read_sheet(
    edition: &Edition,
    position: &Position,
    author: Option<Player>,
    text: &str,
) -> AuthoredOrders<Edition> {
    let question = edition.question(position);
    let asked = position.asked.seats();
    let mut author =
        author.or(if asked.is_empty() { Some(position.mover) } else { asked.single() });
    let is_comment =
        |line: &str| line.trim_start().starts_with('#') || line.trim_start().starts_with("```");
    let comments: Vec<_> = lines(text).map(is_comment).collect();
    let mut trial = position.clone();
    let mut sheet = Vec::new();
    for (span, piece) in Span::split(text) {
        if comments[span.line - 1] {
            continue;
        }
        let mut words = piece.trim();
        if let Some((name, rest)) = words.split_once(':')
            && let Some(player) = edition.player(name)
        {
            author = Some(player);
            words = rest.trim();
        }
        if words.contains(char::is_alphanumeric) {
            let player = author.unwrap_or(position.mover);
            let order = read_order(edition, &trial, player, words);
            if let Ok(order) = &order
                && edition.may_order(position, player)
            {
                edition.apply_if_legal_deal(&mut trial, &question, player, order);
            }
            let span = Span::of_slice(piece, words).within(span);
            sheet.push((author, SubmittedOrder::new(words, span, order)));
        }
    }
    sheet
}
