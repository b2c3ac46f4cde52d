//! The order to transform.

use std::collections::BTreeMap;

use boardjudge_diplomacy::formats::{SavedGame, to_saved_game};
use boardjudge_diplomacy::kernel::record::Audience;
use boardjudge_diplomacy::*;
use proptest::prelude::{prop, proptest};

use crate::boards::{crowd, tangle};
use crate::legal::check_crowd_and_its_retreats;
use crate::resolvers::agreed_events;
use crate::{classical_with, outcomes, puzzle, seeded};

fn in_centres() -> Variant {
    classical_with("transform: InCentre")
}

fn anywhere() -> Variant {
    classical_with("transform: Always")
}

fn units(variant: &Variant, position: &Position) -> Vec<String> {
    let mut units: Vec<_> =
        position.units().map(|(_, unit)| variant.map().write_unit(unit)).collect();
    units.extend(
        position.dislodged().map(|(_, unit)| format!("*{}", variant.map().write_unit(unit))),
    );
    units.sort();
    units
}

/// In both resolvers, the sheet's first order has this outcome, and these units result.
#[track_caller]
fn check(sheet: &str, outcome: &str, after: &str) -> Report {
    let [_, report] = [Resolver::Reference, Resolver::Iterative].map(|resolver| {
        let report = puzzle(&in_centres().with_resolver(resolver), sheet);
        assert_eq!(outcomes(&report)[0], outcome);
        assert_eq!(units(report.variant(), report.after()).join(", "), after);
        report
    });
    report
}

#[test]
fn a_unit_that_is_left_alone_becomes_the_other_kind() {
    check("France: A Bre T F Bre", "A BRE T F BRE: succeeds", "F BRE");
    check("Russia: F StP/sc T A StP", "F STP/SC T A STP: succeeds", "A STP");
    check("Italy: A Spa T F Spa/nc", "A SPA T F SPA/NC: succeeds", "F SPA/NC");
}

#[test]
fn the_weakest_foreign_attack_stops_it_and_the_unit_can_be_supported_in_holding() {
    let report = check(
        "France: A Bre T F Bre; A Par S A Bre \n England: F Eng - Bre; F Mao S F Eng - Bre",
        "A BRE T F BRE: fails",
        "A BRE, A PAR, F ENG, F MAO",
    );
    assert_eq!(outcomes(&report)[1], "A PAR S A BRE: given");
    assert!(
        report.rulings()[0]
            .reason
            .contains("attacked by the English fleet from the English Channel")
    );
    let chain = report.explain(report.variant().map().province("Bre"));
    assert!(
        chain.contains("Rule: A unit that transforms holds") && chain.contains("F ENG - BRE"),
        "{chain}"
    );
}

#[test]
fn a_dislodged_unit_retreats_as_what_it_was() {
    check(
        "France: A Bre T F Bre \n England: F Eng - Bre; F Mao S F Eng - Bre",
        "A BRE T F BRE: fails dislodged",
        "*A BRE, F BRE, F MAO",
    );
}

#[test]
fn neither_its_own_power_nor_an_army_without_a_path_stops_it() {
    let report =
        check("France: A Bre T F Bre; A Par - Bre", "A BRE T F BRE: succeeds", "A PAR, F BRE");
    assert!(report.rulings()[0].reason.contains("of its own power"));
    let landing = "France: A Bre T F Bre \n England: A Lon - Bre; F Eng C A Lon - Bre";
    check(landing, "A BRE T F BRE: fails", "A BRE, A LON, F ENG");
    check(
        &format!("{landing} \n Germany: F Nth - Eng; F Bel S F Nth - Eng"),
        "A BRE T F BRE: succeeds",
        "*F ENG, A LON, F BEL, F BRE, F ENG",
    );
}

#[test]
fn the_reference_resolver_traces_it() {
    let variant = in_centres().with_resolver(Resolver::Reference);
    let trace = puzzle(&variant, "France: A Bre T F Bre \n England: F Eng - Bre").trace();
    assert!(trace.contains(&"A BRE T F BRE: fails".to_owned()), "{trace:?}");
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_resolvers_agree(size in 4..60usize, seed: u64, rulebook in prop::sample::select(Rulebook::ALL)) {
        agreed_events(&anywhere().with_rulebook(rulebook), size, seed);
    }
}

/// Against the definition: a transform is a hold to all others, and fails if a foreign move reaches it.
#[test]
fn on_random_boards_it_is_a_hold_that_any_foreign_attack_stops() {
    let variant = anywhere();
    let mut judge = Judge::new(&variant);
    let mut counts = [0; 2];
    for seed in 0..300 {
        let mut rng = Rng::seeded(seed);
        let before = crowd(&variant, 40, &mut rng);
        let orders = tangle(&variant, &before, &mut rng);
        let is_transform = |order: &Order| matches!(order, Order::Transform { .. });
        let others = orders.iter().filter(|(_, order)| !is_transform(order));
        let holding: Orders = others.map(|(power, &order)| (power, order)).collect();
        let mut held = before.clone();
        let mut events = Vec::new();
        judge.play(&mut held, &holding, &mut events);

        let mut expected = units(&variant, &held);
        for (power, &order) in orders.iter() {
            let Order::Transform { unit, into } = order else { continue };
            let is_attacked = events.iter().any(|event| {
                let Event::Judged { power: attacker, order, outcome, .. } = *event else {
                    return false;
                };
                let Order::Move { to, .. } = order else { return false };
                let arrives = matches!(outcome, Outcome::Moved { .. } | Outcome::Bounced { .. });
                arrives && attacker != power && to.province() == unit.province()
            });
            counts[usize::from(is_attacked)] += 1;
            if !is_attacked {
                expected.retain(|name| *name != variant.map().write_unit(unit));
                expected.push(variant.map().write_unit(into));
            }
        }
        expected.sort();
        let mut after = before.clone();
        judge.play(&mut after, &orders, &mut ());
        assert_eq!(units(&variant, &after), expected, "seed {seed}");
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}

#[test]
fn lists_agree_with_validation_and_a_pick_is_uniform() {
    let restricted = classical_with(
        r#"transform: Not(Power("England")),
           restrictions: [(rule: "Armies stay armies.", when: All([Order(Transform), Unit(Army)]))]"#,
    );
    for seed in 0..6 {
        check_crowd_and_its_retreats(&in_centres(), 30, seed);
        check_crowd_and_its_retreats(&restricted, 30, seed);
    }

    let variant = in_centres();
    let position = puzzle(&variant, "France: A Spa H; F Mao H; F Por H").before().clone();
    let spain = variant.map().province("Spa").unwrap();
    let mut generator = OrderGenerator::new(&variant);
    let mut rng = Rng::seeded(1);
    let count = generator.of(&position).count(spain);
    let mut picks = BTreeMap::new();
    for _ in 0..count * 400 {
        let mut orders = Orders::new();
        generator.sample(&position, variant.players(), &mut rng, &mut orders);
        let own = orders.orders().iter().find(|order| order.unit().unwrap().province() == spain);
        *picks.entry(variant.map().write_order(*own.unwrap())).or_insert(0) += 1;
    }
    assert!(picks.contains_key("A SPA T F SPA/NC") && picks.contains_key("A SPA T F SPA/SC"));
    // 400 are expected, with a standard deviation of 20.
    assert!(
        picks.len() == count && picks.values().all(|picks| (300..500).contains(picks)),
        "{picks:?}"
    );
}

/// What France's text is read as, or why it is refused.
fn read(variant: &Variant, text: &str) -> String {
    let sheet = "Units:\nFrance: A Bre, F Nap, A StP, F Spa/sc, A Par, F Nth, A Pic\nItaly: A Rom";
    let position = Sheet::read(variant, sheet).unwrap().position().clone();
    match variant.read_order(&position, variant.power("France").unwrap(), text) {
        Ok(order) => variant.map().write_order(order),
        Err(fault) => format!("{}; {}", fault.message, fault.suggestion),
    }
}

#[test]
fn it_is_read_as_people_write_it() {
    let variant = in_centres();
    let cases: [(&str, &[&str]); 5] = [
        (
            "A BRE T F BRE",
            &[
                "A Bre transforms",
                "a bre t",
                "A Bre T F",
                "Brest transform to fleet",
                "convert army Brest into a fleet",
                "The army at Brest transform to fleet.",
                "Transform Brest",
                "A Bre -> F Bre",
                "Brest becomes a fleet",
                "turn my army in Brest into a fleet please",
                "A Bre transforms (as we agreed)",
                "A BRE T F BRE [succeeds] It holds, and becomes a fleet.",
            ],
        ),
        ("F NAP T A NAP", &["F Nap -> army", "Naples to army", "F Nap will convert", "F Nap - A"]),
        (
            "A STP T F STP/NC",
            &[
                "A StP transforms (nc)",
                "A StP/nc transforms",
                "A StP T F StP(nc)",
                "A StP -> fleet (North Coast)",
                "St Petersburg becomes a fleet on the north coast",
                "transform A StP to F StP/nc",
                "A StP T StP/nc",
            ],
        ),
        ("F SPA/SC T A SPA", &["F Spa transforms", "F SPA/SC T A SPA/SC", "F Spa(sc) to army"]),
        (
            "A PAR S A BRE",
            &["A Par S A Bre T F Bre", "Paris supports Brest transforming into a fleet"],
        ),
    ];
    for (order, texts) in cases {
        for text in texts {
            assert_eq!(read(&variant, text), order, "{text}");
        }
    }
}

#[test]
fn a_refusal_says_why_and_what_is_possible() {
    let able = "France can transform A BRE, F NAP, F SPA/SC or A STP";
    for (text, refusal) in [
        (
            "A StP transforms",
            "a fleet in St Petersburg needs a coast; write A STP T F STP/NC or A STP T F STP/SC",
        ),
        (
            "A Par T F Par",
            &format!("A PAR cannot become a fleet in Paris, which is inland; {able}"),
        ),
        (
            "F Nth -> army",
            &format!("F NTH cannot become an army in the North Sea, which is a sea; {able}"),
        ),
        (
            "A Pic transforms",
            &format!("this variant does not let A PIC transform in Picardy now; {able}"),
        ),
        // The writer takes it for a fleet, and so wants an army.
        ("F Bre transforms", "the unit in Brest is an army already; write A BRE T F BRE"),
    ] {
        assert_eq!(read(&in_centres(), text).replace("St. ", "St "), refusal);
    }
    assert!(read(&in_centres(), "A Rom transforms").contains("belongs to Italy"));
    for text in ["A BRE T F BRE", "Brest transforms", "F Nap -> army"] {
        assert!(
            read(&Variant::classical(), text).starts_with("no unit can transform in Classical"),
            "{text}"
        );
    }
    let winter = Sheet::read(&in_centres(), "Winter 1901\nFrance: F Bre T A Bre").unwrap().judge();
    assert_eq!(winter.rulings()[0].refusal, Some(Refusal::WrongPhase));
}

#[test]
fn neighbouring_orders_and_lists_are_not_taken_for_one() {
    let judge = |sheet| {
        let report = Sheet::read(&in_centres(), sheet).unwrap().judge();
        let given = report.rulings().iter().filter(|ruling| ruling.text.is_some());
        given.map(|ruling| ruling.order.clone().unwrap_or_default()).collect::<Vec<_>>().join("; ")
    };
    for sheet in [
        "France:\nF Bre transforms\nA Par - Bur",
        "France: F Bre transforms A Par - Bur",
        "France: F Bre T A Bre A Par - Bur",
        "France: Brest to army, Paris to Burgundy",
        "France:\n- F Bre -> army\n- A Par - Bur",
        "France:\nThe fleet in Brest transforms into\nan army. A Par - Bur",
    ] {
        assert_eq!(judge(sheet), "F BRE T A BRE; A PAR - BUR", "{sheet}");
    }
    let builds =
        "Winter 1901\nUnits:\nFrance: A Bur\nOrders:\nFrance:\n- Army Paris\n- Fleet Brest";
    assert_eq!(judge(builds), "A PAR B; F BRE B");
}

fn played() -> (Game, Report) {
    let mut game = Game::new(&in_centres());
    let report =
        game.play("France: F Bre T A Bre \n Italy: A Ven T F Ven \n Austria: F Tri - Ven").unwrap();
    (game, report)
}

#[test]
fn posted_results_are_compared() {
    let (game, report) = played();
    let differences = |text: &str| PostedResults::judge(game.variant(), text).unwrap().differences;
    assert_eq!(differences(&report.to_string()), []);
    assert!(report.brief().contains("France transforms: F BRE T A BRE."), "{}", report.brief());
    let wrong = differences(
        "Spring 1901\nFrance: The fleet at Brest transform to army.\nItaly: The army at Venice transform to fleet.\n\
         Austria: The fleet at Trieste move to Venice. (fail)",
    );
    assert_eq!(wrong.iter().map(|it| &*it.subject).collect::<Vec<_>>(), ["A VEN T F VEN"]);
}

#[test]
fn it_comes_back_from_game_files_and_saved_games() {
    let (game, _) = played();
    assert_eq!(Game::from_json(&game.to_json()).unwrap().position(), game.position());
    let saved = to_saved_game(&game, Audience::GAME_MASTER);
    assert_eq!(saved["phases"][0]["orders"]["FRANCE"][0], "F BRE T A BRE");
    assert_eq!(saved["phases"][0]["results"]["A VEN"][0], "cut");
    let text = saved.to_string();
    let record = SavedGame::from_json(&text).unwrap().to_record(game.variant()).unwrap();
    assert_eq!(record.state(), game.position());
    assert_eq!(record.upheld().count(), 0);
}

#[cfg(feature = "godip-service")]
#[test]
fn godips_format_refuses_it() {
    let service = formats::GodipService::new(&in_centres());
    let orders = r#""Orders":{"France":{"bre":["Transform"]}}"#;
    let request = service.start(false).replace(r#""Orders":{}"#, orders);
    let error = service.resolve(request.as_bytes(), false).unwrap_err().to_string();
    assert!(error.contains("godip's format has no order to transform"), "{error}");
}

#[cfg(feature = "pictures")]
#[test]
fn a_picture_has_a_sign_for_success_and_one_for_failure() {
    let (game, report) = played();
    let atlas = Atlas::new(game.variant());
    let key = |picture| crate::pictures::texts(&picture, "legend").join(",");
    assert!(key(atlas.report(&report)).contains("transforms,fails to transform"));
    assert!(!key(atlas.position(game.position())).contains("transform"));
}

#[test]
fn the_agents_transform_an_army_that_is_stranded_and_no_other() {
    let variant = in_centres();
    let sheet =
        "Units:\nEngland: A Lon\nGermany: A Kie\nCentres:\nEngland: Lon, Edi, Lvp\nGermany: Kie";
    let start = Sheet::read(&variant, sheet).unwrap().position().clone();
    for seed in 0..10 {
        let mut agents: Vec<Box<dyn Agent<Variant>>> = Vec::new();
        for _ in variant.players().iter() {
            agents.push(if seed % 2 == 0 {
                Box::new(Greedy::default())
            } else {
                Box::new(Search::new(&variant, 8))
            });
        }
        let mut position = start.clone();
        Runner::new(&variant).max_turns(1).play(&mut position, &mut agents, seed, &mut ());
        let units = units(&variant, &position);
        assert!(units[0].starts_with("A ") && units[1] == "F LON", "{units:?}");
    }
}
