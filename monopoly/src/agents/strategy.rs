//! What the search agent compares in Monopoly, and how it values a position.

use boardjudge_kernel::Rng;
use boardjudge_kernel::agent::Strategy;

use super::Greedy;
use super::appraisal::{Appraiser, whole};
use crate::{Edition, Money, Order, Player, Position, Question};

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
        let (question, mut usual) = (self.question(position), Vec::new());
        appraiser.decide(player, &mut Default::default(), |order| usual.push(order));

        let mut others = Vec::new();
        match question {
            Question::Throw | Question::Window(_) if position.debt().is_none() => {
                if position.deals[player.index()] < 50 {
                    others.extend(appraiser.hard_bargains(player));
                } else if let [Order::Offer(_)] = usual[..] {
                    usual = vec![Order::Pass];
                }
                if usual.iter().any(Order::is_deal) {
                    others.push(Order::Pass);
                }
                let own_groups = position.whole_groups(player);
                appraiser.develop(player, own_groups, Money::ZERO, |order| {
                    others.extend(Some(order).filter(|order| matches!(order, Order::Build(_))))
                });
            }
            Question::Offer(..) | Question::Jail | Question::Bid(_) | Question::Move(_) => {
                others.extend(
                    self.legal_orders(position, player)
                        .into_iter()
                        .filter(|order| !order.is_deal()),
                );
            }
            _ => {}
        }
        others.retain(|order| {
            usual != [*order] && self.check(position, &question, player, order).is_ok()
        });
        rng.shuffle(&mut others);
        [usual].into_iter().chain(others.into_iter().map(|order| vec![order])).take(most).collect()
    }

    /// A share of the table's strength, in which a lead counts more than in proportion.
    fn prospects(&self, position: &Position, player: Player) -> f64 {
        if let Some(winners) = position.winners() {
            return if winners.contains(player) { 1.0 / winners.len() as f64 } else { 0.0 };
        }
        let appraiser = Appraiser { edition: self, position };
        let strength = |player| {
            let promise: i64 =
                self.colours().map(|group| appraiser.promise(group, position.deeds(player))).sum();
            let strength = (whole(self.worth(position, player)) + promise) as f64;
            strength * strength * strength
        };
        strength(player) / position.playing().iter().map(strength).sum::<f64>().max(1.0)
    }
}

impl Appraiser<'_> {
    /// Each swap at the lowest price that a greedy partner would take.
    fn hard_bargains(self, player: Player) -> Vec<Order> {
        let mut offers = Vec::new();
        self.for_each_swap(player, self.shared(player), |swap| {
            let [_, theirs] = self.swap(player, swap.partner, swap.gives, swap.gets);
            offers.extend(
                Some(self.priced(swap, 1 - theirs))
                    .filter(|offer| self.acceptance(player, offer) > 0)
                    .map(Order::Offer),
            );
        });
        offers
    }
}
