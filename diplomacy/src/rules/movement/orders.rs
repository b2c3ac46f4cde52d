//! The orders of a movement phase, by kind.

use super::modifiers::Modifications;
use super::table::{ProvinceTable, Support};
use crate::board::{FixedList, SeaSet};
use crate::{Location, Map, Order, Position, Province, Unit, UnitKind};

#[derive(Clone, Copy, Debug)]
#[repr(align(4))]
pub(super) struct Move {
    pub unit: Unit,
    pub to: Location,
}

impl Move {
    pub fn from(self) -> Province {
        self.unit.province()
    }
}

/// The convoy orders.
#[derive(Debug)]
pub(super) struct Convoys(pub Vec<Convoy>);

#[derive(Clone, Copy, Debug)]
pub(super) struct Convoy {
    pub fleet: Province,
    pub army: Province,
    pub to: Province,
}

impl Convoys {
    pub fn iter(&self) -> impl Iterator<Item = Convoy> {
        self.0.iter().copied()
    }

    /// The army's fleets that lie on one of its ordered routes.
    pub fn on_routes(&self, map: &Map, army: Province) -> impl Iterator<Item = Province> {
        let own = move || self.iter().filter(move |convoy| convoy.army == army);
        let fleets: SeaSet = own().map(|convoy| convoy.fleet).collect();
        own()
            .filter(move |convoy| map.seas().needs_fleet(convoy.fleet, army, convoy.to, &fleets))
            .map(|convoy| convoy.fleet)
    }

    /// Whether those of the army's fleets that pass the test make a whole route.
    pub fn have_route(&self, map: &Map, army: Province, counts: impl Fn(Province) -> bool) -> bool {
        let mut fleets = SeaSet::default();
        let mut destination = None;
        for convoy in self.iter().filter(|convoy| convoy.army == army) {
            fleets.insert_if(convoy.fleet, counts(convoy.fleet));
            destination = Some(convoy.to);
        }
        destination.is_some_and(|to| map.seas().link(army, to, &fleets))
    }
}

/// The orders and what has been decided about them. The lists never grow, so nothing allocates.
#[derive(Debug)]
pub(crate) struct MovementOrders {
    pub(super) table: ProvinceTable,
    pub(super) moves: FixedList<Move>,
    pub(super) convoys: Convoys,
    pub(super) supports: FixedList<Support>,
    /// What a resolver has yet to decide.
    pub(super) open_moves: FixedList<Move>,
    pub(super) open_supports: FixedList<Support>,
    /// The armies that go by sea, and whose path is undecided.
    pub(super) open_paths: FixedList<Province>,
    /// The armies that walk because their convoy failed at an earlier attempt.
    pub(super) walkers: FixedList<Province>,
    /// Each dislodged unit, with the move that dislodged it.
    pub(super) dislodged: FixedList<(Unit, Move)>,
    /// The new units of the transforms that succeed.
    pub(super) transformed: Vec<Unit>,
    pub(super) modifications: Modifications,
    /// The orders that were given and then the standing ones, in a variant that has those.
    pub(super) with_standing_orders: Vec<Order>,
}

impl MovementOrders {
    pub fn new(map: &Map) -> MovementOrders {
        let anywhere = Province::new(0);
        let any_move = Move { unit: Unit::new(UnitKind::Army, anywhere), to: anywhere.into() };
        let any_support = Support { by: anywhere, of: anywhere, target: anywhere.into() };
        MovementOrders {
            table: ProvinceTable::new(),
            moves: FixedList::new(any_move),
            convoys: Convoys(Vec::with_capacity(map.len())),
            supports: FixedList::new(any_support),
            open_moves: FixedList::new(any_move),
            open_supports: FixedList::new(any_support),
            open_paths: FixedList::new(anywhere),
            walkers: FixedList::new(anywhere),
            dislodged: FixedList::new((any_move.unit, any_move)),
            modifications: Modifications::default(),
            with_standing_orders: Vec::new(),
            transformed: Vec::with_capacity(map.len()),
        }
    }

    pub fn clear(&mut self) {
        self.walkers.clear();
        self.clear_orders();
    }

    fn clear_orders(&mut self) {
        self.moves.clear();
        self.supports.clear();
        self.convoys.0.clear();
        self.open_paths.clear();
    }

    /// Adds a legal order. It is inlined into validation, which has just matched on the order.
    #[inline(always)]
    pub fn add(&mut self, order: Order) {
        match order {
            Order::Move { unit, to, via_convoy } => {
                self.moves.push(Move { unit, to });
                if via_convoy {
                    self.open_paths.push(unit.province());
                }
            }
            Order::Convoy { unit, from, to } => {
                self.convoys.0.push(Convoy { fleet: unit.province(), army: from, to });
            }
            Order::SupportHold { unit, supported } => {
                self.supports.push(Support::to_hold(unit, supported));
            }
            Order::SupportMove { unit, supported, to } => {
                self.supports.push(Support::new(unit, supported, to));
            }
            Order::Hold { .. }
            | Order::Transform { .. }
            | Order::Retreat { .. }
            | Order::Disband { .. }
            | Order::Build { .. }
            | Order::Waive => {}
        }
    }

    /// [`add`](Self::add) for slow paths, where it is not worth inlining.
    #[inline(never)]
    pub fn add_out_of_line(&mut self, order: Order) {
        self.add(order);
    }

    /// Resets the table, and enters the units and their moves in it.
    pub(super) fn fill_table(&mut self, position: &Position) {
        self.table.reset(position, self.moves.iter().map(|mover| (mover.from(), mover.to)));
    }

    /// Takes every decision back, for a second attempt at the same orders.
    pub(super) fn start_again(&mut self, orders: &[Order]) {
        self.clear_orders();
        for &order in orders {
            self.add_out_of_line(order);
        }
    }
}
