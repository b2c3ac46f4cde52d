//! What came of a step of a batch. Python's `Step` documents the fields.

use pyo3::prelude::*;

use super::games::Games;
use super::stepper::Ending;
use crate::arrays::{Array, shaped};

pub struct Results {
    seat_count: usize,
    winners: Vec<bool>,
    scores: Vec<f32>,
    terminated: Vec<bool>,
    truncated: Vec<bool>,
    illegal: Vec<u32>,
    survivors: Vec<bool>,
}

/// The arrays of [`Results`], in the sequence of its fields.
pub type ResultArrays<'py> = (
    Array<'py, bool>,
    Array<'py, f32>,
    Array<'py, bool>,
    Array<'py, bool>,
    Array<'py, u32>,
    Array<'py, bool>,
);

impl Results {
    pub fn new(games: &dyn Games) -> Results {
        let size = games.len();
        let seat_count = games.seat_count();
        Results {
            seat_count,
            winners: vec![false; size * seat_count],
            scores: vec![0.0; size * seat_count],
            terminated: vec![false; size],
            truncated: vec![false; size],
            illegal: vec![0; size],
            survivors: vec![false; size * seat_count],
        }
    }

    /// Notes how a game stands after its step.
    pub fn note(&mut self, games: &dyn Games, game: usize, illegal: usize) {
        let seats = || game * self.seat_count..(game + 1) * self.seat_count;
        self.illegal[game] = illegal as u32;
        games.standing(game, &mut self.scores[seats()], &mut self.survivors[seats()]);
        match games.ending(game) {
            None => {}
            Some(Ending::Limit) => self.truncated[game] = true,
            Some(Ending::Won(winners)) => {
                self.terminated[game] = true;
                games.mark(winners, &mut self.winners[seats()]);
            }
        }
    }

    pub fn ended(&self) -> Vec<usize> {
        let all = 0..self.terminated.len();
        all.filter(|&game| self.terminated[game] || self.truncated[game]).collect()
    }

    pub fn into_arrays(self, py: Python<'_>) -> PyResult<ResultArrays<'_>> {
        let by_game = [self.terminated.len()];
        let by_seat = [self.terminated.len(), self.seat_count];
        Ok((
            shaped(py, self.winners, &by_seat)?,
            shaped(py, self.scores, &by_seat)?,
            shaped(py, self.terminated, &by_game)?,
            shaped(py, self.truncated, &by_game)?,
            shaped(py, self.illegal, &by_game)?,
            shaped(py, self.survivors, &by_seat)?,
        ))
    }
}
