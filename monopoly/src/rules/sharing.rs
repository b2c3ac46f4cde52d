//! Debts to all the other players at once, under the option `share_estates`.

use std::cmp::Reverse;

use boardjudge_kernel::Observer;
use boardjudge_kernel::sort::sort_by_key;

use super::Play;
use crate::board::{MOST_PLAYERS, seats_after};
use crate::edition::Effect;
use crate::{Bundle, Card, Debt, Edition, Event, Money, Player, Reason, Square};

impl Edition {
    /// Whether a debt is owed to all the other players together. Such a debt names no creditor.
    pub fn is_shared(&self, debt: Debt) -> bool {
        self.owed_to_each(debt).is_some()
    }

    /// What each creditor of a shared debt is owed.
    #[inline]
    pub(super) fn owed_to_each(&self, debt: Debt) -> Option<Money> {
        if self.options().share_estates
            && debt.creditor.is_none()
            && let Reason::Card(card) = debt.reason
            && let Effect::PayEach(sum) = self.effect(card)
        {
            Some(sum)
        } else {
            None
        }
    }
}

/// What one creditor gets of an estate.
#[derive(Clone, Copy, Default)]
struct Share {
    bundle: Bundle,
    /// The worth of its deeds and jail cards.
    worth: Money,
}

impl<O: Observer<Edition>> Play<'_, O> {
    /// The mover pays nobody until it can pay everybody.
    #[cold]
    pub(super) fn owe_each(&mut self, card: Card, sum: Money) {
        let debtor = self.position.mover;
        let amount = sum * self.position.others(debtor).len() as u32;
        let debt = Debt { debtor, creditor: None, amount, reason: Reason::Card(card) };
        if self.position.cash(debtor) >= amount && !self.options.windows {
            self.pay_each(debt, sum);
        } else if amount != Money::ZERO {
            self.owe(debt);
        }
    }

    /// The bank gets what was owed to a player who has since left the game.
    #[cold]
    pub(super) fn pay_each(&mut self, Debt { debtor, amount, reason, .. }: Debt, sum: Money) {
        let mut left = amount;
        for creditor in self.creditors(debtor) {
            let part = sum.min(left);
            if part != Money::ZERO {
                self.pay(debtor, Some(creditor), part, reason);
            }
            left -= part;
        }
        if left != Money::ZERO {
            self.pay(debtor, None, left, reason);
        }
    }

    /// Buildings are sold, and the rest is shared. Each creditor pays the interest on the mortgages
    /// that it gets, as far as its cash goes.
    #[cold]
    pub(super) fn share_estate(&mut self, player: Player) {
        self.sell(player, &self.position.levels.on(self.position.deeds(player)));
        let creditors = self.creditors(player);
        let mut shares = self.share_holdings(player, &creditors);
        share_cash(self.position.cash(player), &creditors, &mut shares);
        for creditor in creditors {
            let Bundle { cash, deeds, cards } = shares[creditor.index()].bundle;
            if cash != Money::ZERO {
                self.pay(player, Some(creditor), cash, Reason::Estate);
            }
            let interest = self.edition.interest(deeds & self.position.mortgaged);
            self.hand_over(player, creditor, &Bundle { cash: Money::ZERO, deeds, cards });
            if !deeds.is_empty() {
                self.emit(Event::HandedOver { player, to: Some(creditor), deeds });
            }
            let interest = interest.min(self.position.cash(creditor));
            if interest != Money::ZERO {
                self.pay(creditor, None, interest, Reason::Interest);
            }
        }
    }

    /// The deeds from the dearest down, and then the jail cards: each goes to the creditor who has
    /// got least so far. A mortgaged deed counts half its price, and a card as much as the fine.
    fn share_holdings(&self, player: Player, creditors: &[Player]) -> [Share; MOST_PLAYERS] {
        let mut shares = [Share::default(); MOST_PLAYERS];
        let least_served = |shares: &[Share]| {
            let seats = creditors.iter().map(|creditor| creditor.index());
            seats.min_by_key(|&seat| shares[seat].worth).unwrap_or(0)
        };
        let worth = |square: Square| {
            let price = self.edition.price(square);
            if self.position.mortgaged.contains(square) { price.half() } else { price }
        };
        let mut deeds = self.position.deeds(player);
        while let Some(dearest) = deeds.iter().max_by_key(|&square| worth(square)) {
            deeds -= dearest;
            let share = &mut shares[least_served(&shares)];
            share.bundle.deeds |= dearest;
            share.worth += worth(dearest);
        }
        for card in self.position.jail_cards(player).iter() {
            let share = &mut shares[least_served(&shares)];
            share.bundle.cards.insert(card);
            share.worth += self.options.fine;
        }
        shares
    }

    /// The others who are still in the game, from the debtor's left.
    fn creditors(&self, debtor: Player) -> Vec<Player> {
        let mut creditors: Vec<_> = self.position.others(debtor).iter().collect();
        sort_by_key(&mut creditors, |&other| seats_after(debtor, other));
        creditors
    }
}

/// Makes the shares as even as this cash can. An odd unit goes to the first of `creditors`.
fn share_cash(mut cash: Money, creditors: &[Player], shares: &mut [Share]) {
    let mut waiting: Vec<_> = creditors.iter().map(|creditor| creditor.index()).collect();
    sort_by_key(&mut waiting, |&seat| Reverse(shares[seat].worth));
    for (served, &seat) in waiting.iter().enumerate() {
        let rest = &waiting[served..];
        let total = rest.iter().map(|&seat| shares[seat].worth).sum::<Money>() + cash;
        let even_share = Money::new(total.whole().div_ceil(rest.len() as u32));
        let due = if rest.len() == 1 { cash } else { cash.min(even_share - shares[seat].worth) };
        shares[seat].bundle.cash = due;
        cash -= due;
    }
}
