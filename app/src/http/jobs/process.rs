//! A worker, as the pool sees it.

use std::io;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout};
use tokio::time::timeout;

use super::{frame, launch};

/// The time that a worker takes to start does not count against its first job.
const START_LIMIT: Duration = Duration::from_secs(60);

/// The process is killed when this is dropped.
pub(super) struct Process {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Process {
    pub async fn start(setup: &[u8]) -> io::Result<Process> {
        let mut command = launch::command()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
        let mut child = command.spawn()?;
        let input = child.stdin.take().expect("its input is piped");
        let output = BufReader::new(child.stdout.take().expect("its output is piped"));
        let mut process = Process { child, input, output };
        timeout(START_LIMIT, process.set_up(setup)).await??;
        Ok(process)
    }

    async fn set_up(&mut self, setup: &[u8]) -> io::Result<()> {
        self.send(setup).await?;
        // An interpreter may print something of its own as it starts.
        let mut printed = Vec::new();
        while !printed.ends_with(frame::READY.as_bytes()) {
            if self.output.read_until(b'\n', &mut printed).await? == 0 {
                return Err(io::Error::other("it ended as it started"));
            }
        }
        Ok(())
    }

    pub async fn ask(&mut self, request: &[u8]) -> io::Result<Vec<u8>> {
        self.send(request).await?;
        frame::receive(&mut self.output).await
    }

    async fn send(&mut self, frame: &[u8]) -> io::Result<()> {
        self.input.write_all(frame).await?;
        self.input.flush().await
    }

    pub fn is_alive(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }
}
