//! Finding a variant, choosing its powers, and sharing it in a game file.

use std::fs;

use serde_json::{Value, json};

use crate::service::Service;
use crate::{Sandbox, TESTDATA};

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|variant| variant["name"].as_str().unwrap()).collect()
}

#[track_caller]
fn refusal(sandbox: &Sandbox, line: &str) -> String {
    let ran = sandbox.run(line);
    assert_eq!(ran.status, 2, "{line}");
    ran.err
}

#[test]
fn the_list_is_filtered_alike_by_the_command_and_the_service() {
    let sandbox = Sandbox::new();
    let service = Service::start(&sandbox, "--quiet");
    let all = sandbox.json("variant list");
    let check = |flags: &str, query: &str, is_wanted: &dyn Fn(&Value) -> bool| {
        let expected: Value =
            all.as_array().unwrap().iter().filter(|it| is_wanted(it)).cloned().collect();
        let listed = sandbox.json(&format!("variant list {flags}"));
        assert_eq!(names(&listed), names(&expected), "{flags}");
        assert!(!names(&listed).is_empty() && listed != all);
        let (_, served) = service.ask(&format!("GET /api/v1/variants?{query}"), "");
        assert_eq!(served.parse::<Value>().unwrap(), listed);
    };
    let powers = |variant: &Value| variant["powers"].as_array().map_or(0, Vec::len);
    check("--players 3 --game diplomacy", "players=3&game=diplomacy", &|it| powers(it) == 3);
    check("--players 20-", "players=20-", &|it| powers(it) >= 20);
    check("--size -40 --players 8", "size=-40&players=8", &|it| it["players"][1] == 8);
    check("--centres 17-18", "centres=17-18", &|it| it["centers"] == 17 || it["centers"] == 18);
    let has =
        |it: &Value, rule| it["features"].as_array().is_some_and(|all| all.contains(&json!(rule)));
    check("--rule fog,build-anywhere", "rule=fog&rule=build-anywhere", &|it| {
        has(it, "fog") && has(it, "build-anywhere")
    });
    check("vdip-classicfva", "words=vdip-classicfva", &|it| it["name"] == "France vs Austria");

    // The notes on vDiplomacy count seven with fog and eight with transforms, of which one is Pirates.
    for rule in ["fog", "transform"] {
        assert_eq!(names(&sandbox.json(&format!("variant list --rule {rule}"))).len(), 7);
    }
    for words in ["CALHAMER", "turkey italy", "standard"] {
        assert!(names(&sandbox.json(&format!("variant list {words}"))).contains(&"Classical"));
    }
    assert_eq!(sandbox.json("variant list alhamer"), json!([]));
    assert!(refusal(&sandbox, "variant list --rule fogg").contains("did you mean fog?"));
    assert!(refusal(&sandbox, "variant list --players 5-3").contains("no number or range"));
    assert_eq!(service.ask("GET /api/v1/variants?players=many", "").0, 400);
}

#[cfg(unix)]
#[test]
fn the_table_fits_a_terminal_and_has_a_line_a_variant_in_a_pipe() {
    let sandbox = Sandbox::new();
    let piped = sandbox.shell("unset COLUMNS; boardjudge variant list").out;
    assert_eq!(piped.lines().count(), 1 + names(&sandbox.json("variant list")).len());
    let words = |text: &str| {
        let mut words: Vec<_> = text.split_whitespace().map(str::to_owned).collect();
        words.retain(|word| word != "Description");
        words
    };
    for columns in [80, 120] {
        let table = sandbox.shell(&format!("COLUMNS={columns} boardjudge variant list")).out;
        assert!(table.lines().all(|line| line.chars().count() <= columns), "{table}");
        assert_eq!(words(&table), words(&piped));
    }
}

#[test]
fn a_variant_is_shown_with_its_credits_and_rules_and_a_wrong_name_gets_near_ones() {
    let sandbox = Sandbox::new();
    let facts = sandbox.json("variant show vdip-Baron1900");
    let text = sandbox.ok("variant show vdip-Baron1900");
    let lists = ["aliases", "special_rules"].map(|key| facts[key].as_array().unwrap());
    assert!(lists.iter().all(|list| !list.is_empty()));
    let singles = ["description", "designer", "adapter"].map(|key| &facts[key]);
    for fact in lists.into_iter().flatten().chain(singles) {
        assert!(text.contains(fact.as_str().unwrap()), "{fact}");
    }
    assert!(refusal(&sandbox, "variant show hundrde").contains("(did you mean Hundred?)"));
    assert!(refusal(&sandbox, "variant check youngstown").contains("Youngstown Redux"));
    assert!(refusal(&sandbox, "variant show vdip").len() < 400);
    assert!(refusal(&sandbox, "new g.json --variant vdip-ClassicVS").contains("with --powers"));
}

#[test]
fn a_users_own_variant_goes_before_a_built_in_one_unless_the_name_is_reserved() {
    let sandbox = Sandbox::new();
    let own = |name| format!(r#"(format: 1, name: "{name}", extends: "RPS")"#);
    sandbox.write("colonial", &own("Mine"));
    sandbox.write("standard", &own("Mine"));
    assert_eq!(sandbox.json("variant show colonial")["name"], "Mine");
    assert_eq!(sandbox.json("variant show standard")["name"], "Classical");

    sandbox.write("more.txt", r#"(format: 1, name: "More", extends: "colonial")"#);
    assert_eq!(sandbox.json("variant show more.txt")["provinces"], 3);
    sandbox.write_bytes("colonial", b"\xff");
    assert!(refusal(&sandbox, "variant show more.txt").contains("\"colonial\" cannot be read"));

    sandbox.write("ancmed.ron", &own("ancmed"));
    let service = Service::start(&sandbox, "--quiet --variants .");
    let (_, shown) = service.ask("GET /api/v1/variants/ancmed", "");
    assert_eq!(shown.parse::<Value>().unwrap()["provinces"], 3);
}

#[test]
fn godips_routes_list_its_own_variants_and_serve_the_others_that_they_can() {
    let service = Service::start(&Sandbox::new(), "--quiet");
    assert_eq!(service.ask("GET /vdip-Modern2", "").0, 200);
    let (status, why) = service.ask("GET /vdip-ClassicFog", "");
    assert!(status == 404 && why.contains("fog"), "{why}");
    let list: Value = service.ask("GET /", "").1.parse().unwrap();
    assert_eq!(list.as_object().unwrap().len(), 23);
}

#[test]
fn the_choice_of_powers_stays_with_a_game() {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json --powers France,austria --players Ann,Bob
        orders g.json --as France -e 'A Par - Bur'
        next g.json --force
        next g.json --force
        undo g.json
        fork g.json fork.json
        export g.json --format saved-game -o saved.json
        replay saved.json
        replay saved.json --powers Austria,France
        fork saved.json back.json
        play --from g.json --agent greedy --max-years 1 --out on.json
        tournament --variant classical --powers France,Austria --agent random --games 1 --max-years 1 --out t");
    for file in ["g.json", "fork.json", "back.json", "on.json", "t/game-000001.json"] {
        let game: Value = sandbox.read(file).parse().unwrap();
        assert_eq!(game["rules"]["powers"], json!(["AUSTRIA", "FRANCE"]), "{file}");
        assert_eq!(game["boardjudge"], 2);
    }
    let other = "tournament --variant classical --powers France,Italy --agent random --games 1 \
        --max-years 1 --out t";
    assert!(refusal(&sandbox, other).contains("holds another tournament"));
    assert!(refusal(&sandbox, "orders g.json --as Italy -e 'A Rom H'").contains("Italy"));
    assert!(
        refusal(&sandbox, "new m.json --variant monopoly-us --powers A,B").contains("no --powers")
    );

    // What `show` writes is a request, and the picture of one choice is not kept for another.
    let service = Service::start(&sandbox, "--quiet --workers 1");
    let request = sandbox.json("show g.json").to_string();
    let (_, answer) = service.ask("POST /api/v1/diplomacy/adjudicate", &request);
    assert_eq!(answer.parse::<Value>().unwrap()["powers"], json!(["AUSTRIA", "FRANCE"]));
    for power in ["Italy", "Turkey"] {
        let request = json!({ "powers": ["France", power] }).to_string();
        assert!(service.ask("POST /api/v1/diplomacy/picture", &request).1.contains(power));
    }
}

/// A variant `mine.ron` with a map in a colour of its own, and a game `g.json` with a secret.
fn game_on_a_designers_map() -> Sandbox {
    let sandbox = Sandbox::new();
    let svg = sandbox.ok("render --variant rps");
    let art = r##"<rect width="9" height="9" fill="#fedcba"/></svg>"##;
    sandbox.write("mine.svg", &svg.replace("</svg>", art));
    sandbox.write("mine.ron", r#"(format: 1, name: "Mine", extends: "RPS", map: "mine.svg")"#);
    sandbox.ok("new g.json --variant mine.ron --rules godip");
    let mut game: Value = sandbox.read("g.json").parse().unwrap();
    game["metadata"]["note"] = "swordfish".into();
    sandbox.write("g.json", &game.to_string());
    sandbox
}

#[test]
fn a_game_file_holds_its_map_and_serves_as_its_variants_file() {
    let sandbox = game_on_a_designers_map();
    let picture = sandbox.ok("render --variant mine.ron --start");
    let shown = sandbox.ok("variant show mine.ron");
    for file in ["mine.svg", "mine.ron"] {
        fs::remove_file(sandbox.0.path().join(file)).unwrap();
    }
    assert_eq!(sandbox.ok("render --variant g.json --start"), picture);
    assert_eq!(sandbox.ok("variant show g.json"), shown);
    assert!(sandbox.ok("variant check g.json").starts_with("no faults in Mine"));

    sandbox.write("more.ron", r#"(format: 1, name: "More", extends: "g.json")"#);
    sandbox.ok("fork g.json fork.json
        new again.json --variant g.json
        new more.json --variant more.ron
        tournament --variant g.json --agent random --games 1 --max-years 1 --out t");
    for file in ["fork.json", "again.json", "more.json", "t/game-000001.json"] {
        let ran = sandbox.run(&format!("render {file}"));
        assert!(ran.out.contains("#fedcba") && ran.err.is_empty(), "{file}: {}", ran.err);
        assert!(!sandbox.read(file).contains("swordfish"));
    }
    let service = Service::start(&sandbox, "--quiet --variants .");
    assert!(service.ask("GET /api/v1/variants/More/picture", "").1.contains("#fedcba"));

    // A file that names a map of its own does not get the game's.
    sandbox
        .write("other.ron", r#"(format: 1, name: "Other", extends: "g.json", map: "other.svg")"#);
    assert!(!sandbox.ok("render --variant other.ron").contains("#fedcba"));
}

#[test]
fn a_fault_in_a_game_file_that_is_given_as_a_variant_shows_nothing_of_the_game() {
    let sandbox = game_on_a_designers_map();
    let game = sandbox.read("g.json");
    sandbox.write("more.ron", r#"(format: 1, name: "More", extends: "g.json")"#);
    for damaged in [game.replace("mine.svg", "mine.txt"), game[..game.len() - 9].into()] {
        sandbox.write("g.json", &damaged);
        for line in ["check g.json", "check more.ron", "check more.ron --json", "show g.json"] {
            let ran = sandbox.run(&format!("variant {line}"));
            assert!(ran.status != 0 && !(ran.out + &ran.err).contains("swordfish"), "{line}");
        }
    }
}

#[test]
fn a_game_without_its_map_is_format_1_and_draws_on_the_one_beside_it() {
    let sandbox = game_on_a_designers_map();
    let svg = sandbox.read("mine.svg");
    sandbox.write("mine.svg", &(svg.clone() + &" ".repeat(8 << 20)));
    assert!(sandbox.run("new large.json --variant mine.ron").err.contains("over 8 MB"));
    assert_eq!(sandbox.read("large.json").parse::<Value>().unwrap()["boardjudge"], 1);
    sandbox.write("mine.svg", &svg.replace("#fedcba", "#abcdef"));
    assert!(sandbox.ok("render large.json").contains("#abcdef"));
    assert!(sandbox.ok("render g.json").contains("#fedcba"));
    assert!(sandbox.ok("render g.json --map mine.svg").contains("#abcdef"));
    assert!(sandbox.ok("fork large.json fork.json \n show fork.json").contains("Mine"));
    assert!(sandbox.read("fork.json").contains("#abcdef"));
}

#[test]
fn a_game_of_monopoly_serves_as_its_edition_and_faults_are_shown_in_the_designers_file() {
    let sandbox = Sandbox::new();
    let game = format!("{TESTDATA}/format-1/monopoly.json");
    sandbox.write("g.json", &fs::read_to_string(game).unwrap());
    assert_eq!(sandbox.json("variant show g.json")["game"], "monopoly");
    sandbox.write("e.ron", r#"Monopoly(format: 1, name: "E", extends: "g.json")"#);
    sandbox.ok("new e.json --variant e.ron");
    sandbox.write("d.ron", r#"(format: 1, name: "D", extends: "g.json")"#);
    assert!(refusal(&sandbox, "variant show d.ron").contains("a game of \"monopoly\""));

    sandbox.write(
        "e.ron",
        "Monopoly(format: 1, name: \"E\", extends: \"monopoly-us\",\n\
         change: {\"Boardwalk\": Rest(\"Beach\")})",
    );
    let fault = &sandbox.run("variant check e.ron --json").lines()[0]["faults"][0];
    assert_eq!((&fault["file"], &fault["line"]), (&json!("e.ron"), &json!(2)), "{fault}");
    assert!(fault["message"].as_str().unwrap().contains("\"Boardwalk\" is no square"), "{fault}");
}

#[test]
fn a_warning_does_not_fail_the_check() {
    let sandbox = Sandbox::new();
    sandbox
        .write("v.ron", r#"(format: 1, name: "V", extends: "Classical", victory: (centres: 9))"#);
    let ran = sandbox.run("variant check v.ron --json");
    assert_eq!((ran.status, &ran.lines()[0]["faults"]), (0, &json!([])));
    assert!(ran.err.starts_with("warning: victory takes 9 of 34 centres, which 3 powers"));
    assert_eq!(ran.lines()[0]["warnings"][0]["file"], "v.ron");
}
