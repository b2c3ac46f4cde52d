//! The weights of a sum, as arrays by power and place.

use anyhow::{Result, bail};
use boardjudge_diplomacy::{Power, Province, Unit, Weights};
use numpy::PyReadonlyArrayDyn;
use pyo3::prelude::*;

use super::axes::Axes;

/// No sum of weights up to this size overflows an `f32`.
const MAX_WEIGHT: f64 = 1e30;

/// An array by power and place, and perhaps by kind. Python has checked its shape.
#[derive(FromPyObject)]
pub struct GivenWeights(#[pyo3(from_py_with = copy_weights)] Vec<f64>);

fn copy_weights(array: &Bound<PyAny>) -> PyResult<Vec<f64>> {
    Ok(array.extract::<PyReadonlyArrayDyn<f64>>()?.as_slice()?.to_vec())
}

struct Table {
    weights: Vec<f64>,
    /// How many weights a power has in a place: one, or one for each kind of unit.
    kinds: usize,
}

impl Table {
    fn new(axes: &Axes, name: &str, GivenWeights(weights): GivenWeights) -> Result<Table> {
        let variant = axes.variant();
        let kinds = weights.len() / (variant.powers().len() * axes.places());
        if let Some(index) = weights.iter().position(|it| it.is_nan() || it.abs() > MAX_WEIGHT) {
            let power = index / kinds / axes.places();
            let slot = index / kinds % axes.places();
            let kind = if kinds > 1 { format!(", {}", index % kinds) } else { String::new() };
            bail!(
                "{name}[{power}, {slot}{kind}], for {} in {}, is {:?}; a weight is a finite number \
                 from -{MAX_WEIGHT:e} to {MAX_WEIGHT:e}",
                variant.power_code(Power::new(power)),
                variant.map().code(axes.encoding.vocabulary.provinces[slot]),
                weights[index]
            );
        }
        Ok(Table { weights, kinds })
    }

    #[inline]
    fn get(&self, axes: &Axes, power: Power, province: Province, kind: usize) -> f32 {
        let place = power.index() * axes.places() + axes.slot(province);
        self.weights[place * self.kinds + kind.min(self.kinds - 1)] as f32
    }
}

pub struct WeightTables<'a> {
    axes: &'a Axes,
    units: Option<Table>,
    dislodged: Option<Table>,
    centres: Option<Table>,
}

impl<'a> WeightTables<'a> {
    pub fn new(axes: &'a Axes, given: [Option<GivenWeights>; 3]) -> Result<WeightTables<'a>> {
        let table = |name, given: Option<_>| given.map(|it| Table::new(axes, name, it)).transpose();
        let [units, dislodged, centres] = given;
        Ok(WeightTables {
            axes,
            units: table("units", units)?,
            dislodged: table("dislodged", dislodged)?,
            centres: table("centres", centres)?,
        })
    }

    #[inline]
    fn weigh(&self, table: Option<&Table>, power: Power, unit: Unit) -> f32 {
        table.map_or(0.0, |it| it.get(self.axes, power, unit.province(), self.axes.kind(unit)))
    }
}

impl Weights for WeightTables<'_> {
    fn unit(&self, power: Power, unit: Unit) -> f32 {
        self.weigh(self.units.as_ref(), power, unit)
    }

    fn dislodged(&self, power: Power, unit: Unit) -> f32 {
        self.weigh(self.dislodged.as_ref(), power, unit)
    }

    fn centre(&self, power: Power, centre: Province) -> f32 {
        self.centres.as_ref().map_or(0.0, |table| table.get(self.axes, power, centre, 0))
    }
}
