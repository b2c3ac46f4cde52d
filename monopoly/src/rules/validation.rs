//! Which orders answer which question.

use boardjudge_kernel::Verdicts;

use super::Play;
use crate::{Edition, Lot, Money, Order, Player, Position, Question, Refusal};

/// What a player may spend on deals between two throws, or in one window, so that dealing ends.
const DEALING_ALLOWANCE: u8 = 250;

pub(super) fn deal_weight(deal: &Order) -> u8 {
    if matches!(deal, Order::Offer(_)) { 25 } else { 1 }
}

impl Edition {
    /// Checks each order on the position that those before it would leave, which `trial` holds.
    #[inline]
    pub(crate) fn check_all(
        &self,
        position: &Position,
        player: Player,
        orders: &[Order],
        trial: &mut Position,
        verdicts: &mut Verdicts<Self>,
    ) {
        let question = self.question(position);
        match orders {
            _ if !self.may_order(position, player) => {
                orders.iter().for_each(|_| verdicts.give(Err(Refusal::NotAsked)))
            }
            [order] => verdicts.give(self.check(position, &question, player, order)),
            // A wait is legal whatever the deal before it has done.
            [deal @ Order::Build(_), wait @ Order::Wait(_)]
                if matches!(question, Question::Throw) =>
            {
                verdicts.give(self.check_deal(position, &question, player, deal).map(|()| *deal));
                verdicts.give(Ok(*wait));
            }
            _ => self.check_in_sequence(position, &question, player, orders, trial, verdicts),
        }
    }

    fn check_in_sequence(
        &self,
        position: &Position,
        question: &Question,
        player: Player,
        orders: &[Order],
        trial: &mut Position,
        verdicts: &mut Verdicts<Self>,
    ) {
        let mut barred = None;
        let mut has_dealt = false;
        for (index, order) in orders.iter().enumerate() {
            let now = if has_dealt { &*trial } else { position };
            let verdict = barred.map_or_else(|| self.check(now, question, player, order), Err);
            match &verdict {
                Ok(
                    deal @ (Order::Build(_) | Order::Sell(_) | Order::Mortgage(_) | Order::Lift(_)),
                ) if index + 1 < orders.len() => {
                    if !std::mem::replace(&mut has_dealt, true) {
                        trial.clone_from(position);
                    }
                    Play::new(self, trial, &mut ()).deal(question, player, deal);
                }
                Ok(_) => barred = Some(Refusal::AlreadyAnswered),
                Err(_) => {}
            }
            verdicts.give(verdict);
        }
    }

    /// Carries out a legal deal that waits for no answer, and nothing else.
    pub(crate) fn try_out(
        &self,
        trial: &mut Position,
        question: &Question,
        player: Player,
        order: &Order,
    ) {
        if order.is_deal()
            && !matches!(order, Order::Offer(_))
            && self.check(trial, question, player, order).is_ok()
        {
            Play::new(self, trial, &mut ()).deal(question, player, order);
        }
    }

    /// One order of a player who may give orders, in its standard form.
    #[inline(always)]
    pub(crate) fn check(
        &self,
        position: &Position,
        question: &Question,
        player: Player,
        order: &Order,
    ) -> Result<Order, Refusal> {
        match (order, question) {
            (Order::Pass | Order::Wait(_), Question::Throw | Question::Window(_))
            | (Order::Pass, Question::Shortage) => {}
            _ if order.is_deal() => self.check_deal(position, question, player, order)?,
            (_, Question::Jail) if position.shortage().is_some() => {
                return Err(Refusal::ShortageFirst);
            }
            (Order::Pass, _) => return Ok(self.default_order(position, question)),
            _ => self.check_answer(position, question, player, order)?,
        }
        Ok(*order)
    }

    #[inline]
    fn check_answer(
        &self,
        position: &Position,
        question: &Question,
        player: Player,
        order: &Order,
    ) -> Result<(), Refusal> {
        let options = self.options();
        match (*order, *question) {
            (Order::Pay, Question::Jail)
                if position.jail[player.index()] == options.jail_turns
                    && !options.pay_on_last_jail_turn =>
            {
                Err(Refusal::FineTooLate)
            }
            (Order::Pay, Question::Jail) => afford(position, player, options.fine),
            (Order::UseCard(card), Question::Jail)
                if position.jail_cards(player).contains(card) =>
            {
                Ok(())
            }
            (Order::UseCard(_), Question::Jail) => Err(Refusal::CardNotHeld { player }),
            (Order::MoveTo(square), Question::Move(squares)) if !squares.contains(square) => {
                Err(Refusal::OutOfReach { square })
            }
            (Order::Buy, Question::Buy(square)) => afford(position, player, self.price(square)),
            (Order::Bid(bid), Question::Bid(auction)) if bid < auction.least() => {
                Err(Refusal::BidTooLow { least: auction.least() })
            }
            // A bid for a deed binds even beyond the bidder's cash.
            (Order::Bid(bid), Question::Bid(auction))
                if matches!(auction.lot, Lot::Building(_)) =>
            {
                afford(position, player, bid)
            }
            (Order::RaiseCash | Order::Concede, Question::Debt(debt)) => {
                let (owes, could_raise) = (debt.amount, self.could_raise(position, player));
                match (order, could_raise >= owes) {
                    (Order::Concede, true) => Err(Refusal::CanPay { owes, could_raise }),
                    (Order::RaiseCash, false) => {
                        Err(Refusal::ShortOfCash { player, needs: owes, has: could_raise })
                    }
                    _ => Ok(()),
                }
            }
            (Order::Throw, Question::Jail)
            | (Order::MoveTo(_), Question::Move(_))
            | (Order::Decline, Question::Buy(_))
            | (Order::Pay | Order::PayPercent, Question::Tax(_))
            | (Order::Pay | Order::Draw, Question::PayOrDraw(_))
            | (Order::Bid(_), Question::Bid(_) | Question::SealedBids(_))
            | (Order::Accept | Order::Reject, Question::Offer(..)) => Ok(()),
            _ => Err(Refusal::OutOfPlace),
        }
    }

    #[inline]
    fn check_deal(
        &self,
        position: &Position,
        question: &Question,
        player: Player,
        deal: &Order,
    ) -> Result<(), Refusal> {
        let options = self.options();
        let raises_cash = matches!(deal, Order::Sell(_) | Order::Mortgage(_) | Order::Offer(_));
        // Nobody builds or lifts between a throw and the payment that it causes.
        let is_timely = match question {
            Question::Throw | Question::Window(_) => true,
            Question::Jail => !options.windows,
            Question::Buy(_) => raises_cash && !options.windows,
            Question::Debt(_) => raises_cash,
            Question::Shortage => matches!(deal, Order::Build(_)),
            _ => false,
        };
        let debt = if let Question::Debt(debt) = question { Some(debt) } else { None };
        if !is_timely {
            return Err(Refusal::OutOfPlace);
        } else if position.deals[player.index()] > DEALING_ALLOWANCE - deal_weight(deal) {
            return Err(Refusal::TooManyDeals);
        } else if debt.is_none() && !self.may_deal(position, player) {
            return Err(Refusal::DealInJail { player });
        } else if position.shortage().is_some_and(|shortage| {
            !matches!(deal, Order::Build(_)) || shortage.seller() == Some(player)
        }) {
            return Err(Refusal::ShortageFirst);
        }
        match deal {
            Order::Build(plan) => self.check_build(position, player, plan),
            Order::Sell(plan) => self.check_sale(position, player, plan),
            Order::Mortgage(squares) => self.check_mortgage(position, player, *squares),
            Order::Lift(squares) => self.check_lift(position, player, *squares),
            Order::Offer(offer) => self.check_offer(position, player, offer, debt),
            _ => Err(Refusal::OutOfPlace),
        }
    }

    #[inline]
    pub(crate) fn may_deal(&self, position: &Position, player: Player) -> bool {
        self.options().deal_in_jail || !position.is_in_jail(player)
    }
}

#[inline]
pub(super) fn afford(position: &Position, player: Player, needs: Money) -> Result<(), Refusal> {
    let has = position.cash(player);
    if has >= needs { Ok(()) } else { Err(Refusal::ShortOfCash { player, needs, has }) }
}
