//! The orders of a movement phase, laid out by province, and the strengths of DATC 5.B.

use std::iter;

use super::strength::{Decision, Strength};
use crate::board::{ByProvince, SeaSet};
use crate::{Location, Map, Order, Position, Power, Province, Unit, Variant};

/// A province or none, in two bytes, with none as zero so that a table of them clears quickly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Link(u16);

impl Link {
    #[inline]
    fn to(province: Province) -> Link {
        Link(province.index() as u16 + 1)
    }

    #[inline]
    fn get(self) -> Option<Province> {
        self.0.checked_sub(1).map(|index| Province::new(index.into()))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Route {
    #[default]
    Stays,
    Direct,
    BySea,
}

/// One province, and the order of the unit in it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Site {
    /// The matching supports of the unit, whether it holds or moves.
    pub support: Strength,
    /// Those that may help to dislodge the unit in its destination: not from that unit's power.
    pub hostile_support: Strength,
    destination: Link,
    /// The moves into this province form a list, through the sites that they come from.
    first_attacker: Link,
    next_rival: Link,
    pub power: Option<Power>,
    coast: u8,
    pub route: Route,
    /// Whether the move has a path: always by land, and by sea while a route holds.
    pub path: Decision,
    /// Whether the order succeeds: the unit moves, the support is given, the fleet convoys.
    pub decision: Decision,
    /// Whether it took a backup rule to decide that: a ring moved, or a paradox was broken.
    pub by_backup_rule: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub power: Power,
    pub unit: Unit,
    pub to: Location,
}

impl Move {
    #[inline]
    pub fn from(self) -> Province {
        self.unit.province()
    }
}

/// A support that matches its unit's order.
#[derive(Clone, Copy, Debug)]
pub(super) struct Support {
    pub by: Province,
    pub of: Province,
    /// The province in or into which it is given.
    pub target: Province,
}

/// A convoy that matches its army's order.
#[derive(Clone, Copy, Debug)]
pub(super) struct Convoy {
    pub fleet: Province,
    pub army: Province,
}

/// A movement phase while it is judged. The lists are sized for the map, and never grow.
#[derive(Debug)]
pub(crate) struct Battle {
    pub(super) sites: ByProvince<Site>,
    pub(super) moves: Vec<Move>,
    pub(super) convoys: Vec<Convoy>,
    /// What a resolver has yet to decide.
    pub(super) open_moves: Vec<Province>,
    pub(super) open_supports: Vec<Support>,
    pub(super) open_paths: Vec<Province>,
    pub(super) dislodged: Vec<(Power, Unit, Move)>,
    support_orders: Vec<Order>,
}

impl Battle {
    pub fn new(map: &Map) -> Battle {
        let room = map.len();
        Battle {
            sites: ByProvince::filled(room, Site::default()),
            moves: Vec::with_capacity(room),
            convoys: Vec::with_capacity(room),
            open_moves: Vec::with_capacity(room),
            open_supports: Vec::with_capacity(room),
            open_paths: Vec::with_capacity(room),
            dislodged: Vec::with_capacity(room),
            support_orders: Vec::with_capacity(room),
        }
    }

    /// Lays out legal orders: who moves where and by which route, and which supports and convoys
    /// match. Nothing is decided yet.
    pub(super) fn muster(&mut self, variant: &Variant, position: &Position, orders: &[Order]) {
        for (site, power) in self.sites.iter_mut().zip(position.occupiers()) {
            *site = Site { power, ..Site::default() };
        }
        self.moves.clear();
        self.convoys.clear();
        self.open_moves.clear();
        self.open_supports.clear();
        self.open_paths.clear();
        self.support_orders.clear();

        let mut any_convoy = false;
        for &order in orders {
            match order {
                Order::Move { unit, to, via_convoy } => self.muster_move(unit, to, via_convoy),
                Order::SupportHold { .. } | Order::SupportMove { .. } => {
                    self.support_orders.push(order)
                }
                Order::Convoy { .. } => any_convoy = true,
                _ => {}
            }
        }
        if any_convoy || !self.open_paths.is_empty() {
            self.muster_convoys(variant, orders);
        }
        for index in 0..self.support_orders.len() {
            if let Some(support) = self.matching_support(self.support_orders[index]) {
                let hostile = self.is_hostile(support);
                let supported = &mut self.sites[support.of];
                supported.support.max += 1;
                supported.hostile_support.max += u16::from(hostile);
                self.open_supports.push(support);
            }
        }
    }

    #[inline]
    fn muster_move(&mut self, unit: Unit, to: Location, via_convoy: bool) {
        let from = unit.province();
        let next_rival =
            std::mem::replace(&mut self.sites[to.province()].first_attacker, Link::to(from));
        let site = &mut self.sites[from];
        let Some(power) = site.power else { return };
        (site.destination, site.coast, site.next_rival) =
            (Link::to(to.province()), to.coast() as u8, next_rival);
        (site.route, site.path) = (Route::Direct, Decision::Yes);
        self.moves.push(Move { power, unit, to });
        self.open_moves.push(from);
        if via_convoy {
            self.send_by_sea(from);
        }
    }

    /// Matches convoys to armies, and settles which armies that could walk go by sea (4.A.3).
    fn muster_convoys(&mut self, variant: &Variant, orders: &[Order]) {
        for &order in orders {
            if let Order::Convoy { unit, from, to } = order
                && self.destination(from) == Some(to)
            {
                self.convoys.push(Convoy { fleet: unit.province(), army: from });
            }
        }
        if variant.rulebook().land_fallback {
            self.fall_back_to_land(variant.map());
        }
        for index in 0..self.convoys.len() {
            // A fleet of the army's own power shows that it means to go by sea.
            let Convoy { fleet, army } = self.convoys[index];
            if self.sites[fleet].power == self.sites[army].power && !self.goes_by_sea(army) {
                self.send_by_sea(army);
            }
        }
    }

    fn fall_back_to_land(&mut self, map: &Map) {
        for index in 0..self.moves.len() {
            let mover = self.moves[index];
            if self.goes_by_sea(mover.from())
                && map.reach(mover.unit, mover.to.province()).any()
                && !self.has_route(map, mover.from(), |_| true)
            {
                let site = &mut self.sites[mover.from()];
                (site.route, site.path) = (Route::Direct, Decision::Yes);
                self.open_paths.retain(|&army| army != mover.from());
            }
        }
    }

    fn send_by_sea(&mut self, army: Province) {
        let site = &mut self.sites[army];
        (site.route, site.path) = (Route::BySea, Decision::Open);
        self.open_paths.push(army);
    }

    /// The support that an order gives, if the supported unit does as it says.
    #[inline]
    pub(super) fn matching_support(&self, order: Order) -> Option<Support> {
        match order {
            Order::SupportHold { unit, supported } => {
                let of = supported.province();
                (self.sites[of].route == Route::Stays).then_some(Support {
                    by: unit.province(),
                    of,
                    target: of,
                })
            }
            Order::SupportMove { unit, supported, to } => {
                let (of, target) = (supported.province(), to.province());
                let site = &self.sites[of];
                let coasts_agree = !to.is_coast() || to.coast() == usize::from(site.coast);
                (site.destination == Link::to(target) && coasts_agree).then_some(Support {
                    by: unit.province(),
                    of,
                    target,
                })
            }
            _ => None,
        }
    }

    /// No power helps to dislodge its own unit.
    #[inline]
    fn is_hostile(&self, support: Support) -> bool {
        self.sites[support.by].power != self.sites[support.target].power
    }

    #[inline]
    pub(super) fn settle_support(&mut self, support: Support, given: Decision) {
        let hostile = self.is_hostile(support);
        self.sites[support.by].decision = given;
        let supported = &mut self.sites[support.of];
        supported.support.settle(given);
        supported.hostile_support.settle(if hostile { given } else { Decision::Open });
    }

    pub(super) fn keep_successful_moves(&mut self) {
        self.moves.retain(|mover| self.sites[mover.from()].decision.is_yes());
    }

    #[inline]
    pub(super) fn destination(&self, from: Province) -> Option<Province> {
        self.sites[from].destination.get()
    }

    /// Where the moves into a province come from.
    #[inline]
    pub(super) fn attackers(&self, province: Province) -> impl Iterator<Item = Province> {
        let mut next = self.sites[province].first_attacker;
        iter::from_fn(move || {
            next.get().inspect(|&attacker| next = self.sites[attacker].next_rival)
        })
    }

    #[inline]
    pub(super) fn goes_by_sea(&self, from: Province) -> bool {
        self.sites[from].route == Route::BySea
    }

    /// The fleets that are ordered to convoy this army's move.
    pub(super) fn fleets_of(&self, army: Province) -> impl Iterator<Item = Province> {
        self.convoys.iter().filter(move |convoy| convoy.army == army).map(|convoy| convoy.fleet)
    }

    /// Whether those of the army's fleets that pass the test make a whole route.
    pub(super) fn has_route(
        &self,
        map: &Map,
        army: Province,
        counts: impl Fn(Province) -> bool,
    ) -> bool {
        let fleets: SeaSet = self.fleets_of(army).filter(|&fleet| counts(fleet)).collect();
        self.destination(army).is_some_and(|to| map.seas().link(army, to, &fleets))
    }

    /// Two units that move into each other's provinces, neither by convoy.
    #[inline]
    pub(super) fn is_head_to_head(&self, from: Province, to: Province) -> bool {
        let other = &self.sites[to];
        other.destination == Link::to(from)
            && other.route == Route::Direct
            && self.sites[from].route == Route::Direct
    }

    /// Whether a move with any prevent strength went there. If it is vacant, it saw a standoff.
    pub(super) fn is_contested(&self, province: Province) -> bool {
        self.attackers(province).any(|from| self.prevent_strength(from, province).max > 0)
    }

    /// DATC 5.B.5.
    #[inline]
    pub(super) fn hold_strength(&self, province: Province) -> Strength {
        let site = &self.sites[province];
        match site.route {
            _ if site.power.is_none() => Strength::ZERO,
            Route::Stays => site.support.plus_one(),
            _ => site.decision.select(Strength::ZERO, Strength::ONE),
        }
    }

    /// DATC 5.B.6.
    #[inline]
    pub(super) fn prevent_strength(&self, from: Province, to: Province) -> Strength {
        let site = &self.sites[from];
        if self.is_head_to_head(from, to) {
            self.sites[to].decision.select(Strength::ZERO, site.support.plus_one())
        } else {
            site.path.select(site.support.plus_one(), Strength::ZERO)
        }
    }

    /// DATC 5.B.7.
    #[inline]
    pub(super) fn defend_strength(&self, from: Province) -> Strength {
        self.sites[from].support.plus_one()
    }

    /// DATC 5.B.8.
    #[inline]
    pub(super) fn attack_strength(&self, from: Province, to: Province) -> Strength {
        let (site, target) = (&self.sites[from], &self.sites[to]);
        let if_it_stays = if target.power == site.power {
            Strength::ZERO
        } else {
            site.hostile_support.plus_one()
        };
        // Into an empty province every support is hostile, so that needs no case of its own.
        let strength = if target.route == Route::Stays || self.is_head_to_head(from, to) {
            if_it_stays
        } else {
            target.decision.select(site.support.plus_one(), if_it_stays)
        };
        site.path.select(strength, Strength::ZERO)
    }

    /// What the unit in the destination, if any, sets against a move.
    #[inline]
    pub(super) fn resistance(&self, from: Province, to: Province) -> Strength {
        if self.is_head_to_head(from, to) {
            self.defend_strength(to)
        } else {
            self.hold_strength(to)
        }
    }
}
