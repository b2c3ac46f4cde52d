//! How the greedy player sells deeds to other players when the bank cannot lend enough.

use std::cmp::Reverse;

use super::appraiser::Appraiser;
use crate::board::MOST_PLAYERS;
use crate::rules::OFFER_WEIGHT;
use crate::{Bundle, Levels, Money, Offer, Order, Player, Squares};

/// So many offers leave enough of the dealing allowance for selling buildings too.
const MOST_OFFERS: u8 = 9;

/// Deeds that would pay a debt, and somebody who has the cash for them.
#[derive(Clone, Copy)]
struct Sale {
    buyer: Player,
    deeds: Squares,
    /// The price that just pays the debt.
    least: Money,
    /// The most that a greedy buyer would pay, if that is more.
    asking: Money,
}

impl Sale {
    fn margin(self) -> Money {
        self.asking - self.least
    }
}

impl Appraiser<'_> {
    /// Whether the player owes more than it can raise from the bank.
    #[inline]
    pub fn is_facing_bankruptcy(self) -> bool {
        let debt = self.debt();
        debt > self.cash() && !self.edition.can_raise(self.position, self.player, debt)
    }

    /// Makes the next offer that would save the player from bankruptcy, if there is one left. Each
    /// buyer is asked for what the deeds are worth to it, and then for just enough.
    #[inline(never)]
    pub fn sell_to_survive(self, mut submit: impl FnMut(Order)) {
        let Appraiser { edition, position, player } = self;
        let shortfall = self.debt() - edition.could_raise(position, player);
        let no_sale =
            Sale { buyer: player, deeds: Squares::NONE, least: Money::ZERO, asking: Money::ZERO };
        let mut sales = [no_sale; MOST_PLAYERS];
        let mut count = 0;
        for buyer in position.others(player).iter() {
            if position.cash(buyer) >= shortfall
                && edition.may_deal(position, buyer)
                && let Some(sale) = self.best_sale(self.seen_by(buyer), shortfall)
            {
                sales[count] = sale;
                count += 1;
            }
        }
        // Each buyer is asked twice at most: first all of them for their asking prices, and then for
        // the least. The creditor is asked once and last, since it gains most by waiting.
        let creditor = position.debt.and_then(|debt| debt.creditor);
        let rank = |sale: &Sale| (Some(sale.buyer) != creditor, sale.margin(), sale.buyer);
        let sales = &mut sales[..count];
        sales.sort_unstable_by_key(|sale| Reverse(rank(sale)));
        let dear =
            sales.iter().filter(|sale| sale.asking > sale.least).map(|sale| (sale, sale.asking));
        let mut offers = dear.chain(sales.iter().map(|sale| (sale, sale.least)));

        let offers_made = position.deals[player.index()] / OFFER_WEIGHT;
        let next = offers.nth(offers_made.into()).filter(|_| offers_made < MOST_OFFERS);
        let Some((&Sale { buyer, deeds, .. }, price)) = next else { return };
        let buildings = position.levels.on(edition.groups_of(deeds) & self.deeds());
        if buildings != Levels::NONE {
            submit(Order::Sell(buildings));
        }
        let give = Bundle::new(Money::ZERO, deeds);
        submit(Order::Offer(Offer::new(buyer, give, Bundle::new(price, Squares::NONE))));
    }

    /// The player's part of the one group that fetches most from a buyer, or else all its deeds.
    fn best_sale(self, buyer: Appraiser, shortfall: Money) -> Option<Sale> {
        let edition = self.edition;
        // Deeds that make no set for the buyer fetch about their price at most.
        let mut total_above_mortgages = Money::ZERO;
        let mut makes_any_set = false;
        let mut best: Option<Sale> = None;
        for (first, group) in edition.each_group(self.deeds()) {
            let deeds = self.deeds() & group;
            let together = (buyer.deeds() | deeds) & group;
            let makes_set =
                together == group || (!edition.streets().contains(first) && together.has_several());
            let price_above_mortgage = edition.total_price(deeds).half();
            if (makes_set || price_above_mortgage >= shortfall)
                && let Some(sale) = self.sale(buyer, deeds, shortfall)
                && best.is_none_or(|best| sale.margin() > best.margin())
            {
                best = Some(sale);
            }
            total_above_mortgages += price_above_mortgage;
            makes_any_set |= makes_set;
        }
        if best.is_none() && (makes_any_set || total_above_mortgages >= shortfall) {
            return self.sale(buyer, self.deeds(), shortfall);
        }
        best
    }

    /// `None` unless the deeds are worth enough to the buyer, and it has the cash.
    fn sale(self, buyer: Appraiser, deeds: Squares, shortfall: Money) -> Option<Sale> {
        let Appraiser { edition, position, .. } = self;
        let least = shortfall + edition.mortgage_value(deeds - position.mortgaged);
        if least + edition.transfer_interest(position, deeds) > buyer.cash() || deeds.is_empty() {
            return None;
        }
        let outlook = buyer.outlook(Squares::NONE, deeds);
        let least_gain = buyer.least_gain();
        if outlook.gain(-least.to_f32()) < least_gain {
            return None;
        }
        if position.debt.is_some_and(|debt| debt.creditor == Some(buyer.player)) {
            return Some(Sale { buyer: buyer.player, deeds, least, asking: least });
        }
        let worth = Money::rounded_down(outlook.highest_price(least_gain));
        let asking = worth.min(buyer.cash_for(deeds)).max(least);
        Some(Sale { buyer: buyer.player, deeds, least, asking })
    }
}
