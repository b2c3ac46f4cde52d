//! What the search makes of a position, and of a game's orders.

use schemars::JsonSchema;
use serde::Serialize;

/// What the search makes of a position.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Analysis {
    pub phase: String,
    pub effort: usize,
    pub powers: Vec<Outlook>,
    #[serde(skip)]
    pub text: String,
}

/// One power's prospects, if every power plays as the search would.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Outlook {
    pub power: String,
    /// How many centres it owns.
    pub centres: usize,
    /// How many it can expect to own in the coming years.
    pub heading_for: f64,
    /// Its share of the game, from 0 to 1, unless the caller has given another valuation.
    pub value: f64,
    /// The likeliest is first. There is none if it has nothing to order.
    pub plans: Vec<Plan>,
}

/// A power's orders for one phase, and its prospects if it gives them.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Plan {
    pub orders: Vec<String>,
    /// How often the search would give exactly these orders.
    pub probability: f64,
    pub heading_for: f64,
    pub value: f64,
}

/// What the search makes of the orders of a game.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Review {
    /// How many were reviewed.
    pub phases: usize,
    pub effort: usize,
    /// The costliest is first.
    pub mistakes: Vec<Mistake>,
    pub powers: Vec<ReviewedPower>,
    #[serde(skip)]
    pub text: String,
}

/// One power's orders in one phase, for which the search has found clearly better ones.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Mistake {
    pub phase: String,
    /// Counted from one, as in `--phase 'step 7'`.
    pub step: usize,
    pub power: String,
    /// Whether the power gave no order at all.
    pub missed: bool,
    /// By how much the better plan's `heading_for` is greater.
    pub centres_lost: f64,
    /// By how much its `value` is.
    pub value_lost: f64,
    /// The orders in which the plans differ.
    pub changes: Vec<ChangedOrder>,
    pub played: Plan,
    pub better: Plan,
}

/// An order and the one to give in its place. Among builds and removals, either can be missing.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ChangedOrder {
    pub played: Option<String>,
    pub better: Option<String>,
}

/// The sums of all of one power's mistakes, listed or not.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ReviewedPower {
    pub power: String,
    /// In how many phases it had something to order.
    pub decisions: usize,
    pub mistakes: usize,
    pub centres_lost: f64,
    pub value_lost: f64,
}
