//! Diplomacy as a game master runs it.

mod advice;
mod decisions;
mod edits;

use std::ops::Range;

use boardjudge_kernel::record::{Decision, Moderated, RecordError};

use crate::report::explanation;
use crate::{Order, Phase, Position, Power, Record, Report, Ruling, Unit, Variant};

impl Moderated for Variant {
    const SCORE: &str = "centres";
    const PERIOD: &str = "year";

    fn episode(&self, phase: &Phase) -> String {
        phase.code()
    }

    fn summary(&self, position: &Position) -> String {
        Variant::summary(self, position)
    }

    fn prompt(&self, position: &Position) -> String {
        format!("orders are due for {}", position.phase())
    }

    fn facts(&self, position: &Position) -> Vec<String> {
        self.facts_without(position, &[]).into_iter().collect()
    }

    fn advice(&self, position: &Position, power: Power, orders: &[Order]) -> Vec<String> {
        advice::advice(self, position, power, orders)
    }

    fn decision(&self, old: &Position, new: &Position, power: Power, orders: &[Order]) -> Decision {
        decisions::decision(self, old, new, power, orders)
    }

    fn edited(&self, position: &Position, changes: &[&str]) -> Result<Position, RecordError> {
        edits::edited(self, position, changes).map_err(RecordError::new)
    }

    fn report(record: &Record, step: usize) -> String {
        Report::of(record, step).map(|report| report.to_string()).unwrap_or_default()
    }

    fn outcomes(record: &Record, step: usize) -> Vec<String> {
        let line = |ruling: &Ruling| {
            format!("{} {} {}", record.phase_at(step), ruling.power, ruling.headline())
        };
        Report::of(record, step).iter().flat_map(Report::rulings).map(line).collect()
    }

    fn causes(
        record: &Record,
        mut steps: Range<usize>,
        subject: Option<&str>,
    ) -> Result<Option<String>, RecordError> {
        let subject = subject
            .map(|text| explanation::Subject::read(record.rules(), text))
            .transpose()
            .map_err(RecordError::new)?;
        let Some((step, report)) = steps
            .rfind(|&step| record.orders_at(step).is_some())
            .and_then(|step| Some((step, Report::of(record, step)?)))
        else {
            return Ok(None);
        };
        let before = step.checked_sub(1).and_then(|step| Report::of(record, step));
        Ok(explanation::explain(&report, before.as_ref(), subject))
    }
}

impl Variant {
    /// A position as a set of statements, without the dislodged units that are `gone`.
    pub(crate) fn facts_without(
        &self,
        position: &Position,
        gone: &[(Power, Unit)],
    ) -> std::collections::BTreeSet<String> {
        let map = self.map();
        let unit = |star: &'static str| {
            move |(power, unit)| {
                format!("{} {star}{}", self.power_code(power), map.write_unit(unit))
            }
        };
        let owners = map.centres().iter().filter_map(|&centre| {
            Some(format!("{} owns {}", self.power_code(position.owner(centre)?), map.code(centre)))
        });
        let dislodged = position.dislodged().filter(|unit| !gone.contains(unit)).map(unit("*"));
        let phase = format!("phase {}", position.phase().code());
        position.units().map(unit("")).chain(dislodged).chain(owners).chain([phase]).collect()
    }
}
