//! The law of fog at the command: games that look the same to an audience give it the same bytes.
//!
//! The lines are those of `secrets.rs`, which has every command that reads a game.

use std::fs;

use serde_json::{Value, json};

use crate::secrets::{
    FOR_AN_AUDIENCE, FOR_EVERYBODY, WITH_PENDING_ORDERS, all_about_upload, assert_same, output_of,
};
use crate::service::Service;
use crate::{Sandbox, run};

/// The moves of 1901 in the east, which France does not see. In each, a different power must retreat.
const EASTS: [[&str; 3]; 2] = [
    [
        "A War - Gal; A Bud - Rum; A Con - Bul",
        "A Vie - Gal; A Rum S A Vie - Gal; F Ank - Bla",
        "Russia: A Gal - Ukr",
    ],
    [
        "A Bud - Rum; A Mos - Ukr; F Ank - Arm; A Smy - Syr",
        "F Sev - Rum; A Ukr S F Sev - Rum; F StP - Bot",
        "Austria: A Rum - Ser",
    ],
];

fn played(phases: &[String]) -> String {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json --variant ClassicFog");
    for orders in phases {
        sandbox.ok(&format!("next g.json --force -e '{orders}'"));
    }
    sandbox.read("g.json")
}

/// A game after some of the phases of 1901, with an edit that France cannot see.
fn game(east: usize, phases: usize) -> String {
    let [spring, fall, retreat] = EASTS[east];
    let all = [
        format!("A Par - Bur; A Mun - Bur; A Mar - Spa; {spring}"),
        format!("A Par - Pic; {fall}"),
        retreat.to_owned(),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("g.json", &played(&all[..phases]));
    sandbox.ok(["edit g.json 'remove Edi'", "edit g.json 'add Italy: A Alb'"][east]);
    sandbox.ok("resign g.json Turkey");
    sandbox.read("g.json")
}

const FOR_A_POWER: [&str; 11] = [
    "explain g.json",
    "explain g.json Bur --phase S1901M",
    "explain g.json Gal --json",
    "score g.json --json",
    "score g.json",
    "players g.json",
    "render g.json --chart",
    "render g.json --start",
    "fork g.json out.json --phase S1901M --orders",
    "orders g.json -e 'A Vie H; A Gal H; A Rum - Ser; A Spa - Tun; F Bre S Lon - Eng; Build Par'",
    "orders g.json -e 'A Sev - Rum' --json",
];

#[test]
fn what_is_made_for_a_power_depends_on_nothing_that_it_cannot_see() {
    for phases in [2, 3] {
        let games = [0, 1].map(|east| game(east, phases));
        for line in FOR_AN_AUDIENCE.iter().chain(&FOR_A_POWER) {
            assert_same(&games, &format!("{line} --as France"));
        }
        assert_same(&games, "orders g.json -e 'France: A Gal H; A Alb H'");
        // The games do differ, and the game master is shown that.
        let [one, other] = games.map(|game| output_of(&game, "show g.json --private"));
        assert_ne!(one, other);
    }
}

#[test]
fn a_power_is_told_the_same_as_a_phase_is_judged_and_as_its_agent_is_asked() {
    let games = [0, 1].map(|east| game(east, 3));
    for line in [
        "next g.json --force --as France",
        "next g.json --force --as France --json",
        "next g.json --as France",
        "play --from g.json --agent 'FRANCE=cmd:sh spy.sh' --agent 'cmd:sh -c true' --seed 1 \
         --max-turns 2 --as France --log full",
    ] {
        assert_same(&games, line);
    }
    let spied = "play --from g.json --agent 'FRANCE=cmd:sh spy.sh' --agent greedy --max-turns 2";
    let requests = output_of(&games[0], spied);
    let units = r#"\"units\":{\"FRANCE\":[\"F BRE\",\"A PIC\",\"A SPA\"]},\"visible\":[\"BEL\""#;
    assert!(requests.contains(units), "{requests:.2000}");
}

#[test]
fn what_is_made_for_everybody_shows_nothing_of_the_board() {
    let games =
        ["A Par - Bur; A Mun - Bur", "A Par - Gas; F Lon - Nth; A Vie - Tyr"].map(|orders| {
            let sandbox = Sandbox::new();
            sandbox.write("g.json", &played(&[orders.to_owned()]));
            sandbox.ok("resign g.json Turkey");
            sandbox.ok(if orders.contains("Gas") { "orders g.json -e 'A Ber H'" } else { "" });
            sandbox.read("g.json")
        });
    let is_refused = |line: &str| {
        ["--what-if", "other.json", "analyse ", "review "].iter().any(|it| line.contains(it))
    };
    // Those who end a game or hold a tournament are shown all. The edit needs a unit in Burgundy.
    let is_apart =
        |line: &str| ["end ", "tournament ", "edit "].iter().any(|it| line.starts_with(it));
    for line in FOR_AN_AUDIENCE.iter().chain(&FOR_EVERYBODY).chain(&WITH_PENDING_ORDERS) {
        if is_refused(line) {
            let sandbox = Sandbox::new();
            sandbox.write("g.json", &games[0]);
            sandbox.write("other.json", &games[0]);
            let ran = sandbox.run(line);
            assert!(ran.status == 2 && ran.err.contains("fog of war"), "{line}: {}", ran.err);
        } else if !is_apart(line) && !line.contains("spy.sh") && !line.starts_with("orders ") {
            assert_same(&games, line);
        }
    }
    for line in ["edit g.json 'remove Mos'", "next g.json", "restore g.json"] {
        let [one, other] = games.each_ref().map(|game| {
            let sandbox = Sandbox::new();
            sandbox.write("g.json", game);
            let ran = sandbox.run(line);
            ran.out + &ran.err
        });
        assert_eq!(one, other);
    }
    for line in ["show g.json", "show g.json --phase S1901M", "explain g.json", "render g.json"] {
        assert!(output_of(&games[0], line).contains("--as POWER"), "{line}");
    }
    let service = Service::start(&Sandbox::new(), "");
    let [one, other] = games.map(|game| all_about_upload(&service, &game));
    assert!(one == other, "{one:.999}");
}

#[test]
fn all_is_shown_once_the_game_has_ended() {
    let sandbox = Sandbox::new();
    sandbox.write("g.json", &game(0, 3));
    sandbox.ok("end g.json --draw");
    for flag in ["", "--as France"] {
        let past = sandbox.ok(&format!("show g.json --phase F1901M {flag}"));
        assert!(past.contains("2 (with RUM) against 1") && !past.contains("og of war:"), "{past}");
        assert!(!sandbox.ok(&format!("render g.json --start {flag}")).contains(r#"id="fog""#));
    }
    assert!(
        sandbox.ok("explain g.json --phase S1901M --what-if 'A Mun H'").contains("+ FRANCE A BUR")
    );
}

#[test]
fn a_picture_shades_what_is_out_of_sight_and_has_a_key() {
    let svg = output_of(&game(0, 1), "render g.json --as France");
    let shade = svg.split_once(r#"<g id="fog""#).unwrap().1.split_once("</g>").unwrap().0;
    assert!(shade.contains("#mos") && shade.contains("#mun") && !shade.contains("#bur"));
    assert!(
        svg.contains("fog of war")
            && svg.contains("as seen by France")
            && !svg.contains("Russia: A")
    );
}

#[test]
fn handouts_are_each_powers_own_and_replace_only_earlier_ones() {
    let [one, other] = [0, 1].map(|east| {
        let sandbox = Sandbox::new();
        sandbox.write("g.json", &game(east, 2));
        sandbox.ok("handouts g.json out --svg");
        sandbox
    });
    for name in ["out/france.txt", "out/france.svg", "out/france-results.svg"] {
        assert!(one.read(name) == other.read(name), "{name}");
    }
    assert!(one.read("out/russia.txt").contains("A GAL may retreat to"));
    assert!(one.read("out/france.txt").contains("A PAR - PIC [succeeds]"));

    let files = one.json("next g.json --force\nhandouts g.json out --svg");
    assert_eq!(files["files"]["RUSSIA"][0], "out/russia.txt");
    let before = one.read("out/austria.txt");
    assert!(one.read("out/russia.txt").contains("A GAL D"));
    one.write("out/turkey.txt", &format!("Dear Turkey,\n{}", one.read("out/turkey.txt")));
    one.ok("next g.json --force");
    let ran = one.run("handouts g.json out --svg");
    assert!(ran.status == 2 && ran.err.contains("turkey.txt exists"), "{}", ran.err);
    assert_eq!(one.read("out/austria.txt"), before);

    one.ok("new two.json --variant 'France vs Austria'\nhandouts two.json png --width 200");
    assert!(fs::read(one.0.path().join("png/france.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn whoever_supplies_the_position_sees_all_unless_a_power_is_named() {
    let sheet = "France: A Par - Bur\nRussia: A Mos - Ukr";
    let report = |flags: &[&str]| {
        run(&[&["adjudicate", "-", "--variant", "ClassicFog"], flags].concat(), sheet).out
    };
    assert!(report(&[]).contains("A MOS - UKR"));
    let frances = report(&["--as", "France"]);
    assert!(frances.contains("A PAR - BUR") && !frances.contains("UKR"), "{frances}");

    let service = Service::start(&Sandbox::new(), "");
    let mut request = json!({ "variant": "ClassicFog", "orders": { "RUSSIA": ["A MOS - UKR"] } });
    let ask = |route: &str, request: &Value| {
        let (status, body) =
            service.ask(&format!("POST /api/v1/diplomacy/{route}"), &request.to_string());
        assert_eq!(status, 200, "{body}");
        body
    };
    let routes = ["adjudicate", "legal", "picture", "results-picture"];
    assert!(routes.iter().all(|route| ask(route, &request).contains("A WAR")));
    request["seen_by"] = "France".into();
    for route in routes {
        let answer = ask(route, &request);
        assert!(answer.contains("A PAR") && !answer.contains("A WAR"), "{route}");
    }
}
