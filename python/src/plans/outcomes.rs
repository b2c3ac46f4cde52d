//! The next positions of some cells: as planes of small integers, as observations, or as games.

use std::{array, sync::Arc};

use anyhow::{Result, ensure};
use boardjudge::session::OpenGame;
use boardjudge_diplomacy::{Judge, PhaseKind, PlanJudge, Position, Power, Unit};
use pyo3::prelude::*;
use serde_json::{Value, json};

use super::axes::Axes;
use super::cells::Cells;
use super::checked_len;
use crate::arrays::{Array, shaped};
use crate::batch::LastMovement;
use crate::convert::{Data, without_gil};
use crate::game::Game;

/// A plane has a number for each cell and place, which is -1 where there is nothing. They are the units'
/// powers and kinds, the same for dislodged units, and the centres' owners.
const PLANES: usize = 5;

/// It keeps the plans and not the next positions, since most of those are never asked for.
#[pyclass(frozen, module = "boardjudge._native")]
pub struct Outcomes {
    axes: Arc<Axes>,
    position: Position,
    last: Option<Arc<LastMovement>>,
    cells: Cells,
}

impl Outcomes {
    /// The outcomes of cells whose plans the judge has, and their planes.
    pub fn judge(
        axes: &Arc<Axes>,
        judge: &mut PlanJudge,
        last: Option<Arc<LastMovement>>,
        cells: Cells,
    ) -> Result<(Self, Vec<i8>)> {
        let outcomes =
            Outcomes { axes: axes.clone(), position: judge.position().clone(), last, cells };
        let mut planes = vec![-1; checked_len::<i8>("positions", &outcomes.shape_of_planes())?];
        let places = axes.places();
        let plane_len = planes.len() / PLANES;
        let before = &outcomes.position;
        let is_movement = before.phase().kind() == PhaseKind::Movement;
        let mut owners_before = vec![-1; places];
        write_owners(axes, before, &mut owners_before);
        judge.visit_positions(outcomes.cells.combinations(), |cell, next| {
            let mut rows =
                planes.chunks_mut(plane_len).map(|it| &mut it[cell * places..][..places]);
            let [units, kinds, dislodged, dislodged_kinds, owners]: [_; PLANES] =
                array::from_fn(|_| rows.next().expect("there are so many planes"));
            write_units(axes, next.units(), units, kinds);
            write_units(axes, next.dislodged(), dislodged, dislodged_kinds);
            // Centres change hands straight after a movement only where that wins the game.
            if is_movement && next.winners().is_empty() {
                owners.copy_from_slice(&owners_before);
            } else {
                write_owners(axes, next, owners);
            }
        })?;
        Ok((outcomes, planes))
    }

    /// The position after a cell, past any phases with nothing to order, and its last movement.
    fn next(&self, judge: &mut Judge, cell: usize) -> Result<(Position, Option<LastMovement>)> {
        ensure!(cell < self.cells.len(), "there are {} combinations", self.cells.len());
        let mut next = self.position.clone();
        let mut last = self.last.as_deref().cloned();
        let verdicts = judge.play(&mut next, &self.cells.orders(cell), &mut ());
        LastMovement::note(&mut last, &self.position, verdicts.accepted());
        judge.skip_idle(&mut next, &mut ());
        Ok((next, last))
    }

    pub fn shape_of_planes(&self) -> Vec<usize> {
        [&[PLANES], &self.cells.shape[..], &[self.axes.places()]].concat()
    }
}

#[inline]
fn write_units(
    axes: &Axes,
    units: impl Iterator<Item = (Power, Unit)>,
    powers: &mut [i8],
    kinds: &mut [i8],
) {
    for (power, unit) in units {
        let slot = axes.slot(unit.province());
        powers[slot] = power.index() as i8;
        kinds[slot] = axes.kind(unit) as i8;
    }
}

fn write_owners(axes: &Axes, position: &Position, owners: &mut [i8]) {
    for &centre in axes.variant().map().centres() {
        if let Some(owner) = position.owner(centre) {
            owners[axes.slot(centre)] = owner.index() as i8;
        }
    }
}

#[pymethods]
impl Outcomes {
    fn game(&self, py: Python, cell: usize) -> PyResult<Game> {
        without_gil(py, || {
            let variant = self.axes.variant();
            let (next, last) = self.next(&mut Judge::new(variant), cell)?;
            Ok(OpenGame::from(LastMovement::game(last.as_ref(), variant, &next)).into())
        })
    }

    fn position(&self, py: Python, cell: usize) -> PyResult<Data<Value>> {
        without_gil(py, || {
            let variant = self.axes.variant();
            let (next, _) = self.next(&mut Judge::new(variant), cell)?;
            Ok(Data(json!(variant.setup(&next))))
        })
    }

    fn observe<'py>(&self, py: Python<'py>, seat: Option<&str>) -> PyResult<Array<'py, f32>> {
        let encoding = &self.axes.encoding;
        let axes = [self.axes.places(), encoding.columns.names.len()];
        let shape = [&self.cells.shape[..], &axes].concat();
        let observations = without_gil(py, || {
            let viewer = seat.map(|name| self.axes.power(name)).transpose()?.map(Into::into);
            let mut observations = vec![0.0; checked_len::<f32>("observations", &shape)?];
            let mut judge = Judge::new(self.axes.variant());
            for (cell, row) in observations.chunks_mut(encoding.observation_len()).enumerate() {
                let (next, last) = self.next(&mut judge, cell)?;
                encoding.observe(&next, last.as_ref(), &[viewer], row);
            }
            Ok(observations)
        })?;
        shaped(py, observations, &shape)
    }
}
