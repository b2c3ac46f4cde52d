//! What a tournament tells a designer. The figures are worked out again from its saved games.

use std::fs;

use serde_json::{Value, json};

use crate::{Sandbox, TESTDATA};

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

#[track_caller]
fn assert_near(actual: &Value, expected: f64) {
    assert!((number(actual) - expected).abs() < 1e-9, "{actual} is not {expected}");
}

/// Checks a report against what `show` and `score` say of each game in a folder. Returns those points.
fn assert_agrees_with_games(sandbox: &Sandbox, report: &Value, folder: &str) -> Vec<Value> {
    let system = report["system"].as_str().unwrap();
    let mut owned = Vec::new();
    let mut points = Vec::new();
    for game in 1..=report["games"].as_u64().unwrap() {
        let file = format!("{folder}/game-{game:06}.json --private");
        owned.push(sandbox.json(&format!("show {file}"))["centers"].take());
        points.push(
            sandbox.json(&format!("score {file} --system {system}"))["scores"][system].take(),
        );
    }
    let games = owned.len() as f64;
    let share = |test: &dyn Fn(&Value) -> bool| {
        owned.iter().filter(|&game| test(game)).count() as f64 / games
    };
    for seat in items(&report["seats"]) {
        let name = seat["seat"].as_str().unwrap();
        let total: f64 = points.iter().map(|game| number(&game[name])).sum();
        assert_near(&seat["mean_points"], total / games);
        assert_near(&seat["survival_rate"], share(&|game| !items(&game[name]).is_empty()));
    }
    assert!(!items(&report["centres"]).is_empty());
    for centre in items(&report["centres"]) {
        let holds = |centres: &Value| items(centres).contains(&centre["centre"]);
        let mut total = number(&centre["unowned"]);
        for (owner, actual) in centre["owners"].as_object().unwrap() {
            assert_near(actual, share(&|game| holds(&game[owner])));
            total += number(actual);
        }
        assert_near(&total.into(), 1.0);
        let is_unowned = |game: &Value| !game.as_object().unwrap().values().any(holds);
        assert_near(&centre["unowned"], share(&is_unowned));
    }
    points
}

#[test]
fn the_figures_are_those_of_the_games_whether_they_are_saved_resumed_or_neither() {
    let sandbox = Sandbox::new();
    let line = "tournament --variant Pure --agent random --max-years 30 --games 5";
    let usual = sandbox.json(&format!("{line} --threads 3"));
    assert_eq!(usual["system"], "sum-of-squares");
    assert_eq!(sandbox.json(&format!("{line} --threads 1 --out t")), usual);
    assert_agrees_with_games(&sandbox, &usual, "t");

    // Carnage ranks the eliminated by when they fell, which the last position does not tell.
    let carnage = sandbox.json(&format!("{line} --system Carnage"));
    assert_eq!(sandbox.json(&format!("{line} --system carnage --out t")), carnage);
    let points = assert_agrees_with_games(&sandbox, &carnage, "t");
    let fell_in_turn = |game: &Value| {
        let all = game.as_object().unwrap();
        [1000.0, 2000.0].iter().all(|prize| all.values().any(|points| points == prize))
    };
    assert!(points.iter().any(fell_in_turn), "{points:?}");

    // Student's t for five games is 2.776.
    let france: Vec<_> = points.iter().map(|game| number(&game["FRANCE"])).collect();
    let mean = france.iter().sum::<f64>() / 5.0;
    let variance = france.iter().map(|points| (points - mean).powi(2)).sum::<f64>() / 4.0;
    let margin = number(&carnage["seats"][2]["points_margin"]);
    assert!((margin / (variance / 5.0).sqrt() - 2.776).abs() < 1e-3, "{margin}");
}

#[test]
fn games_from_a_fogged_position_are_counted_whole_and_by_that_games_system() {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json --variant 1066 --scoring tribute");
    sandbox.ok("play --from g.json --out g.json --agent greedy --seed 1 --max-years 1");
    let line = "tournament --from g.json --agent random --max-years 1 --games 2";
    let report = sandbox.json(line);
    assert_eq!(report["system"], "tribute");
    assert_eq!(sandbox.json(&format!("{line} --out t")), report);
    assert_agrees_with_games(&sandbox, &report, "t");

    let start = sandbox.json("show g.json --private");
    for centre in items(&report["centres"]) {
        let mut owned = start["centers"].as_object().unwrap().iter();
        let owner = owned.find(|(_, centres)| items(centres).contains(&centre["centre"]));
        assert_eq!(centre["first_owner"], json!(owner.map(|(name, _)| name)));
    }
    assert!(report["centres"][0]["owners"].get("NEUTRAL").is_some(), "{}", report["centres"]);
}

#[test]
fn a_folder_of_the_last_release_gives_the_figures_too() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.0.path().join("t")).unwrap();
    for name in ["tournament.json", "games.csv", "game-000001.json", "game-000002.json"] {
        let stored = fs::read(format!("{TESTDATA}/format-1/tournament-island/{name}")).unwrap();
        sandbox.write_bytes(&format!("t/{name}"), &stored);
    }
    let report = sandbox.json(&format!(
        "tournament --variant '{TESTDATA}/format-1/island.ron' --agent greedy --agent random \
         --max-turns 4 --games 2 --out t --system c-diplo"
    ));
    assert_agrees_with_games(&sandbox, &report, "t");
}

#[test]
fn a_few_powers_have_a_column_each_and_many_are_named_in_the_rows() {
    let sandbox = Sandbox::new();
    let rows = |variant: &str| {
        let line =
            format!("tournament --variant '{variant}' --agent random --games 1 --max-turns 0");
        let text = sandbox.ok(&line);
        let table = text.split_once("in percent of the games\n").unwrap().1;
        let words = |row: &str| row.split_whitespace().collect::<Vec<_>>().join(" ");
        table.lines().map(words).collect::<Vec<_>>()
    };
    let duel = rows("France vs Austria");
    assert_eq!(duel.len(), 1 + 34);
    assert_eq!(duel[..2], ["centre at first nobody AUSTRIA FRANCE", "BUD AUSTRIA - 100 -"]);
    assert_eq!([&duel[4], &duel[7]], ["BRE FRANCE - - 100", "ANK - 100 - -"]);
    assert_eq!(rows("Chaos")[..2], ["centre at first nobody owners", "ANK ANKARA - ANKARA 100"]);
}

#[test]
fn the_picture_has_each_centres_shares_on_our_map_and_on_a_designers() {
    let sandbox = Sandbox::new();
    let variant =
        r#"(format: 1, name: "<b>", extends: "RPS", provinces: [(code: "CON", name: "<i>&")])"#;
    sandbox.write("mine.ron", variant);
    let line = "tournament --variant mine.ron --agent random --games 4 --max-years 2";
    for map in [String::new(), format!("--map '{TESTDATA}/format-1/rps.svg'")] {
        let report = sandbox.json(&format!("{line} --out t --picture t/centres.svg {map}"));
        let svg = sandbox.read("t/centres.svg");
        assert!(svg.contains("over 4 games") && !svg.contains("<b>") && !svg.contains("<i>"));
        assert_eq!(svg.contains(r#"id="foreground""#), !map.is_empty());
        for centre in items(&report["centres"]) {
            let name = centre["name"].as_str().unwrap().replace("<i>&", "&lt;i&gt;&amp;");
            let rest = svg.split_once(&format!("<title>{name}: ")).unwrap().1;
            let tooltip = rest.split_once('<').unwrap().0.to_uppercase();
            let mut shares = centre["owners"].as_object().unwrap().clone();
            shares.insert("NOBODY".into(), centre["unowned"].clone());
            for (owner, share) in shares {
                let words = format!("{owner} {}%", 100.0 * number(&share));
                assert_eq!(tooltip.contains(&words), share != 0.0, "{words} in {tooltip}");
            }
        }
    }
    sandbox.ok(&format!("{line} --picture centres.png --width 200 --labels codes"));
    assert!(fs::read(sandbox.0.path().join("centres.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn what_cannot_be_done_is_refused_before_any_game() {
    let sandbox = Sandbox::new();
    sandbox.write("notes.svg", "My notes");
    for (flags, expected) in [
        ("rps --system squares", "no scoring system is called \"squares\"; there are draw-size"),
        ("rps --picture notes.svg", "holds something else"),
        ("rps --picture nowhere/map.svg", "nowhere"),
        ("rps --picture map.jpg", ".svg or .png"),
        ("rps --picture -", "give --picture a file"),
        ("rps --picture map.svg --csv ./map.svg", "the same file"),
        ("rps --picture map.svg --map notes.svg", "is no map of"),
        ("rps --picture map.svg --region Atlantis", "no province or power"),
        ("rps --picture map.png --width 0", "pixels"),
        ("rps --labels codes", "are for --picture"),
        ("monopoly-us --seats 2 --system tribute", "Monopoly has no scoring systems"),
        ("monopoly-us --seats 2 --picture map.svg", "Monopoly has no centres"),
    ] {
        let ran =
            sandbox.run(&format!("tournament --agent random --games 1 --out t --variant {flags}"));
        assert!(ran.status == 2 && ran.err.contains(expected), "{flags}: {}", ran.err);
        assert!(!sandbox.0.path().join("t/game-000001.json").exists(), "{flags}");
    }
    assert_eq!(sandbox.read("notes.svg"), "My notes");
}
