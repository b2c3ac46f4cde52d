//! The movement phase.
//!
//! Validation enters the orders in a [`Battle`]. One of two resolvers then decides each move, support
//! and convoy, and what follows from those decisions is the same for both.

mod battle;
mod causes;
mod field;
mod iterative;
mod reference;
mod strength;

use boardjudge_kernel::Seats;

pub(super) use battle::Battle;
pub use reference::{TraceKind, TraceStep};

use super::Witness;
use crate::{Event, Map, Orders, Position, Variant};

/// How movement phases are decided. The two always agree, and the tests hold each to the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Resolver {
    /// Decides what it can on partial information, and never guesses. It is the fast one.
    #[default]
    Iterative,
    /// Kruijswijk's guess and check, as in chapter 5 of the DATC. It tells its reasoning in
    /// [`Event::Traced`].
    Reference,
}

pub(super) fn judge(
    variant: &Variant,
    position: &mut Position,
    orders: &Orders,
    battle: &mut Battle,
    witness: &mut Witness,
) {
    let map = variant.map();
    battle.choose_routes(variant, position);
    match variant.resolver() {
        Resolver::Iterative => battle.resolve_iteratively(map),
        Resolver::Reference => {
            reference::resolve(map, position, orders.orders(), &mut battle.field, witness)
        }
    }
    if witness.is_watching() {
        causes::report(map, position, orders.orders(), battle, witness);
    }
    carry_out(map, position, battle, witness);
}

fn carry_out(map: &Map, position: &mut Position, battle: &mut Battle, witness: &mut Witness) {
    let Battle { field, moves, open_moves: made, dislodged, .. } = battle;
    // Every unit that moves is lifted before any is put down.
    made.refill(moves.iter().map(|&mover| (mover, field[mover.from()].leaves.is_yes())));
    made.iter().for_each(|mover| position.lift(mover.from()));
    dislodged.clear();
    for &mover in made.iter() {
        dislodged.extend(
            position.occupant(mover.to.province()).map(|(power, unit)| (power, unit, mover)),
        );
        if let Some(power) = field[mover.from()].power {
            position.place(power, mover.unit.moved_to(mover.to));
        }
    }

    position.to_order = Seats::NONE;
    for &(power, unit, attacker) in dislodged.iter() {
        // The attacker's origin is closed, unless it came by sea (4.A.5).
        let origin = Some(attacker.from()).filter(|&from| !field[from].by_sea);
        let can_retreat = position.open_retreats(map, unit, |to| {
            Some(to.province()) != origin && !field.is_contested(to.province())
        });
        if can_retreat {
            position.place_dislodged(power, unit);
            position.to_order.insert(power);
        }
        witness.see(position, || Event::Dislodged {
            power,
            unit,
            cause: field.dislodgement(attacker, !can_retreat),
        });
    }

    if witness.is_watching() {
        for province in
            map.provinces().filter(|&p| !position.is_occupied(p) && field.is_contested(p))
        {
            witness.see(position, || Event::Standoff { province });
        }
    }
}
