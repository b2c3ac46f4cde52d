//! What every game in boardjudge shares: phases, validation, history, agents and game files.
//!
//! A game implements [`Rules`]. A [`Judge`] then validates orders and advances states in place, and
//! a [`History`] adds undo, forks, amendments and replay. With [`Choices`] and [`Notation`] as well,
//! the game can be held to the [`laws`]. As a [`Contest`] it can be played by [agents](agent) under
//! a [`Runner`], alone or in a [`tournament`], and kept as a [`Record`].
//!
//! What the documentation hides serves this project's own crates, and may change in any release.
//!
//! # A whole game
//!
//! ```
#![doc = include_str!("../examples/sealed_bid.rs")]
//! ```

pub mod agent;
mod contest;
mod diagnostic;
mod entries;
pub mod history;
mod judge;
pub mod laws;
mod observer;
#[cfg(feature = "pictures")]
pub mod picture;
pub mod record;
mod rng;
#[doc(hidden)]
pub mod ron_text;
mod rules;
pub mod runner;
mod seat;
pub mod sort;
mod submissions;
#[doc(hidden)]
pub mod text;
pub mod tournament;
#[doc(hidden)]
pub mod variant;

pub use agent::{Agent, Call, Failure};
pub use contest::{Alarms, Contest, RejectedOrder, Typed};
pub use diagnostic::{Diagnostic, DiagnosticKind, Span};
pub use entries::Entries;
pub use history::{History, Input};
pub use judge::{Accepted, Judge, Refused, Verdicts};
pub use observer::Observer;
pub use record::Record;
pub use rng::Rng;
pub use rules::{Choices, Notation, Rules, Turn};
pub use runner::Runner;
pub use seat::{Seat, Seats};
pub use submissions::Submissions;
pub use variant::VariantError;
