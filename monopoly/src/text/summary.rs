//! A position in words.

use std::fmt::Write;

use super::narration::window_name;
use crate::edition::{Effect, FreeParking};
use crate::position::Stage;
use crate::rules::JAILING_DOUBLE;
use crate::{Building, Edition, Player, Position, Question, Square};

impl Edition {
    /// What the game waits for, as a sentence without the full stop.
    #[expect(clippy::wildcard_enum_match_arm, reason = "only a few stages and cards ask anything")]
    pub fn prompt(&self, position: &Position) -> String {
        let asked = self.player_list(position.asked.seats());
        let mover = self.player_name(position.mover);
        let name = |square| self.square_name(square);
        let money = |sum| self.write_money(sum);
        match self.question(position) {
            Question::Throw => format!("{mover} is about to throw"),
            Question::Chance => match position.stage {
                Stage::Dealing { .. } => format!("a deed is to be dealt to {mover}"),
                Stage::Opening { waiting, .. } => {
                    format!("{} must throw to see who starts", self.player_list(waiting.seats()))
                }
                Stage::Draw(deck) => format!("{mover} is to draw from {}", self.deck_name(deck)),
                _ => format!("{mover} is to throw for the rent"),
            },
            Question::Jail => {
                let turn = position.jail[position.mover.index()];
                let turns = self.options().jail_turns;
                let fine = money(self.options().fine);
                format!("{mover} is in jail, at turn {turn} of {turns}, and the fine is {fine}")
            }
            Question::Move(_) => format!("{mover} is to choose a square"),
            Question::Buy(square) => {
                format!("{mover} may buy {} for {}", name(square), money(self.price(square)))
            }
            Question::Tax(square) => {
                let flat = money(self.tax(position, square, false));
                format!("{mover} is to pay {}: {flat} or the percentage", name(square))
            }
            Question::PayOrDraw(card) => match self.effect(card) {
                Effect::PayOrDraw(sum, deck) => {
                    let deck = self.deck_name(deck);
                    format!("{mover} is to pay {} or draw from {deck}", money(sum))
                }
                _ => format!("{mover} is to obey a card"),
            },
            Question::Bid(auction) => {
                let lot = self.lot_name(auction.lot());
                let against = auction.leader().map_or(String::new(), |(leader, bid)| {
                    format!(", against {}'s {}", self.player_name(leader), money(bid))
                });
                let is_free = !self.free_bidders(position).is_empty();
                let asked = if is_free { format!("{asked}, or anybody else,") } else { asked };
                format!("{asked} may bid {} or more for {lot}{against}", money(auction.least()))
            }
            Question::SealedBids(square) => {
                format!("{asked} are to bid once, unseen, for {}", name(square))
            }
            Question::Debt(debt) => {
                let cash = money(position.cash(debt.debtor));
                format!("{}, and has {cash}", self.debt_sentence(position, debt))
            }
            Question::Offer(from, offer) => self.offer_sentence(from, &offer),
            Question::Shortage => {
                format!("buildings are running short, and {asked} may ask to build too")
            }
            Question::Window(kind) => {
                let mut text = format!("{asked} may deal in the window {}", window_name(kind));
                if let Some(debt) = position.debt {
                    text += &format!("; {}", self.debt_sentence(position, debt));
                }
                text
            }
            Question::Over => {
                self.winners_sentence(position, position.winners().unwrap_or_default())
            }
        }
    }

    /// Each player's cash, square and properties, and the bank's stock, on several lines.
    pub fn summary(&self, position: &Position) -> String {
        let mut text: String =
            self.players().iter().map(|player| self.holdings(position, player)).collect();
        if !self.options().unlimited_buildings {
            let houses = self.in_bank(position, Building::House);
            let hotels = self.in_bank(position, Building::Hotel);
            _ = writeln!(text, "The bank has {houses} of its houses and {hotels} of its hotels.");
        }
        if let FreeParking::Pot(_) = self.options().free_parking {
            _ = writeln!(text, "The pot holds {}.", self.write_money(position.pot));
        }
        let is_under_way = position.winners().is_none() && !position.stage.is_before_play();
        if let Some(limit) = self.round_limit().filter(|_| is_under_way) {
            let starter = self.player_name(position.starter);
            let round = position.rounds() + 1;
            _ = writeln!(
                text,
                "This is round {round} of {limit}. Each begins at {starter}'s seat."
            );
        }
        text
    }

    /// A property's name, with its buildings or its mortgage.
    pub fn describe_deed(&self, position: &Position, square: Square) -> String {
        let name = self.square_name(square);
        match position.levels.get(square) {
            0 if position.mortgaged.contains(square) => format!("{name} (mortgaged)"),
            0 => name.to_owned(),
            level => format!("{name} ({})", self.level_name(level)),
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
        let cash = self.write_money(position.cash(player));
        let worth = self.write_money(self.worth(position, player));
        let mut text = format!("{name} is {place} with {cash}, and worth {worth}.\n");
        for (group_name, group) in self.groups() {
            let own = group & position.deeds(player);
            let deeds: Vec<_> =
                own.iter().map(|square| self.describe_deed(position, square)).collect();
            if !deeds.is_empty() {
                let deeds = deeds.join(", ");
                _ = writeln!(text, "  {group_name}, {} of {}: {deeds}", own.len(), group.len());
            }
        }
        for card in self.jail_card_names(position, player) {
            _ = writeln!(text, "  the {card}");
        }
        let options = self.options();
        if position.jail_turn(player) > 1 {
            let spent = position.jail_turn(player) - 1;
            _ = writeln!(text, "  has spent {spent} of {} turns in jail", options.jail_turns);
        }
        if (options.speed_die || !options.buy_on_first_lap) && !position.lapped.contains(player) {
            _ = writeln!(text, "  has yet to pass {}", self.square_name(Square::GO));
        }
        if player == position.mover && position.dice.doubles == JAILING_DOUBLE - 1 {
            text += "  has thrown two doubles in this turn\n";
        }
        if position.loses_turn(player) {
            text += "  loses the next turn\n";
        }
        text
    }
}
