//! Long requests: small ones do not wait for them, and they stop when nobody needs them any more.

use std::fs;
use std::io::{self, ErrorKind, Read};
use std::net::{Shutdown, TcpStream};
use std::process::Command;
use std::time::Duration;

use nix::sys::signal::Signal::{SIGKILL, SIGTERM};
use serde_json::json;

use crate::Sandbox;
use crate::processes::{children, has_ended, is_working, processor_time, send, wait_until};
use crate::service::{Service, answer, head};

/// This is known to be long before it begins.
const LARGE_PNG: &str = "GET /api/v1/variants/fog/picture?format=png&width=3000";
/// This looks small, and turns out to be long.
const THUMBNAIL: &str = "GET /api/v1/variants/fog/picture?format=png&width=400";

/// Serves the variant Fog, whose map has so many veils that a PNG of it takes minutes.
fn foggy_service(options: &str) -> Service {
    let sandbox = Sandbox::new();
    let veils = r##"<rect width="999" height="999" fill="#123456" fill-opacity=".01"/>"##;
    let land = r#"<g id="all-land">"#;
    let map = sandbox.ok("render --variant rps");
    assert!(map.contains(land));
    sandbox.write("fog.svg", &map.replace(land, &(land.to_owned() + &veils.repeat(40_000))));
    sandbox.write("fog.ron", r#"(format: 1, name: "Fog", extends: "rps", map: "fog.svg")"#);
    // The folder is gone before any worker starts.
    Service::start(&sandbox, &format!("--variants . {options}"))
}

/// Sends a request, and waits until the service has worked for another second.
fn begin(service: &Service, request: &str, body: &str) -> TcpStream {
    let goal = processor_time(service.child.id()) + Duration::from_secs(1);
    let stream = service.send(&(head(request, body.len()) + body));
    wait_until("the work is under way", || processor_time(service.child.id()) > goal);
    stream
}

fn is_unanswered(stream: &TcpStream) -> bool {
    stream.set_nonblocking(true).unwrap();
    let peeked = stream.peek(&mut [0]);
    stream.set_nonblocking(false).unwrap();
    peeked.is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
}

#[track_caller]
fn wait_until_idle(service: &Service) {
    let mut idle_samples = 0;
    wait_until("the work stops", || {
        idle_samples = if is_working(service.child.id()) { 0 } else { idle_samples + 1 };
        idle_samples == 10
    });
}

#[test]
fn small_requests_do_not_wait_for_long_ones() {
    let service = foggy_service("--workers 1 --timeout 600");
    let running = begin(&service, LARGE_PNG, "");
    let waiting = [LARGE_PNG, THUMBNAIL, THUMBNAIL].map(|request| service.send(&head(request, 0)));
    for (request, body) in [
        ("GET /health", ""),
        ("GET /start-with-options/Classical", ""),
        ("POST /api/v1/diplomacy/adjudicate", r#"{"orders": {"FRANCE": ["A Par - Bur"]}}"#),
        ("POST /api/v1/diplomacy/legal", "{}"),
        ("POST /api/v1/monopoly/step", r#"{"variant": "monopoly-us", "seed": 1}"#),
        ("GET /api/v1/variants/monopoly-us/picture", ""),
    ] {
        assert_eq!(service.ask(request, body).0, 200, "{request}");
    }
    assert!(is_unanswered(&running) && waiting.iter().all(is_unanswered));
}

#[test]
fn a_long_request_stops_at_its_deadline() {
    let service = foggy_service("--workers 1 --timeout 2");
    for request in [LARGE_PNG, THUMBNAIL] {
        let (status, body) = service.ask(request, "");
        assert!(status == 422 && body.contains("stopped after 2 s"), "{status} {body:.200}");
        wait_until_idle(&service);
    }
    assert_eq!(service.ask("GET /api/v1/variants/rps/picture?format=png&width=500", "").0, 200);
}

#[test]
fn a_long_request_whose_turn_does_not_come_is_told_to_try_again() {
    let service = foggy_service("--workers 1 --timeout 2");
    let streams = [(); 4].map(|()| service.send(&head(LARGE_PNG, 0)));
    let statuses = streams.map(|stream| answer(stream).0);
    assert!(statuses.contains(&503) && statuses.contains(&422), "{statuses:?}");
    wait_until_idle(&service);
}

#[test]
fn a_search_in_a_posted_variant_stops_at_its_deadline() {
    let sandbox = Sandbox::new();
    sandbox.write("wide.ron", &crowded_variant());
    sandbox.ok("new g.json --variant wide.ron");
    let request = json!({ "file": sandbox.read("g.json"), "action": { "suggest": "Power 0" } });
    let service = Service::start(&sandbox, "--timeout 1");
    let (status, body) = service.ask("POST /ui/analysis", &request.to_string());
    assert!(status == 422 && body.contains("stopped after 1 s"), "{status} {body:.200}");
    wait_until_idle(&service);
}

/// 1,000 provinces with 60 neighbours each, and an army in every other one.
fn crowded_variant() -> String {
    const PROVINCES: usize = 1000;
    let mut provinces = String::new();
    let mut borders = String::new();
    for at in 0..PROVINCES {
        provinces +=
            &format!(r#"(code: "X{at:03}", name: "Land {at}", terrain: Inland, centre: true),"#);
        let neighbours = (1..=30).map(|step| format!("X{:03}", (at + step) % PROVINCES));
        borders += &format!(r#""X{at:03}": {:?},"#, neighbours.collect::<Vec<_>>());
    }
    let mut powers = String::new();
    for power in 0..50 {
        let homes: Vec<_> = (0..10).map(|at| format!("X{:03}", 100 * at + 2 * power)).collect();
        let units: Vec<_> = homes.iter().map(|home| format!("A {home}")).collect();
        powers += &format!(r#"(name: "Power {power}", homes: {homes:?}, units: {units:?}),"#);
    }
    format!(
        r#"(format: 1, name: "Wide", first_phase: "S1901M", victory: (centres: 501),
            powers: [{powers}], provinces: [{provinces}], borders: (army: {{{borders}}}))"#
    )
}

#[test]
fn a_long_request_stops_when_its_client_leaves() {
    let mut service = foggy_service("--workers 1 --timeout 600");
    for request in [LARGE_PNG, THUMBNAIL] {
        let running = begin(&service, request, "");
        // One that is still waiting must never begin.
        drop(service.send(&head(LARGE_PNG, 0)));
        drop(running);
        wait_until_idle(&service);
    }
    send(service.child.id(), SIGTERM);
    let log = io::read_to_string(service.child.stderr.take().unwrap()).unwrap();
    assert_eq!(log.matches("picture\" 499 ").count(), 4, "{log}");
}

#[test]
fn a_client_that_closes_only_its_sending_half_is_answered() {
    let service = foggy_service("--timeout 2");
    let first = head(LARGE_PNG, 0).replace("connection: close\r\n", "");
    let mut stream = service.send(&(first + &head("GET /health", 0)));
    stream.shutdown(Shutdown::Write).unwrap();
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    assert!(text.starts_with("HTTP/1.1 422 "), "{text}");
    assert!(text.contains("}\nHTTP/1.1 200 ") && text.ends_with("ok\n"), "{text}");
}

#[test]
fn no_worker_outlives_a_service_that_is_killed() {
    let service = foggy_service("--timeout 600");
    assert_eq!(service.ask("GET /api/v1/variants", "").0, 200);
    let _running = begin(&service, LARGE_PNG, "");
    let workers = children(service.child.id());
    assert_eq!(workers.len(), 2);
    send(service.child.id(), SIGKILL);
    wait_until("the workers end", || workers.iter().all(|&id| has_ended(id)));
}

#[test]
fn a_worker_that_dies_costs_only_its_own_request() {
    let service = foggy_service("--timeout 600");
    assert_eq!(service.ask("GET /api/v1/variants", "").0, 200);
    let running = begin(&service, LARGE_PNG, "");
    for id in children(service.child.id()) {
        send(id, SIGKILL);
        let threads = || fs::read_dir(format!("/proc/{id}/task")).map_or(0, Iterator::count);
        wait_until("the worker ends", || has_ended(id) && threads() <= 1);
    }
    assert_eq!(answer(running).0, 500);
    assert_eq!(service.ask("GET /api/v1/variants", "").0, 200);
}

/// That is how systemd stops a service, and a terminal does the same with Ctrl-C.
#[test]
fn a_request_goes_on_when_every_process_is_asked_to_end() {
    let service = foggy_service("--timeout 600");
    let running = begin(&service, LARGE_PNG, "");
    let workers = children(service.child.id());
    for &id in workers.iter().chain([&service.child.id()]) {
        send(id, SIGTERM);
    }
    let goal = processor_time(service.child.id()) + Duration::from_millis(500);
    wait_until("the work goes on", || processor_time(service.child.id()) > goal);
    assert!(is_unanswered(&running));
    // A second signal does not wait.
    send(service.child.id(), SIGTERM);
    wait_until("the workers end", || workers.iter().all(|&id| has_ended(id)));
}

#[test]
fn workers_start_after_the_programs_file_is_gone() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = folder.path().join("boardjudge");
    fs::hard_link(env!("CARGO_BIN_EXE_boardjudge"), &program).unwrap();
    let service = Service::spawn(Command::new(&program).args(["serve", "--port=0"]));
    fs::remove_file(&program).unwrap();
    assert_eq!(service.ask("GET /api/v1/variants", "").0, 200);
}

#[test]
fn a_worker_knows_a_sites_variants_as_the_command_does() {
    let sandbox = Sandbox::new();
    sandbox.ok("variant new Islands\nvariant new Harbour --game monopoly");
    let map = sandbox.ok("render --variant Islands.ron");
    sandbox.write("map.svg", &map.replace(r#"<g id="all-land">"#, r##"<g fill="#123456">"##));
    sandbox.write(
        "Drawn.ron",
        r#"(format: 1, name: "Drawn", extends: "Islands.ron", map: "map.svg")"#,
    );
    let service = Service::start(&sandbox, "--variants .");
    for name in ["Islands", "Harbour", "Drawn"] {
        let details = sandbox.ok(&format!("variant show {name}.ron --json"));
        assert_eq!(service.ask(&format!("GET /api/v1/variants/{name}"), "").1, details);
    }
    assert!(service.ask("GET /api/v1/variants/Drawn/picture", "").1.contains("#123456"));
}
