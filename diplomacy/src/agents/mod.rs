//! The built-in players.

mod greedy;
mod outlook;
mod strategy;

pub use greedy::Greedy;
