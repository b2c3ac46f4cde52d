//! The search itself. It keeps a few plans for each power, finds how to mix them, adds each power's
//! best response to the others' mixes, and repeats.

use boardjudge_kernel::{Rng, Seats};

use super::adjustments::Adjustments;
use super::forces::Forces;
use super::gains::Gains;
use super::mix::{Mix, memory_at, solve_matrix, with_slips};
use super::response::Choices;
use super::table::{Plan, Table, row_means};
use crate::{Greedy, PhaseKind, Position, Power, Variant};

/// The [work](Table::work) that one unit of effort buys for each power, for up to eight.
const WORK_PER_EFFORT: u64 = 2000;
/// How many obvious plans each power starts with and keeps.
const OBVIOUS_PLANS: usize = 3;
/// The search ends after so many rounds in a row that find no new plan.
const PATIENCE: u32 = 4;

/// One power's part in the search.
pub(super) struct Party {
    pub power: Power,
    pub mix: Mix,
    choices: Choices,
    /// The other powers whose units its own could meet.
    neighbours: Seats,
}

pub(super) struct Solver<'a> {
    table: &'a mut Table,
    pub parties: Vec<Party>,
    /// The indexes of the parties whose plans are searched for. The others keep their first.
    active: Vec<usize>,
    /// In a movement phase.
    gains: Option<Gains>,
    /// The steps of regret matching so far, among more than two powers.
    steps: usize,
}

impl<'a> Solver<'a> {
    /// Searches for the mixes of the `wanted` powers, and of as many others as bear on those.
    pub fn solve(
        variant: &Variant,
        position: &Position,
        wanted: Seats,
        effort: usize,
        table: &'a mut Table,
        rng: &mut Rng,
    ) -> Solver<'a> {
        table.reset(position);
        let mut solver = Solver::new(variant, position, wanted, table, rng);
        let budget = effort as u64 * WORK_PER_EFFORT * solver.active.len().min(8) as u64;
        let mut failures = 0;
        while !solver.active.is_empty() {
            solver.table.appraiser.make_room();
            let is_thorough = solver.table.work() > budget / 2 || failures > 0;
            failures = if solver.add_responses(is_thorough, rng) { 0 } else { failures + 1 };
            solver.update_mixes(rng);
            if failures == PATIENCE || solver.table.work() >= budget {
                break;
            }
        }
        solver.finish(wanted, effort, rng);
        solver
    }

    fn new(
        variant: &Variant,
        position: &Position,
        wanted: Seats,
        table: &'a mut Table,
        rng: &mut Rng,
    ) -> Solver<'a> {
        let is_movement = position.phase().kind() == PhaseKind::Movement;
        let mut parties = if is_movement {
            parties_to_move(variant, position)
        } else {
            let powers = position.powers_to_order();
            let party = |power: Power| Party {
                power,
                mix: Mix::default(),
                choices: Choices::Other(Adjustments::new(variant, position, power)),
                neighbours: powers - power.into(),
            };
            powers.iter().map(party).collect()
        };
        let wanted_parties = parties.iter().filter(|party| wanted.contains(party.power));
        let active = wanted_parties.fold(wanted, |all, party| all | party.neighbours);

        let mut gains = is_movement.then(|| Gains::new(variant));
        let mut greedy = Greedy::default();
        for Party { power, mix, choices, .. } in &mut parties {
            let (Choices::Movement(forces), Some(gains)) = (&*choices, &mut gains) else {
                mix.add(table.appraiser.plan_by_rule_of_thumb(position, *power));
                continue;
            };
            let is_active = active.contains(*power);
            for _ in 0..if is_active { OBVIOUS_PLANS } else { 1 } {
                let mut plan: Plan =
                    (0..forces.units.len()).map(|unit| forces.hold(unit)).collect();
                for &order in greedy.plan(variant, position, *power, rng) {
                    if let Some(unit) = order.province().and_then(|at| forces.unit_in[at]) {
                        plan[unit] = order;
                    }
                }
                forces.repair(&mut plan, rng);
                mix.add(plan);
            }
            if is_active {
                gains.add(variant, position, (*power, forces), &mut table.appraiser);
            }
        }
        let active = (0..parties.len()).filter(|&it| active.contains(parties[it].power)).collect();
        Solver { table, parties, active, gains, steps: 0 }
    }

    /// Returns whether any is new. A thorough response is checked against the true values too.
    fn add_responses(&mut self, is_thorough: bool, rng: &mut Rng) -> bool {
        let is_matrix = self.active.len() == 2;
        let mut has_new = false;
        for index in self.active.clone() {
            self.parties[index].mix.trim(OBVIOUS_PLANS, if is_matrix { 40 } else { 14 });
            let count = if is_matrix && !is_thorough { 2 } else { 1 };
            let plans: Vec<_> = (0..count).map(|_| self.respond(index, is_thorough, rng)).collect();
            for plan in plans {
                has_new |= self.parties[index].mix.add(plan);
            }
        }
        has_new
    }

    fn respond(&mut self, index: usize, is_thorough: bool, rng: &mut Rng) -> Plan {
        let Party { power, mix, choices, neighbours } = &self.parties[index];
        let mut plan = mix.draw(&with_slips(mix.probabilities()), 1, rng)[0].clone();
        let samples = sample(&self.parties, Mix::probabilities, 16, rng);
        if let Some(gains) = &self.gains {
            let mut nearby = samples.clone();
            nearby.retain(|(rival, _)| neighbours.contains(*rival));
            self.table.face(*power, &nearby);
            let batches = 2 + plan.len() / 2;
            plan = choices.climb(plan, (batches, 64), rng, |it| self.table.estimates(it, gains));
        }
        if is_thorough || self.gains.is_none() {
            let samples = if self.active.len() > 2 || self.gains.is_none() {
                sample(&self.parties, Mix::probabilities, 6, rng)
            } else {
                samples
            };
            self.table.face(*power, &samples);
            plan = choices.climb(plan, (3, 24), rng, |it| self.table.values(it));
        }
        plan
    }

    fn update_mixes(&mut self, rng: &mut Rng) {
        if let [first, second] = self.active[..] {
            return self.solve_for_two([first, second], 60);
        }
        for _ in 0..3 {
            for &index in &self.active {
                self.table
                    .face(self.parties[index].power, &sample(&self.parties, Mix::current, 3, rng));
                let mix = &mut self.parties[index].mix;
                let values = row_means(&self.table.values(&mix.plans), mix.plans.len());
                mix.learn(&values, memory_at(self.steps));
            }
            self.steps += 1;
        }
    }

    /// Fills the whole matrix of two parties' plans, and solves it in so many steps.
    fn solve_for_two(&mut self, pair: [usize; 2], steps: usize) {
        let [rows, columns] = pair.map(|index| &self.parties[index]);
        let height = rows.mix.plans.len();
        let width = columns.mix.plans.len();
        // The parties that are not searched for have one plan, which is repeated.
        let parties = self.parties.iter();
        let samples: Vec<_> = parties
            .map(|it| (it.power, it.mix.plans.iter().cycle().take(width).collect()))
            .collect();
        self.table.face(rows.power, &samples);
        let cells = self.table.appraisals(&rows.mix.plans);

        let value = |cell: usize, power| self.table.appraiser.value(cells[cell], power);
        let transposed = |cell: usize| cell % height * width + cell / height;
        let values: [Vec<_>; 2] = [
            (0..cells.len()).map(|cell| value(transposed(cell), rows.power)).collect(),
            (0..cells.len()).map(|cell| value(cell, columns.power)).collect(),
        ];
        let parties = self.parties.get_disjoint_mut(pair).expect("the two are different parties");
        solve_matrix(parties.map(|party| &mut party.mix), [&values[0], &values[1]], steps);
    }

    /// Takes the noise of the search out of the mixes.
    fn finish(&mut self, wanted: Seats, effort: usize, rng: &mut Rng) {
        if let [first, second] = self.active[..] {
            self.solve_for_two([first, second], 300);
        } else {
            for &index in &self.active {
                let power = self.parties[index].power;
                if wanted.contains(power) {
                    let count = (effort / 2).clamp(8, 256) / wanted.len().isqrt();
                    self.table
                        .face(power, &sample(&self.parties, Mix::probabilities, count.max(8), rng));
                    let mix = &mut self.parties[index].mix;
                    mix.drop_the_worse(&self.table.values(&mix.plans));
                }
            }
        }
        for party in &mut self.parties {
            party.mix.drop_the_unlikely();
        }
    }
}

/// So many samples of what each party might do, by one of its mixes and with its slips.
pub(super) fn sample<'a>(
    parties: &'a [Party],
    mix: fn(&Mix) -> Vec<f32>,
    count: usize,
    rng: &mut Rng,
) -> Vec<(Power, Vec<&'a Plan>)> {
    let draw =
        |party: &'a Party| (party.power, party.mix.draw(&with_slips(mix(&party.mix)), count, rng));
    parties.iter().map(draw).collect()
}

fn parties_to_move(variant: &Variant, position: &Position) -> Vec<Party> {
    let mut presence = vec![Seats::NONE; variant.map().len()];
    for (power, unit) in position.units() {
        presence[unit.province().index()].insert(power);
    }
    let powers = position.powers_to_order().iter();
    let forces: Vec<_> = powers.map(|it| (it, Forces::new(variant, position, it))).collect();
    for (power, forces) in &forces {
        for province in forces.range() {
            presence[province.index()].insert(*power);
        }
    }
    let party = |(power, mut forces): (Power, Forces)| {
        let others_in = |province: usize| presence[province] - power.into();
        for (province, is_contested) in forces.is_contested.iter_mut().enumerate() {
            *is_contested = !others_in(province).is_empty();
        }
        let neighbours = forces.range().fold(Seats::NONE, |all, it| all | others_in(it.index()));
        Party { power, mix: Mix::default(), choices: Choices::Movement(forces), neighbours }
    };
    forces.into_iter().map(party).collect()
}
