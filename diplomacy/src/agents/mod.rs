//! The built-in players: the greedy one, and what the search agent compares and values.

use boardjudge_kernel::Rng;
use boardjudge_kernel::agent::Strategy;

use self::greedy::NOISE;
use crate::{Order, Position, Power, Variant};
mod evaluation;
mod greedy;
mod guess;

pub use self::greedy::Greedy;

impl Strategy for Variant {
    type Greedy = Greedy;

    const HORIZON: u32 = 3;
    const CAUTION: f64 = 0.0;

    /// Distinct greedy plans, each made with more random noise than the last.
    fn candidates(
        &self,
        position: &Position,
        power: Power,
        most: usize,
        rng: &mut Rng,
    ) -> Vec<Vec<Order>> {
        let mut greedy = Greedy::default();
        let mut plans: Vec<Vec<Order>> = Vec::new();
        for index in 0..most {
            let plan = greedy.plan(self, position, power, NOISE + 2 * NOISE * index / most, rng);
            if !plans.iter().any(|known| known == plan) {
                plans.push(plan.to_vec());
            }
        }
        plans
    }

    /// The power's share of the centres. Each counts half for its owner and half for its occupier.
    fn prospects(&self, position: &Position, power: Power) -> f64 {
        let winners = position.winners();
        if !winners.is_empty() {
            return f64::from(winners.contains(power)) / winners.len() as f64;
        }
        let centres = self.map().centres();
        let mut halves = 0;
        for &centre in centres {
            let owner = position.owner(centre);
            halves += usize::from(owner == Some(power));
            halves += usize::from(position.occupier(centre).or(owner) == Some(power));
        }
        halves as f64 / (2 * centres.len()).max(1) as f64
    }

    fn guess_unseen(&self, seen: &Position, rng: &mut Rng) -> Position {
        guess::guess_unseen(self, seen, rng)
    }
}
