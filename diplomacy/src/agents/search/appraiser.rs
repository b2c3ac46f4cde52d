//! The value of any position that a phase can lead to. A [`Valuation`] is asked only about movement
//! phases, so the retreats and adjustments before the next one are made here, by a rule of thumb.

use rustc_hash::FxHashMap;

use super::adjustments::{adjustment_options, retreat_options};
use crate::{Judge, Order, Orders, PhaseKind, Position, Power, Unit, Valuation, Variant};

/// The most provinces that the known positions may have in all, from one round of the search to the next.
const MOST_KEPT: usize = 1 << 23;
/// Values are cut off here, so that the sums of their squares stay finite.
const GREATEST_VALUE: f32 = 1e15;

/// Where the powers' values of one position are kept.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Appraisal(usize);

pub(super) struct Appraiser {
    variant: Variant,
    valuation: Box<dyn Valuation + Send>,
    judge: Judge,
    orders: Orders,
    /// The units of the position that is being searched, in the next movement phase.
    background: Position,
    /// What a unit would be worth to its power against that background.
    worth: FxHashMap<(Power, Unit), f32>,
    /// Many combinations of plans come to the same.
    known: FxHashMap<Position, Appraisal>,
    values: Vec<f32>,
    /// How often the valuation has been asked.
    pub valued: u64,
}

impl Appraiser {
    pub fn new(variant: &Variant, valuation: Box<dyn Valuation + Send>) -> Appraiser {
        Appraiser {
            variant: variant.clone(),
            valuation,
            judge: Judge::new(variant),
            orders: Orders::new(),
            background: variant.start().clone(),
            worth: FxHashMap::default(),
            known: FxHashMap::default(),
            values: Vec::new(),
            valued: 0,
        }
    }

    /// Prepares for the positions that can follow this one.
    pub fn reset(&mut self, position: &Position) {
        self.background.clone_from(position);
        self.background.clear_dislodged();
        self.background.phase = self.variant.phase_after(position.phase);
        while self.background.phase.kind() != PhaseKind::Movement {
            self.background.phase = self.variant.phase_after(self.background.phase);
        }
        self.background.to_order = self.variant.powers_with_units(&self.background);
        self.worth.clear();
        self.known.clear();
        self.values.clear();
        self.valued = 0;
    }

    /// Keeps a long search within its memory. Earlier appraisals must not be used afterwards.
    pub fn make_room(&mut self) {
        if self.known.len() * self.variant.map().len() > MOST_KEPT {
            self.known.clear();
            self.values.clear();
        }
    }

    pub fn value(&self, appraisal: Appraisal, power: Power) -> f32 {
        self.values[appraisal.0 + power.index()]
    }

    /// Appraises the position after a phase.
    pub fn appraise(&mut self, position: &Position) -> Appraisal {
        if let Some(&known) = self.known.get(position) {
            return known;
        }
        let mut settled = position.clone();
        let mut orders = std::mem::take(&mut self.orders);
        while settled.phase().kind() != PhaseKind::Movement && settled.winners().is_empty() {
            orders.clear();
            for power in settled.powers_to_order().iter() {
                orders.submit(power, self.plan_by_rule_of_thumb(&settled, power));
            }
            self.judge.play(&mut settled, &orders, &mut ());
        }
        self.orders = orders;

        let appraisal = Appraisal(self.values.len());
        self.values.resize(appraisal.0 + self.variant.powers().len(), 0.0);
        let values = &mut self.values[appraisal.0..];
        self.valuation.value(&settled, values);
        assert!(values.iter().all(|value| value.is_finite()), "a valuation gave {values:?}");
        for value in values {
            *value = value.clamp(-GREATEST_VALUE, GREATEST_VALUE);
        }
        self.valued += 1;
        self.known.insert(position.clone(), appraisal);
        appraisal
    }

    /// Appraises the position after a movement phase in which every unit holds.
    pub fn appraise_after_holding(&mut self, mut position: Position) -> Appraisal {
        self.orders.clear();
        self.judge.play(&mut position, &self.orders, &mut ());
        self.appraise(&position)
    }

    /// Retreats to the best places, the best builds, or the removal of the units that are worth least.
    pub fn plan_by_rule_of_thumb(&mut self, position: &Position, power: Power) -> Vec<Order> {
        let is_retreat = position.phase().kind() == PhaseKind::Retreat;
        let (options, count) = if is_retreat {
            retreat_options(&self.variant, position, power)
        } else {
            adjustment_options(&self.variant, position, power)
        };
        let counts_centres =
            self.variant.phase_after(position.phase()).kind() == PhaseKind::Adjustment;
        let mut rate = |order: Order| match order {
            Order::Retreat { unit, to } => {
                let captures = counts_centres
                    && self.variant.map().is_centre(to.province())
                    && position.owner(to.province()) != Some(power);
                (captures, self.worth(power, unit.moved_to(to)))
            }
            Order::Build { unit } => (false, self.worth(power, unit)),
            Order::Disband { unit } if !is_retreat => (false, -self.worth(power, unit)),
            Order::Disband { .. }
            | Order::Waive
            | Order::Hold { .. }
            | Order::Move { .. }
            | Order::SupportHold { .. }
            | Order::SupportMove { .. }
            | Order::Convoy { .. }
            | Order::Transform { .. } => (false, f32::MIN),
        };
        let mut rated: Vec<_> = options.into_iter().map(|order| (rate(order), order)).collect();
        rated.sort_by(|(one, _), (other, _)| other.0.cmp(&one.0).then(other.1.total_cmp(&one.1)));

        let mut plan: Vec<Order> = Vec::with_capacity(count);
        for (_, order) in rated {
            if plan.len() < count && !plan.iter().any(|&other| clash(order, other)) {
                plan.push(order);
            }
        }
        plan.sort_unstable_by_key(|order| order.province());
        plan
    }

    fn worth(&mut self, power: Power, unit: Unit) -> f32 {
        if let Some(&worth) = self.worth.get(&(power, unit)) {
            return worth;
        }
        let mut position = self.background.clone();
        position.remove_unit(unit.province());
        let without = self.appraise(&position);
        position.place(power, unit);
        let with = self.appraise(&position);
        let worth = self.value(with, power) - self.value(without, power);
        self.worth.insert((power, unit), worth);
        worth
    }
}

/// Whether two orders are for one province, or retreat to one.
fn clash(one: Order, other: Order) -> bool {
    if let (Order::Retreat { to, .. }, Order::Retreat { to: there, .. }) = (one, other)
        && to.province() == there.province()
    {
        return true;
    }
    one.province() == other.province()
}
