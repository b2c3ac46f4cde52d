//! Small random changes to a plan of moves, after which its orders still fit together.

use boardjudge_kernel::Rng;

use super::forces::{Forces, Step};
use crate::{Order, Province};

/// How many units in a row may be sent on to make room for the first.
const LONGEST_CHAIN: u32 = 3;

impl Forces {
    /// Gives one unit another task, and changes the orders round it to suit.
    pub fn vary(&self, plan: &mut [Order], rng: &mut Rng) {
        let unit = rng.below(self.units.len());
        let origin = self.units[unit].province();
        match rng.below(10) {
            0 => {
                let transform = rng.pick(self.transforms[unit].iter().copied());
                plan[unit] = transform.unwrap_or(self.hold(unit));
                self.recruit(plan, unit, origin, rng);
            }
            1 | 2 if let Some(support) = self.useful_support(plan, unit, rng) => {
                plan[unit] = support;
            }
            _ => {
                self.send(plan, unit, LONGEST_CHAIN, rng);
                if rng.below(4) == 0 {
                    self.follow(plan, origin, rng);
                }
            }
        }
        self.repair(plan, rng);
    }

    /// Replaces the orders that could have no effect, and finds work for the units that only hold.
    pub fn repair(&self, plan: &mut [Order], rng: &mut Rng) {
        while let Some(unit) = (0..plan.len()).find(|&unit| self.is_futile_move(plan, unit)) {
            plan[unit] = self.hold(unit);
        }
        for unit in 0..plan.len() {
            let target = match plan[unit] {
                Order::SupportHold { supported, .. } => supported.province(),
                Order::SupportMove { to, .. } => to.province(),
                Order::Convoy { from, to, .. } if self.carries(plan, unit, from, to) => continue,
                Order::Convoy { .. } | Order::Hold { .. } => {
                    plan[unit] = self.useful_support(plan, unit, rng).unwrap_or(self.hold(unit));
                    continue;
                }
                Order::Move { .. }
                | Order::Transform { .. }
                | Order::Retreat { .. }
                | Order::Disband { .. }
                | Order::Build { .. }
                | Order::Waive => continue,
            };
            if !self.is_useful_support(plan, plan[unit], target) {
                let support = self.support_in(plan, unit, target);
                let support = support.or_else(|| self.useful_support(plan, unit, rng));
                plan[unit] = support.unwrap_or(self.hold(unit));
            }
        }
    }

    /// Sends a unit somewhere at random, and perhaps gives it support.
    fn send(&self, plan: &mut [Order], unit: usize, chain: u32, rng: &mut Rng) {
        let steps = &self.steps[unit];
        if steps.is_empty() {
            return;
        }
        // A second draw keeps an army's many landings from crowding out its moves by land.
        let step = &steps[rng.below(steps.len()).min(rng.below(2 * steps.len()))];
        let target = step.to.province();
        for (rival, order) in plan.iter_mut().enumerate() {
            // Now and then two units are left to stand each other off, which guards a province.
            if order.destination() == Some(target) && rng.below(8) > 0 {
                *order = self.support_for(rival, step, unit).unwrap_or(self.hold(rival));
            }
        }
        plan[unit] = step.order;
        for &fleet in &step.fleets {
            let from = self.units[unit].province();
            plan[fleet] = Order::Convoy { unit: self.units[fleet], from, to: target };
        }
        if let Some(occupant) = self.unit_in[target]
            && chain > 0
            && plan[occupant].destination().is_none_or(|to| to == self.units[unit].province())
        {
            self.send(plan, occupant, chain - 1, rng);
        }
        self.recruit(plan, unit, target, rng);
    }

    fn follow(&self, plan: &mut [Order], vacated: Province, rng: &mut Rng) {
        if let Some(&unit) = rng.pick(self.supporters[vacated].iter())
            && let Some(step) = self.steps[unit].iter().find(|it| it.to.province() == vacated)
        {
            plan[unit] = step.order;
        }
    }

    /// Has none, some or all of the units that could do so support one that goes to or stays in `target`.
    fn recruit(&self, plan: &mut [Order], unit: usize, target: Province, rng: &mut Rng) {
        if !self.is_contested[target] {
            return;
        }
        let eagerness = rng.below(3);
        for &helper in &self.supporters[target] {
            let carries_it = matches!(plan[helper], Order::Convoy { to, .. } if to == target);
            if helper != unit && !carries_it && rng.below(2) < eagerness {
                plan[helper] = self.support(helper, unit, target);
            }
        }
    }

    fn support_for(&self, helper: usize, step: &Step, unit: usize) -> Option<Order> {
        let target = step.to.province();
        let can_help = helper != unit && self.reach[helper].contains(&target);
        can_help.then(|| self.support(helper, unit, target))
    }

    fn support(&self, helper: usize, unit: usize, target: Province) -> Order {
        let supported = self.units[unit];
        if supported.province() == target {
            Order::SupportHold { unit: self.units[helper], supported }
        } else {
            Order::SupportMove { unit: self.units[helper], supported, to: target.into() }
        }
    }

    /// A support for whichever unit is to end up in a province, if that is contested.
    fn support_in(&self, plan: &[Order], helper: usize, target: Province) -> Option<Order> {
        if !self.is_contested[target] {
            return None;
        }
        let stays = self.unit_in[target].filter(|&unit| plan[unit].destination().is_none());
        let arrives = |&unit: &usize| unit != helper && plan[unit].destination() == Some(target);
        let unit = stays.or_else(|| self.supporters[target].iter().copied().find(arrives))?;
        Some(self.support(helper, unit, target))
    }

    fn useful_support(&self, plan: &[Order], helper: usize, rng: &mut Rng) -> Option<Order> {
        let reach = &self.reach[helper];
        let (earlier, later) = reach.split_at(rng.below(reach.len().max(1)));
        later.iter().chain(earlier).find_map(|&target| self.support_in(plan, helper, target))
    }

    fn is_useful_support(&self, plan: &[Order], support: Order, target: Province) -> bool {
        let supported = support.helped_province().and_then(|from| self.unit_in[from]);
        let ends_in = |unit: usize| plan[unit].destination().unwrap_or(self.units[unit].province());
        self.is_contested[target] && supported.is_some_and(|unit| ends_in(unit) == target)
    }

    fn step(&self, plan: &[Order], unit: usize) -> Option<&Step> {
        self.steps[unit].iter().find(|step| step.order == plan[unit])
    }

    fn carries(&self, plan: &[Order], fleet: usize, from: Province, to: Province) -> bool {
        let step = self.unit_in[from].and_then(|army| self.step(plan, army));
        step.is_some_and(|step| step.to.province() == to && step.fleets.contains(&fleet))
    }

    /// Whether a move lacks its convoy, or runs into one of the power's own units.
    #[inline]
    fn is_futile_move(&self, plan: &[Order], unit: usize) -> bool {
        let Order::Move { unit: mover, to, via_convoy } = plan[unit] else { return false };
        let from = mover.province();
        let to = to.province();
        let is_in_the_way = |other: usize| plan[other].destination().is_none_or(|it| it == from);
        let convoys =
            |&fleet: &usize| plan[fleet] == Order::Convoy { unit: self.units[fleet], from, to };
        let has_convoy = || self.step(plan, unit).is_some_and(|it| it.fleets.iter().all(convoys));
        self.unit_in[to].is_some_and(is_in_the_way) || (via_convoy && !has_convoy())
    }
}
