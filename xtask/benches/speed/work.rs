//! The code that is timed and counted, through the public API. The checks call the same code.

use std::hint::black_box;

use boardjudge_diplomacy::{Judge, Order, OrderGenerator, Orders, Position, Rng, Variant};

use crate::boards::Board;

pub const LAST_YEAR: u32 = 1910;

/// A judge and an order generator, with the memory that they write to.
pub struct Bench {
    variant: Variant,
    judge: Judge,
    generator: OrderGenerator,
    orders: Orders,
    listed: Vec<Order>,
    position: Position,
}

impl Bench {
    pub fn new(variant: &Variant) -> Bench {
        Bench {
            variant: variant.clone(),
            judge: Judge::new(variant),
            generator: OrderGenerator::new(variant),
            orders: Orders::new(),
            listed: Vec::new(),
            position: variant.start().clone(),
        }
    }

    /// A: copies a position, validates its typed orders, and judges the phase.
    pub fn resolve(&mut self, board: &Board) -> &Position {
        self.position.clone_from(&board.position);
        self.judge.play(&mut self.position, &board.orders, &mut ());
        black_box(&self.position)
    }

    /// B: every legal order of every unit, as a list. Nothing is kept from one position to the next.
    pub fn list(&mut self, board: &Board) -> &[Order] {
        let legal = self.generator.of(&board.position);
        self.listed.clear();
        for power in self.variant.powers() {
            for &province in legal.provinces(power) {
                legal.list_into(province, &mut self.listed);
            }
        }
        black_box(&self.listed)
    }

    /// A on each board. Returns the number of boards.
    pub fn resolve_all(&mut self, boards: &[Board]) -> usize {
        for board in boards {
            self.resolve(board);
        }
        boards.len()
    }

    /// B on each board. Returns the number of boards.
    pub fn list_all(&mut self, boards: &[Board]) -> usize {
        for board in boards {
            self.list(board);
        }
        boards.len()
    }

    /// C: random games to the end of the last year. Returns the phases in which somebody had an
    /// order, and the orders that were refused.
    pub fn playouts(&mut self, games: u64) -> (usize, usize) {
        let Bench { variant, judge, generator, orders, position, .. } = self;
        let mut phases = 0;
        let mut refused = 0;
        for mut rng in (0..games).map(Rng::seeded) {
            position.clone_from(variant.start());
            while position.phase().year() <= LAST_YEAR && position.winner().is_none() {
                orders.clear();
                generator.sample(position, position.powers_to_order(), &mut rng, orders);
                refused += judge.play(position, orders, &mut ()).refused().len();
                judge.skip_idle(position, &mut ());
                phases += 1;
            }
        }
        (phases, refused)
    }
}
