//! Whom `view` and `serve` answer, and what the page's requests may name.

use std::process::Command;

use serde_json::{Value, json};

use crate::Sandbox;
use crate::service::{Service, answer};

fn view(sandbox: &Sandbox) -> Service {
    sandbox.ok("new g.json --variant rps");
    let mut command = Command::new(env!("CARGO_BIN_EXE_boardjudge"));
    Service::spawn(command.current_dir(sandbox.0.path()).args(["view", "g.json", "--no-browser"]))
}

fn status(service: &Service, target: &str, headers: &str) -> u16 {
    answer(service.send(&format!("GET {target} HTTP/1.1\r\n{headers}connection: close\r\n\r\n"))).0
}

#[test]
fn the_viewer_answers_only_at_its_own_address() {
    let viewer = view(&Sandbox::new());
    for path in ["/ui", "/", "/api/v1/variants"] {
        for host in [&*viewer.address, "localhost", "LOCALHOST:9000", "[::1]:9000"] {
            assert_eq!(status(&viewer, path, &format!("host: {host}\r\n")), 200, "{host}");
        }
        for host in ["other.test", "localhost.other.test", "127.0.0.1.other.test:80", ""] {
            assert_eq!(status(&viewer, path, &format!("host: {host}\r\n")), 403, "{host}");
        }
    }
    assert_eq!(status(&viewer, "/ui", ""), 403);
    assert_eq!(status(&viewer, "/ui", "host: localhost\r\nhost: other.test\r\n"), 403);
    assert_eq!(status(&viewer, "http://other.test/ui", "host: localhost\r\n"), 403);
}

#[test]
fn a_page_of_an_earlier_viewer_gets_nothing_of_this_ones_game() {
    let (status, body) = view(&Sandbox::new()).ask("GET /ui/own/frames?index=0&token=1f", "");
    assert!(status == 404 && body.contains("reload this page"), "{status} {body:.300}");
}

#[test]
fn the_viewer_answers_no_other_sites_page() {
    let viewer = view(&Sandbox::new());
    let from = |origin: &str| {
        status(&viewer, "/api/v1/variants", &format!("host: localhost\r\norigin: {origin}\r\n"))
    };
    assert_eq!(from(&format!("http://{}", viewer.address)), 200);
    assert_eq!(from("https://other.test"), 403);
    assert_eq!(from("null"), 403);
}

#[test]
fn the_service_answers_any_host_and_page() {
    let service = Service::start(&Sandbox::new(), "");
    let headers = "host: judge.test\r\norigin: https://other.test\r\n";
    for path in ["/ui", "/api/v1/variants"] {
        assert_eq!(status(&service, path, headers), 200);
    }
}

#[test]
fn the_pages_requests_can_name_no_file_and_no_program() {
    let sandbox = Sandbox::new();
    sandbox.ok("variant new Islands");
    let viewer = view(&sandbox);
    let analyse = |request: Value| viewer.ask("POST /ui/analysis", &request.to_string());
    let refused = |(status, body): (u16, String), words: &str| {
        assert!(status == 422 && body.contains(words), "{status} {body:.300}");
    };
    let file = sandbox.read("g.json");
    let path = sandbox.0.path().join("Islands.ron");

    for name in [path.to_str().unwrap(), "Islands.ron"] {
        refused(analyse(json!({ "action": { "begin": { "variant": name } } })), "no variant is");
        let record = json!({ "map": name, "phases": [{ "name": "S1901M", "state": { "units": {}, "centers": {} } }] });
        refused(viewer.ask("POST /ui/timeline", &record.to_string()), "no built-in variant");
    }
    refused(analyse(json!({ "file": "g.json", "action": "judge" })), "");
    assert_eq!(analyse(json!({ "file": file, "action": "judge" })).0, 200);

    let mut extending: Value = file.parse().unwrap();
    extending["variant_files"] = json!([[r#"(format: 1, name: "Mine", extends: "Islands.ron")"#]]);
    let (status, body) = analyse(json!({ "file": extending.to_string(), "action": "judge" }));
    assert!(status == 422 && !body.contains("North"), "{status} {body:.300}");

    refused(analyse(json!({ "file": file, "action": { "suggest": "cmd:touch ran" } })), "cmd:");
    let with_agent = json!({ "file": file, "action": "judge", "agent": "cmd:touch ran" });
    assert_eq!(analyse(with_agent).0, 400);
    assert!(!sandbox.0.path().join("ran").exists());
}
