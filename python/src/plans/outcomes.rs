//! The next positions of some cells: as planes of small integers, as observations, or as games.

use std::sync::Arc;

use anyhow::{Result, ensure};
use boardjudge::session::OpenGame;
use boardjudge_diplomacy::{Judge, PlanJudge, Position, Record};
use pyo3::prelude::*;

use super::axes::Axes;
use super::cells::Cells;
use super::{checked_len, side};
use crate::batch::{Array, Encoding, shaped};
use crate::convert::without_gil;
use crate::game::Game;

// A plane has a number for each cell and place, which is -1 where there is nothing.
const UNITS: usize = 0;
const KINDS: usize = 1;
const DISLODGED: usize = 2;
const DISLODGED_KINDS: usize = 3;
const OWNERS: usize = 4;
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
        let centres = axes.variant().map().centres();
        judge.visit_positions(outcomes.cells.combinations(), |cell, next| {
            let mut set = |plane: usize, province, value: usize| {
                planes[plane * plane_len + cell * places + axes.slot(province)] = value as i8;
            };
            for (power, unit) in next.units() {
                set(UNITS, unit.province(), power.index());
                set(KINDS, unit.province(), axes.kind(unit));
            }
            for (power, unit) in next.dislodged() {
                set(DISLODGED, unit.province(), power.index());
                set(DISLODGED_KINDS, unit.province(), axes.kind(unit));
            }
            for &centre in centres {
                if let Some(owner) = next.owner(centre) {
                    set(OWNERS, centre, owner.index());
                }
            }
        })?;
        Ok((outcomes, planes))
    }

    pub fn shape_of_planes(&self) -> Vec<usize> {
        [&[PLANES], &self.cells.shape[..], &[self.axes.places()]].concat()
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
