//! Ctrl-C, a closed terminal, and a request to end.

use std::sync::atomic::{AtomicBool, Ordering};
use std::{process, sync::Once};

use boardjudge_kernel::runner::ChanceSource;
use boardjudge_kernel::{Choices, Rng};

use crate::signals;

static ADJOURNS: AtomicBool = AtomicBool::new(false);
static HAS_COME: AtomicBool = AtomicBool::new(false);

/// From now on an interrupt ends the agents' processes too, which the terminal does not reach.
pub(super) fn watch() {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        _ = signals::on_interrupt(|| {
            if !ADJOURNS.load(Ordering::Relaxed) || HAS_COME.swap(true, Ordering::Relaxed) {
                super::family::kill_all_and(|| process::exit(130));
            }
        });
    });
}

pub(super) fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}

/// Fair dice for a game that the first interrupt only adjourns, so that it can be saved.
pub(crate) struct Interruptible(u64);

impl Interruptible {
    pub fn new(seed: u64) -> Interruptible {
        ADJOURNS.store(true, Ordering::Relaxed);
        watch();
        Interruptible(seed)
    }
}

impl<R: Choices> ChanceSource<R> for Interruptible {
    fn seed(&self) -> u64 {
        self.0
    }

    fn next_chance(&mut self, rules: &R, state: &R::State, rng: &mut Rng) -> Option<R::Chance> {
        rules.sample_chance(state, rng)
    }

    fn should_stop(&self, _: &R::State) -> bool {
        has_come()
    }
}
