//! The built-in players.

mod appraisal;
mod dealing;
mod greedy;
mod strategy;

pub use greedy::Greedy;
