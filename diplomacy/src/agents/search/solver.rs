//! The search itself. It keeps a few plans for each power, finds how to mix them, adds each power's
//! best response to the others' mixes, and repeats.
//!
//! Two powers have a whole matrix of values. Among more it would be too large, so each step of regret
//! matching draws a few samples of it.

use boardjudge_kernel::{Rng, Seats};

use super::evaluator::{Evaluator, Plan, row_means};
use super::gains::Gains;
use super::mix::{Matrix, Mix, discount_at};
use super::openings::{good_openings, is_opening};
use super::parties::{Party, parties, sample};
use super::response::{Choices, Climb};
use super::styles::Styles;
use crate::{PhaseKind, Position, Variant};

/// The [work](Evaluator::work) that one unit of effort buys for each power that is searched for.
const WORK_PER_EFFORT: u64 = 2000;
/// Further powers than this get no more work.
const MOST_POWERS_FUNDED: usize = 6;
/// The search ends early after so many rounds in a row that find no new plan.
const PATIENCE: u32 = 4;

/// The most plans that a power keeps from one round to the next.
const MOST_PLANS_OF_TWO: usize = 40;
const MOST_PLANS_OF_MANY: usize = 12;
/// The steps of regret matching in a round, and for the last matrix.
const STEPS_OF_TWO: usize = 60;
const STEPS_OF_MANY: usize = 3;
const LAST_STEPS: usize = 300;
/// How many samples of the others' plans a step of regret matching meets, and a climb.
const SAMPLES_PER_STEP: usize = 3;
const SAMPLES_PER_CLIMB: usize = 16;
const SAMPLES_PER_COSTLY_CLIMB: usize = 6;

pub(super) struct Solver<'a> {
    evaluator: &'a mut Evaluator,
    pub parties: Vec<Party>,
    /// The indexes of the parties whose plans are searched for. The others keep their first.
    active: Vec<usize>,
    /// In a movement phase.
    gains: Option<Gains>,
    /// The steps of regret matching so far, among more than two powers.
    steps: usize,
}

impl<'a> Solver<'a> {
    /// Searches for the mixes of the `wanted` powers, and of their neighbours.
    pub fn solve(
        variant: &Variant,
        position: &Position,
        wanted: Seats,
        effort: usize,
        styles: &mut Styles,
        evaluator: &'a mut Evaluator,
        rng: &mut Rng,
    ) -> Solver<'a> {
        evaluator.reset(position);
        let mut solver = Solver::new(variant, position, wanted, styles, evaluator, rng);
        let powers = solver.active.len().min(MOST_POWERS_FUNDED) as u64;
        let budget = (effort as u64).saturating_mul(WORK_PER_EFFORT * powers);
        let mut failures = 0;
        while !solver.active.is_empty() {
            solver.evaluator.appraiser.make_room();
            // Many quick rounds come first, since the mixes are still far from what they will be.
            let is_thorough = solver.evaluator.work() > budget / 2 || failures > 0;
            failures = if solver.add_responses(is_thorough, rng) { 0 } else { failures + 1 };
            solver.update_mixes(rng);
            if failures == PATIENCE || solver.evaluator.work() >= budget {
                break;
            }
        }
        solver.finish(wanted, effort, is_opening(variant, position.phase()), rng);
        solver
    }

    fn new(
        variant: &Variant,
        position: &Position,
        wanted: Seats,
        styles: &mut Styles,
        evaluator: &'a mut Evaluator,
        rng: &mut Rng,
    ) -> Solver<'a> {
        let mut parties = parties(variant, position);
        let wanted_parties = parties.iter().filter(|party| wanted.contains(party.power));
        let active = wanted_parties.fold(wanted, |all, party| all | party.neighbours);

        let mut gains =
            (position.phase().kind() == PhaseKind::Movement).then(|| Gains::new(variant));
        for Party { power, mix, choices, .. } in &mut parties {
            let Choices::Movement(forces) = &*choices else {
                mix.add(evaluator.appraiser.plan_by_rule_of_thumb(position, *power));
                continue;
            };
            let mut plan = styles.direct_plan(variant, position, forces, rng);
            forces.repair(&mut plan, rng);
            mix.add(plan);
            if let Some(gains) = gains.as_mut().filter(|_| active.contains(*power)) {
                gains.add(variant, position, forces, &mut evaluator.appraiser);
            }
            if active.contains(*power) && wanted.single() != Some(*power) {
                mix.uncalculated = styles.uncalculated_plans(variant, position, forces, rng);
            }
        }
        let active = (0..parties.len()).filter(|&it| active.contains(parties[it].power)).collect();
        Solver { evaluator, parties, active, gains, steps: 0 }
    }

    /// Adds each active power's best response, and returns whether any was a new plan.
    fn add_responses(&mut self, is_thorough: bool, rng: &mut Rng) -> bool {
        let is_duel = self.active.len() == 2;
        let mut has_new = false;
        for index in self.active.clone() {
            let most_plans = if is_duel { MOST_PLANS_OF_TWO } else { MOST_PLANS_OF_MANY };
            self.parties[index].mix.trim(most_plans);
            for _ in 0..if is_duel && !is_thorough { 2 } else { 1 } {
                let plan = self.respond(index, is_thorough, rng);
                has_new |= self.parties[index].mix.add(plan);
            }
        }
        has_new
    }

    /// Climbs by estimates, and if it `is_thorough` goes a little further by the true values.
    fn respond(&mut self, index: usize, is_thorough: bool, rng: &mut Rng) -> Plan {
        let Party { power, mix, choices, neighbours } = &self.parties[index];
        let mut plan = mix.draw(&mix.calculated_chances(), 1, rng)[0].clone();
        if let Some(gains) = &self.gains {
            let mut samples = sample(&self.parties, Mix::probabilities, SAMPLES_PER_CLIMB, rng);
            samples.retain(|(rival, _)| neighbours.contains(*rival));
            self.evaluator.set_opponents(*power, &samples);
            let climb = Climb { batches: 2 + plan.len() / 2, batch_size: 64 };
            plan = choices.climb(plan, climb, rng, |batch| self.evaluator.estimates(batch, gains));
        }
        if is_thorough || self.gains.is_none() {
            // Among many powers, hardly any two cells come to the same position.
            let is_costly = self.active.len() > 2 || self.gains.is_none();
            let count = if is_costly { SAMPLES_PER_COSTLY_CLIMB } else { SAMPLES_PER_CLIMB };
            self.evaluator
                .set_opponents(*power, &sample(&self.parties, Mix::probabilities, count, rng));
            let climb = Climb { batches: 3, batch_size: 24 };
            plan = choices.climb(plan, climb, rng, |batch| self.evaluator.values(batch));
        }
        plan
    }

    fn update_mixes(&mut self, rng: &mut Rng) {
        if let [first, second] = self.active[..] {
            return self.matrix([first, second]).solve(STEPS_OF_TWO, None);
        }
        for _ in 0..STEPS_OF_MANY {
            for &index in &self.active {
                let samples = sample(&self.parties, Mix::current, SAMPLES_PER_STEP, rng);
                self.evaluator.set_opponents(self.parties[index].power, &samples);
                let mix = &mut self.parties[index].mix;
                let values = row_means(&self.evaluator.values(&mix.plans), mix.plans.len());
                mix.learn(&values, discount_at(self.steps));
            }
            self.steps += 1;
        }
    }

    /// Fills the whole matrix of two parties' plans.
    fn matrix(&mut self, pair: [usize; 2]) -> Matrix<'_> {
        let values = [pair, [pair[1], pair[0]]].map(|[own, other]| {
            let Party { power, mix, .. } = &self.parties[own];
            let rows = self.parties[other].mix.possible_plans().count();
            let columns = mix.plans.len();
            // The parties that are not searched for have one plan, which is repeated.
            let every_plan = self.parties.iter().map(|party| {
                (party.power, party.mix.possible_plans().cycle().take(rows).collect())
            });
            self.evaluator.set_opponents(*power, &every_plan.collect::<Vec<_>>());
            let cells = self.evaluator.values(&mix.plans);
            let transposed = |cell: usize| cells[cell % columns * rows + cell / columns];
            (0..cells.len()).map(transposed).collect::<Vec<_>>()
        });
        let parties = self.parties.get_disjoint_mut(pair).expect("the two are different parties");
        Matrix { mixes: parties.map(|party| &mut party.mix), values }
    }

    /// Takes the noise of the search out of the wanted powers' mixes, and varies their openings.
    fn finish(&mut self, wanted: Seats, effort: usize, is_opening: bool, rng: &mut Rng) {
        if let [first, second] = self.active[..] {
            let is_wanted = [first, second].map(|index| wanted.contains(self.parties[index].power));
            let sides = (0..2).filter(|&side| is_wanted[side]);
            self.matrix([first, second]).solve_for(sides, LAST_STEPS);
        }
        for &index in &self.active {
            let power = self.parties[index].power;
            if !wanted.contains(power) {
                continue;
            }
            if self.active.len() != 2 {
                let count = (effort / 2 / wanted.len().isqrt()).clamp(8, 256);
                self.evaluator
                    .set_opponents(power, &sample(&self.parties, Mix::probabilities, count, rng));
                let mix = &mut self.parties[index].mix;
                mix.drop_clearly_worse_plans(&self.evaluator.values(&mix.plans));
            }
            if is_opening {
                let openings =
                    good_openings(&self.parties, index, wanted.len(), self.evaluator, rng);
                self.parties[index].mix.blend_in(openings);
            }
            self.parties[index].mix.drop_unlikely_plans();
        }
    }
}
