//! How this program is started again, as a worker.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::{env, io};

use tokio::process::Command;

/// The environment variable by which a process knows that it is a worker.
const WORKER_VARIABLE: &str = "BOARDJUDGE_WORKER";

static WORKER_COMMAND: OnceLock<(OsString, Vec<OsString>)> = OnceLock::new();

/// Names the program that `serve` and `view` start as their workers. It must call
/// [`run`](crate::run), with any arguments. Only the first call has an effect.
///
/// By default the running executable is started again with its own arguments. That does not suit
/// an interpreter, or a program that does other work before it calls `run`.
pub fn set_worker_command(program: OsString, args: Vec<OsString>) {
    _ = WORKER_COMMAND.set((program, args));
}

pub(crate) fn is_worker() -> bool {
    env::var_os(WORKER_VARIABLE).is_some()
}

pub(super) fn command() -> io::Result<Command> {
    let (program, args) = match WORKER_COMMAND.get() {
        Some(command) => command.clone(),
        None => (executable()?.into(), env::args_os().skip(1).collect()),
    };
    let mut command = Command::new(program);
    command.args(args).env(WORKER_VARIABLE, "1");
    Ok(command)
}

fn executable() -> io::Result<PathBuf> {
    let path = env::current_exe()?;
    // Linux can still start a running program whose file has been deleted or replaced.
    Ok(if cfg!(target_os = "linux") && !path.exists() { "/proc/self/exe".into() } else { path })
}
