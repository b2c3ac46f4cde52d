//! Which orders answer which question.

use boardjudge_kernel::Verdicts;

use super::{Checked, Play};
use crate::order::Deal;
use crate::{Edition, Lot, Money, Order, Player, Position, Question, Refusal};

/// How many deals a player may make between two throws, or in one window, so that dealing ends.
const DEALING_ALLOWANCE: u8 = 250;
/// How many deals an offer counts as.
pub(crate) const OFFER_WEIGHT: u8 = 25;

impl Deal<'_> {
    #[inline]
    pub(super) fn weight(self) -> u8 {
        if matches!(self, Deal::Offer(_)) { OFFER_WEIGHT } else { 1 }
    }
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
        if !self.may_order(position, player) {
            for _ in orders {
                verdicts.give(Err(Refusal::NotAsked));
            }
        } else if let [order] = orders {
            verdicts.give(self.check(position, &question, player, order));
        } else {
            self.check_in_sequence(position, &question, player, orders, trial, verdicts);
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
        let mut has_answered = false;
        let mut has_dealt = false;
        for (index, order) in orders.iter().enumerate() {
            if has_answered {
                verdicts.give(Err(Refusal::AlreadyAnswered));
                continue;
            }
            let now = if has_dealt { &*trial } else { position };
            let verdict = self.check(now, question, player, order);
            if verdict.is_ok() && index + 1 < orders.len() {
                match order.as_deal() {
                    None | Some(Deal::Offer(_)) => has_answered = true,
                    Some(deal) => {
                        if !has_dealt {
                            trial.clone_from(position);
                            has_dealt = true;
                        }
                        Play::new(self, trial, ()).deal(question, player, deal);
                    }
                }
            }
            verdicts.give(verdict);
        }
    }

    /// Carries out an order if it is a legal deal other than an offer.
    pub(crate) fn apply_if_legal_deal(
        &self,
        trial: &mut Position,
        question: &Question,
        player: Player,
        order: &Order,
    ) {
        if let Some(deal) = order.as_deal()
            && !matches!(deal, Deal::Offer(_))
            && self.check_deal(trial, question, player, deal).is_ok()
        {
            Play::new(self, trial, ()).deal(question, player, deal);
        }
    }

    /// Checks one order of a player who may give orders. A pass becomes the default answer.
    #[inline(always)]
    pub(crate) fn check(
        &self,
        position: &Position,
        question: &Question,
        player: Player,
        order: &Order,
    ) -> Result<Order, Refusal> {
        if let (Order::Pass | Order::Wait(_), Question::Throw | Question::Window(_))
        | (Order::Pass, Question::Shortage) = (order, question)
        {
            return Ok(*order);
        }
        if let Some(deal) = order.as_deal() {
            self.check_deal(position, question, player, deal)?;
        } else if matches!(question, Question::Jail) && position.shortage().is_some() {
            return Err(Refusal::ShortageFirst);
        } else if let Order::Pass = order {
            return Ok(self.default_order(position, question));
        } else {
            self.check_answer(position, question, player, order)?;
        }
        Ok(*order)
    }

    #[inline(always)]
    pub(super) fn check_answer(
        &self,
        position: &Position,
        question: &Question,
        player: Player,
        order: &Order,
    ) -> Checked {
        let options = self.options();
        match (*order, *question) {
            (Order::Pay, Question::Jail) => {
                let is_last_turn = position.jail_turn(player) == options.jail_turns;
                if is_last_turn && !options.pay_on_last_jail_turn {
                    return Err(Refusal::FineTooLate);
                }
                check_cash(position, player, options.fine)
            }
            (Order::UseCard(card), Question::Jail)
                if !position.jail_cards(player).contains(card) =>
            {
                Err(Refusal::CardNotHeld { player })
            }
            (Order::MoveTo(square), Question::Move(squares)) if !squares.contains(square) => {
                Err(Refusal::OutOfReach { square })
            }
            (Order::Buy, Question::Buy(square)) => check_cash(position, player, self.price(square)),
            (Order::Bid(bid), Question::Bid(auction)) if bid < auction.least() => {
                Err(Refusal::BidTooLow { least: auction.least() })
            }
            (Order::Bid(bid), Question::Bid(auction)) => match auction.lot {
                Lot::Building(_) => check_cash(position, player, bid),
                // A bid for a deed binds even beyond the bidder's cash.
                Lot::Deed(_) => Ok(()),
            },
            (Order::RaiseCash | Order::Concede, Question::Debt(debt)) => {
                let owes = debt.amount;
                let could_raise = self.could_raise(position, player);
                let concedes = matches!(order, Order::Concede);
                if concedes && could_raise >= owes {
                    Err(Refusal::CanPay { owes, could_raise })
                } else if !concedes && could_raise < owes {
                    Err(Refusal::ShortOfCash { player, needs: owes, has: could_raise })
                } else {
                    Ok(())
                }
            }
            (Order::Throw | Order::UseCard(_), Question::Jail)
            | (Order::MoveTo(_), Question::Move(_))
            | (Order::Decline, Question::Buy(_))
            | (Order::Pay | Order::PayPercent, Question::Tax(_))
            | (Order::Pay | Order::Draw, Question::PayOrDraw(_))
            | (Order::Bid(_), Question::SealedBids(_))
            | (Order::Accept | Order::Reject, Question::Offer(..)) => Ok(()),
            // Every kind is named, so that a new one does not compile until it has a rule above.
            (Order::Pass | Order::Wait(_) | Order::Buy | Order::Decline | Order::Bid(_), _)
            | (
                Order::Pay | Order::PayPercent | Order::Draw | Order::Throw | Order::UseCard(_),
                _,
            )
            | (Order::MoveTo(_) | Order::Accept | Order::Reject | Order::RaiseCash, _)
            | (Order::Concede | Order::Build(_) | Order::Sell(_) | Order::Mortgage(_), _)
            | (Order::Lift(_) | Order::Offer(_), _) => Err(Refusal::OutOfPlace),
        }
    }

    #[inline(always)]
    pub(super) fn check_deal(
        &self,
        position: &Position,
        question: &Question,
        player: Player,
        deal: Deal,
    ) -> Checked {
        let options = self.options();
        let builds = matches!(deal, Deal::Build(_));
        let raises_cash = matches!(deal, Deal::Sell(_) | Deal::Mortgage(_) | Deal::Offer(_));
        // Nobody builds or lifts between a throw and the payment that it causes.
        let is_timely = match question {
            Question::Throw | Question::Window(_) => true,
            Question::Jail => !options.windows,
            Question::Buy(_) => raises_cash && !options.windows,
            Question::Debt(_) => raises_cash,
            Question::Shortage => builds,
            Question::Move(_) | Question::Tax(_) | Question::PayOrDraw(_) => false,
            Question::Bid(_) | Question::SealedBids(_) | Question::Offer(..) => false,
            Question::Chance | Question::Over => false,
        };
        let debt = if let Question::Debt(debt) = question { Some(debt) } else { None };
        if !is_timely {
            return Err(Refusal::OutOfPlace);
        } else if position.deals[player.index()] > DEALING_ALLOWANCE - deal.weight() {
            return Err(Refusal::TooManyDeals);
        } else if debt.is_none() && !self.may_deal(position, player) {
            return Err(Refusal::DealInJail { player });
        } else if let Some(shortage) = position.shortage()
            && (!builds || shortage.seller() == Some(player))
        {
            return Err(Refusal::ShortageFirst);
        }
        match deal {
            Deal::Build(plan) => self.check_build(position, player, plan),
            Deal::Sell(plan) => self.check_sale(position, player, plan),
            Deal::Mortgage(squares) => self.check_mortgage(position, player, *squares),
            Deal::Lift(squares) => self.check_lift(position, player, *squares),
            Deal::Offer(offer) => self.check_offer(position, player, offer, debt),
        }
    }

    #[inline]
    pub(crate) fn may_deal(&self, position: &Position, player: Player) -> bool {
        self.options().deal_in_jail || !position.is_in_jail(player)
    }
}

#[inline]
pub(super) fn check_cash(position: &Position, player: Player, needs: Money) -> Checked {
    let has = position.cash(player);
    if has >= needs { Ok(()) } else { Err(Refusal::ShortOfCash { player, needs, has }) }
}
