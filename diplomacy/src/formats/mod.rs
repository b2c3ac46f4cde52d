//! Positions, requests and records by name, as JSON and other judges have them.

mod entries;
mod godip;
mod map_file;
pub mod replay;
mod request;
mod saved_game;
mod setup;

pub use entries::Entries;
pub(crate) use entries::Text;
pub use map_file::{ImportError, import_map};
pub use request::{Answer, Request};
pub use setup::Setup;
