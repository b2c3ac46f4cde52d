//! The `boardjudge` command, as a library: files, threads and terminals around the game crates.
//!
//! ```
//! use boardjudge::Status;
//!
//! assert_eq!(boardjudge::run(["boardjudge", "replay", "no-such-file.json"]), Status::Unusable);
//! ```
//!
//! The command line (`cli`), the service (`http`) and the Python package all work through one
//! [`session`]. What the app knows of each game is in `games`. `docs/architecture.md` has a map.

mod cli;
mod games;
mod http;
mod input;
#[expect(missing_debug_implementations, reason = "it holds closures and whole games")]
pub mod session;
mod storage;
mod terminal;

use std::ffi::OsString;

pub use crate::cli::{App, Status};
#[doc(hidden)]
pub use crate::games::diplomacy::{replay, viewer_schema};
pub use crate::http::set_worker_command;

/// Runs a command line, whose first item is the program's name, with the built-in games.
///
/// `serve` and `view` start this program again as their workers; see [`set_worker_command`].
pub fn run(args: impl IntoIterator<Item = impl Into<OsString>>) -> Status {
    App::default().run(args)
}
