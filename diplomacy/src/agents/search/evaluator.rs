//! The values of one power's plans against samples of what the others might do.

use boardjudge_kernel::Seats;

use super::appraiser::Appraiser;
use super::gains::Gains;
use crate::{Combinations, Order, PlanJudge, Position, Power, Valuation, Variant};

pub(super) type Plan = Vec<Order>;

/// For each of some powers, equally many of its plans. Those with the same index are one sample.
pub(super) type Samples<'a> = [(Power, Vec<&'a Plan>)];

// Costs are counted in cells whose next position is made in lanes.
const COST_OF_VALUING: u64 = 28;
const COST_WITHOUT_LANES: u64 = 8;
const ESTIMATES_PER_CELL: u64 = 3;
/// Fewer estimates than this take no less time.
const FEWEST_ESTIMATES: usize = 256;
/// A cell takes a unit of work for every so many units and centres on the board.
const SIZE_PER_WORK: u64 = 16;
/// It takes as much again for every so many powers.
const POWERS_PER_SURCHARGE: u64 = 8;

const FITS: &str = "every rival has a plan in every sample";

pub(super) struct Evaluator {
    pub appraiser: Appraiser,
    judge: PlanJudge,
    position: Position,
    power: Power,
    rivals: Seats,
    /// How many next positions have been made, and how many have been estimated.
    judged: u64,
    estimated: u64,
}

impl Evaluator {
    pub fn new(variant: &Variant, valuation: Box<dyn Valuation + Send>) -> Evaluator {
        Evaluator {
            appraiser: Appraiser::new(variant, valuation),
            judge: PlanJudge::new(variant, variant.start()),
            position: variant.start().clone(),
            power: Power::new(0),
            rivals: Seats::NONE,
            judged: 0,
            estimated: 0,
        }
    }

    pub fn reset(&mut self, position: &Position) {
        self.position.clone_from(position);
        self.appraiser.reset(position);
        self.judged = 0;
        self.estimated = 0;
    }

    /// The work done since [`reset`](Self::reset). It is counted and not timed, in units of about 50 ns.
    pub fn work(&self) -> u64 {
        let variant = self.judge.variant();
        let size = (self.position.units().count() + variant.map().centres().len()) as u64;
        let judging = if self.judge.has_lanes() { 1 } else { COST_WITHOUT_LANES };
        let cells = self.appraiser.valued * COST_OF_VALUING
            + self.judged * judging
            + self.estimated / ESTIMATES_PER_CELL;
        let surcharge = 1 + variant.players().len() as u64 / POWERS_PER_SURCHARGE;
        cells * size * surcharge / SIZE_PER_WORK
    }

    /// Sets whose plans are to be compared, and what they are to meet.
    pub fn set_opponents(&mut self, power: Power, samples: &Samples) {
        self.judge.reset(&self.position);
        self.power = power;
        self.rivals = Seats::NONE;
        for (rival, plans) in samples.iter().filter(|(rival, _)| *rival != power) {
            self.rivals.insert(*rival);
            for plan in plans {
                self.judge.add(*rival, plan);
            }
        }
    }

    /// The power's values: a row for each plan, with a cell for each sample.
    pub fn values(&mut self, plans: &[Plan]) -> Vec<f32> {
        let pairs = self.set_plans(plans);
        let samples = self.rivals.lowest().map_or(1, |rival| self.judge.plan_count(rival));
        let mut cells = vec![0.0; plans.len() * samples];
        let appraise = |cell: usize, next: &Position| {
            let appraisal = self.appraiser.appraise(next);
            cells[cell] = self.appraiser.value(appraisal, self.power);
        };
        self.judge.visit_positions(pairs, appraise).expect(FITS);
        self.judged += cells.len() as u64;
        cells
    }

    /// The same cells, as the sums of the power's gains.
    pub fn estimates(&mut self, plans: &[Plan], gains: &Gains) -> Vec<f32> {
        let pairs = self.set_plans(plans);
        let variant = &self.judge.variant().clone();
        let cells = self.judge.estimates(pairs, |resolver, sums| {
            gains.sum(variant, &self.position, self.power, resolver, sums);
        });
        let cells = cells.expect(FITS);
        self.estimated += cells.len().max(FEWEST_ESTIMATES) as u64;
        cells
    }

    fn set_plans(&mut self, plans: &[Plan]) -> Combinations<'static> {
        self.judge.clear_plans(self.power);
        for plan in plans {
            self.judge.add(self.power, plan);
        }
        Combinations::Pairs { rows: self.power.into(), columns: self.rivals }
    }
}

/// The mean of each of so many rows.
pub(super) fn row_means(cells: &[f32], rows: usize) -> Vec<f32> {
    cells.chunks(cells.len() / rows).map(mean).collect()
}

pub(super) fn mean(numbers: &[f32]) -> f32 {
    numbers.iter().sum::<f32>() / numbers.len() as f32
}

/// The index of the first of the greatest.
pub(super) fn best(values: &[f32]) -> usize {
    (0..values.len()).fold(0, |best, index| if values[index] > values[best] { index } else { best })
}
