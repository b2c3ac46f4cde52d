//! What is settled before any strength is compared: which armies go by sea, which supports they do
//! not cut, and where they attack from. This is where most rulebooks differ.

use super::orders::{Convoy, MovementOrders};
use super::strength::Decision;
use super::table::Support;
use crate::rulebook::{BySea, LandFallback, UncutSupports};
use crate::{Map, Order, Position, Province, Variant};

impl MovementOrders {
    pub(super) fn choose_routes(
        &mut self,
        variant: &Variant,
        position: &Position,
        orders: &[Order],
    ) {
        let map = variant.map();
        let rulebook = variant.rulebook();
        self.table.dislodged_prevents = rulebook.dislodged_prevents;
        self.table.support_coast_matters = rulebook.support_coast_matters;
        if !(self.convoys.0.is_empty() && self.open_paths.is_empty()) {
            let table = &self.table;
            self.convoys.0.retain(|convoy| table.destination(convoy.army) == Some(convoy.to));
            if variant.has_fog() {
                // There a convoy may be ordered for what turns out to be a fleet.
                self.convoys.0.retain(|convoy| position.has_army(convoy.army));
            }
            self.send_by_sea(variant, position);
            self.spare_supports(map, rulebook.uncut_supports);
            if rulebook.brannan {
                self.attack_from_last_fleets(map);
            }
        }
        if variant.has_restrictions() {
            self.stop_unpermitted_moves(variant, position, orders);
        }
    }

    /// Settles which armies go by sea, where they could also walk (4.A.3).
    fn send_by_sea(&mut self, variant: &Variant, position: &Position) {
        let map = variant.map();
        let rulebook = variant.rulebook();
        let MovementOrders { table, convoys, open_paths, walkers, .. } = self;
        // Of the armies that were ordered "via convoy", keep those that do go by sea.
        open_paths.retain(|army| {
            let can_walk = |to| could_order_move(variant, position, army, to, false);
            if !table.destination(army).is_some_and(can_walk) {
                return true;
            }
            if rulebook.by_sea == BySea::Swapping || walkers.contains(&army) {
                return false;
            }
            match rulebook.land_fallback {
                LandFallback::Never | LandFallback::Always => true,
                LandFallback::ViaWithoutRoute | LandFallback::WithoutRoute => {
                    convoys.have_route(map, army, |_| true)
                }
            }
        });
        for &army in open_paths.iter() {
            table.go_by_sea(army, Decision::OPEN);
        }
        // Add the armies whose intent to go by sea is shown by other orders.
        for Convoy { fleet, army, to } in convoys.iter() {
            let shows_intent = match rulebook.by_sea {
                BySea::Stated => false,
                BySea::Intended => position.occupier(fleet) == position.occupier(army),
                BySea::Swapping => table.destination(to) == Some(army),
            };
            let walks = || {
                walkers.contains(&army)
                    || (rulebook.land_fallback == LandFallback::WithoutRoute
                        && !convoys.have_route(map, army, |_| true))
            };
            if shows_intent
                && !table[army].by_sea
                && !walks()
                && could_order_move(variant, position, army, to, true)
            {
                table.go_by_sea(army, Decision::OPEN);
                open_paths.push(army);
            }
        }
    }

    /// Adds to `walkers` the armies whose convoy failed and that could walk. Returns whether any did.
    pub(super) fn fall_back_to_land(&mut self, variant: &Variant, position: &Position) -> bool {
        let before = self.walkers.len();
        for mover in self.moves.iter() {
            let army = mover.from();
            let entry = &self.table[army];
            if entry.path.is_no()
                && !entry.unpermitted
                && could_order_move(variant, position, army, mover.to.province(), false)
            {
                self.walkers.push(army);
            }
        }
        self.walkers.len() > before
    }

    /// Flags the armies that do not cut the support that they attack, by a paradox rule (4.A.2).
    fn spare_supports(&mut self, map: &Map, rule: UncutSupports) {
        let MovementOrders { table, convoys, supports, open_paths, .. } = self;
        for &army in open_paths.iter().filter(|_| rule != UncutSupports::Nothing) {
            let is_spared = |support: &Support| {
                let sea = support.target.province();
                let attacks_own_fleet = support.of != sea
                    && convoys.iter().any(|convoy| (convoy.fleet, convoy.army) == (sea, army));
                match rule {
                    UncutSupports::InConvoyingSeas => {
                        convoys.iter().any(|convoy| convoy.fleet == sea)
                    }
                    UncutSupports::AgainstNeededFleets => {
                        attacks_own_fleet && !convoys.have_route(map, army, |fleet| fleet != sea)
                    }
                    UncutSupports::AgainstOwnFleets => attacks_own_fleet,
                    UncutSupports::Nothing => false,
                }
            };
            table[army].cuts_nothing = supports
                .iter()
                .any(|support| table.destination(army) == Some(support.by) && is_spared(support));
        }
    }

    /// Brannan's rule (4.A.4): an army attacks from its last fleet. So it cuts a support aimed at
    /// its own province, and meets head to head a unit that attacks a last fleet that it needs.
    fn attack_from_last_fleets(&mut self, map: &Map) {
        let MovementOrders { table, convoys, .. } = self;
        for Convoy { fleet, army, to } in convoys.iter() {
            if table[army].by_sea && convoys.have_route(map, army, |_| true) {
                table[army].comes_from_the_sea = true;
                if table.destination(to) == Some(fleet)
                    && !table[to].by_sea
                    && !convoys.have_route(map, army, |other| other != fleet)
                {
                    table.set_brannan_opponents(army, to);
                }
            }
        }
    }

    /// A move that lacks its permission is like one that lacks its convoy: it has no path.
    #[cold]
    fn stop_unpermitted_moves(&mut self, variant: &Variant, position: &Position, orders: &[Order]) {
        for &order in orders {
            if let Order::Move { unit, .. } = order
                && variant.missing_permission(position, order, orders).is_some()
            {
                self.table.go_by_sea(unit.province(), Decision::NO);
                self.table[unit.province()].unpermitted = true;
                self.open_paths.retain(|army| army != unit.province());
            }
        }
    }
}

/// Whether an army could legally have been ordered to go this way, assuming that a convoy exists.
pub(super) fn could_order_move(
    variant: &Variant,
    position: &Position,
    army: Province,
    to: Province,
    via_convoy: bool,
) -> bool {
    position.occupant(army).is_some_and(|(power, unit)| {
        (via_convoy || variant.map().reach(unit, to).any())
            && variant.allows(position, power, Order::Move { unit, to: to.into(), via_convoy })
    })
}
