//! Other judges' files: saved games, godip's games and its service's JSON, and `.map` files.
//!
//! ```
//! use boardjudge_diplomacy::{Variant, formats::SavedGame};
//!
//! let json = r#"{"phases": [
//!   {"name": "S1901M", "state": {"units": {"FRANCE": ["A PAR"]}, "centers": {}},
//!    "orders": {"FRANCE": ["A PAR - BUR"]}},
//!   {"name": "F1901M", "state": {"units": {"FRANCE": ["A PIC"]}, "centers": {}}}]}"#;
//! let replay = SavedGame::from_json(json)?.replay(&Variant::classical())?;
//! assert_eq!(replay.mismatches[0].only_ours, ["FRANCE A BUR"]);
//! assert_eq!(replay.mismatches[0].only_recorded, ["FRANCE A PIC"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod by_power;
mod export;
#[cfg(feature = "godip-service")]
mod godip;
mod godip_games;
mod import;
mod map_file;
mod recorded_powers;
mod replay;
pub(crate) mod request;
mod saved_game;
pub(crate) mod setup;
mod zobrist;

pub use export::to_saved_game;
#[cfg(feature = "godip-service")]
pub use godip::GodipService;
pub use map_file::import_map;
pub use replay::{Mismatch, Replay, ReplayError};
pub use saved_game::{SavedGame, SavedGameError};

/// Why a `.map` file, a designer's SVG map or a request to godip's service cannot be read.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct FormatError(pub(crate) String);
