//! The standard spelling of orders and cards, and the phrases that all texts share.

use boardjudge_kernel::text::{counted, is_same_name, listing};

use crate::edition::Effect;
use crate::{
    Building, Bundle, Card, Edition, JailCard, Levels, Lot, Money, Order, Player, Position,
    Question, Square, SquareKind, Squares, WindowKind,
};

impl Edition {
    pub(crate) fn spell_order(&self, order: &Order) -> String {
        let lots = |squares: &Squares| comma_list(self.spell_squares(*squares));
        let levels = |plan: &Levels| {
            let entry = |(lot, levels)| format!("{levels} {}", self.spell_property(lot));
            comma_list(plan.iter().map(entry).collect())
        };
        match order {
            Order::Pass => "pass".into(),
            Order::Wait(Money::MAX) => "wait".into(),
            Order::Wait(cash) => format!("wait {cash}"),
            Order::Buy => "buy".into(),
            Order::Decline => "decline".into(),
            Order::Bid(bid) => format!("bid {bid}"),
            Order::Pay => "pay".into(),
            Order::PayPercent => "pay percent".into(),
            Order::Draw => "draw".into(),
            Order::Throw => "throw".into(),
            Order::UseCard(card) => format!("use {}", self.jail_card_name(*card)),
            Order::MoveTo(square) => format!("move to {}", self.spell_square(*square)),
            Order::Accept => "accept".into(),
            Order::Reject => "reject".into(),
            Order::RaiseCash => "raise".into(),
            Order::Concede => "concede".into(),
            Order::Build(plan) => format!("build {}", levels(plan)),
            Order::Sell(plan) => format!("sell {}", levels(plan)),
            Order::Mortgage(squares) => format!("mortgage {}", lots(squares)),
            Order::Lift(squares) => format!("lift {}", lots(squares)),
            Order::Offer(offer) => {
                let give = comma_list(self.bundle_items(&offer.give, ""));
                let take = comma_list(self.bundle_items(&offer.take, ""));
                format!("offer {}: {give} for {take}", self.player_name(offer.to))
            }
        }
    }

    /// An order as a player would say it: before its own throw, its pass is `throw`.
    pub fn say_order(&self, position: &Position, player: Player, order: &Order) -> String {
        let question = self.question(position);
        let is_throw_next = question == Question::Throw
            || (question == Question::Window(WindowKind::BeforeTurn)
                && !position.is_in_jail(player));
        if *order == Order::Pass && is_throw_next && position.mover == player {
            "throw".into()
        } else {
            self.spell_order(order)
        }
    }

    /// A square's name, or `#` and its number if other squares share the name.
    fn spell_square(&self, square: Square) -> String {
        let name = self.square_name(square);
        let is_namesake = |other| other != square && is_same_name(self.square_name(other), name);
        let is_unique = self.properties().contains(square) || !self.squares().any(is_namesake);
        if is_unique { name.to_owned() } else { format!("#{}", square.index()) }
    }

    /// A deal is read with the names of properties alone, so any other square in it goes by its number.
    fn spell_property(&self, square: Square) -> String {
        if self.properties().contains(square) {
            self.square_name(square).to_owned()
        } else {
            format!("#{}", square.index())
        }
    }

    fn spell_squares(&self, squares: Squares) -> Vec<String> {
        squares.iter().map(|square| self.spell_property(square)).collect()
    }

    /// A jail card's name, such as `Chance card`. Its number follows if its deck has several.
    pub fn jail_card_name(&self, card: JailCard) -> String {
        let card = self.card_of(card);
        let in_deck =
            self.jail_cards().filter(|&other| self.card_of(other).deck() == card.deck()).count();
        let number = if in_deck > 1 { format!(" {}", card.number()) } else { String::new() };
        format!("{} card{number}", self.deck_name(card.deck()))
    }

    pub(crate) fn jail_card_names(&self, position: &Position, player: Player) -> Vec<String> {
        position.jail_cards(player).iter().map(|card| self.jail_card_name(card)).collect()
    }

    /// What a card says.
    pub fn card_text(&self, card: Card) -> String {
        let effect = self.effect_text(card);
        match self.card_caption(card).trim() {
            "" => effect,
            caption => format!("{caption}: {effect}"),
        }
    }

    /// What a card does.
    pub(super) fn effect_text(&self, card: Card) -> String {
        let money = |sum| self.write_money(sum);
        match self.effect(card) {
            Effect::Advance(square) => format!("go forward to {}", self.square_name(square)),
            Effect::BackTo(square) => format!("go backward to {}", self.square_name(square)),
            Effect::Forward(steps) => format!("go {} forward", counted(steps.into(), "square")),
            Effect::Back(steps) => format!("go {} backward", counted(steps.into(), "square")),
            Effect::Nearest { group, times } => {
                let is_utility = group.iter().any(|lot| self.kind(lot) == SquareKind::Utility);
                let basis = if is_utility { "a fresh throw" } else { "the rent" };
                let goal = format!("the next of the {}", self.group_name(group));
                format!("go forward to {goal}, where an owner gets {times} times {basis}")
            }
            Effect::Collect(sum) => format!("the bank pays you {}", money(sum)),
            Effect::Pay(sum) => format!("you owe the bank {}", money(sum)),
            Effect::CollectFromEach(sum) => format!("every other player owes you {}", money(sum)),
            Effect::PayEach(sum) => format!("you owe every other player {}", money(sum)),
            Effect::Repairs { house, hotel } => {
                format!("you owe {} a house and {} a hotel", money(house), money(hotel))
            }
            Effect::PayOrDraw(sum, deck) => {
                format!("pay {}, or draw from {}", money(sum), self.deck_name(deck))
            }
            Effect::GetOutOfJail(_) => "keep this to leave jail without a fine".into(),
            Effect::GoToJail => "you are jailed, with no salary on the way".into(),
            Effect::LoseTurn => "you lose your next turn".into(),
        }
    }

    /// A sum with the edition's currency sign.
    pub fn write_money(&self, sum: Money) -> String {
        format!("{}{sum}", self.currency())
    }

    pub(super) fn group_name(&self, lots: Squares) -> &str {
        self.groups().find(|(_, group)| group.intersects(lots)).map_or("group", |(name, _)| name)
    }

    pub(super) fn player_or_bank(&self, player: Option<Player>) -> &str {
        player.map_or("the bank", |player| self.player_name(player))
    }

    pub(crate) fn player_list(&self, players: boardjudge_kernel::Seats) -> String {
        listing(players.iter().map(|player| self.player_name(player)), "and")
    }

    /// `no building`, `2 houses`, `a hotel`.
    pub(super) fn level_name(&self, level: u8) -> String {
        match level {
            0 => "no building".into(),
            _ if level == self.hotel_level() => "a hotel".into(),
            _ => counted(level.into(), "house"),
        }
    }

    pub(super) fn lot_name(&self, lot: Lot) -> String {
        match lot {
            Lot::Deed(square) => self.square_name(square).to_owned(),
            Lot::Building(building) => format!("a {}", building_name(building)),
        }
    }

    /// One side of a trade, in a sentence.
    pub(super) fn bundle_name(&self, bundle: &Bundle) -> String {
        or_nothing(listing(self.bundle_items(bundle, self.currency()), "and"))
    }

    fn bundle_items(&self, bundle: &Bundle, currency: &str) -> Vec<String> {
        let mut items = self.spell_squares(bundle.deeds);
        items.extend(bundle.cards.iter().map(|card| self.jail_card_name(card)));
        if bundle.cash != Money::ZERO {
            items.push(format!("{currency}{}", bundle.cash));
        }
        items
    }
}

pub(super) fn building_name(building: Building) -> &'static str {
    match building {
        Building::House => "house",
        Building::Hotel => "hotel",
    }
}

fn comma_list(items: Vec<String>) -> String {
    or_nothing(items.join(", "))
}

fn or_nothing(list: String) -> String {
    if list.is_empty() { "nothing".into() } else { list }
}
