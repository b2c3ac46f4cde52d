//! A variant's rules about strength, applied to the moves of one phase.
//!
//! Two of their effects depend on the result: a move that spares supports still cuts that of a unit
//! which it dislodges, and a rule may ask whether a convoying fleet is dislodged. The resolvers know
//! of neither. The phase is first judged as if no such unit were dislodged, and then again on what
//! came of that, until the two agree. If they never do, the moves that keep changing are in a paradox,
//! and fail.

use super::super::EventSink;
use super::orders::{Move, MovementOrders};
use super::strength::Decision;
use crate::variant::{Encounter, Modification};
use crate::{Event, Order, Position, Province, Variant};

#[derive(Debug, Default)]
pub(super) struct Modifications {
    /// What is applied to each move, in the sequence of the moves. It is empty at the first attempt.
    applied: Vec<Modification>,
    /// The attempts since the last paradox was found.
    attempts: usize,
    /// Each move whose modification has changed in those attempts, with the latest in which it did.
    changes: Vec<(Province, usize)>,
    in_paradox: Vec<Province>,
    /// Buffers for an [`Encounter`].
    fleets: Vec<Province>,
    lost_fleets: Vec<Province>,
}

impl Modifications {
    /// Forgets all attempts. The room that it makes spares later phases from allocating.
    pub fn clear(&mut self, provinces: usize) {
        self.applied.clear();
        self.applied.reserve(provinces);
        self.attempts = 0;
        self.changes.clear();
        self.changes.reserve(provinces);
        for list in [&mut self.in_paradox, &mut self.fleets, &mut self.lost_fleets] {
            list.clear();
            list.reserve(provinces);
        }
    }

    pub fn is_in_paradox(&self, from: Province) -> bool {
        self.in_paradox.contains(&from)
    }

    /// A chain of causes with no circle in it settles by one link in each attempt. Once round a
    /// circle, every move on it has changed within twice as many. So the moves that change after the
    /// first span, and by the end of the second, are those that never settle.
    fn find_paradox(&mut self) {
        let settled_by = self.changes.len() + 1;
        if self.attempts > 3 * settled_by {
            let unsettled = self.changes.drain(..).filter(|&(_, attempt)| attempt > settled_by);
            self.in_paradox.extend(unsettled.map(|(from, _)| from));
            self.attempts = 0;
        }
    }
}

impl MovementOrders {
    /// Enters the modifications in the table, once the routes are chosen.
    pub(super) fn apply_modifiers(&mut self, variant: &Variant, position: &Position) {
        self.table.changes.all_mut()[..variant.map().len()].fill(0);
        for index in 0..self.moves.len() {
            let mover = self.moves[index];
            if index == self.modifications.applied.len() {
                let first = self.modification(variant, position, mover);
                self.modifications.applied.push(first);
            }
            let Modification { halves, spares_support } = self.modifications.applied[index];
            self.table.changes[mover.from()] = halves;
            self.table[mover.from()].cuts_nothing |= spares_support;
        }
        for &from in &self.modifications.in_paradox {
            // It is stopped as a move is that lacks a permission.
            self.table.go_by_sea(from, Decision::NO);
            self.table[from].unpermitted = true;
            self.open_paths.retain(|army| army != from);
        }
    }

    /// Works the modifications out again from the result. Returns whether any has changed, so that
    /// the phase must be judged again.
    pub(super) fn revise_modifiers(&mut self, variant: &Variant, position: &Position) -> bool {
        let MovementOrders { table, convoys, modifications, .. } = self;
        let fleets = convoys.iter().map(|convoy| convoy.fleet);
        modifications.lost_fleets.clear();
        modifications.lost_fleets.extend(fleets.filter(|&fleet| table.victor(fleet).is_some()));
        modifications.attempts += 1;

        let mut has_changed = false;
        for index in 0..self.moves.len() {
            let mover = self.moves[index];
            let mut revised = self.modification(variant, position, mover);
            let dislodges_supporter = self.table[mover.from()].leaves.is_yes()
                && self.supports.iter().any(|support| support.by == mover.to.province());
            revised.spares_support &= !dislodges_supporter;
            let modifications = &mut self.modifications;
            if modifications.applied[index] != revised && !modifications.is_in_paradox(mover.from())
            {
                modifications.applied[index] = revised;
                has_changed = true;
                modifications.changes.retain(|&(from, _)| from != mover.from());
                modifications.changes.push((mover.from(), modifications.attempts));
            }
        }
        self.modifications.find_paradox();
        has_changed
    }

    /// Reports each rule that applied to a move that had a path.
    pub(super) fn report_modifiers(
        &mut self,
        variant: &Variant,
        position: &Position,
        events: &mut EventSink,
    ) {
        for (power, unit) in position.units() {
            let from = unit.province();
            let Some(&mover) = self.moves.iter().find(|mover| mover.from() == from) else {
                continue;
            };
            if self.table[from].path.is_yes() {
                let (order, encounter) = self.encounter(mover);
                for rule in variant.strength_rules_for(position, power, order, encounter) {
                    events.emit(position, || Event::Modified { power, unit, rule });
                }
            }
        }
    }

    fn modification(
        &mut self,
        variant: &Variant,
        position: &Position,
        mover: Move,
    ) -> Modification {
        let power = position.occupier(mover.from()).expect("a legal move has a unit");
        let (order, encounter) = self.encounter(mover);
        variant.modification(position, power, order, encounter)
    }

    /// A move as it is really made, by land or by sea, and how it stands among the other orders.
    fn encounter(&mut self, mover: Move) -> (Order, Encounter<'_>) {
        let from = mover.from();
        let Modifications { fleets, lost_fleets, .. } = &mut self.modifications;
        fleets.clear();
        fleets.extend(self.convoys.iter().filter(|it| it.army == from).map(|convoy| convoy.fleet));
        let is_head_to_head = self.table.is_head_to_head(from, mover.to.province());
        let order =
            Order::Move { unit: mover.unit, to: mover.to, via_convoy: self.table[from].by_sea };
        (order, Encounter { is_head_to_head, fleets, lost_fleets })
    }
}
