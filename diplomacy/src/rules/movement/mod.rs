//! The movement phase.
//!
//! Validation enters the orders in a [`Battle`]. One of two resolvers then decides each move, support
//! and convoy, and what follows from those decisions is the same for both.

mod battle;
mod causes;
mod field;
mod iterative;
mod reference;
mod routes;
mod strength;

use std::mem;

use boardjudge_kernel::Seats;

pub(super) use battle::Battle;
pub use reference::{TraceKind, TraceStep};

use super::Witness;
use crate::board::Post;
use crate::position::marked;
use crate::rulebook::LandFallback;
use crate::{Event, Order, Orders, Position, Variant};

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
    loop {
        battle.take_the_field(position);
        battle.choose_routes(variant, position, orders.orders());
        match variant.resolver() {
            Resolver::Iterative => battle.resolve_iteratively(variant),
            Resolver::Reference => {
                reference::resolve(variant, position, orders.orders(), &mut battle.field, witness)
            }
        }
        // Where an army walks if its convoy fails, the phase is judged again with it walking.
        if variant.rulebook().land_fallback != LandFallback::Always
            || !battle.fall_back_to_land(variant, position)
        {
            break;
        }
        battle.start_again(orders.orders());
    }
    if witness.is_watching() {
        causes::report(map, position, orders.orders(), battle, witness);
    }
    carry_out(variant, position, battle, witness);
}

fn carry_out(
    variant: &Variant,
    position: &mut Position,
    battle: &mut Battle,
    witness: &mut Witness,
) {
    let map = variant.map();
    let Battle { field, moves, open_moves: made, dislodged, .. } = battle;
    // Every unit that moves is lifted before any is put down.
    made.refill(moves.iter().map(|&mover| (mover, field[mover.from()].leaves.is_yes())));
    let [occupiers, posts, _] = position.planes_mut();
    made.iter()
        .map(|mover| mover.from().index())
        .for_each(|from| (occupiers[from], posts[from]) = (0, 0));
    dislodged.refill(made.iter().map(|&mover| {
        let to = mover.to.province();
        let loser =
            Post(mem::replace(&mut posts[to.index()], mover.unit.moved_to(mover.to).post().0));
        occupiers[to.index()] = field.power(mover.from());
        ((loser.in_province(to), mover), loser.0 != 0)
    }));

    let retreat_phase = variant.phase_after(position.phase());
    position.to_order = Seats::NONE;
    for &(unit, attacker) in dislodged.iter() {
        let Some(power) = marked(field.power(unit.province())) else { continue };
        // The attacker's origin is closed, unless it came by sea (4.A.5).
        let origin = Some(attacker.from())
            .filter(|&from| !(field[from].by_sea && variant.rulebook().retreat_to_convoy_origin));
        let can_retreat = position.open_retreats(map, unit, |position, to| {
            let is_forbidden = || {
                variant
                    .forbidding_rule(position, retreat_phase, power, Order::Retreat { unit, to })
                    .is_some()
            };
            let may_be_contested =
                field.is_attacked(to.province()) & !position.is_occupied(to.province());
            (Some(to.province()) != origin)
                & !(may_be_contested && field.is_contested(to.province()))
                & !(variant.has_restrictions() && is_forbidden())
        });
        if can_retreat {
            position.place_dislodged(power, unit);
            position.to_order = position.to_order | (Seats::from(power) & variant.players());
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
