//! The working resolver: iterative, on partial information.
//!
//! Each sweep decides what the bounds on the strengths allow, and so narrows them for the next.
//! When a sweep decides nothing, what is left hangs on a cycle, and a backup rule applies.

use super::battle::{Battle, Move};
use super::field::Field;
use super::strength::Decision;
use crate::{Province, Variant};

impl Battle {
    pub(super) fn resolve_iteratively(&mut self, variant: &Variant) {
        // Most convoys are not attacked, and knowing so lets most supports be decided at once.
        self.decide_paths(variant);
        self.add_supports();
        self.open_moves.refill(
            self.moves.iter().map(|&mover| (mover, self.field.decide_move(mover).is_open())),
        );

        self.sweep_until_stuck(variant);
        if !self.open_paths.is_empty() {
            self.apply_szykman_rule();
            self.sweep_until_stuck(variant);
        }
        if !self.field.dislodged_prevents {
            // Then a move may wait on whether two others swap.
            self.let_rings_move(|field, mover| {
                field.destination(mover.to.province()) == Some(mover.from())
            });
            self.sweep_until_stuck(variant);
        }
        self.let_rings_move(|_, _| true);
        debug_assert!(self.open_paths.is_empty() && self.open_supports.is_empty());
    }

    fn sweep_until_stuck(&mut self, variant: &Variant) {
        let mut open_before = usize::MAX;
        while (1..open_before).contains(&self.open_count()) {
            open_before = self.open_count();
            self.decide_paths(variant);
            self.open_supports.retain(|support| {
                let given = self.field.is_given(support);
                self.field.count_support(support, Decision::OPEN, given);
                given.is_open()
            });
            self.open_moves.retain(|mover| self.field.decide_move(mover).is_open());
        }
    }

    fn open_count(&self) -> usize {
        self.open_paths.len() + self.open_supports.len() + self.open_moves.len()
    }

    fn add_supports(&mut self) {
        let field = &mut self.field;
        self.open_supports.refill(self.supports.iter().map(|&support| {
            let given = field.is_given(support) & field.matches(support).into();
            field.count_support(support, Decision::NO, given);
            (support, given.is_open())
        }));
    }

    /// An army has a path while any of its routes holds (5.B.4), or in some books all (4.A.1).
    fn decide_paths(&mut self, variant: &Variant) {
        let (map, field, convoys) = (variant.map(), &mut self.field, &self.convoys);
        self.open_paths.retain(|army| {
            field[army].path = if variant.rulebook().one_broken_route_stops {
                let any_route = convoys.have_route(map, army, |_| true).into();
                convoys
                    .on_routes(map, army)
                    .fold(any_route, |path: Decision, fleet| path & field.convoys(fleet))
            } else {
                let certain = convoys.have_route(map, army, |fleet| field.convoys(fleet).is_yes());
                let possible =
                    certain || convoys.have_route(map, army, |fleet| !field.convoys(fleet).is_no());
                Decision::between(certain, possible)
            };
            field[army].path.is_open()
        });
    }

    /// The fleets on a paradox's cycle do not convoy (4.A.2).
    ///
    /// A path bears on one support at most, a support on one fleet, and a fleet on one path. So a
    /// path that is still open cannot merely hang from a cycle: it is on one, and so is its open
    /// fleet. A convoy whose *landing* waits on the paradox has had its path decided, and is left
    /// alone.
    #[cold]
    fn apply_szykman_rule(&mut self) {
        for convoy in self.convoys.iter() {
            if self.field[convoy.army].path.is_open() && self.field.convoys(convoy.fleet).is_open()
            {
                self.field[convoy.fleet].by_backup_rule = true;
            }
        }
    }

    /// Each move that is still open waits only for the next to leave, and no two of them have the
    /// same destination. So they form rings, which move; nothing else is left to decide (5.B.9).
    fn let_rings_move(&mut self, is_wanted: impl Fn(&Field, Move) -> bool) {
        self.open_moves.retain(|mover| {
            let is_wanted = is_wanted(&self.field, mover);
            if is_wanted {
                let site = &mut self.field[mover.from()];
                (site.leaves, site.by_backup_rule) = (Decision::YES, true);
            }
            !is_wanted
        });
    }
}

impl Field {
    /// A move must be stronger than the unit in its destination, and than every rival (5.B.1).
    #[inline(always)]
    fn decide_move(&mut self, mover: Move) -> Decision {
        let (from, to) = (mover.from(), mover.to.province());
        let attack = self.attack_strength(from, to);
        let mut succeeds = attack.exceeds(self.resistance(from, to));
        if self.has_rival(from, to) {
            if let Some(other) = self.duel(from) {
                succeeds = succeeds & attack.exceeds(self.defend_strength(other));
            }
            for rival in self.attackers(to) {
                succeeds = succeeds
                    & attack.exceeds(self.prevent_strength(rival, to).only_if(rival != from));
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
        let unless_stopped = Decision::from(!self[fleet].by_backup_rule);
        self.attackers(fleet)
            .fold(unless_stopped, |convoys, attacker| convoys & !self[attacker].leaves)
    }
}
