//! A movement phase while it is judged: its orders by kind.

use super::field::{Field, Support};
use crate::board::{Pile, SeaSet};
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
            .filter(move |convoy| map.seas().need(convoy.fleet, army, convoy.to, &fleets))
            .map(|convoy| convoy.fleet)
    }

    /// Whether those of the army's fleets that pass the test make a whole route.
    pub fn have_route(&self, map: &Map, army: Province, counts: impl Fn(Province) -> bool) -> bool {
        let (mut fleets, mut destination) = (SeaSet::default(), None);
        for convoy in self.iter().filter(|convoy| convoy.army == army) {
            fleets.insert_if(convoy.fleet, counts(convoy.fleet));
            destination = Some(convoy.to);
        }
        destination.is_some_and(|to| map.seas().link(army, to, &fleets))
    }
}

/// The lists are sized for the map, and never grow.
#[derive(Debug)]
pub(crate) struct Battle {
    pub(super) field: Field,
    pub(super) moves: Pile<Move>,
    pub(super) convoys: Convoys,
    pub(super) supports: Pile<Support>,
    /// What a resolver has yet to decide.
    pub(super) open_moves: Pile<Move>,
    pub(super) open_supports: Pile<Support>,
    pub(super) open_paths: Pile<Province>,
    /// The armies that walk because their convoy failed at an earlier attempt.
    pub(super) walkers: Pile<Province>,
    pub(super) dislodged: Pile<(Unit, Move)>,
}

impl Battle {
    pub fn new(map: &Map) -> Battle {
        let (room, anywhere) = (map.len(), Province::new(0));
        let any_move = Move { unit: Unit::new(UnitKind::Army, anywhere), to: anywhere.into() };
        let any_support = Support { by: anywhere, of: anywhere, target: anywhere.into() };
        Battle {
            field: Field::new(),
            moves: Pile::new(any_move),
            convoys: Convoys(Vec::with_capacity(room)),
            supports: Pile::new(any_support),
            open_moves: Pile::new(any_move),
            open_supports: Pile::new(any_support),
            open_paths: Pile::new(anywhere),
            walkers: Pile::new(anywhere),
            dislodged: Pile::new((any_move.unit, any_move)),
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

    /// Enters a legal order. Validation calls this while it still knows the order's kind.
    #[inline(always)]
    pub fn enter(&mut self, order: Order) {
        match order {
            Order::Move { unit, to, via_convoy } => {
                self.moves.push(Move { unit, to });
                if via_convoy {
                    self.open_paths.push(unit.province());
                }
            }
            Order::Convoy { unit, from, to } => {
                self.convoys.0.push(Convoy { fleet: unit.province(), army: from, to })
            }
            _ => Support::from_order(order)
                .into_iter()
                .for_each(|support| self.supports.push(support)),
        }
    }

    #[inline(never)]
    pub fn enter_unusual(&mut self, order: Order) {
        self.enter(order);
    }

    /// Lays the units and their moves out on an empty field.
    pub(super) fn take_the_field(&mut self, position: &Position) {
        self.field.lay_out(position, self.moves.iter().map(|mover| (mover.from(), mover.to)));
    }

    /// Takes every decision back, for a second attempt at the same orders.
    pub(super) fn start_again(&mut self, orders: &[Order]) {
        self.clear_orders();
        orders.iter().for_each(|&order| self.enter_unusual(order));
    }
}
