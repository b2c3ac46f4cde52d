//! The search's advice to people: the analysis of a position, a hint, and the review of a game.

mod position;
mod review;
mod search;
mod text;

use boardjudge_diplomacy::{Order, RatedPlan, Variant};
use boardjudge_kernel::Notation;

pub(super) use self::position::{analyse, choose, hint};
pub(super) use self::review::review;
use crate::session::wire;

/// The orders as text, by the codes of their provinces.
fn write_sorted(variant: &Variant, mut orders: Vec<Order>) -> Vec<String> {
    orders.sort_by_key(|order| order.unit().map(|unit| variant.map().code(unit.province())));
    orders.iter().map(|order| variant.write_order(order)).collect()
}

fn plan_to_wire(variant: &Variant, plan: &RatedPlan) -> wire::Plan {
    wire::Plan {
        orders: write_sorted(variant, plan.orders.clone()),
        probability: plan.probability.into(),
        heading_for: plan.centres.into(),
        value: plan.value.into(),
    }
}
