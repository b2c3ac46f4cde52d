//! A game in progress.

mod notation;
mod reporting;
mod rules;
mod wake;

pub use self::reporting::settle_auction;
