//! Taking a decision back, without giving a fresh throw of the dice.

use std::collections::{BTreeMap, VecDeque};

use anyhow::Result;
use boardjudge_kernel::text::{excerpt, listing, printable};
use boardjudge_kernel::{Input, Record, Seat, Seats, Turn, WakeConditions};

use crate::session::GameSupport;
use crate::session::agents::guide::{Guide, Situation};

/// An answer that a person gave.
pub(super) struct Decision {
    /// How many steps had been played by then.
    pub step: usize,
    pub seat: Seat,
    /// Such as ``Ann's `buy` in turn 3, purchase``.
    pub description: String,
}

impl Decision {
    pub fn new<R: GameSupport>(
        step: usize,
        at: &Situation<R>,
        guide: &dyn Guide<R>,
        orders: &[R::Order],
    ) -> Decision {
        let Situation { rules, state, seat } = *at;
        // Where several answer together, one's orders are secret from the others.
        let is_secret = matches!(rules.turn(state), Turn::Seats(seats) if seats.len() > 1);
        let what = if R::ANSWERS_IN_LINES {
            "orders".to_owned()
        } else if is_secret || orders.is_empty() {
            "answer".to_owned()
        } else {
            let spelt: Vec<_> = orders.iter().map(|order| guide.spell(at, order)).collect();
            format!("`{}`", &*excerpt(&spelt.join("; ")))
        };
        let phase = rules.write_phase(&rules.phase(state));
        let description = format!("{}'s {what} ({phase})", printable(&rules.seat_name(seat)));
        Decision { step, seat, description }
    }
}

/// The decisions that these seats have in a game that is played on.
pub(super) fn recorded_decisions<R: GameSupport>(game: &Record<R>, people: Seats) -> Vec<Decision> {
    let rules = game.rules();
    let guide = rules.guide();
    let mut decisions = Vec::new();
    for step in 0..game.len() {
        for seat in people.iter() {
            let Some(lines) = game.orders_at(step).and_then(|orders| orders.get(&seat)) else {
                continue;
            };
            let orders: Vec<_> = lines.iter().filter_map(|line| line.followed()).cloned().collect();
            let at = Situation { rules, state: game.state_at(step), seat };
            let was_silent =
                R::WakeConditions::is_pass(&orders) && guide.silent_answer(&at, false).is_some();
            if !was_silent {
                decisions.push(Decision::new(step, &at, &*guide, &orders));
            }
        }
    }
    decisions
}

/// What going back to before a step would take back besides play: edits and the like, and pending orders.
pub(super) fn other_losses<R: GameSupport>(game: &Record<R>, step: usize) -> Vec<String> {
    let rules = game.rules();
    let is_other = |&later: &usize| game.step(later).is_some_and(|later| !later.is_play());
    let describe = |later| {
        let what =
            if rules.has_fog() { String::new() } else { format!(" ({})", game.describe(later)) };
        format!("step {}{what}", later + 1)
    };
    let mut losses: Vec<_> = (step + 1..game.len()).filter(is_other).map(describe).collect();
    let has_orders =
        |&seat: &Seat| game.pending(seat).is_some() || !game.later_orders(seat).is_empty();
    let waiting: Vec<_> =
        rules.seats().iter().filter(has_orders).map(|seat| rules.seat_name(seat)).collect();
    if step < game.len() && !waiting.is_empty() {
        let whose =
            if rules.has_fog() { "some players".to_owned() } else { listing(waiting, "and") };
        losses.push(format!("the pending orders of {whose}"));
    }
    losses
}

/// Goes back to before a step. The record keeps what is cut off as a branch.
pub(super) fn go_back<R: GameSupport>(game: &mut Record<R>, step: usize) -> Result<()> {
    if step < game.len() {
        game.undo_to(step)?;
        // The orders that were taken back must not wait in the file to be played again.
        game.take_orders_of(&game.fork(step))?;
    }
    Ok(())
}

/// The throws and draws that an undo has cut off, and that have not come again since. They are found in the
/// record's branches, so that they are the same in a game that was saved in between.
pub(in crate::session) fn chances_taken_back<R: GameSupport>(
    game: &Record<R>,
) -> VecDeque<R::Chance> {
    let guide = game.rules().guide();
    // One branch may have seen more throws, and another more cards.
    let mut longest: BTreeMap<usize, Vec<R::Chance>> = BTreeMap::new();
    for branch in (0..game.branches().len()).filter_map(|index| game.branch(index)) {
        for (source, seen) in chances_by_source(&branch, &*guide) {
            let known = longest.entry(source).or_default();
            if seen.len() >= known.len() {
                *known = seen;
            }
        }
    }
    for (source, played) in chances_by_source(game, &*guide) {
        let left = longest.entry(source).or_default();
        if left.len() <= played.len() {
            left.clear();
        }
        for chance in &played {
            if let Some(index) = left.iter().position(|other| other == chance) {
                left.remove(index);
            }
        }
    }
    longest.into_values().flatten().collect()
}

fn chances_by_source<R: GameSupport>(
    game: &Record<R>,
    guide: &dyn Guide<R>,
) -> BTreeMap<usize, Vec<R::Chance>> {
    let mut by_source: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for step in (0..game.len()).filter_map(|step| game.step(step)) {
        if let Input::Chance(chance) = step.input() {
            by_source.entry(guide.source_of(chance)).or_default().push(chance.clone());
        }
    }
    by_source
}
