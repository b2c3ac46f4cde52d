//! A power's mixed strategy, and regret matching, which finds it.

use boardjudge_kernel::Rng;

use super::evaluator::{Plan, best, mean};

/// A power that calculates is expected to pick any of its plans at random this often. So the others'
/// mixes do not rest on its playing perfectly, and punish mistakes where that costs little.
const MISTAKE_RATE: f32 = 0.15;
/// A plan is clearly worse than another if the gap between them is more than so many standard errors,
/// and more than this much of its own spread. So a guess is kept that wins and loses by turns.
const CLEAR_ERRORS: f32 = 1.5;
const CLEAR_SPREAD: f32 = 0.25;
/// Plans that are less likely than this are taken for noise of the solver.
const LEAST_PROBABILITY: f32 = 0.02;

/// The plans that have been found for one power, and how likely it is to play each.
#[derive(Debug, Default)]
pub(super) struct Mix {
    pub plans: Vec<Plan>,
    /// What the others think that it might play instead of these, each with its chance.
    pub uncalculated: Vec<(Plan, f32)>,
    /// How much better each plan would have done than the mix, or zero if worse.
    regrets: Vec<f32>,
    /// The weighted sum of the mixes that have been tried. It is this that nears an equilibrium.
    strategy_sum: Vec<f32>,
    /// Each plan's recent value less the mix's.
    advantages: Vec<f32>,
}

impl Mix {
    /// Returns whether the plan is new.
    pub fn add(&mut self, plan: Plan) -> bool {
        let is_new = !self.plans.contains(&plan);
        if is_new {
            self.plans.push(plan);
            for figures in [&mut self.regrets, &mut self.strategy_sum, &mut self.advantages] {
                figures.push(0.0);
            }
        }
        is_new
    }

    /// Drops the plans that do worst.
    pub fn trim(&mut self, most: usize) {
        while self.plans.len() > most {
            let probabilities = self.probabilities();
            let rank = |plan: usize| (probabilities[plan].max(0.01), self.advantages[plan]);
            let worst = (0..self.plans.len())
                .reduce(|worst, plan| if rank(plan) < rank(worst) { plan } else { worst });
            let Some(worst) = worst else { return };
            self.plans.remove(worst);
            for figures in [&mut self.regrets, &mut self.strategy_sum, &mut self.advantages] {
                figures.remove(worst);
            }
        }
    }

    /// Resets the regrets and the average strategy.
    fn start_again(&mut self) {
        self.regrets.fill(0.0);
        self.strategy_sum.fill(0.0);
    }

    /// The mix to try next, in which each plan is as likely as it is regretted.
    pub fn current(&self) -> Vec<f32> {
        normalised(&self.regrets)
    }

    /// The mix that has been found.
    pub fn probabilities(&self) -> Vec<f32> {
        normalised(&self.strategy_sum)
    }

    /// One step of regret matching, given each plan's value against the others' current mixes. Earlier
    /// steps count for `discount` as much as before.
    pub fn learn(&mut self, values: &[f32], discount: f32) {
        let current = self.current();
        let expected: f32 = current.iter().zip(values).map(|(chance, value)| chance * value).sum();
        for (plan, value) in values.iter().enumerate() {
            self.regrets[plan] = (self.regrets[plan] + value - expected).max(0.0);
            self.advantages[plan] += (value - expected - self.advantages[plan]) / 4.0;
        }
        let current = self.current();
        for (total, chance) in self.strategy_sum.iter_mut().zip(current) {
            *total = *total * discount + chance;
        }
    }

    /// Drops from the mix the plans that are clearly worse than the best, on a row of samples for each.
    pub fn drop_clearly_worse_plans(&mut self, cells: &[f32]) {
        let rows: Vec<_> = cells.chunks(cells.len() / self.plans.len()).collect();
        let best = best(&rows.iter().map(|row| mean(row)).collect::<Vec<_>>());
        self.strategy_sum = self.probabilities();
        for (total, row) in self.strategy_sum.iter_mut().zip(&rows) {
            let gaps: Vec<_> = rows[best].iter().zip(*row).map(|(best, own)| best - own).collect();
            let gap = mean(&gaps);
            let squares: f32 = gaps.iter().map(|it| (it - gap) * (it - gap)).sum();
            let spread = (squares / gaps.len() as f32).sqrt();
            if gap > spread * (CLEAR_ERRORS / (gaps.len() as f32).sqrt()).max(CLEAR_SPREAD) {
                *total = 0.0;
            }
        }
        self.strategy_sum[best] = self.strategy_sum[best].max(0.1);
    }

    /// Gives half of the probability to these plans, in proportion to their weights.
    pub fn blend_in(&mut self, plans: Vec<(Plan, f32)>) {
        self.strategy_sum = self.probabilities();
        let total: f32 = plans.iter().map(|(_, weight)| weight).sum();
        for (plan, weight) in plans {
            let known = self.plans.iter().position(|known| *known == plan);
            let index = known.unwrap_or(self.plans.len());
            self.add(plan);
            self.strategy_sum[index] += weight / total;
        }
    }

    pub fn drop_unlikely_plans(&mut self) {
        self.strategy_sum = self.probabilities();
        let least = LEAST_PROBABILITY.min(self.strategy_sum[best(&self.strategy_sum)]);
        for total in self.strategy_sum.iter_mut().filter(|total| **total < least) {
            *total = 0.0;
        }
    }

    /// The mix that has been found, as the others expect it to be played if the power calculates.
    pub fn calculated_chances(&self) -> Vec<f32> {
        with_mistakes(self.probabilities())
    }

    /// Its own plans, and then the uncalculated ones.
    pub fn possible_plans(&self) -> impl Iterator<Item = &Plan> + Clone {
        self.plans.iter().chain(self.uncalculated.iter().map(|(plan, _)| plan))
    }

    /// The chance of each possible plan in the others' eyes, if the power itself would mix like this.
    pub fn as_expected(&self, chances: Vec<f32>) -> Vec<f32> {
        let uncalculated = self.uncalculated.iter().map(|&(_, chance)| chance);
        let calculates = 1.0 - uncalculated.clone().sum::<f32>();
        with_mistakes(chances).into_iter().map(|it| it * calculates).chain(uncalculated).collect()
    }

    /// So many of the possible plans in a random sequence, each about as often as its chance says.
    pub fn draw(&self, chances: &[f32], count: usize, rng: &mut Rng) -> Vec<&Plan> {
        const GRAIN: usize = 1 << 20;
        let offset = rng.below(GRAIN) as f32 / GRAIN as f32;
        let mut drawn = Vec::with_capacity(count);
        let mut reached = 0.0;
        for (plan, chance) in self.possible_plans().zip(chances) {
            reached += chance * count as f32;
            while drawn.len() < count && drawn.len() as f32 + offset < reached {
                drawn.push(plan);
            }
        }
        // Rounding may leave the last place open.
        drawn.resize(count, &self.plans[best(&chances[..self.plans.len()])]);
        rng.shuffle(&mut drawn);
        drawn
    }
}

fn with_mistakes(mut chances: Vec<f32>) -> Vec<f32> {
    let by_mistake = MISTAKE_RATE / chances.len() as f32;
    for chance in &mut chances {
        *chance = *chance * (1.0 - MISTAKE_RATE) + by_mistake;
    }
    chances
}

fn normalised(weights: &[f32]) -> Vec<f32> {
    let total: f32 = weights.iter().sum();
    let share =
        |weight: &f32| if total > 0.0 { weight / total } else { 1.0 / weights.len() as f32 };
    weights.iter().map(share).collect()
}

/// A game of two. Each has its own values, with a row for each of the other's
/// [`possible_plans`](Mix::possible_plans).
pub(super) struct Matrix<'a> {
    pub mixes: [&'a mut Mix; 2],
    pub values: [Vec<f32>; 2],
}

impl Matrix<'_> {
    /// Solves it by regret matching. The `flawless` side is known to play its mix and nothing else.
    pub fn solve(&mut self, steps: usize, flawless: Option<usize>) {
        for mix in &mut self.mixes {
            mix.start_again();
        }
        let mut expected = Vec::new();
        for step in 0..steps {
            for (own, other) in [(0, 1), (1, 0)] {
                let mut chances = self.mixes[other].current();
                if flawless != Some(other) {
                    chances = self.mixes[other].as_expected(chances);
                }
                let plans = self.mixes[own].plans.len();
                expected.clear();
                expected.resize(plans, 0.0);
                for (row, chance) in self.values[own].chunks(plans).zip(chances) {
                    for (sum, value) in expected.iter_mut().zip(row) {
                        *sum += chance * value;
                    }
                }
                self.mixes[own].learn(&expected, discount_at(step));
            }
        }
    }

    /// Solves it once for each of these sides, assuming that only its opponent makes mistakes. Otherwise a
    /// mix would be skewed, to make up for mistakes that the search never makes.
    pub fn solve_for(&mut self, sides: impl Iterator<Item = usize>, steps: usize) {
        let mut found = Vec::new();
        for side in sides {
            self.solve(steps, Some(side));
            found.push((side, self.mixes[side].strategy_sum.clone()));
        }
        for (side, strategy_sum) in found {
            self.mixes[side].strategy_sum = strategy_sum;
        }
    }
}

/// Makes each step count as the square of its number, so that the poor first mixes soon fade.
pub(super) fn discount_at(step: usize) -> f32 {
    let ratio = step as f32 / (step + 1) as f32;
    ratio * ratio
}
