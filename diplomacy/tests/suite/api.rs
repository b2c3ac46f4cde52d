//! What a program that depends on this crate relies on.

use boardjudge_diplomacy::kernel::Turn;
use boardjudge_diplomacy::kernel::record::{Correction, SubmitOptions};
use boardjudge_diplomacy::*;
use serde_json::json;

#[test]
fn values_are_owned_and_can_cross_threads() {
    fn check<T: Send + Sync + Clone + 'static>() {}
    check::<(Variant, Position, Order, Orders, Event, Game, Sheet)>();
    check::<(Report, Ruling, Answer, Setup, Diagnostic, SetupError, VariantError)>();
}

#[test]
fn results_and_diagnostics_go_to_json_by_name_and_back() {
    let answer = Game::classical()
        .play("France: A Par - Bur; A Mar - Mun; Germany: A Mun - Bur")
        .unwrap()
        .answer();
    let value = json!(answer);
    let bounce = json!({"kind": "bounced", "strength": 1, "discounted": 0, "by": {"unit": "MUN", "stance": "rival", "strength": 1}});
    assert_eq!(value["results"][0]["cause"], bounce);
    assert_eq!(value["results"][1]["refusal"], "out_of_reach");
    assert_eq!(value["results"][1]["diagnostic"]["column"], 30);
    assert_eq!(serde_json::from_value::<Answer>(value).unwrap(), answer);
}

#[test]
fn the_map_answers_a_bots_questions() {
    let variant = Variant::classical();
    let map = variant.map();
    let at = |name| map.province(name).unwrap();
    let codes = |provinces: &mut dyn Iterator<Item = Province>| {
        provinces.map(|province| map.code(province)).collect::<Vec<_>>()
    };
    assert_eq!(
        codes(&mut map.homes(variant.power("russian").unwrap())),
        ["MOS", "SEV", "STP", "WAR"]
    );
    assert_eq!(codes(&mut map.neighbours(at("Portugal")).iter().copied()), ["MAO", "SPA"]);
    assert_eq!((map.provinces().len(), map.centres().len()), (75, 34));

    let moves = |unit, to| map.moves_needed(map.parse_unit(unit).unwrap(), at(to));
    assert_eq!(
        [moves("F SPA/NC", "MAR"), moves("F SPA/SC", "MAR"), moves("A LON", "PAR")],
        [Some(3), Some(1), None]
    );
    assert_eq!(map.distance(at("LON"), at("PAR")), Some(3));
}

#[test]
fn undo_goes_back_over_idle_phases_and_makes_the_orders_pending() {
    let mut game = Game::classical();
    game.play("France: A Par - Bur").unwrap();
    game.play("").unwrap();
    assert_eq!(game.phase().code(), "S1902M");
    let france = game.variant().power("France").unwrap();
    game.undo().unwrap();
    assert_eq!((&*game.phase().code(), game.submitted()), ("F1901M", Seats::NONE));
    game.undo().unwrap();
    assert_eq!(game.pending_orders(france).len(), 1);
    assert_eq!(game.undo(), Err(RecordError::NothingToUndo));
    assert_eq!(game.position(), Variant::classical().start());
}

#[test]
fn a_game_refuses_orders_for_another_phase() {
    let mut game = Game::classical();
    assert!(
        game.play("Fall 1901\nFrance: A Par - Bur")
            .unwrap_err()
            .to_string()
            .contains("the game is in Spring 1901")
    );
    assert!(game.play("Units: France: A Par").is_err());
    assert!(game.is_empty());
}

#[test]
fn an_amendment_carries_over_a_retreat_that_comes_or_goes() {
    let mut game = Game::classical();
    for orders in ["mun-bur", "par-bur; mar s par-bur", "Germany: bur-ruh", "kie-den"] {
        game.play(orders).unwrap();
    }
    let withdrawals = [Correction::Withdrawal(None, "Par"), Correction::Withdrawal(None, "Mar")];
    let without = game.amend(Some("F1901M"), &withdrawals, []).unwrap();
    assert_eq!(
        without.notes,
        ["There is no longer any F1901R, so what was given for it is dropped."]
    );
    assert_eq!((without.stop, without.record.state().phase()), (None, game.phase()));

    let attack = Correction::Orders("par-bur; mar s par-bur", SubmitOptions::default());
    let with = without.record.amend(Some("F1901M"), &[attack], []).unwrap();
    assert_eq!(with.stop, Some((2, RecordError::NeverPlayed("F1901R".into()))));
    assert_eq!(with.record.turn(), Turn::Seats(game.variant().power("Germany").unwrap().into()));
    assert_eq!(with.record.state().phase().code(), "F1901R");
}
