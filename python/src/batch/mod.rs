//! Many games stepped at once, in arrays.
//!
//! A *slot* is a place for one decision: a province in Diplomacy, and the only one in Monopoly.
//! Each slot has a fixed *menu*, and an action is an index into it.

mod diplomacy;
mod encoding;
mod monopoly;
mod vocabulary;

use std::sync::{Mutex, PoisonError};

use anyhow::{Context, anyhow, ensure};
use boardjudge::session::OpenGame;
use boardjudge_diplomacy::Variant;
use boardjudge_kernel::{Rng, Seats};
use boardjudge_monopoly::Edition;
use numpy::{Element, PyArray1, PyArrayDyn, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;

pub use self::encoding::Encoding;
use crate::convert::{exception, without_gil};
use crate::game::Game;

const MAX_GAMES: usize = 1 << 20;

/// The games of a batch. Each slice is one game's row of an array, and comes filled with zeros.
trait Games: Send {
    fn seat_count(&self) -> usize;
    /// By slot: its actions in words.
    fn menus(&self) -> Vec<Vec<String>>;
    /// The rows and the columns of an observation.
    fn axes(&self) -> [Vec<String>; 2];
    fn reset(&mut self, game: usize, rng: &mut Rng);
    fn observe(&self, game: usize, cells: &mut [f32]);
    /// The same, of what these seats see under fog of war.
    fn observe_as(&self, game: usize, _seats: Seats, cells: &mut [f32]) {
        self.observe(game, cells);
    }
    fn mask(&mut self, game: usize, mask: &mut [bool]);
    /// By slot: the seat that fills it, or -1.
    fn actors(&mut self, game: usize, actors: &mut [i8]);
    fn sample(&mut self, game: usize, rng: &mut Rng, actions: &mut [i32]);
    /// Returns how many actions were illegal, and so were replaced by the default.
    fn step(&mut self, game: usize, actions: &[i32], rng: &mut Rng) -> usize;
    fn ending(&self, game: usize) -> Option<Ending>;
    fn scores(&self, game: usize, scores: &mut [f32]);
    fn game(&self, game: usize) -> OpenGame;
}

#[derive(Clone, Copy)]
enum Ending {
    Won(Seats),
    Limit,
}

pub type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

/// By game: the winners and the scores by seat, whether the rules ended it, whether the limit did,
/// and the number of illegal actions.
type Step<'py> =
    (Array<'py, bool>, Array<'py, f32>, Array<'py, bool>, Array<'py, bool>, Array<'py, u32>);

#[pyclass(module = "boardjudge._native")]
pub struct Batch {
    /// Never locked, since it is only reached through `&mut`. The mutex makes it `Sync` for Python.
    games: Mutex<Box<dyn Games>>,
    /// By game.
    dice: Vec<Rng>,
    /// Separate from `dice`, so that sampling does not change the throws.
    sample_rng: Rng,
    /// By slot.
    menu_sizes: Vec<usize>,
    observation_shape: [usize; 2],
}

fn get(games: &mut Mutex<Box<dyn Games>>) -> &mut dyn Games {
    &mut **games.get_mut().unwrap_or_else(PoisonError::into_inner)
}

pub fn shaped<'py, T: Element>(
    py: Python<'py>,
    items: Vec<T>,
    shape: &[usize],
) -> PyResult<Array<'py, T>> {
    PyArray1::from_vec(py, items).reshape(shape)
}

impl Batch {
    /// An array with a row of this shape for each game. `fill` is also given `sample_rng`.
    fn array<'py, T: Element + Copy + Default + Send>(
        &mut self,
        py: Python<'py>,
        row_shape: &[usize],
        fill: impl Sync + Fn(&mut dyn Games, usize, &mut Rng, &mut [T]),
    ) -> PyResult<Array<'py, T>> {
        let size = self.dice.len();
        let width = row_shape.iter().product();
        let items = py.detach(|| {
            let mut items = vec![T::default(); size * width];
            for (game, row) in items.chunks_mut(width).enumerate() {
                fill(get(&mut self.games), game, &mut self.sample_rng, row);
            }
            items
        });
        shaped(py, items, &[&[size], row_shape].concat())
    }

    fn check_in_range(&self, actions: &[i32]) -> anyhow::Result<()> {
        for (game, row) in actions.chunks(self.menu_sizes.len()).enumerate() {
            for (slot, (&action, &size)) in row.iter().zip(&self.menu_sizes).enumerate() {
                ensure!(
                    (action as usize) < size,
                    "actions[{game}, {slot}] is {action}, and that slot's menu has {size} actions"
                );
            }
        }
        Ok(())
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(py: Python, start: &Game, size: usize, limit: u32) -> PyResult<Batch> {
        let start = start.snapshot();
        without_gil(py, || {
            ensure!((1..=MAX_GAMES).contains(&size), "a batch has from 1 to 1,048,576 games");
            let games: Box<dyn Games> = if let Some(game) = start.record::<Variant>() {
                Box::new(diplomacy::DiplomacyGames::new(game, size, limit)?)
            } else {
                let game = start.record::<Edition>().context("no batch plays this game")?;
                Box::new(monopoly::MonopolyGames::new(game, size, limit)?)
            };
            Ok(Batch {
                dice: vec![Rng::seeded(0); size],
                sample_rng: Rng::seeded(0),
                menu_sizes: games.menus().iter().map(Vec::len).collect(),
                observation_shape: games.axes().map(|names| names.len()),
                games: games.into(),
            })
        })
    }

    fn menus(&mut self) -> Vec<Vec<String>> {
        get(&mut self.games).menus()
    }

    fn axes(&mut self) -> [Vec<String>; 2] {
        get(&mut self.games).axes()
    }

    fn reset(&mut self, py: Python, seed: Option<u64>) {
        py.detach(|| {
            if let Some(seed) = seed {
                self.sample_rng = Rng::seeded(Rng::derive_seed(seed, u64::MAX));
            }
            for (game, dice) in self.dice.iter_mut().enumerate() {
                if let Some(seed) = seed {
                    *dice = Rng::seeded(Rng::derive_seed(seed, game as u64));
                }
                get(&mut self.games).reset(game, dice);
            }
        });
    }

    /// `seats` has a bit for each seat whose view is wanted. Without it, the whole board is.
    fn observe<'py>(&mut self, py: Python<'py>, seats: Option<u64>) -> PyResult<Array<'py, f32>> {
        let shape = self.observation_shape;
        self.array(py, &shape, |games, game, _, row| match seats {
            Some(bits) => games.observe_as(game, Seats::from_bits(bits), row),
            None => games.observe(game, row),
        })
    }

    fn mask<'py>(&mut self, py: Python<'py>) -> PyResult<Array<'py, bool>> {
        self.array(py, &[self.menu_sizes.iter().sum()], |games, game, _, row| games.mask(game, row))
    }

    fn actors<'py>(&mut self, py: Python<'py>) -> PyResult<Array<'py, i8>> {
        self.array(py, &[self.menu_sizes.len()], |games, game, _, row| games.actors(game, row))
    }

    fn sample<'py>(&mut self, py: Python<'py>) -> PyResult<Array<'py, i32>> {
        let slots = self.menu_sizes.len();
        self.array(py, &[slots], |games, game, rng, row| games.sample(game, rng, row))
    }

    /// A game that has ended is reset if `restarts`, and otherwise left alone.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray2<i32>,
        restarts: bool,
    ) -> PyResult<Step<'py>> {
        let actions = actions.to_vec()?;
        let size = self.dice.len();
        let seats = get(&mut self.games).seat_count();
        let mut winners = vec![false; size * seats];
        let mut scores = vec![0.0; size * seats];
        let mut terminated = vec![false; size];
        let mut truncated = vec![false; size];
        let mut illegal = vec![0; size];
        without_gil(py, || {
            self.check_in_range(&actions)?;
            let games = get(&mut self.games);
            let rows = actions.chunks(self.menu_sizes.len());
            for (game, (row, dice)) in rows.zip(&mut self.dice).enumerate() {
                if games.ending(game).is_none() {
                    illegal[game] = games.step(game, row, dice) as u32;
                }
                games.scores(game, &mut scores[game * seats..][..seats]);
                match games.ending(game) {
                    None => continue,
                    Some(Ending::Limit) => truncated[game] = true,
                    Some(Ending::Won(winning_seats)) => {
                        terminated[game] = true;
                        for seat in winning_seats.iter() {
                            winners[game * seats + seat.index()] = true;
                        }
                    }
                }
                if restarts {
                    games.reset(game, dice);
                }
            }
            Ok(())
        })?;
        Ok((
            shaped(py, winners, &[size, seats])?,
            shaped(py, scores, &[size, seats])?,
            shaped(py, terminated, &[size])?,
            shaped(py, truncated, &[size])?,
            shaped(py, illegal, &[size])?,
        ))
    }

    fn game(&mut self, index: usize) -> PyResult<Game> {
        if index >= self.dice.len() {
            return Err(exception(anyhow!("the batch has {} games", self.dice.len())));
        }
        Ok(get(&mut self.games).game(index).into())
    }
}
