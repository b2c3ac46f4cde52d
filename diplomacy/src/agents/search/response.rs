//! Finding a good answer to the others' mixes, by climbing from plan to better plan.

use boardjudge_kernel::Rng;

use super::adjustments::Adjustments;
use super::evaluator::{Plan, best, row_means};
use super::forces::Forces;

/// The climb ends after so many batches in a row with no better plan.
const PATIENCE: u32 = 2;
/// The most improvements of one batch that are tried together in the next.
const MOST_MERGED: usize = 6;

/// How long a climb may take.
#[derive(Clone, Copy, Debug)]
pub(super) struct Climb {
    pub batches: usize,
    pub batch_size: usize,
}

/// The ways in which one power's plan can be changed.
#[derive(Debug)]
pub(super) enum Choices {
    Movement(Forces),
    Other(Adjustments),
}

impl Choices {
    fn vary(&self, plan: &mut Plan, rng: &mut Rng) {
        match self {
            Choices::Movement(forces) => forces.vary(plan, rng),
            Choices::Other(adjustments) => adjustments.vary(plan, rng),
        }
    }

    /// Tries batches of plans near the best so far. `cells` gives a row of values for each plan of a batch.
    pub fn climb(
        &self,
        start: Plan,
        climb: Climb,
        rng: &mut Rng,
        mut cells: impl FnMut(&[Plan]) -> Vec<f32>,
    ) -> Plan {
        let mut plan = start;
        let mut batch = vec![plan.clone(); climb.batch_size];
        let mut merged: Vec<Plan> = Vec::new();
        let mut failures = 0;
        for _ in 0..climb.batches {
            batch[0].clone_from(&plan);
            for candidate in &mut batch[1..] {
                if let Some(merged) = merged.pop() {
                    *candidate = merged;
                } else {
                    candidate.clone_from(&plan);
                    self.vary(candidate, rng);
                }
            }
            let values = row_means(&cells(&batch), batch.len());
            let best = best(&values);
            failures = if best == 0 { failures + 1 } else { 0 };
            if failures == PATIENCE {
                break;
            }
            plan.clone_from(&batch[best]);
            merged = self.merge(&batch, &values, rng);
        }
        plan
    }

    /// Plans that make several of a batch's improvements at once, where those are for different units.
    fn merge(&self, batch: &[Plan], values: &[f32], rng: &mut Rng) -> Vec<Plan> {
        let Choices::Movement(forces) = self else { return Vec::new() };
        let mut better: Vec<_> = (1..batch.len()).filter(|&it| values[it] > values[0]).collect();
        better.sort_by(|&one, &other| values[other].total_cmp(&values[one]));
        let before = &batch[0];
        let mut together = before.clone();
        let mut merged = Vec::new();
        for (rank, improved) in better.into_iter().map(|index| &batch[index]).enumerate() {
            let changed = (0..before.len()).filter(|&unit| improved[unit] != before[unit]);
            if merged.len() < MOST_MERGED && changed.clone().all(|it| together[it] == before[it]) {
                for unit in changed {
                    together[unit] = improved[unit];
                }
                if rank > 0 {
                    let mut plan = together.clone();
                    forces.repair(&mut plan, rng);
                    merged.push(plan);
                }
            }
        }
        merged
    }
}
