//! Other judges' results, checked and opened as games.

use boardjudge_diplomacy::{PostedResults, Variant};

fn judge(text: &str) -> PostedResults {
    PostedResults::judge(&Variant::classical(), text).unwrap()
}

fn differing_lines(text: &str) -> Vec<usize> {
    let results = judge(text);
    assert_eq!(results.faults, [], "{text}");
    results.differences.iter().map(|difference| difference.line).collect()
}

/// One turn in three judges' words. Vienna bounces, and Bulgaria is dislodged.
const TURNS: [&str; 3] = [
    "Movement results for Fall of 1902.  (otter.007)
Austria: Army Vienna -> Galicia.  (*bounce*)
Russia: Army Warsaw -> Galicia.  (*bounce*)
Russia: Army Rumania -> Bulgaria.
Russia: Fleet Black Sea SUPPORT Army Rumania -> Bulgaria.
Turkey: Army Bulgaria SUPPORT Army Constantinople.  (*cut,
dislodged*)
Turkey: Army Constantinople, No Order Processed.

The following units were dislodged:

The Turkish Army in Bulgaria can retreat to Greece or
Serbia.

The next phase of 'otter' will be Retreats for Fall of 1902.",
    "Movement results for Fall of 1902. (Otter 02 FALL)
Austria: A Vienna - Galicia (*Bounce*) what a pity
Russia: A Warsaw - Galicia (*Bounce*)
A Rumania - Bulgaria
F Black Sea Supports A Rumania - Bulgaria
Turkey:
A Bulgaria Supports A Constantinople (*Dislodged*)
A Constantinople, no move received",
    "Results for Fall, 1902 (Movement)
Austria: A vie -> gal Bounced with war (1 against 1).
Russia: A war -> gal Bounced with vie (1 against 1).
Russia: A rum -> bul
Russia: F bla Supports A rum -> bul
Turkey: A bul Supports A con Support cut by move from Rumania. Dislodged from rum (2 against 1).
Turkey: A con Holds
Dislodged Units:
Turkey: Army Bulgaria.  Valid Retreat Options:  gre, ser
Supply Center Ownership:
Turkey: Ankara, Constantinople, Smyrna (3 total).",
];

#[test]
fn a_verdict_that_is_not_ours_is_pointed_at() {
    for turn in TURNS {
        assert_eq!(judge(turn).orders, 6, "{turn}");
        assert_eq!(differing_lines(turn), [0; 0], "{turn}");
        // Without Warsaw's move, Vienna's would have succeeded.
        let without = turn.replace("Warsaw -> Galicia.  (*bounce*)", "Warsaw HOLD.");
        let without = without.replace("Warsaw - Galicia (*Bounce*)", "Warsaw Hold");
        let without = without.replace("war -> gal Bounced with vie (1 against 1).", "war Holds");
        assert_eq!(differing_lines(&without), [2], "{without}");
    }
}

#[test]
fn an_order_history_becomes_a_game() {
    let results = judge(
        "Spring, 1902:
France:
Diplomacy
The fleet at Marseilles move to Spain (South Coast).
Autumn, 1901:
France:
Diplomacy
The army at Burgundy hold. (dislodged)
The army at Spain move to Portugal.
Retreats
The army at Burgundy retreat to Belgium.
Unit-placement
Build fleet at Marseilles.
Do not use build order.
Germany:
Diplomacy
The army at Ruhr move to Burgundy.
The army at Munich support move to Burgundy from Ruhr.
Spring, 1901:
France:
Diplomacy
The army at Paris move to Burgundy.
The army at Marseilles move to Spain.
Germany:
Diplomacy
The army at Munich move to Ruhr.
The army at Berlin move to Munich.",
    );
    assert_eq!((results.orders, results.differences, results.faults), (12, vec![], vec![]));
    let game = results.game;
    assert_eq!(game.phase().code(), "F1902M");
    let units = game.variant().setup(game.position()).units.unwrap();
    assert_eq!(units.get("FRANCE").unwrap(), &["A BEL", "F BRE", "A POR", "F SPA/SC"]);
}

#[test]
fn after_a_difference_the_game_goes_on_from_the_other_judges_board() {
    let results = judge(
        "Spring 1903\nFrance: A Par - Bur\nGermany: A Mun - Bur (*bounce*)
        Fall 1903\nFrance: A Bur - Bel\nGermany: A Mun - Ruh",
    );
    assert_eq!(results.differences.len(), 1);
    assert_eq!(results.game.upheld().count(), 1);
    let units = results.game.variant().setup(results.game.position()).units.unwrap();
    assert_eq!(units.get("FRANCE").unwrap(), &["A BEL"]);
}

#[test]
fn results_with_a_turn_missing_are_refused() {
    let text = "Spring 1901\nFrance: A Par - Bur\nSpring 1902\nFrance: A Bur - Par";
    let error = PostedResults::judge(&Variant::classical(), text).unwrap_err().to_string();
    assert!(error.starts_with("line 3, column 1: the results of Fall 1901 Movement are missing"));
}

#[test]
fn the_retreats_and_owners_in_closing_lists_are_checked() {
    let wrong_retreat = judge(&TURNS[0].replace("Greece or", "Rumania or")).differences;
    let found: Vec<_> =
        wrong_retreat.iter().map(|it| (it.line, &*it.posted, &*it.judged)).collect();
    assert_eq!(found, [(12, "RUM, SER", "GRE, SER")]);
    let fall = "Fall 1901\nItaly: F Ion - Tun\nOwnership of supply centers:\nItaly: Naples, Rome,\nTunis, Venice.";
    assert_eq!(differing_lines(fall), [0; 0]);
    assert_eq!(differing_lines(&fall.replace("Tunis, ", "")), [4]);
}

#[test]
fn retreats_and_adjustments_by_themselves_are_checked_against_the_map() {
    let retreats = "Retreat orders for Fall of 1904.\nFrance: Army Burgundy -> Belgium.\n";
    assert!(!judge(retreats).shows_board);
    assert_eq!(differing_lines(retreats), [0; 0]);
    assert_eq!(differing_lines(&format!("{retreats}England: Fleet North Sea -> Belgium.")), [2, 3]);
    let winter = "Adjustment orders for Winter of 1904.
        Italy: Removes the army in Apulia.\nGermany: Builds a fleet in ";
    assert_eq!(differing_lines(&format!("{winter}Kiel.")), [0; 0]);
    assert_eq!(judge(&format!("{winter}Munich.")).differences[0].line, 3);
}
