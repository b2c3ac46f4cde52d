//! Replaying saved games.

use boardjudge_diplomacy::Variant;
use boardjudge_diplomacy::formats::{Replay, ReplayError, SavedGame};
use serde_json::{Value, json};

fn phase(name: &str, units: Value, orders: Value) -> Value {
    json!({"name": name, "state": {"units": units, "centers": {}}, "orders": orders})
}

fn replay(phases: &[Value]) -> Result<Replay, ReplayError> {
    SavedGame::from_json(&json!({"phases": phases}).to_string())
        .unwrap()
        .replay(&Variant::classical())
}

fn mismatches(phases: &[Value]) -> String {
    replay(phases).unwrap().mismatches.iter().map(ToString::to_string).collect()
}

#[test]
fn after_a_mismatch_the_game_goes_on_from_the_record() {
    let phases = [
        phase(
            "S1901M",
            json!({"FRANCE": ["A PAR"]}),
            json!({"FRANCE": ["A PAR - BUR"], "ITALY": null}),
        ),
        phase("F1901M", json!({"FRANCE": ["A GAS"]}), json!({"FRANCE": ["A GAS - BUR"]})),
        phase("COMPLETED", json!({"FRANCE": ["A BUR"]}), json!({})),
    ];
    assert_eq!(
        mismatches(&phases),
        "after S1901M:\n  - recorded: FRANCE A GAS\n  + judged:   FRANCE A BUR\n"
    );
    assert_eq!(replay(&phases).unwrap().phases, 2);
}

#[test]
fn a_unit_with_nowhere_to_go_may_be_listed_or_not_but_no_other() {
    let attack = |units: Value| {
        phase("S1901M", units, json!({"FRANCE": ["A SPA - POR", "F MAO S A SPA - POR"]}))
    };
    let start = attack(json!({"FRANCE": ["A SPA", "F MAO"], "ITALY": ["A POR"]}));
    let after = |name, italy: Value| {
        phase(name, json!({"FRANCE": ["A POR", "F MAO"], "ITALY": italy}), json!({}))
    };
    assert_eq!(
        mismatches(&[
            start.clone(),
            after("S1901R", json!(["*A POR"])),
            after("F1901M", json!([]))
        ]),
        ""
    );
    assert_eq!(mismatches(&[start.clone(), after("F1901M", json!([]))]), "");
    assert!(
        mismatches(&[start, after("S1901R", json!(["*A POR", "*A SYR"]))])
            .contains("recorded: ITALY *A SYR")
    );
}

#[test]
fn a_record_that_skips_a_phase_or_changes_an_owner_or_is_impossible_is_reported() {
    let start = phase("S1901M", json!({"FRANCE": ["A PAR"]}), json!({}));
    let mut next = phase("F1901M", json!({"FRANCE": ["A PAR"]}), json!({}));
    next["state"]["centers"] = json!({"FRANCE": ["PAR"]});
    assert!(mismatches(&[start.clone(), next]).contains("recorded: FRANCE owns PAR"));
    assert!(
        mismatches(&[start.clone(), phase("S1902M", json!({"FRANCE": ["A PAR"]}), json!({}))])
            .contains("judged:   phase F1901M")
    );

    let impossible = phase("F1901M", json!({"FRANCE": ["F PAR"]}), json!({}));
    assert!(
        mismatches(&[start.clone(), impossible.clone()]).contains("a fleet cannot stand in Paris")
    );
    assert!(matches!(replay(&[impossible, start]), Err(ReplayError::Start(_))));
}

#[test]
fn godips_text_is_read_with_its_gaps_and_its_own_seasons() {
    let variant = Variant::built_in("Hundred").unwrap();
    let text = "PHASE 1425 Year Movement\nPOSITIONS\n\tFrance: army par\n\tFrance: supply par\nORDERS\n\tpar move orl\n\
                PHASE 1435 Year Movement\nPOSITIONS\n\tFrance: army orl\n\tFrance: supply orl\n\tFrance: supply par\n";
    let replay = SavedGame::from_godip(text, &variant).unwrap().replay(&variant).unwrap();
    assert_eq!((replay.phases, replay.mismatches), (1, vec![]));
    let error = SavedGame::from_godip(&text.replace("move", "dance"), &variant).unwrap_err();
    assert_eq!(
        (error.line(), error.to_string()),
        (6, "\"par dance orl\" is no order in godip's format".to_owned())
    );
}
