//! The built-in players, and the valuation of positions.

mod evaluation;
mod forecast;
mod greedy;
mod guess;
mod search;

pub use self::forecast::{Forecast, Valuation, tuning};
pub use self::greedy::Greedy;
pub use self::search::{Analysis, Decision, Outlook, RatedPlan, Search};
