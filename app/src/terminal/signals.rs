//! The signals that ask the command to end: Ctrl-C, a closed terminal, and SIGTERM.

use anyhow::Result;

/// From now on each such signal calls `handler`, on a thread of its own, and does not end the
/// process. A signal that is being ignored, as SIGHUP is under `nohup`, stays ignored.
#[cfg(unix)]
pub(crate) fn on_interrupt(mut handler: impl FnMut() + Send + 'static) -> Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;

    let heeded = [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = Signals::new(heeded)?;
    std::thread::Builder::new().spawn(move || {
        for _ in signals.forever() {
            handler();
        }
    })?;
    Ok(())
}

/// From now on Ctrl-C calls `handler`, on a thread of its own, and does not end the process.
#[cfg(not(unix))]
pub(crate) fn on_interrupt(handler: impl FnMut() + Send + 'static) -> Result<()> {
    Ok(ctrlc::set_handler(handler)?)
}

/// `sigaction` would tell, but it cannot be called without `unsafe`.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    match ignored_signals() {
        Some(mask) => mask & (1 << (signal - 1)) != 0,
        None => child_survives(signal),
    }
}

/// A bit for each ignored signal, from signal 1 up. Only Linux lists them.
#[cfg(unix)]
fn ignored_signals() -> Option<u128> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(mask.trim(), 16).ok()
}

/// A child ignores the signals that its parent does, and dies of the others.
#[cfg(unix)]
fn child_survives(signal: i32) -> bool {
    let mut shell = std::process::Command::new("/bin/sh");
    shell.args(["-c", &format!("kill -{signal} $$")]);
    shell.output().is_ok_and(|output| output.status.success())
}
