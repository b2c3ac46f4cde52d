//! What the search agent compares in Monopoly, and how it values a position.

use boardjudge_kernel::Rng;
use boardjudge_kernel::agent::Strategy;
use boardjudge_kernel::sort::sort_by;

use super::Greedy;
use super::appraiser::Appraiser;
use crate::{Edition, Money, Order, Player, Position, Question, Squares};

/// The search proposes no trade once this much of the dealing allowance is used.
const SEARCH_DEALS_FOR_OFFERS: u8 = 50;
/// How many offers it compares.
const OFFERS_COMPARED: usize = 5;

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
        let appraiser = Appraiser { edition: self, position, player };
        let question = self.question(position);
        let mut usual = Vec::new();
        appraiser.decide(&mut Default::default(), |order| usual.push(order));

        let mut others = Vec::new();
        if matches!(question, Question::Throw | Question::Window(_)) && position.debt.is_none() {
            if position.deals[player.index()] < SEARCH_DEALS_FOR_OFFERS {
                others = appraiser.likely_offers();
            } else if let [Order::Offer(_)] = usual[..] {
                usual = vec![Order::Pass];
            }
            if usual.iter().any(Order::is_deal) {
                others.push(Order::Pass);
            }
            appraiser.develop(
                || Money::ZERO,
                |order| {
                    if let Order::Build(_) = order {
                        others.push(order);
                    }
                },
            );
        } else if let Question::Offer(..)
        | Question::Buy(_)
        | Question::Jail
        | Question::Bid(_)
        | Question::Move(_) = question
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
        if !position.playing().contains(player) {
            return 0.0;
        }
        let strength = |player| {
            let strength = f64::from(Appraiser { edition: self, position, player }.strength());
            strength * strength * strength
        };
        strength(player) / position.playing().iter().map(strength).sum::<f64>().max(1.0)
    }
}

impl Appraiser<'_> {
    /// The trades that the greedy player thinks most of, each at the lowest price that a greedy
    /// partner would take. In each, either side gives its part of one group, or nothing.
    fn likely_offers(self) -> Vec<Order> {
        let Appraiser { edition, position, player } = self;
        let mut offers = Vec::new();
        for partner in position.others(player).iter() {
            let theirs = position.deeds(partner);
            let unbuilt = edition.properties() - edition.groups_of(position.levels.lots());
            let shared = edition.groups_of(self.deeds()) & edition.groups_of(theirs) & unbuilt;
            let parts =
                || edition.each_group(shared).map(|(_, group)| group).chain([Squares::NONE]);
            for given in parts() {
                for wanted in parts().filter(|&wanted| wanted != given) {
                    let gives = given & self.deeds();
                    offers.extend(self.offer_for(partner, gives, wanted & theirs, self.cash()));
                }
            }
        }
        sort_by(&mut offers, |one, other| other.1.total_cmp(&one.1));
        offers.iter().take(OFFERS_COMPARED).map(|&(offer, _)| Order::Offer(offer)).collect()
    }
}
