//! A quick and sensible player.

use std::cmp::Reverse;

use boardjudge_kernel::{Agent, Call, Failure, Rng};

use super::evaluation::{Evaluation, refill};
use crate::rules::{check, transforms};
use crate::variant::build_sites;
use crate::{Location, Map, Order, PhaseKind, Position, Power, Terrain, Unit, Variant};

/// The most that is added at random to a goal's worth. For scale, a move towards a centre adds 15.
const NOISE: usize = 20;

/// Heads for the nearest centres that it does not own, guards those that it does, and supports
/// where others could interfere. It does not negotiate.
#[derive(Clone, Debug, Default)]
pub struct Greedy {
    evaluation: Evaluation,
    goals: Vec<Goal>,
    /// By province: the unit that is to end up there, and its strength.
    claims: Vec<Option<(Unit, u8)>>,
    /// By province: the order that the unit in it has been given.
    assigned: Vec<Option<Order>>,
    orders: Vec<Order>,
}

/// A place where a unit might be of use.
#[derive(Clone, Copy, Debug)]
struct Goal {
    worth: i32,
    unit: Unit,
    to: Location,
    /// The fleet that would have to carry it.
    convoy_fleet: Option<Unit>,
    /// If the unit is to stay: what it would become meanwhile.
    new_unit: Option<Unit>,
}

impl Agent<Variant> for Greedy {
    fn act(&mut self, call: &mut Call<'_, Variant>) -> Result<(), Failure> {
        let orders = self.plan(call.rules(), call.state(), call.seat(), call.rng());
        for &order in orders {
            call.order(order);
        }
        Ok(())
    }
}

impl Greedy {
    pub(super) fn plan(
        &mut self,
        variant: &Variant,
        position: &Position,
        power: Power,
        rng: &mut Rng,
    ) -> &[Order] {
        let map = variant.map();
        self.evaluation.update(variant, position, power);
        refill(&mut self.claims, map.len(), None);
        refill(&mut self.assigned, map.len(), None);
        self.orders.clear();
        self.list_goals(variant, position, power);
        for goal in &mut self.goals {
            goal.worth += rng.below(NOISE) as i32;
        }
        self.goals.sort_by_key(|goal| Reverse(goal.worth));
        match position.phase().kind() {
            PhaseKind::Movement => self.order_movement(position, power),
            PhaseKind::Retreat => self.retreat(),
            PhaseKind::Adjustment => self.adjust(variant, position, power),
        }
        self.orders.retain_mut(|order| {
            let Ok(standard) = check(variant, position, power, *order) else { return false };
            *order = standard;
            true
        });
        &self.orders
    }

    fn list_goals(&mut self, variant: &Variant, position: &Position, power: Power) {
        let map = variant.map();
        self.goals.clear();
        match position.phase().kind() {
            PhaseKind::Movement => {
                for unit in position.units_of(power) {
                    self.add_goal(unit, unit.location(), None);
                    if variant.has_transforms() {
                        self.consider_transform(variant, position, power, unit);
                    }
                    for &to in map.destinations(unit) {
                        self.add_goal(unit, to, None);
                    }
                    if map.terrain(unit.province()) == Terrain::Sea {
                        self.add_convoy_goals(map, position, power, unit);
                    }
                }
            }
            PhaseKind::Retreat => {
                for unit in position.dislodged_of(power) {
                    for to in position.retreats(map, unit) {
                        self.add_goal(unit, to, None);
                    }
                }
            }
            PhaseKind::Adjustment if variant.surplus(position, power) > 0 => {
                for centre in build_sites(variant, position, power) {
                    for unit in map.possible_units(centre) {
                        self.add_goal(unit, unit.location(), None);
                    }
                }
            }
            PhaseKind::Adjustment => {
                for unit in position.units_of(power) {
                    self.add_goal(unit, unit.location(), None);
                }
            }
        }
    }

    /// Makes a transform of the last goal, which is the unit's own place, if the other kind would
    /// reach a wanted centre sooner in spite of the turn that this takes.
    fn consider_transform(
        &mut self,
        variant: &Variant,
        position: &Position,
        power: Power,
        unit: Unit,
    ) {
        let evaluation = &self.evaluation;
        let options = transforms(variant, position, power, unit).filter_map(|order| {
            let Order::Transform { into, .. } = order else { return None };
            Some((evaluation.moves_to_a_centre(variant.map(), into), into))
        });
        if let Some((moves, into)) = options.min()
            && moves + 1 < evaluation.moves_to_a_centre(variant.map(), unit)
            && let Some(goal) = self.goals.last_mut()
        {
            goal.worth = goal.worth.max(evaluation.worth(into));
            goal.new_unit = Some(into);
        }
    }

    /// Only an army that is more than two moves from any wanted centre is worth a fleet's turn.
    fn add_convoy_goals(&mut self, map: &Map, position: &Position, power: Power, fleet: Unit) {
        let shores = map.provinces_in_reach(fleet);
        for &from in shores {
            let Some((owner, army)) = position.occupant(from) else { continue };
            if owner != power || army.is_fleet() || self.evaluation.distance(army) <= 2 {
                continue;
            }
            for &to in shores {
                if to != from && map.admits(army.moved_to(to.into())) {
                    self.add_goal(army, to.into(), Some(fleet));
                }
            }
        }
    }

    fn add_goal(&mut self, unit: Unit, to: Location, convoy_fleet: Option<Unit>) {
        let worth = self.evaluation.worth(unit.moved_to(to));
        self.goals.push(Goal { worth, unit, to, convoy_fleet, new_unit: None });
    }

    /// Assigns the best goals first. A unit whose goal is taken supports it, if it is contested.
    fn order_movement(&mut self, position: &Position, power: Power) {
        // Whenever a unit is ordered away, the goals that wanted its place are tried again.
        let mut next = 0;
        while let Some(&goal) = self.goals.get(next) {
            let frees_a_place = self.pursue(goal, position, power);
            next = if frees_a_place { 0 } else { next + 1 };
        }
        self.orders.extend(
            position.units_of(power).filter_map(|unit| self.assigned[unit.province().index()]),
        );
    }

    /// Gives the unit an order for this goal if it can. Returns whether that order is a move.
    fn pursue(&mut self, goal: Goal, position: &Position, power: Power) -> bool {
        let Goal { unit, to, convoy_fleet, new_unit, .. } = goal;
        let from = unit.province();
        let target = to.province();
        if self.assigned[from.index()].is_some()
            || convoy_fleet.is_some_and(|fleet| self.assigned[fleet.province().index()].is_some())
        {
            return false;
        }
        let leaves_for = self.assigned[target.index()].and_then(Order::destination);
        let is_leaving = leaves_for.is_some_and(|to| to != from);
        let order = match &mut self.claims[target.index()] {
            Some((supported, strength))
                if *strength <= self.evaluation.enemies(target)
                    && convoy_fleet.is_none()
                    && target != from =>
            {
                *strength += 1;
                let supported = *supported;
                if supported.province() == target {
                    Order::SupportHold { unit, supported }
                } else {
                    Order::SupportMove { unit, supported, to: target.into() }
                }
            }
            Some(_) => return false,
            None if target != from && position.occupier(target) == Some(power) && !is_leaving => {
                return false;
            }
            claim => {
                *claim = Some((unit, 1));
                if target == from {
                    new_unit.map_or(Order::Hold { unit }, |into| Order::Transform { unit, into })
                } else {
                    Order::Move { unit, to, via_convoy: convoy_fleet.is_some() }
                }
            }
        };
        self.assign(unit, order);
        if let Some(fleet) = convoy_fleet {
            self.assign(fleet, Order::Convoy { unit: fleet, from, to: target });
        }
        matches!(order, Order::Move { .. })
    }

    fn assign(&mut self, unit: Unit, order: Order) {
        let at = unit.province().index();
        self.assigned[at] = Some(order);
        if !matches!(order, Order::Move { .. }) {
            self.claims[at].get_or_insert((unit, 1));
        }
    }

    fn retreat(&mut self) {
        for &Goal { unit, to, .. } in &self.goals {
            let assigned = &mut self.assigned[unit.province().index()];
            let claim = &mut self.claims[to.province().index()];
            if assigned.is_none() && claim.is_none() {
                *assigned = Some(Order::Retreat { unit, to });
                *claim = Some((unit, 1));
                self.orders.push(Order::Retreat { unit, to });
            }
        }
    }

    fn adjust(&mut self, variant: &Variant, position: &Position, power: Power) {
        let surplus = variant.surplus(position, power);
        let due = surplus.unsigned_abs();
        if surplus < 0 {
            let removals = self.goals.iter().rev().map(|goal| Order::Disband { unit: goal.unit });
            self.orders
                .extend(removals.filter(|&order| variant.allows(position, power, order)).take(due));
            return;
        }
        for &Goal { unit, .. } in &self.goals {
            let order = Order::Build { unit };
            let claim = &mut self.claims[unit.province().index()];
            if self.orders.len() < due && claim.is_none() && variant.allows(position, power, order)
            {
                *claim = Some((unit, 1));
                self.orders.push(order);
            }
        }
    }
}
