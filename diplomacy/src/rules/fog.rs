//! Which orders are legal under fog of war. A verdict must tell a power nothing that it cannot see.
//!
//! So every order is checked on the position as its power sees it. Supports, convoys and moves by
//! convoy are legal wherever the map allows them, whatever stands there now.

use std::borrow::Cow;

use super::adjustment;
use super::validation::{Board, check_unrestricted, own};
use crate::board::SeaSet;
use crate::rulebook::LandFallback;
use crate::{Location, Map, Order, PhaseKind, Position, Power, Province, Refusal, Unit, Variant};

/// A position as a power sees it. It is copied only if there is something to hide.
pub(crate) fn as_seen<'a>(
    variant: &Variant,
    position: &'a Position,
    power: Option<Power>,
) -> Cow<'a, Position> {
    match power {
        Some(power) if variant.has_fog() && position.viewers() != Some(power.into()) => {
            Cow::Owned(variant.seen_by(position, power))
        }
        _ => Cow::Borrowed(position),
    }
}

/// The verdict on an order if it were the power's only one.
#[cold]
pub(super) fn check(
    variant: &Variant,
    position: &Position,
    power: Power,
    order: Order,
) -> Result<Order, Refusal> {
    let seen = as_seen(variant, position, Some(power));
    let order = check_unrestricted(variant, &seen, power, order)?;
    if !variant.allows(&seen, power, order) {
        Err(Refusal::Forbidden)
    } else if position.phase().kind() == PhaseKind::Adjustment {
        // A variant may have a build site that is out of sight, and that must be vacant all the same.
        adjustment::check(variant, position, power, order)
    } else {
        Ok(order)
    }
}

/// The verdict on an order of a movement phase that could depend on what is unseen. For any other
/// it is `None`, and the usual rules apply.
#[cold]
pub(super) fn check_movement(
    board: Board,
    power: Power,
    order: Order,
) -> Option<Result<Order, Refusal>> {
    let is_army_move = |unit: Unit| board.position.has_army(unit.province());
    let unit = |unit: Unit| own(power, board.position.occupant(unit.province()));
    Some(match order {
        Order::Move { unit: army, to, via_convoy } if is_army_move(army) => {
            unit(army).and_then(|army| check_army_move(board, army, to.province(), via_convoy))
        }
        Order::SupportHold { unit: supporter, supported } => {
            unit(supporter).and_then(|unit| check_support(board, unit, supported, None))
        }
        Order::SupportMove { unit: supporter, supported, to } => {
            unit(supporter).and_then(|unit| check_support(board, unit, supported, Some(to)))
        }
        Order::Convoy { unit: fleet, from, to } => {
            unit(fleet).and_then(|fleet| check_convoy(board, fleet, from, to))
        }
        Order::Hold { .. }
        | Order::Move { .. }
        | Order::Transform { .. }
        | Order::Retreat { .. }
        | Order::Disband { .. }
        | Order::Build { .. }
        | Order::Waive => return None,
    })
}

fn all_seas(map: &Map) -> SeaSet {
    map.seas().iter().collect()
}

fn check_army_move(
    board: Board,
    unit: Unit,
    to: Province,
    via_convoy: bool,
) -> Result<Order, Refusal> {
    let map = board.map;
    let can_walk = map.reach(unit, to).any();
    if (via_convoy || !can_walk) && map.seas().link(unit.province(), to, &all_seas(map)) {
        Ok(Order::Move { unit, to: to.into(), via_convoy: true })
    } else if !can_walk {
        Err(Refusal::OutOfReach)
    } else if via_convoy && board.rulebook.land_fallback == LandFallback::Never {
        Err(Refusal::NoConvoyRoute)
    } else {
        Ok(Order::Move { unit, to: to.into(), via_convoy: false })
    }
}

/// `to` is where the supported unit moves, or `None` for a support to hold.
fn check_support(
    board: Board,
    unit: Unit,
    named: Unit,
    to: Option<Location>,
) -> Result<Order, Refusal> {
    let from = named.province();
    if from == unit.province() {
        return Err(Refusal::SupportsItself);
    }
    if !board.map.reach(unit, to.map_or(from, Location::province)).any() {
        return Err(Refusal::OutOfReach);
    }
    // The unit is taken to be as it is named, unless it is seen or that cannot be.
    let as_named = board.map.admits(named) && !board.position.is_occupied(from);
    let order = as_named.then(|| support_of(board, unit, named, to)).flatten();
    order.or_else(|| support(board, unit, from, to)).ok_or(Refusal::SupportedMoveImpossible)
}

/// The support for whatever is in `from`. That is the unit which is seen there, or else the first
/// that could make the move, with one that needs no convoy before one that does.
pub(crate) fn support(
    board: Board,
    unit: Unit,
    from: Province,
    to: Option<Location>,
) -> Option<Order> {
    if let Some((_, seen)) = board.position.occupant(from) {
        return support_of(board, unit, seen, to);
    }
    let possible = board.map.possible_units(from);
    let steps_there = |&supported: &Unit| {
        to.is_some_and(|to| {
            let reach = board.map.reach(supported, to.province());
            if to.is_coast() { reach.includes(to) } else { reach.any() }
        })
    };
    let mut candidates = possible.clone().filter(steps_there).chain(possible);
    candidates.find_map(|supported| support_of(board, unit, supported, to))
}

/// The support for this very unit, if it could make the move on some board.
fn support_of(board: Board, unit: Unit, supported: Unit, to: Option<Location>) -> Option<Order> {
    let Some(to) = to else { return Some(Order::SupportHold { unit, supported }) };
    let Board { map, rulebook, .. } = board;
    let from = supported.province();
    let reach = map.reach(supported, to.province());
    if reach.includes(to) {
        return Some(Order::SupportMove { unit, supported, to });
    }
    let is_possible = if supported.is_fleet() {
        reach.any() && !(to.is_coast() && rulebook.support_coast_matters)
    } else {
        let can_sail = || {
            map.seas().link(from, to.province(), &all_seas(map))
                && board.can_be_spared(unit, from, to.province(), &all_seas(map))
        };
        (rulebook.ignore_army_coast || !to.is_coast()) && (reach.any() || can_sail())
    };
    is_possible.then_some(Order::SupportMove { unit, supported, to: to.province().into() })
}

fn check_convoy(board: Board, unit: Unit, from: Province, to: Province) -> Result<Order, Refusal> {
    let seas = board.map.seas();
    let fleets = all_seas(board.map);
    if !(unit.is_fleet() && seas.contains(unit.province())) {
        Err(Refusal::CannotConvoy)
    } else if from != unit.province() && board.can_convoy(unit, from, to, &fleets) {
        Ok(Order::Convoy { unit, from, to })
    } else if seas.link(from, to, &fleets) {
        Err(Refusal::NeedlessConvoy)
    } else {
        Err(Refusal::NoConvoyRoute)
    }
}
