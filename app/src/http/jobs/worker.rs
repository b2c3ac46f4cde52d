//! A worker's own side: it does one job after another, and ends with its pool.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{process, thread};

use anyhow::Result;
use serde::{Serialize, de::DeserializeOwned};

use super::frame;
use crate::terminal::signals;

const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(250);

static IS_BUSY: AtomicBool = AtomicBool::new(false);

/// Makes a state from the pool's setup, and then answers jobs until the pool is gone.
pub(in crate::http) fn work<Setup, State, J, A>(
    set_up: impl FnOnce(Setup) -> Result<State>,
    answer: impl Fn(&State, J) -> Result<A>,
) -> Result<()>
where
    Setup: DeserializeOwned,
    J: DeserializeOwned,
    A: Serialize,
{
    // A terminal or a service manager signals all our processes, and jobs under way are to finish.
    signals::on_interrupt(|| {})?;
    thread::Builder::new().spawn(exit_if_orphaned)?;

    let mut input = io::stdin().lock();
    let state = set_up(frame::read(&mut input)?)?;
    send(frame::READY.as_bytes())?;
    while let Ok(job) = frame::read(&mut input) {
        IS_BUSY.store(true, Ordering::Relaxed);
        let answer = frame::encode(&answer(&state, job)?)?;
        IS_BUSY.store(false, Ordering::Relaxed);
        send(&answer)?;
    }
    Ok(())
}

/// A pool whose own process is killed cannot kill its workers. An idle one then sees its input end,
/// but a busy one is not reading.
fn exit_if_orphaned() {
    loop {
        thread::sleep(HEARTBEAT_INTERVAL);
        if IS_BUSY.load(Ordering::Relaxed) && send(&frame::HEARTBEAT).is_err() {
            process::exit(1);
        }
    }
}

fn send(bytes: &[u8]) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(bytes)?;
    output.flush()
}
