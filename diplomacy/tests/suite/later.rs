//! Retreats, builds and removals that are sent with the moves.

use boardjudge_diplomacy::{Game, Sheet, Variant};

/// Germany loses Denmark, and with it a unit unless its fleet is disbanded. England gains a build.
const BOARD: &str = "F1902M
    Units: England: F Nth, F Ska, A Kie; Germany: F Den, A Mun, A Ber
    Centres: England: Lon, Edi, Lvp; Germany: Den, Mun, Ber";
const ATTACK: &str = "F Nth - Den, F Ska S F Nth - Den";

fn game_with(england: &str, germany: &str) -> Game {
    let variant = Variant::classical();
    let start = Sheet::read(&variant, BOARD).unwrap().position().clone();
    let mut game = Game::starting_from(&variant, start);
    submit(&mut game, "England", &format!("{ATTACK}\n{england}"));
    submit(&mut game, "Germany", germany);
    game
}

#[track_caller]
fn submit(game: &mut Game, power: &str, text: &str) {
    let power = game.variant().power(power).unwrap();
    assert_eq!(game.submit(power, text).unwrap().faults, [], "{text}");
}

fn pending(game: &Game, power: &str) -> Vec<String> {
    let orders = game.pending_orders(game.variant().power(power).unwrap());
    orders.into_iter().map(|order| game.variant().map().write_order(order)).collect()
}

#[test]
fn the_first_legal_retreat_is_the_powers_submission() {
    for text in [
        "F Den H\nRetreats:\nF Den - Kie, or Hel, else OTB",
        "F Den H\nF Den - Kie, or Hel, else OTB",
        "F Den H\nRetreats: F Den - Kie, Nth, Hel, Bal",
        "F Den H\n\nFall 1902 retreats\nF Den - Kie,\nor Hel",
        "F Den H. If dislodged, retreat to Kiel or Helgoland Bight.",
        "F Den H (if dislodged retreat to Kie, else Hel)",
        "F Den H\nIf F Den is dislodged, it retreats to Kie, then Hel; otherwise disband",
        "F Den H\nIf dislodged: F Den - Hel\nA Mun H",
        "F Den H\nRetreats:\nF Den - Kie, Hel, OTB",
        "F Den H\nif den gets kicked out retreat it to hel",
        "F Den H\nRetreats for F Den:\n1. Kiel\n2. Helgoland Bight\n3. off the board",
        "F Den H\nF Den R Bal\nCorrection: F Den R Hel",
    ] {
        let mut game = game_with("", text);
        assert_eq!(pending(&game, "Germany")[0], "F DEN H", "{text}");
        let report = game.judge().unwrap().to_string();
        assert!(!report.contains("OTB") && !report.contains("R HEL"), "{report}");
        assert_eq!(pending(&game, "Germany"), ["F DEN R HEL"], "{text}");
        assert!(game.missing().is_empty());
    }
}

#[test]
fn builds_and_removals_are_used_as_far_as_they_are_due() {
    for (england, germany) in [
        ("Builds:\nF Lon\nA Lvp\nF Edi", "Removals: A Ber, A Mun"),
        ("Build F Lon, A Lvp, F Edi", "Remove A Sil, else A Ber"),
        ("If I get a build: F Lon, A Lvp", "Winter 1902\nRemove Berlin if necessary"),
    ] {
        let mut game = game_with(england, &format!("F Den R Hel\n{germany}"));
        game.judge().unwrap();
        game = Game::from_json(&game.to_json()).unwrap();
        game.judge().unwrap();
        assert_eq!(pending(&game, "England"), ["F LON B", "A LVP B"], "{england}");
        assert_eq!(pending(&game, "Germany"), ["A BER D"], "{germany}");
    }
}

#[test]
fn the_moves_may_go_on_below_a_list() {
    for list in ["Retreats: F Den - Hel", "Builds:\nF Kie\n", "Remove A Ber first, then A Mun"] {
        let game = game_with("", &format!("F Den H\n{list}\nA Mun - Ruh"));
        assert_eq!(pending(&game, "Germany"), ["F DEN H", "A MUN - RUH"], "{list}");
    }
    let game = game_with("", "Retreats: F Den - Hel\nA Mun - Ruh");
    assert!(pending(&game, "Germany").is_empty());
}

#[test]
fn they_can_be_replaced_until_their_phase_is_judged() {
    let mut game = game_with("", "F Den R Hel");
    submit(&mut game, "Germany", "Retreats: F Den - Bal");
    game.judge().unwrap();
    assert_eq!(pending(&game, "Germany"), ["F DEN R BAL"]);
    submit(&mut game, "Germany", "F Den - Kie, or Swe, else OTB");
    assert_eq!(pending(&game, "Germany"), ["F DEN R SWE"]);
    let report = game.judge().unwrap();
    assert_eq!(report.rulings()[0].text.as_deref(), Some("F DEN R SWE"));
}

#[test]
fn a_choice_that_could_never_be_legal_is_refused_at_once_and_costs_no_other() {
    let mut game = game_with("", "");
    let germany = game.variant().power("Germany").unwrap();
    let text = "Retreats: F Den - Par, or Hel\n\nRetreats: F Nth - Hol\n\nBuilds: F Mun";
    let faults = game.submit(germany, text).unwrap().faults;
    let messages: Vec<_> = faults.iter().map(|fault| &*fault.diagnostic.message).collect();
    let expected =
        ["F DEN does not border \"Par\"", "that unit is English", "a fleet cannot stand in Munich"];
    assert_eq!(messages, expected);
    game.judge().unwrap();
    assert_eq!(pending(&game, "Germany"), ["F DEN R HEL"]);
}
