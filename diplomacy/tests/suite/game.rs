//! [`Game`], and the files that it opens and saves.

use std::fs;

use boardjudge_diplomacy::kernel::record::{Audience, game_of};
use boardjudge_diplomacy::*;
use serde_json::{Value, json};

use crate::outcomes;

fn power(game: &Game, name: &str) -> Power {
    game.variant().power(name).unwrap()
}

#[test]
fn text_and_typed_orders_are_judged_together_with_pending_ones() {
    let mut by_text = Game::classical();
    let france = power(&by_text, "France");
    let germany = power(&by_text, "Germany");
    by_text.submit(germany, "A Mun - Bur").unwrap();
    by_text.submit(france, "A Par - Pic").unwrap();
    let mut by_type = by_text.clone();

    let report = by_text.play("France: A Par - Bur").unwrap();
    assert_eq!(outcomes(&report)[..2], ["A MUN - BUR: fails", "A PAR - BUR: fails"]);
    assert_eq!((report.before(), report.after()), (by_text.state_at(0), by_text.position()));

    let order = by_type.variant().map().parse_order("A PAR - BUR").unwrap();
    let typed_report = by_type.play_orders(&Orders::from_iter([(france, order)])).unwrap();
    assert_eq!(outcomes(&typed_report), outcomes(&report));
    assert_eq!(by_type.position(), by_text.position());
}

#[test]
fn a_game_reports_a_sheet_as_the_sheet_by_itself_does() {
    for text in [
        "France: A Par - Bur; A Par - Pic; A Mar - Mun; Good luck! \n Germany: A Mun - Bur",
        "France: A Mun - Ruh; A Bre - Lon \n Germnay: F Kie - Den",
        "par-bur; mun-bur; mar s par-bur; bur-pic; disband F Bre",
    ] {
        let expected = Sheet::read(&Variant::classical(), text).unwrap().judge();
        let report = Game::classical().play(text).unwrap();
        assert_eq!(report.answer(), expected.answer(), "{text}");
    }
}

#[test]
fn a_saved_game_goes_on_with_its_pending_orders_and_can_be_undone() {
    let mut game = Game::classical();
    game.play("France: A Par - Bur").unwrap();
    let france = power(&game, "France");
    game.submit(france, "A Bur - Bel").unwrap();

    let mut loaded = Game::from_json(&game.to_json()).unwrap();
    let report = loaded.judge().unwrap();
    assert_eq!(outcomes(&report)[0], "A BUR - BEL: succeeds");
    assert_eq!(loaded.phase().code(), "W1901A");

    loaded.undo().unwrap();
    assert_eq!(loaded.position(), game.position());
    assert_eq!(loaded.judge().unwrap().to_string(), report.to_string());
}

#[test]
fn a_game_that_is_won_takes_no_more_orders() {
    let mut game = Game::classical();
    let centres = "Bel, Hol, Den, Nwy, Swe, Spa, Por, Tun, Gre, Ser, Bul, Rum, Lon, Edi";
    let changes =
        ["clear units", "add France: A Bur", &format!("centre France: {centres}"), "phase F1901M"];
    game.edit(&changes).unwrap();
    game.play("France: A Bur - Mun").unwrap();
    assert_eq!(game.winner(), Some(power(&game, "France")));

    let over = RecordError::GameOver { verdict: "FRANCE has won".into() };
    assert!(game.play("France: build A Par").unwrap_err().to_string().contains(&over.to_string()));
    assert_eq!(game.play_orders(&Orders::new()).unwrap_err(), over);
    assert_eq!(game.judge().unwrap_err(), over);

    game.undo().unwrap();
    assert_eq!(game.winner(), None);
}

#[test]
fn a_public_report_shows_an_illegal_order_only_if_it_left_its_unit_without_one() {
    let mut game = Game::classical();
    let france = power(&game, "France");
    game.submit(france, "A Bre - Lon; A Par - Bur; A Par - Mos; we attack Italy next").unwrap();
    let report = game.judge().unwrap();

    let reopened = Game::from_json(&game.to_json()).unwrap();
    let public_copy = Game::from_json(&game.view(Audience::EVERYBODY).to_json()).unwrap();
    let texts = [report.to_string(), reopened.report(0..1), public_copy.report(0..1)];
    for text in &texts {
        assert!(text.contains("A Bre - Lon") && text.contains("illegal"), "{text}");
        assert!(!text.contains("Par - Mos") && !text.contains("attack Italy"), "{text}");
        assert_eq!(*text, texts[0]);
    }
}

#[test]
fn a_text_for_another_phase_and_an_unknown_subject_have_errors_of_their_own() {
    let mut game = Game::classical();
    let france = power(&game, "France");
    assert!(matches!(game.submit(france, "Fall 1901\nA Par H"), Err(RecordError::Sheet(_))));
    game.judge().unwrap();
    assert!(matches!(game.explain(None, Some("Atlantis")), Err(RecordError::NoSuchSubject(_))));
}

#[test]
fn a_withdrawal_does_not_let_in_an_order_that_was_one_too_many() {
    let mut game = Game::classical();
    let france = power(&game, "France");
    assert_eq!(game.submit(france, "A Par - Bur; A Par - Pic").unwrap().faults.len(), 1);
    game.withdraw(Some(france), "A Par - Bur").unwrap();
    assert_eq!(game.pending(france), None);

    game.edit(&["remove Par, Mar", "centre England: Bre", "phase W1901A"]).unwrap();
    assert_eq!(game.submit(france, "build A Par; build A Mar").unwrap().faults.len(), 1);
    game.withdraw(Some(france), "Par").unwrap();
    assert_eq!(game.pending(france), None);
}

#[test]
fn a_withdrawal_takes_only_one_powers_orders() {
    let mut game = Game::classical();
    let [france, russia] = ["France", "Russia"].map(|name| power(&game, name));
    game.edit(&["remove Par, Mos", "phase W1901A"]).unwrap();
    for seat in [france, russia] {
        game.submit(seat, "waive").unwrap();
    }
    assert_eq!(game.withdraw(None, "waive"), Err(RecordError::SeveralOwners("waive".into())));
    assert!(game.withdraw(Some(france), "Russia: waive").is_err());
    assert_eq!(game.withdraw(None, "Russia: waive"), Ok(russia.into()));
    assert_eq!(game.submitted(), france.into());
    assert_eq!(game.withdraw(None, "waive"), Ok(france.into()));
}

#[test]
fn files_of_format_1_open_whole_and_are_saved_again_unchanged() {
    let json = |text: &str| text.parse::<Value>().unwrap();
    let mut count = 0;
    for folder in ["", "tournament-hundred", "tournament-island"] {
        for entry in fs::read_dir(format!("../testdata/format-1/{folder}")).unwrap() {
            let path = entry.unwrap().path();
            let text = fs::read_to_string(&path).unwrap_or_default();
            if game_of(&text).is_ok_and(|game| game == "diplomacy") {
                let game = Game::from_json(&text).unwrap();
                let has_other_rulings = path.ends_with("diplomacy-upheld.json");
                assert_eq!(game.upheld().count() > 0, has_other_rulings, "{path:?}");
                if path.ends_with("diplomacy.json") {
                    // Its messages stand on a longer line than any release writes.
                    assert_eq!(json(&game.to_json()), json(&text));
                } else if path.ends_with("diplomacy-controls.json") {
                    // Names lose their control characters, except in what has been played.
                    let mut expected = json(&text);
                    let orders = expected["pending"].as_object().unwrap().values().next();
                    expected["pending"] = json!({ "NORTH": orders });
                    expected["variant"] = json!("Ridge");
                    assert_eq!(json(&game.to_json()), expected);
                } else {
                    assert!(game.to_json() == text, "{path:?} is saved differently");
                }
                count += 1;
            }
        }
    }
    assert_eq!(count, 9);
}
