//! Many games stepped at once, in arrays. `_batch.py` documents the methods.
//!
//! A *slot* is a place for one decision: a province in Diplomacy, and the only one in Monopoly.
//! Each slot has a fixed *menu*, and an action is an index into it.

mod built_in;
mod diplomacy;
mod games;
mod masks;
mod monopoly;
mod results;
mod same_rules;
mod stepper;

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, bail, ensure};
use boardjudge::session::OpenGame;
use boardjudge_diplomacy::Variant;
use boardjudge_kernel::{BySeat, Rng};
use boardjudge_monopoly::Edition;
use numpy::{Element, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;

use self::diplomacy::DiplomacyStepper;
pub use self::diplomacy::{Encoding, LastMovement};
use self::games::{Games, Rows};
use self::monopoly::MonopolyStepper;
use self::results::{ResultArrays, Results};
pub use self::same_rules::is_same_variant;
use self::stepper::Settings;
use crate::arrays::{Array, shaped};
use crate::cancel::Cancel;
use crate::convert::{built_in, exception, without_gil};
use crate::game::Game;

const MAX_GAMES: usize = 1 << 20;
/// The most bytes in one array that a batch returns.
const MAX_BYTES: usize = 1 << 32;

/// Each viewer has a bit for each of its seats, and `None` is the game master.
type Viewers = Vec<Option<u64>>;

#[pyclass(module = "boardjudge._native")]
pub struct Batch {
    /// Never locked, since it is only reached through `&mut`. The mutex makes it `Sync` for Python.
    games: Mutex<Box<dyn Games>>,
    dice: Stream,
    /// Separate from `dice`, so that sampling does not change the throws.
    samples: Stream,
    /// It seeds the batches that are selected from this one, so that no two of them play alike.
    selections: Stream,
    /// By slot: where its actions begin in a mask. The last entry is the length of a mask.
    starts: Vec<usize>,
}

/// Random generators that follow from one number, which is easy to pickle.
#[derive(Clone, Copy)]
struct Stream(u64);

impl Stream {
    fn three(seed: u64) -> [Stream; 3] {
        [0, 1, 2].map(|index| Stream(Rng::derive_seed(seed, index)))
    }

    fn next_seed(&mut self) -> u64 {
        self.0 = Rng::derive_seed(self.0, u64::MAX);
        self.0
    }

    /// Moves the stream on, and returns a function that makes each row's generator.
    fn next(&mut self) -> impl Fn(usize) -> Rng + use<> {
        let seed = self.next_seed();
        move |row| Rng::seeded(Rng::derive_seed(seed, row as u64))
    }
}

fn get(games: &mut Mutex<Box<dyn Games>>) -> &mut dyn Games {
    &mut **games.get_mut().unwrap_or_else(PoisonError::into_inner)
}

impl Batch {
    fn of(games: Box<dyn Games>, seed: u64) -> Batch {
        let mut starts = vec![0];
        for size in games.menu_sizes() {
            starts.push(starts[starts.len() - 1] + size);
        }
        let [dice, samples, selections] = Stream::three(seed);
        Batch { games: games.into(), dice, samples, selections, starts }
    }

    fn slots(&self) -> usize {
        self.starts.len() - 1
    }

    /// An array with a row of this shape for each game.
    fn array<'py, T: Element + Copy + Default + Send>(
        &mut self,
        py: Python<'py>,
        row_shape: &[usize],
        mut fill: impl Send + FnMut(&mut dyn Games, usize, &mut [T]) -> Result<()>,
    ) -> PyResult<Array<'py, T>> {
        let games = get(&mut self.games);
        let shape = [&[games.len()], row_shape].concat();
        let width: usize = row_shape.iter().product();
        let items = without_gil(py, || {
            ensure!(
                games.len() * width * size_of::<T>() <= MAX_BYTES,
                "an array of shape {shape:?} would take over 4 GiB; use a smaller batch"
            );
            let mut items = vec![T::default(); games.len() * width];
            for (game, row) in items.chunks_mut(width.max(1)).enumerate() {
                fill(games, game, row)?;
            }
            Ok(items)
        })?;
        shaped(py, items, &shape)
    }

    fn check_in_range(&self, actions: &[i32]) -> Result<()> {
        let sizes: Vec<u32> =
            self.starts.windows(2).map(|ends| (ends[1] - ends[0]) as u32).collect();
        for (game, row) in actions.chunks(sizes.len()).enumerate() {
            let is_outside = row.iter().zip(&sizes).map(|(&action, &size)| action as u32 >= size);
            // Unlike `any`, this has no branch, so the compiler can vectorise it.
            if is_outside.clone().fold(false, |any, is_outside| any | is_outside) {
                let slot = is_outside.take_while(|is_outside| !is_outside).count();
                bail!(
                    "actions[{game}, {slot}] is {}, and that slot's menu has {} actions",
                    row[slot],
                    sizes[slot]
                );
            }
        }
        Ok(())
    }

    fn check_rows(&mut self, rows: &[usize]) -> Result<()> {
        let size = get(&mut self.games).len();
        ensure!(rows.iter().all(|&row| row < size), "the batch has {size} games");
        Ok(())
    }

    fn restart(&mut self, rows: impl IntoIterator<Item = usize>) -> Result<()> {
        let dice = self.dice.next();
        for row in rows {
            get(&mut self.games).restart(row, &mut dice(row))?;
        }
        Ok(())
    }

    fn selected(&mut self, rows: &[usize]) -> Result<Batch> {
        self.check_rows(rows)?;
        ensure!(rows.len() <= MAX_GAMES, "a batch has at most 1,048,576 games");
        Ok(Batch::of(get(&mut self.games).select(rows)?, self.selections.next_seed()))
    }
}

#[pymethods]
impl Batch {
    /// A batch for the variant of this game, with no rows yet. `opponents` has seats and agents.
    #[new]
    fn new(
        py: Python,
        game: &Game,
        limit: u32,
        opponents: Vec<(String, String)>,
        affordable_bids: bool,
    ) -> PyResult<Batch> {
        let game = game.snapshot();
        without_gil(py, || {
            let mut settings = Settings { limit, opponents: BySeat::new(), affordable_bids };
            for (seat, agent) in opponents {
                settings.opponents.insert(game.seat(&seat)?, built_in(&agent)?);
            }
            let games: Box<dyn Games> = if let Some(game) = game.record::<Variant>() {
                Box::new(Rows::<DiplomacyStepper>::new(game.rules(), settings)?)
            } else {
                let game = game.record::<Edition>().context("no batch plays this game")?;
                Box::new(Rows::<MonopolyStepper>::new(game.rules(), settings)?)
            };
            Ok(Batch::of(games, 0))
        })
    }

    /// Adds `count` rows for each game. They begin at the next `reset`.
    fn push(&mut self, py: Python, games: Vec<Bound<Game>>, count: usize) -> PyResult<()> {
        let given: Vec<Arc<OpenGame>> = games.iter().map(|game| game.get().snapshot()).collect();
        without_gil(py, || {
            let size = given.len().saturating_mul(count);
            ensure!((1..=MAX_GAMES).contains(&size), "a batch has from 1 to 1,048,576 games");
            for (index, game) in given.iter().enumerate() {
                let pushed = get(&mut self.games).push(game, count);
                pushed.with_context(|| format!("game {index} cannot be in the batch"))?;
            }
            Ok(())
        })
    }

    /// Why this game's phases could not be rows, if they could not.
    fn misfit(&mut self, game: &Game) -> Option<String> {
        get(&mut self.games).check_fits(&game.snapshot()).err().map(|error| error.to_string())
    }

    /// Adds a row for each phase that a game has played. Returns their names, their actions and
    /// their numbers of illegal orders.
    fn push_past<'py>(
        &mut self,
        py: Python<'py>,
        game: &Game,
    ) -> PyResult<(Vec<String>, Array<'py, i32>, Vec<u32>)> {
        let phases = without_gil(py, || get(&mut self.games).push_past(&game.snapshot()))?;
        let actions = phases.iter().flat_map(|phase| &phase.actions).copied().collect();
        let actions = shaped(py, actions, &[phases.len(), self.slots()])?;
        let illegal = phases.iter().map(|phase| phase.illegal).collect();
        Ok((phases.into_iter().map(|phase| phase.name).collect(), actions, illegal))
    }

    fn set(&mut self, py: Python, rows: Vec<usize>, game: &Game) -> PyResult<()> {
        without_gil(py, || {
            self.check_rows(&rows)?;
            let set = get(&mut self.games).set(&rows, &game.snapshot());
            set.context("the game cannot be in the batch")?;
            self.restart(rows)
        })
    }

    /// A game of the batch's variant that begins in the position which this JSON describes.
    fn game_in(&mut self, py: Python, position: &str) -> PyResult<Game> {
        without_gil(py, || Ok(get(&mut self.games).game_in(position.parse()?)?.into()))
    }

    fn copy_rows(&mut self, py: Python, sources: Vec<usize>, targets: Vec<usize>) -> PyResult<()> {
        without_gil(py, || {
            self.check_rows(&sources)?;
            self.check_rows(&targets)?;
            get(&mut self.games).copy_rows(&sources, &targets);
            Ok(())
        })
    }

    fn select(&mut self, py: Python, rows: Vec<usize>) -> PyResult<Batch> {
        without_gil(py, || self.selected(&rows))
    }

    fn game(&mut self, py: Python, row: usize) -> PyResult<Game> {
        without_gil(py, || {
            self.check_rows(&[row])?;
            Ok(get(&mut self.games).game(row).into())
        })
    }

    fn save(&mut self, py: Python) -> PyResult<(String, [u64; 3])> {
        let streams = [self.dice.0, self.samples.0, self.selections.0];
        without_gil(py, || Ok((get(&mut self.games).save()?, streams)))
    }

    fn restore(&mut self, py: Python, rows: &str, streams: [u64; 3]) -> PyResult<()> {
        [self.dice, self.samples, self.selections] = streams.map(Stream);
        without_gil(py, || get(&mut self.games).restore(rows).context("the pickle is damaged"))
    }

    fn size(&mut self) -> usize {
        get(&mut self.games).len()
    }

    fn starts(&self) -> Vec<usize> {
        self.starts.clone()
    }

    fn menus(&mut self) -> Vec<Vec<String>> {
        get(&mut self.games).menus()
    }

    fn axes(&mut self) -> [Vec<String>; 2] {
        get(&mut self.games).axes()
    }

    fn adjacency<'py>(
        &mut self,
        py: Python<'py>,
        kind: Option<&str>,
    ) -> PyResult<Array<'py, bool>> {
        let borders = get(&mut self.games).adjacency(kind).map_err(exception)?;
        let places = borders.len().isqrt();
        shaped(py, borders, &[places, places])
    }

    fn reset(&mut self, py: Python, seed: Option<u64>) -> PyResult<()> {
        if let Some(seed) = seed {
            [self.dice, self.samples, self.selections] = Stream::three(seed);
        }
        let size = self.size();
        without_gil(py, || self.restart(0..size))
    }

    /// Of shape (games, viewers, places, channels).
    fn observe<'py>(&mut self, py: Python<'py>, viewers: Viewers) -> PyResult<Array<'py, f32>> {
        let [places, channels] = get(&mut self.games).observation_shape();
        let viewers = get(&mut self.games).viewers(&viewers);
        self.array(py, &[viewers.len(), places, channels], |games, game, row| {
            games.observe(game, &viewers, row);
            Ok(())
        })
    }

    /// Of shape (games, viewers, actions).
    fn mask<'py>(&mut self, py: Python<'py>, viewers: Viewers) -> PyResult<Array<'py, bool>> {
        let viewers = get(&mut self.games).viewers(&viewers);
        let starts = self.starts.clone();
        self.array(py, &[viewers.len(), starts[self.slots()]], |games, game, row| {
            masks::write_dense(games, game, &viewers, &starts, row);
            Ok(())
        })
    }

    /// The game, the slot and the action of each true entry of a mask, as three rows.
    fn sparse_mask<'py>(
        &mut self,
        py: Python<'py>,
        viewer: Option<u64>,
    ) -> PyResult<Array<'py, i32>> {
        let slots = self.slots();
        let games = get(&mut self.games);
        let viewer = games.viewers(&[viewer])[0];
        let columns = py.detach(|| masks::sparse(games, viewer, slots));
        shaped(py, columns.concat(), &[3, columns[0].len()])
    }

    fn last_actions<'py>(
        &mut self,
        py: Python<'py>,
        viewer: Option<u64>,
    ) -> PyResult<Array<'py, i32>> {
        let viewer = get(&mut self.games).viewers(&[viewer])[0];
        self.array(py, &[self.slots()], |games, game, row| games.last_actions(game, viewer, row))
    }

    fn actors<'py>(&mut self, py: Python<'py>) -> PyResult<Array<'py, i8>> {
        self.array(py, &[self.slots()], |games, game, row| {
            games.actors(game, row);
            Ok(())
        })
    }

    /// `agents` has, by seat, the built-in agent that chooses its actions. Without it they are random.
    fn sample<'py>(
        &mut self,
        py: Python<'py>,
        agents: Option<Vec<Option<String>>>,
    ) -> PyResult<Array<'py, i32>> {
        let read = |names: Vec<Option<String>>| -> Result<Vec<_>> {
            names.iter().map(|name| name.as_deref().map(built_in).transpose()).collect()
        };
        let agents = agents.map(read).transpose().map_err(exception)?;
        let rng = self.samples.next();
        let cancel = Arc::new(Cancel::default());
        let is_cancelled = cancel.poller();
        let actions = self.array(py, &[self.slots()], move |games, game, row| {
            if agents.is_some() && is_cancelled() {
                return Err(anyhow!("interrupted"));
            }
            games.sample(game, agents.as_deref(), &mut rng(game), row)
        });
        cancel.raise_cause(py)?;
        actions
    }

    /// A game that has ended is reset if `restarts`, and otherwise left alone. The batch that is
    /// returned has the games that were reset, as they ended.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray2<i32>,
        restarts: bool,
    ) -> PyResult<(ResultArrays<'py>, Option<Batch>)> {
        let actions = actions.to_vec()?;
        let (results, last) = without_gil(py, || {
            self.check_in_range(&actions)?;
            let dice = self.dice.next();
            let rows = actions.chunks(self.slots());
            let games = get(&mut self.games);
            let mut results = Results::new(games);
            for (game, row) in rows.enumerate() {
                let is_running = games.ending(game).is_none();
                let illegal = if is_running { games.step(game, row, &mut dice(game))? } else { 0 };
                results.note(games, game, illegal);
            }
            let ended = results.ended();
            if !restarts || ended.is_empty() {
                return Ok((results, None));
            }
            let last = self.selected(&ended)?;
            self.restart(ended)?;
            Ok((results, Some(last)))
        })?;
        Ok((results.into_arrays(py)?, last))
    }
}
