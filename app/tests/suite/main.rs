//! The command, as a user runs it.

mod agents;
mod analysis;
mod balance;
mod command;
mod diplomacy;
#[cfg(unix)]
mod fog;
mod format_1;
mod history;
mod hosts;
mod legibility;
#[cfg(unix)]
mod limits;
#[cfg(target_os = "linux")]
mod load;
#[cfg(unix)]
mod manual;
#[cfg(unix)]
mod map_limits;
mod master;
mod messages;
mod monopoly;
mod own_words;
mod pictures;
mod players;
mod playing;
mod posting;
#[cfg(target_os = "linux")]
mod processes;
mod records;
mod safety;
#[cfg(unix)]
mod secrets;
mod service;
#[cfg(target_os = "linux")]
mod signals;
mod standings;
#[cfg(unix)]
mod storage;
#[cfg(unix)]
mod talk;
mod text;
mod third_game;
mod variants;
mod viewer;

use std::{fs, path::Path};

use assert_cmd::Command;
use serde_json::Value;

const TESTDATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../testdata");

struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Ran {
    fn of(command: &mut Command) -> Ran {
        let (output, text) = (command.output().unwrap(), |bytes| String::from_utf8(bytes).unwrap());
        let status = output.status.code().expect("a signal ended it");
        Ran { status, out: text(output.stdout), err: text(output.stderr) }
    }

    fn lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

fn run(args: &[&str], input: impl Into<Vec<u8>>) -> Ran {
    run_in(Path::new(TESTDATA), args, input)
}

fn run_in(folder: &Path, args: &[&str], input: impl Into<Vec<u8>>) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_boardjudge"));
    Ran::of(command.current_dir(folder).args(args).write_stdin(input))
}

/// An empty folder to work in.
struct Sandbox(tempfile::TempDir);

impl Sandbox {
    fn new() -> Sandbox {
        Sandbox(tempfile::tempdir().unwrap())
    }

    fn run(&self, line: &str) -> Ran {
        let words = shlex::split(line).unwrap();
        run_in(self.0.path(), &words.iter().map(String::as_str).collect::<Vec<_>>(), "")
    }

    /// Runs some lines, which must all succeed, and returns what the last wrote.
    #[track_caller]
    fn ok(&self, lines: &str) -> String {
        let mut out = String::new();
        for line in lines.lines().filter(|line| !line.trim().is_empty()) {
            let ran = self.run(line);
            assert_eq!(ran.status, 0, "{line}\n{}", ran.err);
            out = ran.out;
        }
        out
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        self.ok(&format!("{line} --json")).parse().unwrap()
    }

    /// Runs a line of shell, with the command on its path.
    #[cfg(unix)]
    fn shell(&self, line: &str) -> Ran {
        let folder = Path::new(env!("CARGO_BIN_EXE_boardjudge")).parent().unwrap();
        let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
        Ran::of(
            Command::new("sh")
                .args(["-c", line])
                .env("PATH", path)
                .current_dir(self.0.path())
                .write_stdin(""),
        )
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn write_bytes(&self, name: &str, bytes: &[u8]) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }
}
