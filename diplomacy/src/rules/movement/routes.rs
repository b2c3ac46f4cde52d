//! What is settled before any strength is compared: who goes by sea, and what that spares or
//! provokes. This is where most rulebooks differ.

use super::battle::{Battle, Convoy};
use super::field::Support;
use super::strength::Decision;
use crate::rulebook::{BySea, LandFallback, UncutSupports};
use crate::{Map, Order, Position, Province, Variant};

impl Battle {
    pub(super) fn choose_routes(
        &mut self,
        variant: &Variant,
        position: &Position,
        orders: &[Order],
    ) {
        let (map, rulebook) = (variant.map(), variant.rulebook());
        self.field.dislodged_prevents = rulebook.dislodged_prevents;
        self.field.support_coast_matters = rulebook.support_coast_matters;
        if !(self.convoys.0.is_empty() && self.open_paths.is_empty()) {
            let field = &self.field;
            self.convoys.0.retain(|convoy| field.destination(convoy.army) == Some(convoy.to));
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
        let (map, rulebook) = (variant.map(), variant.rulebook());
        let Battle { field, convoys, open_paths, walkers, .. } = self;
        open_paths.retain(|army| match rulebook.land_fallback {
            _ if !field
                .destination(army)
                .is_some_and(|to| may_go(variant, position, army, to, false)) =>
            {
                true
            }
            _ if rulebook.by_sea == BySea::Swapping || walkers.contains(&army) => false,
            LandFallback::ViaWithoutRoute | LandFallback::WithoutRoute => {
                convoys.have_route(map, army, |_| true)
            }
            _ => true,
        });
        open_paths.iter().for_each(|&army| field.go_by_sea(army, Decision::OPEN));
        for Convoy { fleet, army, to } in convoys.iter() {
            let shows_the_way = match rulebook.by_sea {
                BySea::Stated => false,
                BySea::Intended => position.occupier(fleet) == position.occupier(army),
                BySea::Swapping => field.destination(to) == Some(army),
            };
            let walks = || {
                walkers.contains(&army)
                    || (rulebook.land_fallback == LandFallback::WithoutRoute
                        && !convoys.have_route(map, army, |_| true))
            };
            if shows_the_way
                && !field[army].by_sea
                && !walks()
                && may_go(variant, position, army, to, true)
            {
                field.go_by_sea(army, Decision::OPEN);
                open_paths.push(army);
            }
        }
    }

    /// Notes the armies whose convoy has failed and that could walk. False if there are none.
    pub(super) fn fall_back_to_land(&mut self, variant: &Variant, position: &Position) -> bool {
        let before = self.walkers.len();
        for mover in self.moves.iter() {
            let (army, site) = (mover.from(), &self.field[mover.from()]);
            if site.path.is_no()
                && !site.unpermitted
                && may_go(variant, position, army, mover.to.province(), false)
            {
                self.walkers.push(army);
            }
        }
        self.walkers.len() > before
    }

    /// Marks the armies that do not cut the support that they attack, by a book's paradox rule (4.A.2).
    fn spare_supports(&mut self, map: &Map, rule: UncutSupports) {
        let Battle { field, convoys, supports, open_paths, .. } = self;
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
                    _ => attacks_own_fleet,
                }
            };
            field[army].cuts_nothing = supports
                .iter()
                .any(|support| field.destination(army) == Some(support.by) && is_spared(support));
        }
    }

    /// Brannan's rule (4.A.4): an army attacks from its last fleet. So it cuts a support aimed at
    /// its own province, and meets head to head a unit that attacks a last fleet that it needs.
    fn attack_from_last_fleets(&mut self, map: &Map) {
        let Battle { field, convoys, .. } = self;
        for Convoy { fleet, army, to } in
            convoys.iter().filter(|convoy| convoys.have_route(map, convoy.army, |_| true))
        {
            if field[army].by_sea {
                field[army].comes_from_the_sea = true;
                if field.destination(to) == Some(fleet)
                    && !field[to].by_sea
                    && !convoys.have_route(map, army, |other| other != fleet)
                {
                    field.set_duel(army, to);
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
                self.field.go_by_sea(unit.province(), Decision::NO);
                self.field[unit.province()].unpermitted = true;
                self.open_paths.retain(|army| army != unit.province());
            }
        }
    }
}

/// Whether an army could have been ordered to go this way, given that any convoy is at hand.
fn may_go(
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
