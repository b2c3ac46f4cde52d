//! The game in words: reading and writing orders and edits, and describing refusals, events and positions.

mod cards;
mod draws;
mod edits;
mod explanation;
mod log;
mod narration;
mod notation;
mod numbers;
mod reading;
mod refusals;
mod summary;
mod sums;
mod told;
mod words;

pub use log::{Flow, Log, Verbosity};
pub use sums::check_json_sums;
pub(crate) use told::told_order;
pub(crate) use {edits::apply_edits, explanation::explain, reading::read_order, sums::separators};

/// Why a text is not a [`Throw`](crate::Throw), a [`Flow`], a [`Verbosity`] or a course's history.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(pub(crate) String);
