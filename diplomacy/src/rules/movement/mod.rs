//! The movement phase.
//!
//! The orders are mustered into a [`Battle`]. One of two resolvers then decides each move, support
//! and convoy, and what follows from those decisions is the same for both.

mod battle;
mod causes;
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
    battle.muster(variant, position, orders.orders());
    match variant.resolver() {
        Resolver::Iterative => battle.resolve_iteratively(map),
        Resolver::Reference => reference::resolve(map, position, orders.orders(), battle, witness),
    }
    if witness.is_watching() {
        causes::report(map, position, orders.orders(), battle, witness);
    }
    carry_out(map, position, battle, witness);
}

fn carry_out(map: &Map, position: &mut Position, battle: &mut Battle, witness: &mut Witness) {
    // Every unit that moves is lifted before any is put down.
    battle.keep_successful_moves();
    battle.moves.iter().for_each(|mover| position.lift(mover.from()));
    battle.dislodged.clear();
    for &mover in battle.moves.iter() {
        if let Some((power, unit)) = position.occupant(mover.to.province()) {
            battle.dislodged.push((power, unit, mover));
        }
        position.place(mover.power, mover.unit.moved_to(mover.to));
    }

    position.to_order = Seats::NONE;
    for &(power, unit, attacker) in &battle.dislodged {
        // The attacker's origin is closed, unless it came by sea (4.A.5).
        let origin = Some(attacker.from()).filter(|&from| !battle.goes_by_sea(from));
        let can_retreat = position.open_retreats(map, unit, |to| {
            Some(to.province()) != origin && !battle.is_contested(to.province())
        });
        if can_retreat {
            position.place_dislodged(power, unit);
            position.to_order.insert(power);
        }
        witness.see(position, || Event::Dislodged {
            power,
            unit,
            cause: battle.dislodgement(attacker, !can_retreat),
        });
    }

    if witness.is_watching() {
        for province in
            map.provinces().filter(|&p| !position.is_occupied(p) && battle.is_contested(p))
        {
            witness.see(position, || Event::Standoff { province });
        }
    }
}
