//! The validated plans of one position. Plans share most of their orders, so each distinct order is
//! checked once and has a number.

use crate::board::{ByProvince, ProvinceSet};
use crate::rules::{check, is_plainly_legal};
use crate::{Judge, Order, Orders, PhaseKind, Position, Power, Province, Refusal, Variant};

/// An order of a plan that is illegal. As in any phase it is ignored, and the rest of the plan stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RefusedOrder {
    /// Whose plan it is in.
    pub power: Power,
    /// The number of that plan.
    pub plan: usize,
    /// Its place in the plan, counted from zero.
    pub index: usize,
    /// Why it is illegal.
    pub refusal: Refusal,
}

const CACHE_SLOTS: usize = 1024;
const NO_ORDER: (u64, u32) = (u64::MAX, 0);

/// One power's plans, end to end, as the numbers of their orders.
#[derive(Clone, Debug, Default)]
struct PowerPlans {
    orders: Vec<u32>,
    ends: Vec<usize>,
}

#[derive(Debug)]
pub(super) struct PlanBook {
    /// By number, in their standard form.
    pub orders: Vec<(Power, Order)>,
    pub refused: Vec<RefusedOrder>,
    /// The legal orders that have been given to each unit: their keys with their powers, and their numbers.
    known: ByProvince<Vec<(u64, u32)>>,
    /// The same for the latest order with each hash, which is found without a search.
    cache: Box<[(u64, u32); CACHE_SLOTS]>,
    plans: Vec<PowerPlans>,
    ordered: ProvinceSet,
    scratch: ProvinceSet,
}

impl PlanBook {
    pub fn new(variant: &Variant) -> PlanBook {
        PlanBook {
            orders: Vec::new(),
            refused: Vec::new(),
            known: ByProvince::filled(variant.map().len(), Vec::new()),
            cache: Box::new([NO_ORDER; CACHE_SLOTS]),
            plans: vec![PowerPlans::default(); variant.powers().len()],
            ordered: ProvinceSet::new(),
            scratch: ProvinceSet::new(),
        }
    }

    pub fn clear(&mut self) {
        self.orders.clear();
        self.cache.fill(NO_ORDER);
        for known in self.known.iter_mut() {
            known.clear();
        }
        for index in 0..self.plans.len() {
            self.clear_plans(Power::new(index));
        }
    }

    pub fn clear_plans(&mut self, power: Power) {
        self.plans[power.index()].orders.clear();
        self.plans[power.index()].ends.clear();
        self.refused.retain(|refused| refused.power != power);
    }

    pub fn count(&self, power: Power) -> usize {
        self.plans.get(power.index()).map_or(0, |plans| plans.ends.len())
    }

    /// The numbers of a plan's orders.
    #[inline]
    pub fn plan(&self, power: Power, plan: usize) -> &[u32] {
        let PowerPlans { orders, ends } = &self.plans[power.index()];
        &orders[plan.checked_sub(1).map_or(0, |before| ends[before])..ends[plan]]
    }

    pub fn add(&mut self, judge: &mut Judge, position: &Position, power: Power, orders: &[Order]) {
        if position.phase().kind() == PhaseKind::Movement {
            self.add_movement(judge.rules(), position, power, orders);
        } else {
            self.add_retreats_or_adjustments(judge, position, power, orders);
        }
        let plans = &mut self.plans[power.index()];
        plans.ends.push(plans.orders.len());
    }

    fn add_movement(
        &mut self,
        variant: &Variant,
        position: &Position,
        power: Power,
        given: &[Order],
    ) {
        // The list is taken out so that its length can stay in a register.
        let mut numbers = std::mem::take(&mut self.plans[power.index()].orders);
        self.ordered.clear();
        for (index, &order) in given.iter().enumerate() {
            let key = key(power, order);
            let province = order.province().unwrap_or(Province::new(0));
            let slot =
                (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - CACHE_SLOTS.ilog2())) as usize;
            let verdict = match self.cache[slot] {
                (latest, number) if latest == key => Ok(number),
                _ => self
                    .number(variant, position, (power, order), key)
                    .inspect(|&number| self.cache[slot] = (key, number)),
            };
            let refusal = match verdict {
                Ok(number) if self.ordered.insert(province) => {
                    numbers.push(number);
                    continue;
                }
                Ok(_) => Refusal::AlreadyOrdered,
                Err(refusal) => refusal,
            };
            self.refused.push(RefusedOrder { power, plan: self.count(power), index, refusal });
        }
        self.plans[power.index()].orders = numbers;
    }

    /// The number of an order. One that is not known is checked, and gets a number if it is legal.
    #[inline(never)]
    fn number(
        &mut self,
        variant: &Variant,
        position: &Position,
        (power, order): (Power, Order),
        key: u64,
    ) -> Result<u32, Refusal> {
        let known = order.province().and_then(|province| self.known.get(province.index()));
        if let Some(&(_, number)) = known.into_iter().flatten().find(|known| known.0 == key) {
            return Ok(number);
        }
        let standard = if is_plainly_legal(variant, position, (power, order), &mut self.scratch) {
            order
        } else {
            check(variant, position, power, order)?
        };
        let number = self.orders.len() as u32;
        self.known[standard.province().ok_or(Refusal::WrongPhase)?].push((key, number));
        self.orders.push((power, standard));
        Ok(number)
    }

    /// Whether one of these is legal depends on the others, so the judge sees the whole plan.
    fn add_retreats_or_adjustments(
        &mut self,
        judge: &mut Judge,
        position: &Position,
        power: Power,
        given: &[Order],
    ) {
        let plans = &mut self.plans[power.index()];
        let submission: Orders = given.iter().map(|&order| (power, order)).collect();
        for (index, verdict) in judge.validate(position, &submission).of(power).enumerate() {
            match verdict {
                Ok(&order) => {
                    let key = key(power, order);
                    let known = &mut self.known[order.province().unwrap_or(Province::new(0))];
                    let found = known.iter().find(|known| known.0 == key).map(|known| known.1);
                    plans.orders.push(found.unwrap_or(self.orders.len() as u32));
                    if found.is_none() {
                        known.push((key, self.orders.len() as u32));
                        self.orders.push((power, order));
                    }
                }
                Err(&refusal) => {
                    let plan = plans.ends.len();
                    self.refused.push(RefusedOrder { power, plan, index, refusal });
                }
            }
        }
    }
}

#[inline]
fn key(power: Power, order: Order) -> u64 {
    order.key() << 8 | power.index() as u64
}
