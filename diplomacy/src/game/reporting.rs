//! A [`Variant`] as the kernel's [`Reporting`].

use std::ops::Range;

use boardjudge_kernel::record::RecordError;
use boardjudge_kernel::{Decision, Input, Reporting};

use crate::report::explanation::{self, Subject};
use crate::report::summary;
use crate::{Order, Position, Power, Record, Report, Variant, moderation};

impl Reporting for Variant {
    const SCORE: &str = "centres";
    const PERIOD: &str = "year";

    fn summary(&self, position: &Position) -> String {
        summary(self, position)
    }

    fn prompt(&self, position: &Position) -> String {
        format!("orders are due for {}", self.phase_name(position.phase()))
    }

    fn write_period(&self, year: u32) -> String {
        self.year_name(year)
    }

    fn read_period(&self, text: &str) -> Option<u32> {
        self.read_year(text)
    }

    fn facts(&self, position: &Position) -> Vec<String> {
        moderation::facts(self, position, &[])
    }

    fn advice(&self, position: &Position, power: Power, orders: &[Order]) -> Vec<String> {
        moderation::advice(self, position, power, orders)
    }

    fn decision(&self, old: &Position, new: &Position, power: Power, orders: &[Order]) -> Decision {
        moderation::decision(self, old, new, power, orders)
    }

    fn edited(&self, position: &Position, changes: &[&str]) -> Result<Position, String> {
        moderation::apply_edits(self, position, changes)
    }

    fn report(record: &Record, step: usize) -> String {
        Report::of(record, step).map(|report| report.to_string()).unwrap_or_default()
    }

    fn brief_report(record: &Record, steps: Range<usize>) -> String {
        let brief = |step| Report::of(record, step).map(|it| it.brief()).unwrap_or_default();
        let text = record.report_with(steps.clone(), &brief);
        // The report on a phase has its own centre counts, which only an edit can outdate.
        let mut inputs = steps.clone().filter_map(|step| Some(record.step(step)?.input()));
        match inputs.rfind(|input| matches!(input, Input::Orders(_) | Input::Edit { .. })) {
            Some(Input::Orders(_)) => text,
            _ if text.is_empty() => record.describe_scores(steps),
            _ => format!("{}\n{text}", record.describe_scores(steps.end..steps.end)),
        }
    }

    fn outcomes(record: &Record, step: usize) -> Vec<String> {
        let Some(report) = Report::of(record, step) else { return Vec::new() };
        let phase = record.phase_at(step);
        let rulings = report.rulings().iter();
        rulings.map(|ruling| format!("{phase} {} {}", ruling.power, ruling.headline())).collect()
    }

    fn causes(
        record: &Record,
        steps: Range<usize>,
        subject: Option<&str>,
    ) -> Result<Option<String>, RecordError> {
        let subject = subject.map(|text| Subject::read(record.rules(), text)).transpose();
        let subject = subject.map_err(RecordError::NoSuchSubject)?;
        for step in steps.rev() {
            if let Some(report) = Report::of(record, step) {
                let previous = step.checked_sub(1).and_then(|step| Report::of(record, step));
                return Ok(explanation::explain(&report, previous.as_ref(), subject));
            }
        }
        Ok(None)
    }
}
