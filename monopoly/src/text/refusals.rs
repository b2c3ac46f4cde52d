//! Refusals in words: the rule that was broken, the details, and a suggestion.

use boardjudge_kernel::text::{counted, listing};
use boardjudge_kernel::{Diagnostic, DiagnosticKind, Span};

use super::notation::building_name;
use crate::{Edition, Money, Order, Player, Position, Question, Refusal};

/// How many legal answers a suggestion lists.
const SUGGESTED_ANSWERS: usize = 4;

impl Edition {
    pub(crate) fn explain_refusal(
        &self,
        position: &Position,
        player: Player,
        order: &Order,
        refusal: &Refusal,
    ) -> Diagnostic {
        let who = |player| self.player_name(player);
        let name = |square| self.square_name(square);
        let money = |sum| self.write_money(sum);
        let owner = |square| self.player_or_bank(position.owner(square));
        let owes = |player, sum| format!("{} owes {}", who(player), money(sum));
        let shortfall = |building, needs: u32, has: u32| {
            let needs = counted(needs as usize, building_name(building));
            format!("that takes {needs}, and the bank has {has}")
        };
        let way_to_afford = |short, lacking| {
            if short == player {
                format!("spend less, or raise {} first", money(lacking))
            } else {
                format!("have {} pay {} less", who(short), money(lacking))
            }
        };
        let (details, suggestion): (&str, &str) = match *refusal {
            Refusal::NotAsked => (&self.prompt(position), "wait to be asked"),
            Refusal::OutOfPlace => {
                (&self.prompt(position), &self.ways_to_answer(position, player, order))
            }
            Refusal::AlreadyAnswered => {
                ("", "put deals first, and give this order when next asked")
            }
            Refusal::TooManyDeals => ("", "pass"),
            Refusal::DealInJail { player } => {
                (&format!("{} is in jail", who(player)), "deal later")
            }
            Refusal::ShortOfCash { player, needs, has } if *order == Order::RaiseCash => (
                &format!("{} and could raise only {}", owes(player, needs), money(has)),
                "trade for the rest, or concede",
            ),
            Refusal::ShortOfCash { player: short, needs, has }
                if let Order::Offer(offer) = order
                    && let Some(payment) = self.payment_in_trade(position, player, offer)
                    && payment.creditor == Some(short) =>
            {
                let need = format!("{} needs {}", who(short), money(needs));
                let paid =
                    format!("{} that {} would pay", money(payment.amount), who(payment.debtor));
                (
                    &format!("{need} besides the {paid} of the debt, and has {}", money(has)),
                    &format!("have {} pay {} less", who(short), money(needs - has)),
                )
            }
            Refusal::ShortOfCash { player: short, needs, has }
                if let Order::Offer(offer) = order
                    && let gets = if short == player { offer.take } else { offer.give }
                    && let interest = self.transfer_interest(position, gets.deeds)
                    && interest != Money::ZERO =>
            {
                let need = format!("{} needs {}", who(short), money(needs));
                let interest = format!("with {} of interest on mortgages", money(interest));
                (
                    &format!("{need}, {interest}, and has {}", money(has)),
                    &way_to_afford(short, needs - has),
                )
            }
            Refusal::ShortOfCash { player: short, needs, has } => (
                &format!("{} needs {} and has {}", who(short), money(needs), money(has)),
                &way_to_afford(short, needs - has),
            ),
            Refusal::NotOwned { square, .. } if !self.properties().contains(square) => {
                (&format!("{} is no property", name(square)), "name a property")
            }
            Refusal::NotOwned { player, square } => (
                &format!("{} belongs to {}, not to {}", name(square), owner(square), who(player)),
                &format!("name one of {}'s", who(player)),
            ),
            Refusal::CardNotHeld { player } => {
                let the_card = |card| format!("the {}", self.jail_card_name(card));
                let held = listing(position.jail_cards(player).iter().map(the_card), "and");
                let held = if held.is_empty() { "none" } else { &format!("only {held}") };
                (&format!("{} has {held}", who(player)), "leave that card out")
            }
            Refusal::NotAStreet { square } => {
                (&format!("{} is none", name(square)), "name a street")
            }
            Refusal::GroupIncomplete { missing } => (
                &format!("{} belongs to {}", name(missing), owner(missing)),
                &format!("get {} first", name(missing)),
            ),
            Refusal::GroupMortgaged { square } => {
                (&format!("{} is mortgaged", name(square)), &format!("lift {} first", name(square)))
            }
            Refusal::NotOwnTurn => (&format!("it is {}'s", who(position.mover)), "build later"),
            Refusal::NotLandedThere { square } => (
                &format!("{} is on {}", who(player), name(position.square(player))),
                &format!("build on {} later", name(square)),
            ),
            Refusal::Uneven { square, level, other, other_level } => {
                let here = format!("{} would have {}", name(square), self.level_name(level));
                let verb = if level > other_level { "build on" } else { "sell from" };
                (
                    &format!("{here}, and {} {}", name(other), self.level_name(other_level)),
                    &format!("{verb} {} too", name(other)),
                )
            }
            Refusal::LotFull { square, room } => (
                &format!("{} has room for {}", name(square), counted(room.into(), "more level")),
                "build less",
            ),
            Refusal::TooFewBuildings { square, level } => (
                &format!("{} has {}", name(square), self.level_name(level)),
                "sell less, or mortgage it",
            ),
            Refusal::BankShort { building, needs, has } if let Order::Sell(plan) = order => {
                let lots = self.groups_of(plan.lots()) & position.deeds(player);
                let sale = self.spell_order(&Order::Sell(self.extend_sale(position, lots, *plan)));
                (&shortfall(building, needs, has), &format!("sell further down, as with `{sale}`"))
            }
            Refusal::BankShort { building, needs, has } => {
                (&shortfall(building, needs, has), "build less, or wait for buildings to come back")
            }
            Refusal::ShortageFirst => ("", "give this order when next asked"),
            Refusal::AlreadyMortgaged { square } => {
                (&format!("{} is mortgaged already", name(square)), "name another")
            }
            Refusal::NotMortgaged { square } => {
                (&format!("{} has none", name(square)), "name another")
            }
            Refusal::BuildingsStand { square, level } => (
                &format!("{} has {}", name(square), self.level_name(level)),
                &format!("its owner can `sell all {}` first", self.group_name(square.into())),
            ),
            Refusal::NoPartner => {
                let others = listing(position.others(player).iter().map(who), "or");
                ("", &format!("make the offer to {others}"))
            }
            Refusal::CashGift { player, amount } => (
                &format!("{} would pay {} and get nothing for it", who(player), money(amount)),
                &format!("have {} get a deed or a jail card", who(player)),
            ),
            Refusal::DebtStillUnpaid { owes: debt, could_raise } => (
                &format!("{} and could then raise only {}", owes(player, debt), money(could_raise)),
                &format!("ask for {} more", money(debt - could_raise)),
            ),
            Refusal::CanPay { owes: debt, could_raise } => (
                &format!("{} and can raise {}", owes(player, debt), money(could_raise)),
                "mortgage or sell, or say `raise`",
            ),
            Refusal::BidTooLow { least } => {
                (&format!("the least is {}", money(least)), "bid that much, or pass")
            }
            Refusal::FineTooLate => ("", "throw, or use a card"),
            Refusal::OutOfReach { square } => (
                &format!("none leads to {}", name(square)),
                &format!("move to {}", listing(self.destinations(position).iter().map(name), "or")),
            ),
            Refusal::WrongChance
            | Refusal::WrongDice
            | Refusal::CardNotNext
            | Refusal::DeedTaken => ("", "give the throw or draw that is due"),
        };
        let message =
            if details.is_empty() { refusal.to_string() } else { format!("{refusal}: {details}") };
        let span = Span::whole(&self.spell_order(order));
        Diagnostic::new(DiagnosticKind::Illegal, span, message, suggestion)
    }

    fn ways_to_answer(&self, position: &Position, player: Player, order: &Order) -> String {
        let legal = self.legal_orders(position, player);
        let answers = legal.iter().filter(|order| !order.is_deal()).take(SUGGESTED_ANSWERS);
        let answers = listing(
            answers.map(|order| format!("`{}`", self.say_order(position, player, order))),
            "or",
        );
        let when = if !order.is_deal() {
            ""
        } else if self.options().windows {
            ", and deal in a window"
        } else if matches!(self.question(position), Question::Buy(_) | Question::Debt(_)) {
            ", and build or lift once the payment is made"
        } else {
            ", and deal before the next throw"
        };
        format!("say {answers}{when}")
    }
}
