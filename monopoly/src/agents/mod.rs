//! The built-in players.

mod appraiser;
mod building;
mod buying;
mod greedy;
mod rescue;
mod strategy;
mod trading;
mod valuation;

pub use greedy::Greedy;
