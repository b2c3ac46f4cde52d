//! The command, as a user runs it.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{self, Stdio};

use crate::{TESTDATA, run};
use serde_json::{Value, json};

fn ask(request: &Value) -> Value {
    run(&["adjudicate", "--json", "-"], request.to_string()).lines().remove(0)
}

fn results(answer: &Value) -> Vec<Value> {
    let row = |result: &Value| {
        json!([result["power"], result["text"], result["order"], result["outcome"]])
    };
    answer["results"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn a_sheet_gives_a_report_and_a_warning_for_each_mistake() {
    let ran = run(&["adjudicate", "examples/spring-1902.txt"], "");
    assert_eq!(ran.status, 0);
    insta::assert_snapshot!(ran.out + &ran.err);
}

#[test]
fn a_sheet_is_the_same_however_it_was_saved() {
    let sheet = fs::read_to_string(format!("{TESTDATA}/examples/spring-1902.txt")).unwrap();
    let windows = format!("\u{feff}{}", sheet.replace('\n', "\r\n"));
    let expected = run(&["adjudicate", "-"], sheet).out;
    assert_eq!(
        run(
            &["adjudicate", "-"],
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
        )
        .out,
        expected
    );
    assert_eq!(run(&["adjudicate", "-"], windows).out, expected);
}

#[test]
fn a_puzzle_can_be_traced() {
    let ran = run(&["adjudicate", "--infer-units", "--trace", "examples/pandin.txt"], "");
    assert!(
        ran.out.contains("F ENG C A BRE - LON: fails by the backup rule for a convoy paradox"),
        "{}",
        ran.out
    );
}

#[test]
fn unusable_input_is_named_and_exits_with_2() {
    for (args, input, cause) in [
        (&["adjudicate", "missing.txt"][..], "", "cannot read missing.txt"),
        (&["adjudicate", "-"], "Units\nFrance: F Par", "standard input:2:9"),
        (&["adjudicate", "-"], "{\"orders\": {}}", "add --json"),
        (&["adjudicate", "-"], &" ".repeat((1 << 20) + 1), "over the limit of 1 MB"),
        (&["adjudicate", "--variant", "chess", "-"], "", "variant list"),
        (&["adjudicate", "--rules", "mine", "-"], "", "no rulebook is called"),
        (&["replay", "-"], "", "holds no game"),
        (&["replay", "examples"], "", "holds no .json"),
    ] {
        let ran = run(args, input);
        assert!(ran.status == 2 && ran.err.contains(cause), "{args:?}: {}", ran.err);
    }
}

#[test]
fn an_answer_has_the_shape_of_the_contract_and_is_the_next_request() {
    let mut answer = ask(&json!({
        "variant": "classical", "rules": "datc", "phase": "S1901M",
        "units": {"FRANCE": ["A PAR", "A MAR"], "GERMANY": ["A BUR"]}, "centers": {"FRANCE": ["PAR", "MAR"]},
        "orders": {"FRANCE": ["par-bur", "A MAR S A PAR - BUR"]},
    }));
    let expected = [
        json!(["FRANCE", "par-bur", "A PAR - BUR", ["succeeds"]]),
        json!(["FRANCE", "A MAR S A PAR - BUR", "A MAR S A PAR - BUR", ["given"]]),
        json!(["GERMANY", null, "A BUR H", ["dislodged"]]),
    ];
    assert_eq!(results(&answer), expected);
    let position = json!({
        "variant": "classical", "rules": "datc", "phase": "S1901R",
        "units": {"FRANCE": ["A BUR", "A MAR"], "GERMANY": ["*A BUR"]}, "centers": {"FRANCE": ["MAR", "PAR"]},
        "retreats": {"GERMANY": {"A BUR": ["BEL", "GAS", "MUN", "PIC", "RUH"]}}, "winner": null, "results": answer["results"],
    });
    assert_eq!(answer, position);

    answer["orders"] = json!({"GERMANY": ["A BUR R PAR"]});
    let next = ask(&answer);
    assert_eq!(
        results(&next),
        [
            json!(["GERMANY", "A BUR R PAR", null, ["illegal"]]),
            json!(["GERMANY", null, "A BUR D", ["succeeds"]])
        ]
    );
    assert_eq!(
        (&next["phase"], &next["units"]),
        (&json!("F1901M"), &json!({"FRANCE": ["A BUR", "A MAR"]}))
    );
}

#[test]
fn a_bad_order_is_never_an_error_and_results_keep_the_sequence_of_the_request() {
    let request = r#"{"units": {"FRANCE": ["A PAR", "A MAR"], "GERMANY": ["A BUR"]},
        "orders": {"GERMANY": ["A BUR - Moon", "hello"], "ATLANTIS": ["A PAR H"], "ITALY": null,
                   "FRANCE": ["A BUR H", "A PAR - BUR", "A MAR S A PAR - BUR"]}}"#;
    let ran = run(&["adjudicate", "--json", "-"], request);
    let tags: Vec<_> = results(&ran.lines()[0])
        .iter()
        .map(|row| format!("{} {}", row[0].as_str().unwrap(), row[3]))
        .collect();
    let expected = [
        r#"GERMANY ["illegal","dislodged"]"#,
        r#"GERMANY ["unreadable"]"#,
        r#"ATLANTIS ["illegal"]"#,
        r#"FRANCE ["illegal"]"#,
        r#"FRANCE ["succeeds"]"#,
        r#"FRANCE ["given"]"#,
        r#"GERMANY ["dislodged"]"#,
    ];
    assert_eq!((ran.status, tags), (0, expected.map(String::from).to_vec()));
}

#[test]
fn a_bad_request_is_answered_and_the_rest_are_judged_until_the_json_breaks() {
    let requests = r#"{"units": {"ATLANTIS": ["A PAR"]}} {"unit": {}} [] {"units": {"FRANCE": ["F PAR"]}}
        {"variant": "twenty twenty"} {"phase": oops} {}"#;
    let ran = run(&["adjudicate", "--json", "-"], requests);
    let answers = ran.lines();
    let said: Vec<_> = answers
        .iter()
        .map(|answer| answer["error"].as_str().or(answer["phase"].as_str()).unwrap())
        .collect();
    let starts = [
        "no power is called",
        "unknown field `unit`",
        "a request is",
        "F PAR is impossible",
        "F2001M",
        "broken JSON",
    ];
    assert!(
        said.len() == starts.len()
            && said.iter().zip(starts).all(|(said, start)| said.starts_with(start)),
        "{said:?}"
    );
    assert_eq!(ran.status, 2);
}

#[test]
fn the_limit_is_on_each_request_and_not_on_the_stream() {
    let request = |bytes| format!("{{\"results\": \"{}\"}}\n", "x".repeat(bytes));
    let answers =
        run(&["adjudicate", "--json", "-"], request(900_000).repeat(2) + &request(1 << 20)).lines();
    assert_eq!(
        [&answers[1]["phase"], &answers[2]["error"]],
        ["F1901M", "a request is over the limit of 1 MB"]
    );
}

#[test]
fn each_answer_comes_while_the_pipe_is_still_open() {
    let mut command = process::Command::new(env!("CARGO_BIN_EXE_boardjudge"));
    let mut child = command
        .args(["adjudicate", "--json", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut requests, mut answers) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut request = "{}".to_owned();
    for phase in ["F1901M", "S1902M"] {
        writeln!(requests, "{request}").unwrap();
        request = answers.next().unwrap().unwrap();
        assert!(request.contains(phase));
    }
    drop(requests);
    assert!(child.wait().unwrap().success());
}

fn games() -> Vec<Value> {
    let mut text = String::new();
    let file = fs::File::open(format!("{TESTDATA}/games/classical.jsonl.gz")).unwrap();
    flate2::read::GzDecoder::new(file).read_to_string(&mut text).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_record_with_one_unit_moved_is_reported() {
    let mut game = games().remove(0);
    let phases = game["phases"].as_array_mut().unwrap();
    phases.truncate(2);
    let unit = std::mem::replace(&mut phases[1]["state"]["units"]["ENGLAND"][0], json!("F BAR"));

    let ran = run(&["replay", "--rules", "godip", "--json", "-"], game.to_string());
    let mismatch = json!({
        "file": "standard input", "game": game["id"], "phase": "S1901M",
        "only_ours": [format!("ENGLAND {}", unit.as_str().unwrap())], "only_recorded": ["ENGLAND F BAR"],
    });
    assert_eq!(
        (ran.status, ran.lines()),
        (1, vec![json!({"games": 1, "phases": 1, "mismatches": [mismatch], "errors": []})])
    );
}

#[test]
fn a_broken_game_or_file_costs_no_other() {
    let (folder, games) = (tempfile::tempdir().unwrap(), games());
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    write("a.jsonl", format!("{}\n\n{{\"phases\": [\n{}\r\n", games[0], games[1]).as_bytes());
    write("b.JSON", format!("\u{feff}{:#}\n{:#}", games[2], games[3]).as_bytes());
    write("c.json.gz", &[0x1f, 0x8b, 8, 0]);
    write("notes.txt", b"no game");

    let ran = run(&["replay", "--rules", "godip", "--json", folder.path().to_str().unwrap()], "");
    let findings = ran.lines().remove(0);
    assert_eq!(
        (ran.status, &findings["games"], &findings["mismatches"]),
        (2, &json!(4), &json!([]))
    );
    assert!(
        ran.err.contains("a.jsonl, line 3: EOF while parsing")
            && ran.err.contains("c.json.gz, line 1: cannot read"),
        "{}",
        ran.err
    );
}

#[test]
fn one_game_can_be_picked_and_one_phase_traced() {
    let id = games()[1]["id"].as_str().unwrap().to_owned();
    let ran = run(
        &["replay", "games", "--rules", "godip", "--game", &id, "--phase", "F1901M", "--trace"],
        "",
    );
    assert!(
        ran.status == 0
            && ran.out.contains("Results of Fall 1901 Movement")
            && ran.out.contains("\nTrace\n"),
        "{}",
        ran.out
    );
    assert!(ran.out.lines().last().unwrap().starts_with("games: 1, "));
    assert_eq!(run(&["replay", "games", "--game", "no such"], "").status, 2);
}

#[test]
fn a_new_variant_plays_at_once_and_its_faults_are_shown_in_the_right_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    assert_eq!(run(&["variant", "new", &path("isles")], "").status, 0);
    assert!(
        run(&["variant", "new", &path("isles")], "").err.contains("exists, and is not overwritten")
    );
    assert!(
        run(&["variant", "check", &path("isles.ron")], "").out.starts_with("no faults in isles")
    );

    fs::write(
        path("more.ron"),
        r#"(format: 1, name: "More", extends: "isles.ron", rulebook: "1971")"#,
    )
    .unwrap();
    let report =
        run(&["adjudicate", "--variant", &path("more.ron"), "-"], "North: A Hil - Mar").out;
    assert!(
        report.contains("(More, 1971 rules)") && report.contains("A HIL - MAR [succeeds]"),
        "{report}"
    );

    fs::write(
        path("isles.ron"),
        fs::read_to_string(path("isles.ron")).unwrap().replace("A VAL", "F VAL"),
    )
    .unwrap();
    let ran = run(&["variant", "check", "--json", &path("more.ron")], "");
    assert_eq!((ran.status, &ran.lines()[0]["faults"][0]["file"]), (1, &json!("isles.ron")));
    assert!(ran.err.contains("isles.ron:18:"), "{}", ran.err);
}

#[test]
fn every_listed_variant_can_be_shown_and_asked_for() {
    let listed = run(&["variant", "list", "--json"], "").lines().remove(0);
    assert!(listed.as_array().unwrap().len() >= 24);
    for variant in listed.as_array().unwrap() {
        let shown = run(&["variant", "show", "--json", variant["name"].as_str().unwrap()], "")
            .lines()
            .remove(0);
        if variant["game"] == "monopoly" {
            assert_eq!(shown["board"].as_array().unwrap().len(), variant["squares"]);
            continue;
        }
        assert_eq!(
            (&variant["game"], &json!(shown["map"].as_array().unwrap().len())),
            (&json!("diplomacy"), &variant["provinces"])
        );
        assert!(ask(&json!({"variant": variant["name"]}))["results"].is_array());
    }
}
