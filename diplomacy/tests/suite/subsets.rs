//! Games among some of a variant's powers.

use boardjudge_diplomacy::formats::{SavedGame, to_saved_game};
use boardjudge_diplomacy::kernel::laws;
use boardjudge_diplomacy::kernel::record::Audience;
use boardjudge_diplomacy::{Game, Rulebook, Variant};

fn duel() -> Variant {
    Variant::classical().with_powers(["france", " Austrian"]).unwrap()
}

#[test]
fn the_others_homes_are_empty_unowned_centres_and_the_target_stays() {
    let duel = duel();
    let published = Variant::built_in("France vs Austria").unwrap();
    assert_eq!(duel.setup(duel.start()), published.setup(published.start()));
    assert_eq!((duel.map().centres().len(), duel.centres_to_win()), (34, 18));
    assert_eq!(duel.map().home(duel.map().province("ROM").unwrap()), None);
}

#[test]
fn a_choice_is_made_afresh_from_all_the_powers_and_keeps_the_rulebook() {
    let other = duel().with_rulebook(Rulebook::GODIP).with_powers(["Italy", "France"]).unwrap();
    assert_eq!(other.chosen_powers().unwrap(), ["FRANCE", "ITALY"]);
    assert_eq!(other.rulebook().name(), "godip");
    let whole = other.with_all_powers();
    assert_eq!((whole.players().len(), whole.chosen_powers()), (7, None));
}

#[test]
fn a_bad_choice_is_refused_with_its_cause() {
    let refusal = |variant: &str, names: &[&str]| {
        Variant::built_in(variant).unwrap().with_powers(names).unwrap_err().to_string()
    };
    assert_eq!(
        refusal("Classical", &["France", "Austira"]),
        "Classical has no power called \"Austira\"; did you mean Austria?"
    );
    assert_eq!(refusal("Classical", &["France", "Italy", "French"]), "France is named twice");
    assert_eq!(refusal("Classical", &["France"]), "a game needs at least two powers");
    let sengoku = Variant::built_in("Sengoku").unwrap();
    let neutral = sengoku.powers().find(|&power| !sengoku.players().contains(power)).unwrap();
    assert!(refusal("Sengoku", &[sengoku.power_name(neutral)]).contains("is neutral"));
}

#[test]
fn a_condition_that_names_a_power_that_is_left_out_is_false() {
    let text = r#"(format: 1, name: "X", extends: "Classical", restrictions: [
        (rule: "England stays out", when: All([Power("England"), Into("BUR")])),
        (rule: "Only England enters", when: Into("PIC"), unless: Power("English")),
    ])"#;
    let variant = Variant::from_ron(text).unwrap().with_powers(["France", "Italy"]).unwrap();
    let report = Game::new(&variant).play("France: A Mar - Bur; A Par - Pic").unwrap().to_string();
    assert!(report.contains("Only England enters") && !report.contains("stays out"), "{report}");
}

#[test]
fn every_variant_can_do_without_any_power_and_keeps_its_neutrals() {
    for variant in Variant::built_ins().filter(|variant| variant.players().len() > 2) {
        let names: Vec<_> = variant.players().iter().map(|it| variant.power_name(it)).collect();
        let neutrals = variant.powers().len() - names.len();
        for pair in [&names[..2], &names[1..3], &names[names.len() - 2..]] {
            let subset = variant.clone().with_powers(pair);
            let subset = subset.unwrap_or_else(|error| panic!("{}: {error}", variant.name()));
            assert_eq!(subset.powers().len(), 2 + neutrals, "{}", variant.name());
            assert_eq!(subset.start().winner(), None, "{} among {pair:?}", variant.name());
        }
    }
}

#[test]
fn the_laws_hold_where_rules_name_a_power_that_is_left_out() {
    for name in ["Two Straits", "vdip-USofA", "vdip-DutchRevolt", "vdip-Baron1900", "vdip-Zeus5"] {
        let variant = Variant::built_in(name).unwrap();
        let names: Vec<_> = variant.players().iter().map(|it| variant.power_name(it)).collect();
        for pair in [&names[..2], &names[names.len() - 2..]] {
            laws::check(&variant.clone().with_powers(pair).unwrap(), 1, 12).unwrap();
        }
    }
}

#[test]
fn a_record_is_among_some_powers_only_if_it_begins_as_such_a_game_does() {
    let mut game = Game::new(&duel());
    game.play("France: A Par - Bur").unwrap();
    let mut saved = to_saved_game(&game, Audience::EVERYBODY);
    let powers = |saved: &serde_json::Value| {
        let text = saved.to_string();
        SavedGame::from_json(&text).unwrap().among_its_powers(Variant::classical()).chosen_powers()
    };
    assert_eq!(powers(&saved).unwrap(), ["AUSTRIA", "FRANCE"]);
    saved["phases"][0]["state"]["units"]["FRANCE"] = serde_json::json!(["A PAR"]);
    assert_eq!(powers(&saved), None);
}
