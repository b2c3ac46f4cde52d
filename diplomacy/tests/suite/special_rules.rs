//! Ways to win, winter rules, standing orders and strength in halves. Most of the variants are the
//! manual's examples, and each expected result is worked out from the manual's words.

use boardjudge_diplomacy::kernel::{Reporting, laws};
use boardjudge_diplomacy::{
    Event, Game, Judge, OrderGenerator, Outcome, Report, Resolver, Rng, Rulebook, Setup, Sheet,
    Variant,
};
use proptest::prelude::*;

use crate::boards::{crowd, tangle};
use crate::{outcomes, puzzle, seeded};

fn example(name: &str) -> Variant {
    let blocks = include_str!("../../../docs/variants.md").split("```ron").skip(1);
    let mut texts = blocks.filter_map(|rest| rest.split("```").next());
    Variant::from_ron(texts.find(|text| text.contains(&format!("name: {name:?},"))).unwrap())
        .unwrap()
}

fn classical_with(fields: &str) -> Variant {
    Variant::from_ron(&format!(r#"(format: 1, name: "X", extends: "Classical", {fields})"#))
        .unwrap()
}

fn fault(fields: &str) -> String {
    let text = format!(r#"(format: 1, name: "X", extends: "Classical", {fields})"#);
    Variant::check_ron(&text, |_| unreachable!()).unwrap_err().to_string()
}

#[track_caller]
fn judge(variant: &Variant, sheet: &str) -> Report {
    Sheet::read(variant, sheet).unwrap().judge()
}

fn winners(report: &Report) -> Vec<&str> {
    report.after().winners().iter().map(|power| report.variant().power_name(power)).collect()
}

/// The outcomes of a puzzle, on which the two resolvers must agree.
#[track_caller]
fn agreed(variant: &Variant, sheet: &str) -> Vec<String> {
    let [iterative, reference] = [Resolver::Iterative, Resolver::Reference]
        .map(|resolver| puzzle(&variant.clone().with_resolver(resolver), sheet));
    assert_eq!(iterative.rulings(), reference.rulings());
    outcomes(&iterative)
}

#[track_caller]
fn assert_says(report: &Report, words: &str) {
    assert!(report.to_string().contains(words), "{report}");
}

const SEVENTEEN: &str = "Bre Par Mar Spa Por Bel Hol Den Lon Lvp Edi Nwy Swe Kie Ber Mun Tun";

#[test]
fn enough_centres_win_only_with_the_condition() {
    let fall = |target| {
        let sheet = format!(
            "F1905M\nUnits: France: A Tus\nCentres: France: {SEVENTEEN}\nOrders: France: A Tus - {target}"
        );
        judge(&example("Capitals"), &sheet)
    };
    assert_eq!(winners(&fall("Ven")), [""; 0]);
    assert_says(&fall("Rom"), "France wins, with 18 centres, holding Rome.");
}

#[test]
fn a_way_that_wins_at_once_leaves_the_retreats_unmade() {
    let sheet = "Austria: A Ukr - Mos; A War S A Ukr - Mos\nRussia: A Mos H";
    let report = puzzle(&example("Capitals"), sheet);
    assert_eq!(report.after().phase().code(), "S1901R");
    assert_says(&report, "Austria wins, holding Moscow.");
    let slow = classical_with(r#"victory: (when: All([Power("Austria"), Holds("MOS")]))"#);
    let mut game = Game::starting_from(&slow, puzzle(&slow, sheet).after().clone());
    assert_eq!(game.winner(), None);
    game.play("Russia: A Mos - StP").unwrap();
    assert_eq!(game.winner(), slow.power("Austria"));
}

#[test]
fn at_once_in_the_fall_the_centres_just_entered_count_and_change_hands() {
    let variant = classical_with("victory: (centres: 18, at_once: true)");
    let sheet = |centres| {
        format!(
            "F1905M\nUnits: France: A Tus, A Pie; Italy: A Ven\nCentres: France: {centres}; Italy: Ven\n\
             Orders: France: A Tus - Ven; A Pie S A Tus - Ven"
        )
    };
    let won = judge(&variant, &sheet(SEVENTEEN));
    assert_eq!((winners(&won), won.after().phase().code()), (vec!["France"], "F1905R".into()));
    assert_says(&won, "France takes Venice from Italy.");
    assert_eq!(variant.position(&variant.setup(won.after())).as_ref(), Ok(won.after()));

    let short = judge(&variant, &sheet(&SEVENTEEN[4..]));
    assert!(winners(&short).is_empty());
    assert_eq!(short.after().owner(variant.map().province("Ven").unwrap()), variant.power("Italy"));
}

#[test]
fn of_powers_that_win_together_the_one_with_more_ways_wins_or_they_draw() {
    let variant = classical_with(
        r#"victory: [(when: Holds("BUR")), (when: Holds("PIE")), (when: Holds("GAL"))]"#,
    );
    let mut game = Game::new(&variant);
    let drawn = game.play("France: A Par - Bur\nRussia: A War - Gal").unwrap();
    assert_says(&drawn, "France and Russia meet a way to win at the same time, and share the win.");
    assert_eq!(
        (game.winner(), drawn.answer().draw),
        (None, vec!["FRANCE".into(), "RUSSIA".into()])
    );
    assert!(game.play("").is_err());
    let won = judge(&variant, "France: A Par - Bur; A Mar - Pie\nRussia: A War - Gal");
    assert_eq!(winners(&won), ["France"]);
}

#[test]
fn the_last_power_left_wins_under_vdiplomacys_rules_alone() {
    let sheet = "W1905A\nUnits: France: A Par; Italy: A Tus\nCentres: France: Par\nOrders: Italy: remove Tus";
    assert!(winners(&judge(&Variant::classical(), sheet)).is_empty());
    let report = judge(&Variant::classical().with_rulebook(Rulebook::VDIPLOMACY), sheet);
    assert_eq!(report.before().winner(), None);
    assert_says(&report, "France wins, as the last power left.");
}

#[test]
fn a_supply_rule_gives_a_build_and_a_site_takes_it() {
    let winter = |centres, orders| {
        let units = "Units: Russia: A Mos, A Sev";
        judge(
            &example("Reserves"),
            &format!("W1901A\n{units}\nCentres: Russia: {centres}\nOrders: Russia: {orders}"),
        )
    };
    let without_warsaw = winter("Mos Sev", "build A Ukr");
    assert_eq!(outcomes(&without_warsaw), ["A UKR B: succeeds"]);
    assert_says(
        &without_warsaw,
        "Russia keeps one more unit once Warsaw is lost. Russia may raise",
    );
    assert_eq!(outcomes(&winter("Mos War", "build A Ukr")), ["build A Ukr: illegal"]);
}

#[test]
fn a_site_that_several_powers_could_use_is_open_to_none() {
    let variant = classical_with(
        r#"sites: [(rule: "Raise armies in Bohemia", at: ["BOH"], when: All([Unit(Army), CentresAtLeast(2)]))]"#,
    );
    let builds = |austrian_centres| {
        let sheet = format!(
            "W1901A\nUnits:\nCentres: Germany: Mun, Ber; Austria: {austrian_centres}\nOrders: Germany: build A Boh"
        );
        let report = judge(&variant, &sheet);
        let bohemia = variant.map().province("Boh").unwrap();
        let listed = OrderGenerator::new(&variant).of(report.before()).count(bohemia);
        (report.after().occupant(bohemia).is_some(), listed)
    };
    assert_eq!(builds("Vie"), (true, 2));
    assert_eq!(builds("Vie, Bud"), (false, 0));
}

#[test]
fn a_centre_with_a_rule_of_its_own_is_lost_by_it() {
    let sheet = "F1902M\nUnits: Italy: F Tun\nCentres: Italy: Tun, Rom\nOrders: Italy: F Tun - Ion";
    assert_says(
        &judge(&example("Reserves"), sheet),
        "Italy loses Tunis. Tunis is lost without a garrison.",
    );
}

#[test]
fn supply_that_counts_keeps_a_power_from_winning() {
    let sheet = format!(
        "F1905M\nUnits: France: A Rom\nCentres: France: {SEVENTEEN}\nOrders: France: A Rom H"
    );
    for (counts, wins) in [(true, false), (false, true)] {
        let rule =
            format!(r#"supply: [(rule: "R", change: -1, counts: {counts}, when: Owns("ROM"))]"#);
        assert_eq!(!winners(&judge(&classical_with(&rule), &sheet)).is_empty(), wins);
    }
}

#[test]
fn homes_from_play_outlast_a_game_file_and_an_edit() {
    let variant = classical_with(r#"build_sites: AnyOwned, homes_fixed_after: "W1901A""#);
    let mut game = Game::new(&variant);
    for orders in
        ["A Mar - Spa; A Par - Pic", "A Pic - Bel", "build A Par", "A Spa - Por; A Bel - Pic"]
    {
        game.play(&format!("France: {orders}")).unwrap();
    }
    game.play("France: A Par - Bur").unwrap();
    let edited = variant.edited(game.position(), &["home France: Por", "home none: Bel"]).unwrap();
    let homes = variant.setup(&edited).homes.unwrap();
    assert_eq!(homes.get("FRANCE").unwrap(), &["BRE", "MAR", "PAR", "POR", "SPA"]);
    let sheet = format!("W1902A\n{}", variant.summary(&edited));
    assert_eq!(Sheet::read(&variant, &sheet).unwrap().position(), &edited);

    let mut game = Game::from_json(&game.to_json()).unwrap();
    let setup = game.variant().setup(game.position());
    assert_eq!(setup.homes.unwrap().get("FRANCE").unwrap(), &["BEL", "BRE", "MAR", "PAR", "SPA"]);
    let report = game.play("France: build A Spa; build A Bel").unwrap();
    assert_eq!(outcomes(&report), ["A SPA B: succeeds", "A BEL B: succeeds"]);
}

#[test]
fn a_power_that_begins_with_units_and_no_centre_can_share_a_draw() {
    let variant = classical_with(r#"powers: [(name: "Italy", owns: [])]"#);
    let mut game = Game::new(&variant);
    assert_eq!(game.survivors(), variant.players());
    game.play("").unwrap();
    game.play("Italy: A Ven - Pie; A Rom - Tus; F Nap - Ion").unwrap();
    assert!(!game.survivors().contains(variant.power("Italy").unwrap()));
}

#[test]
fn a_setup_cannot_say_what_the_variant_does_not_keep() {
    for (json, cause) in [
        (r#"{"influence": {"FRANCE": ["BUR"]}}"#, "has no rule about last occupiers"),
        (r#"{"homes": {"FRANCE": ["BEL"]}}"#, "has the homes of its map"),
    ] {
        let setup: Setup = serde_json::from_str(json).unwrap();
        assert!(Variant::classical().position(&setup).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn a_forbidden_removal_is_allowed_once_no_other_is_left() {
    let variant = classical_with(
        r#"restrictions: [(rule: "The guard stays", when: All([Order(Removal), In("SYR")]))]"#,
    );
    let winter = |centres, orders| {
        let sheet = format!(
            "W1901A\nUnits: France: A Syr, A Bur\nCentres: {centres}\nOrders: France: {orders}"
        );
        outcomes(&judge(&variant, &sheet))
    };
    assert_eq!(winter("France: Par", "remove Syr"), ["remove Syr: illegal", "A BUR D: succeeds"]);
    assert_eq!(winter("", "remove Syr"), ["A SYR D: succeeds", "A BUR D: succeeds"]);
}

#[test]
fn default_builds_are_for_a_power_that_sends_no_orders() {
    let variant = classical_with(
        r#"first_phase: "W1900A", powers: [(name: "Italy", units: [], default_builds: ["F NAP", "F ROM"])]"#,
    );
    assert_eq!(
        outcomes(&Game::new(&variant).play("").unwrap()),
        ["F NAP B: succeeds", "F ROM B: succeeds"]
    );
    assert_eq!(outcomes(&Game::new(&variant).play("Italy: waive").unwrap()), ["WAIVE: succeeds"]);
}

#[test]
fn a_standing_support_counts_and_is_cut_like_any_other() {
    let attack = "Units: League: A Bul, A Ser; Austria: A Bud, A Tri; Turkey: A Con\n\
                  Orders: Austria: A Bud - Ser; A Tri S A Bud - Ser";
    for resolver in [Resolver::Iterative, Resolver::Reference] {
        let variant = example("Balkan League").with_resolver(resolver);
        let held = judge(&variant, attack);
        assert_eq!(outcomes(&held)[0], "A BUD - SER: fails");
        assert_says(&held, "A BUL S A SER [given] This is its standing order.");
        let cut = judge(&variant, &format!("{attack}\nTurkey: A Con - Bul"));
        assert_eq!(outcomes(&cut)[0], "A BUD - SER: succeeds");
        let taken =
            judge(&variant, "Units: League: A Bul; Austria: A Ser\nOrders: Austria: A Ser H");
        assert_eq!(outcomes(&taken), ["A SER H: stands", "A BUL H: stands"]);
    }
}

#[test]
fn a_weakened_move_enters_an_empty_province_but_loses_to_any_other() {
    let rhine = example("Rhine");
    assert_eq!(agreed(&rhine, "France: A Bur - Mun"), ["A BUR - MUN: succeeds"]);
    let contest = "France: A Bur - Mun\nItaly: A Tyr - Mun";
    assert_eq!(agreed(&rhine, contest), ["A BUR - MUN: fails", "A TYR - MUN: succeeds"]);
    let report = puzzle(&rhine, contest);
    assert_says(&report, "½ against 1. An attack over the Rhine is weaker by a half.");
    let json = serde_json::to_value(&report.rulings()[0].cause).unwrap();
    assert_eq!(
        (json["strength"].to_string(), json["by"]["strength"].to_string()),
        ("0.5".into(), "1".into())
    );
    assert_eq!(serde_json::from_value::<Outcome<String>>(json).ok(), report.rulings()[0].cause);
    let supported = "France: A Bur - Mun; A Boh S A Bur - Mun\nGermany: A Mun H";
    assert_says(&puzzle(&rhine, supported), "1½ (with BOH) against 1");
}

#[test]
fn a_move_that_spares_supports_cuts_one_only_by_dislodging() {
    let rhine = example("Rhine");
    let defence = "Germany: A Mun S A Sil; A Sil H\nRussia: A War - Sil; A Pru S A War - Sil";
    let lone = agreed(&rhine, &format!("{defence}\nFrance: A Bur - Mun"));
    assert_eq!(lone[..2], ["A MUN S A SIL: given", "A SIL H: stands"]);
    let supported = agreed(&rhine, &format!("{defence}\nFrance: A Bur - Mun; A Tyr S A Bur - Mun"));
    assert_eq!(supported[..2], ["A MUN S A SIL: cut dislodged", "A SIL H: dislodged"]);
}

#[test]
fn moves_that_would_dislodge_only_if_each_other_did_both_fail() {
    let sheet = "Germany: A Mun S A Ruh; A Ruh S A Mun\n\
                 France: A Bur - Mun; A Tyr S A Bur - Mun; A Bel - Ruh; A Hol S A Bel - Ruh";
    assert_eq!(
        agreed(&example("Rhine"), sheet)[..2],
        ["A MUN S A RUH: given", "A RUH S A MUN: given"]
    );
}

/// Burgundy dislodges Munich only if Ruhr's support is given, Ruhr is dislodged unless Belgium's
/// attack is met by Munich's support, and so there is no consistent result.
#[test]
fn moves_with_no_consistent_result_fail_and_say_why() {
    let sheet = "Germany: A Mun S A Ruh\nItaly: A Ruh S A Bur - Mun\n\
                 France: A Bur - Mun; A Bel - Ruh; A Hol S A Bel - Ruh";
    for elsewhere in
        ["", "A Con - Bul", "A Con - Bul; A Smy - Arm", "A Con - Bul; A Smy - Arm; F Ank - Bla"]
    {
        let outcomes = agreed(&example("Rhine"), &format!("{sheet}\nTurkey: {elsewhere}"));
        assert!(outcomes.iter().all(|line| !line.contains("dislodged")), "{outcomes:?}");
    }
    assert_says(&puzzle(&example("Rhine"), sheet), "In such a paradox it fails");
}

#[test]
fn the_stronger_of_two_retreats_succeeds() {
    let sheet = "S1901R\nUnits: France: *A Bur; Italy: *A Tyr; Germany: A Bur, A Tyr\n\
                 Orders: France: A Bur - Mun\nItaly: A Tyr - Mun";
    let report = judge(&example("Rhine"), sheet);
    assert_eq!(outcomes(&report), ["A BUR R MUN: fails", "A TYR R MUN: succeeds"]);
    assert_says(&report, "retreats there too and is stronger");
}

#[test]
fn a_rule_can_ask_whether_a_convoying_fleet_is_dislodged() {
    let variant = classical_with(
        r#"strength: [(rule: "R", when: All([ByConvoy, Not(ConvoyedBy("ENG"))]), change: -0.5)]"#,
    );
    let landing =
        "England: A Lon - Bel; F Eng C A Lon - Bel; F Nth C A Lon - Bel\nGermany: A Ruh - Bel";
    assert_eq!(agreed(&variant, landing)[3], "A RUH - BEL: fails");
    let raid = format!("{landing}\nFrance: F Bre - Eng; F Mao S F Bre - Eng");
    assert_eq!(agreed(&variant, &raid)[3], "A RUH - BEL: succeeds");
}

#[test]
fn in_1900_a_convoy_to_egypt_has_its_full_strength_through_the_mediterranean() {
    let variant = Variant::built_in("vdip-Baron1900").unwrap();
    let rivals_move = |seas: &[&str]| {
        let convoys: Vec<_> = seas.iter().map(|sea| format!("F {sea} C A Bre - Egy")).collect();
        agreed(
            &variant,
            &format!("Turkey: A Pal - Egy\nFrance: A Bre - Egy; {}", convoys.join("; ")),
        )
        .remove(0)
    };
    assert_eq!(rivals_move(&["Mid"]), "A PAL - EGY: succeeds");
    assert_eq!(rivals_move(&["Mid", "Gib", "Wes", "Tys", "Ion", "Eas"]), "A PAL - EGY: fails");
}

#[test]
fn the_ways_to_win_are_said_in_words() {
    assert_eq!(
        example("Capitals").ways_to_win().collect::<Vec<_>>(),
        [
            "A power wins if it owns 18 centres, it has the most centres and it owns Rome.",
            "A power wins at once, before any retreats, if it is Austria and it has a unit in Moscow.",
        ]
    );
}

#[test]
fn a_build_at_a_further_site_needs_no_heading() {
    let report = Game::new(&Variant::built_in("vdip-Zeus5").unwrap()).play("build F California");
    assert_eq!(outcomes(&report.unwrap()), ["F CAL B: succeeds"]);
}

#[test]
fn under_fog_nobody_else_learns_that_a_unit_has_no_retreat_or_who_passed_by() {
    let variant = Variant::built_in("vdip-ClassicFog").unwrap();
    let seen_by_france = |blocker: &str, passer: &str| {
        let sheet = format!(
            "Units: France: A Mar; England: A Pie; Austria: A Tyr, A Tus{blocker}\n\
             Last occupied: {passer}\nOrders: Austria: A Tyr - Pie; A Tus S A Tyr - Pie"
        );
        let report = judge(&variant, &sheet);
        let end = report.to_string();
        let again = Sheet::read(&variant, &end[end.find("Next phase").unwrap()..]).unwrap();
        assert_eq!(again.position(), report.after());
        report.seen_by(variant.power("France").unwrap()).to_string()
    };
    assert_eq!(seen_by_france(", A Ven", "Italy: Lyo"), seen_by_france("", "Turkey: Lyo"));
}

#[test]
fn a_mistake_in_a_special_rule_is_named() {
    for (fields, words) in [
        ("victory: []", "has no `victory`"),
        ("victory: [(at_once: true)]", "asks for nothing"),
        ("victory: 18", "`(` or `[`"),
        ("victory: (centers: 18)", "`centers`"),
        (r#"victory: (when: In("PAR"))"#, "cannot use the condition `In`"),
        (
            r#"restrictions: [(rule: "R", when: HeadToHead)]"#,
            "cannot use the condition `HeadToHead`",
        ),
        (r#"strength: [(rule: "R", when: Always, change: 0.3)]"#, "changes a strength by 0.3"),
        (r#"strength: [(rule: "R", when: Always, change: NaN)]"#, "changes a strength by NaN"),
        (r#"strength: [(rule: "R", when: Always)]"#, "changes nothing"),
        (r#"supply: [(rule: "R", change: 1, when: Owns("BUR"))]"#, "Burgundy is no supply centre"),
        (r#"victory: (when: Owns("BUR"))"#, "Burgundy is no supply centre"),
        (r#"ownership: [(rule: "R", at: ["BUR"], owner: Occupies)]"#, "is no supply centre"),
        (r#"victory: (when: OwnsAtLeast(2, ["BEL", "BEL"]))"#, "asks for 2 of 1 centres"),
        (r#"strength: [(rule: "R", when: Order(Support), change: 1)]"#, "is about no `Support`"),
        (r#"years: (first: 480), transform: UntilYear(478)"#, "the first is 1901, not 480"),
        (r#"homes_fixed_after: "S1901M""#, "is no winter"),
        (r#"powers: [(name: "France", orders: ["A PAR H"])]"#, "is not neutral"),
        (
            r#"powers: [(name: "X", neutral: true, orders: ["A PAR B"])]"#,
            "is no order of a movement",
        ),
        (
            r#"powers: [(name: "X", neutral: true, orders: ["A PAR S A MOS"])]"#,
            "can never be given",
        ),
        (
            r#"powers: [(name: "France", default_builds: ["A PAR"])]"#,
            "cannot be built in the first phase",
        ),
    ] {
        let fault = fault(fields);
        assert!(fault.contains(words), "{fields}: {fault}");
    }
}

const UNEVEN: &str = r#"transform: Always, strength: [
    (rule: "A", when: InCentre, change: -1, cuts: false),
    (rule: "B", when: All([IntoTerrain(Sea), Not(HeadToHead)]), change: 0.5, cuts: false),
    (rule: "C", when: Any([ConvoyedBy("NTH"), ConvoyedBy("ION"), ConvoyedBy("ENG")]), change: 1.5),
]"#;

#[test]
fn the_manuals_variants_keep_the_laws() {
    let examples =
        ["Shipyards", "Capitals", "Mist", "Reserves", "Balkan League", "Rhine", "Antiquity"];
    for variant in examples.map(example).into_iter().chain([classical_with(UNEVEN)]) {
        for seed in 0..4 {
            assert_eq!(laws::check(&variant, seed, 40), Ok(()), "{}", variant.name());
        }
    }
}

#[test]
fn with_uneven_strengths_the_resolvers_agree_and_each_result_has_its_cause() {
    let uneven = classical_with(UNEVEN);
    proptest!(seeded(2000), |(size in 4..60usize, seed: u64, rulebook in prop::sample::select(Rulebook::ALL))| {
        let variant = uneven.clone().with_rulebook(rulebook);
        let mut rng = Rng::seeded(seed);
        let position = crowd(&variant, size, &mut rng);
        let orders = tangle(&variant, &position, &mut rng);
        let [events, twin] = [Resolver::Iterative, Resolver::Reference].map(|resolver| {
            let mut events = Vec::new();
            Judge::new(&variant.clone().with_resolver(resolver)).play(&mut position.clone(), &orders, &mut events);
            events.retain(|event| !matches!(event, Event::Traced(_)));
            events
        });
        assert_eq!(events, twin);
        let is_dislodged = |at| events.iter().any(|it| matches!(it, Event::Dislodged { unit, .. } if *unit == at));
        for event in &events {
            let &Event::Judged { order, outcome, .. } = event else { continue };
            match outcome {
                Outcome::Moved { strength, over: Some(other), .. } => assert!(strength > other.strength),
                Outcome::Bounced { strength, by, .. } => assert!(strength <= by.strength),
                Outcome::Given if rulebook == Rulebook::DATC => assert!(!is_dislodged(order.unit().unwrap())),
                Outcome::Cut { by, .. } if variant.map().is_centre(by) => assert!(is_dislodged(order.unit().unwrap())),
                _ => {}
            }
        }
    });
}
