//! The `boardjudge` command, as a library: files, threads and terminals around the game crates.
//!
//! ```
//! use boardjudge::Status;
//!
//! assert_eq!(boardjudge::run(["boardjudge", "replay", "no-such-file.json"]), Status::Unusable);
//! ```

mod adjudicate;
mod agents;
mod audience;
mod catalogue;
mod cli;
mod diagnostics;
#[doc(hidden)]
#[expect(missing_debug_implementations, reason = "it holds closures and whole games")]
pub mod erased;
mod game_file;
mod games;
mod input;
mod master;
mod output;
mod pictures;
mod play;
mod render;
#[doc(hidden)]
pub mod replay;
mod scenario_command;
mod serve;
mod signals;
mod storage;
mod table;
mod tournament;
mod variant_command;
mod variants;
mod viewer;

use std::io::{self, Write};
use std::{ffi::OsString, process::ExitCode};

use clap::{CommandFactory, Parser};

use crate::cli::{Cli, Command};
pub use crate::serve::set_worker_command;

/// How a command ended. Worse ends compare as greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Exit status 0.
    Done,
    /// Exit status 1: a check found differences or faults.
    Differences,
    /// Exit status 2: the input or the command line was unusable.
    Unusable,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> ExitCode {
        ExitCode::from(status as u8)
    }
}

/// Runs a command line, whose first item is the program's name.
///
/// `serve` and `view` start this program again as their workers; see [`set_worker_command`].
pub fn run(args: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> Status {
    let result = match Cli::try_parse_from(args) {
        _ if serve::is_worker() => serve::run_worker(),
        Ok(Cli { command: Command::Adjudicate(args) }) => adjudicate::run(&args),
        Ok(Cli { command: Command::Replay(args) }) => replay::command::run(&args),
        Ok(Cli { command: Command::Variant { task, json } }) => variant_command::run(&task, json),
        Ok(Cli { command: Command::Master(command) }) => master::run(&command),
        Ok(Cli { command: Command::Completions { shell } }) => completions(shell),
        Ok(Cli { command: Command::Render(args) }) => render::run(&args),
        Ok(Cli { command: Command::View(args) }) => viewer::run(&args),
        Ok(Cli { command: Command::Serve(args) }) => serve::run(&args),
        Ok(Cli { command: Command::Play(args) }) => play::run(&args),
        Ok(Cli { command: Command::Tournament(args) }) => tournament::run(&args),
        Ok(Cli { command: Command::Scenario(args) }) => scenario_command::run(&args),
        Err(usage) => {
            let status = if usage.use_stderr() { Status::Unusable } else { Status::Done };
            usage.print().map(|()| status).map_err(Into::into)
        }
    };
    result.unwrap_or_else(|error| {
        // Whoever closed the pipe has read all that they want.
        if error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
        {
            return Status::Done;
        }
        diagnostics::error(format_args!("{error:#}"));
        Status::Unusable
    })
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<Status> {
    // The generator would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "boardjudge", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Status::Done)
}
