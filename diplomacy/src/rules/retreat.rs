//! The retreat phase.

use super::Witness;
use super::validation::{Board, own};
use crate::{Event, Location, Order, Orders, Outcome, Position, Power, Province, Refusal, Unit};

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
        _ => Err(Refusal::WrongPhase),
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

pub(super) fn judge(position: &mut Position, orders: &Orders, witness: &mut Witness) {
    if !position.has_dislodged() {
        return;
    }
    if witness.is_watching() {
        report(position, orders, witness);
    }
    for (power, &order) in orders.iter() {
        if let Order::Retreat { unit, to } = order
            && rival(orders, unit, to).is_none()
        {
            position.place(power, unit.moved_to(to));
        }
    }
    position.clear_dislodged();
}

/// Another unit that retreats to the same province. All that do are disbanded.
fn rival(orders: &Orders, unit: Unit, to: Location) -> Option<Province> {
    let rivals = orders.orders().iter().filter_map(|order| match *order {
        Order::Retreat { unit: other, to: there }
            if other != unit && there.province() == to.province() =>
        {
            Some(other.province())
        }
        _ => None,
    });
    rivals.min()
}

fn report(position: &Position, orders: &Orders, witness: &mut Witness) {
    for (power, unit) in position.dislodged() {
        let given = orders.of(power).iter().copied().find(|order| order.unit() == Some(unit));
        let outcome = match given {
            Some(Order::Retreat { to, .. }) => rival(orders, unit, to)
                .map_or(Outcome::Retreated, |with| Outcome::Collided { with }),
            _ => Outcome::Disbanded,
        };
        let order = given.unwrap_or(Order::Disband { unit });
        witness.see(position, || Event::Judged {
            power,
            order,
            by_default: given.is_none(),
            outcome,
        });
    }
}
