//! What a game tells the person who runs it.

use std::ops::Range;

use crate::record::RecordError;
use crate::{Notation, Record, Seat};

/// How the decision that a seat faces in an amended game compares with the one that it made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// Its old orders answer it.
    Same,
    /// Its old orders still count, but they leave something open, such as one more retreat or build.
    Incomplete,
    /// Its old orders were for something else, such as the purchase of another property.
    Different,
}

/// Summaries, reports, explanations and edits: what a person needs to run a game by hand. Only
/// [`summary`](Reporting::summary) has no default.
pub trait Reporting: Notation {
    /// What a seat's [score](crate::Rules::score) counts, such as `centres`.
    const SCORE: &str = "points";
    /// What [`completed`](crate::Rules::completed) counts, such as `year`.
    const PERIOD: &str = "turn";

    /// A state in words, on lines that each end with a line feed.
    fn summary(&self, state: &Self::State) -> String;

    /// What a state waits for, as a sentence without the capital and the full stop.
    fn prompt(&self, state: &Self::State) -> String {
        format!("{} is to be played", self.write_phase(&self.phase(state)))
    }

    /// A [period](Reporting::PERIOD) as people know it, such as `480 BC`.
    fn write_period(&self, period: u32) -> String {
        period.to_string()
    }

    /// The period that somebody means by `text`.
    fn read_period(&self, text: &str) -> Option<u32> {
        text.parse().ok()
    }

    /// A state as short statements, by which two states can be compared.
    fn facts(&self, state: &Self::State) -> Vec<String> {
        self.summary(state).lines().map(str::to_owned).collect()
    }

    /// In sentences: what a seat's legal orders leave undone, or cannot have been meant to do.
    fn advice(&self, _state: &Self::State, _seat: Seat, _orders: &[Self::Order]) -> Vec<String> {
        Vec::new()
    }

    /// Whether two phases that follow each other are explained together, as those of one turn are.
    fn belong_together(&self, one: &Self::Phase, other: &Self::Phase) -> bool {
        one == other
    }

    /// Whether the legal `orders` that a seat gave in the `old` state answer what it is asked in the
    /// `new` one, which has the same phase. An amendment stops where they do not.
    fn decision(
        &self,
        _old: &Self::State,
        _new: &Self::State,
        _seat: Seat,
        _orders: &[Self::Order],
    ) -> Decision {
        Decision::Same
    }

    /// The state after a game master's changes. The error says which cannot be read, or why the
    /// result is impossible.
    fn edited(&self, _state: &Self::State, _changes: &[&str]) -> Result<Self::State, String> {
        Err("this game's positions cannot be edited".to_owned())
    }

    /// What came of a step of orders or chance, ready for posting.
    fn report(record: &Record<Self>, step: usize) -> String {
        format!("In {}: {}.\n", record.phase_at(step), record.describe(step))
    }

    /// What came of some steps in short, with the scores first. With no step it is the scores alone.
    fn brief_report(record: &Record<Self>, steps: Range<usize>) -> String {
        let outcomes =
            |step| Self::outcomes(record, step).into_iter().map(|line| line + "\n").collect();
        record.describe_scores(steps.clone()) + &record.report_with(steps, &outcomes)
    }

    /// What came of a step of orders or chance as short statements, by which two lines of play can be compared.
    fn outcomes(record: &Record<Self>, step: usize) -> Vec<String> {
        Self::report(record, step).lines().map(str::to_owned).collect()
    }

    /// Why some steps went as they did: chains of causes, with their figures and rules. `subject`
    /// narrows it to a unit, a place or a player. `None` if nothing there has to do with it.
    ///
    /// # Errors
    ///
    /// [`RecordError::NoSuchSubject`] if the game has no such subject.
    fn causes(
        record: &Record<Self>,
        steps: Range<usize>,
        _subject: Option<&str>,
    ) -> Result<Option<String>, RecordError> {
        Ok((!steps.is_empty()).then(|| record.report(steps)))
    }
}
