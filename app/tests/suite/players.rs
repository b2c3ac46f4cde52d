//! Players' names, missed phases and replacements.

use serde_json::{Value, json};

use crate::Sandbox;

fn duel() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json --variant 'France vs Austria' --players 'france=Bob, Austria = Ann'");
    sandbox
}

/// One key of each player.
fn each(sandbox: &Sandbox, key: &str) -> Value {
    let players = sandbox.json("players g.json")["players"].clone();
    players.as_array().unwrap().iter().map(|player| player[key].clone()).collect()
}

fn format_of(sandbox: &Sandbox) -> Value {
    sandbox.read("g.json").parse::<Value>().unwrap()["boardjudge"].clone()
}

#[test]
fn names_are_given_by_power_or_in_order_and_head_the_report() {
    let sandbox = duel();
    assert_eq!(each(&sandbox, "name"), json!(["Ann", "Bob"]));
    sandbox.ok("players g.json 'Di,  Ed   E.'");
    assert_eq!(each(&sandbox, "name"), json!(["Di", "Ed E."]));
    sandbox.ok("players g.json Austria=");
    let report = sandbox.ok("next g.json --force");
    assert!(report.contains("\nAustria\n") && report.contains("\nFrance (Ed E.)\n"), "{report}");
    assert!(sandbox.ok("show g.json").contains("Ed E."));
    assert_eq!(sandbox.json("fork g.json copy.json")["status"]["players"][1]["name"], "Ed E.");
}

#[test]
fn wrong_names_are_refused_and_change_nothing() {
    let sandbox = duel();
    let before = sandbox.read("g.json");
    for (names, message) in [
        ("Di", "that is 1 name for AUSTRIA and FRANCE"),
        ("France=Di Spain=Ed", "no seat is called \"Spain\""),
        ("France=Di Ed", "\"Ed\" names no seat"),
        ("France=Di france=Ed", "FRANCE is given two players"),
        (&format!("France={}", "x".repeat(61)), "may have 60 characters"),
    ] {
        let ran = sandbox.run(&format!("players g.json {names}"));
        assert!(ran.status == 2 && ran.err.contains(message), "{names}: {}", ran.err);
    }
    assert_eq!(sandbox.read("g.json"), before);
}

#[test]
fn a_name_cannot_disturb_the_terminal_even_from_an_edited_file() {
    let sandbox = duel();
    sandbox.write("g.json", &sandbox.read("g.json").replace("\"Bob\"", r#""B\u001b[2J\nob""#));
    for line in ["players g.json", "show g.json", "next g.json --force"] {
        assert!(sandbox.ok(line).contains("B[2J ob"), "{line}");
    }
}

#[test]
fn silence_and_nothing_but_mistakes_are_misses_and_an_empty_submission_is_none() {
    let sandbox = duel();
    let report = sandbox.ok("orders g.json --as France -e '' \n next g.json --force");
    assert!(
        report.contains("Austria (Ann)\n  No orders were received from Austria.\n"),
        "{report}"
    );
    assert!(!report.contains("from France"), "{report}");
    let report = sandbox.ok("orders g.json -e 'France: A Par - Mos; Austria: A Vie H'
         next g.json --force");
    assert!(report.contains("No order that could be followed was received from France."));
    assert_eq!(each(&sandbox, "missed_phases"), json!([["S1901M"], ["F1901M"]]));

    // A copy for everybody counts the same, and an undo brings the empty submission back.
    sandbox.ok("fork g.json copy.json");
    assert_eq!(sandbox.ok("players copy.json"), sandbox.ok("players g.json"));
    assert_eq!(sandbox.json("undo g.json --to S1901M")["status"]["submitted"], json!(["FRANCE"]));
    assert_eq!(each(&sandbox, "missed"), json!([0, 0]));
}

#[test]
fn a_replacement_is_waited_for_and_starts_with_no_misses() {
    let sandbox = duel();
    assert!(sandbox.run("replace g.json Austria Cy").err.contains("AUSTRIA has not resigned"));
    let report = sandbox.ok("next g.json --force
         resign g.json Austria
         next g.json -e 'France: A Par - Bur'");
    assert!(report.contains("Austria has resigned, and is in civil disorder."), "{report}");

    let before = sandbox.json("show g.json");
    let after = sandbox.json("replace g.json Austria Cy");
    assert_eq!((&after["units"], &after["phase"]), (&before["units"], &before["phase"]));
    assert_eq!(after["status"]["missing"], json!(["AUSTRIA", "FRANCE"]));
    assert_eq!(after["status"]["resigned"], json!([]));
    assert_eq!(each(&sandbox, "missed"), json!([1, 0, 1]));
    assert_eq!(each(&sandbox, "took_over"), json!([null, "S1902M", null]));

    sandbox.ok("players g.json Austria=Cyril");
    assert!(sandbox.ok("next g.json --force").contains("Austria (Cyril)"));
    assert!(sandbox.ok("show g.json --phase S1901M").contains("Austria (Ann)"));
    sandbox.ok("amend g.json --phase S1901M -e 'Austria: A Vie - Tyr' --write");
    assert_eq!(each(&sandbox, "name"), json!(["Ann", "Cyril", "Bob"]));
    assert_eq!(each(&sandbox, "missed"), json!([0, 1, 2]));
    let undone = sandbox.json("undo g.json --to S1902M");
    assert_eq!(undone["status"]["resigned"], json!([]));
    assert_eq!(sandbox.json("undo g.json")["status"]["resigned"], json!(["AUSTRIA"]));
}

#[test]
fn a_file_has_format_2_only_with_a_name_or_a_replacement() {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json --scoring carnage
         orders g.json --as France -e ''
         next g.json --force
         resign g.json Italy");
    assert_eq!(format_of(&sandbox), 1);
    sandbox.ok("players g.json France=Ann");
    assert_eq!(format_of(&sandbox), 2);
    sandbox.ok("players g.json France=");
    assert_eq!(format_of(&sandbox), 1);
    sandbox.ok("replace g.json Italy \n undo g.json");
    assert_eq!(format_of(&sandbox), 2);
}

#[test]
fn monopoly_lists_its_players_and_neither_renames_nor_replaces_them() {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json --variant monopoly-us --players Ann,Bob,Cy \n resign g.json Bob");
    assert_eq!(each(&sandbox, "name"), json!(["Ann", "Bob", "Cy"]));
    for line in ["replace g.json Bob Di", "players g.json Ann=Di"] {
        let ran = sandbox.run(line);
        assert!(
            ran.status == 2 && ran.err.contains("cannot be renamed or replaced"),
            "{}",
            ran.err
        );
    }
}
