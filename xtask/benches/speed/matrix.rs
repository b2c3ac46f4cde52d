//! Workload G: on each real position, 32 plans of one side against 32 of the other.

use std::hint::black_box;

use anyhow::{Result, ensure};
use boardjudge_diplomacy::{
    Combinations, Judge, Order, OrderGenerator, Orders, PlanJudge, Position, Power, Province, Rng,
    Seats, Unit, Variant, Weights,
};

use crate::boards::Board;
use crate::harness::{Harness, Row};

const PLANS: usize = 32;
pub const CELLS: usize = PLANS * PLANS;

pub struct Matrix {
    position: Position,
    /// The rows' plans and the columns'.
    sides: [Vec<Orders>; 2],
}

/// The powers are dealt alternately to the two sides.
fn side(variant: &Variant, side: usize) -> Seats {
    variant.powers().skip(side).step_by(2).collect()
}

/// A side's first plan is the recorded one. In the others a unit keeps its recorded order seven times
/// in ten, and otherwise takes a random legal one, half the time from its moves alone.
pub fn matrices(variant: &Variant, boards: &[Board]) -> Vec<Matrix> {
    let mut generator = OrderGenerator::new(variant);
    let mut rng = Rng::seeded(7);
    let matrix = |Board { position, orders, .. }: &Board| {
        let legal = generator.of(position);
        let mut plan = |powers: Seats, is_recorded: bool| {
            let mut plan = Orders::new();
            for (power, unit) in position.units().filter(|&(power, _)| powers.contains(power)) {
                let order = if is_recorded || rng.below(10) < 7 {
                    let is_its =
                        |order: &&Order| order.unit().map(Unit::province) == Some(unit.province());
                    orders.of(power).iter().find(is_its).copied()
                } else {
                    let mut choices = legal.list(unit.province());
                    if rng.below(2) == 0 {
                        choices.retain(|order| matches!(order, Order::Move { .. }));
                    }
                    rng.pick(choices.into_iter())
                };
                plan.submit(power, order);
            }
            plan
        };
        let sides = [0, 1].map(|index| {
            (0..PLANS).map(|number| plan(side(variant, index), number == 0)).collect()
        });
        Matrix { position: position.clone(), sides }
    };
    boards.iter().map(matrix).collect()
}

/// A weight for each power in each province. They are whole numbers, so that sums are exact.
struct Table {
    provinces: usize,
    weights: Vec<f32>,
}

impl Table {
    fn get(&self, power: Power, province: Province) -> f32 {
        self.weights[power.index() * self.provinces + province.index()]
    }
}

impl Weights for Table {
    fn unit(&self, power: Power, unit: Unit) -> f32 {
        self.get(power, unit.province())
    }

    fn dislodged(&self, power: Power, unit: Unit) -> f32 {
        self.get(power, unit.province()) / 2.0
    }

    fn centre(&self, power: Power, centre: Province) -> f32 {
        self.get(power, centre) * 2.0
    }
}

pub struct MatrixBench {
    judge: PlanJudge,
    weights: Table,
}

impl MatrixBench {
    pub fn new(variant: &Variant) -> MatrixBench {
        let mut rng = Rng::seeded(8);
        let provinces = variant.map().provinces().len();
        let weights = (0..provinces * variant.powers().len()).map(|_| rng.below(10_000) as f32);
        MatrixBench {
            judge: PlanJudge::new(variant, variant.start()),
            weights: Table { provinces, weights: weights.collect() },
        }
    }

    /// Goes to the matrix's position, and validates its plans.
    fn enter(&mut self, matrix: &Matrix) -> Combinations<'static> {
        self.judge.reset(&matrix.position);
        let [rows, columns] = [0, 1].map(|index| side(self.judge.variant(), index));
        for (powers, plans) in [rows, columns].into_iter().zip(&matrix.sides) {
            for power in powers.iter() {
                for plan in plans {
                    self.judge.add(power, plan.of(power));
                }
            }
        }
        Combinations::Pairs { rows, columns }
    }

    /// G: from the position and the typed plans to each cell's sum.
    fn sums(&mut self, matrix: &Matrix) -> Vec<f32> {
        let pairs = self.enter(matrix);
        self.judge.sums(pairs, &self.weights).expect("each power has as many plans")
    }

    /// G on each matrix. Returns the number of cells.
    pub fn sum_all(&mut self, matrices: &[Matrix]) -> usize {
        for matrix in matrices {
            black_box(self.sums(matrix));
        }
        matrices.len() * CELLS
    }
}

/// Each cell's orders, row by row.
fn cells(matrix: &Matrix) -> impl Iterator<Item = Orders> {
    let [rows, columns] = &matrix.sides;
    rows.iter().flat_map(move |row| {
        let both = move |column| row.iter().chain(Orders::iter(column));
        columns
            .iter()
            .map(move |column| both(column).map(|(power, &order)| (power, order)).collect())
    })
}

pub fn time(harness: &mut Harness, variant: &Variant, boards: &[Board]) -> Result<[Row; 2]> {
    let matrices = &matrices(variant, boards);
    let mut bench = MatrixBench::new(variant);
    let mut judge = Judge::new(variant);
    let mut next = variant.start().clone();
    let cells: Vec<Vec<_>> = matrices.iter().map(|matrix| cells(matrix).collect()).collect();
    for (index, (matrix, cells)) in matrices.iter().zip(&cells).enumerate() {
        let sums = bench.sums(matrix);
        let pairs = bench.enter(matrix);
        let positions = bench.judge.positions(pairs)?;
        for (cell, orders) in cells.iter().enumerate() {
            next.clone_from(&matrix.position);
            judge.play(&mut next, orders, &mut ());
            ensure!(
                positions[cell] == next && sums[cell] == bench.weights.sum(variant, &next),
                "G: cell {cell} of position {index} is not the ordinary judge's"
            );
        }
    }

    // The baseline is given each cell's orders ready made, and sums nothing.
    let count = matrices.len() * CELLS;
    let one_by_one = harness.time("G, one by one", count, || {
        for (matrix, cells) in matrices.iter().zip(&cells) {
            for orders in cells {
                next.clone_from(&matrix.position);
                judge.play(&mut next, orders, &mut ());
                black_box(&next);
            }
        }
    })?;
    let sums = harness.time("G, sums", count, || _ = bench.sum_all(matrices))?;
    let positions = harness.time("G, positions", count, || {
        for matrix in matrices {
            let pairs = bench.enter(matrix);
            _ = bench.judge.visit_positions(pairs, |_, next| _ = black_box(next));
        }
    })?;
    let check = format!("{count} of {count} cells match the ordinary judge");
    Ok([
        Row::faster("G, a cell's sum", sums, "Judge::play", one_by_one, check.clone())
            .at_least(8.0, 25.0),
        Row::faster("G, its position", positions, "Judge::play", one_by_one, check),
    ])
}
