//! What every game in boardjudge shares: phases, validation, records, agents and game files.
//!
//! A game implements three traits:
//!
//! - [`Rules`], in types alone. A [`Judge`] then validates orders and advances states in place.
//! - [`Notation`], for names and text. The game can then be kept as a [`Record`], with pending orders,
//!   undo and a file, and be played by [agents](agent) under a [`Runner`] or in a [`tournament`].
//! - [`Reporting`], for the person who runs it. That adds reports, edits and amendments, and the game
//!   can be held to the [`laws`].
//!
//! Two more are optional: [`Strategy`](agent::Strategy) for search, and `picture::Draw`.
//!
//! # A whole game
//!
//! ```
#![doc = include_str!("../examples/sealed_bid.rs")]
//! ```

pub mod agent;
mod by_seat;
mod diagnostic;
mod entries;
mod judge;
pub mod laws;
mod notation;
mod observer;
#[cfg(feature = "pictures")]
pub mod picture;
pub mod record;
mod reporting;
mod rng;
pub mod ron_text;
mod rules;
pub mod runner;
mod seat;
pub mod sort;
mod submissions;
mod submitted;
pub mod text;
pub mod tournament;
pub mod variant;

pub use agent::call::Call;
pub use agent::interface::{Agent, Failure};
pub use by_seat::BySeat;
pub use diagnostic::{Diagnostic, DiagnosticKind, Span, VariantError};
pub use entries::Entries;
pub use judge::{Accepted, Judge, Refused, Verdicts};
pub use notation::Notation;
pub use observer::{EventLog, Observer};
pub use record::{game::Record, step::Input};
pub use reporting::{Decision, Reporting};
pub use rng::Rng;
pub use rules::{Rules, Turn, WakeConditions};
pub use runner::play::Runner;
pub use seat::{Seat, Seats};
pub use submissions::Submissions;
pub use submitted::{
    AuthoredOrders, LaterOrder, OrdersBySeat, RejectedOrder, SheetOrders, SubmittedOrder,
};
