//! Trades between players.

use boardjudge_kernel::Observer;

use super::validation::check_cash;
use super::{Checked, Play};
use crate::position::{Pending, Proposal};
use crate::{
    Bundle, Debt, Edition, Event, JailCards, Money, Offer, Player, Position, Refusal, Squares,
};

impl Edition {
    /// Gives deeds a new owner. `None` is the bank.
    #[inline]
    pub(crate) fn transfer_deeds(
        &self,
        position: &mut Position,
        deeds: Squares,
        from: Option<Player>,
        to: Option<Player>,
    ) {
        if let Some(from) = from {
            position.deeds[from.index()] -= deeds;
            position.complete_groups -= self.groups_of(deeds);
        }
        if let Some(to) = to {
            position.deeds[to.index()] |= deeds;
            for (_, group) in self.each_group(deeds & self.streets()) {
                if position.deeds(to).is_superset(group) {
                    position.complete_groups |= group;
                }
            }
        }
    }

    /// What the receiver of these properties pays the bank at once. Within a window, that is paid
    /// only once.
    #[inline]
    pub fn transfer_interest(&self, position: &Position, deeds: Squares) -> Money {
        let paid = if self.options().windows { position.interest_paid } else { Squares::NONE };
        self.interest((deeds & position.mortgaged) - paid)
    }

    pub(crate) fn check_offer(
        &self,
        position: &Position,
        player: Player,
        offer: &Offer,
        debt: Option<&Debt>,
    ) -> Checked {
        self.check_exchange(position, player, offer)?;
        if !self.may_deal(position, offer.to) {
            return Err(Refusal::DealInJail { player: offer.to });
        }
        let Some(debt) = debt else { return Ok(()) };
        let cash_value =
            |bundle: &Bundle| bundle.cash + self.mortgage_value(bundle.deeds - position.mortgaged);
        let could_raise = self.could_raise(position, player) + cash_value(&offer.take)
            - cash_value(&offer.give)
            - self.transfer_interest(position, offer.take.deeds);
        if could_raise >= debt.amount {
            Ok(())
        } else {
            Err(Refusal::DebtStillUnpaid { owes: debt.amount, could_raise })
        }
    }

    /// A creditor who lacks the cash for a trade with its debtor may pay out of what it is owed.
    /// The debtor then pays as much of the debt as it can as part of the trade, and this is that
    /// payment. Under sudden death a debt counts for nothing until it is paid in cash.
    pub(crate) fn payment_in_trade(
        &self,
        position: &Position,
        player: Player,
        offer: &Offer,
    ) -> Option<Debt> {
        if self.options().sudden_death {
            return None;
        }
        let debt = position.debt?;
        let creditor = debt.creditor?;
        let (from_debtor, from_creditor) = if debt.debtor == player && creditor == offer.to {
            (&offer.give, &offer.take)
        } else if debt.debtor == offer.to && creditor == player {
            (&offer.take, &offer.give)
        } else {
            return None;
        };
        if position.cash(creditor) >= self.cash_needed(position, from_creditor, from_debtor) {
            return None;
        }
        let debtors_cash = position.cash(debt.debtor) + from_creditor.cash
            - from_debtor.cash
            - self.transfer_interest(position, from_creditor.deeds);
        Some(Debt { amount: debt.amount.min(debtors_cash), ..debt })
    }

    /// One side of a trade must have the cash that it gives, and then the interest on what it gets.
    fn cash_needed(&self, position: &Position, gives: &Bundle, gets: &Bundle) -> Money {
        gives.cash + (self.transfer_interest(position, gets.deeds) - gets.cash)
    }

    /// Whether each side has what it would give, and could then pay the interest on what it gets.
    pub(crate) fn check_exchange(
        &self,
        position: &Position,
        player: Player,
        offer: &Offer,
    ) -> Checked {
        if !position.others(player).contains(offer.to) {
            return Err(Refusal::NoPartner);
        }
        let sides = [(player, &offer.give, &offer.take), (offer.to, &offer.take, &offer.give)];
        let payment = self.payment_in_trade(position, player, offer);
        for (player, gives, gets) in sides {
            self.check_unbuilt(position, player, gives.deeds)?;
            if gives.cards.iter().any(|card| !position.jail_cards(player).contains(card)) {
                return Err(Refusal::CardNotHeld { player });
            }
            let gets_only_cash = gets.deeds.is_empty() && gets.cards == JailCards::NONE;
            if !self.options().cash_gifts && gets_only_cash && gives.cash > gets.cash {
                return Err(Refusal::CashGift { player, amount: gives.cash - gets.cash });
            }
            let repaid = match payment {
                Some(payment) if payment.creditor == Some(player) => payment.amount,
                _ => Money::ZERO,
            };
            check_cash(position, player, self.cash_needed(position, gives, gets) - repaid)?;
        }
        Ok(())
    }
}

impl<O: Observer<Edition>> Play<'_, O> {
    pub(super) fn propose(&mut self, player: Player, offer: &Offer) {
        self.position.pending = Some(Pending::Offer(Proposal::new(player, *offer)));
        self.emit(Event::Offered { player, offer: *offer });
    }

    pub(super) fn drop_offer(&mut self) {
        if let Some((player, offer)) = self.position.offer() {
            self.position.pending = None;
            self.emit(Event::Rejected { player, offer });
        }
    }

    pub(super) fn trade(&mut self, player: Player, offer: Offer) {
        let interest = [offer.take.deeds, offer.give.deeds]
            .map(|deeds| self.edition.transfer_interest(self.position, deeds));
        let payment = self.edition.payment_in_trade(self.position, player, &offer);
        self.position.pending = None;
        // The creditor is paid first and the debtor charged last, so that no cash goes below zero.
        if let Some(Debt { creditor: Some(creditor), amount, .. }) = payment {
            *self.cash(creditor) += amount;
        }
        self.hand_over(player, offer.to, &offer.give);
        self.hand_over(offer.to, player, &offer.take);
        *self.cash(player) -= interest[0];
        *self.cash(offer.to) -= interest[1];
        if let Some(Debt { debtor, amount, .. }) = payment {
            *self.cash(debtor) -= amount;
            self.position.debt = match self.position.debt {
                Some(debt) if debt.amount > amount => {
                    Some(Debt { amount: debt.amount - amount, ..debt })
                }
                _ => None,
            };
        }
        self.emit(Event::Traded { player, offer, interest });
        if let Some(Debt { debtor, creditor, amount, reason }) = payment {
            self.emit(Event::Paid { from: Some(debtor), to: creditor, amount, reason });
        }
    }

    /// Mortgages stay. The receiver owes their interest, and may then lift them at once for no more.
    pub(super) fn hand_over(&mut self, from: Player, to: Player, bundle: &Bundle) {
        let position = &mut *self.position;
        position.cash[from.index()] -= bundle.cash;
        position.cash[to.index()] += bundle.cash;
        self.edition.transfer_deeds(position, bundle.deeds, Some(from), Some(to));
        position.interest_paid |= bundle.deeds & position.mortgaged;
        for card in bundle.cards.iter() {
            position.jail_cards[from.index()].remove(card);
            position.jail_cards[to.index()].insert(card);
        }
    }
}
