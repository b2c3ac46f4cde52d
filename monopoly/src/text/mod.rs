//! The game in words: orders both ways, refusals, events and positions.

mod draws;
mod edits;
mod explanation;
mod log;
mod narration;
mod notation;
mod reading;
mod refusals;
mod sheet;
mod summary;
mod words;

pub use log::{Flow, Log, Verbosity};
pub use words::ParseError;
pub(crate) use {edits::edited, explanation::explain, reading::read_order, sheet::read_sheet};
