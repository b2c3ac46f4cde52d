//! Variety in the first phase. The valuation cannot tell apart plans that are nearly as good as the
//! best, and without them every game would begin alike.

use boardjudge_kernel::Rng;

use super::evaluator::{Evaluator, Plan, best, row_means};
use super::mix::Mix;
use super::parties::{Party, sample};
use super::response::Choices;
use crate::{Phase, PhaseKind, Variant};

/// An opening may give up this much of what the best one gains over standing still.
const TOLERANCE: f32 = 0.2;
const PLANS_TRIED: usize = 96;
/// If openings are wanted for more powers than this, each tries fewer plans.
const POWERS_TRIED_IN_FULL: usize = 8;
const PLANS_KEPT: usize = 6;
const SAMPLES: usize = 24;

pub(super) fn is_opening(variant: &Variant, phase: Phase) -> bool {
    let start = variant.start().phase();
    phase == if start.kind() == PhaseKind::Movement { start } else { variant.phase_after(start) }
}

/// Plans for one of the parties that are near its own, each with how far it is within the tolerance.
pub(super) fn good_openings(
    parties: &[Party],
    index: usize,
    powers_wanted: usize,
    evaluator: &mut Evaluator,
    rng: &mut Rng,
) -> Vec<(Plan, f32)> {
    let Party { power, mix, choices: Choices::Movement(forces), .. } = &parties[index] else {
        return Vec::new();
    };
    let tried = PLANS_TRIED / powers_wanted.div_ceil(POWERS_TRIED_IN_FULL);
    let mut plans = vec![forces.standing_still()];
    for (changes, plan) in (0..3).cycle().zip(mix.draw(&mix.probabilities(), tried, rng)) {
        let mut plan = plan.clone();
        for _ in 0..changes {
            forces.vary(&mut plan, rng);
        }
        if !plans.contains(&plan) {
            plans.push(plan);
        }
    }
    evaluator.set_opponents(*power, &sample(parties, Mix::probabilities, SAMPLES, rng));
    let values = row_means(&evaluator.values(&plans), plans.len());
    let most = values[best(&values)];
    let least = most - TOLERANCE * (most - values[0]);
    let mut good: Vec<_> = plans.into_iter().zip(values.iter().map(|it| it - least)).collect();
    good.retain(|&(_, margin)| margin > 0.0);
    good.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    good.truncate(PLANS_KEPT);
    good
}
