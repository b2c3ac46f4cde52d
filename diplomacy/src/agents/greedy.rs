//! A quick and sensible player.

use std::cmp::Reverse;

use boardjudge_kernel::{Agent, Call, Failure, Rng};

use super::outlook::{Outlook, refill};
use crate::rules::{build_sites, check};
use crate::{Location, Order, PhaseKind, Position, Power, Terrain, Unit, Variant};

/// How far chance may sway the worth of a place, against 15 for each move towards a centre.
pub(super) const WHIM: usize = 20;

/// Heads for the nearest centres that it does not own, guards those that it does, and supports
/// where others could interfere. It does not negotiate.
#[derive(Clone, Debug, Default)]
pub struct Greedy {
    outlook: Outlook,
    wishes: Vec<Wish>,
    /// By province: the unit that is to end up there, and its strength.
    claims: Vec<Option<(Unit, u8)>>,
    /// By province: what the unit in it has been told.
    told: Vec<Option<Order>>,
    orders: Vec<Order>,
}

/// A place where a unit might be of use.
#[derive(Clone, Copy, Debug)]
struct Wish {
    worth: i32,
    unit: Unit,
    to: Location,
    /// The fleet that would have to carry it.
    ferry: Option<Unit>,
}

impl Agent<Variant> for Greedy {
    fn act(&mut self, call: &mut Call<'_, Variant>) -> Result<(), Failure> {
        let orders = self.plan(call.rules(), call.state(), call.seat(), WHIM, call.rng());
        orders.iter().for_each(|&order| call.order(order));
        Ok(())
    }
}

impl Greedy {
    pub(super) fn plan(
        &mut self,
        variant: &Variant,
        position: &Position,
        power: Power,
        whim: usize,
        rng: &mut Rng,
    ) -> &[Order] {
        let map = variant.map();
        self.outlook.survey(variant, position, power);
        refill(&mut self.claims, map.len(), None);
        refill(&mut self.told, map.len(), None);
        self.orders.clear();
        self.list_wishes(variant, position, power);
        self.wishes.iter_mut().for_each(|wish| wish.worth += rng.below(whim) as i32);
        self.wishes.sort_by_key(|wish| Reverse(wish.worth));
        match position.phase().kind() {
            PhaseKind::Movement => self.manoeuvre(position, power),
            PhaseKind::Retreat => self.retreat(),
            PhaseKind::Adjustment => self.adjust(variant, position, power),
        }
        self.orders.retain_mut(|order| {
            check(variant, position, power, *order).map(|standard| *order = standard).is_ok()
        });
        &self.orders
    }

    fn list_wishes(&mut self, variant: &Variant, position: &Position, power: Power) {
        let (map, outlook, wishes) = (variant.map(), &self.outlook, &mut self.wishes);
        let wish = |unit: Unit, to| Wish {
            worth: outlook.worth(unit.moved_to(to)),
            unit,
            to,
            ferry: None,
        };
        let stay = |unit: Unit| wish(unit, unit.location());
        wishes.clear();
        match position.phase().kind() {
            PhaseKind::Movement => {
                for unit in position.units_of(power) {
                    wishes.push(stay(unit));
                    wishes.extend(map.destinations(unit).iter().map(|&to| wish(unit, to)));
                    let shores = map
                        .provinces_in_reach(unit)
                        .iter()
                        .filter(|_| map.terrain(unit.province()) == Terrain::Sea);
                    // Only an army that is far from any prize takes up a fleet.
                    let armies = shores.clone().filter_map(|&shore| position.occupant(shore));
                    for (_, army) in armies.filter(|&(owner, army)| {
                        owner == power && !army.is_fleet() && outlook.distance(army) > 2
                    }) {
                        let landings = shores.clone().filter(|&&to| {
                            to != army.province() && map.admits(army.moved_to(to.into()))
                        });
                        wishes.extend(
                            landings.map(|&to| Wish { ferry: Some(unit), ..wish(army, to.into()) }),
                        );
                    }
                }
            }
            PhaseKind::Retreat => {
                let own = position.dislodged().filter(|&(owner, _)| owner == power);
                wishes.extend(own.flat_map(|(_, unit)| {
                    position.retreats(map, unit).map(move |to| wish(unit, to))
                }));
            }
            PhaseKind::Adjustment if position.surplus(power) > 0 => {
                wishes.extend(
                    build_sites(variant, position, power)
                        .flat_map(|site| map.possible_units(site))
                        .map(stay),
                );
            }
            PhaseKind::Adjustment => wishes.extend(position.units_of(power).map(stay)),
        }
    }

    /// Grants the best wishes first. A unit whose wish is taken supports it, if that is contested.
    fn manoeuvre(&mut self, position: &Position, power: Power) {
        // A wish for another unit's place is looked at again once that unit has its order.
        let mut next = 0;
        while let Some(&wish) = self.wishes.get(next) {
            let frees_a_place = self.grant(wish, position, power);
            next = if frees_a_place { 0 } else { next + 1 };
        }
        self.orders
            .extend(position.units_of(power).filter_map(|unit| self.told[unit.province().index()]));
    }

    /// True if the unit is now to move.
    fn grant(
        &mut self,
        Wish { unit, to, ferry, .. }: Wish,
        position: &Position,
        power: Power,
    ) -> bool {
        let (from, target) = (unit.province(), to.province());
        if self.told[from.index()].is_some()
            || ferry.is_some_and(|fleet| self.told[fleet.province().index()].is_some())
        {
            return false;
        }
        let is_leaving = matches!(self.told[target.index()], Some(Order::Move { to, .. }) if to.province() != from);
        let order = match &mut self.claims[target.index()] {
            Some((supported, strength))
                if *strength <= self.outlook.enemies(target)
                    && ferry.is_none()
                    && target != from =>
            {
                *strength += 1;
                match *supported {
                    supported if supported.province() == target => {
                        Order::SupportHold { unit, supported }
                    }
                    supported => Order::SupportMove { unit, supported, to: target.into() },
                }
            }
            Some(_) => return false,
            None if target != from && position.occupier(target) == Some(power) && !is_leaving => {
                return false;
            }
            claim => {
                *claim = Some((unit, 1));
                if target == from {
                    Order::Hold { unit }
                } else {
                    Order::Move { unit, to, via_convoy: ferry.is_some() }
                }
            }
        };
        self.tell(unit, order);
        if let Some(fleet) = ferry {
            self.tell(fleet, Order::Convoy { unit: fleet, from, to: target });
        }
        matches!(order, Order::Move { .. })
    }

    fn tell(&mut self, unit: Unit, order: Order) {
        let at = unit.province().index();
        self.told[at] = Some(order);
        if !matches!(order, Order::Move { .. }) {
            self.claims[at].get_or_insert((unit, 1));
        }
    }

    fn retreat(&mut self) {
        for &Wish { unit, to, .. } in &self.wishes {
            let (told, claim) =
                (&mut self.told[unit.province().index()], &mut self.claims[to.province().index()]);
            if told.is_none() && claim.is_none() {
                (*told, *claim) = (Some(Order::Retreat { unit, to }), Some((unit, 1)));
                self.orders.extend(*told);
            }
        }
    }

    fn adjust(&mut self, variant: &Variant, position: &Position, power: Power) {
        let (surplus, units) = (position.surplus(power), self.wishes.iter().map(|wish| wish.unit));
        if surplus < 0 {
            self.orders.extend(
                units.rev().take(surplus.unsigned_abs()).map(|unit| Order::Disband { unit }),
            );
        } else {
            let allowed =
                units.filter(|&unit| variant.allows(position, power, Order::Build { unit }));
            let one_a_site = allowed
                .filter(|&unit| self.claims[unit.province().index()].replace((unit, 1)).is_none());
            self.orders
                .extend(one_a_site.take(surplus.unsigned_abs()).map(|unit| Order::Build { unit }));
        }
    }
}
