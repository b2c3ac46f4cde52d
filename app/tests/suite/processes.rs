//! Watching and signalling the processes that a test has started, through Linux's `/proc`.

use std::time::{Duration, Instant};
use std::{fs, thread};

use nix::sys::signal::{self, Signal};
use nix::unistd::Pid;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(45);

#[track_caller]
pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < PATIENCE, "waited in vain until {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

pub fn send(id: u32, signal: Signal) {
    signal::kill(Pid::from_raw(id.cast_signed()), signal).unwrap();
}

struct Stat {
    state: String,
    parent: u32,
    /// Its time on the processor, in hundredths of a second.
    ticks: u64,
}

fn stat(id: u32) -> Option<Stat> {
    let text = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
    let fields: Vec<_> = text.rsplit_once(") ")?.1.split(' ').collect();
    let ticks = fields[11].parse::<u64>().ok()? + fields[12].parse::<u64>().ok()?;
    Some(Stat { state: fields[0].to_owned(), parent: fields[1].parse().ok()?, ticks })
}

pub fn has_ended(id: u32) -> bool {
    stat(id).is_none_or(|stat| stat.state == "Z")
}

pub fn is_stopped(id: u32) -> bool {
    stat(id).is_some_and(|stat| stat.state == "T")
}

pub fn ignores(id: u32, signal: Signal) -> bool {
    let status = fs::read_to_string(format!("/proc/{id}/status")).unwrap();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:")).unwrap();
    u64::from_str_radix(mask.trim(), 16).unwrap() & (1 << (signal as i32 - 1)) != 0
}

/// Those that have not ended.
pub fn children(parent: u32) -> Vec<u32> {
    let entries = fs::read_dir("/proc").unwrap().flatten();
    let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    ids.filter(|&id| stat(id).is_some_and(|it| it.parent == parent && it.state != "Z")).collect()
}

/// The time that a process and its living children have had on the processor.
pub fn processor_time(id: u32) -> Duration {
    let family = children(id).into_iter().chain([id]);
    Duration::from_millis(10 * family.filter_map(stat).map(|stat| stat.ticks).sum::<u64>())
}

/// Whether a thread of a process or of its children is on the processor, or waits for it.
pub fn is_working(id: u32) -> bool {
    let family = children(id).into_iter().chain([id]);
    let threads = family.flat_map(|id| fs::read_dir(format!("/proc/{id}/task"))).flatten();
    let mut stats = threads.filter_map(|it| stat(it.ok()?.file_name().to_str()?.parse().ok()?));
    stats.any(|stat| stat.state == "R")
}
