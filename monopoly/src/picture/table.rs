//! The middle of the board: each player's fortune, the bank's stock, and the news.

use std::fmt::Write;

use boardjudge_draw::{Colour, Face, Label};
use boardjudge_kernel::text::{counted, sentence};
use kurbo::{Point, Rect, Vec2};

use super::squares::{CARD, hotel, house};
use super::track::{DEPTH, SIDE};
use super::{Painter, rect};
use crate::edition::FreeParking;
use crate::{Building, Player, Position};

pub(super) const LEFT: f64 = DEPTH + 52.0;
pub(super) const RIGHT: f64 = SIDE - LEFT;
pub(super) const TOP: f64 = DEPTH + 70.0;
const ROW: f64 = 66.0;
const LEADING: f64 = 25.0;

impl Painter {
    fn row(&self, index: usize) -> f64 {
        TOP + 110.0 + ROW * index as f64
    }

    pub(super) fn heading(&self, subtitle: &str) -> String {
        let title = Label::new(self.edition.name(), (LEFT, TOP), 34.0).bold().flush_left();
        let subtitle =
            Label::new(subtitle, (LEFT, TOP + 38.0), 20.0).flush_left().colour(Colour::GREY);
        format!("{}{}", title.within(RIGHT - LEFT - 200.0), subtitle.within(RIGHT - LEFT - 200.0))
    }

    pub(super) fn player(&self, position: &Position, player: Player) -> String {
        let (edition, level) = (&self.edition, self.row(player.index()));
        let is_playing = position.playing().contains(player);
        let is_marked =
            position.winners().map_or(position.mover() == player, |it| it.contains(player));
        let panel = Rect::new(LEFT, level - 29.0, RIGHT, level + 29.0);
        let mut svg = rect(panel, CARD, if is_marked { 2.5 } else { 0.0 });
        svg += &self.token(player, Point::new(LEFT + 28.0, level));

        let mut notes = Vec::new();
        notes.extend((!is_playing).then(|| "bankrupt".to_owned()));
        notes.extend((is_playing && position.is_in_jail(player)).then(|| "in jail".to_owned()));
        let debt = position.debt().filter(|debt| debt.debtor == player);
        notes.extend(debt.map(|debt| format!("owes {}", edition.write_money(debt.amount))));
        let cards = position.jail_cards(player).iter().count();
        notes.extend((cards > 0).then(|| counted(cards, "jail card")));
        let line = |text: String, x, down: f64, size| Label::new(text, (x, level + down), size);
        let name = line(
            edition.player_name(player).into(),
            LEFT + 56.0,
            if notes.is_empty() { 0.0 } else { -10.0 },
            21.0,
        );
        let notes = line(notes.join(", "), LEFT + 56.0, 14.0, 15.0).colour(Colour::GREY);
        _ = write!(
            svg,
            "{}{}",
            name.bold().flush_left().within(200.0),
            notes.flush_left().within(200.0)
        );
        if !is_playing {
            return svg;
        }
        let worth = format!("worth {}", edition.write_money(edition.worth(position, player)));
        _ = write!(
            svg,
            "{}{}",
            line(edition.write_money(position.cash(player)), LEFT + 385.0, -10.0, 22.0)
                .bold()
                .flush_right()
                .within(125.0),
            line(worth, LEFT + 385.0, 14.0, 15.0).colour(Colour::GREY).flush_right().within(125.0)
        );

        // A slot for every deed, by group; a mortgaged one is lower.
        let slots = edition.properties().len() as f64 + 0.5 * edition.groups().count() as f64;
        let (width, mut left) = (((RIGHT - LEFT - 420.0) / slots).min(22.0), LEFT + 410.0);
        for (_, group) in edition.groups() {
            for square in group.iter() {
                let slot = Rect::new(left, level - 15.0, left + width - 2.5, level + 15.0);
                let colour =
                    self.groups[square.index()].filter(|_| position.owner(square) == Some(player));
                svg += &match colour {
                    Some(colour) if position.mortgaged().contains(square) => {
                        rect(Rect { y0: level + 4.0, ..slot }, colour, 1.0)
                    }
                    Some(colour) => rect(slot, colour, 1.0),
                    None => rect(slot, Colour::hex(0xefebe0), 0.0),
                };
                left += width;
            }
            left += width / 2.0;
        }
        svg
    }

    pub(super) fn bank(&self, position: &Position) -> String {
        let (edition, level) = (&self.edition, self.row(self.edition.players().len()) - 8.0);
        let text = |text: String, x: f64| {
            Label::new(text, (LEFT + x, level), 18.0).flush_left().to_string()
        };
        let mut svg = String::new();
        if !edition.options().unlimited_buildings {
            let stock = |building| edition.in_bank(position, building).to_string();
            svg += &(text("The bank has".into(), 0.0) + &text(stock(Building::House), 148.0));
            svg +=
                &(house(Vec2::new(LEFT + 132.0, level)) + &hotel(Vec2::new(LEFT + 212.0, level)));
            svg += &text(stock(Building::Hotel), 240.0);
        }
        if let FreeParking::Pot(_) = edition.options().free_parking {
            svg += &text(format!("The pot holds {}", edition.write_money(position.pot())), 410.0);
        }
        svg
    }

    /// The end of the log, and what is to happen next.
    pub(super) fn news(&self, position: &Position, log: &str) -> String {
        let top = self.row(self.edition.players().len()) + 36.0;
        let wrapped = |line: &str, face: Face| {
            face.wrap(line, 18.0, RIGHT - LEFT).into_iter().take(3).map(move |line| (line, face))
        };
        let told = log.lines().flat_map(|line| wrapped(line, Face::Regular));
        let lines: Vec<_> =
            told.chain(wrapped(&sentence(&self.edition.prompt(position)), Face::Bold)).collect();
        let rows = ((SIDE - DEPTH - 50.0 - top) / LEADING) as usize + 1;
        let shown =
            lines[lines.len().saturating_sub(rows)..].iter().zip(0..).map(|((line, face), row)| {
                let at = (LEFT, top + LEADING * f64::from(row));
                Label::new(line, at, 18.0).face(*face).flush_left().within(RIGHT - LEFT).to_string()
            });
        shown.collect()
    }
}
