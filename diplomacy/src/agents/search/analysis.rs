//! What the search makes of a position, and of the orders that were given in it.

use boardjudge_kernel::{Rng, Seats};

use super::Search;
use super::evaluator::{Evaluator, Plan, Samples, best, mean, row_means};
use super::mix::Mix;
use super::parties::{Party, sample};
use crate::rules::default_orders;
use crate::{Forecast, Judge, Order, Orders, PhaseKind, Position, Power, Variant};

/// How many samples of the others' plans a figure is the mean of.
const SAMPLES: usize = 96;

/// What a [`Search`] makes of a position.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// One for each of the variant's players.
    pub outlooks: Vec<Outlook>,
}

/// One power's prospects, if every power plays as the search would.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outlook {
    /// That power.
    pub power: Power,
    /// By the search's valuation. The built-in one gives a share of the game, from 0 to 1.
    pub value: f32,
    /// How many centres it is heading for, by the built-in [`Forecast`].
    pub centres: f32,
    /// Its mixed strategy, with the likeliest plan first. It is empty if the power has nothing to
    /// order, or is hidden by fog.
    pub plans: Vec<RatedPlan>,
}

/// A power's orders for one phase, and what they lead to on average. In an [`Analysis`] the others
/// play their mixed strategies, and in a [`Decision`] they also make mistakes now and then.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RatedPlan {
    /// The orders, in their standard form.
    pub orders: Vec<Order>,
    /// How often the search would give exactly these.
    pub probability: f32,
    /// The power's [`value`](Outlook::value) if it does.
    pub value: f32,
    /// Its [`centres`](Outlook::centres) if it does.
    pub centres: f32,
}

/// The orders that a power gave, beside the best that the search finds.
///
/// Both are rated against what the others could be expected to do, and not against what they did.
/// So a sound guess that went wrong costs nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// Whose decision it was.
    pub power: Power,
    /// Its legal orders. Outside the winter, each unit that had none has its default.
    pub played: RatedPlan,
    /// A plan that is at least as good, and keeps the orders that did no harm.
    pub better: RatedPlan,
}

impl Decision {
    /// How much value the power gave away.
    pub fn cost(&self) -> f32 {
        self.better.value - self.played.value
    }
}

/// Rates plans by the search's valuation, and in centres.
struct Rater<'a> {
    values: &'a mut Evaluator,
    centres: Evaluator,
    samples: &'a Samples<'a>,
}

impl<'a> Rater<'a> {
    fn new(
        variant: &Variant,
        position: &Position,
        values: &'a mut Evaluator,
        samples: &'a Samples<'a>,
    ) -> Rater<'a> {
        let mut forecast = Forecast::new(variant);
        let in_centres =
            move |position: &Position, out: &mut [f32]| forecast.centres(position, out);
        let mut centres = Evaluator::new(variant, Box::new(in_centres));
        centres.reset(position);
        Rater { values, centres, samples }
    }

    fn values(&mut self, power: Power, plans: &[Plan]) -> Vec<f32> {
        self.values.set_opponents(power, self.samples);
        row_means(&self.values.values(plans), plans.len())
    }

    fn rate(&mut self, power: Power, orders: Plan, probability: f32) -> RatedPlan {
        let plans = std::slice::from_ref(&orders);
        let value = self.values(power, plans)[0];
        self.centres.set_opponents(power, self.samples);
        let centres = mean(&self.centres.values(plans));
        RatedPlan { orders, probability, value, centres }
    }

    /// Gives back to a better plan each of the played orders that makes next to no difference.
    fn keep_harmless_orders(&mut self, power: Power, played: &Plan, better: &mut Plan) {
        let values = self.values(power, &[played.clone(), better.clone()]);
        let enough = values[1] - (values[1] - values[0]) / 10.0;
        for &order in played {
            let same_unit = better.iter().position(|other| other.province() == order.province());
            let Some(index) = same_unit.filter(|&index| better[index] != order) else { continue };
            let mut trial = better.clone();
            trial[index] = order;
            if is_coherent(&trial) && self.values(power, std::slice::from_ref(&trial))[0] >= enough
            {
                *better = trial;
            }
        }
    }
}

impl Search {
    /// Evaluates a position, and finds each power's mixed strategy.
    ///
    /// In a position that is [seen through fog](Variant::seen_by), the rest is guessed.
    pub fn analyse(&mut self, position: &Position, rng: &mut Rng) -> Analysis {
        let variant = &self.variant.clone();
        let whole = &self.whole_position(position, rng);
        let shown = position.viewers().unwrap_or(variant.players());
        let parties = self.solve(whole, variant.players(), rng);
        let mixes = parties.iter().map(|party| (party.power, &party.mix));
        let samples: Vec<_> = mixes
            .map(|(power, mix)| (power, mix.draw(&mix.probabilities(), SAMPLES, rng)))
            .collect();
        let mut rater = Rater::new(variant, whole, &mut self.evaluator, &samples);

        let mut outlooks = Vec::new();
        for power in variant.players().iter() {
            let mut plans: Vec<RatedPlan> = Vec::new();
            let own = parties.iter().filter(|party| party.power == power);
            for (orders, probability) in own.flat_map(|party| legal_mix(variant, whole, party)) {
                // Two plans may differ only in orders that the variant forbids.
                match plans.iter_mut().find(|known| known.orders == orders) {
                    Some(known) => known.probability += probability,
                    None => plans.push(rater.rate(power, orders, probability)),
                }
            }
            plans.sort_by(|one, other| other.probability.total_cmp(&one.probability));
            let has_plans = !plans.is_empty();
            if !has_plans {
                plans.push(rater.rate(power, Vec::new(), 1.0));
            }
            let value = plans.iter().map(|plan| plan.probability * plan.value).sum();
            let centres = plans.iter().map(|plan| plan.probability * plan.centres).sum();
            plans.retain(|_| has_plans && shown.contains(power));
            outlooks.push(Outlook { power, value, centres, plans });
        }
        Analysis { outlooks }
    }

    /// Compares the orders that some powers `gave` in a position with the best that it finds for them.
    /// Powers that had nothing to order are left out, and so are those that fog hides.
    pub fn review(
        &mut self,
        position: &Position,
        powers: Seats,
        gave: &Orders,
        rng: &mut Rng,
    ) -> Vec<Decision> {
        let variant = &self.variant.clone();
        let whole = &self.whole_position(position, rng);
        let powers = powers & position.viewers().unwrap_or(powers);
        let parties = self.solve(whole, powers, rng);
        let samples = &sample(&parties, Mix::probabilities, SAMPLES, rng);
        let mut rater = Rater::new(variant, whole, &mut self.evaluator, samples);

        let mut decisions = Vec::new();
        for party in parties.iter().filter(|party| powers.contains(party.power)) {
            let power = party.power;
            let played = legal_plan(variant, whole, power, gave.of(power));
            let mut plans = vec![played.clone()];
            let mut probabilities = vec![0.0];
            for (plan, probability) in legal_mix(variant, whole, party) {
                if plan == played {
                    probabilities[0] += probability;
                } else {
                    plans.push(plan);
                    probabilities.push(probability);
                }
            }
            // A plan of the mix is no mistake, though the samples may favour another.
            let best = if probabilities[0] > 0.0 { 0 } else { best(&rater.values(power, &plans)) };
            let mut better = plans[best].clone();
            rater.keep_harmless_orders(power, &played, &mut better);
            let probability = if better == plans[best] { probabilities[best] } else { 0.0 };
            decisions.push(Decision {
                power,
                played: rater.rate(power, played, probabilities[0]),
                better: rater.rate(power, better, probability),
            });
        }
        decisions
    }
}

/// The plans that a party might play, as legal orders, each with its probability.
fn legal_mix(
    variant: &Variant,
    position: &Position,
    party: &Party,
) -> impl Iterator<Item = (Plan, f32)> {
    let mix = party.mix.plans.iter().zip(party.mix.probabilities());
    mix.filter(|&(_, probability)| probability > 0.0)
        .map(|(plan, probability)| (legal_plan(variant, position, party.power, plan), probability))
}

/// The legal orders of a plan, in the map's sequence. Outside the winter, each unit that has none gets
/// its default.
pub(super) fn legal_plan(
    variant: &Variant,
    position: &Position,
    power: Power,
    plan: &[Order],
) -> Plan {
    let mut orders = Orders::new();
    orders.submit(power, plan.iter().copied());
    let mut judge = Judge::new(variant);
    let mut legal = judge.validate(position, &orders).accepted().of(power).to_vec();
    if position.phase().kind() != PhaseKind::Adjustment {
        for default in default_orders(variant, position, power) {
            if legal.iter().all(|order| order.province() != default.province()) {
                legal.push(default);
            }
        }
    }
    legal.sort_by_key(|order| order.province());
    legal
}

/// Whether each support and convoy for one of the plan's own units matches that unit's order.
fn is_coherent(plan: &[Order]) -> bool {
    plan.iter().all(|&order| {
        let helped = plan.iter().find(|other| other.province() == order.helped_province());
        let expected = match order {
            Order::SupportMove { to, .. } => Some(to.province()),
            Order::Convoy { to, .. } => Some(to),
            Order::SupportHold { .. }
            | Order::Hold { .. }
            | Order::Move { .. }
            | Order::Transform { .. }
            | Order::Retreat { .. }
            | Order::Disband { .. }
            | Order::Build { .. }
            | Order::Waive => None,
        };
        helped.is_none_or(|helped| helped.destination() == expected)
    })
}
