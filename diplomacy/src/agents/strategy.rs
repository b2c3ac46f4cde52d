//! What the search agent compares in Diplomacy, and how it values a position.

use boardjudge_kernel::Rng;
use boardjudge_kernel::agent::Strategy;

use super::greedy::{Greedy, WHIM};
use crate::{Order, Position, Power, Variant};

impl Strategy for Variant {
    type Greedy = Greedy;

    const HORIZON: u32 = 3;
    const CAUTION: f64 = 0.0;

    /// Greedy plans, each more whimsical than the last.
    fn candidates(
        &self,
        position: &Position,
        power: Power,
        most: usize,
        rng: &mut Rng,
    ) -> Vec<Vec<Order>> {
        let (mut greedy, mut plans) = (Greedy::default(), Vec::<Vec<Order>>::new());
        for index in 0..most {
            let plan = greedy.plan(self, position, power, WHIM + 2 * WHIM * index / most, rng);
            if !plans.iter().any(|known| known == plan) {
                plans.push(plan.to_vec());
            }
        }
        plans
    }

    /// The share of the centres, each counting half for its owner and half for whoever stands on it.
    fn prospects(&self, position: &Position, power: Power) -> f64 {
        if let Some(winner) = position.winner() {
            return f64::from(winner == power);
        }
        let centres = self.map().centres();
        let claims = centres.iter().flat_map(|&centre| {
            [position.owner(centre), position.occupier(centre).or(position.owner(centre))]
        });
        claims.filter(|&claimant| claimant == Some(power)).count() as f64
            / (2 * centres.len()).max(1) as f64
    }
}
