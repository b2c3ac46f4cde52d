//! `nohup`, a closed terminal, SIGTERM, Ctrl-C and Ctrl-Z.

use std::io::{self, BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use boardjudge_diplomacy::{Random, Runner, Variant};
use boardjudge_kernel::agent::Timed;
use boardjudge_kernel::{Agent, Call, Failure};
use nix::sys::signal::Signal::{self, SIGCONT, SIGHUP, SIGINT, SIGSTOP, SIGTERM, SIGTSTP};
use serde_json::Value;

use crate::Sandbox;
use crate::processes::{has_ended, ignores, is_stopped, send, wait_until};
use crate::service::Service;

/// Once it is asked it writes its id, and then gives no answer until there is a file called `go`.
const AGENT: &str = "read request
echo $$ > id.part && mv id.part id
while [ -e agent.sh ] && [ ! -e go ]; do sleep 0.02; done
echo
while read request; do echo; done";

const TABLE: &str = "--variant rps --agent 'cmd:sh agent.sh' --agent random --max-turns 2 --json";

/// The command, with no signal ignored but those that `wrapper` ignores, however the tests were run.
fn command(sandbox: &Sandbox, wrapper: &str, line: &str) -> Command {
    let mut command = Command::new("env");
    command.arg("--default-signal").args(wrapper.split_whitespace());
    command.arg(env!("CARGO_BIN_EXE_boardjudge")).args(shlex::split(line).unwrap());
    // As a shell starts a job. SIGTSTP stops no process in a group that has no parent outside it.
    command.process_group(0).current_dir(sandbox.0.path()).stdin(Stdio::null());
    command
}

/// A `play` or a `tournament` that waits for its agent's first answer.
struct Waiting {
    sandbox: Sandbox,
    judge: Child,
    agent: u32,
}

impl Waiting {
    fn start(wrapper: &str, line: &str) -> Waiting {
        let sandbox = Sandbox::new();
        sandbox.write("agent.sh", AGENT);
        let mut command = command(&sandbox, wrapper, &format!("{line} {TABLE}"));
        let judge = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        wait_until("the agent is asked", || fs::exists(sandbox.0.path().join("id")).unwrap());
        let agent = sandbox.read("id").trim().parse().unwrap();
        Waiting { sandbox, judge, agent }
    }

    fn let_agent_answer(&self) {
        self.sandbox.write("go", "");
    }

    fn result(&mut self) -> Value {
        let output = io::read_to_string(self.judge.stdout.take().unwrap()).unwrap();
        assert_eq!(self.judge.wait().unwrap().code(), Some(0));
        output.parse().unwrap()
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        _ = self.judge.kill().and_then(|()| self.judge.wait());
    }
}

#[test]
fn nohup_protects_the_service_and_the_viewer() {
    for line in ["serve --port 0", "view --no-browser"] {
        let sandbox = Sandbox::new();
        let mut service = Service::spawn(&mut command(&sandbox, "nohup", line));
        assert!(ignores(service.child.id(), SIGHUP), "{line}");
        send(service.child.id(), SIGHUP);
        assert_eq!(service.ask("GET /api/v1/variants", "").0, 200);
        send(service.child.id(), SIGTERM);
        assert!(service.child.wait().unwrap().success());
    }
}

#[test]
fn without_nohup_a_hang_up_ends_the_service() {
    let sandbox = Sandbox::new();
    let mut service = Service::spawn(&mut command(&sandbox, "", "serve --port 0"));
    send(service.child.id(), SIGHUP);
    wait_until("the service ends", || has_ended(service.child.id()));
    assert!(service.child.wait().unwrap().success());
}

#[test]
fn a_signal_that_was_ignored_reaches_neither_a_game_nor_its_agent() {
    // A script's background jobs ignore Ctrl-C.
    for (wrapper, signal) in [("nohup", SIGHUP), ("--ignore-signal=INT", SIGINT)] {
        for line in ["play --timeout 600", "tournament --games 1 --timeout 600"] {
            let mut game = Waiting::start(wrapper, line);
            for id in [game.judge.id(), game.agent] {
                assert!(ignores(id, signal), "{wrapper} {line}");
                send(id, signal);
            }
            game.let_agent_answer();
            let result = game.result();
            assert!(result["ending"] != "adjourned" && result["turns"] != 0, "{result}");
        }
    }
}

#[test]
fn any_other_signal_ends_a_tournament_and_its_agents() {
    for (wrapper, signal) in [("", SIGHUP), ("", SIGINT), ("", SIGTERM), ("nohup", SIGTERM)] {
        let mut game = Waiting::start(wrapper, "tournament --games 1 --timeout 600");
        send(game.judge.id(), signal);
        wait_until("the agent ends", || has_ended(game.agent));
        assert_eq!(game.judge.wait().unwrap().code(), Some(130));
    }
}

/// Plays until a person is prompted, sends the signal, and checks that the game is adjourned.
fn adjourn_with(sandbox: &Sandbox, line: &str, signal: Signal) {
    let mut command = command(sandbox, "", line);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut judge = command.spawn().unwrap();
    let _input = judge.stdin.take();
    let mut prompts = BufReader::new(judge.stderr.take().unwrap()).lines();
    assert!(prompts.any(|line| line.unwrap().starts_with("Now")));
    send(judge.id(), signal);
    let output = judge.wait_with_output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains("The game is adjourned"));
}

#[test]
fn ctrl_c_saves_the_game_of_a_person() {
    let sandbox = Sandbox::new();
    let line = "play --variant monopoly-us --agent human --agent greedy --seed 1 --out g.json";
    adjourn_with(&sandbox, line, SIGINT);
    assert_ne!(sandbox.json("show g.json")["status"]["steps"], 0);
}

#[test]
fn a_hang_up_or_sigterm_adjourns_a_game() {
    for signal in [SIGHUP, SIGTERM] {
        let sandbox = Sandbox::new();
        let line = "play --variant rps --agent human --agent random --out g.json";
        adjourn_with(&sandbox, line, signal);
        sandbox.ok("show g.json");
    }
}

/// Stops the judge for longer than the agent's time limit, and returns the agent's forfeit.
fn forfeit_after_a_stop(signal: Signal, answers: bool) -> Value {
    let mut game = Waiting::start("", "play --timeout 4");
    send(game.judge.id(), signal);
    wait_until("the judge stops", || is_stopped(game.judge.id()));
    thread::sleep(Duration::from_millis(4500));
    if answers {
        game.let_agent_answer();
    }
    send(game.judge.id(), SIGCONT);
    let result = game.result();
    let seats = result["seats"].as_array().unwrap();
    seats.iter().find(|seat| seat["agent"] != "random").unwrap()["forfeit"].clone()
}

#[test]
fn ctrl_z_costs_an_agent_no_time() {
    assert_eq!(forfeit_after_a_stop(SIGTSTP, true), Value::Null);
}

#[test]
fn sigstop_costs_an_agent_no_time() {
    assert_eq!(forfeit_after_a_stop(SIGSTOP, true), Value::Null);
}

#[test]
fn a_slow_agent_still_forfeits_after_a_stop() {
    assert_eq!(forfeit_after_a_stop(SIGTSTP, false), "gave no answer within 4 s");
}

/// Stops its own process for three seconds.
struct Stopper;

impl Agent<Variant> for Stopper {
    fn act(&mut self, _: &mut Call<'_, Variant>) -> Result<(), Failure> {
        let script = "kill -STOP $PPID; sleep 3; kill -CONT $PPID";
        assert!(Command::new("sh").args(["-c", script]).status().unwrap().success());
        Ok(())
    }
}

#[test]
fn a_stop_costs_a_timed_agent_no_time() {
    const IS_ALONE: &str = "BOARDJUDGE_TEST_IS_ALONE";
    if env::var_os(IS_ALONE).is_none() {
        // It runs again in a process of its own, so that it stops no other test.
        let mut alone = Command::new(env::current_exe().unwrap());
        alone.args(["--exact", thread::current().name().unwrap()]).env(IS_ALONE, "1");
        let report = String::from_utf8(alone.output().unwrap().stdout).unwrap();
        assert!(report.contains("ok. 1 passed"), "{report}");
        return;
    }
    let variant = Variant::built_in("rps").unwrap();
    let timed = Timed::new(&variant, Stopper, Duration::from_secs(2));
    let mut agents: [Box<dyn Agent<_>>; 2] = [Box::new(timed), Box::new(Random)];
    let mut runner = Runner::new(&variant).max_turns(1);
    let outcome = runner.play(&mut variant.start().clone(), &mut agents, 1, &mut ());
    assert_eq!(outcome.forfeits, []);
}
