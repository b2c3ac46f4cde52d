//! A text of orders, cut into lines and put down to players.

use boardjudge_kernel::Typed;
use boardjudge_kernel::text::lines;

use super::read_order;
use crate::{Edition, Order, Player, Position};

/// A name and a colon begin a player's orders. Those under no name are `author`'s, or else whoever's
/// answer or throw is due. Each is read as things would stand after the deals before it.
pub(crate) fn read_sheet(
    edition: &Edition,
    position: &Position,
    author: Option<Player>,
    text: &str,
) -> Vec<Typed<Order>> {
    let (question, asked, mut trial) =
        (edition.question(position), position.asked.seats(), position.clone());
    let mut author = author.or(asked.single()).or(asked.is_empty().then_some(position.mover));
    let lines = lines(text)
        .filter(|line| !["#", "```"].iter().any(|mark| line.trim_start().starts_with(mark)));
    let mut sheet = Vec::new();
    for mut line in lines.flat_map(|line| line.split(';')) {
        if let Some((player, rest)) =
            line.split_once(':').and_then(|(name, rest)| Some((edition.player(name)?, rest)))
        {
            (author, line) = (Some(player), rest);
        }
        if line.contains(char::is_alphanumeric) {
            let player = author.unwrap_or(position.mover);
            let order = read_order(edition, &trial, player, line.trim());
            if let Ok(order) = &order
                && edition.may_order(position, player)
            {
                edition.try_out(&mut trial, &question, player, order);
            }
            sheet.push(Typed::new(author, line.trim(), order));
        }
    }
    sheet
}
