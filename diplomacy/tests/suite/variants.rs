//! Variant files.

use boardjudge_diplomacy::{Game, Variant};

use crate::boards::archipelago;

const TINY: &str = r#"(
    format: 1,
    name: "Tiny",
    first_phase: "F1990M",
    victory: (centres: 2),
    powers: [(name: "Guinea", homes: ["CON"], units: ["A CON"])],
    provinces: [
        (code: "CON", name: "Conakry", terrain: Coastal, centre: true),
        (code: "FRE", name: "Freetown", terrain: Inland, centre: true),
    ],
    borders: (army: {"CON": ["FRE"]}),
)"#;

#[test]
fn built_in_variants_have_their_published_sizes() {
    let size = |name| {
        let variant = Variant::built_in(name).unwrap();
        let (map, start) = (variant.map(), variant.start());
        let coasts: usize = map.provinces().map(|province| map.coasts(province).len()).sum();
        [
            variant.powers().len(),
            map.provinces().len(),
            coasts,
            map.centres().len(),
            start.units().count(),
        ]
    };
    assert_eq!(size("standard"), [7, 75, 6, 34, 22]);
    assert_eq!(size("FRANCE-VS-AUSTRIA"), [2, 75, 6, 34, 6]);
    assert_eq!(size("twentytwenty"), [20, 215, 26, 98, 63]);
    assert!(Variant::built_in("chess").is_none());
}

#[test]
fn a_variant_of_ones_own_can_be_won() {
    let mut game = Game::new(&Variant::from_ron(TINY).unwrap());
    assert!(
        game.play("Conakry to Freetown")
            .unwrap()
            .to_string()
            .contains("Guinea wins, with 2 centres.")
    );
}

#[test]
fn a_fault_in_a_file_is_named_with_its_place() {
    let fault = |from, to| Variant::from_ron(&TINY.replace(from, to)).unwrap_err().to_string();
    assert_eq!(fault(r#"["FRE"]"#, r#"["FRR"]"#), r#"line 11, column 31: "FRR" is no province"#);
    assert!(fault("(army", "(fleet").starts_with(r#"line 11, column 32: "FRE" has a border for"#));
    assert!(
        fault("Freetown", "Con").starts_with(r#"line 9, column 30: "Con" is already the name"#)
    );
    assert!(fault("A CON", "F FRE").starts_with("line 6, column 56: F FRE is impossible"));
    assert!(
        fault("victory", "vicotry")
            .starts_with("line 5, column 5: Unexpected field named `vicotry`")
    );
    assert!(fault("format: 1", "format: 2").contains("this release reads format 1"));
    assert!(
        fault("format: 1", r#"format: 1, extends: "Chess""#).contains("is no built-in variant")
    );
    assert!(
        Variant::from_ron(&archipelago(31, &[])).unwrap_err().to_string().contains("at most 1,024")
    );
}
