//! Variant files.

use std::{fs, io};

use boardjudge_diplomacy::formats::import_map;
use boardjudge_diplomacy::kernel::laws;
use boardjudge_diplomacy::{Game, Rulebook, Sheet, Variant, VariantError};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::boards::archipelago;
use crate::{outcomes, puzzle, seeded};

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
        let map = variant.map();
        let start = variant.start();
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
    let report = game.play("Conakry to Freetown").unwrap();
    assert!(report.to_string().contains("Guinea wins, with 2 centres."));
}

fn no_files(_: &str) -> io::Result<String> {
    Err(io::ErrorKind::NotFound.into())
}

#[test]
fn every_built_in_file_passes_the_check() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../variants/diplomacy");
    for entry in fs::read_dir(folder).unwrap() {
        let text = fs::read_to_string(entry.unwrap().path()).unwrap();
        let variant = Variant::check_ron(&text, no_files).unwrap();
        assert_eq!(Variant::built_in(variant.name()).unwrap().start(), variant.start());
    }
}

#[test]
fn all_the_faults_of_a_file_are_reported_together() {
    let text = r#"(
    format: 1, name: "Faulty", first_phase: "S1901M", victory: (centres: 9),
    powers: [(name: "Red", homes: ["HIL", "BAY"], units: ["F HIL", "A Hil"]), (name: "red!")],
    provinces: [
        (code: "HIL", name: "Hill", terrain: Inland, centre: true),
        (code: "BAY", name: "Hill", terrain: Sea),
        (code: "FAR", terrain: Inland, centre: true),
    ],
    borders: (both: {"HIL": ["BAY"]}, army: {"HIL": ["HIL", "FAE"]}),
    restrictions: [(rule: "No", when: All([Power("Rod"), In("Nowhere")]))],
)"#;
    insta::assert_snapshot!(Variant::check_ron(text, no_files).unwrap_err());
}

#[test]
fn a_file_that_cannot_be_read_at_all_is_refused_with_its_place() {
    let fault = |from, to| Variant::from_ron(&TINY.replace(from, to)).unwrap_err().to_string();
    assert!(
        fault("victory", "vicotry")
            .starts_with("line 5, column 5: Unexpected field named `vicotry`")
    );
    assert!(fault("format: 1", "format: 2").contains("this release reads format 1"));
    assert!(
        fault("format: 1", r#"format: 1, extends: "Chess""#).contains("is no built-in variant")
    );
    assert!(
        fault("format: 1", "format: 1, calendar: [(season: Fall, years_after: 0)]")
            .contains("time does not go forward")
    );
    assert!(
        Variant::from_ron(&archipelago(31, &[])).unwrap_err().to_string().contains("at most 1,024")
    );
}

#[test]
fn files_extend_each_other_but_not_in_a_circle_or_without_end() {
    let extending = |base: &str| format!("(format: 1, name: \"X\", extends: {base:?})");
    let chain = |last: usize| {
        move |name: &str| {
            Ok(if name.len() < last { extending(&format!("{name}x")) } else { TINY.to_owned() })
        }
    };
    let deepest = Variant::from_ron_with(&extending("x"), chain(16)).unwrap();
    assert_eq!(deepest.map().provinces().len(), 2);
    let too_deep = Variant::from_ron_with(&extending("x"), chain(17)).unwrap_err();
    assert!(too_deep.to_string().contains("16 deep"));
    let circle = Variant::from_ron_with(&extending("a"), |name| {
        Ok(extending(if name == "a" { "b" } else { "a" }))
    });
    assert!(
        circle.unwrap_err().to_string().starts_with("b, line 1, column 34: \"a\" extends itself")
    );
}

#[test]
fn a_variant_can_add_change_and_remove() {
    let text = r#"(
        format: 1, name: "Changed", extends: "Classical",
        remove: (powers: ["Italy"], provinces: ["PAR"], borders: {"GAS": ["SPA"]}),
        provinces: [
            (code: "SWI", name: "Schwyz–Zürich", aliases: ["Швейцария"], terrain: Inland),
            (code: "BUR", centre: true),
        ],
        borders: (army: {"SWI": ["MAR", "MUN"]}),
    )"#;
    let variant = Variant::from_ron(&text.replace('\n', "\r\n")).unwrap();
    assert_eq!(variant.powers().len(), 6);
    assert_eq!(variant.map().centres().len(), 34);
    assert_eq!(variant.start().units().count(), 18);
    let report = Game::new(&variant).play("A Mar - швейцария; A Mun - schwyz-zürich").unwrap();
    assert_eq!(outcomes(&report)[..2], ["A MAR - SWI: fails", "A MUN - SWI: fails"]);
    assert_eq!(outcomes(&puzzle(&variant, "France: F Gas - Spa"))[0], "F Gas - Spa: illegal");
}

#[test]
fn each_restriction_forbids_what_it_says_and_no_more() {
    let variant = Variant::built_in("Two Straits").unwrap();
    let reason = |sheet: &str| puzzle(&variant, sheet).rulings()[0].reason.clone();
    for (forbidden, rule, allowed) in [
        (
            "East: F ESE - NAR",
            "owns or holds the Gate",
            "Centres: East: GAT\nOrders: East: F ESE - NAR",
        ),
        (
            "East: F ESE - NAR; West: A GAT H",
            "owns or holds the Gate",
            "East: F ESE - NAR; A GAT H",
        ),
        ("East: F ESE S F WSE; F WSE H", "through the canal", "East: F ESE S F NAR; F NAR H"),
        ("East: F NAR - ICE", "frozen in spring", "F1M\nEast: F NAR - ICE"),
        ("East: A DAW - GAT; F ESE H", "first year", "S2M\nEast: A DAW - GAT; F ESE H"),
        ("S1R\nEast: A EMB - PAS", "retreats inland", "S1M\nEast: A EMB - PAS"),
        (
            "W1A\nUnits: West: F NAR\nCentres: East: GAT\nOrders: East: A GAT B",
            "stops all building",
            "W1A\nCentres: East: GAT\nOrders: East: A GAT B",
        ),
        (
            "S20M\nEast: F ESE S A DAW; A DAW H",
            "From year 20",
            "S20M\nWest: F ESE S A DAW; A DAW H",
        ),
        ("East: A LOC S A GAT; A GAT H", "Only a fleet", "East: F ESE S A GAT; A GAT H"),
    ] {
        assert!(reason(forbidden).contains(rule), "{forbidden}: {}", reason(forbidden));
        assert!(
            puzzle(&variant, allowed).rulings()[0].order.is_some(),
            "{allowed}: {}",
            reason(allowed)
        );
    }
}

#[test]
fn a_permission_must_be_ordered_but_need_not_succeed() {
    let variant = Variant::built_in("Two Straits").unwrap();
    let passage =
        |others| outcomes(&puzzle(&variant, &format!("East: F ESE - WSE\n{others}"))).remove(0);
    assert_eq!(passage("West: A LOC H"), "F ESE - WSE: invalid");
    assert_eq!(passage("West: F LOC S F ESE - WSE"), "F ESE - WSE: succeeds");
    assert_eq!(
        passage("West: F LOC S F ESE - WSE\nEast: A EMB - LOC; A PAS S A EMB - LOC"),
        "F ESE - WSE: succeeds"
    );
    // With no path it keeps nobody out.
    assert_eq!(
        outcomes(&puzzle(&variant, "West: F DUS - WSE\nEast: F ESE - WSE"))[0],
        "F DUS - WSE: succeeds"
    );
}

#[test]
fn neutral_units_take_no_orders_and_a_calendar_may_have_three_turns() {
    let sengoku = Variant::built_in("Sengoku").unwrap();
    let neutral = sengoku.power("Neutral").unwrap();
    let hold = sengoku.map().write_unit(sengoku.start().units_of(neutral).next().unwrap()) + " H";
    assert!(sengoku.read_order(sengoku.start(), neutral, &hold).is_err());
    assert!(!sengoku.start().powers_to_order().contains(neutral));

    let text = r#"(format: 1, name: "X", extends: "Classical", calendar: [
        (season: Spring, years_after: 0), (season: Summer, years_after: 0), (season: Fall, years_after: 2),
    ])"#;
    let mut game = Game::new(&Variant::from_ron(text).unwrap());
    for next in ["U1901M", "F1901M", "S1903M"] {
        assert_eq!(game.play("").unwrap().after().phase().code(), next);
    }
}

#[test]
fn a_map_file_is_imported_with_what_it_includes() {
    let read = |name: &str| {
        Ok(String::from(match name {
            "base.map" => {
                "Open Sea = sea ocean\nCape = cap\nWATER SEA ABUTS CAP/NC TOW\nCOAST CAP/NC ABUTS SEA\n\
                 COAST CAP/SC ABUTS TOW\nCOAST cap ABUTS TOW\nCOAST TOW ABUTS SEA CAP/SC ALP\n\
                 SHUT ALP ABUTS TOW\nRED (REDDISH:R) TOW\nA TOW\nBLUE CAP"
            }
            "game.map" => {
                "MAP base\nBEGIN SPRING 5 MOVEMENT\nUNPLAYED BLUE\nUNOWNED CAP\nRED\nF TOW"
            }
            "rule.map" => "# Needs more than we have\nRULE FICTIONAL_OK",
            "stray.map" => "MAP base\nLAND HIL ABUTS TWO",
            "dropped.map" => "MAP base\nDROP ALP",
            _ => "LNAD ABC ABUTS DEF",
        }))
    };
    let imported = import_map("Game", "game.map", read).unwrap();
    Variant::from_ron(&imported).unwrap();
    insta::assert_snapshot!(imported);

    let error = |file| import_map("X", file, read).unwrap_err().to_string();
    assert_eq!(error("rule.map"), "rule.map, line 2: it needs the rule FICTIONAL_OK");
    assert_eq!(
        error("stray.map"),
        "stray.map, line 2: it borders \"TWO\", which has no line of its own"
    );
    assert!(error("typo.map").contains("\"LNAD\" is no terrain"));
    assert_eq!(import_map("X", "dropped.map", read), import_map("X", "base.map", read));
}

/// The variant that these lines make after a small map, whose file has an extension of its own.
fn import_after_a_small_map(lines: &str) -> Result<Variant, String> {
    let read = |name: &str| match name {
        "game.map" => Ok(format!("USE small.geography\n{}", lines.replace("; ", "\n"))),
        "small.geography" => Ok(String::from(
            "WATER SEA ABUTS CAP/NC CAP/SC TOW\nCOAST CAP/NC ABUTS SEA\nCOAST CAP/SC ABUTS SEA TOW\n\
             COAST cap ABUTS TOW\nCOAST TOW ABUTS SEA CAP/SC HIL\nLAND HIL ABUTS TOW\n\
             RED HIL\nA HIL\nBLUE CAP\nF CAP/SC\nUNOWNED TOW",
        )),
        _ => Err(std::io::Error::other("no such file")),
    };
    let ron = import_map("Game", "game.map", read).map_err(|error| error.to_string())?;
    Ok(Variant::from_ron(&ron).unwrap_or_else(|error| panic!("{error}\n{ron}")))
}

#[test]
fn an_import_passes_over_what_does_not_bear_on_judging_and_refuses_the_rest() {
    import_after_a_small_map("RULE FTF_PRESS NO_DRAW !HOLD_WIN; NOTIFY gm=a@b.example; NO_DRAW")
        .map(|variant| assert_eq!(variant.powers().len(), 2))
        .unwrap();
    for (lines, cause) in [
        ("RULE HOLD_WIN", "it needs the rule HOLD_WIN"),
        ("FLOW SPRING:MOVEMENT", "it needs another sequence of phases (FLOW)"),
        ("RED +TOW", "it needs a factory, partisan or hidden site (+TOW)"),
        ("UNPLAYED GREEN", "no power is called \"GREEN\""),
        ("LAND HIL TOW", "expected ABUTS, and found \"TOW\""),
        ("USE small.politics", "cannot include small.politics: no such file"),
    ] {
        assert_eq!(
            import_after_a_small_map(lines).unwrap_err(),
            format!("game.map, line 2: {cause}")
        );
    }
}

#[test]
fn an_imported_victory_count_may_change_by_year() {
    let variant = import_after_a_small_map("VICTORY 3 3 2").unwrap();
    let mut game = Game::new(&variant);
    game.play("Red: A HIL - TOW").unwrap();
    while game.winner().is_none() {
        assert!(game.phase().year() <= 1903);
        game.play("").unwrap();
    }
    assert_eq!((game.winner(), game.phase().year()), (variant.power("Red"), 1903));
}

#[test]
fn an_import_keeps_fog_a_lone_coast_and_a_shore_without_fleets() {
    assert!(import_after_a_small_map("RULE BLIND").unwrap().has_fog());
    let variant = import_after_a_small_map("DROP CAP/NC").unwrap();
    assert!(variant.start().units().any(|(_, unit)| variant.map().write_unit(unit) == "F CAP"));

    let variant = import_after_a_small_map("COAST tow").unwrap();
    let report = Game::new(&variant).play("Blue: F CAP/SC - TOW").unwrap().to_string();
    assert!(report.contains("No fleet may enter TOW"), "{report}");
}

#[test]
fn the_examples_in_the_manual_pass_the_check() {
    let examples: Vec<_> = include_str!("../../../docs/variants.md")
        .split("```ron")
        .skip(1)
        .filter_map(|rest| rest.split("```").next())
        .collect();
    assert!(examples.len() >= 3);
    for example in &examples {
        Variant::check_ron(example, |_| Ok(examples[0].to_owned())).unwrap();
    }
    let mut game = Game::new(&Variant::from_ron(examples[0]).unwrap());
    game.play("North: A Hil - Mar; South: A Val - Mar").unwrap();
    assert!(game.play("North: A Hil - Mar").unwrap().to_string().contains("North wins"));
}

#[test]
fn what_neutral_units_do_in_idle_phases_is_told_apart_from_the_rulings() {
    let text = r#"(format: 1, name: "X", extends: "Classical",
        powers: [(name: "Swiss", neutral: true, rebuilds: true, owns: ["BEL", "SPA"], units: ["A BEL"])])"#;
    let sheet = "F1901M\nUnits: France: A Pic, A Bur; Swiss: A Bel\n\
                 Centres: France: Hol; Swiss: Bel, Spa\nOrders: France: A Pic - Bel; A Bur S A Pic - Bel";
    let report = Sheet::read(&Variant::from_ron(text).unwrap(), sheet).unwrap().judge();
    assert_eq!(
        outcomes(&report),
        ["A PIC - BEL: succeeds", "A BUR S A PIC - BEL: given", "A BEL H: dislodged"]
    );
    assert!(
        report.to_string().contains("For Swiss, A BEL D follows.\n  For Swiss, A SPA B follows."),
        "{report}"
    );
    assert_eq!(report.after().phase().code(), "S1902M");
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn whatever_a_garbled_file_loads_as_can_be_played(edits in vec(any::<[Index; 2]>(), 1..5), seed: u64) {
        check_garbled_file(&edits, seed);
    }
}

/// Each edit replaces one of the file's words with another of its words of the same kind.
fn check_garbled_file(edits: &[[Index; 2]], seed: u64) {
    let more_fields = r#"one_way: (fleet: {"ICE": ["DAW"], "DUS": ["NAR"]}), opening_builds: true"#;
    let text = include_str!("../../../variants/diplomacy/two-straits.ron")
        .replace("Coastal, centre: true, at: (300, 280)", "Port, centre: true")
        .replace("name: \"West\",", "name: \"West\", neutral: false, rebuilds: false,")
        .replace("restrictions:", &format!("{more_fields}, restrictions:"));
    let mut words: Vec<_> = text.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
    let kind = |word: &str| {
        let is_name = word.starts_with(char::is_uppercase);
        let is_number = word.starts_with(char::is_numeric);
        (word.chars().last(), is_name, is_number, word.len() == 4)
    };
    for [at, other] in edits {
        let places: Vec<_> = (0..words.len()).filter(|&at| words[at].len() > 1).collect();
        let at = *at.get(&places);
        let alike: Vec<_> =
            words.iter().copied().filter(|word| kind(word) == kind(words[at])).collect();
        words[at] = *other.get(&alike);
    }
    match Variant::check_ron(&words.concat(), no_files) {
        Ok(variant) => assert_eq!(laws::check(&variant, seed, 20), Ok(())),
        Err(error) => assert!(error.faults().len() > 0),
    }
}

#[test]
fn a_fleet_in_a_port_convoys_only_over_borders_that_a_fleet_can_cross() {
    let text = r#"(format: 1, name: "X", extends: "Classical", provinces: [(code: "KIE", terrain: Port)])"#;
    let variant = Variant::from_ron(text).unwrap();
    let convoy = |to| {
        let sheet = format!("Germany: A Den - {to}; F Kie C A Den - {to}");
        outcomes(&puzzle(&variant, &sheet)).remove(0)
    };
    assert_eq!(convoy("Ber"), "A DEN - BER VIA: succeeds");
    assert_eq!(convoy("Mun"), "A Den - Mun: illegal");
}

fn extending_classical(changes: &str) -> Result<Variant, VariantError> {
    Variant::check_ron(
        &format!("(format: 1, name: \"X\", extends: \"Classical\", {changes})"),
        no_files,
    )
}

#[test]
fn no_rule_sends_a_unit_where_it_could_not_be_ordered() {
    let restricted = |when| {
        extending_classical(&format!("restrictions: [(rule: \"No\", when: {when})]")).unwrap()
    };
    for rulebook in [Rulebook::GODIP, Rulebook::EDITION_1971] {
        let closed = restricted("Crossing(\"NWY\", \"SWE\")").with_rulebook(rulebook);
        assert_eq!(
            outcomes(&puzzle(&closed, "England: A Nwy - Swe via convoy; F Ska H"))[0],
            "A NWY - SWE VIA: invalid"
        );
    }
    let swap = "England: A Nwy - Swe; F Ska C A Nwy - Swe; Russia: A Swe - Nwy";
    assert_eq!(
        outcomes(&puzzle(&restricted("All([ByConvoy, Order(Move)])"), swap))[0],
        "A NWY - SWE: fails"
    );

    let only_fleets = r#"first_phase: "W1900A", opening_builds: true, powers: [(name: "France", units: [])],
        restrictions: [(rule: "No armies", when: All([Order(Build), Unit(Army)]))]"#;
    let report =
        Game::new(&extending_classical(only_fleets).unwrap()).play("France: Build A Bre").unwrap();
    assert_eq!(outcomes(&report), ["Build A Bre: illegal"]);
    assert!(report.rulings()[0].reason.ends_with("such as F BRE B or WAIVE."), "{report}");
}

#[test]
fn a_change_that_cannot_do_what_it_says_is_a_fault() {
    for (changes, fault) in [
        (r#"one_way: (army: {"PAR": ["BUR"]})"#, "already there both ways"),
        (r#"provinces: [(code: "BEL", name: "A"), (code: "BEL", name: "B")]"#, "already the name"),
        (r#"restrictions: [(rule: "R", when: Into("SPA/NC"))]"#, "whole provinces"),
        (
            r#"restrictions: [(rule: "R", when: Not(Crossing("PAR", "MOS")))]"#,
            "Paris does not border Moscow",
        ),
        (
            r#"restrictions: [(rule: "R", when: In("BUR"), needs: (Convoy, "PAR"))]"#,
            "no unit in Paris can convoy",
        ),
        ("calendar: [(season: Summer, years_after: 1)]", "a season that its calendar lacks"),
        ("opening_builds: true", "does not begin in a winter"),
    ] {
        let error = extending_classical(changes).unwrap_err();
        assert!(error.to_string().contains(fault), "{error}");
        assert!(error.faults().all(|(file, _)| file.is_none()), "{error}");
    }
}

#[test]
fn a_name_is_the_same_however_its_accents_are_written() {
    let names = r#"provinces: [
        (code: "MUN", name: "München"),
        (code: "PIC", name: "दिल्ली"),
        (code: "GAS", name: "ปู่"),
        (code: "SPA", name: "ปู"),
    ]"#;
    let variant = extending_classical(names).unwrap();
    for (text, order) in [
        ("Mu\u{308}nchen - Bur", "A MUN - BUR"),
        ("MUNCHEN - Bur", "A MUN - BUR"),
        ("Par - दिल्ली", "A PAR - PIC"),
        ("Mar - ปู่", "A MAR - GAS"),
    ] {
        assert_eq!(
            Game::new(&variant).play(text).unwrap().rulings()[0].order.as_deref(),
            Some(order)
        );
    }
}

#[test]
fn only_the_years_of_a_calendar_have_phases() {
    let hundred = Variant::built_in("Hundred").unwrap();
    let has = |phase| Sheet::read(&hundred, phase).is_ok();
    assert_eq!(
        ["S1435M", "F1440R", "W1430A", "S1427M", "S1430M", "W1425A"].map(has),
        [true, true, true, false, false, false]
    );
}
