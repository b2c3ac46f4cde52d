//! Changing a game's position or its past.

use std::iter;

use anyhow::{Result, ensure};
use boardjudge_kernel::record::{Amended, Audience, Correction};
use boardjudge_kernel::text::counted;
use boardjudge_kernel::{Notation, Record, Span};

use super::{Amend, GameSupport, orders, overview, wire};

/// The step with which a phase's play begins, if a phase is named.
pub(super) fn start_of<R: Notation>(
    game: &Record<R>,
    phase: Option<&str>,
) -> Result<Option<usize>> {
    let Some(phase) = phase else { return Ok(None) };
    Ok(Some(game.first_play(game.find(phase)?)))
}

/// Each text may hold several changes, a line or a semicolon apart.
pub(super) fn edit<R: GameSupport>(game: &mut Record<R>, texts: &[String]) -> Result<String> {
    let mut changes = Vec::new();
    for text in texts {
        changes.extend(Span::split(text).into_iter().map(|(_, change)| change.trim()));
    }
    ensure!(!changes.is_empty(), "there is no change to make");
    let branches = game.branches().len();
    game.edit(&changes)?;
    if game.branches().len() > branches {
        return Ok("The pending orders were for another phase. `undo` brings them back.\n".into());
    }
    Ok(String::new())
}

pub(super) fn undo<R: GameSupport>(game: &mut Record<R>, phase: Option<&str>) -> Result<String> {
    let len = game.len();
    let step = start_of(game, phase)?.unwrap_or(len.saturating_sub(1));
    let undone = if step + 1 == len {
        format!("step {len} ({}, {})", game.phase_at(step), game.describe(step))
    } else {
        counted(len - step, "step")
    };
    game.undo_to(step)?;
    Ok(format!("Undone: {undone}. `restore` brings it back.\n"))
}

pub(super) fn restore<R: GameSupport>(
    game: &mut Record<R>,
    number: Option<usize>,
) -> Result<String> {
    ensure!(!game.branches().is_empty(), "nothing has been cut off");
    let index = number.unwrap_or(game.branches().len()).wrapping_sub(1);
    let reason = game.branches().get(index).map(|&reason| reason.to_owned());
    game.restore_branch(index)?;
    Ok(format!("Brought back: {}.\n", reason.unwrap_or_default()))
}

pub(super) fn amend<R: GameSupport>(
    game: &mut Record<R>,
    options: &Amend,
) -> Result<wire::Amendment> {
    let submit_options = orders::submit_options(game.rules(), &options.submission)?;
    let mut corrections = Vec::new();
    for text in &options.submission.withdraw {
        corrections.push(Correction::Withdrawal(submit_options.only, text));
    }
    if let Some(text) = &options.submission.text {
        corrections.push(Correction::Orders(text, submit_options));
    }
    if let Some(text) = &options.chance {
        corrections.push(Correction::Chance(text));
    }
    // An empty filler gives the default orders.
    let defaults = iter::repeat("").take_while(|_| options.defaults);
    let fillers = options.answers.iter().map(String::as_str).chain(defaults);
    let Amended { record, mut changes, mut notes, stop, .. } =
        game.amend(options.phase.as_deref(), &corrections, fillers)?;
    let mut stop = stop.map(|(step, why)| wire::Stop {
        step: step + 1,
        phase: game.phase_at(step),
        reason: why.to_string(),
        steps_lost: game.len() - step,
    });
    let mut status = overview::status(&record, options.audience);
    // An amendment that would end the game must not lift the fog of one that goes on.
    if game.is_fogged_for(options.audience) {
        for difference in [&mut changes.outcomes, &mut changes.position] {
            difference.old.clear();
            difference.new.clear();
        }
        notes.clear();
        if let Some(stop) = &mut stop {
            stop.reason = "fog of war hides why".to_owned();
        }
        status.seen_by.get_or_insert_default();
    }
    *game = record;
    Ok(wire::Amendment { changes, notes, stop, written: false, status })
}

/// `with_orders` makes the phase's orders pending. If they are not yet judged, a copy for some seats
/// still has only their own. Under fog it has no past, and begins with what the audience saw.
pub(super) fn fork<R: GameSupport>(
    game: &Record<R>,
    phase: Option<&str>,
    audience: Audience,
    with_orders: bool,
) -> Result<Record<R>> {
    let step = start_of(game, phase)?.unwrap_or(game.len());
    let reveals_orders = with_orders && !audience.is_seats();
    let audience = if reveals_orders { audience.with_pending_orders() } else { audience };
    let cut = |game: &Record<R>| {
        if with_orders || step == game.len() { game.reopen(step) } else { game.fork(step) }
    };
    let seen = game.view(audience);
    if seen.seen_by().is_some() {
        return Ok(cut(&seen).view(audience).into_record());
    }
    Ok(cut(&seen.into_record()))
}
