//! Codes, regions and other scripts in pictures, through the command and the service.

use std::fs;
use std::io::Read;

use crate::Sandbox;
use crate::service::{Service, head};

/// No font has the last two letters of this Moscow, which Unicode has not assigned.
const FOREIGN: &str = r#"(format: 1, name: "Foreign", extends: "Classical",
    provinces: [(code: "MOS", name: "M\u{40000}\u{40001}")])"#;

#[test]
fn every_door_draws_the_same_region_with_codes() {
    let sandbox = Sandbox::new();
    sandbox.write("sheet.txt", "France: A Par - Bur");
    let drawn = sandbox.ok("new game.json
        orders game.json -e 'France: A Par - Bur'
        next game.json --force
        adjudicate sheet.txt --picture sheet.svg --labels codes --region France,MUN
        handouts game.json out --svg --labels codes --region France,MUN
        render game.json --last --labels codes --region France --region Munich");
    assert!(
        drawn.contains(">BUR<") && !drawn.contains(">Burgundy<") && !drawn.contains(">Turkey<")
    );
    for file in ["sheet.svg", "out/italy-results.svg"] {
        assert!(fs::read_to_string(sandbox.0.path().join(file)).unwrap() == drawn, "{file}");
    }

    let service = Service::start(&sandbox, "");
    let query = "labels=codes&region=France,MUN";
    let orders = r#"{"orders": {"FRANCE": ["A PAR - BUR"]}}"#;
    let route = format!("POST /api/v1/diplomacy/results-picture?{query}");
    assert!(service.ask(&route, orders) == (200, drawn));
    let bare = sandbox.ok("render classical --labels codes --region France,MUN");
    assert!(
        service.ask(&format!("GET /api/v1/variants/classical/picture?{query}"), "") == (200, bare)
    );
}

#[test]
fn labels_and_regions_that_make_no_sense_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.ok("new game.json");
    for (line, cause) in [
        ("render game.json --region PAR,Munic", "did you mean Munich?"),
        ("render game.json --region ,", "the region is empty"),
        ("render game.json --labels numbers", "labels are names or codes"),
        ("render game.json --chart --region PAR", "does not apply to a chart"),
        (
            "render monopoly-us --labels codes",
            "--labels is for a map of provinces, and does not apply to Monopoly",
        ),
        ("adjudicate game.json --region PAR", "are for --picture"),
    ] {
        let ran = sandbox.run(line);
        assert!(ran.status == 2 && ran.err.contains(cause), "{line}: {}", ran.err);
    }

    let service = Service::start(&sandbox, "");
    for (route, status, cause) in [
        ("diplomacy/picture?labels=numbers", 400, "labels are names or codes"),
        ("diplomacy/picture?region=Munic", 422, "did you mean Munich?"),
        ("monopoly/picture?region=Go", 422, "`region` is for a map of provinces"),
    ] {
        let answer = service.ask(&format!("POST /api/v1/{route}"), "{}");
        assert!(answer.0 == status && answer.1.contains(cause), "{route}: {answer:?}");
    }
}

#[test]
fn a_png_warns_of_the_names_that_it_cannot_show() {
    let sandbox = Sandbox::new();
    sandbox.write("foreign.ron", FOREIGN);
    sandbox.ok("new money.json --variant monopoly-us --players Ann,M\u{40000}\u{40001}");
    for (line, warns) in [
        ("render foreign.ron -o a.png --width 100", true),
        ("render foreign.ron -o a.png --width 100 --labels codes", false),
        ("render foreign.ron -o a.svg", false),
        ("render money.json -o a.png --width 100", true),
        ("render money.json --chart -o a.png --width 100", true),
    ] {
        let ran = sandbox.run(line);
        assert_eq!((ran.status, ran.err.contains("no installed font has")), (0, warns), "{line}");
    }

    let service = Service::start(&sandbox, "--variants .");
    let headers = |query| {
        let mut reply = Vec::new();
        let request = head(&format!("GET /api/v1/variants/foreign/picture?{query}"), 0);
        service.send(&request).read_to_end(&mut reply).unwrap();
        String::from_utf8_lossy(&reply).split("\r\n\r\n").next().unwrap().to_owned()
    };
    assert!(
        headers("format=png&width=100")
            .contains("boardjudge-undrawn-names: M%F1%80%80%80%F1%80%80%81")
    );
    assert!(headers("format=svg").contains("font-src data:"));
}
