//! The built-in players.

mod evaluation;
mod greedy;
mod strategy;

pub use greedy::Greedy;
