//! The validated plans of one position. Plans share most of their orders, so each distinct order is
//! checked once and has a number.

use rustc_hash::FxHashMap;

use crate::board::ProvinceSet;
use crate::rules::check;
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

/// A legal order's number, and the province of its unit.
type Verdict = Result<(u32, Province), Refusal>;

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
    verdicts: FxHashMap<u64, Verdict>,
    plans: Vec<PowerPlans>,
    ordered: ProvinceSet,
}

impl PlanBook {
    pub fn new(variant: &Variant) -> PlanBook {
        PlanBook {
            orders: Vec::new(),
            refused: Vec::new(),
            verdicts: FxHashMap::default(),
            plans: vec![PowerPlans::default(); variant.powers().len()],
            ordered: ProvinceSet::new(),
        }
    }

    pub fn clear(&mut self) {
        self.orders.clear();
        self.verdicts.clear();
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
        let PlanBook { orders, refused, verdicts, plans, ordered } = self;
        let plans = &mut plans[power.index()];
        ordered.clear();
        for (index, &order) in given.iter().enumerate() {
            let key = order.key() << 8 | power.index() as u64;
            let verdict = match verdicts.get(&key) {
                Some(&verdict) => verdict,
                None => {
                    let verdict = number(variant, position, power, order, orders);
                    verdicts.insert(key, verdict);
                    verdict
                }
            };
            let refusal = match verdict {
                Ok((number, province)) if ordered.insert(province) => {
                    plans.orders.push(number);
                    continue;
                }
                Ok(_) => Refusal::AlreadyOrdered,
                Err(refusal) => refusal,
            };
            refused.push(RefusedOrder { power, plan: plans.ends.len(), index, refusal });
        }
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
                    plans.orders.push(self.orders.len() as u32);
                    self.orders.push((power, order));
                }
                Err(&refusal) => {
                    let plan = plans.ends.len();
                    self.refused.push(RefusedOrder { power, plan, index, refusal });
                }
            }
        }
    }
}

/// Checks an order that has not been seen, and gives it a number if it is legal.
#[inline(never)]
fn number(
    variant: &Variant,
    position: &Position,
    power: Power,
    order: Order,
    orders: &mut Vec<(Power, Order)>,
) -> Verdict {
    let standard = check(variant, position, power, order)?;
    let province = standard.province().ok_or(Refusal::WrongPhase)?;
    orders.push((power, standard));
    Ok((orders.len() as u32 - 1, province))
}
