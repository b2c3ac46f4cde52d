//! A person at the terminal. All is said on standard error, which leaves standard output to results.

use std::io::{self, BufRead, Read, Write};
use std::{sync::mpsc, thread, time::Duration};

use anyhow::Result;
use boardjudge_kernel::runner::Outcome;
use boardjudge_kernel::text::{excerpt, is_screen_control};
use boardjudge_kernel::{Agent, Call, Diagnostic, EventLog, Failure, Observer, RejectedOrder};

use super::{interrupt, read_effort};
use crate::input;
use crate::session::{GameSupport, Logger, SearchOptions};

const LINE_LIMIT: u64 = 1 << 20;
/// Longer lists of legal orders are shown only when asked for.
const FEW: usize = 8;
const COMMANDS: &str = "`?` lists your legal orders, `show` the position, `hint` gives advice, \
    `say TEXT` tells the others, and `quit` adjourns.";
/// That of `analyse`. A hint must not draw on the game's own generators.
const HINT_SEED: u64 = 1;

pub(super) struct Human<R: GameSupport> {
    logger: Logger<R>,
    /// Those that the person has yet to be told.
    events: EventLog<R>,
    is_welcomed: bool,
}

impl<R: GameSupport> Human<R> {
    pub fn new(rules: &R) -> Result<Self> {
        Ok(Human { logger: rules.logger(&[])?, events: EventLog::default(), is_welcomed: false })
    }

    fn news(&mut self) -> String {
        (self.logger)(&std::mem::take(&mut self.events))
    }

    /// `None` if the person quits, or the input ends.
    fn converse(
        &mut self,
        call: &mut Call<'_, R>,
        out: &mut impl Write,
    ) -> io::Result<Option<String>> {
        let rules = call.rules();
        let state = call.state();
        let name = rules.seat_name(call.seat());
        let legal: Vec<_> =
            call.legal_orders().iter().map(|order| rules.write_order(order)).collect();
        write!(out, "{}", self.news())?;
        for message in call.messages() {
            let text = message.text.replace(is_screen_control, " ");
            writeln!(out, "{} says: {text}", rules.seat_name(message.from))?;
        }
        let is_first = !std::mem::replace(&mut self.is_welcomed, true);
        let notation = rules.own_notation().map(|text| format!(" {text}")).unwrap_or_default();
        let help = format!("{}{notation}\n{COMMANDS}", R::INSTRUCTIONS);
        if is_first {
            writeln!(out, "You are {name}. {help}")?;
        }
        if is_first || R::ANSWERS_IN_LINES {
            write!(out, "\n{}", rules.summary(state))?;
        }
        let choices =
            if legal.len() <= FEW { format!(" [{}]", legal.join(" | ")) } else { String::new() };
        writeln!(out, "\nNow {}.{choices}", rules.prompt(state))?;

        let mut answer = String::new();
        loop {
            write!(out, "{name}> ")?;
            let bytes = read_line()?;
            if bytes.is_empty() {
                writeln!(out)?;
                return Ok(if answer.is_empty() { None } else { Some(answer) });
            }
            let Ok(line) = input::text_of(&bytes) else {
                writeln!(out, "That line is not UTF-8 text, and is left out.")?;
                continue;
            };
            match line.trim() {
                "" => return Ok(Some(answer)),
                "quit" | "exit" => return Ok(None),
                "help" => writeln!(out, "{help}")?,
                "?" => writeln!(out, "{}", legal.join("\n"))?,
                "show" => write!(out, "{}", rules.summary(state))?,
                "hint" => write!(out, "{}", hint(call, None))?,
                line if let Some(effort) = line.strip_prefix("hint ") => {
                    match read_effort(effort.trim()) {
                        Ok(effort) => write!(out, "{}", hint(call, Some(effort)))?,
                        Err(why) => writeln!(out, "Type `hint`, or such as `hint 1000`: {why}.")?,
                    }
                }
                line if let Some(text) = line.strip_prefix("say ") => call.say(rules.seats(), text),
                line => {
                    let longer = format!("{answer}{line}\n");
                    let faults = call.check(&longer);
                    for RejectedOrder { text, diagnostic } in &faults {
                        let Diagnostic { message, suggestion, .. } = diagnostic;
                        writeln!(out, "{:?}: {message}; {suggestion}", excerpt(text))?;
                    }
                    match (faults.is_empty(), R::ANSWERS_IN_LINES) {
                        (true, true) => answer = longer,
                        (true, false) => return Ok(Some(longer)),
                        (false, _) => writeln!(out, "That line is left out.")?,
                    }
                }
            }
        }
    }
}

fn hint<R: GameSupport>(call: &Call<'_, R>, effort: Option<usize>) -> String {
    let options = SearchOptions {
        effort,
        seed: HINT_SEED,
        valuation: None,
        should_stop: Some(Box::new(interrupt::has_come)),
    };
    let hint = call.rules().hint(call.state(), call.seat(), options);
    hint.unwrap_or_else(|error| format!("There is no hint: {error}.\n"))
}

/// A read cannot be interrupted, so another thread does it.
fn read_line() -> io::Result<Vec<u8>> {
    let (sender, line) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        sender
            .send(io::stdin().lock().take(LINE_LIMIT).read_until(b'\n', &mut bytes).map(|_| bytes))
    });
    while !interrupt::has_come() {
        if let Ok(line) = line.recv_timeout(Duration::from_millis(50)) {
            return line;
        }
    }
    Err(io::ErrorKind::Interrupted.into())
}

impl<R: GameSupport> Agent<R> for Human<R> {
    fn act(&mut self, call: &mut Call<'_, R>) -> Result<(), Failure> {
        let answer =
            self.converse(call, &mut io::stderr()).ok().flatten().ok_or(Failure::Adjourned)?;
        call.write(&answer);
        Ok(())
    }

    fn watches(&self) -> bool {
        true
    }

    fn observe(&mut self, state: &R::State, event: &R::Event) -> Result<(), Failure> {
        self.events.observe(state, event.clone());
        Ok(())
    }

    fn leave(&mut self, _: &R::State, _: Option<&Outcome>) {
        _ = write!(io::stderr(), "{}", self.news());
    }
}
