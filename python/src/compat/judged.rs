//! The results of a phase, with names for ids. The Python side words them as `diplomacy` does.

use boardjudge_diplomacy::{Event, Order, Outcome, Unit, Variant};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::convert::Data;

/// The events of a phase.
#[pyclass(frozen, module = "boardjudge._native")]
pub struct Judged {
    pub variant: Variant,
    pub events: Vec<Event>,
}

#[pymethods]
impl Judged {
    /// Each unit that moved, appeared or vanished, in sequence: its power, and it before and after.
    fn moves(&self) -> Vec<(usize, Option<String>, Option<String>)> {
        let name = |unit| Some(self.variant.map().write_unit(unit));
        let mut moves = Vec::new();
        for &event in &self.events {
            if let Event::Dislodged { power, unit, .. } = event {
                moves.push((power.index(), name(unit), None));
            }
            let Event::Judged { power, order, outcome, .. } = event else { continue };
            let (before, after) = match order {
                Order::Move { unit, to, .. } if matches!(outcome, Outcome::Moved { .. }) => {
                    (name(unit), name(Unit::new(unit.kind(), to)))
                }
                Order::Retreat { unit, to } if matches!(outcome, Outcome::Retreated) => {
                    (None, name(Unit::new(unit.kind(), to)))
                }
                Order::Transform { unit, into } if matches!(outcome, Outcome::Transformed) => {
                    (name(unit), name(into))
                }
                Order::Build { unit } => (None, name(unit)),
                Order::Disband { unit } => (name(unit), None),
                Order::Move { .. }
                | Order::Retreat { .. }
                | Order::Hold { .. }
                | Order::SupportHold { .. }
                | Order::SupportMove { .. }
                | Order::Convoy { .. }
                | Order::Transform { .. }
                | Order::Waive => continue,
            };
            moves.push((power.index(), before, after));
        }
        moves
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

    /// Each order's power, text and outcome, and the province from which its unit was dislodged.
    fn rows(&self) -> Data<Value> {
        let map = self.variant.map();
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
                let power = self.variant.power_code(power);
                Some(json!([power, map.write_order(order), outcome, dislodgement(order)]))
            }
            _ => None,
        };
        Data(self.events.iter().filter_map(row).collect::<Value>())
    }
}
