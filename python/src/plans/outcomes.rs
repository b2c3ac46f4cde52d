//! The next positions of some cells: as planes of small integers, as observations, or as games.

use std::{array, sync::Arc};

use anyhow::{Result, ensure};
use boardjudge::session::OpenGame;
use boardjudge_diplomacy::{Judge, PhaseKind, PlanJudge, Position, Power, Record, Unit};
use pyo3::prelude::*;

use super::axes::Axes;
use super::cells::Cells;
use super::{checked_len, side};
use crate::batch::{Array, Encoding, shaped};
use crate::convert::without_gil;
use crate::game::Game;

/// A plane has a number for each cell and place, which is -1 where there is nothing. They are the units'
/// powers and kinds, the same for dislodged units, and the centres' owners.
const PLANES: usize = 5;

/// It keeps the plans and not the next positions, since most of those are never asked for.
#[pyclass(frozen, module = "boardjudge._native")]
pub struct Outcomes {
    axes: Arc<Axes>,
    position: Position,
    cells: Cells,
}

impl Outcomes {
    /// The outcomes of cells whose plans the judge has, and their planes.
    pub fn judge(axes: &Arc<Axes>, judge: &mut PlanJudge, cells: Cells) -> Result<(Self, Vec<i8>)> {
        let outcomes = Outcomes { axes: axes.clone(), position: judge.position().clone(), cells };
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
            ensure!(cell < self.cells.len(), "there are {} combinations", self.cells.len());
            let variant = self.axes.variant();
            let mut next = self.position.clone();
            Judge::new(variant).play(&mut next, &self.cells.orders(cell), &mut ());
            Ok(OpenGame::from(Record::starting_from(variant, next)).into())
        })
    }

    fn observe<'py>(
        &self,
        py: Python<'py>,
        seat: Option<&str>,
        max_years: u32,
    ) -> PyResult<Array<'py, f32>> {
        let Encoding { variant, .. } = &self.axes.encoding;
        let [places, channels] = self.axes.encoding.axes().map(|names| names.len());
        let shape = [&self.cells.shape[..], &[places, channels]].concat();
        let observations = without_gil(py, || {
            let viewer = seat.map(|name| self.axes.power(name)).transpose()?;
            let mut observations = vec![0.0; checked_len::<f32>("observations", &shape)?];
            let mut plan_judge = PlanJudge::new(variant, &self.position);
            side::load(&self.cells.sides, &mut plan_judge);
            let mut judge = Judge::new(variant);
            let mut position = self.position.clone();
            plan_judge.visit_positions(self.cells.combinations(), |cell, next| {
                position.clone_from(next);
                judge.skip_idle(&mut position, &mut ());
                let time = Encoding::time(variant.start().phase(), position.phase(), max_years);
                let row = &mut observations[cell * places * channels..][..places * channels];
                match viewer {
                    Some(power) => {
                        self.axes.encoding.observe_as(&position, power.into(), time, row);
                    }
                    None => self.axes.encoding.observe(&position, time, row),
                }
            })?;
            Ok(observations)
        })?;
        shaped(py, observations, &shape)
    }
}
