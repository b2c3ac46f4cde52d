//! The plans of a *side*, which is one power or several that choose together.

use anyhow::{Result, anyhow, bail, ensure};
use boardjudge::session::wire;
use boardjudge_diplomacy::{Order, PlanJudge, Position, Power, RefusedOrder, Unit};
use boardjudge_kernel::text::excerpt;
use boardjudge_kernel::{DiagnosticKind, Notation, RejectedOrder, Seats};
use pyo3::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::axes::Axes;
use super::{checked_len, copy_numbers};

/// The names of a side's powers, and its plans, as they come from Python.
#[derive(FromPyObject)]
pub struct GivenSide(Vec<String>, GivenPlans);

#[derive(FromPyObject)]
enum GivenPlans {
    /// Rows of an action for each place, end to end.
    Actions(#[pyo3(from_py_with = copy_numbers)] Vec<i64>),
    Texts(Vec<Vec<String>>),
}

pub struct Side {
    /// Such as `FRANCE`, or `ENGLAND+FRANCE`.
    pub name: String,
    pub powers: Seats,
    /// All plans, end to end.
    orders: Vec<(Power, Order)>,
    ends: Vec<usize>,
    /// The texts that gave no order, each with the number of its plan.
    unread: Vec<(usize, wire::Fault)>,
}

/// Replaces the judge's plans with those of these sides. Returns whether every order is legal.
pub fn load(sides: &[Side], judge: &mut PlanJudge) -> bool {
    // Unlike `clear_plans`, this also forgets the orders of earlier calls, which would pile up.
    judge.reset(&judge.position().clone());
    let mut orders = Vec::new();
    for side in sides {
        for power in side.powers.iter() {
            for plan in 0..side.len() {
                orders.clear();
                orders.extend(side.orders_of(power, plan));
                judge.add(power, &orders);
            }
        }
    }
    judge.refused().is_empty() && sides.iter().all(|side| side.unread.is_empty())
}

impl Side {
    pub fn read_all(axes: &Axes, position: &Position, given: &[GivenSide]) -> Result<Vec<Side>> {
        let variant = axes.variant();
        let mut named = Seats::NONE;
        let mut sides = Vec::new();
        for GivenSide(names, plans) in given {
            let powers = axes.powers(names)?;
            if let Some(power) = (named & powers).lowest() {
                bail!("{} is on two sides", variant.power_code(power));
            }
            named = named | powers;
            let codes: Vec<_> = powers.iter().map(|power| variant.power_code(power)).collect();
            let mut side = Side {
                name: codes.join("+"),
                powers,
                orders: Vec::new(),
                ends: Vec::new(),
                unread: Vec::new(),
            };
            match plans {
                GivenPlans::Actions(actions) => side.read_actions(axes, position, actions)?,
                GivenPlans::Texts(plans) => side.read_texts(axes, position, plans),
            }
            ensure!(side.len() > 0, "{} has no plans; one with no orders is `[[]]`", side.name);
            sides.push(side);
        }
        Ok(sides)
    }

    /// How many plans it has.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// One power's part of a plan.
    pub fn orders_of(&self, power: Power, plan: usize) -> impl Iterator<Item = Order> {
        let start = plan.checked_sub(1).map_or(0, |before| self.ends[before]);
        let orders = self.orders[start..self.ends[plan]].iter();
        orders.filter(move |&&(author, _)| author == power).map(|&(_, order)| order)
    }

    /// The power that gives an order for `owner`'s unit. If that is none of the side's, the first of
    /// them gives it, and the judge says why it may not.
    fn author(&self, owner: Option<Power>) -> Power {
        let own = owner.filter(|&power| self.powers.contains(power));
        own.or(self.powers.lowest()).expect("a side has a power")
    }

    fn read_actions(&mut self, axes: &Axes, position: &Position, actions: &[i64]) -> Result<()> {
        let author = |province| self.author(axes.encoding.power_to_order(position, province));
        let authors: Vec<_> = axes.variant().map().provinces().map(author).collect();
        self.orders.reserve(actions.iter().filter(|&&action| action != 0).count());
        for (plan, actions) in actions.chunks(axes.places()).enumerate() {
            axes.read_actions(actions, |at, order| self.orders.push((authors[at.index()], order)))
                .map_err(|error| anyhow!("{}, plan {plan}: {error}", self.name))?;
            self.ends.push(self.orders.len());
        }
        Ok(())
    }

    fn read_texts(&mut self, axes: &Axes, position: &Position, plans: &[Vec<String>]) {
        let mut readings = FxHashMap::default();
        for (plan, texts) in plans.iter().enumerate() {
            for text in texts.iter().filter(|text| !text.trim().is_empty()) {
                match readings.entry(text).or_insert_with(|| self.read_text(axes, position, text)) {
                    Ok(order) => self.orders.push(*order),
                    Err(fault) => self.unread.push((plan, fault.clone())),
                }
            }
            self.ends.push(self.orders.len());
        }
    }

    /// The order that a text stands for, and the one power of the side that can give it.
    fn read_text(
        &self,
        axes: &Axes,
        position: &Position,
        text: &str,
    ) -> Result<(Power, Order), wire::Fault> {
        let variant = axes.variant();
        let read = |power| variant.read_order(position, power, text).map(|order| (power, order));
        let fault = |diagnostic| {
            wire::Fault::from(&RejectedOrder { text: excerpt(text).to_string(), diagnostic })
        };

        // The owner of the first place that is named reads it first. Another power might take that
        // name for the short form of one of its own places, as Austria takes `Rom` for Rumania.
        let place_of = |order: Order| order.unit().map(Unit::province);
        let spelt = variant.map().parse_order(text).and_then(place_of);
        let mut words = text.split(|letter: char| !letter.is_alphanumeric());
        let place = spelt.or_else(|| words.find_map(|word| variant.map().province(word)));
        let owner = place.and_then(|at| axes.encoding.power_to_order(position, at));
        let reading = read(self.author(owner));
        let is_for_place = reading.as_ref().is_ok_and(|&(_, order)| place_of(order) == place);
        if owner.is_some() && (spelt.is_some() || is_for_place) {
            return reading.map_err(fault);
        }

        let legal: Vec<_> = self.powers.iter().filter_map(|power| read(power).ok()).collect();
        match legal[..] {
            [order] => Ok(order),
            [] => reading.map_err(fault),
            _ => Err(wire::Fault {
                text: excerpt(text).to_string(),
                fault: DiagnosticKind::Ambiguous,
                message: "several of the side's powers could give this order".into(),
                suggestion: "name its place in full, or leave it out if it is a waiver".into(),
            }),
        }
    }

    fn refused<'a>(&self, judge: &'a PlanJudge) -> impl Iterator<Item = &'a RefusedOrder> {
        judge.refused().iter().filter(|refused| self.powers.contains(refused.power))
    }

    /// Once it is [loaded](load): its first `limit` faults, each with its name and a plan's number.
    pub fn faults(&self, judge: &PlanJudge, limit: usize) -> Vec<(wire::Fault, String, usize)> {
        let variant = judge.variant();
        let mut refused: Vec<_> = self.refused(judge).collect();
        refused.sort_by_key(|refused| refused.plan);
        let mut faults: Vec<_> = self.unread.iter().take(limit).cloned().collect();
        for &&RefusedOrder { power, plan, index, refusal, .. } in refused.iter().take(limit) {
            let order = self.orders_of(power, plan).nth(index).expect("the judge was given it");
            let diagnostic = variant.explain_refusal(judge.position(), power, &order, &refusal);
            let text = variant.map().write_order(order);
            faults.push((plan, wire::Fault::from(&RejectedOrder { text, diagnostic })));
        }
        faults.sort_by_key(|&(plan, _)| plan);
        let first = faults.into_iter().take(limit);
        first.map(|(plan, fault)| (fault, self.name.clone(), plan)).collect()
    }

    /// Once it is [loaded](load): its plans as rows of actions, without the refused orders.
    pub fn legal_actions(&self, axes: &Axes, judge: &PlanJudge) -> Result<Vec<i32>> {
        let refused: FxHashSet<_> =
            self.refused(judge).map(|it| (it.power, it.plan, it.index)).collect();
        let mut actions = vec![0; checked_len::<i32>("plans", &[self.len(), axes.places()])?];
        for (plan, row) in actions.chunks_mut(axes.places()).enumerate() {
            for power in self.powers.iter() {
                for (index, order) in self.orders_of(power, plan).enumerate() {
                    if !refused.contains(&(power, plan, index)) {
                        axes.write_action(order, row)?;
                    }
                }
            }
        }
        Ok(actions)
    }
}
