//! The middle of the board: each player's fortune, the bank's stock, and the log.

use std::fmt::Write;

use boardjudge_draw::{Colour, Face, Label};
use boardjudge_kernel::text::{counted, sentence};
use kurbo::{Point, Rect};

use super::squares::{CARD, hotel, house};
use super::track::{DEPTH, SIDE};
use super::{Painter, rect};
use crate::edition::FreeParking;
use crate::{Building, Player, Position, Square};

pub(super) const LEFT: f64 = DEPTH + 52.0;
pub(super) const RIGHT: f64 = SIDE - LEFT;
pub(super) const TOP: f64 = DEPTH + 70.0;
const ROW: f64 = 66.0;
const LEADING: f64 = 25.0;

/// The height of the middle of a row of the table.
fn row_level(index: usize) -> f64 {
    TOP + 110.0 + ROW * index as f64
}

/// The place of a deed in a player's row, drawn in each way that it can look.
#[derive(Debug)]
pub(super) struct Slot {
    square: Square,
    empty: String,
    owned: String,
    mortgaged: String,
}

impl Painter {
    pub(super) fn heading(&self, subtitle: &str) -> String {
        let title = Label::new(self.edition.name(), (LEFT, TOP), 34.0).bold().flush_left();
        let subtitle =
            Label::new(subtitle, (LEFT, TOP + 38.0), 20.0).flush_left().colour(Colour::GREY);
        format!("{}{}", title.within(RIGHT - LEFT - 200.0), subtitle.within(RIGHT - LEFT - 200.0))
    }

    pub(super) fn player(&self, position: &Position, player: Player) -> String {
        let edition = &self.edition;
        let level = row_level(player.index());
        let is_playing = position.playing().contains(player);
        let is_marked = match position.winners() {
            Some(winners) => winners.contains(player),
            None => position.mover() == player,
        };
        let panel = Rect::new(LEFT, level - 29.0, RIGHT, level + 29.0);
        let mut svg = rect(panel, CARD, if is_marked { 2.5 } else { 0.0 });
        svg += &self.token(player, Point::new(LEFT + 28.0, level));

        let label =
            |text: String, x, down: f64, size| Label::new(text, (LEFT + x, level + down), size);
        let notes = self.notes(position, player);
        let down = if notes.is_empty() { 0.0 } else { -10.0 };
        let name = label(edition.player_name(player).into(), 56.0, down, 21.0).bold().flush_left();
        let notes = label(notes, 56.0, 14.0, 15.0).colour(Colour::GREY).flush_left();
        _ = write!(svg, "{}{}", name.within(200.0), notes.within(200.0));
        if !is_playing {
            return svg;
        }
        let cash = edition.write_money(position.cash(player));
        let cash = label(cash, 385.0, -10.0, 22.0).bold().flush_right();
        let worth = format!("worth {}", edition.write_money(edition.worth(position, player)));
        let worth = label(worth, 385.0, 14.0, 15.0).colour(Colour::GREY).flush_right();
        _ = write!(svg, "{}{}", cash.within(125.0), worth.within(125.0));

        for slot in &self.slots[player.index()] {
            svg += if !position.deeds(player).contains(slot.square) {
                &slot.empty
            } else if position.mortgaged().contains(slot.square) {
                &slot.mortgaged
            } else {
                &slot.owned
            };
        }
        svg
    }

    /// A slot for every deed, by group; a mortgaged one is lower.
    pub(super) fn slots_of(&self, player: Player) -> Vec<Slot> {
        let edition = &self.edition;
        let level = row_level(player.index());
        let count = edition.properties().len() as f64 + 0.5 * edition.groups().count() as f64;
        let width = ((RIGHT - LEFT - 420.0) / count).min(22.0);
        let mut left = LEFT + 410.0;
        let mut slots = Vec::new();
        for (_, group) in edition.groups() {
            for square in group.iter() {
                let room = Rect::new(left, level - 15.0, left + width - 2.5, level + 15.0);
                let colour = self.groups[square.index()].expect("the square is in a group");
                slots.push(Slot {
                    square,
                    empty: rect(room, Colour::hex(0xefebe0), 0.0),
                    owned: rect(room, colour, 1.0),
                    mortgaged: rect(Rect { y0: level + 4.0, ..room }, colour, 1.0),
                });
                left += width;
            }
            left += width / 2.0;
        }
        slots
    }

    /// The small print under a player's name.
    fn notes(&self, position: &Position, player: Player) -> String {
        let mut notes = Vec::new();
        if !position.playing().contains(player) {
            notes.push("bankrupt".to_owned());
        } else if position.is_in_jail(player) {
            notes.push("in jail".to_owned());
        }
        if let Some(debt) = position.debt().filter(|debt| debt.debtor == player) {
            notes.push(format!("owes {}", self.edition.write_money(debt.amount)));
        }
        let cards = position.jail_cards(player).iter().count();
        if cards > 0 {
            notes.push(counted(cards, "jail card"));
        }
        notes.join(", ")
    }

    pub(super) fn bank(&self, position: &Position) -> String {
        let edition = &self.edition;
        let level = row_level(edition.players().len()) - 8.0;
        let text = |text: String, x: f64| {
            Label::new(text, (LEFT + x, level), 18.0).flush_left().to_string()
        };
        let mut svg = String::new();
        if !edition.options().unlimited_buildings {
            let stock = |building| edition.in_bank(position, building).to_string();
            svg += &text("The bank has".into(), 0.0);
            svg += &text(stock(Building::House), 148.0);
            svg += &house(Point::new(LEFT + 132.0, level));
            svg += &hotel(Point::new(LEFT + 212.0, level));
            svg += &text(stock(Building::Hotel), 240.0);
        }
        if let FreeParking::Pot(_) = edition.options().free_parking {
            svg += &text(format!("The pot holds {}", edition.write_money(position.pot())), 410.0);
        }
        svg
    }

    /// The end of the log, and what is to happen next.
    pub(super) fn log(&self, position: &Position, log: &str) -> String {
        let mut lines = Vec::new();
        let mut add = |text: &str, face: Face| {
            for line in face.wrap(text, 18.0, RIGHT - LEFT).into_iter().take(3) {
                lines.push((line, face));
            }
        };
        for text in log.lines() {
            add(text, Face::Regular);
        }
        add(&sentence(&self.edition.prompt(position)), Face::Bold);

        let mut level = row_level(self.edition.players().len()) + 36.0;
        let rows = ((SIDE - DEPTH - 50.0 - level) / LEADING) as usize + 1;
        let mut svg = String::new();
        for (line, face) in &lines[lines.len().saturating_sub(rows)..] {
            let label = Label::new(line, (LEFT, level), 18.0).face(*face).flush_left();
            svg += &label.within(RIGHT - LEFT).to_string();
            level += LEADING;
        }
        svg
    }
}
