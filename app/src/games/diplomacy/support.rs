//! Diplomacy at the command line.

use std::{fmt::Write, iter};

use anyhow::{Result, ensure};
use boardjudge_diplomacy::{Answer, Chronicle, Event, Phase, Position, Record, Report, Variant};
use boardjudge_kernel::record::Moderated;
use boardjudge_kernel::{Observer, Runner};
use boardjudge_monopoly::Verbosity;
use serde_json::{Value, json};

use super::{Hosted, LogSetting, Narrator, Statistics};
use crate::cli::{RulesArgs, TableArgs};
use crate::game_file::AnyRecord;

const DEFAULT_YEARS: u32 = 100;

impl Hosted for Variant {
    const TURN: &str = "phase";
    const INSTRUCTIONS: &str = "Type orders, and then an empty line.";
    const ANSWERS_IN_LINES: bool = true;

    type Chronicle = Chronicle;
    type Log = Log;
    type Statistics = ();

    fn configure(self, args: &RulesArgs, _: Option<usize>) -> Result<Variant> {
        let powers = self.players().len();
        ensure!(
            args.seats.is_none_or(|seats| seats == powers),
            "{} has {powers} powers, so --seats can only be {powers}",
            self.name()
        );
        ensure!(args.players.is_empty(), "--players is for Monopoly; powers have their names");
        ensure!(
            args.option.is_empty(),
            "--option is for Monopoly; use --rules, or `rules` in a variant file"
        );
        Ok(args.rules.into_iter().fold(self, Variant::with_rulebook))
    }

    fn limit(
        &self,
        runner: Runner<Self>,
        start: &Position,
        args: &TableArgs,
    ) -> Result<Runner<Self>> {
        let runner = runner.max_turns(args.max_turns.unwrap_or(u32::MAX));
        let Some(years) = args.max_years.or(args.max_turns.is_none().then_some(DEFAULT_YEARS))
        else {
            return Ok(runner);
        };
        // A calendar may step by several years at once, and that counts as one.
        let new_year = |phase: &Phase| {
            iter::successors(Some(*phase), |&phase| Some(self.phase_after(phase)))
                .take(16)
                .find(|later| later.year() > phase.year())
        };
        Ok(iter::successors(Some(start.phase()), new_year)
            .nth(years as usize)
            .into_iter()
            .fold(runner, Runner::until))
    }

    fn erase(record: Record) -> AnyRecord {
        AnyRecord::Diplomacy(record.into())
    }

    fn chronicle(&self) -> Chronicle {
        Chronicle::new(self)
    }

    fn log(&self, settings: &[LogSetting]) -> Result<Log> {
        ensure!(
            settings.iter().all(|setting| setting.flow.is_none()),
            "only Monopoly's log has flows; give off, brief or full"
        );
        let verbosity = settings.last().map_or(Verbosity::Brief, |setting| setting.verbosity);
        Ok(Log { chronicle: Chronicle::new(self), verbosity, phase: None })
    }

    fn details(&self) -> Value {
        crate::variant_command::diplomacy::details(self)
    }

    /// An answer, with the results of the phase that led to it.
    fn position(record: &Record, step: usize) -> Value {
        let mut answer = Answer::of(record.rules(), record.state_at(step));
        answer.results.extend(
            step.checked_sub(1)
                .and_then(|step| Report::of(record, step))
                .iter()
                .flat_map(Report::rulings)
                .cloned(),
        );
        json!(answer)
    }

    fn question(&self, position: &Position) -> Value {
        json!({ "kind": "orders", "text": self.prompt(position) })
    }
}

impl Narrator<Variant> for Chronicle {
    type Output = Vec<Value>;

    fn take(&mut self) -> Vec<Value> {
        Chronicle::take(self)
    }
}

/// Each order with its outcome, and at full length with its reasons.
pub(crate) struct Log {
    chronicle: Chronicle,
    verbosity: Verbosity,
    phase: Option<Phase>,
}

impl Observer<Variant> for Log {
    fn observe(&mut self, position: &Position, event: Event) {
        self.phase = Some(position.phase());
        if self.verbosity != Verbosity::Off {
            self.chronicle.observe(position, event);
        }
    }
}

impl Narrator<Variant> for Log {
    type Output = String;

    fn take(&mut self) -> String {
        self.chronicle.take().iter().fold(String::new(), |mut lines, entry| {
            let [phase, text, reason] =
                ["phase", "text", "reason"].map(|key| entry[key].as_str().unwrap_or_default());
            let text = text
                .strip_suffix(reason)
                .filter(|_| self.verbosity == Verbosity::Brief)
                .unwrap_or(text);
            _ = writeln!(lines, "{phase}  {}", text.trim_end());
            lines
        })
    }

    /// Reasons need all the events of their phase.
    fn is_ready(&self, position: &Position) -> bool {
        self.phase != Some(position.phase())
    }
}

impl Statistics<Variant> for () {
    fn add(&mut self, (): ()) {}

    fn to_json(&self, _: &Variant, _: u64, _: &mut Value) {}

    fn to_text(&self, _: &Variant, _: u64) -> String {
        String::new()
    }
}
