//! Positions, requests and records by name, as JSON has them.

mod entries;
pub mod replay;
mod request;
mod saved_game;
mod setup;

pub use entries::Entries;
pub(crate) use entries::Text;
pub use request::{Answer, Request};
pub use setup::Setup;
