//! A position in words.

use std::fmt::Write;

use super::narration::window_name;
use crate::edition::{Effect, FreeParking};
use crate::position::Stage;
use crate::{Building, Edition, Player, Position, Question, Square};

impl Edition {
    /// What the game waits for, as a sentence without the full stop.
    pub fn prompt(&self, position: &Position) -> String {
        let (asked, mover) = (self.names(position.asked.seats()), self.player_name(position.mover));
        let (name, money) = (|square| self.square_name(square), |sum| self.write_money(sum));
        match self.question(position) {
            Question::Throw => format!("{mover} is about to throw"),
            Question::Chance => match position.stage {
                Stage::Dealing { .. } => format!("a deed is to be dealt to {mover}"),
                Stage::Opening { waiting, .. } => {
                    format!("{} must throw to see who starts", self.names(waiting.seats()))
                }
                Stage::Draw(deck) => format!("{mover} is to draw from {}", self.deck_name(deck)),
                _ => format!("{mover} is to throw for the rent"),
            },
            Question::Jail => {
                let (turn, options) = (position.jail[position.mover.index()], self.options());
                format!(
                    "{mover} is in jail, at turn {turn} of {}, and the fine is {}",
                    options.jail_turns,
                    money(options.fine)
                )
            }
            Question::Move(_) => format!("{mover} is to choose a square"),
            Question::Buy(square) => {
                format!("{mover} may buy {} for {}", name(square), money(self.price(square)))
            }
            Question::Tax(square) => format!(
                "{mover} is to pay {}: {} or the percentage",
                name(square),
                money(self.tax(position, square, false))
            ),
            Question::PayOrDraw(card) => match self.effect(card) {
                Effect::PayOrDraw(sum, deck) => format!(
                    "{mover} is to pay {} or draw from {}",
                    money(sum),
                    self.deck_name(deck)
                ),
                _ => format!("{mover} is to obey a card"),
            },
            Question::Bid(auction) => {
                let lead = auction.leader().map(|(leader, bid)| {
                    format!(", against {}'s {}", self.player_name(leader), money(bid))
                });
                format!(
                    "{asked} may bid {} or more for {}{}",
                    money(auction.least()),
                    self.lot_name(auction.lot()),
                    lead.unwrap_or_default()
                )
            }
            Question::SealedBids(square) => {
                format!("{asked} are to bid once, unseen, for {}", name(square))
            }
            Question::Debt(debt) => format!(
                "{}, and has {}",
                self.debt_sentence(position, debt),
                money(position.cash(debt.debtor))
            ),
            Question::Offer(from, offer) => self.offer_sentence(from, &offer),
            Question::Shortage => {
                format!("buildings are running short, and {asked} may ask to build too")
            }
            Question::Window(kind) => {
                let debt = position
                    .debt
                    .map(|debt| format!("; {}", self.debt_sentence(position, debt)))
                    .unwrap_or_default();
                format!("{asked} may deal in the window {}{debt}", window_name(kind))
            }
            Question::Over => self.verdict(position, position.winners().unwrap_or_default()),
        }
    }

    /// Each player's cash, square and properties, and the bank's stock, on some lines.
    pub fn summary(&self, position: &Position) -> String {
        let mut text: String =
            self.players().iter().map(|player| self.holdings(position, player)).collect();
        if !self.options().unlimited_buildings {
            let [houses, hotels] =
                [Building::House, Building::Hotel].map(|building| self.in_bank(position, building));
            _ = writeln!(text, "The bank has {houses} of its houses and {hotels} of its hotels.");
        }
        if let FreeParking::Pot(_) = self.options().free_parking {
            _ = writeln!(text, "The pot holds {}.", self.write_money(position.pot));
        }
        text
    }

    /// A position as short statements.
    pub(crate) fn facts(&self, position: &Position) -> Vec<String> {
        let own = |player| {
            let place = if position.is_in_jail(player) {
                "is in jail".into()
            } else {
                format!("is on {}", self.square_name(position.square(player)))
            };
            let deeds = position
                .deeds(player)
                .iter()
                .map(|square| format!("owns {}", self.deed(position, square)));
            let cards = position
                .jail_cards(player)
                .iter()
                .map(|card| format!("has the {}", self.jail_card_name(card)));
            let facts = [format!("has {}", self.write_money(position.cash(player))), place]
                .into_iter()
                .chain(deeds)
                .chain(cards);
            facts.map(move |fact| format!("{} {fact}", self.player_name(player)))
        };
        position
            .playing()
            .iter()
            .flat_map(own)
            .chain([format!("in turn {}, {}", position.turns() + 1, self.prompt(position))])
            .collect()
    }

    /// A property's name, with its buildings or its mortgage.
    pub fn deed(&self, position: &Position, square: Square) -> String {
        match position.levels.get(square) {
            0 if position.mortgaged.contains(square) => {
                format!("{} (mortgaged)", self.square_name(square))
            }
            0 => self.square_name(square).to_owned(),
            level => format!("{} ({})", self.square_name(square), self.level_name(level)),
        }
    }

    fn holdings(&self, position: &Position, player: Player) -> String {
        let name = self.player_name(player);
        if !position.playing().contains(player) {
            return format!("{name} is bankrupt.\n");
        }
        let place = if position.is_in_jail(player) {
            "in jail".into()
        } else if position.square(player) == self.jail() {
            format!("visiting {}", self.square_name(self.jail()))
        } else {
            format!("on {}", self.square_name(position.square(player)))
        };
        let (cash, worth) = (
            self.write_money(position.cash(player)),
            self.write_money(self.worth(position, player)),
        );
        let mut text = format!("{name} is {place} with {cash}, and worth {worth}.\n");
        let deed = |square| self.deed(position, square);
        for (group_name, group) in
            self.groups().filter(|(_, group)| group.intersects(position.deeds(player)))
        {
            let own: Vec<_> = (group & position.deeds(player)).iter().map(deed).collect();
            _ = writeln!(
                text,
                "  {group_name}, {} of {}: {}",
                own.len(),
                group.len(),
                own.join(", ")
            );
        }
        position
            .jail_cards(player)
            .iter()
            .for_each(|card| _ = writeln!(text, "  the {}", self.jail_card_name(card)));
        text
    }
}
