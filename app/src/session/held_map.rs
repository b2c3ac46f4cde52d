//! Putting a variant's SVG map into a game's file.

use boardjudge_kernel::record::MAP_LIMIT;

use super::OpenGame;
use crate::terminal::diagnostics;

impl OpenGame {
    /// Makes the game hold the map that its variant names, so that it draws the same anywhere. A map
    /// that cannot be held does not stop a game, and is looked for beside the game's file.
    pub(crate) fn take_in_map(&mut self) {
        let svg = match self.map(None) {
            Ok(Some(svg)) if svg.len() > MAP_LIMIT => {
                diagnostics::warning(format_args!(
                    "the variant's map is over {} MB, so the game does not hold it; keep it beside \
                     the game's file",
                    MAP_LIMIT >> 20
                ));
                None
            }
            Ok(svg) => svg,
            Err(error) => {
                diagnostics::warning(format_args!("the game does not hold its map: {error:#}"));
                None
            }
        };
        if svg.as_deref() != self.held_map() {
            self.set_held_map(svg.as_deref());
        }
    }
}
