//! Which orders to transform are legal. The movement phase decides which of them succeed.

use super::validation::own;
use crate::{Order, Position, Power, Refusal, Unit, Variant};

pub(super) fn check(
    variant: &Variant,
    position: &Position,
    power: Power,
    named: Unit,
    into: Unit,
) -> Result<Order, Refusal> {
    if !variant.has_transforms() {
        return Err(Refusal::NoTransforms);
    }
    let unit = own(power, position.occupant(named.province()))?;
    let map = variant.map();
    let others = map.possible_units(unit.province()).filter(|other| other.kind() != unit.kind());
    if into.province() != unit.province() {
        return Err(Refusal::OutOfReach);
    } else if into.kind() == unit.kind() {
        return Err(Refusal::SameKind);
    }
    let first = others.clone().next().ok_or(Refusal::WrongTerrain)?;
    if !variant.may_transform(position, power, unit) {
        Err(Refusal::CannotTransform)
    } else if map.admits(into) {
        Ok(Order::Transform { unit, into })
    } else if others.count() == 1 {
        // A coast means nothing to an army (4.B.6), and a fleet's only one is supplied (4.B.2).
        Ok(Order::Transform { unit, into: first })
    } else {
        Err(Refusal::CoastMissing)
    }
}

/// A unit's legal orders to transform: none, one, or one for each coast.
pub(crate) fn transforms(
    variant: &Variant,
    position: &Position,
    power: Power,
    unit: Unit,
) -> impl Iterator<Item = Order> + Clone {
    let may_transform = variant.may_transform(position, power, unit);
    let units = variant.map().possible_units(unit.province());
    units
        .filter(move |into| may_transform && into.kind() != unit.kind())
        .map(move |into| Order::Transform { unit, into })
        .filter(move |&order| variant.allows(position, power, order))
}
