//! A variant's own words for seasons, years and units are shown, and are read back.

use boardjudge_diplomacy::*;

use crate::{classical_with, outcomes};

fn ancient(first: u32) -> Variant {
    classical_with(&format!(
        r#"first_phase: "S1M", years: (first: {first}, count_down: true, era: "BC")"#
    ))
}

fn monsoon() -> Variant {
    classical_with(r#"season_names: {Fall: "Monsoon", Spring: "Dry Season"}"#)
}

/// Turns that are five years apart, and have no seasons.
fn lustra() -> Variant {
    classical_with(
        r#"first_phase: "S1555M", season_names: {Spring: "", Fall: ""},
           calendar: [(season: Spring, years_after: 5), (season: Fall, years_after: 5)]"#,
    )
}

fn ships() -> Variant {
    classical_with(r#"unit_names: (army: "elephant", fleet: "war galley"), transform: InCentre"#)
}

fn countdown() -> Variant {
    classical_with("years: (first: 2, count_down: true)")
}

#[test]
fn phases_are_shown_in_the_variants_words() {
    for (variant, code, name) in [
        (Variant::classical(), "F1901R", "Fall 1901 Retreat"),
        (ancient(480), "S1M", "Spring 480 BC Movement"),
        (ancient(480), "W2A", "Winter 479 BC Adjustment"),
        (ancient(480), "F480M", "Fall 1 BC Movement"),
        (ancient(480), "S481M", "Spring 1 AD Movement"),
        (monsoon(), "F1901M", "Monsoon 1901 Movement"),
        (lustra(), "F1560R", "1560 Retreat"),
        (lustra(), "W1560A", "Winter 1560 Adjustment"),
        (countdown(), "S1904M", "Spring -1 Movement"),
        (classical_with(r#"years: (first: 622, era: "AH")"#), "S1903M", "Spring 624 AH Movement"),
    ] {
        assert_eq!(variant.phase_name(code.parse().unwrap()), name);
    }
}

/// The phase of a sheet with this title, or why it has none.
fn titled(variant: &Variant, title: &str) -> String {
    match Sheet::read(variant, &format!("{title}\nFrance: A Par H")) {
        Ok(sheet) => sheet.position().phase().code(),
        Err(error) => error.diagnostics()[0].message.clone(),
    }
}

#[test]
fn every_phase_that_is_shown_is_read_back() {
    let swapped = classical_with(r#"season_names: {Spring: "Fall", Fall: "Winter"}"#);
    let bare = classical_with(
        r#"first_phase: "S1M", season_names: {Spring: "", Fall: "", Winter: ""},
           calendar: [(season: Spring, years_after: 1), (season: Fall, years_after: 1)]"#,
    );
    let own = [ancient(480), ancient(3), monsoon(), lustra(), countdown(), swapped, bare];
    let built_in = ["vdip-AgeOfPericles", "vdip-EastIndies", "vdip-DutchRevolt", "vdip-Lepanto"];
    for variant in own.into_iter().chain(built_in.map(|name| Variant::built_in(name).unwrap())) {
        let mut phase = variant.start().phase();
        for _ in 0..100 {
            let name = variant.phase_name(phase);
            assert_eq!(variant.read_phase(&name), Ok(phase), "{name}");
            assert_eq!(variant.read_phase(&phase.code()), Ok(phase));
            assert_eq!(variant.read_year(&variant.year_name(phase.year())), Some(phase.year()));
            let sheet = Sheet::read(
                &variant,
                &format!("Results of {name} ({}, DATC rules)", variant.name()),
            );
            assert_eq!(sheet.unwrap().position().phase(), phase, "{name}");
            phase = variant.phase_after(phase);
        }
    }
}

#[test]
fn titles_are_read_as_people_write_them() {
    let cases: [(Variant, &str, &[&str]); 6] = [
        (
            ancient(480),
            "S2M",
            &[
                "Spring 479 BC",
                "spring 479",
                "Spring, 479 B.C.",
                "Spring 479BCE orders",
                "Orders for Spring of 479 BC:",
                "S2M",
                "479 BC Spring",
                "Game 7 - Spring 479 BC",
            ],
        ),
        (ancient(3), "F5M", &["Fall 2 AD", "Autumn AD 2", "Fall 2 CE moves"]),
        (
            monsoon(),
            "F1902M",
            &[
                "Monsoon 1902",
                "MONSOON 02",
                "Monsoon1902",
                "Fall 1902",
                "1902 Monsoon",
                "Subject: Monsoon 1902 orders",
            ],
        ),
        (monsoon(), "S1903M", &["Dry Season 1903", "dry-season 1903 moves"]),
        (
            lustra(),
            "F1560M",
            &["1560", "Orders for 1560", "1560 Movement", "Fall 1560", "Year 1560:"],
        ),
        (lustra(), "W1560A", &["1560 builds", "Winter 1560"]),
    ];
    for (variant, code, titles) in cases {
        for title in titles {
            assert_eq!(titled(&variant, title), code, "{title}");
        }
    }
    assert_eq!(titled(&ancient(480), "Spring 2025 League"), "S1M");
    assert_eq!(titled(&lustra(), "I expect 2 builds"), "S1555M");
}

#[test]
fn a_date_that_the_game_lacks_is_refused_in_the_variants_words() {
    for title in ["Spring 500 BC", "Spring 0 BC", "Sprng 479 BC"] {
        assert_eq!(titled(&ancient(480), title), format!("{title:?} is no phase"));
        assert!(
            ancient(480)
                .read_phase(title)
                .unwrap_err()
                .to_string()
                .ends_with("Spring 480 BC Movement, or S1M")
        );
    }
    assert_eq!(titled(&lustra(), "1557 Movement"), "Trial has no 1557 Movement");
    let error = Game::new(&ancient(480)).play("Spring 479 BC\nFrance: A Par H").unwrap_err();
    let expected =
        "these orders are for Spring 479 BC Movement, but the game is in Spring 480 BC Movement";
    assert_eq!(error.diagnostics()[0].message, expected);
}

#[test]
fn our_own_reports_are_read_back() {
    for variant in [Variant::classical(), ancient(2), monsoon(), lustra(), ships()] {
        let mut game = Game::new(&variant);
        let mut generator = OrderGenerator::new(&variant);
        let mut rng = Rng::seeded(1);
        let mut posted = String::new();
        for _ in 0..10 {
            let mut orders = Orders::new();
            generator.sample(game.position(), variant.players(), &mut rng, &mut orders);
            let report = game.play_orders(&orders).unwrap().to_string();
            let next = &report[report.find("Next phase").unwrap()..];
            assert_eq!(Sheet::read(&variant, next).unwrap().position(), game.position(), "{next}");
            posted += &format!("{report}\n");
        }
        let results = PostedResults::judge(&variant, &posted).unwrap();
        assert!(results.differences.is_empty(), "{:#?}", results.differences);
        assert_eq!(results.game.position(), game.position());
    }
}

#[test]
fn a_game_finds_and_edits_by_the_variants_words() {
    let mut game = Game::new(&ancient(480));
    game.play("").unwrap();
    assert_eq!(game.find("Fall 480 BC").unwrap(), 1..2);
    game.edit(&["phase Spring 470 BC"]).unwrap();
    assert_eq!(game.phase().code(), "S11M");

    let mut game = Game::new(&ships());
    game.edit(&["remove elephant Paris", "add France: war galley Picardy"]).unwrap();
    let report = game.play("France: F Pic - Eng; A Par H").unwrap();
    assert_eq!(outcomes(&report)[..2], ["F PIC - ENG: succeeds", "A Par H: illegal"]);
}

#[test]
fn units_are_read_and_shown_by_the_variants_names() {
    let variant = ships();
    let report = Game::new(&variant)
        .play(
            "France: elephant Par - Bur, the war galley in Brest becomes an elephant
             Germany: The German Elephant in Munich moves to Burgundy. Army Berlin - Sil
             Italy: war galley Nap C elephant Rom - Tun",
        )
        .unwrap();
    assert_eq!(
        outcomes(&report)[..4],
        [
            "A PAR - BUR: fails",
            "F BRE T A BRE: succeeds",
            "A MUN - BUR: fails",
            "A BER - SIL: succeeds"
        ]
    );
    let reasons: Vec<_> = report.rulings().iter().map(|ruling| &ruling.reason).collect();
    assert_eq!(reasons[0], "It stands off with the German elephant from Munich, 1 against 1.");
    assert_eq!(reasons[1], "It holds, and becomes an elephant.");
    assert_eq!(reasons[4], "F NAP cannot convoy. Only a war galley in a sea can.");

    let winter = "Winter 1901\nUnits:\nFrance: elephant Bur\nOrders:\n\
        France: build a war galley in Paris; build an elephant in Brest; war galley Mar";
    let report = Sheet::read(&variant, winter).unwrap().judge();
    assert!(report.rulings()[0].reason.starts_with("A war galley cannot be built in Paris"));
    assert_eq!(outcomes(&report)[1..3], ["A BRE B: succeeds", "F MAR B: succeeds"]);
}

#[test]
fn no_report_or_refusal_speaks_of_armies_or_fleets_where_they_have_other_names() {
    let variant = ships();
    for seed in 0..60 {
        let mut rng = Rng::seeded(seed);
        let position = crate::boards::crowd(&variant, 40, &mut rng);
        let mut orders = crate::boards::tangle(&variant, &position, &mut rng);
        // Another board's orders are mostly illegal on this one.
        let other = crate::boards::crowd(&variant, 60, &mut rng);
        for (_, &order) in crate::boards::tangle(&variant, &other, &mut rng).iter() {
            orders.extend(
                position
                    .occupant(order.unit().unwrap().province())
                    .map(|(power, _)| (power, order)),
            );
        }
        let report = Report::judge(&variant, position, &orders);
        let text = format!("{report}{}", report.explain(None)).to_lowercase();
        let usual = text
            .lines()
            .find(|line| ["army", "armies", "fleet"].iter().any(|word| line.contains(word)));
        assert_eq!(usual, None);
    }
}

#[cfg(feature = "pictures")]
#[test]
fn pictures_use_the_names() {
    let legend = |variant: Variant| {
        crate::pictures::texts(&Atlas::new(&variant).position(variant.start()), "legend")
    };
    assert_eq!(legend(ancient(480))[0], "Spring 480 BC Movement");
    assert!(legend(ships()).join(",").contains("elephant,war galley"));
    let mut game = Game::new(&ancient(480));
    for _ in 0..2 {
        game.play("").unwrap();
    }
    assert!(game.chart().to_svg().contains(">480 BC<"));
}

#[test]
fn names_that_could_not_be_read_back_are_refused() {
    for (fields, message) in [
        (r#"season_names: {Spring: "", Fall: ""}"#, "Spring and Fall are in the same year"),
        (r#"season_names: {Fall: "spring"}"#, "Spring and Fall are in the same year"),
        (r#"unit_names: (army: "Fleet")"#, "units cannot be called"),
        (r#"unit_names: (fleet: "")"#, "units cannot be called"),
        (r#"years: (era: "1")"#, "is no name for an era"),
    ] {
        let file = format!(r#"(format: 1, name: "Trial", extends: "Classical", {fields})"#);
        let error = Variant::from_ron(&file).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
