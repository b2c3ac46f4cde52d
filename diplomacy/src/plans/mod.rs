//! Judging many combinations of a few plans on one position.

mod book;
mod combinations;
mod weights;

pub use self::book::RefusedOrder;
pub use self::combinations::{CombinationError, Combinations};
pub(crate) use self::weights::LaneSums;
pub use self::weights::Weights;

use self::book::PlanBook;
use self::combinations::{Block, Layout};
use crate::board::set_bits;
use crate::rules::{LANES, LaneResolver, Lanes, WORD};
use crate::{Judge, Order, Orders, PhaseKind, Position, Power, Variant};

/// Judges many combinations of plans on one position. A *plan* is one power's orders for the phase.
///
/// Each plan is validated once, and the combinations are resolved side by side, a thousand at a time.
/// The results are exactly those of [`Judge::play`], to which it leaves paradoxes, unusual rules,
/// retreats and adjustments. Keep one for many positions, since it reuses its memory.
///
/// ```
/// use boardjudge_diplomacy::{Combinations, PlanJudge, Unit, Variant};
///
/// let variant = Variant::classical();
/// let map = variant.map();
/// let [france, germany] = ["France", "Germany"].map(|name| variant.power(name).unwrap());
/// let mut judge = PlanJudge::new(&variant, variant.start());
/// for (power, plan) in [
///     (france, ["A PAR - BUR", "A MAR - SPA"]),
///     (france, ["A PAR - BUR", "A MAR S A PAR - BUR"]),
///     (germany, ["A MUN - BUR", "A BER - KIE"]),
///     (germany, ["A MUN - RUH", "A BER - MUN"]),
/// ] {
///     judge.add(power, &plan.map(|order| map.parse_order(order).unwrap()));
/// }
/// let pairs = Combinations::Pairs { rows: france.into(), columns: germany.into() };
///
/// let burgundy = map.province("BUR").unwrap();
/// let takes_burgundy = |power, unit: Unit| f32::from(power == france && unit.province() == burgundy);
/// assert_eq!(judge.sums(pairs, &takes_burgundy)?, [0.0, 1.0, 1.0, 1.0]);
/// assert_eq!(judge.positions(pairs)?[0].occupant(burgundy), None);
/// # Ok::<(), boardjudge_diplomacy::CombinationError>(())
/// ```
#[derive(Debug)]
pub struct PlanJudge {
    position: Position,
    book: PlanBook,
    block: Block,
    resolver: Box<LaneResolver>,
    sums: Box<LaneSums>,
    /// For each lane of one word, the moves that succeed in it.
    successes: Vec<Vec<u32>>,
    one_by_one: OneByOne,
}

/// What it takes to get the next position of one combination.
#[derive(Debug)]
struct OneByOne {
    judge: Judge,
    orders: Orders,
    next: Position,
    spare: Option<Position>,
}

impl OneByOne {
    fn play(
        &mut self,
        position: &Position,
        book: &PlanBook,
        layout: Layout,
        cell: usize,
    ) -> &Position {
        layout.write_orders(book, cell, &mut self.orders);
        self.next.clone_from(position);
        self.judge.play(&mut self.next, &self.orders, &mut ());
        &self.next
    }
}

impl PlanJudge {
    /// A judge at a position, with no plans yet.
    pub fn new(variant: &Variant, position: &Position) -> PlanJudge {
        PlanJudge {
            position: position.clone(),
            book: PlanBook::new(variant),
            block: Block::default(),
            resolver: Box::new(LaneResolver::new(variant.map())),
            sums: Box::new(LaneSums([0.0; LANES])),
            successes: vec![Vec::new(); WORD],
            one_by_one: OneByOne {
                judge: Judge::new(variant),
                orders: Orders::new(),
                next: position.clone(),
                spare: None,
            },
        }
    }

    /// The variant that it judges by.
    pub fn variant(&self) -> &Variant {
        self.one_by_one.judge.rules()
    }

    /// The position that the plans are for.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Goes to another position of the same variant, and forgets all plans.
    pub fn reset(&mut self, position: &Position) {
        self.position.clone_from(position);
        self.book.clear();
    }

    /// Validates a plan and returns its number. Each power's plans are numbered from zero.
    ///
    /// # Panics
    ///
    /// If the variant has no such power.
    pub fn add(&mut self, power: Power, plan: &[Order]) -> usize {
        self.book.add(&mut self.one_by_one.judge, &self.position, power, plan);
        self.book.count(power) - 1
    }

    /// How many plans a power has.
    pub fn plan_count(&self, power: Power) -> usize {
        self.book.count(power)
    }

    /// Forgets one power's plans.
    ///
    /// # Panics
    ///
    /// If the variant has no such power.
    pub fn clear_plans(&mut self, power: Power) {
        self.book.clear_plans(power);
    }

    /// The illegal orders among the plans.
    pub fn refused(&self) -> &[RefusedOrder] {
        &self.book.refused
    }

    /// The next position after each combination.
    ///
    /// # Errors
    ///
    /// If the combinations do not fit the plans that have been added.
    pub fn positions(
        &mut self,
        combinations: Combinations,
    ) -> Result<Vec<Position>, CombinationError> {
        let mut positions =
            vec![self.position.clone(); Layout::of(&self.book, combinations)?.len()];
        self.visit_positions(combinations, |cell, next| positions[cell].clone_from(next))?;
        Ok(positions)
    }

    /// Calls `visit` with the index of each combination and its next position, in no fixed sequence.
    ///
    /// # Errors
    ///
    /// If the combinations do not fit the plans that have been added.
    pub fn visit_positions(
        &mut self,
        combinations: Combinations,
        mut visit: impl FnMut(usize, &Position),
    ) -> Result<(), CombinationError> {
        let layout = Layout::of(&self.book, combinations)?;
        if !self.uses_lanes(layout) {
            for cell in 0..layout.len() {
                visit(cell, self.one_by_one.play(&self.position, &self.book, layout, cell));
            }
            return Ok(());
        }
        for block in 0..layout.blocks() {
            self.resolve(layout, block);
            self.visit_lanes(layout, &Lanes::ALL, &mut visit);
        }
        Ok(())
    }

    /// The [weighted sum](Weights::sum) over the next position after each combination. This is
    /// several times as fast as making the positions.
    ///
    /// # Errors
    ///
    /// If the combinations do not fit the plans that have been added.
    pub fn sums(
        &mut self,
        combinations: Combinations,
        weights: &(impl Weights + ?Sized),
    ) -> Result<Vec<f32>, CombinationError> {
        let layout = Layout::of(&self.book, combinations)?;
        let variant = &self.variant().clone();
        let mut sums = vec![0.0; layout.len()];
        if !self.uses_lanes(layout) {
            self.visit_positions(combinations, |cell, next| {
                sums[cell] = weights.sum(variant, next);
            })?;
            return Ok(sums);
        }
        let unchanged = weights.sum(variant, &self.position);
        for block in 0..layout.blocks() {
            self.resolve(layout, block);
            self.sums.0.fill(unchanged);
            let unsure = self.sums.add_changes(variant, &self.position, &self.resolver, weights);
            self.copy_sums(&mut sums);
            let unsure = unsure | *self.resolver.undecided();
            if unsure.any() {
                self.visit_lanes(layout, &unsure, &mut |cell, next| {
                    sums[cell] = weights.sum(variant, next);
                });
            }
        }
        Ok(sums)
    }

    /// For a movement phase: sums that `add` makes from the decided moves. They are only estimates,
    /// because no lane is left to the ordinary judge.
    pub(crate) fn estimates(
        &mut self,
        combinations: Combinations,
        add: impl Fn(&LaneResolver, &mut LaneSums),
    ) -> Result<Vec<f32>, CombinationError> {
        let layout = Layout::of(&self.book, combinations)?;
        let mut sums = vec![0.0; layout.len()];
        for block in 0..layout.blocks() {
            self.resolve(layout, block);
            self.sums.0.fill(0.0);
            add(&self.resolver, &mut self.sums);
            self.copy_sums(&mut sums);
        }
        Ok(sums)
    }

    fn uses_lanes(&self, layout: Layout) -> bool {
        /// A block costs about as much as judging this many combinations one by one.
        const FEWEST: usize = 8;
        self.has_lanes() && layout.len() >= FEWEST
    }

    /// Whether this position's combinations can be resolved side by side.
    pub(crate) fn has_lanes(&self) -> bool {
        self.position.phase().kind() == PhaseKind::Movement
            && LaneResolver::can_resolve(self.variant())
    }

    fn resolve(&mut self, layout: Layout, block: usize) {
        self.block.fill(&self.book, layout, block);
        let orders = self.block.orders(&self.book);
        self.resolver.resolve(self.one_by_one.judge.rules(), &self.position, orders);
    }

    fn copy_sums(&self, sums: &mut [f32]) {
        for run in &self.block.runs {
            let lanes = &self.sums.0[run.first_lane..][..run.len];
            if run.stride == 1 {
                sums[run.first_cell..][..run.len].copy_from_slice(lanes);
            } else {
                for (step, &sum) in lanes.iter().enumerate() {
                    sums[run.first_cell + step * run.stride] = sum;
                }
            }
        }
    }

    /// Visits the next positions of the `wanted` lanes of the block that has just been resolved.
    fn visit_lanes(
        &mut self,
        layout: Layout,
        wanted: &Lanes,
        visit: &mut dyn FnMut(usize, &Position),
    ) {
        let PlanJudge { position, book, block, resolver, successes, one_by_one, .. } = self;
        let mut listed_word = None;
        for (lane, cell) in block.cells().filter(|&(lane, _)| wanted.contains(lane)) {
            if resolver.undecided().contains(lane) {
                visit(cell, one_by_one.play(position, book, layout, cell));
                continue;
            }
            let word = lane / WORD;
            if listed_word.replace(word) != Some(word) {
                for moves in successes.iter_mut() {
                    moves.clear();
                }
                for (index, mover) in resolver.moves().iter().enumerate() {
                    for bit in set_bits((mover.succeeds.0[word] & wanted.0[word]).into()) {
                        successes[bit].push(index as u32);
                    }
                }
            }
            let OneByOne { judge, next, spare, .. } = one_by_one;
            resolver.carry_out(
                judge.rules(),
                position,
                (lane, &successes[lane % WORD]),
                next,
                spare,
            );
            visit(cell, next);
        }
    }
}
