//! An agent in any language, over JSON lines. `docs/agents.md` has the protocol.

use std::time::Duration;

use anyhow::Result;
use boardjudge_kernel::runner::Outcome;
use boardjudge_kernel::text::excerpt;
use boardjudge_kernel::{
    Agent, Call, Diagnostic, DiagnosticKind, Failure, Observer, RejectedOrder, Seats, Span,
};
use serde_json::{Value, json};

use super::{answer, process::Process};
use crate::games::{Hosted, Narrator};
use crate::{diagnostics, input};

const PROTOCOL: u32 = 1;
/// More wrong answers than this in one game are not shown.
const MOST_WARNINGS: usize = 5;
/// The most that a program's answers and their faults may add to a game file.
const MOST_BYTES_A_GAME: usize = 4 << 20;

pub(super) struct Program<R: Hosted> {
    rules: R,
    process: Process,
    chronicle: R::Chronicle,
    is_introduced: bool,
    is_asked: bool,
    warnings_left: usize,
    bytes: usize,
}

impl<R: Hosted> Program<R> {
    pub fn start(rules: &R, words: &[String], timeout: Duration, warns: bool) -> Result<Self> {
        Ok(Program {
            rules: rules.clone(),
            process: Process::start(words, timeout)?,
            chronicle: rules.chronicle(),
            is_introduced: false,
            is_asked: false,
            warnings_left: if warns { MOST_WARNINGS } else { 0 },
            bytes: 0,
        })
    }

    fn names(&self, seats: Seats) -> Value {
        seats.iter().map(|seat| self.rules.seat_name(seat)).collect()
    }

    fn request(&mut self, call: &mut Call<'_, R>) -> Value {
        let (rules, state) = (call.rules(), call.state());
        let error = |RejectedOrder { text: typed, diagnostic: fault, .. }: &RejectedOrder| json!({ "order": &*excerpt(typed), "fault": fault.kind, "message": fault.message, "suggestion": fault.suggestion });
        let message = |message: &boardjudge_kernel::agent::Message| json!({ "from": rules.seat_name(message.from), "to": self.names(message.to), "text": message.text });
        let mut request = json!({
            "type": "act",
            "game": R::GAME,
            "seat": rules.seat_name(call.seat()),
            "seats": self.names(rules.seats()),
            "phase": rules.write_phase(&rules.phase(state)),
            "question": rules.question(state),
            "optional": call.is_optional(),
            "retry": call.is_retry(),
            "position": rules.write_state(state),
            "legal": Value::from_iter(call.legal_orders().iter().map(|order| rules.write_order(order))),
            "errors": Value::from_iter(call.faults().iter().map(error)),
            "messages": Value::from_iter(call.messages().iter().map(message)),
        });
        request["events"] = self.chronicle.take().into();
        if !std::mem::replace(&mut self.is_introduced, true) {
            (request["protocol"], request["variant"]) = (PROTOCOL.into(), rules.details());
            request["seed"] = call.rng().below(u32::MAX as usize).into();
        }
        request
    }

    fn warn(&mut self, call: &Call<'_, R>) {
        for RejectedOrder { text: typed, diagnostic: fault, .. } in
            call.faults().iter().take(self.warnings_left)
        {
            self.warnings_left -= 1;
            let more = if self.warnings_left == 0 { " (no more are shown)" } else { "" };
            diagnostics::warning(format_args!(
                "{} answered {:?}: {}{more}",
                self.rules.seat_name(call.seat()),
                excerpt(typed),
                fault.message
            ));
        }
    }
}

impl<R: Hosted> Agent<R> for Program<R> {
    fn prepare(&mut self, call: &mut Call<'_, R>) {
        self.bytes +=
            call.faults().iter().map(|it| 64 + it.diagnostic.message.len()).sum::<usize>();
        self.warn(call);
        let request = self.request(call);
        self.process.send(request.to_string());
        self.is_asked = true;
    }

    fn act(&mut self, call: &mut Call<'_, R>) -> Result<(), Failure> {
        if !self.is_asked {
            self.prepare(call);
        }
        self.is_asked = false;
        let bytes = self.process.receive()?;
        let (line, fault) = match input::text_of(&bytes) {
            Ok(line) => {
                let fault = answer::follow(line.trim(), call).err();
                (line, fault)
            }
            Err(_) => (bytes.escape_ascii().to_string(), Some("this is not UTF-8 text".to_owned())),
        };
        let line = line.trim();
        self.bytes += if fault.is_some() { excerpt(line).len() } else { line.len() };
        if self.bytes > MOST_BYTES_A_GAME {
            return Err(Failure::Broken(format!(
                "gave more than {} MB of answers and mistakes in one game",
                MOST_BYTES_A_GAME >> 20
            )));
        }
        if let Some(message) = fault {
            let (typed, help) = (
                excerpt(line),
                "answer with orders as text, a JSON list of them, or an object with `orders` and `messages`",
            );
            call.write_unreadable(
                &typed,
                Diagnostic::new(DiagnosticKind::Unreadable, Span::whole(&typed), message, help),
            );
        }
        Ok(())
    }

    fn watches(&self) -> bool {
        true
    }

    fn observe(&mut self, state: &R::State, event: &R::Event) -> Result<(), Failure> {
        self.chronicle.observe(state, event.clone());
        Ok(())
    }

    fn leave(&mut self, state: &R::State, outcome: Option<&Outcome>) {
        let Some(outcome) = outcome else { return self.process.stop() };
        let (winners, position) = (self.names(outcome.winners), self.rules.write_state(state));
        let farewell = json!({ "type": "end", "ending": outcome.ending, "winners": winners, "position": position, "events": self.chronicle.take() });
        self.process.dismiss(farewell.to_string());
    }
}
