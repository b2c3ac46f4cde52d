//! An agent in any language, over JSON lines. `docs/agents.md` has the protocol.

use std::time::Duration;

use anyhow::Result;
use boardjudge_kernel::Failure;
use boardjudge_kernel::runner::Ending;
use boardjudge_kernel::text::excerpt;
use serde_json::{Value, json};

use super::process::Process;
use super::{AgentCall, Answer, RemoteAgent, answer};
use crate::input;
use crate::session::wire;
use crate::terminal::diagnostics;

const PROTOCOL: u32 = 1;

/// More wrong answers than this in one game are not shown.
const MOST_WARNINGS: usize = 5;

/// The most that a program's answers and their faults may add to a game file.
const MOST_BYTES_A_GAME: usize = 4 << 20;

/// What a fault adds to a game file besides its message.
const BYTES_A_FAULT: usize = 64;

pub(super) struct Program {
    process: Process,
    /// The game's name and the seats' names.
    table: (&'static str, Vec<String>),
    /// The variant, until the first request has carried it.
    variant: Option<Value>,
    warnings_left: usize,
    bytes: usize,
}

impl Program {
    pub fn start(
        words: &[String],
        timeout: Duration,
        warns: bool,
        table: (&'static str, Vec<String>),
        variant: Value,
    ) -> Result<Program> {
        let process = Process::start(words, timeout)?;
        let warnings_left = if warns { MOST_WARNINGS } else { 0 };
        Ok(Program { process, table, variant: Some(variant), warnings_left, bytes: 0 })
    }

    fn note_fault(&mut self, seat: &str, wire::Fault { text, message, .. }: &wire::Fault) {
        self.bytes += BYTES_A_FAULT + message.len();
        if self.warnings_left > 0 {
            self.warnings_left -= 1;
            let more = if self.warnings_left == 0 { " (no more are shown)" } else { "" };
            diagnostics::warning(format_args!(
                "{seat} answered {:?}: {message}{more}",
                excerpt(text)
            ));
        }
    }
}

impl RemoteAgent for Program {
    fn ask(&mut self, call: AgentCall) {
        let mut errors = Vec::new();
        for fault in &call.faults {
            self.note_fault(&call.seat, fault);
            let wire::Fault { text, fault, message, suggestion } = fault;
            let order = &*excerpt(text);
            errors.push(json!({ "order": order, "fault": fault, "message": message, "suggestion": suggestion }));
        }
        let mut request = json!({
            "type": "act",
            "game": self.table.0,
            "seat": call.seat,
            "seats": self.table.1,
            "phase": call.phase,
            "talk": call.talk_round,
            "optional": call.is_optional,
            "retry": call.is_retry,
            "errors": errors,
            "messages": call.messages,
        });
        // These are large, and `json!` would copy them.
        request["question"] = call.details.question();
        request["position"] = call.details.position();
        request["legal"] = call.details.legal().into();
        request["events"] = call.details.events().into();
        if let Some(variant) = self.variant.take() {
            request["protocol"] = PROTOCOL.into();
            request["variant"] = variant;
            request["seed"] = call.seed.into();
        }
        self.process.send(request.to_string());
    }

    fn answer(&mut self) -> Result<Answer, Failure> {
        let bytes = self.process.receive()?;
        let read = match input::text_of(&bytes) {
            Ok(line) => answer::read(line.trim()).map_err(|why| (line, why)),
            Err(_) => Err((bytes.escape_ascii().to_string(), "this is not UTF-8 text".to_owned())),
        };
        self.bytes += match &read {
            Ok(_) => bytes.len(),
            Err((line, _)) => excerpt(line).len(),
        };
        if self.bytes > MOST_BYTES_A_GAME {
            let limit = MOST_BYTES_A_GAME >> 20;
            return Err(Failure::Broken(format!(
                "gave more than {limit} MB of answers and mistakes in one game"
            )));
        }
        Ok(read.unwrap_or_else(|fault| Answer { unreadable: Some(fault), ..Answer::default() }))
    }

    fn leave(&mut self, end: Option<(AgentCall, Ending, Vec<String>)>) {
        let Some((last, ending, winners)) = end else { return self.process.stop() };
        let farewell = json!({
            "type": "end",
            "ending": ending,
            "winners": winners,
            "position": last.details.position(),
            "events": last.details.events(),
        });
        self.process.dismiss(farewell.to_string());
    }
}
