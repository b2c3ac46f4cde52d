//! Refusals in words: the rule, its figures, and a way out.

use boardjudge_kernel::text::{counted, listing};
use boardjudge_kernel::{Diagnostic, DiagnosticKind, Span};

use super::notation::noun;
use crate::{Edition, Order, Player, Position, Question, Refusal};

impl Edition {
    pub(crate) fn explain_refusal(
        &self,
        position: &Position,
        player: Player,
        order: &Order,
        refusal: &Refusal,
    ) -> Diagnostic {
        let (figures, suggestion) = self.particulars(position, player, order, refusal);
        let message =
            if figures.is_empty() { refusal.to_string() } else { format!("{refusal}: {figures}") };
        Diagnostic::new(
            DiagnosticKind::Illegal,
            Span::whole(&self.spell_order(order)),
            message,
            suggestion,
        )
    }

    fn particulars(
        &self,
        position: &Position,
        player: Player,
        order: &Order,
        refusal: &Refusal,
    ) -> (String, String) {
        let (who, name, money) = (
            |player| self.player_name(player),
            |square| self.square_name(square),
            |sum| self.write_money(sum),
        );
        let owner = |square| self.payee(position.owner(square));
        let none = String::new;
        match *refusal {
            Refusal::NotAsked => (self.prompt(position), "wait to be asked".into()),
            Refusal::OutOfPlace => {
                (self.prompt(position), self.ways_to_answer(position, player, order))
            }
            Refusal::AlreadyAnswered => {
                (none(), "put deals first, and give this order when next asked".into())
            }
            Refusal::TooManyDeals => (none(), "pass".into()),
            Refusal::DealInJail { player } => {
                (format!("{} is in jail", who(player)), "deal later".into())
            }
            Refusal::ShortOfCash { player, needs, has } if *order == Order::RaiseCash => (
                format!(
                    "{} owes {} and could raise only {}",
                    who(player),
                    money(needs),
                    money(has)
                ),
                "trade for the rest, or concede".into(),
            ),
            Refusal::ShortOfCash { player: short, needs, has }
                if let Order::Offer(offer) = order
                    && let Some(payment) = self.payment_in_trade(position, player, offer)
                    && payment.creditor == Some(short) =>
            {
                (
                    format!(
                        "{} needs {} besides the {} that {} would pay of the debt, and has {}",
                        who(short),
                        money(needs),
                        money(payment.amount),
                        who(payment.debtor),
                        money(has)
                    ),
                    format!("have {} pay {} less", who(short), money(needs - has)),
                )
            }
            Refusal::ShortOfCash { player, needs, has } => (
                format!("{} needs {} and has {}", who(player), money(needs), money(has)),
                format!("spend less, or raise {} first", money(needs - has)),
            ),
            Refusal::NotOwned { square, .. } if !self.properties().contains(square) => {
                (format!("{} is no property", name(square)), "name a property".into())
            }
            Refusal::NotOwned { player, square } => (
                format!("{} belongs to {}, not to {}", name(square), owner(square), who(player)),
                format!("name one of {}'s", who(player)),
            ),
            Refusal::CardNotHeld { player } => {
                let held: Vec<_> = position
                    .jail_cards(player)
                    .iter()
                    .map(|card| format!("the {}", self.jail_card_name(card)))
                    .collect();
                let held = if held.is_empty() {
                    "none".into()
                } else {
                    format!("only {}", listing(held, "and"))
                };
                (format!("{} has {held}", who(player)), "leave that card out".into())
            }
            Refusal::NotAStreet { square } => {
                (format!("{} is none", name(square)), "name a street".into())
            }
            Refusal::GroupIncomplete { missing } => (
                format!("{} belongs to {}", name(missing), owner(missing)),
                format!("get {} first", name(missing)),
            ),
            Refusal::GroupMortgaged { square } => {
                (format!("{} is mortgaged", name(square)), format!("lift {} first", name(square)))
            }
            Refusal::NotOwnTurn => {
                (format!("it is {}'s", who(position.mover)), "build later".into())
            }
            Refusal::NotLandedThere { square } => (
                format!("{} is on {}", who(player), name(position.square(player))),
                format!("build on {} later", name(square)),
            ),
            Refusal::Uneven { square, level, other, other_level } => (
                format!(
                    "{} would have {}, and {} {}",
                    name(square),
                    self.level_name(level),
                    name(other),
                    self.level_name(other_level)
                ),
                format!(
                    "{} {} too",
                    if level > other_level { "build on" } else { "sell from" },
                    name(other)
                ),
            ),
            Refusal::LotFull { square, room } => (
                format!("{} has room for {}", name(square), counted(room.into(), "more level")),
                "build less".into(),
            ),
            Refusal::TooFewBuildings { square, level } => (
                format!("{} has {}", name(square), self.level_name(level)),
                "sell less, or mortgage it".into(),
            ),
            Refusal::BankShort { building, needs, has } => {
                let way_out = match order {
                    Order::Sell(plan) => {
                        let lots = self.groups_of(plan.lots()) & position.deeds(player);
                        format!(
                            "sell further down, as with `{}`",
                            self.spell_order(&Order::Sell(self.sell_on(position, lots, *plan)))
                        )
                    }
                    _ => "build less, or wait for buildings to come back".into(),
                };
                (
                    format!(
                        "that takes {}, and the bank has {has}",
                        counted(needs as usize, noun(building))
                    ),
                    way_out,
                )
            }
            Refusal::ShortageFirst => (none(), "give this order when next asked".into()),
            Refusal::AlreadyMortgaged { square } => {
                (format!("{} is mortgaged already", name(square)), "name another".into())
            }
            Refusal::NotMortgaged { square } => {
                (format!("{} has none", name(square)), "name another".into())
            }
            Refusal::BuildingsStand { square, level } => (
                format!("{} has {}", name(square), self.level_name(level)),
                format!("its owner can `sell all {}` first", self.group_name(square.into())),
            ),
            Refusal::NoPartner => (
                none(),
                format!(
                    "make the offer to {}",
                    listing(position.others(player).iter().map(who), "or")
                ),
            ),
            Refusal::DebtStillUnpaid { owes, could_raise } => (
                format!(
                    "{} owes {} and could then raise only {}",
                    who(player),
                    money(owes),
                    money(could_raise)
                ),
                format!("ask for {} more", money(owes - could_raise)),
            ),
            Refusal::CanPay { owes, could_raise } => (
                format!(
                    "{} owes {} and can raise {}",
                    who(player),
                    money(owes),
                    money(could_raise)
                ),
                "mortgage or sell, or say `raise`".into(),
            ),
            Refusal::BidTooLow { least } => {
                (format!("the least is {}", money(least)), "bid that much, or pass".into())
            }
            Refusal::FineTooLate => (none(), "throw, or use a card".into()),
            Refusal::OutOfReach { square } => (
                format!("none leads to {}", name(square)),
                format!("move to {}", listing(self.destinations(position).iter().map(name), "or")),
            ),
            Refusal::WrongChance
            | Refusal::WrongDice
            | Refusal::CardNotNext
            | Refusal::DeedTaken => (none(), "give the throw or draw that is due".into()),
        }
    }

    fn ways_to_answer(&self, position: &Position, player: Player, order: &Order) -> String {
        let answers = self
            .legal_orders(position, player)
            .into_iter()
            .filter(|order| !order.is_deal())
            .take(4);
        let answers = listing(answers.map(|order| format!("`{}`", self.spell_order(&order))), "or");
        let when = match self.question(position) {
            _ if !order.is_deal() => "",
            _ if self.options().windows => ", and deal in a window",
            Question::Buy(_) | Question::Debt(_) => ", and build or lift once the payment is made",
            _ => ", and deal before the next throw",
        };
        format!("say {answers}{when}")
    }
}
