//! Ctrl-C, a closed terminal, and a request to end.

use std::sync::atomic::{AtomicBool, Ordering};
use std::{process, sync::Once};

use crate::terminal::{signals, typing};

static ADJOURNS: AtomicBool = AtomicBool::new(false);
static HAS_COME: AtomicBool = AtomicBool::new(false);

/// From now on an interrupt ends the agents' processes too, which the terminal does not reach.
pub(super) fn watch() {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| _ = signals::on_interrupt(come));
}

/// Acts on an interrupt. While a line is being edited, Ctrl-C is a key and sends no signal.
pub(super) fn come() {
    if !ADJOURNS.load(Ordering::Relaxed) || HAS_COME.swap(true, Ordering::Relaxed) {
        typing::restore_terminal();
        super::process_group::kill_all_and(|| process::exit(130));
    }
}

pub(crate) fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}

/// From now on the first interrupt does not end the process. The game is to be adjourned and saved.
pub(crate) fn adjourn_at_first() {
    ADJOURNS.store(true, Ordering::Relaxed);
    watch();
}
