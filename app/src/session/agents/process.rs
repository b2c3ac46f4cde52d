//! A child that is spoken to in lines, and can neither block nor outlive us.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, TrySendError, sync_channel};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use boardjudge_kernel::Failure;
use boardjudge_kernel::agent::Stopwatch;

use super::process_group::ProcessGroup;

const LINE_LIMIT: usize = 1 << 20;
/// How much of its standard error is passed on.
const LOG_LIMIT: u64 = 64 << 10;
/// How long it may take to leave by itself once the game is over.
const GRACE: Duration = Duration::from_secs(1);

pub(super) struct Process {
    child: Child,
    /// `None` once it has been stopped.
    group: Option<ProcessGroup>,
    /// `None` once its input is closed.
    requests: Option<SyncSender<String>>,
    /// Each line with the time at which it was whole; `None` for one that is too long.
    lines: Receiver<(Option<Vec<u8>>, Duration)>,
    timeout: Duration,
    /// All times are read from this, so that a stop of the judge costs the agent nothing.
    stopwatch: Stopwatch,
    sent_at: Duration,
    /// What it did wrong before it was last asked.
    protocol_error: Option<&'static str>,
}

impl Process {
    pub fn start(words: &[String], timeout: Duration) -> Result<Process> {
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let (mut child, group) = ProcessGroup::spawn(&mut command)
            .with_context(|| format!("cannot start the agent {:?}", words[0]))?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((mut input, output), mut errors) = pipes.context("the agent has no pipes")?;

        // Both queues are short, so a flood fills the pipe and not our memory.
        let (requests, outbox) = sync_channel::<String>(1);
        let (inbox, lines) = sync_channel(1);
        thread::Builder::new().spawn(move || {
            for line in outbox {
                input.write_all((line + "\n").as_bytes())?;
            }
            io::Result::Ok(())
        })?;
        let stopwatch = Stopwatch::start();
        let readers_stopwatch = stopwatch.clone();
        thread::Builder::new().spawn(move || read_lines(output, &inbox, &readers_stopwatch))?;
        thread::Builder::new().spawn(move || {
            _ = io::copy(&mut errors.by_ref().take(LOG_LIMIT), &mut io::stderr());
            io::copy(&mut errors, &mut io::sink())
        })?;
        Ok(Process {
            child,
            group: Some(group),
            requests: Some(requests),
            lines,
            timeout,
            sent_at: stopwatch.elapsed(),
            stopwatch,
            protocol_error: None,
        })
    }

    /// Asks, without waiting.
    pub fn send(&mut self, line: String) {
        if self.lines.try_recv().is_ok() {
            self.protocol_error = Some(
                "wrote a line that was not asked for; only answers may go to standard output, one line each",
            );
        }
        self.sent_at = self.stopwatch.elapsed();
        if let Some(Err(TrySendError::Full(_))) =
            self.requests.as_ref().map(|requests| requests.try_send(line))
        {
            self.protocol_error = Some("does not read its input");
        }
    }

    /// Waits for the answer.
    pub fn receive(&mut self) -> Result<Vec<u8>, Failure> {
        if let Some(protocol_error) = self.protocol_error {
            return Err(Failure::Broken(protocol_error.into()));
        }
        let deadline = self.sent_at + self.timeout;
        match self.stopwatch.receive(&self.lines, deadline) {
            Ok((Some(line), at)) if at <= deadline => Ok(line),
            Ok((None, _)) => Err(Failure::Broken("wrote a line of more than 1 MB".into())),
            Ok(_) | Err(RecvTimeoutError::Timeout) => Err(Failure::Late(self.timeout)),
            Err(RecvTimeoutError::Disconnected) => {
                Err(Failure::Broken("ended without an answer".into()))
            }
        }
    }

    /// Sends a last line, and closes its input.
    pub fn dismiss(&mut self, line: String) {
        self.sent_at = self.stopwatch.elapsed();
        if let Some(requests) = self.requests.take() {
            _ = requests.try_send(line);
        }
    }

    /// Kills it, with all that it has started.
    pub fn stop(&mut self) {
        if let Some(group) = self.group.take() {
            drop(group);
            _ = self.child.kill();
            _ = self.child.wait();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.requests.is_none() {
            // Its output ends when it does.
            let deadline = self.sent_at + GRACE;
            while self.stopwatch.elapsed() < deadline
                && self.stopwatch.receive(&self.lines, deadline).is_ok()
            {}
        }
        self.stop();
    }
}

fn read_lines(
    output: impl Read,
    inbox: &SyncSender<(Option<Vec<u8>>, Duration)>,
    stopwatch: &Stopwatch,
) {
    let mut output = BufReader::new(output);
    let mut bytes = Vec::new();
    while output
        .by_ref()
        .take(LINE_LIMIT as u64 + 1)
        .read_until(b'\n', &mut bytes)
        .is_ok_and(|length| length > 0)
    {
        let line = (bytes.len() <= LINE_LIMIT || bytes.ends_with(b"\n")).then(|| bytes.clone());
        if inbox.send((line, stopwatch.elapsed())).is_err() {
            return;
        }
        bytes.clear();
    }
}
