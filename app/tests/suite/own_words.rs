//! Variants with their own words for years and units, and with the order to transform.

use serde_json::{Value, json};

use crate::Sandbox;
use crate::service::Service;

#[test]
fn years_that_count_down_are_shown_and_taken_by_every_command() {
    let sandbox = Sandbox::new();
    let opened = sandbox.ok("new g.json --variant vdip-AgeOfPericles --last-year 478");
    assert!(
        opened.contains("Spring 480 BC Movement") && opened.contains("last year is 478 BC"),
        "{opened}"
    );
    assert_eq!(sandbox.json("show g.json")["phase"], "S1M");
    assert!(sandbox.ok("end g.json --last-year '470 B.C.'").contains("last year is 470 BC"));
    assert!(sandbox.run("end g.json --last-year 481").err.contains("can be its last is 480 BC"));

    sandbox.ok("next g.json --force \n next g.json --force");
    let past = sandbox.ok("show g.json --phase 'Fall 480 BC'");
    assert!(past.contains("Results of Fall 480 BC Movement"), "{past}");
    assert!(sandbox.ok("export g.json --format csv").contains("\n480 BC,"));
    sandbox.ok("export g.json --format saved-game -o saved.json");
    let replayed = sandbox.ok("replay saved.json --phase 'Fall 480 BC'");
    assert!(replayed.contains("Results of Fall 480 BC Movement"), "{replayed}");
}

#[cfg(unix)]
#[test]
fn people_and_programs_are_told_of_a_variants_own_notation() {
    let sandbox = Sandbox::new();
    let play = "boardjudge play --max-turns 1 --agent random";
    let asked =
        sandbox.shell(&format!("echo | {play} --variant vdip-Chesspolitik --agent human")).err;
    assert!(asked.contains("A stands for king") && !asked.contains("transform"), "{asked}");

    sandbox.write(
        "agent.sh",
        "read request; printf '%s' \"$request\" > request.json; echo 'F Zin transforms'; cat",
    );
    let ran = sandbox
        .shell(&format!("{play} --variant vdip-Duo --agent 'Red=cmd:sh agent.sh' --out g.json"));
    assert_eq!(ran.status, 0, "{}", ran.err);
    let request = sandbox.read("request.json");
    assert!(request.contains("T stands for transform") && request.contains(r#""F ZIN T A ZIN""#));
    assert!(sandbox.ok("show g.json --phase S1901M").contains("F ZIN T A ZIN [succeeds]"));
}

#[test]
fn the_analysis_board_has_the_names_and_the_clicks_and_godips_routes_refuse_a_transform() {
    let sandbox = Sandbox::new();
    let fields = r#"transform: InCentre, season_names: {Spring: "Thaw"}"#;
    sandbox
        .write("v.ron", &format!(r#"(format: 1, name: "Thaw", extends: "Classical", {fields})"#));
    let service = Service::start(&sandbox, "--variants .");
    let begin = json!({ "variant": "Thaw", "units": { "Russia": ["A StP"] } });
    let (_, body) =
        service.ask("POST /ui/analysis", &json!({ "action": { "begin": begin } }).to_string());
    let analysis: Value = body.parse().unwrap();
    assert_eq!(analysis["outline"]["headings"][0]["name"], "Thaw 1901 Movement");
    let choice = json!(["A STP T F STP/NC", ["@STP", "transform", "F STP/NC"]]);
    assert!(analysis["board"]["choices"].as_array().unwrap().contains(&choice));

    let (status, body) = service.ask("GET /Thaw", "");
    assert!(status == 404 && body.contains("no room for transform"), "{status} {body}");
}
