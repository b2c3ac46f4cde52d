//! The game in words: orders both ways, refusals, events and positions.

mod log;
mod narration;
mod notation;
mod reading;
mod refusals;
mod summary;
mod words;

pub use log::{Flow, Log, Verbosity};
pub(crate) use reading::read_order;
