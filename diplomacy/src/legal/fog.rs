//! A unit's orders in a movement phase under fog of war.
//!
//! There a support or a convoy is legal wherever the map allows it. The lists leave out those that
//! the power can see to be void, such as a support for a province that it sees empty.

use crate::board::{ByProvince, SeaSet};
use crate::rules::{Board, check, fog, transforms};
use crate::{Location, Order, Position, Power, Province, Unit, Variant};

/// What a power sees, and what may be where it does not.
pub(crate) struct Possibilities<'a> {
    variant: &'a Variant,
    power: Power,
    board: Board<'a>,
    in_sight: ByProvince<bool>,
    /// The seas in which a fleet is seen, and those that are not seen.
    fleets: SeaSet,
}

impl<'a> Possibilities<'a> {
    /// `seen` is the position as the power sees it.
    pub fn new(variant: &'a Variant, seen: &'a Position, power: Power) -> Self {
        let board = Board::new(variant, seen);
        let in_sight = variant.in_sight(seen, power.into());
        let mut fleets = board.fleets();
        for sea in board.map.seas().iter() {
            fleets.insert_if(sea, !in_sight[sea]);
        }
        Possibilities { variant, power, board, in_sight, fleets }
    }

    /// Adds a unit's legal orders that could have an effect. Each support is listed in one form.
    pub fn list(&self, unit: Unit, orders: &mut Vec<Order>) {
        let Possibilities { variant, power, board, .. } = *self;
        let map = board.map;
        let mut offer = |order| {
            if self.could_have_effect(order)
                && check(variant, board.position, power, order) == Ok(order)
            {
                orders.push(order);
            }
        };
        offer(Order::Hold { unit });
        for &to in map.destinations(unit) {
            offer(Order::Move { unit, to, via_convoy: false });
        }
        for &target in map.provinces_in_reach(unit) {
            if let Some(order) = fog::support(board, unit, target, None) {
                offer(order);
            }
            for from in map.provinces().filter(|&from| self.may_have_unit(from)) {
                for to in map.coasts(target).chain([target.into()]) {
                    // A coast that means nothing to the unit would give the plain support again.
                    if let Some(order) = fog::support(board, unit, from, Some(to))
                        && supported_destination(order) == Some(to)
                    {
                        offer(order);
                    }
                }
            }
        }
        let shores = || map.provinces().filter(|&province| map.is_shore(province));
        if !unit.is_fleet() {
            for to in shores() {
                offer(Order::Move { unit, to: to.into(), via_convoy: true });
            }
        } else if map.seas().contains(unit.province()) {
            for from in shores().filter(|&from| self.may_have_army(from)) {
                for to in shores() {
                    offer(Order::Convoy { unit, from, to });
                }
            }
        }
        orders.extend(transforms(variant, board.position, power, unit));
    }

    /// Whether there is a board that looks like this one, and on which the order would be legal
    /// without fog.
    pub fn could_have_effect(&self, order: Order) -> bool {
        let Possibilities { board, ref fleets, .. } = *self;
        let seas = board.map.seas();
        match order {
            Order::Move { unit, to, via_convoy: true } => {
                seas.link(unit.province(), to.province(), fleets)
            }
            Order::SupportHold { supported, .. } => self.may_have_unit(supported.province()),
            Order::SupportMove { unit, supported, to } => {
                let from = supported.province();
                let can_sail = || {
                    seas.link(from, to.province(), fleets)
                        && board.can_be_spared(unit, from, to.province(), fleets)
                };
                self.may_have_unit(from)
                    && (board.map.reach(supported, to.province()).any() || can_sail())
            }
            Order::Convoy { unit, from, to } => {
                self.may_have_army(from) && board.can_convoy(unit, from, to, fleets)
            }
            Order::Hold { .. }
            | Order::Move { .. }
            | Order::Transform { .. }
            | Order::Retreat { .. }
            | Order::Disband { .. }
            | Order::Build { .. }
            | Order::Waive => true,
        }
    }

    fn may_have_unit(&self, province: Province) -> bool {
        !self.in_sight[province] || self.board.position.is_occupied(province)
    }

    fn may_have_army(&self, province: Province) -> bool {
        !self.in_sight[province] || self.board.position.has_army(province)
    }
}

fn supported_destination(order: Order) -> Option<Location> {
    if let Order::SupportMove { to, .. } = order { Some(to) } else { None }
}
