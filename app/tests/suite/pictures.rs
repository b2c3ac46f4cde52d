//! `render`, and the other commands that draw.

use std::fs;

use crate::{Sandbox, TESTDATA};

fn png_size(sandbox: &Sandbox, name: &str) -> [u32; 2] {
    let bytes = fs::read(sandbox.0.path().join(name)).unwrap();
    assert!(bytes.starts_with(b"\x89PNG"));
    [16, 20].map(|at| u32::from_be_bytes(bytes[at..at + 4].try_into().unwrap()))
}

#[test]
fn a_game_is_drawn_at_any_phase_and_keeps_its_secrets() {
    let sandbox = Sandbox::new();
    let start = sandbox.ok("new game.json \n render game.json");
    sandbox.ok("orders game.json -e 'France: A Par - Bur; Germany: A Mun - Bur'");
    assert_eq!(sandbox.ok("render game.json"), start);
    let arrows = |line| {
        sandbox
            .ok(line)
            .split_once("id=\"orders\"")
            .unwrap()
            .1
            .split_once("id=\"units\"")
            .unwrap()
            .0
            .matches("data-at")
            .count()
    };
    assert_eq!(
        [
            "render game.json --as France",
            "render game.json --as Italy",
            "render game.json --pending"
        ]
        .map(arrows),
        [1, 0, 2]
    );

    let last = sandbox.ok("next game.json --force \n render game.json --last");
    assert!(last.contains("Spring 1901 Movement: orders and results") && last.contains("standoff"));
    assert_eq!(sandbox.ok("render game.json --phase S1901M"), last);
    assert_eq!(sandbox.ok("render game.json --start"), start);
    assert!(sandbox.ok("render game.json --chart").contains("centres by year"));

    sandbox.ok("render game.json -o a.PNG --width 300 \n render game.json -o a.PNG --width 200");
    assert_eq!(png_size(&sandbox, "a.PNG")[0], 200);
}

#[test]
fn a_sheet_and_a_monopoly_game_are_drawn() {
    let sandbox = Sandbox::new();
    let sheet = format!("adjudicate '{TESTDATA}/examples/spring-1902.txt'");
    assert_eq!(sandbox.ok(&format!("{sheet} --picture a.svg")), sandbox.ok(&sheet));
    assert!(sandbox.read("a.svg").contains("dislodged"));

    sandbox.ok("play --variant monopoly-us --agent greedy --agent greedy --seed 1 --max-turns 30 --out m.json");
    assert!(sandbox.ok("render m.json --phase 'turn 12'").contains("turn 12"));
    assert!(sandbox.ok("render m.json --heat").contains("throws ended"));
    sandbox.ok("render --variant monopoly-uk -o m.png --width 100");
    assert_eq!(png_size(&sandbox, "m.png"), [100, 100]);
}

#[test]
fn a_designer_starts_from_the_bare_map_and_the_variant_then_names_it() {
    let sandbox = Sandbox::new();
    sandbox.ok("variant new isles \n render isles.ron -o start.svg");
    let edited = sandbox.read("start.svg").replace("#f3ead3", "#123456");
    sandbox.write("isles.svg", &format!("<?xml version=\"1.0\"?>\n{edited}"));
    sandbox
        .write("mine.ron", r#"(format: 1, name: "Mine", extends: "isles.ron", map: "isles.svg")"#);
    assert!(
        sandbox
            .ok("variant check mine.ron \n new game.json --variant mine.ron \n render game.json")
            .contains("#123456")
    );
    assert!(sandbox.run("render isles.ron -o isles.svg").err.contains("would be lost"));

    sandbox.write(
        "isles.svg",
        &edited.replace("id=\"units\" inkscape:groupmode=\"layer\" inkscape:label=\"units\"", ""),
    );
    let check = sandbox.run("variant check mine.ron --json");
    assert_eq!(
        (check.status, check.lines()[0]["faults"][0]["file"].as_str()),
        (1, Some("isles.svg"))
    );

    fs::remove_file(sandbox.0.path().join("isles.svg")).unwrap();
    assert!(sandbox.ok("render game.json").contains("#123456"));
    let without = sandbox.run("render mine.ron");
    assert!(without.status == 0 && without.err.contains("isles.svg is not there"));
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.ok("new game.json");
    for (line, cause) in [
        ("render game.json -o a.jpg", "ends in .svg or .png"),
        ("render game.json -o a.png --width 99999", "64 million pixels"),
        ("render game.json -o a.png --width 0", "64 million pixels"),
        ("render game.json --last", "nothing has been judged"),
        ("render game.json --heat", "no heat map"),
        ("render game.json --map game.json", "no XML"),
        ("render classical --chart", "is a variant"),
        ("render monopoly-us --map a.svg", "takes no --map"),
    ] {
        let ran = sandbox.run(line);
        assert!(ran.status == 2 && ran.err.contains(cause), "{line}: {}", ran.err);
    }
    assert_eq!(fs::read_dir(sandbox.0.path()).unwrap().count(), 1);
}

#[test]
fn a_designer_is_told_by_province_what_a_map_on_the_earth_could_not_show() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mine.ron",
        r#"(format: 1, name: "Mine", extends: "Hundred",
            provinces: [(code: "ATS", name: "Atlantis", terrain: Coastal, points: [(-12, 45)])],
            borders: (fleet: {"ATS": ["ATL"]}))"#,
    );
    let told = "Atlantis (ATS) has its point (-12.0, 45.0) in water, so an island was made for it";
    let drawn = sandbox.run("render --variant mine.ron -o mine.svg");
    assert!(drawn.status == 0 && drawn.err.contains(told), "{}", drawn.err);
    let map = &sandbox.json("variant check mine.ron")["map"];
    assert_eq!(map["provinces"], 42);
    assert!(map["notes"].as_array().unwrap().iter().any(|note| note["message"] == told));

    // The map of a built-in variant is none of a player's business, although this one has links.
    for line in ["render --variant 1900", "render --variant 1900 --powers France,Italy"] {
        assert_eq!(sandbox.run(line).err, "");
    }
}
