//! Which plans meet, and how those meetings are dealt to lanes.

use boardjudge_kernel::Seats;

use super::book::PlanBook;
use crate::rules::{LANES, Lanes, WORD, WORDS};
use crate::{Order, Orders, Power};

/// The combinations of plans that are to be judged. A power that is not named gives no orders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combinations<'a> {
    /// Each plan of one side against each plan of the other, row by row. The powers of a side have
    /// equally many plans, and play those with the same number together.
    Pairs {
        /// The side whose plans are the rows.
        rows: Seats,
        /// The side whose plans are the columns. It may be empty, which makes one column.
        columns: Seats,
    },
    /// A list of combinations.
    List {
        /// The powers that give orders.
        powers: Seats,
        /// For one combination after another, the number of each of these powers' plans.
        plans: &'a [usize],
    },
}

/// Why [`Combinations`] do not fit the plans that have been added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says it")]
pub enum CombinationError {
    #[error("power {} is on both sides", .0.index())]
    OnBothSides(Power),
    #[error("powers {} and {} are on one side, and have different numbers of plans", .0.index(), .1.index())]
    UnevenSide(Power, Power),
    #[error("power {} has no plan {plan}", power.index())]
    NoSuchPlan { power: Power, plan: usize },
    #[error("{numbers} numbers do not make whole combinations for {powers} powers")]
    RaggedList { numbers: usize, powers: usize },
}

/// One side of a matrix.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    powers: Seats,
    plans: usize,
    /// How far apart the results of two successive plans are.
    stride: usize,
}

/// Combinations that fit the plans.
#[derive(Clone, Copy, Debug)]
pub(super) enum Layout<'a> {
    /// A block is a tile of the matrix. The side with fewer plans runs `across` each word.
    Matrix {
        across: Side,
        down: Side,
    },
    List {
        powers: Seats,
        plans: &'a [usize],
    },
}

impl<'a> Layout<'a> {
    pub fn of(book: &PlanBook, combinations: Combinations<'a>) -> Result<Self, CombinationError> {
        match combinations {
            Combinations::Pairs { rows, columns } => {
                if let Some(power) = (rows & columns).lowest() {
                    return Err(CombinationError::OnBothSides(power));
                }
                let columns = Side::of(book, columns, 1)?;
                let rows = Side::of(book, rows, columns.plans)?;
                Ok(if columns.plans <= rows.plans {
                    Layout::Matrix { across: columns, down: rows }
                } else {
                    Layout::Matrix { across: rows, down: columns }
                })
            }
            Combinations::List { powers, plans } => {
                if !plans.len().is_multiple_of(powers.len()) {
                    let numbers = plans.len();
                    return Err(CombinationError::RaggedList { numbers, powers: powers.len() });
                }
                let mut choices = powers.iter().cycle().zip(plans);
                match choices.find(|&(power, &plan)| plan >= book.count(power)) {
                    Some((power, &plan)) => Err(CombinationError::NoSuchPlan { power, plan }),
                    None => Ok(Layout::List { powers, plans }),
                }
            }
        }
    }

    /// How many combinations there are.
    pub fn len(self) -> usize {
        match self {
            Layout::Matrix { across, down } => across.plans * down.plans,
            Layout::List { powers, plans } => plans.len() / powers.len().max(1),
        }
    }

    pub fn blocks(self) -> usize {
        match self {
            Layout::Matrix { across, down } => {
                let width = across.tile_width();
                across.plans.div_ceil(width) * down.plans.div_ceil(LANES / width)
            }
            Layout::List { .. } => self.len().div_ceil(LANES),
        }
    }

    /// Makes `orders` those of one combination.
    pub fn write_orders(self, book: &PlanBook, cell: usize, orders: &mut Orders) {
        orders.clear();
        let mut submit = |power, plan| {
            let numbers = book.plan(power, plan).iter();
            orders.submit(power, numbers.map(|&number| book.orders[number as usize].1));
        };
        match self {
            Layout::Matrix { across, down } => {
                for side in [across, down] {
                    for power in side.powers.iter() {
                        submit(power, cell / side.stride % side.plans);
                    }
                }
            }
            Layout::List { powers, plans } => {
                for (power, &plan) in powers.iter().zip(&plans[cell * powers.len()..]) {
                    submit(power, plan);
                }
            }
        }
    }
}

impl Side {
    fn of(book: &PlanBook, powers: Seats, stride: usize) -> Result<Side, CombinationError> {
        let Some(first) = powers.lowest() else { return Ok(Side { powers, plans: 1, stride }) };
        let plans = book.count(first);
        match powers.iter().find(|&power| book.count(power) != plans) {
            Some(other) => Err(CombinationError::UnevenSide(first, other)),
            None if plans == 0 => Err(CombinationError::NoSuchPlan { power: first, plan: 0 }),
            None => Ok(Side { powers, plans, stride }),
        }
    }

    /// A power of two, so that a word holds whole rows of a tile.
    fn tile_width(self) -> usize {
        self.plans.next_power_of_two().min(WORD)
    }
}

/// Some lanes that follow each other, and the combinations that they hold.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub first_lane: usize,
    pub len: usize,
    pub first_cell: usize,
    pub stride: usize,
}

/// As many combinations as are judged side by side.
#[derive(Debug, Default)]
pub(super) struct Block {
    pub runs: Vec<Run>,
    /// By an order's number: the lanes in which it is given.
    ordered: Vec<Lanes>,
    /// By a plan's number: its lanes in the word that is being filled from a list.
    chosen: Vec<u32>,
}

impl Block {
    /// Each lane that is in use, and the combination that it holds.
    pub fn cells(&self) -> impl Iterator<Item = (usize, usize)> {
        self.runs.iter().flat_map(|run| {
            (0..run.len).map(|step| (run.first_lane + step, run.first_cell + step * run.stride))
        })
    }

    /// Each order but a hold that is given in some lanes, with those lanes. Lanes that are not in use may have
    /// any orders that fit together.
    pub fn orders<'a>(
        &'a self,
        book: &'a PlanBook,
    ) -> impl Iterator<Item = (Power, Order, &'a Lanes)> {
        let all = book.orders.iter().zip(&self.ordered);
        all.filter(|((_, order), lanes)| !matches!(order, Order::Hold { .. }) && lanes.any())
            .map(|(&(power, order), lanes)| (power, order, lanes))
    }

    pub fn fill(&mut self, book: &PlanBook, layout: Layout, block: usize) {
        self.runs.clear();
        self.ordered.clear();
        self.ordered.resize(book.orders.len(), Lanes::NONE);
        match layout {
            Layout::Matrix { across, down } => self.fill_tile(book, across, down, block),
            Layout::List { powers, plans } => {
                let first_cell = block * LANES;
                let len = LANES.min(layout.len() - first_cell);
                self.runs.push(Run { first_lane: 0, len, first_cell, stride: 1 });
                let plans = &plans[first_cell * powers.len()..][..len * powers.len()];
                for (word, plans) in plans.chunks(WORD * powers.len()).enumerate() {
                    self.fill_word(book, powers, plans, word);
                }
            }
        }
    }

    fn fill_tile(&mut self, book: &PlanBook, across: Side, down: Side, tile: usize) {
        let width = across.tile_width();
        let tiles_across = across.plans.div_ceil(width);
        let first_column = tile % tiles_across * width;
        let first_row = tile / tiles_across * (LANES / width);
        let columns = width.min(across.plans - first_column);
        let rows = (LANES / width).min(down.plans - first_row);
        let row_bits = u32::MAX >> (WORD - width);
        let column_bits = u32::MAX / row_bits;

        // A column has the same lanes in every word, so one word is filled and then copied.
        for power in across.powers.iter() {
            for column in 0..columns {
                for &number in book.plan(power, first_column + column) {
                    self.ordered[number as usize].0[0] |= column_bits << column;
                }
            }
        }
        for lanes in self.ordered.iter_mut().filter(|lanes| lanes.0[0] != 0) {
            *lanes = Lanes([lanes.0[0]; WORDS]);
        }

        for power in down.powers.iter() {
            for row in 0..rows {
                let lane = row * width;
                for &number in book.plan(power, first_row + row) {
                    self.ordered[number as usize].0[lane / WORD % WORDS] |=
                        row_bits << (lane % WORD);
                }
            }
        }
        self.runs.extend((0..rows).map(|row| Run {
            first_lane: row * width,
            len: columns,
            first_cell: (first_row + row) * down.stride + first_column * across.stride,
            stride: across.stride,
        }));
    }

    fn fill_word(&mut self, book: &PlanBook, powers: Seats, plans: &[usize], word: usize) {
        for (offset, power) in powers.iter().enumerate() {
            if self.chosen.len() < book.count(power) {
                self.chosen.resize(book.count(power), 0);
            }
            let choices = plans[offset..].iter().step_by(powers.len());
            for (bit, &plan) in choices.clone().enumerate() {
                self.chosen[plan] |= 1 << bit;
            }
            for &plan in choices {
                let bits = std::mem::take(&mut self.chosen[plan]);
                for &number in if bits == 0 { &[] } else { book.plan(power, plan) } {
                    self.ordered[number as usize].0[word] |= bits;
                }
            }
        }
    }
}
