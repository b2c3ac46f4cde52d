//! Positions, requests and records by name, as JSON and other judges have them.

mod by_power;
mod export;
mod godip;
mod import;
mod map_file;
pub mod replay;
mod request;
mod saved_game;
mod setup;

pub use boardjudge_kernel::Entries;
pub(crate) use boardjudge_kernel::variant::Text;
pub use export::to_saved_game;
pub use godip::{GodipDesk, GodipError};
pub use map_file::{ImportError, import_map};
pub use request::{Answer, Request};
pub use setup::Setup;
