//! Ending a child's descendants along with it, also when we are interrupted.

use std::collections::BTreeMap;
use std::io;
use std::process::{self, Child, Command};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The variable by which a descendant is known after it has left its process group.
const MARK: &str = "BOARDJUDGE_AGENT";

/// The first process of each group that has not been killed, by the group's mark.
static GROUPS: Mutex<BTreeMap<String, u32>> = Mutex::new(BTreeMap::new());

fn groups() -> MutexGuard<'static, BTreeMap<String, u32>> {
    GROUPS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Kills every group, and calls `then` before any new one can be spawned.
pub(super) fn kill_all_and(then: impl FnOnce()) {
    let groups = groups();
    for (mark, &leader) in groups.iter() {
        kill(leader, mark);
    }
    then();
}

/// A child and all that it starts, which are killed when this is dropped. The child must not have
/// been waited for by then, so that its id is still its own.
pub(super) struct ProcessGroup(String);

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, ProcessGroup)> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        super::interrupt::watch();
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let mark = format!("{}-{}", process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let mut groups = groups();
        let child = command.env(MARK, &mark).spawn()?;
        groups.insert(mark.clone(), child.id());
        Ok((child, ProcessGroup(mark)))
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        let leader = groups().get(&self.0).copied();
        if let Some(leader) = leader {
            kill(leader, &self.0);
        }
        groups().remove(&self.0);
    }
}

#[cfg(unix)]
fn kill(leader: u32, mark: &str) {
    use nix::sys::signal::{Signal::SIGKILL, kill, killpg};
    use nix::unistd::Pid;

    _ = killpg(Pid::from_raw(leader.cast_signed()), SIGKILL);
    // Only Linux lists processes here. Elsewhere one that has left the group is missed.
    let variable = format!("{MARK}={mark}");
    for entry in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
        if let Some(id) = entry.file_name().to_str().and_then(|name| name.parse().ok())
            && let Ok(environment) = std::fs::read(entry.path().join("environ"))
            && environment.split(|&byte| byte == 0).any(|known| known == variable.as_bytes())
        {
            _ = kill(Pid::from_raw(id), SIGKILL);
        }
    }
}

/// Without process groups, only the child itself is killed, by its owner.
#[cfg(not(unix))]
fn kill(_: u32, _: &str) {}
