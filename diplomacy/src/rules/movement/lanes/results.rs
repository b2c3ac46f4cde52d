//! What follows from the decided moves: dislodgements, retreats, and the position of one lane.

use boardjudge_kernel::Seats;

use super::super::super::{EventSink, begin_next_phase};
use super::{LaneMove, LaneResolver, Lanes};
use crate::{Order, Position, Power, Province, Unit, Variant};

impl LaneResolver {
    pub fn moves(&self) -> &[LaneMove] {
        &self.moves
    }

    pub(super) fn attackers(&self, province: Province) -> impl Iterator<Item = &LaneMove> {
        self.places[province].attackers.iter().map(|&mover| &self.moves[mover])
    }

    /// Each unit that is dislodged in some lanes, with those lanes.
    pub fn dislodged(&self, position: &Position) -> impl Iterator<Item = (Power, Unit, Lanes)> {
        self.attacked.iter().filter_map(|&province| {
            let (power, unit) = position.occupant(province)?;
            let entered = self.attackers(province).fold(Lanes::NONE, |all, it| all | it.succeeds);
            let lanes = entered & !self.places[province].leaves;
            lanes.any().then_some((power, unit, lanes))
        })
    }

    /// Where a unit that is dislodged `from` one province could retreat `to` its neighbour, if no
    /// restriction of the variant forbids it.
    pub fn open_retreat(
        &self,
        variant: &Variant,
        position: &Position,
        from: Province,
        to: Province,
    ) -> Lanes {
        let mut open = if position.is_occupied(to) { self.places[to].leaves } else { Lanes::ALL };
        for mover in self.attackers(to) {
            open &= !self.levels[mover.strength.start];
        }
        // The attacker's origin is closed, unless it came by sea (4.A.5).
        let sea_leaves_open = variant.rulebook().retreat_to_convoy_origin;
        for mover in self.attackers(from).filter(|mover| mover.unit.province() == to) {
            open &= !if sea_leaves_open { mover.succeeds & mover.by_land } else { mover.succeeds };
        }
        open
    }

    /// Makes `next` the position that follows in one lane. `made` has the moves that succeed there.
    pub fn carry_out(
        &self,
        variant: &Variant,
        position: &Position,
        (lane, made): (usize, &[u32]),
        next: &mut Position,
        spare: &mut Option<Position>,
    ) {
        let made = || made.iter().map(|&mover| &self.moves[mover as usize]);
        next.clone_from(position);
        next.to_order = Seats::NONE;
        for mover in made() {
            next.remove_unit(mover.unit.province());
        }
        let mut has_dislodged = false;
        for mover in made() {
            has_dislodged |= next.is_occupied(mover.to.province());
            next.place(mover.power, mover.unit.moved_to(mover.to));
        }

        let retreat_phase = variant.phase_after(position.phase());
        for from in made().map(|mover| mover.to.province()).filter(|_| has_dislodged) {
            let has_stayed = !self.places[from].leaves.contains(lane);
            let Some((power, unit)) = position.occupant(from).filter(|_| has_stayed) else {
                continue;
            };
            let can_retreat = next.open_retreats(variant.map(), unit, |next, to| {
                let is_forbidden = || {
                    let order = Order::Retreat { unit, to };
                    variant.forbidding_rule(next, retreat_phase, power, order).is_some()
                };
                !next.is_occupied(to.province())
                    && self.open_retreat(variant, position, from, to.province()).contains(lane)
                    && !(variant.has_restrictions() && is_forbidden())
            });
            if can_retreat {
                next.place_dislodged(power, unit);
                next.to_order = next.to_order | (Seats::from(power) & variant.players());
            }
        }
        begin_next_phase(variant, next, spare, &mut EventSink(None));
    }
}
