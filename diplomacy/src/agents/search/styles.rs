//! How each rival has been seen to play.
//!
//! Few players follow an equilibrium. So each rival is taken to be a blend of four styles, and the
//! blend is fitted to its orders as the game goes on, by expectation-maximisation.

use boardjudge_kernel::Rng;
use rustc_hash::FxHashMap;

use super::evaluator::Plan;
use super::forces::Forces;
use super::mix::Mix;
use super::parties::Party;
use super::response::Choices;
use crate::{Greedy, Order, Position, Power, Province, Variant};

// The styles are indexes into a `Blend`.
/// A rival of this style mixes its plans as the search would.
const CALCULATING: usize = 0;
/// A rival of this style heads for the nearest centres.
const DIRECT: usize = 1;
/// A rival of this style repeats its last orders. One that gives none does that too.
const HABITUAL: usize = 2;
/// A rival of this style moves at random.
const ERRATIC: usize = 3;

/// A number for each style.
type Blend = [f32; 4];

/// The blend of a rival of which nothing is known.
const PRIOR: Blend = [0.7, 0.2, 0.05, 0.05];
/// How many orders it takes to outweigh that.
const PRIOR_WEIGHT: f32 = 2.0;
/// How much the other rivals' orders say about one rival, beside its own.
const OTHERS_WEIGHT: f32 = 0.1;
/// How much of the evidence is kept from one phase to the next.
const MEMORY: f32 = 0.85;
/// The styles other than calculating, and how many plans stand for each.
const PLANS_PER_STYLE: [(usize, usize); 3] = [(DIRECT, 12), (HABITUAL, 2), (ERRATIC, 4)];

#[derive(Debug)]
pub(super) struct Styles {
    greedy: Greedy,
    /// By power: for each order that it gave, the chance of that order under each style, and how
    /// much it still counts.
    evidence: Vec<Vec<(Blend, f32)>>,
    /// For a unit's province and where it might be sent: the chance of that under each style.
    predictions: FxHashMap<(Province, Province), Blend>,
    last_orders: FxHashMap<Province, (Power, Order)>,
}

impl Styles {
    pub fn new(variant: &Variant) -> Styles {
        Styles {
            greedy: Greedy::default(),
            evidence: vec![Vec::new(); variant.powers().len()],
            predictions: FxHashMap::default(),
            last_orders: FxHashMap::default(),
        }
    }

    /// A plan that heads for the nearest centres.
    pub fn direct_plan(
        &mut self,
        variant: &Variant,
        position: &Position,
        forces: &Forces,
        rng: &mut Rng,
    ) -> Plan {
        let mut plan = forces.standing_still();
        for &order in self.greedy.plan(variant, position, forces.power, rng) {
            if let Some(unit) = order.province().and_then(|at| forces.unit_in[at]) {
                plan[unit] = order;
            }
        }
        plan
    }

    /// The plans that a power might play without calculating, each with its chance.
    pub fn uncalculated_plans(
        &mut self,
        variant: &Variant,
        position: &Position,
        forces: &Forces,
        rng: &mut Rng,
    ) -> Vec<(Plan, f32)> {
        let blend = self.blend(forces.power);
        let mut plans = Vec::new();
        for (style, count) in PLANS_PER_STYLE {
            for _ in 0..count {
                let mut plan = self.direct_plan(variant, position, forces, rng);
                for (unit, order) in plan.iter_mut().enumerate() {
                    if style == ERRATIC {
                        // The moves by land come first, and the landings are mostly left out.
                        let step = forces.steps[unit].get(rng.below(forces.reach[unit].len() + 1));
                        *order = step.map_or(forces.hold(unit), |step| step.order);
                    } else if style == HABITUAL {
                        *order = self
                            .last_order(forces.power, forces.units[unit].province())
                            .unwrap_or(*order);
                    }
                }
                plans.push((plan, blend[style] / count as f32));
            }
        }
        plans
    }

    /// Begins a movement phase, in which the rivals' orders are to be set against what is expected.
    pub fn begin_phase(&mut self, parties: &[Party]) {
        self.predictions.clear();
        self.last_orders.clear();
        for evidence in &mut self.evidence {
            for (_, weight) in evidence.iter_mut() {
                *weight *= MEMORY;
            }
            evidence.retain(|&(_, weight)| weight > 0.05);
        }
        for rival in parties.iter().filter(|party| !party.mix.uncalculated.is_empty()) {
            if let Choices::Movement(forces) = &rival.choices {
                self.predict(forces, &rival.mix);
            }
        }
    }

    /// Notes where each style would send a rival's units.
    fn predict(&mut self, forces: &Forces, mix: &Mix) {
        for (unit, steps) in forces.units.iter().zip(&forces.steps) {
            let ends = steps.iter().map(|step| step.to.province()).chain([unit.province()]);
            for end in ends {
                let mut chances = Blend::default();
                chances[ERRATIC] = 1.0 / (steps.len() + 1) as f32;
                self.predictions.insert((unit.province(), end), chances);
            }
        }
        let examples = PLANS_PER_STYLE
            .into_iter()
            .flat_map(|(style, count)| std::iter::repeat_n((style, 1.0 / count as f32), count));
        let uncalculated = mix.uncalculated.iter().map(|(plan, _)| plan).zip(examples);
        let calculated = mix.calculated_chances().into_iter().map(|chance| (CALCULATING, chance));
        for (plan, (style, chance)) in uncalculated.chain(mix.plans.iter().zip(calculated)) {
            for journey in plan.iter().filter_map(|&order| journey(order)) {
                if let Some(chances) = self.predictions.get_mut(&journey)
                    && style != ERRATIC
                {
                    chances[style] += chance;
                }
            }
        }
    }

    /// Learns from an order of the movement phase that has begun.
    pub fn see(&mut self, power: Power, order: Order) {
        let Some(journey @ (from, _)) = journey(order) else { return };
        if let Some(chances) = self.predictions.remove(&journey) {
            self.evidence[power.index()].push((chances, 1.0));
        }
        self.last_orders.insert(from, (power, order));
    }

    fn last_order(&self, power: Power, province: Province) -> Option<Order> {
        self.last_orders.get(&province).filter(|(by, _)| *by == power).map(|&(_, order)| order)
    }

    fn blend(&self, power: Power) -> Blend {
        let mut blend = PRIOR;
        for _ in 0..8 {
            let mut counts = PRIOR.map(|share| share * PRIOR_WEIGHT);
            for (giver, evidence) in self.evidence.iter().enumerate() {
                let relevance = if giver == power.index() { 1.0 } else { OTHERS_WEIGHT };
                for (chances, weight) in evidence {
                    let fits: Blend = std::array::from_fn(|style| blend[style] * chances[style]);
                    let total: f32 = fits.iter().sum();
                    for (count, fit) in counts.iter_mut().zip(fits) {
                        *count += relevance * weight * fit / total;
                    }
                }
            }
            let total: f32 = counts.iter().sum();
            blend = counts.map(|count| count / total);
        }
        blend
    }
}

/// For an order of a movement phase: where its unit is, and where it is meant to end up.
fn journey(order: Order) -> Option<(Province, Province)> {
    match order {
        Order::Move { unit, to, .. } => Some((unit.province(), to.province())),
        Order::Hold { unit }
        | Order::SupportHold { unit, .. }
        | Order::SupportMove { unit, .. }
        | Order::Convoy { unit, .. }
        | Order::Transform { unit, .. } => Some((unit.province(), unit.province())),
        Order::Retreat { .. } | Order::Disband { .. } | Order::Build { .. } | Order::Waive => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Agent, Call, Event, Failure, Random, Runner, Search};

    struct Absent;

    impl Agent<Variant> for Absent {
        fn act(&mut self, _: &mut Call<'_, Variant>) -> Result<(), Failure> {
            Ok(())
        }
    }

    #[test]
    fn a_rivals_style_is_found_within_three_years() {
        let variant = Variant::built_in("France vs Austria").unwrap();
        let france = variant.power("France").unwrap();
        let rivals: [(Box<dyn Agent<Variant>>, _); 3] = [
            (Box::new(Greedy::default()), DIRECT),
            (Box::new(Absent), HABITUAL),
            (Box::new(Random), ERRATIC),
        ];
        for (mut rival, style) in rivals {
            let mut search = Unforgetting(Search::new(&variant, 1));
            let mut agents: [&mut dyn Agent<Variant>; 2] = [&mut search, &mut rival];
            let mut runner = Runner::new(&variant).until("S1904M".parse().unwrap());
            runner.play(&mut variant.start().clone(), &mut agents, 1, &mut ());
            let blend = search.0.styles.blend(france);
            assert!(blend[style] > 0.4, "{style}: {blend:?}");
        }
    }

    /// A search that is not told when its game ends.
    struct Unforgetting(Search);

    impl Agent<Variant> for Unforgetting {
        fn act(&mut self, call: &mut Call<'_, Variant>) -> Result<(), Failure> {
            self.0.act(call)
        }

        fn watches(&self) -> bool {
            true
        }

        fn observe(&mut self, state: &Position, event: &Event) -> Result<(), Failure> {
            self.0.observe(state, event)
        }
    }
}
