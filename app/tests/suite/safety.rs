//! Nothing is ever lost.

use std::process::{Child, Command, Stdio};
use std::{fs, thread, time::Instant};

use boardjudge_kernel::Rng;
use serde_json::json;

use crate::Sandbox;

const PROGRAM: &str = env!("CARGO_BIN_EXE_boardjudge");

pub(crate) fn start(sandbox: &Sandbox, line: &str) -> Child {
    let mut command = Command::new(PROGRAM);
    command.current_dir(sandbox.0.path()).args(shlex::split(line).unwrap());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

pub(crate) fn files(sandbox: &Sandbox) -> Vec<String> {
    fs::read_dir(sandbox.0.path())
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect()
}

#[test]
fn a_writer_that_is_killed_leaves_the_old_game_or_the_new() {
    let (sandbox, mut rng) = (Sandbox::new(), Rng::seeded(1));
    sandbox.ok("play --variant classical --agent random --max-years 3 --seed 1 --out g.json");
    let (old, began) = (sandbox.read("g.json"), Instant::now());
    sandbox.ok("next g.json --force");
    let (span, new) = (began.elapsed(), sandbox.read("g.json"));
    for _ in 0..200 {
        sandbox.write("g.json", &old);
        let mut writer = start(&sandbox, "next g.json --force");
        thread::sleep(span * rng.below(130) as u32 / 100);
        writer.kill().and_then(|()| writer.wait()).unwrap();
        assert!([&old, &new].contains(&&sandbox.read("g.json")));
    }
    sandbox.ok("next g.json --force");
    assert_eq!(files(&sandbox), ["g.json"]);
}

/// A limit on the size of files makes a write fail part of the way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_game() {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json");
    let old = sandbox.read("g.json");
    let script = "trap '' XFSZ; ulimit -f 4; exec \"$0\" next g.json --force";
    let output = Command::new("sh")
        .current_dir(sandbox.0.path())
        .args(["-c", script, PROGRAM])
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("g.json, which is left as it was"));
    assert_eq!(
        (output.status.code(), &*output.stdout, sandbox.read("g.json"), files(&sandbox)),
        (Some(2), &b""[..], old, vec!["g.json".into()])
    );
}

#[test]
fn seven_submissions_at_once_all_land() {
    let orders =
        ["Vie - Gal", "Lon - Nth", "Par - Bur", "Ber - Sil", "Ven - Tyr", "Mos - Ukr", "Con - Bul"];
    for _ in 0..5 {
        let sandbox = Sandbox::new();
        sandbox.ok("new g.json");
        for writer in orders.map(|order| start(&sandbox, &format!("orders g.json -e '{order}'"))) {
            assert!(writer.wait_with_output().unwrap().status.success());
        }
        assert_eq!(sandbox.json("show g.json")["status"]["missing"], json!([]));
    }
}

#[test]
fn no_command_overwrites_a_game() {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json\nnext g.json --force\nnew other.json");
    let old = sandbox.read("g.json");
    for line in [
        "new g.json",
        "fork other.json g.json",
        "export other.json -o g.json",
        "play --variant pure --agent random --out g.json",
    ] {
        let ran = sandbox.run(line);
        assert!(
            ran.status == 2 && ran.err.contains("g.json exists") && sandbox.read("g.json") == old,
            "{line}"
        );
    }
}

#[test]
fn a_damaged_file_is_named_with_the_place_and_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json\nnext g.json --force -e 'Par - Bur'");
    let whole = sandbox.read("g.json");
    for (damaged, expected) in [
        (whole[..whole.find("\"steps\"").unwrap()].to_owned(), "EOF while parsing a value at line"),
        (
            whole.replace("\"boardjudge\": 1", "\"boardjudge\": 3"),
            "has format 3, and this release reads formats 1 and 2",
        ),
        (whole.replacen("\"A BUR\"", "\"F BUR\"", 1), "step 1 (S1901M): F BUR is impossible"),
        (whole.replace("\"pending\"", "\"pendng\""), "unknown field `pendng`"),
        (String::new(), "holds no game"),
    ] {
        sandbox.write("g.json", &damaged);
        for line in ["show g.json", "undo g.json"] {
            let ran = sandbox.run(line);
            assert!(
                ran.status == 2 && ran.err.contains("g.json: ") && ran.err.contains(expected),
                "{}",
                ran.err
            );
        }
        assert_eq!((sandbox.read("g.json"), files(&sandbox).len()), (damaged, 1));
    }
}

#[test]
fn a_closed_pipe_is_met_with_silence_and_the_change_stands() {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json");
    for line in ["orders g.json - --as France", "export -"] {
        let mut child = start(&sandbox, line);
        drop(child.stdout.take());
        let text =
            if line.starts_with("orders") { "Par - Bur".into() } else { sandbox.read("g.json") };
        std::io::Write::write_all(child.stdin.as_mut().unwrap(), text.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
    }
    assert_eq!(sandbox.json("show g.json")["status"]["submitted"], json!(["FRANCE"]));
}
