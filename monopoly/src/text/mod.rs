//! The game in words: reading and writing orders and edits, and describing refusals, events and positions.

mod draws;
mod edits;
mod explanation;
mod log;
mod names;
mod narration;
mod notation;
mod reading;
mod refusals;
mod separators;
mod sheet;
mod summary;
mod sums;
mod words;

pub use log::{Flow, Log, Verbosity};
pub use separators::check_json_sums;
pub(crate) use separators::separators;
pub use words::ParseError;
pub(crate) use {edits::apply_edits, explanation::explain, reading::read_order, sheet::read_sheet};
