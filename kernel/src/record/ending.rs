//! The ways in which a game ends: by its rules, by agreement, or at a limit.

use serde::{Deserialize, Serialize};

use super::{Input, Record, RecordError};
use crate::text::listing;
use crate::{Notation, Seat, Seats, Turn};

/// How a game has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct End {
    /// What ended it.
    pub by: EndedBy,
    /// Who won or shares the draw. At a limit, those with the highest score.
    pub winners: Seats,
}

/// What ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EndedBy {
    /// Its rules, as with a solo.
    Rules,
    /// An agreed draw.
    Draw,
    /// A concession to one seat.
    Concession,
    /// The last year or turn that was agreed on.
    Limit,
}

impl<R: Notation> Record<R> {
    /// How the game has ended, if it has.
    pub fn end(&self) -> Option<End> {
        if let Some(end) = self.agreement() {
            return Some(end);
        }
        if let Turn::Over { winners } = self.turn() {
            return Some(End { by: EndedBy::Rules, winners });
        }
        let rules = self.rules();
        if rules.completed(self.state()) < self.limit? {
            return None;
        }
        let score = |seat| rules.score(self.state(), seat);
        let top = rules.seats().iter().map(score).fold(0.0, f64::max);
        let winners = rules.seats().iter().filter(|&seat| score(seat) == top).collect();
        Some(End { by: EndedBy::Limit, winners })
    }

    pub(super) fn agreement(&self) -> Option<End> {
        let Input::Agreement { by, winners } = self.steps.last()?.input else { return None };
        Some(End { by, winners })
    }

    /// The seats that are still in the game.
    pub fn survivors(&self) -> Seats {
        let rules = self.rules();
        rules.seats().iter().filter(|&seat| rules.survives(self.state(), seat)).collect()
    }

    /// The last year or turn to be played.
    pub fn limit(&self) -> Option<u32> {
        self.limit
    }

    /// Sets or lifts the [`limit`](Record::limit).
    pub fn set_limit(&mut self, limit: Option<u32>) {
        self.limit = limit;
    }

    /// Ends the game by agreement: a concession to one survivor, or a draw among several. It is a
    /// step, and can be undone.
    pub fn agree(&mut self, winners: Seats) -> Result<(), RecordError> {
        self.check_running()?;
        if winners.is_empty() || !(winners - self.survivors()).is_empty() {
            return Err(RecordError::NotSurvivors { survivors: self.names(self.survivors()) });
        }
        let by = if winners.single().is_some() { EndedBy::Concession } else { EndedBy::Draw };
        self.play(Input::Agreement { by, winners })?;
        Ok(())
    }

    /// Takes a seat out of the game, so that nothing waits for its orders.
    pub fn resign(&mut self, seat: Seat) -> Result<(), RecordError> {
        self.check_running()?;
        if self.resigned().contains(seat) {
            return Err(RecordError::AlreadyResigned(self.rules().seat_name(seat)));
        }
        self.play(Input::Resignation { seat, reason: None })?;
        Ok(())
    }

    /// Returns [`RecordError::GameOver`] if the game has ended.
    pub fn check_running(&self) -> Result<(), RecordError> {
        match self.describe_end() {
            Some(verdict) => Err(RecordError::GameOver { verdict }),
            None => Ok(()),
        }
    }

    /// The end in words, without the full stop.
    pub fn describe_end(&self) -> Option<String> {
        let End { by, winners } = self.end()?;
        let names = listing(self.names(winners), "and");
        Some(match (by, winners.single()) {
            (EndedBy::Rules, Some(_)) => format!("{names} has won"),
            (EndedBy::Rules, None) if winners.is_empty() => "nobody has won".to_owned(),
            (EndedBy::Rules, None) => format!("{names} share the win"),
            (EndedBy::Concession, _) => format!("it is conceded to {names}"),
            (EndedBy::Draw, _) => format!("a draw is agreed among {names}"),
            (EndedBy::Limit, _) => format!("its limit is reached, with {names} on top"),
        })
    }
}
