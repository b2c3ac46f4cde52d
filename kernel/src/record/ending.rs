//! The ways in which a game ends: by its rules, by agreement, or at a limit.

use serde::{Deserialize, Serialize};

use super::file::StepEntry;
use super::{Archive, Record, RecordError};
use crate::text::listing;
use crate::{Input, Observer, Seat, Seats, Turn};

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

impl<R: Archive> Record<R> {
    /// How the game has ended, if it has.
    pub fn end(&self) -> Option<End> {
        let (rules, state) = (self.rules(), self.state());
        if let Some((by, names)) = self.steps.last().and_then(|step| step.entry.ends.as_ref()) {
            return Some(End {
                by: *by,
                winners: names.iter().filter_map(|name| rules.find_seat(name)).collect(),
            });
        } else if let Turn::Over { winners } = self.history.turn() {
            return Some(End { by: EndedBy::Rules, winners });
        }
        self.limit.filter(|&limit| rules.completed(state) >= limit)?;
        let top = rules.seats().iter().map(|seat| rules.score(state, seat)).fold(0.0, f64::max);
        Some(End {
            by: EndedBy::Limit,
            winners: rules.seats().iter().filter(|&seat| rules.score(state, seat) == top).collect(),
        })
    }

    /// The seats that still have a score.
    pub fn survivors(&self) -> Seats {
        self.rules()
            .seats()
            .iter()
            .filter(|&seat| self.rules().score(self.state(), seat) > 0.0)
            .collect()
    }

    /// The last year or turn to be played.
    pub fn limit(&self) -> Option<u32> {
        self.limit
    }

    /// Sets it, or lifts it.
    pub fn set_limit(&mut self, limit: Option<u32>) {
        self.limit = limit;
    }

    /// Ends the game by agreement: a concession to one seat, or a draw among several. It is a step,
    /// and can be undone.
    ///
    /// # Errors
    ///
    /// If the game has ended, or one of them is no survivor.
    pub fn agree(&mut self, winners: Seats) -> Result<(), RecordError> {
        self.check_running()?;
        let names = |seats: Seats| {
            seats.iter().map(|seat| self.rules().seat_name(seat)).collect::<Vec<_>>()
        };
        if winners.is_empty() || !(winners - self.survivors()).is_empty() {
            return Err(RecordError(format!(
                "only survivors can win or share a draw, and those are {}",
                listing(names(self.survivors()), "and")
            )));
        }
        let by = if winners.single().is_some() { EndedBy::Concession } else { EndedBy::Draw };
        self.step(
            StepEntry { ends: Some((by, names(winners))), ..StepEntry::default() },
            None,
            &mut (),
        )
    }

    /// Takes a seat out of the game, so that nothing waits for its orders.
    ///
    /// # Errors
    ///
    /// If the game has ended, or the seat is out already.
    pub fn resign(
        &mut self,
        seat: Seat,
        observer: &mut impl Observer<R>,
    ) -> Result<(), RecordError> {
        self.check_running()?;
        if self.resigned().contains(seat) {
            return Err(RecordError(format!(
                "{} has resigned already",
                self.rules().seat_name(seat)
            )));
        }
        self.play(Input::Resignation(seat), observer)
    }

    /// An agreement stands only as the last step, so nothing may follow it.
    pub(super) fn check_not_agreed(&self) -> Result<(), RecordError> {
        if self.steps.last().is_some_and(|step| step.entry.ends.is_some()) {
            self.check_running()
        } else {
            Ok(())
        }
    }

    /// Makes sure that the game goes on.
    ///
    /// # Errors
    ///
    /// If it has ended.
    pub fn check_running(&self) -> Result<(), RecordError> {
        self.describe_end()
            .map_or(Ok(()), |verdict| Err(RecordError(format!("the game is over: {verdict}"))))
    }

    /// The end in words, without the full stop.
    pub fn describe_end(&self) -> Option<String> {
        let End { by, winners } = self.end()?;
        let names = listing(winners.iter().map(|seat| self.rules().seat_name(seat)), "and");
        Some(match (by, winners.single()) {
            (EndedBy::Rules, Some(_)) => format!("{names} has won"),
            (EndedBy::Rules, None) => format!("{names} share the win"),
            (EndedBy::Concession, _) => format!("it is conceded to {names}"),
            (EndedBy::Draw, _) => format!("a draw is agreed among {names}"),
            (EndedBy::Limit, _) => format!("its limit is reached, with {names} on top"),
        })
    }
}
