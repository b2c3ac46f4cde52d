//! Going back, and changing the past.

use boardjudge_kernel::Rng;
use serde_json::{Value, json};

use crate::Sandbox;

/// The game without its list of what has been cut off.
fn game(sandbox: &Sandbox) -> Value {
    let mut game: Value = sandbox.read("g.json").parse().unwrap();
    game.as_object_mut().unwrap().remove("cut_off");
    game
}

#[test]
fn restore_does_not_bring_back_a_rejected_amendment() {
    let sandbox = Sandbox::new();
    sandbox.ok(
        "new g.json \n next g.json --force -e 'A Par - Bur' \n next g.json --force -e 'A Bur H'",
    );
    sandbox.ok(
        "undo g.json \n amend g.json --phase S1901M -e 'A Par - Pic' --write \n restore g.json",
    );
    let before = game(&sandbox);
    sandbox.ok("undo g.json \n restore g.json");
    assert_eq!(game(&sandbox), before);
    assert!(sandbox.ok("show g.json --phase S1901M").contains("A PAR - BUR"));
}

#[test]
fn each_restore_reverses_one_undo() {
    let sandbox = Sandbox::new();
    sandbox.ok("play --variant classical --agent greedy --max-turns 4 --seed 1 --out g.json");
    let mut games = Vec::new();
    for _ in 0..3 {
        games.push(game(&sandbox));
        sandbox.ok("undo g.json");
    }
    while let Some(before) = games.pop() {
        sandbox.ok("restore g.json");
        assert_eq!(game(&sandbox), before);
    }
}

#[test]
fn restore_straight_after_undo_gives_the_game_as_it_was() {
    let diplomacy = [
        "next g.json --force",
        "next g.json --force -e 'A Mun - Bur'",
        "orders g.json -e 'A Par - Bur'",
        "orders g.json -e 'A Mar - Spa'",
        "amend g.json --phase S1901M -e 'A Par - Pic' --write",
        "amend g.json -e 'F Lon - Nth' --write",
        "edit g.json 'remove Ven'",
        "edit g.json 'phase F1905M'",
        "resign g.json Italy",
        "end g.json --draw",
    ];
    let monopoly = [
        "next g.json",
        "next g.json --force",
        "next g.json --dice 1+2",
        "orders g.json -e buy",
        "orders g.json -e 'Ann: offer Bob: 10 for 20'",
        "amend g.json --dice 2+4 --write",
        "edit g.json 'cash Bob: +5'",
    ];
    let going_back =
        ["undo g.json", "undo g.json --to 'step 1'", "restore g.json", "restore g.json 1"];
    for (seed, (start, lines)) in (0..).zip(
        [("", &diplomacy[..]), ("--variant monopoly-us --players Ann,Bob --seed 1", &monopoly)]
            .repeat(3),
    ) {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("new g.json {start}"));
        let lines = [lines, &going_back].concat();
        let mut rng = Rng::seeded(seed);
        let mut done = Vec::new();
        let mut checked = 0;
        for _ in 0..30 {
            // A line that does not fit the game is refused, and changes nothing.
            done.push(lines[rng.below(lines.len())]);
            sandbox.run(done.last().unwrap());
            let file = sandbox.read("g.json");
            let before = game(&sandbox);
            if sandbox.run(going_back[rng.below(2)]).status == 0 {
                sandbox.ok("restore g.json");
                assert_eq!(game(&sandbox), before, "seed {seed}: {done:?}");
                checked += 1;
            }
            sandbox.write("g.json", &file);
        }
        assert!(checked > 0, "seed {seed}");
    }
}

/// Germany's army in Burgundy has been dislodged and has retreated. Turkey's in Tyrolia has held.
fn with_one_retreat() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json
         edit g.json 'add Germany: A Bur' 'add Turkey: A Tyr'
         next g.json --force -e 'A Par - Bur; A Mar S A Par - Bur; A Ven - Tyr'
         next g.json -e 'A Bur - Bel'");
    sandbox
}

const SUPPORT: &str = "amend g.json --phase S1901M -e 'A Vie S A Ven - Tyr' --write";

#[test]
fn an_amendment_stops_where_a_power_has_a_new_retreat() {
    let sandbox = with_one_retreat();
    let ran = sandbox.run(SUPPORT);
    assert!(ran.out.contains("TURKEY now has a new decision"), "{}{}", ran.out, ran.err);
    let status = &sandbox.json("show g.json")["status"];
    assert_eq!((&status["phase"], &status["missing"]), (&json!("S1901R"), &json!(["TURKEY"])));

    // Germany's retreat is still pending.
    let after = sandbox.json("next g.json -e 'A Tyr - Boh'")["units"].clone();
    assert!(after["TURKEY"].to_string().contains("A BOH"), "{after}");
    assert!(after["GERMANY"].to_string().contains("A BEL"), "{after}");
}

#[test]
fn an_amendment_goes_on_with_the_orders_that_are_given_for_a_new_decision() {
    for (flags, survives) in [("--then 'A Tyr - Boh'", true), ("--defaults", false)] {
        let after = with_one_retreat().json(&format!("{SUPPORT} {flags}"));
        assert_eq!((&after["stop"], &after["status"]["phase"]), (&json!(null), &json!("F1901M")));
        assert_eq!(after["changes"].to_string().contains("A BOH"), survives, "{after}");
    }
}

#[test]
fn an_amendment_stops_where_a_power_has_a_new_build_or_removal() {
    for (orders, waiting_for) in [
        ("F Kie - Den", json!(["GERMANY"])),
        ("A Ven - Tri; F Tri - Alb", json!(["AUSTRIA", "ITALY"])),
        ("A Par - Pic; A Gas - Spa; A Spa - Por", json!(["FRANCE"])),
        // Portugal in place of Spain gives France the same one build, so the game goes on.
        ("A Spa - Por", json!(null)),
    ] {
        let sandbox = Sandbox::new();
        sandbox.ok("new g.json
             edit g.json 'remove Mar' 'add France: A Spa, A Gas' 'centre France: Bel' 'phase F1901M'
             next g.json --force -e 'A Spa H'
             next g.json -e 'France: Build A Mar'");
        sandbox.run(&format!("amend g.json --phase F1901M -e '{orders}' --write"));
        let status = &sandbox.json("show g.json")["status"];
        if waiting_for.is_null() {
            assert_eq!(status["phase"], "S1902M");
        } else {
            assert_eq!((&status["phase"], &status["missing"]), (&json!("W1901A"), &waiting_for));
        }
    }
}

#[test]
fn an_answer_about_one_property_is_not_given_for_another() {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json --variant monopoly-us --players Ann,Bob
         next g.json --dice 6+5 --dice 1+2 --dice 1+2
         next g.json -e buy");
    sandbox.run("amend g.json --phase 'step 3' --dice 2+4 --write");
    let after = sandbox.json("show g.json");
    assert_eq!(after["status"]["missing"], json!(["Ann"]));
    assert_eq!(after["position"]["players"]["Ann"]["cash"], 1500);
}
