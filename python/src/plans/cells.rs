//! Which plans meet: all pairs of two sides, or a list. A *cell* is one such combination.

use anyhow::{Result, bail, ensure};
use boardjudge_diplomacy::{Combinations, Orders};
use boardjudge_kernel::Seats;
use pyo3::prelude::*;

use super::side::Side;
use super::{checked_len, copy_numbers};

const MAX_CELLS: usize = 1 << 24;

/// Rows of a plan's number for each side, end to end, as they come from Python.
#[derive(FromPyObject)]
pub struct List(#[pyo3(from_py_with = copy_numbers)] Vec<i64>);

pub struct Cells {
    pub sides: Vec<Side>,
    pub shape: Vec<usize>,
    /// Those of all sides.
    powers: Seats,
    /// For one cell after another, the number of each power's plan. `None` stands for all pairs.
    list: Option<Vec<usize>>,
}

impl Cells {
    pub fn new(sides: Vec<Side>, list: Option<List>) -> Result<Cells> {
        ensure!(!sides.is_empty(), "no side has plans");
        let shape = match &list {
            Some(List(numbers)) => vec![numbers.len() / sides.len()],
            None if sides.len() <= 2 => sides.iter().map(Side::len).collect(),
            None => bail!(
                "a matrix has two sides, and not {}; give `combinations`, or join powers in a tuple",
                sides.len()
            ),
        };
        let powers = sides.iter().flat_map(|side| side.powers.iter()).collect();
        let mut cells = Cells { sides, shape, powers, list: None };
        ensure!(
            cells.len() <= MAX_CELLS,
            "{} combinations are too many; one call judges at most {MAX_CELLS}",
            cells.len()
        );
        cells.list = list.map(|List(numbers)| cells.by_power(&numbers)).transpose()?;
        Ok(cells)
    }

    /// Checks a list that has a column for each side, and makes one with a column for each power.
    fn by_power(&self, numbers: &[i64]) -> Result<Vec<usize>> {
        let side_of = |power| self.sides.iter().position(|side| side.powers.contains(power));
        let columns: Vec<_> = self.powers.iter().filter_map(side_of).collect();
        let len = checked_len::<usize>("combinations", &[self.len(), columns.len()])?;
        let mut list = Vec::with_capacity(len);
        for (cell, row) in numbers.chunks(self.sides.len()).enumerate() {
            for &column in &columns {
                let side = &self.sides[column];
                match usize::try_from(row[column]) {
                    Ok(plan) if plan < side.len() => list.push(plan),
                    _ => bail!(
                        "combinations[{cell}, {column}] is {}, and the plans of {} go from 0 to {}",
                        row[column],
                        side.name,
                        side.len() - 1
                    ),
                }
            }
        }
        Ok(list)
    }

    pub fn len(&self) -> usize {
        self.shape.iter().product()
    }

    pub fn combinations(&self) -> Combinations<'_> {
        match &self.list {
            Some(plans) => Combinations::List { powers: self.powers, plans },
            None => {
                let rows = self.sides[0].powers;
                Combinations::Pairs { rows, columns: self.powers - rows }
            }
        }
    }

    /// The orders of one cell.
    pub fn orders(&self, cell: usize) -> Orders {
        let columns = self.sides.get(1).map_or(1, Side::len);
        let mut orders = Orders::new();
        for (offset, power) in self.powers.iter().enumerate() {
            let index = self.sides.iter().take_while(|side| !side.powers.contains(power)).count();
            let plan = match &self.list {
                Some(plans) => plans[cell * self.powers.len() + offset],
                None if index == 0 => cell / columns,
                None => cell % columns,
            };
            orders.submit(power, self.sides[index].orders_of(power, plan));
        }
        orders
    }
}
