//! Many plans judged on one position, in a batch's arrays. `_plans.py` documents the methods.

mod axes;
mod cells;
mod outcomes;
mod side;
mod start;
mod weights;

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, anyhow, ensure};
use boardjudge::session::{OpenGame, wire};
use boardjudge_diplomacy::{self as rules, Order, OrderGenerator, Orders, Setup};
use boardjudge_kernel::Rng;
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pythonize::depythonize;
use serde_json::{Value, json};

use self::axes::Axes;
use self::cells::{Cells, List};
pub use self::outcomes::Outcomes;
use self::side::{GivenSide, Side};
use self::weights::{GivenWeights, WeightTables};
use crate::arrays::{Array, shaped};
use crate::batch::LastMovement;
use crate::convert::{Data, exception, without_gil};
use crate::game::Game;

const MAX_BYTES: usize = 1 << 30;

/// The length of an array of this shape, unless it would take too much memory.
fn checked_len<T>(name: &str, shape: &[usize]) -> Result<usize> {
    let len = shape.iter().fold(1, |len: usize, &size| len.saturating_mul(size));
    ensure!(
        len.saturating_mul(size_of::<T>()) <= MAX_BYTES,
        "{name} of shape {shape:?} would take over 1 GiB; judge fewer combinations at a time"
    );
    Ok(len)
}

/// A copy of a table of integers, which other threads cannot change once the GIL is released.
fn copy_numbers(array: &Bound<PyAny>) -> PyResult<Vec<i64>> {
    Ok(array.extract::<PyReadonlyArray2<i64>>()?.as_slice()?.to_vec())
}

/// A method that takes `strict` returns `None` if that is set and an order is refused. `check` then
/// says why.
#[pyclass(frozen, module = "boardjudge._native")]
pub struct PlanJudge {
    axes: Arc<Axes>,
    /// Locked only without the GIL. Threads that share a judge take turns.
    state: Mutex<State>,
}

struct State {
    judge: rules::PlanJudge,
    generator: OrderGenerator,
    /// It is unknown for a position that came as a dict, or through fog.
    last: Option<Arc<LastMovement>>,
}

impl PlanJudge {
    fn with_state<T: Send>(
        &self,
        py: Python,
        work: impl Send + FnOnce(&mut State) -> Result<T>,
    ) -> PyResult<T> {
        without_gil(py, || work(&mut self.state.lock().unwrap_or_else(PoisonError::into_inner)))
    }

    /// Reads the plans and gives them to the judge.
    fn prepare(
        &self,
        judge: &mut rules::PlanJudge,
        sides: &[GivenSide],
        list: Option<List>,
        strict: bool,
    ) -> Result<Option<Cells>> {
        let sides = Side::read_all(&self.axes, judge.position(), sides)?;
        let cells = Cells::new(sides, list)?;
        let is_legal = side::load(&cells.sides, judge);
        Ok((is_legal || !strict).then_some(cells))
    }
}

#[pymethods]
impl PlanJudge {
    /// A judge for the game's variant, at that variant's start.
    #[new]
    fn new(py: Python, game: &Game) -> PyResult<PlanJudge> {
        without_gil(py, || {
            let game = game.snapshot();
            let variant = start::record(&game)?.rules();
            let state = State {
                judge: rules::PlanJudge::new(variant, variant.start()),
                generator: OrderGenerator::new(variant),
                last: None,
            };
            Ok(PlanJudge { axes: Axes::of(variant)?.into(), state: state.into() })
        })
    }

    /// The powers, the places, the kinds of unit and an observation's channels.
    fn names(&self) -> [Vec<String>; 4] {
        let variant = self.axes.variant();
        let powers = variant.powers().map(|power| variant.power_code(power)).collect();
        let [places, channels] = self.axes.encoding.axes();
        [powers, places, self.axes.kind_names(), channels]
    }

    fn menus(&self) -> Vec<Vec<String>> {
        self.axes.encoding.menus()
    }

    fn reset(&self, py: Python, game: &Game, seat: Option<&str>, private: bool) -> PyResult<()> {
        self.with_state(py, |state| {
            let game = game.snapshot();
            let position = start::position(self.axes.variant(), &game)?;
            ensure!(
                !self.axes.variant().has_fog() || seat.is_some() || private,
                "under fog of war a spectator sees nothing; give `seat` or `private`"
            );
            state.judge.reset(&*start::known_to(&self.axes, position, seat)?);
            let is_fogged = self.axes.variant().has_fog() && seat.is_some();
            state.last =
                LastMovement::of(start::record(&game)?).filter(|_| !is_fogged).map(Arc::new);
            Ok(())
        })
    }

    fn reset_to_setup(&self, py: Python, setup: Bound<PyDict>, seat: Option<&str>) -> PyResult<()> {
        let setup: Setup = depythonize(&setup)
            .map_err(|error| exception(anyhow!("the dict is not a position: {error}")))?;
        self.with_state(py, |state| {
            let variant = self.axes.variant();
            let position = variant.position(&setup).map_err(|error| {
                anyhow!("the dict is not a position of {}: {error}", variant.name())
            })?;
            state.judge.reset(&*start::known_to(&self.axes, &position, seat)?);
            state.last = None;
            Ok(())
        })
    }

    fn position(&self, py: Python) -> PyResult<Data<Value>> {
        let variant = self.axes.variant();
        self.with_state(py, |state| Ok(Data(json!(variant.setup(state.judge.position())))))
    }

    fn game(&self, py: Python) -> PyResult<Game> {
        self.with_state(py, |state| {
            let record = LastMovement::game(
                state.last.as_deref(),
                self.axes.variant(),
                state.judge.position(),
            );
            Ok(OpenGame::from(record).into())
        })
    }

    fn mask<'py>(&self, py: Python<'py>, side: Option<Vec<String>>) -> PyResult<Array<'py, bool>> {
        let encoding = &self.axes.encoding;
        let len = encoding.vocabulary.len;
        let mask = self.with_state(py, |state| {
            let powers = match side {
                Some(names) => self.axes.powers(&names)?,
                None => encoding.variant.players(),
            };
            let mut mask = vec![false; len];
            let legal = state.generator.of(state.judge.position());
            let starts = &encoding.vocabulary.starts;
            for &start in starts {
                mask[start] = true;
            }
            encoding.visit_legal(legal, powers, &mut Vec::new(), |_, slot, action| {
                mask[starts[slot] + action] = true;
            });
            Ok(mask)
        })?;
        shaped(py, mask, &[len])
    }

    fn sample<'py>(
        &self,
        py: Python<'py>,
        side: Vec<String>,
        count: usize,
        seed: u64,
    ) -> PyResult<Array<'py, i32>> {
        let shape = [count, self.axes.places()];
        let actions = self.with_state(py, |State { judge, generator, .. }| {
            let powers = self.axes.powers(&side)? & judge.position().powers_to_order();
            let mut actions = vec![0; checked_len::<i32>("plans", &shape)?];
            let mut rng = Rng::seeded(seed);
            let mut orders = Orders::new();
            for plan in actions.chunks_mut(self.axes.places()) {
                orders.clear();
                generator.sample(judge.position(), powers, &mut rng, &mut orders);
                for &order in orders.orders() {
                    self.axes.write_action(order, plan)?;
                }
            }
            Ok(actions)
        })?;
        shaped(py, actions, &shape)
    }

    /// The first `limit` faults, each with its side's name and the number of its plan.
    fn check(
        &self,
        py: Python,
        sides: Vec<GivenSide>,
        limit: usize,
    ) -> PyResult<Data<Vec<(wire::Fault, String, usize)>>> {
        self.with_state(py, |State { judge, .. }| {
            let sides = Side::read_all(&self.axes, judge.position(), &sides)?;
            side::load(&sides, judge);
            let faults = sides.iter().flat_map(|side| side.faults(judge, limit));
            Ok(Data(faults.take(limit).collect()))
        })
    }

    fn actions<'py>(
        &self,
        py: Python<'py>,
        side: GivenSide,
        strict: bool,
    ) -> PyResult<Option<Array<'py, i32>>> {
        let places = self.axes.places();
        let actions = self.with_state(py, |State { judge, .. }| {
            let sides = Side::read_all(&self.axes, judge.position(), &[side])?;
            let is_legal = side::load(&sides, judge);
            (is_legal || !strict).then(|| sides[0].legal_actions(&self.axes, judge)).transpose()
        })?;
        let Some(actions) = actions else { return Ok(None) };
        let plans = actions.len() / places;
        shaped(py, actions, &[plans, places]).map(Some)
    }

    fn orders(&self, py: Python, actions: Bound<PyAny>) -> PyResult<Vec<Vec<String>>> {
        let actions = copy_numbers(&actions)?;
        let map = self.axes.variant().map();
        without_gil(py, || {
            let mut plans = Vec::new();
            for (plan, actions) in actions.chunks(self.axes.places()).enumerate() {
                let mut texts = Vec::new();
                let add = |_, order: Order| texts.push(map.write_order(order));
                self.axes.read_actions(actions, add).map_err(|it| anyhow!("plan {plan}: {it}"))?;
                plans.push(texts);
            }
            Ok(plans)
        })
    }

    /// `weights` are those of the units, the dislodged units and the centres.
    fn sums<'py>(
        &self,
        py: Python<'py>,
        sides: Vec<GivenSide>,
        combinations: Option<List>,
        strict: bool,
        weights: [Option<GivenWeights>; 3],
    ) -> PyResult<Option<Array<'py, f32>>> {
        let sums = self.with_state(py, |State { judge, .. }| {
            let weights = WeightTables::new(&self.axes, weights)?;
            let Some(cells) = self.prepare(judge, &sides, combinations, strict)? else {
                return Ok(None);
            };
            Ok(Some((judge.sums(cells.combinations(), &weights)?, cells.shape)))
        })?;
        sums.map(|(sums, shape)| shaped(py, sums, &shape)).transpose()
    }

    fn outcomes<'py>(
        &self,
        py: Python<'py>,
        sides: Vec<GivenSide>,
        combinations: Option<List>,
        strict: bool,
    ) -> PyResult<Option<(Outcomes, Array<'py, i8>)>> {
        let judged = self.with_state(py, |State { judge, last, .. }| {
            let cells = self.prepare(judge, &sides, combinations, strict)?;
            cells.map(|cells| Outcomes::judge(&self.axes, judge, last.clone(), cells)).transpose()
        })?;
        let Some((outcomes, planes)) = judged else { return Ok(None) };
        let planes = shaped(py, planes, &outcomes.shape_of_planes())?;
        Ok(Some((outcomes, planes)))
    }
}
