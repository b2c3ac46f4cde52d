//! The working resolver: iterative, on partial information.
//!
//! Each sweep decides what the bounds on the strengths allow, and so narrows them for the next.
//! When a sweep decides nothing, what is left hangs on a cycle, and a backup rule applies.

use std::mem;

use super::battle::{Battle, Support};
use super::strength::Decision;
use crate::{Map, Province};

impl Battle {
    pub(super) fn resolve_iteratively(&mut self, map: &Map) {
        self.sweep_until_stuck(map);
        if !self.open_paths.is_empty() {
            self.apply_szykman_rule();
            self.sweep_until_stuck(map);
        }
        if !self.open_moves.is_empty() {
            self.let_rings_move();
        }
        debug_assert!(self.open_paths.is_empty() && self.open_supports.is_empty());
        // Fleets that no path waited on still need their decision.
        self.decide_convoys();
    }

    fn sweep_until_stuck(&mut self, map: &Map) {
        loop {
            let open = self.open_count();
            if !self.open_paths.is_empty() {
                self.decide_convoys();
                self.decide_paths(map);
            }
            self.decide_supports();
            self.decide_moves();
            if self.open_count() == open || self.open_count() == 0 {
                return;
            }
        }
    }

    fn open_count(&self) -> usize {
        self.open_paths.len() + self.open_supports.len() + self.open_moves.len()
    }

    /// A fleet convoys unless it is dislodged (5.B.3).
    fn decide_convoys(&mut self) {
        for index in 0..self.convoys.len() {
            let fleet = self.convoys[index].fleet;
            if self.sites[fleet].decision.is_open() {
                let attacks =
                    || self.attackers(fleet).map(|attacker| self.sites[attacker].decision);
                let survives = Decision::between(
                    attacks().all(Decision::is_no),
                    !attacks().any(Decision::is_yes),
                );
                self.sites[fleet].decision = survives;
            }
        }
    }

    /// An army has a path while any route holds (5.B.4).
    fn decide_paths(&mut self, map: &Map) {
        let mut open = mem::take(&mut self.open_paths);
        open.retain(|&army| {
            let certain = self.has_route(map, army, |fleet| self.sites[fleet].decision.is_yes());
            let possible =
                certain || self.has_route(map, army, |fleet| !self.sites[fleet].decision.is_no());
            self.sites[army].path = Decision::between(certain, possible);
            self.sites[army].path.is_open()
        });
        self.open_paths = open;
    }

    fn decide_supports(&mut self) {
        let mut open = mem::take(&mut self.open_supports);
        open.retain(|&support| {
            let given = self.is_given(support);
            self.settle_support(support, given);
            given.is_open()
        });
        self.open_supports = open;
    }

    /// Any foreign attack with a path cuts a support, but one from the province that it is aimed
    /// at only by dislodging the supporter (5.B.2).
    #[inline]
    fn is_given(&self, support: Support) -> Decision {
        let (mut certain, mut possible) = (true, true);
        for attacker in self.attackers(support.by) {
            let site = &self.sites[attacker];
            let cuts = if attacker == support.target { site.decision } else { site.path };
            let foreign = site.power != self.sites[support.by].power;
            certain &= !foreign || cuts.is_no();
            possible &= !foreign || !cuts.is_yes();
        }
        Decision::between(certain, possible)
    }

    fn decide_moves(&mut self) {
        let mut open = mem::take(&mut self.open_moves);
        open.retain(|&from| {
            let succeeds = self.succeeds(from);
            self.sites[from].decision = succeeds;
            succeeds.is_open()
        });
        self.open_moves = open;
    }

    /// A move must be stronger than the unit in its destination, and than every rival (5.B.1).
    #[inline]
    fn succeeds(&self, from: Province) -> Decision {
        let Some(to) = self.destination(from) else { return Decision::No };
        let attack = self.attack_strength(from, to);
        let mut opposition = self.resistance(from, to);
        for rival in self.attackers(to) {
            if attack.max <= opposition.min {
                break;
            } else if rival != from {
                opposition = opposition.strongest(self.prevent_strength(rival, to));
            }
        }
        attack.exceeds(opposition)
    }

    /// The fleets on a paradox's cycle do not convoy (4.A.2).
    ///
    /// A path bears on one support at most, a support on one fleet, and a fleet on one path. So a
    /// path that is still open cannot merely hang from a cycle: it is on one, and so is its open
    /// fleet. A convoy whose *landing* waits on the paradox has had its path decided, and is left
    /// alone.
    #[cold]
    fn apply_szykman_rule(&mut self) {
        for convoy in &self.convoys {
            if self.sites[convoy.army].path.is_open() && self.sites[convoy.fleet].decision.is_open()
            {
                let fleet = &mut self.sites[convoy.fleet];
                (fleet.decision, fleet.by_backup_rule) = (Decision::No, true);
            }
        }
    }

    /// Each move that is still open waits only for the next to leave, and no two of them have the
    /// same destination. So they form rings, which move; nothing else is left to decide (5.B.9).
    #[cold]
    fn let_rings_move(&mut self) {
        for from in self.open_moves.drain(..) {
            let site = &mut self.sites[from];
            (site.decision, site.by_backup_rule) = (Decision::Yes, true);
        }
    }
}
