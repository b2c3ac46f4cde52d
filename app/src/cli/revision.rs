//! `undo`, `restore`, `amend` and `edit`, which change a game's past or its position.

use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use boardjudge_kernel::record::Audience;
use boardjudge_kernel::text::counted;
use clap::Parser;

use super::args::{Source, SubmissionArgs, Target};
use super::{App, Command, Status};
use crate::session::{self, ImportOptions, wire};
use crate::terminal::output;

/// Take back the last step, whose orders are then pending again
#[derive(Debug, Parser)]
#[command(
    name = "undo",
    after_help = "Examples:
  boardjudge undo game.json
  boardjudge undo game.json --to S1903M"
)]
pub(super) struct Undo {
    #[command(flatten)]
    target: Target,

    /// Go back to the start of this phase
    #[arg(long, value_name = "PHASE")]
    to: Option<String>,
}

impl Command for Undo {
    fn run(self, app: &App) -> Result<Status> {
        self.target.change(app, |game| game.undo(self.to.as_deref()))
    }
}

/// Bring back what an undo or an amendment cut off
#[derive(Debug, Parser)]
#[command(
    name = "restore",
    after_help = "Examples:
  boardjudge restore game.json
  boardjudge show game.json --history && boardjudge restore game.json 2"
)]
pub(super) struct Restore {
    #[command(flatten)]
    target: Target,

    /// Which line of play, as `show --history` numbers them [default: the latest]
    number: Option<NonZeroUsize>,
}

impl Command for Restore {
    fn run(self, app: &App) -> Result<Status> {
        self.target.change(app, |game| game.restore(self.number.map(usize::from)))
    }
}

/// Change an old phase's orders or dice, replay the rest, and show what changes
#[derive(Debug, Parser)]
#[command(
    name = "amend",
    after_help = "Examples:
  boardjudge amend game.json --phase S1902M -e 'A Bur - Mun'
  boardjudge amend game.json --phase S1902M -e 'A Bur - Mun' --write
  boardjudge amend game.json --phase 'turn 12' --dice 4+5"
)]
pub(super) struct Amend {
    #[command(flatten)]
    source: Source,

    /// The phase, such as F1902M, 'turn 12' or 'step 7' [default: the last that was judged]
    #[arg(long)]
    phase: Option<String>,

    #[command(flatten)]
    submission: SubmissionArgs,

    /// Monopoly: another throw, card or deed
    #[arg(long, visible_aliases = ["card", "deed"], value_name = "WHAT")]
    dice: Option<String>,

    /// The orders, or the throw, for a decision that was never made and is now due; once for each
    #[arg(long, value_name = "TEXT")]
    then: Vec<String>,

    /// Play the default orders for any such decision that is left
    #[arg(long)]
    defaults: bool,

    /// Change the file. Without this, the changes are only shown
    #[arg(long)]
    write: bool,

    /// Under fog of war: show the changes, which are for the game master's eyes only
    #[arg(long)]
    private: bool,

    /// Write JSON
    #[arg(long)]
    json: bool,
}

impl Command for Amend {
    fn run(self, app: &App) -> Result<Status> {
        let options = session::Amend {
            phase: self.phase,
            submission: self.submission.read()?,
            chance: self.dice,
            answers: self.then,
            defaults: self.defaults,
            audience: if self.private { Audience::GAME_MASTER } else { Audience::EVERYBODY },
        };
        ensure!(
            !options.submission.is_empty() || options.chance.is_some(),
            "give the new orders as a file or with -e, or else --withdraw or --dice"
        );
        if self.write {
            ensure!(
                self.source.import.options() == ImportOptions::default(),
                "another judge's record is never changed; `boardjudge fork` makes a game file of it"
            );
            let (_, mut amendment) =
                app.registry().update(&self.source.path, |game| game.amend_step(&options))?;
            amendment.written = true;
            output::print_after_saving(&output::json_or_text(
                self.json,
                &amendment,
                &describe(&amendment),
            ));
        } else {
            let amendment = self.source.open(app)?.amend_step(&options)?;
            output::print(&output::json_or_text(self.json, &amendment, &describe(&amendment)))?;
        }
        Ok(Status::Done)
    }
}

fn describe(wire::Amendment { changes, notes, stop, written, status }: &wire::Amendment) -> String {
    let mut text = if status.seen_by.is_some() {
        format!("Amending {}. Fog of war hides what changes; --private shows it.\n", changes.phase)
    } else {
        format!("Amending {} (- as played, + amended)\n\n{changes}", changes.phase)
    };
    if !notes.is_empty() {
        text += &format!("\n{}\n", notes.join("\n"));
    }
    if let Some(wire::Stop { phase, reason, steps_lost, .. }) = stop {
        let lost = if *steps_lost > 0 {
            counted(*steps_lost, "step")
        } else {
            "the pending orders".into()
        };
        text += &format!(
            "\nThe old course stops applying at {phase}: {reason}. \
             That cuts off {lost}, unless --then or --defaults gives what is missing.\n"
        );
    }
    let last_line = if *written {
        "The game is amended. `restore` brings the old course back."
    } else {
        "Nothing is changed yet: add --write."
    };
    format!("{text}\n{}{last_line}\n", status.text)
}

/// Change the position: units, centres and the phase, or cash, deeds, tokens and decks
#[derive(Debug, Parser)]
#[command(
    name = "edit",
    after_help = "Examples:
  boardjudge edit game.json 'remove Par' 'add France: F Bre, A Bur' 'centre France: Bel'
  boardjudge edit game.json 'phase F1903R' 'add Germany: *A Bur to Ruh, Mun'
  boardjudge edit game.json 'cash Ann: +200' 'deed Ann: orange' 'buildings orange: 2'
  boardjudge edit game.json 'shuffle Chance' 'jail Bob: 2' 'pot 350'

Diplomacy: add POWER: UNITS | remove PLACES | centre POWER: CENTRES | centre none: CENTRES |
  phase PHASE | clear [units|centres]. A star marks a dislodged unit.
Monopoly: cash PLAYER: SUM | deed PLAYER: LOTS | deed bank: LOTS | card PLAYER: DECK |
  buildings LOT: N|hotel | mortgage LOTS | lift LOTS | move PLAYER: SQUARE | jail PLAYER[: TURN] |
  free PLAYER | lapped PLAYERS[: no] | skip PLAYERS[: no] | bankrupt PLAYER[: no] | pot SUM |
  shuffle [DECKS] | deck DECK: CARDS | top DECK: CARDS | bottom DECK: CARDS | turn PLAYER | turn N |
  round N | starter PLAYER | doubles N | dice THROW | again [no] | debt SUM|none |
  auction LOTS|none | set KEY: VALUE. A square or a lot may be a number, as in #39."
)]
pub(super) struct Edit {
    #[command(flatten)]
    target: Target,

    /// The changes. They are checked together, and are one step
    #[arg(required = true)]
    changes: Vec<String>,
}

impl Command for Edit {
    fn run(self, app: &App) -> Result<Status> {
        self.target.change(app, |game| game.edit_position(&self.changes))
    }
}
