//! Many games stepped at once, in arrays.
//!
//! Each game has some *slots*, and an action is an index into a slot's fixed menu.

mod diplomacy;
mod monopoly;
mod vocabulary;

use std::sync::{Mutex, PoisonError};

use anyhow::{Context, ensure};
use boardjudge::erased;
use boardjudge_kernel::{Rng, Seats};
use numpy::{Element, PyArray1, PyArrayDyn, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::convert::{raise, work};
use crate::game::Game;

/// Some games of one variant. Each slice is one game's row of an array, and comes filled with zeros.
trait Tables: Send {
    /// By slot: its actions in words.
    fn menus(&self) -> Vec<Vec<String>>;
    /// The rows and the columns of an observation.
    fn axes(&self) -> [Vec<String>; 2];
    fn reset(&mut self, game: usize, rng: &mut Rng);
    fn observe(&self, game: usize, cells: &mut [f32]);
    fn mask(&mut self, game: usize, mask: &mut [bool]);
    /// By slot: the seat that fills it, or -1.
    fn actors(&mut self, game: usize, actors: &mut [i8]);
    fn sample(&mut self, game: usize, rng: &mut Rng, actions: &mut [i32]);
    /// Returns how many actions were illegal, and so gave way to the default.
    fn step(&mut self, game: usize, actions: &[i32], rng: &mut Rng) -> usize;
    fn ending(&self, game: usize) -> Option<Ending>;
    fn scores(&self, game: usize, scores: &mut [f32]);
    fn game(&self, game: usize) -> erased::Game;
}

#[derive(Clone, Copy)]
enum Ending {
    Won(Seats),
    Limit,
}

type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

/// By game: the winners and the scores by seat, whether the rules or the limit ended it, and its illegal actions.
type Step<'py> =
    (Array<'py, bool>, Array<'py, f32>, Array<'py, bool>, Array<'py, bool>, Array<'py, u32>);

#[pyclass(module = "boardjudge._native")]
pub struct Batch {
    /// Python wants it fit for sharing. It is only reached through `&mut`, and so never locked.
    tables: Mutex<Box<dyn Tables>>,
    /// By game.
    dice: Vec<Rng>,
    /// For `sample`, so that sampling does not change the dice.
    whim: Rng,
    /// By slot.
    menu_sizes: Vec<usize>,
    cells: [usize; 2],
    seats: usize,
}

fn own(tables: &mut Mutex<Box<dyn Tables>>) -> &mut dyn Tables {
    &mut **tables.get_mut().unwrap_or_else(PoisonError::into_inner)
}

fn shaped<'py, T: Element>(
    py: Python<'py>,
    items: Vec<T>,
    shape: &[usize],
) -> PyResult<Array<'py, T>> {
    PyArray1::from_vec(py, items).reshape(shape)
}

impl Batch {
    /// An array with a row of this shape for each game.
    fn array<'py, T: Element + Copy + Default + Send>(
        &mut self,
        py: Python<'py>,
        row: &[usize],
        fill: impl Fn(&mut Batch, usize, &mut [T]) + Sync,
    ) -> PyResult<Array<'py, T>> {
        let (games, width) = (self.dice.len(), row.iter().product::<usize>());
        let items = py.detach(|| {
            let mut items = vec![T::default(); games * width];
            items.chunks_mut(width).enumerate().for_each(|(game, row)| fill(self, game, row));
            items
        });
        shaped(py, items, &[&[games], row].concat())
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(py: Python, start: &Game, size: usize, limit: u32) -> PyResult<Batch> {
        let start = start.now();
        work(py, || {
            ensure!((1..=1 << 20).contains(&size), "a batch has from 1 to 1,048,576 games");
            let tables: Box<dyn Tables> = match start.diplomacy() {
                Some(game) => Box::new(diplomacy::Boards::new(game, size, limit)?),
                None => Box::new(monopoly::Boards::new(
                    start.monopoly().context("no batch plays this game")?,
                    size,
                    limit,
                )?),
            };
            Ok(Batch {
                dice: vec![Rng::seeded(0); size],
                whim: Rng::seeded(0),
                menu_sizes: tables.menus().iter().map(Vec::len).collect(),
                cells: tables.axes().map(|names| names.len()),
                seats: start.fact("seats")?.as_array().map_or(0, Vec::len),
                tables: tables.into(),
            })
        })
    }

    fn menus(&mut self) -> Vec<Vec<String>> {
        own(&mut self.tables).menus()
    }

    fn axes(&mut self) -> [Vec<String>; 2] {
        own(&mut self.tables).axes()
    }

    fn reset(&mut self, py: Python, seed: Option<u64>) {
        py.detach(|| {
            self.whim = seed
                .map_or(self.whim.clone(), |seed| Rng::seeded(Rng::branch_seed(seed, u64::MAX)));
            for (game, dice) in self.dice.iter_mut().enumerate() {
                *dice = seed
                    .map_or(dice.clone(), |seed| Rng::seeded(Rng::branch_seed(seed, game as u64)));
                own(&mut self.tables).reset(game, dice);
            }
        });
    }

    fn observe<'py>(&mut self, py: Python<'py>) -> PyResult<Array<'py, f32>> {
        let cells = self.cells;
        self.array(py, &cells, |batch, game, row| own(&mut batch.tables).observe(game, row))
    }

    fn mask<'py>(&mut self, py: Python<'py>) -> PyResult<Array<'py, bool>> {
        self.array(py, &[self.menu_sizes.iter().sum()], |batch, game, row| {
            own(&mut batch.tables).mask(game, row)
        })
    }

    fn actors<'py>(&mut self, py: Python<'py>) -> PyResult<Array<'py, i8>> {
        self.array(py, &[self.menu_sizes.len()], |batch, game, row| {
            own(&mut batch.tables).actors(game, row)
        })
    }

    fn sample<'py>(&mut self, py: Python<'py>) -> PyResult<Array<'py, i32>> {
        self.array(py, &[self.menu_sizes.len()], |batch, game, row| {
            own(&mut batch.tables).sample(game, &mut batch.whim, row)
        })
    }

    /// A game that has ended is left alone, unless it `restarts`.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray2<i32>,
        restarts: bool,
    ) -> PyResult<Step<'py>> {
        let (games, slots, seats, actions) =
            (self.dice.len(), self.menu_sizes.len(), self.seats, actions.to_vec()?);
        let (mut winners, mut scores) = (vec![false; games * seats], vec![0.0; games * seats]);
        let (mut terminated, mut truncated, mut illegal) =
            (vec![false; games], vec![false; games], vec![0; games]);
        work(py, || {
            for (game, row) in actions.chunks(slots).enumerate() {
                let stray = row
                    .iter()
                    .zip(&self.menu_sizes)
                    .position(|(&action, &size)| action as usize >= size);
                if let Some(slot) = stray {
                    anyhow::bail!(
                        "actions[{game}, {slot}] is {}, and that slot's menu has {} actions",
                        row[slot],
                        self.menu_sizes[slot]
                    );
                }
            }
            for (game, (row, dice)) in actions.chunks(slots).zip(&mut self.dice).enumerate() {
                if own(&mut self.tables).ending(game).is_none() {
                    illegal[game] = own(&mut self.tables).step(game, row, dice) as u32;
                }
                own(&mut self.tables).scores(game, &mut scores[game * seats..][..seats]);
                match own(&mut self.tables).ending(game) {
                    None => continue,
                    Some(Ending::Limit) => truncated[game] = true,
                    Some(Ending::Won(places)) => {
                        terminated[game] = true;
                        places
                            .iter()
                            .for_each(|place| winners[game * seats + place.index()] = true);
                    }
                }
                if restarts {
                    own(&mut self.tables).reset(game, dice);
                }
            }
            Ok(())
        })?;
        Ok((
            shaped(py, winners, &[games, seats])?,
            shaped(py, scores, &[games, seats])?,
            shaped(py, terminated, &[games])?,
            shaped(py, truncated, &[games])?,
            shaped(py, illegal, &[games])?,
        ))
    }

    fn game(&mut self, index: usize) -> PyResult<Game> {
        let game = (index < self.dice.len()).then(|| own(&mut self.tables).game(index).into());
        game.with_context(|| format!("the batch has {} games", self.dice.len())).map_err(raise)
    }
}
