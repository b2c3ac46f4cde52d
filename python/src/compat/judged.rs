//! What came of a phase, by name, for the drop-in to put in the package's words.

use boardjudge_diplomacy::{Event, Order, Outcome, Unit, Variant};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::convert::Json;

/// The events of a phase.
#[pyclass(frozen, module = "boardjudge._native")]
pub struct Judged {
    pub variant: Variant,
    pub events: Vec<Event>,
}

#[pymethods]
impl Judged {
    /// Each unit that has left its place or come to one, in sequence: its power, and it before and after.
    fn moves(&self) -> Vec<(usize, Option<String>, Option<String>)> {
        let name = |unit| self.variant.map().write_unit(unit);
        let change = |event: &Event| match *event {
            Event::Judged { power, order, outcome, .. } => Some((
                power,
                match (order, outcome) {
                    (Order::Move { unit, to, .. }, Outcome::Moved { .. }) => {
                        (Some(unit), Some(Unit::new(unit.kind(), to)))
                    }
                    (Order::Retreat { unit, to }, Outcome::Retreated) => {
                        (None, Some(Unit::new(unit.kind(), to)))
                    }
                    (Order::Build { unit }, _) => (None, Some(unit)),
                    (Order::Disband { unit }, _) => (Some(unit), None),
                    _ => return None,
                },
            )),
            Event::Dislodged { power, unit, .. } => Some((power, (Some(unit), None))),
            _ => None,
        };
        self.events
            .iter()
            .filter_map(change)
            .map(|(power, (from, to))| (power.index(), from.map(name), to.map(name)))
            .collect()
    }

    /// Each centre that has changed hands, and its new owner.
    fn captures(&self) -> Vec<(&str, usize)> {
        let capture = |event: &Event| match *event {
            Event::Captured { centre, by, .. } => {
                Some((self.variant.map().code(centre), by.index()))
            }
            _ => None,
        };
        self.events.iter().filter_map(capture).collect()
    }

    /// Each order's power, words and outcome, and from where its unit was dislodged.
    fn rows(&self) -> Json {
        let (variant, map) = (&self.variant, self.variant.map());
        let code = |province| map.code(province).to_owned();
        let dislodgement = |order: Order| {
            self.events.iter().find_map(|event| match *event {
                Event::Dislodged { unit, cause, .. } if order.unit() == Some(unit) => {
                    Some(code(cause.by))
                }
                _ => None,
            })
        };
        let row = |event: &Event| match *event {
            Event::Judged { power, order, outcome, .. } => {
                let outcome: Outcome<String> = outcome.map(code);
                Some(json!([
                    variant.power_code(power),
                    map.write_order(order),
                    outcome,
                    dislodgement(order)
                ]))
            }
            _ => None,
        };
        Json(self.events.iter().filter_map(row).collect::<Value>())
    }
}
