//! Ending a child's descendants along with it, also when we are interrupted.

use std::collections::BTreeMap;
use std::io;
use std::process::{self, Child, Command};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The variable by which a descendant is known after it has left its process group.
const MARK: &str = "BOARDJUDGE_AGENT";

/// Each living family's first process, by its mark.
static FAMILIES: Mutex<BTreeMap<String, u32>> = Mutex::new(BTreeMap::new());

fn families() -> MutexGuard<'static, BTreeMap<String, u32>> {
    FAMILIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// No family is founded between the killing and `then`.
pub(super) fn kill_all_and(then: impl FnOnce()) {
    let families = families();
    families.iter().for_each(|(mark, &head)| kill(head, mark));
    then();
}

/// A child and all that it starts, which are killed when this is dropped. The child must not have
/// been waited for by then, so that its id is still its own.
pub(super) struct Family(String);

impl Family {
    pub fn found(command: &mut Command) -> io::Result<(Child, Family)> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        super::interrupt::watch();
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let mark = format!("{}-{}", process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let mut families = families();
        let child = command.env(MARK, &mark).spawn()?;
        families.insert(mark.clone(), child.id());
        Ok((child, Family(mark)))
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        let head = families().get(&self.0).copied();
        head.into_iter().for_each(|head| kill(head, &self.0));
        families().remove(&self.0);
    }
}

#[cfg(unix)]
fn kill(head: u32, mark: &str) {
    use nix::sys::signal::{Signal::SIGKILL, kill, killpg};
    use nix::unistd::Pid;

    _ = killpg(Pid::from_raw(head.cast_signed()), SIGKILL);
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
