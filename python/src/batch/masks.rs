//! The legal actions of a batch, as a mask or as the list of its true entries.
//!
//! A viewer is shown only its own seats' actions, and `None` is the game master. Action 0 is legal in
//! every slot.

use boardjudge_kernel::{Seat, Seats};

use super::games::Games;

fn is_shown(viewer: Option<Seats>, seat: Seat) -> bool {
    viewer.is_none_or(|seats| seats.contains(seat))
}

/// Writes one game's mask for each viewer. `starts` has where each slot's actions begin, and then the
/// length of a mask.
pub fn write_dense(
    games: &mut dyn Games,
    game: usize,
    viewers: &[Option<Seats>],
    starts: &[usize],
    masks: &mut [bool],
) {
    let Some((&len, starts)) = starts.split_last() else { return };
    for mask in masks.chunks_mut(len) {
        for &start in starts {
            mask[start] = true;
        }
    }
    games.visit_legal(game, &mut |seat, slot, action| {
        for (index, &viewer) in viewers.iter().enumerate() {
            if is_shown(viewer, seat) {
                masks[index * len + starts[slot] + action] = true;
            }
        }
    });
}

/// The games, the slots and the actions of all that is legal, in sorted order.
pub fn sparse(games: &mut dyn Games, viewer: Option<Seats>, slot_count: usize) -> [Vec<i32>; 3] {
    let [mut rows, mut slots, mut actions]: [Vec<i32>; 3] = Default::default();
    let mut by_slot = vec![Vec::new(); slot_count];
    for game in 0..games.len() {
        games.visit_legal(game, &mut |seat, slot, action| {
            if is_shown(viewer, seat) {
                by_slot[slot].push(action as i32);
            }
        });
        for (slot, legal) in by_slot.iter_mut().enumerate() {
            legal.push(0);
            legal.sort_unstable();
            legal.dedup();
            actions.append(legal);
            slots.resize(actions.len(), slot as i32);
        }
        rows.resize(actions.len(), game as i32);
    }
    [rows, slots, actions]
}
