//! The orders that neutral powers give in every movement phase.

use super::super::Board;
use crate::{Order, Position, Variant};

/// Adds each standing order that is legal, whose unit has no order yet, and that helps no other
/// power's unit.
pub(super) fn add_to(orders: &mut Vec<Order>, variant: &Variant, position: &Position) {
    let board = Board::new(variant, position);
    for &(power, order) in variant.standing_orders() {
        if let Ok(order) = board.check_movement(variant, power, order)
            && variant.allows(position, power, order)
            && order.helped_province().is_none_or(|at| position.occupier(at) == Some(power))
            && orders.iter().all(|other| other.province() != order.province())
        {
            orders.push(order);
        }
    }
}
