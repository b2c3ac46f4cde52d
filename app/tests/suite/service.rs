//! `serve` and `view`. godip's recordings, schemathesis and the browser are in `cargo xtask service`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::{Sandbox, run};

pub(crate) struct Service {
    pub child: Child,
    pub address: String,
}

impl Service {
    pub fn start(sandbox: &Sandbox, options: &str) -> Service {
        let mut command = Command::new(env!("CARGO_BIN_EXE_boardjudge"));
        command
            .current_dir(sandbox.0.path())
            .args(["serve", "--port=0"])
            .args(options.split_whitespace());
        Service::spawn(&mut command)
    }

    pub fn spawn(command: &mut Command) -> Service {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let url = line.split_once("http://").unwrap().1;
        let address = url.split([' ', '/']).next().unwrap().to_owned();
        Service { child, address }
    }

    pub fn send(&self, text: &(impl AsRef<[u8]> + ?Sized)) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.write_all(text.as_ref()).unwrap();
        stream
    }

    pub fn ask(&self, request: &str, body: &str) -> (u16, String) {
        answer(self.send(&(head(request, body.len()) + body)))
    }

    #[track_caller]
    fn post(&self, route: &str, request: &Value) -> Value {
        let (status, body) = self.ask(&format!("POST /api/v1/{route}"), &request.to_string());
        assert_eq!(status, 200, "{body}");
        body.parse().unwrap()
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

pub(crate) fn head(request: &str, length: usize) -> String {
    format!(
        "{request} HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n"
    )
}

/// The status is 0 if the connection is closed without one.
pub(crate) fn answer(mut stream: TcpStream) -> (u16, String) {
    let mut bytes = Vec::new();
    _ = stream.read_to_end(&mut bytes);
    let text = String::from_utf8_lossy(&bytes);
    let (head, body) = text.split_once("\r\n\r\n").unwrap_or_default();
    (head.split(' ').nth(1).map_or(0, |status| status.parse().unwrap()), body.to_owned())
}

#[test]
fn the_api_answers_as_the_command_does() {
    let service = Service::start(&Sandbox::new(), "");
    assert!(service.address.starts_with("127.0.0.1:"));
    let request = json!({ "variant": "Fleet Rome", "rules": "1971", "orders": { "ITALY": ["rom-tys", "nonsense"] } });
    let answer = service.post("diplomacy/adjudicate", &request);
    assert_eq!(answer, run(&["adjudicate", "--json", "-"], request.to_string()).lines()[0]);
    assert_eq!(service.post("diplomacy/adjudicate", &answer)["phase"], "S1902M");
    assert_eq!(
        service.ask("GET /api/v1/variants", "").1,
        run(&["variant", "list", "--json"], "").out
    );
    assert_eq!(
        service.ask("GET /api/v1/variants/monopoly%20uk", "").1,
        run(&["variant", "show", "monopoly-uk", "--json"], "").out
    );

    let check = service.post("diplomacy/check", &request);
    assert_eq!(
        (&check["orders"]["ITALY"], &check["faults"][0]["text"]),
        (&json!(["F ROM - TYS"]), &json!("nonsense"))
    );
    let lone = json!({ "units": { "FRANCE": ["A POR"] } });
    assert_eq!(
        service.post("diplomacy/legal", &lone),
        json!({ "legal": { "FRANCE": ["A POR H", "A POR - SPA"] } })
    );
    assert!(
        service
            .ask("POST /api/v1/diplomacy/results-picture", &request.to_string())
            .1
            .contains("orders and results")
    );
    assert!(
        service
            .ask("POST /api/v1/diplomacy/picture", &request.to_string())
            .1
            .contains("not yet judged")
    );
    assert!(
        service
            .ask("GET /api/v1/variants/monopoly-us/picture?format=png&width=50", "")
            .1
            .contains("IHDR")
    );
}

#[test]
fn monopoly_is_played_by_sending_each_answer_back() {
    let service = Service::start(&Sandbox::new(), "");
    let start = json!({ "variant": "monopoly-us", "players": ["Zoe", "Abe"], "options": ["opening_throw: false"], "chance": "1+2" });
    let mut game = service.post("monopoly/step", &start);
    assert_eq!(game["question"]["text"], "Zoe may buy Baltic Avenue for $60");
    assert_eq!(
        service.post("monopoly/legal", &game),
        json!({ "legal": { "Zoe": ["buy", "decline"] } })
    );
    game["orders"] = json!({ "Zoe": ["build Boardwalk", "buy"] });
    let mut game = service.post("monopoly/step", &game);
    assert_eq!(
        (&game["position"]["players"]["Zoe"]["cash"], &game["faults"][0]["fault"]),
        (&json!(1440), &json!("illegal"))
    );
    for seed in 0..150 {
        game["seed"] = seed.into();
        game = service.post("monopoly/step", &game);
    }
    assert!(game["position"]["turns"].as_u64() > Some(20));
}

#[test]
fn a_site_serves_its_own_variants_and_no_other_file() {
    let sandbox = Sandbox::new();
    sandbox.ok("variant new Islands\nvariant new Harbour --game monopoly");
    let service = Service::start(&sandbox, "--variants .");
    assert_eq!(
        service.post("diplomacy/adjudicate", &json!({ "variant": "islands" }))["variant"],
        "islands"
    );
    assert_eq!(
        service.post("monopoly/step", &json!({ "variant": "harbour" }))["variant"],
        "Harbour"
    );
    assert_eq!(service.ask("GET /Islands", "").0, 200);
    assert!(service.ask("GET /", "").1.contains("\"Islands\""));

    let path = sandbox.0.path().join("Islands.ron");
    let bare = Service::start(&sandbox, "");
    for name in [path.to_str().unwrap(), "Islands.ron", "./Islands.ron"] {
        let (status, body) =
            bare.ask("POST /api/v1/diplomacy/adjudicate", &json!({ "variant": name }).to_string());
        assert!(status == 422 && body.contains("no variant is called"), "{body}");
    }
    assert_eq!(bare.ask("GET /api/v1/variants/Islands.ron", "").0, 404);

    sandbox.write("Twin.ron", r#"(format: 1, name: "classical", extends: "pure")"#);
    assert!(
        sandbox
            .run("serve --variants .")
            .err
            .contains("there is a variant called \"classical\" already")
    );
}

#[test]
fn what_is_too_large_or_slow_is_refused_while_others_are_served() {
    let service = Service::start(&Sandbox::new(), "--timeout 2 --workers 1");
    let stalled = [
        service.send("GET /health HTTP/1.1\r\nhost"),
        service.send(&(head("POST /Classical", 99) + "{")),
    ];
    let padded = |length: usize| format!("{{}}{}", " ".repeat(length - 2));
    assert_eq!(service.ask("POST /api/v1/diplomacy/legal", &padded(1 << 20)).0, 200);
    assert_eq!(service.ask("POST /api/v1/diplomacy/legal", &padded((1 << 20) + 1)).0, 413);
    assert_eq!(service.ask("POST /Classical", &padded(3 << 20)).0, 413);
    let flood = json!({ "orders": { "FRANCE": vec!["A Par - Bur"; 9000] } });
    assert_eq!(service.ask("POST /api/v1/diplomacy/adjudicate", &flood.to_string()).0, 422);
    assert_eq!(service.ask("GET /health", ""), (200, "ok\n".into()));
    assert_eq!(stalled.map(|stream| answer(stream).0), [0, 408]);
}

#[test]
fn deeply_nested_json_overflows_no_stack() {
    let service = Service::start(&Sandbox::new(), "");
    // The smaller body is judged by the service itself, and the larger one by a worker.
    for depth in [15_000, 400_000] {
        let lists = "[".repeat(depth) + &"]".repeat(depth);
        let status = |route: &str, fields: &str| {
            service.ask(&format!("POST /{route}"), &format!("{{{fields}: {lists}}}")).0
        };
        let phase = r#""Season": "Spring", "Year": 1901, "Type": "Movement""#;
        assert_eq!(status("Classical", &format!(r#"{phase}, "Skipped""#)), 200);
        assert_eq!(status("Classical", &format!(r#"{phase}, "Orders""#)), 400);
        assert_eq!(status("api/v1/diplomacy/adjudicate", r#""results""#), 200);
        assert_eq!(status("api/v1/diplomacy/adjudicate", r#""orders""#), 400);
        assert_eq!(status("api/v1/monopoly/step", r#""variant": "monopoly-us", "events""#), 200);
        assert_eq!(status("ui/analysis", r#""action""#), 400);
    }
}

#[test]
fn a_compressed_body_is_refused() {
    let service = Service::start(&Sandbox::new(), "");
    let ask = |request: &str, encoding: &str| {
        let header = format!("content-encoding: {encoding}\r\nhost:");
        answer(service.send(&(head(request, 2).replace("host:", &header) + "{}")))
    };
    for request in ["POST /Classical", "POST /api/v1/diplomacy/legal", "POST /ui/timeline"] {
        let (status, body) = ask(request, "gzip");
        assert!(status == 415 && body.contains("Content-Encoding"), "{request}: {status} {body}");
    }
    assert_eq!(ask("POST /api/v1/diplomacy/legal", "identity").0, 200);
}

#[test]
fn a_client_that_waits_to_send_too_large_a_body_is_refused_at_once() {
    let service = Service::start(&Sandbox::new(), "--timeout 600");
    for request in ["POST /Classical", "POST /api/v1/diplomacy/legal"] {
        let head = head(request, (1 << 20) + 1).replace("host:", "expect: 100-continue\r\nhost:");
        // This is the first status that comes, so no `100 Continue` came before it.
        assert_eq!(answer(service.send(&head)).0, 413);
    }
}

#[test]
fn paths_that_are_not_ours_are_routed_as_godip_routes_them() {
    let service = Service::start(&Sandbox::new(), "");
    for (request, status) in [
        ("DELETE /", 200),
        ("OPTIONS /any/path/at/all", 200),
        ("GET /Fleet%20Rome", 200),
        ("GET /start-with-options/Pure", 200),
        ("GET //Pure", 301),
        ("GET /start-with-options//Pure", 301),
        ("GET /%FF", 404),
        ("GET /api", 404),
        ("GET /healthy", 404),
        ("POST /health", 404),
        ("HEAD /Pure", 405),
        ("GET /Pure/", 405),
        ("GET /start-with-options/", 405),
        ("GET /resolve-with-options/Pure", 405),
    ] {
        assert_eq!(service.ask(request, "").0, status, "{request}");
    }
}

#[test]
fn a_connection_over_the_limit_is_turned_away() {
    let service = Service::start(&Sandbox::new(), "--max-connections 1");
    let mut first = service.send("");
    assert_eq!(service.ask("GET /health", "").0, 503);
    first.write_all(head("GET /health", 0).as_bytes()).unwrap();
    assert_eq!(answer(first).0, 200);
}

#[cfg(unix)]
#[test]
fn a_request_under_way_is_answered_and_logged_before_the_end() {
    use nix::{sys::signal, unistd::Pid};

    let mut service = Service::start(&Sandbox::new(), "");
    let mut slow = service.send(
        &head("POST /api/v1/diplomacy/legal", 2).replace("host:", "expect: 100-continue\r\nhost:"),
    );
    slow.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
    signal::kill(Pid::from_raw(service.child.id() as i32), signal::SIGTERM).unwrap();
    while TcpStream::connect(&service.address).is_ok() {
        std::thread::yield_now();
    }
    slow.write_all(b"{}").unwrap();
    assert_eq!(answer(slow).0, 200);
    let log = std::io::read_to_string(service.child.stderr.take().unwrap()).unwrap();
    assert!(log.contains(r#"127.0.0.1 POST "/api/v1/diplomacy/legal" 200"#), "{log}");
    assert!(service.child.wait().unwrap().success());
}

#[test]
fn a_page_for_mailing_holds_no_secret_and_replaces_no_other_file() {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json --variant classical\norders g.json -e 'France: A Par - Pic; psst, a secret'\nnext g.json --force");
    sandbox.ok("orders g.json -e 'A Pic - Bel'");
    let timeline = |options: &str| {
        sandbox.ok(&format!("view g.json -o g.html {options}"));
        crate::secrets::timeline_in(&sandbox.read("g.html"))
    };
    let public = timeline("");
    assert!(public.contains("A PAR - PIC"));
    assert!(
        ["a secret", "not yet judged", "PIC - BEL"].iter().all(|words| !public.contains(words))
    );
    assert!(timeline("--as France").contains("not yet judged"));
    assert!(sandbox.run("view g.json -o g.json").err.contains("would be lost"));
}

#[test]
fn a_thousands_separator_is_never_misread_in_a_position() {
    let service = Service::start(&Sandbox::new(), "");
    let ask = |cash: &str| {
        let position = format!(r#"{{"players": {{"Ann": {{"cash": {cash}}}}}}}"#);
        let request = format!(
            r#"{{"variant": "monopoly-us", "players": ["Ann", "Bob"], "position": {position}}}"#
        );
        service.ask("POST /api/v1/monopoly/legal", &request)
    };
    let (status, body) = ask("1.500");
    assert!(status == 400 && body.contains("write 1500 or 1.50"), "{status} {body}");
    for cash in ["1500", "1.5", "1.50", "1500.000"] {
        assert_eq!(ask(cash).0, 200, "{cash}");
    }
}

#[test]
fn check_and_adjudicate_follow_and_refuse_the_same_orders() {
    let service = Service::start(&Sandbox::new(), "");
    let request = json!({ "orders": {
        "FRANCE": ["A Par - Bur", "A Par - Pic", "F Bre - Lon", "mar-spa; bre-mao", "A Mun H"],
        "Italy": [],
        "NARNIA": ["A Ber - Kie"],
    } });
    let check = service.post("diplomacy/check", &request);
    let answer = service.post("diplomacy/adjudicate", &request);
    let given = answer["results"].as_array().unwrap().iter().filter(|it| !it["text"].is_null());
    let (followed, refused): (Vec<_>, Vec<_>) = given.partition(|it| it["order"].is_string());

    assert_eq!(followed.iter().map(|it| &it["order"]).collect::<Vec<_>>(), ["A PAR - BUR"]);
    assert_eq!(check["orders"], json!({ "FRANCE": ["A PAR - BUR"], "ITALY": [] }));
    let faults = check["faults"].as_array().unwrap();
    assert_eq!((faults.len(), refused.len()), (5, 5));
    for ruling in refused {
        let fault = faults.iter().find(|fault| fault["text"] == ruling["text"]).unwrap();
        assert_eq!(fault["message"], ruling["diagnostic"]["message"]);
    }
}
