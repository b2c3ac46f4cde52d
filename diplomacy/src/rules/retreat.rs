//! The retreat phase.

use super::EventSink;
use super::validation::{Board, own};
use crate::board::ProvinceSet;
use crate::variant::Encounter;
use crate::{
    Event, Location, Order, Orders, Outcome, Position, Power, Province, Refusal, Unit, Variant,
};

pub(super) fn check(board: Board, power: Power, order: Order) -> Result<Order, Refusal> {
    let position = board.position;
    let dislodged = |unit: Unit| match own(power, position.dislodged_from(unit.province())) {
        Err(_) if position.occupier(unit.province()) == Some(power) => Err(Refusal::NotDislodged),
        found => found,
    };
    match order {
        Order::Disband { unit } => Ok(Order::Disband { unit: dislodged(unit)? }),
        // Many judges write a retreat as a move.
        Order::Retreat { unit, to } | Order::Move { unit, to, .. } => {
            let unit = dislodged(unit)?;
            let to = open_retreat(board, unit, to)?;
            Ok(Order::Retreat { unit, to })
        }
        Order::Hold { .. }
        | Order::SupportHold { .. }
        | Order::SupportMove { .. }
        | Order::Convoy { .. }
        | Order::Transform { .. }
        | Order::Build { .. }
        | Order::Waive => Err(Refusal::WrongPhase),
    }
}

fn open_retreat(board: Board, unit: Unit, to: Location) -> Result<Location, Refusal> {
    let step = board.step(unit, to);
    let is_open =
        board.position.retreats(board.map, unit).any(|open| open.province() == to.province());
    match step {
        Err(Refusal::OutOfReach) => step,
        _ if board.position.is_occupied(to.province()) => Err(Refusal::Occupied),
        _ if !is_open => Err(Refusal::RetreatClosed),
        // A position that was set up by hand may leave one coast open and not the other.
        Ok(to) if board.position.retreats(board.map, unit).all(|open| open != to) => {
            Err(Refusal::RetreatClosed)
        }
        _ => step,
    }
}

pub(super) fn judge(
    variant: &Variant,
    position: &mut Position,
    orders: &Orders,
    arrives: &mut ProvinceSet,
    events: &mut EventSink,
) {
    if !position.has_dislodged() {
        return;
    }
    if events.is_observed() {
        report(variant, position, orders, events);
    }
    // The rules about strength look at the board as it was before any retreat.
    arrives.clear();
    for &order in orders.orders() {
        if let Order::Retreat { unit, to } = order
            && rival(variant, position, orders, unit, to).is_none()
        {
            arrives.insert(unit.province());
        }
    }
    for (power, &order) in orders.iter() {
        if let Order::Retreat { unit, to } = order
            && arrives.contains(unit.province())
        {
            position.place(power, unit.moved_to(to));
        }
    }
    position.clear_dislodged();
}

/// Another unit that retreats to the same province and is no weaker, so that this one is disbanded.
fn rival(
    variant: &Variant,
    position: &Position,
    orders: &Orders,
    unit: Unit,
    to: Location,
) -> Option<Province> {
    let mut first: Option<Province> = None;
    for &order in orders.orders() {
        if let Order::Retreat { unit: other, to: there } = order
            && other != unit
            && there.province() == to.province()
            && strength(variant, position, other, there) >= strength(variant, position, unit, to)
            && first.is_none_or(|first| other.province() < first)
        {
            first = Some(other.province());
        }
    }
    first
}

/// The strength of a retreat, in halves. All are alike, unless a rule of the variant says otherwise.
#[cold]
fn strength(variant: &Variant, position: &Position, unit: Unit, to: Location) -> i16 {
    let (power, _) = position.dislodged_from(unit.province()).expect("a legal retreat has a unit");
    let order = Order::Retreat { unit, to };
    (2 + variant.modification(position, power, order, Encounter::default()).halves).max(1)
}

fn report(variant: &Variant, position: &Position, orders: &Orders, events: &mut EventSink) {
    for (power, unit) in position.dislodged() {
        let given = orders.of(power).iter().copied().find(|order| order.unit() == Some(unit));
        let order = given.unwrap_or(Order::Disband { unit });
        let outcome = match order {
            Order::Retreat { to, .. } => match rival(variant, position, orders, unit, to) {
                Some(with) => Outcome::Collided { with },
                None => Outcome::Retreated,
            },
            Order::Disband { .. } => Outcome::Disbanded,
            Order::Hold { .. }
            | Order::Move { .. }
            | Order::SupportHold { .. }
            | Order::SupportMove { .. }
            | Order::Convoy { .. }
            | Order::Transform { .. }
            | Order::Build { .. }
            | Order::Waive => continue,
        };
        if let Order::Retreat { .. } = order {
            for rule in variant.strength_rules_for(position, power, order, Encounter::default()) {
                events.emit(position, || Event::Modified { power, unit, rule });
            }
        }
        let by_default = given.is_none();
        events.emit(position, || Event::Judged { power, order, by_default, outcome });
    }
}
