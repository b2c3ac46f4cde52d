//! What every game in boardjudge shares: phases, order validation, snapshot history and laws.
//!
//! A game implements [`Rules`]. A [`Judge`] then validates orders and advances states in place, and
//! a [`History`] adds undo, forks, amendments and replay. With [`Choices`] and [`Notation`] as well,
//! the game can be held to the [`laws`].
//!
//! # A whole game
//!
//! ```
#![doc = include_str!("../examples/sealed_bid.rs")]
//! ```

mod diagnostic;
mod entries;
pub mod history;
mod judge;
pub mod laws;
mod observer;
mod rng;
mod rules;
mod seat;
mod submissions;
pub mod text;
pub mod variant;

pub use diagnostic::{Diagnostic, Fault, Span};
pub use entries::Entries;
pub use history::{History, Input};
pub use judge::{Accepted, Judge, Refused, Verdicts};
pub use observer::Observer;
pub use rng::Rng;
pub use rules::{Choices, Notation, Rules, Turn};
pub use seat::{Seat, Seats};
pub use submissions::Submissions;
