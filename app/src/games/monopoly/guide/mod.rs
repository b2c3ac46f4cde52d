//! Leading a person through a game of Monopoly at the terminal.

mod board;
mod deeds;
mod doubts;
mod forecast;
mod pacing;
mod prompts;

use boardjudge_monopoly::{Chance, Edition, Order, Question};

use self::pacing::Pacing;
use crate::session::guide::{CommandHelp, Doubt, Enter, Guide, Situation, Vocabulary};

type At<'a> = Situation<'a, Edition>;

const LOOK_UPS: [CommandHelp; 2] = [
    CommandHelp { usage: "board", about: "every square, with owners, buildings and tokens" },
    CommandHelp { usage: "deed [NAME]", about: "a property or a group, or else your own deeds" },
];
const DEALS: [&str; 9] =
    ["build", "buy", "sell", "mortgage", "unmortgage", "lift", "offer", "trade", "give"];
const ORDER_WORDS: [&str; 8] = ["house", "hotel", "each", "for", "from", "with", "card", "nothing"];

#[derive(Default)]
pub(super) struct MonopolyGuide {
    pacing: Pacing,
}

impl Guide<Edition> for MonopolyGuide {
    fn silent_answer(&self, at: &At, wants_every_chance: bool) -> Option<String> {
        self.pacing.silent_answer(at, wants_every_chance)
    }

    fn briefing(&self, at: &At) -> Option<String> {
        Some(prompts::briefing(at))
    }

    fn status(&self, at: &At, _: &[Order]) -> Option<String> {
        Some(at.rules.write_money(at.state.cash(at.seat)))
    }

    fn enter(&self, at: &At) -> Enter {
        prompts::enter(at)
    }

    fn doubts(&self, at: &At, orders: &[Order]) -> Vec<Doubt> {
        doubts::about(at, orders)
    }

    fn note_answer(&mut self, at: &At, orders: &[Order]) -> Option<String> {
        self.pacing.note_answer(at, orders)
    }

    fn spell(&self, at: &At, order: &Order) -> String {
        prompts::spell(at, order)
    }

    fn source_of(&self, chance: &Chance) -> usize {
        match chance {
            Chance::Throw(_) => 0,
            Chance::Card(card) => 2 + card.deck().index(),
            _ => 1,
        }
    }

    fn look_ups(&self) -> &'static [CommandHelp] {
        &LOOK_UPS
    }

    fn look_up(&self, at: &At, command: &str, subject: &str) -> String {
        if command == "board" { board::draw(at) } else { deeds::look_up(at, subject) }
    }

    fn vocabulary(&self, at: &At) -> Vocabulary {
        let edition = at.rules;
        let mut openings = DEALS.map(String::from).to_vec();
        for order in edition.legal_orders(at.state, at.seat) {
            openings.extend(prompts::spell(at, &order).split(' ').next().map(String::from));
        }
        let squares = match edition.question(at.state) {
            Question::Move(reach) => reach | edition.properties(),
            _ => edition.properties(),
        };
        let squares = squares.iter().map(|square| edition.square_name(square));
        let groups = edition.groups().map(|(name, _)| name);
        let names = squares.chain(groups).chain(ORDER_WORDS).map(String::from).collect();
        Vocabulary { openings, names }
    }
}
