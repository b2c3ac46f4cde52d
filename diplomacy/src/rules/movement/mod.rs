//! The movement phase.
//!
//! Validation sorts the orders into [`MovementOrders`]. One of two resolvers then decides each move,
//! support and convoy, and what follows from those decisions is the same for both.

mod causes;
mod iterative;
pub(super) mod lanes;
mod modifiers;
mod orders;
mod reference;
mod routes;
mod standing;
mod strength;
mod table;

use std::mem;

use boardjudge_kernel::Seats;

pub(super) use orders::MovementOrders;

use super::EventSink;
use crate::board::UnitByte;
use crate::position::power_from_byte;
use crate::rulebook::LandFallback;
use crate::variant::Resolver;
use crate::{Event, Order, Orders, Position, Variant};

pub(super) fn judge(
    variant: &Variant,
    position: &mut Position,
    orders: &Orders,
    movement: &mut MovementOrders,
    events: &mut EventSink,
) {
    if variant.has_modifiers() || !variant.standing_orders().is_empty() {
        judge_with_special_rules(variant, position, orders.orders(), movement, events);
    } else {
        decide::<false>(variant, position, orders.orders(), movement, events);
        if events.is_observed() {
            causes::report(variant.map(), position, orders.orders(), &[], movement, events);
        }
    }
    carry_out(variant, position, movement, events);
}

/// Decides and reports the orders of a variant with standing orders, or with rules about strength.
#[cold]
fn judge_with_special_rules(
    variant: &Variant,
    position: &Position,
    given: &[Order],
    movement: &mut MovementOrders,
    events: &mut EventSink,
) {
    let map = variant.map();
    let mut orders = mem::take(&mut movement.with_standing_orders);
    orders.clear();
    orders.reserve(map.len());
    orders.extend(given);
    standing::add_to(&mut orders, variant, position);
    movement.start_again(&orders);
    movement.modifications.clear(map.len());
    decide::<true>(variant, position, &orders, movement, events);
    if events.is_observed() {
        movement.report_modifiers(variant, position, events);
        causes::report(map, position, &orders, &orders[given.len()..], movement, events);
    }
    movement.with_standing_orders = orders;
}

/// Decides every move, support and convoy. Only `IN_HALVES` do the rules about strength apply.
#[inline]
fn decide<const IN_HALVES: bool>(
    variant: &Variant,
    position: &Position,
    orders: &[Order],
    movement: &mut MovementOrders,
    events: &mut EventSink,
) {
    loop {
        movement.fill_table(position);
        movement.choose_routes(variant, position, orders);
        if IN_HALVES {
            movement.apply_modifiers(variant, position);
        }
        match variant.resolver() {
            Resolver::Iterative => {
                movement.resolve_iteratively::<IN_HALVES>(variant);
                if variant.has_transforms() {
                    movement.decide_transforms(orders);
                }
            }
            Resolver::Reference => reference::resolve(variant, position, orders, movement, events),
        }
        if IN_HALVES && movement.revise_modifiers(variant, position) {
            movement.start_again(orders);
        } else if variant.rulebook().land_fallback == LandFallback::Always
            && movement.fall_back_to_land(variant, position)
        {
            // Under a rulebook in which an army walks if its convoy fails, the phase is judged again.
            movement.start_again(orders);
            if IN_HALVES {
                movement.modifications.clear(variant.map().len());
            }
        } else {
            break;
        }
    }
}

fn carry_out(
    variant: &Variant,
    position: &mut Position,
    movement: &mut MovementOrders,
    events: &mut EventSink,
) {
    let map = variant.map();
    let MovementOrders { table, moves, open_moves: made, dislodged, transformed, .. } = movement;
    // Every unit that moves is lifted before any is put down.
    made.refill(moves.iter().map(|&mover| (mover, table[mover.from()].leaves.is_yes())));
    let [occupiers, unit_bytes, _] = position.planes_mut();
    for mover in made.iter() {
        occupiers[mover.from().index()] = 0;
        unit_bytes[mover.from().index()] = 0;
    }
    dislodged.refill(made.iter().map(|&mover| {
        let to = mover.to.province();
        let arrival = mover.unit.moved_to(mover.to).byte();
        let loser = UnitByte(mem::replace(&mut unit_bytes[to.index()], arrival.0));
        occupiers[to.index()] = table.power(mover.from());
        ((loser.in_province(to), mover), loser.0 != 0)
    }));
    for &unit in transformed.iter() {
        unit_bytes[unit.province().index()] = unit.byte().0;
    }

    let retreat_phase = variant.phase_after(position.phase());
    position.to_order = Seats::NONE;
    for &(unit, attacker) in dislodged.iter() {
        let Some(power) = power_from_byte(table.power(unit.province())) else { continue };
        // The attacker's origin is closed, unless it came by sea (4.A.5).
        let is_origin_open =
            table[attacker.from()].by_sea && variant.rulebook().retreat_to_convoy_origin;
        let origin = if is_origin_open { None } else { Some(attacker.from()) };
        let can_retreat = position.open_retreats(map, unit, |position, to| {
            let is_forbidden = || {
                let order = Order::Retreat { unit, to };
                variant.forbidding_rule(position, retreat_phase, power, order).is_some()
            };
            let may_be_contested =
                table.is_attacked(to.province()) & !position.is_occupied(to.province());
            (Some(to.province()) != origin)
                & !(may_be_contested && table.is_contested(to.province()))
                & !(variant.has_restrictions() && is_forbidden())
        });
        // Under fog a unit that left at once would tell its neighbours of provinces that they do not see.
        let stays = can_retreat || variant.has_fog();
        if stays {
            position.place_dislodged(power, unit);
            position.to_order = position.to_order | (Seats::from(power) & variant.players());
        }
        events.emit(position, || Event::Dislodged {
            power,
            unit,
            cause: table.dislodgement(attacker, !stays),
        });
    }

    if events.is_observed() {
        for province in map.provinces() {
            if !position.is_occupied(province) && table.is_contested(province) {
                events.emit(position, || Event::Standoff { province });
            }
        }
    }
}
