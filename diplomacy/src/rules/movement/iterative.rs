//! The default resolver: iterative, on partial information.
//!
//! Each sweep decides what the bounds on the strengths allow, and so narrows them for the next.
//! When a sweep decides nothing, what is left depends on a cycle, and a backup rule applies.

use super::orders::{Move, MovementOrders};
use super::strength::Decision;
use super::table::{ProvinceTable, Support};
use crate::{Order, Province, Variant};

impl MovementOrders {
    pub(super) fn resolve_iteratively<const IN_HALVES: bool>(&mut self, variant: &Variant) {
        // Most convoys are not attacked, and knowing so lets most supports be decided at once.
        self.decide_paths(variant);
        self.add_supports();
        self.open_moves.refill(
            self.moves
                .iter()
                .map(|&mover| (mover, self.table.decide_move::<IN_HALVES>(mover).is_open())),
        );

        self.sweep_until_stuck::<IN_HALVES>(variant);
        if !self.open_paths.is_empty() {
            self.apply_szykman_rule();
            self.sweep_until_stuck::<IN_HALVES>(variant);
        }
        if !self.table.dislodged_prevents {
            // Then a move may wait on whether two others swap.
            self.let_rings_move(|table, mover| {
                table.destination(mover.to.province()) == Some(mover.from())
            });
            self.sweep_until_stuck::<IN_HALVES>(variant);
        }
        self.let_rings_move(|_, _| true);
        debug_assert!(self.open_paths.is_empty() && self.open_supports.is_empty());
    }

    /// Nothing depends on a transform, so those are decided last. One succeeds if its unit's support
    /// to hold would be given, and the unit is not dislodged.
    #[cold]
    pub(super) fn decide_transforms(&mut self, orders: &[Order]) {
        self.transformed.clear();
        for &order in orders {
            if let Order::Transform { unit, into } = order
                && self.table.is_given(Support::to_hold(unit, unit)).is_yes()
                && self.table.victor(unit.province()).is_none()
            {
                self.transformed.push(into);
            }
        }
    }

    fn sweep_until_stuck<const IN_HALVES: bool>(&mut self, variant: &Variant) {
        let mut open_before = usize::MAX;
        while (1..open_before).contains(&self.open_count()) {
            open_before = self.open_count();
            self.decide_paths(variant);
            self.open_supports.retain(|support| {
                let given = self.table.is_given(support);
                self.table.count_support(support, Decision::OPEN, given);
                given.is_open()
            });
            self.open_moves.retain(|mover| self.table.decide_move::<IN_HALVES>(mover).is_open());
        }
    }

    fn open_count(&self) -> usize {
        self.open_paths.len() + self.open_supports.len() + self.open_moves.len()
    }

    #[inline(always)]
    fn add_supports(&mut self) {
        let table = &mut self.table;
        self.open_supports.refill(self.supports.iter().map(|&support| {
            let given = table.is_given(support) & table.matches(support).into();
            table.count_support(support, Decision::NO, given);
            (support, given.is_open())
        }));
    }

    /// An army has a path while any of its routes holds (5.B.4), or in some rulebooks all (4.A.1).
    fn decide_paths(&mut self, variant: &Variant) {
        let map = variant.map();
        let MovementOrders { table, convoys, .. } = self;
        self.open_paths.retain(|army| {
            table[army].path = if variant.rulebook().one_broken_route_stops {
                let mut path = Decision::from(convoys.have_route(map, army, |_| true));
                for fleet in convoys.on_routes(map, army) {
                    path = path & table.convoys(fleet);
                }
                path
            } else {
                let certain = convoys.have_route(map, army, |fleet| table.convoys(fleet).is_yes());
                let possible =
                    certain || convoys.have_route(map, army, |fleet| !table.convoys(fleet).is_no());
                Decision::between(certain, possible)
            };
            table[army].path.is_open()
        });
    }

    /// The fleets on a paradox's cycle do not convoy (4.A.2).
    ///
    /// A path affects at most one support, a support one fleet, and a fleet one path. So a path that
    /// is still open is itself on a cycle, and so is its open fleet. A convoy whose *landing* merely
    /// waits on the paradox has had its path decided, and is left alone.
    #[cold]
    fn apply_szykman_rule(&mut self) {
        for convoy in self.convoys.iter() {
            if self.table[convoy.army].path.is_open() && self.table.convoys(convoy.fleet).is_open()
            {
                self.table[convoy.fleet].by_backup_rule = true;
            }
        }
    }

    /// Each move that is still open waits only for the next to leave, and no two of them have the
    /// same destination. So they form rings, which move; nothing else is left to decide (5.B.9).
    fn let_rings_move(&mut self, is_wanted: impl Fn(&ProvinceTable, Move) -> bool) {
        self.open_moves.retain(|mover| {
            let is_wanted = is_wanted(&self.table, mover);
            if is_wanted {
                self.table[mover.from()].leaves = Decision::YES;
                self.table[mover.from()].by_backup_rule = true;
            }
            !is_wanted
        });
    }
}

impl ProvinceTable {
    /// A move must be stronger than the unit in its destination, and than every rival (5.B.1).
    #[inline(always)]
    fn decide_move<const IN_HALVES: bool>(&mut self, mover: Move) -> Decision {
        let from = mover.from();
        let to = mover.to.province();
        let modified = |unit, strength| self.modified::<IN_HALVES>(unit, strength);
        let attack = modified(from, self.attack_strength(from, to));
        let mut succeeds = attack.exceeds(self.resistance::<IN_HALVES>(from, to));
        if self.has_rival(from, to) {
            if let Some(other) = self.brannan_opponent(from) {
                succeeds = succeeds & attack.exceeds(modified(other, self.defend_strength(other)));
            }
            for rival in self.attackers(to) {
                let prevent = modified(rival, self.prevent_strength(rival, to));
                succeeds = succeeds & attack.exceeds(prevent.only_if(rival != from));
                if succeeds.is_no() {
                    break;
                }
            }
        }
        self[from].leaves = succeeds;
        succeeds
    }

    /// A fleet convoys unless it is dislodged (5.B.3), or stopped by the paradox rule.
    pub(super) fn convoys(&self, fleet: Province) -> Decision {
        let mut convoys = Decision::from(!self[fleet].by_backup_rule);
        for attacker in self.attackers(fleet) {
            convoys = convoys & !self[attacker].leaves;
        }
        convoys
    }
}
