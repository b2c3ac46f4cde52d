//! What the search agent compares in Monopoly, and how it values a position.

use boardjudge_kernel::Rng;
use boardjudge_kernel::agent::Strategy;

use super::Greedy;
use super::appraisal::{Appraiser, whole};
use crate::{Edition, Money, Order, Player, Position, Question};

/// The search proposes no trade once this much of the dealing allowance is used.
const DEALS_FOR_OFFERS: u8 = 50;

impl Strategy for Edition {
    type Greedy = Greedy;

    const HORIZON: u32 = 120;
    const CAUTION: f64 = 1.0;

    fn candidates(
        &self,
        position: &Position,
        player: Player,
        most: usize,
        rng: &mut Rng,
    ) -> Vec<Vec<Order>> {
        let appraiser = Appraiser { edition: self, position };
        let question = self.question(position);
        let mut usual = Vec::new();
        appraiser.decide(player, &mut Default::default(), |order| usual.push(order));

        let mut others = Vec::new();
        if matches!(question, Question::Throw | Question::Window(_)) && position.debt.is_none() {
            if position.deals[player.index()] < DEALS_FOR_OFFERS {
                others = appraiser.cheapest_offers(player);
            } else if let [Order::Offer(_)] = usual[..] {
                usual = vec![Order::Pass];
            }
            if usual.iter().any(Order::is_deal) {
                others.push(Order::Pass);
            }
            appraiser.develop(player, Money::ZERO, |order| {
                if let Order::Build(_) = order {
                    others.push(order);
                }
            });
        } else if let Question::Offer(..) | Question::Jail | Question::Bid(_) | Question::Move(_) =
            question
        {
            others = self.legal_orders(position, player);
            others.retain(|order| !order.is_deal());
        }
        others.retain(|order| {
            usual != [*order] && self.check(position, &question, player, order).is_ok()
        });
        rng.shuffle(&mut others);
        let mut candidates = vec![usual];
        candidates.extend(others.into_iter().map(|order| vec![order]));
        candidates.truncate(most);
        candidates
    }

    /// A share of the table's strength, in which a lead counts more than in proportion.
    fn prospects(&self, position: &Position, player: Player) -> f64 {
        if let Some(winners) = position.winners() {
            return if winners.contains(player) { 1.0 / winners.len() as f64 } else { 0.0 };
        }
        let appraiser = Appraiser { edition: self, position };
        let strength = |player| {
            let group_bonus = |group| appraiser.group_bonus(group, position.deeds(player));
            let bonus: i64 = self.colours().map(group_bonus).sum();
            let strength = (whole(self.worth(position, player)) + bonus) as f64;
            strength * strength * strength
        };
        strength(player) / position.playing().iter().map(strength).sum::<f64>().max(1.0)
    }
}

impl Appraiser<'_> {
    /// Each swap at the lowest price that a greedy partner would take.
    fn cheapest_offers(self, player: Player) -> Vec<Order> {
        let mut offers = Vec::new();
        self.for_each_swap(player, self.shared_groups(player), |swap| {
            let [_, theirs] = self.swap_values(player, swap.partner, swap.gives, swap.gets);
            let offer = self.offer_at(swap, 1 - theirs);
            if self.offer_value(player, &offer) > 0 {
                offers.push(Order::Offer(offer));
            }
        });
        offers
    }
}
