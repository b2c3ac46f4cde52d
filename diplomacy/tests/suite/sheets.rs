//! Sheets of orders.

use boardjudge_diplomacy::{
    Game, Order, OrderGenerator, Orders, PhaseKind, PositionBuilder, Rng, Sheet, Variant,
};

use crate::{outcomes, puzzle};

fn given(text: &str) -> Vec<String> {
    let report = Sheet::read(&Variant::classical(), text).unwrap().judge();
    let given = report.rulings().iter().filter(|ruling| ruling.text.is_some()).count();
    outcomes(&report)[..given].to_vec()
}

fn faults(text: &str) -> String {
    Sheet::read_inferring_units(&Variant::classical(), text).unwrap_err().to_string()
}

#[test]
fn headings_and_lists_come_in_many_shapes() {
    for text in [
        "France\nA Par - Bur\nA Mar H\nGermany\nF Kie - Den",
        "\u{feff}Spring 1901\r\n\r\nFRANCE:\r\n\tA Par - Bur\r\n\tA Mar H\r\nGERMANY:\r\n\tF Kie - Den\r\n",
        "France\rA Par - Bur\rA Mar H\rGermany\rF Kie - Den",
        "France: A Par - Bur, A Mar H; Germany: F Kie - Den",
        "## French orders\n```\n- A Par - Bur\n- A Mar H  # for now\n```\n---\n**Germany:** F Kie - Den",
        "Orders for France:\n1. A Par - Bur\n2. A Mar H\n# A Bre - Pic\nGER:\nF Kie - Den",
        "France (Bob):\nA Par - Bur\nA Mar H\nGermany - 3 centres\nF Kie - Den",
        "par-bur\nmar h\nkie-den",
    ] {
        assert_eq!(
            given(text),
            ["A PAR - BUR: succeeds", "A MAR H: stands", "F KIE - DEN: succeeds"],
            "{text:?}"
        );
    }
}

#[test]
fn a_bad_line_costs_no_other_and_is_pointed_at() {
    let text = "France: A Par - Bur; A Mar - Peidmont\nGood luck!\nGermnay:\n  A Mun - Ruh\nItaly\n  A Ven H; A Ven - Tyr";
    let report = Sheet::read(&Variant::classical(), text).unwrap().judge();
    let places: Vec<_> =
        report.diagnostics().map(|fault| (fault.span.line, fault.span.column)).collect();
    assert_eq!(places, [(1, 30), (4, 3), (6, 12)]);
    let expected = [
        "A PAR - BUR: succeeds",
        "A Mar - Peidmont: illegal",
        "Good luck!: unreadable",
        "A Mun - Ruh: illegal",
        "A VEN H: stands",
        "A Ven - Tyr: illegal",
    ];
    assert_eq!(given(text), expected);
    assert!(report.rulings()[3].reason.starts_with("No power is called \"Germnay\""));
}

#[test]
fn orders_may_follow_the_position_without_a_title() {
    assert_eq!(given("Units\nFrance: A Bur\nFrance\nA Bur - Mun"), ["A BUR - MUN: succeeds"]);
}

#[test]
fn a_starred_unit_may_retreat_to_any_vacant_neighbour_unless_its_retreats_are_listed() {
    let orders = "\nOrders\nGermany: A Bur - Par";
    assert_eq!(
        given(&format!("F1901R\nUnits\nFrance: A Bur\nGermany: *A Bur{orders}")),
        ["A BUR R PAR: succeeds"]
    );
    let listed =
        format!("F1901R\nUnits\nFrance: A Bur\nDislodged\nGermany: A Bur -> Ruh, Munich{orders}");
    assert_eq!(given(&listed), ["A Bur - Par: illegal"]);
}

#[test]
fn every_fault_in_a_position_is_reported_with_its_place() {
    insta::assert_snapshot!(faults(
        "Units\nFrance: F Par, A Mar, F Mar, F Spa, A Pars, *A Bur\nPrussia: A Ber\nCentres\nFrance: Bur\nItaly: Rom\nTurkey: Rom"
    ));
    assert!(faults("Sommer 1901").starts_with("line 1, column 1: \"Sommer 1901\" is no phase"));
    assert!(faults("S1901M\nF1901M").ends_with("a sheet holds one phase"));
    assert!(faults(&"#".repeat(Sheet::SIZE_LIMIT + 1)).contains("at most 1 MB"));
}

#[test]
fn a_puzzle_gets_each_unit_that_its_order_allows() {
    let sheet = "England: Lon - Nth; Yor - Nwy; Nwg C Edi - Nwy; F Spa - Lyo\nFrance: Par S German A Mun - Bur; F Tyr H";
    let variant = Variant::classical();
    let units = variant.setup(puzzle(&variant, sheet).before()).units.unwrap();
    assert_eq!(units.get("ENGLAND").unwrap(), &["F LON", "F NWG", "F SPA/SC", "A YOR"]);
    assert_eq!(units.get("FRANCE").unwrap(), &["A PAR", "F TYS"]);
    assert_eq!(units.get("GERMANY").unwrap(), &["A MUN"]);
}

#[test]
fn a_puzzle_never_guesses_a_unit() {
    assert_eq!(
        faults("England: Lon - Wal"),
        "line 1, column 10: this order leaves its unit in doubt; write A LON or F LON"
    );
    assert!(faults("France\nA Par H\nGermny\nA Mun H").contains("no power is called"));
    assert!(faults("France\nGerman A Mun H").contains("called German, but stands under France"));
    assert!(faults("A Par - Bur").contains("nothing says whose"));
    assert!(
        faults("France: A Par H\nItaly: A Par H")
            .starts_with("line 2, column 8: A PAR and A PAR are both in Paris")
    );
}

/// Names such as Old Bramia, Springfield and Togo & Benin have words that mean something on a sheet.
#[test]
fn every_power_and_province_of_every_variant_can_be_written_by_its_name() {
    for variant in Variant::built_ins() {
        let map = variant.map();
        let phases = std::iter::successors(Some(variant.start().phase()), |&it| {
            Some(variant.phase_after(it))
        });
        let phase = phases.take(2).find(|phase| phase.kind() == PhaseKind::Movement).unwrap();
        let mut board = PositionBuilder::new(&variant, phase);
        let mut sheet = format!("Next phase: {}\n", variant.phase_name(phase));
        let mut expected = Vec::new();
        for (province, power) in
            map.provinces().zip(variant.players().iter().collect::<Vec<_>>().into_iter().cycle())
        {
            let unit = map.possible_units(province).next().unwrap();
            board.unit(power, unit).unwrap();
            let kind = &map.write_unit(unit)[..1];
            sheet +=
                &format!("{}:\n{kind} {} holds\n", variant.power_name(power), map.name(province));
            expected.push(Some(map.write_order(Order::Hold { unit })));
        }
        let report = Game::starting_from(&variant, board.build().unwrap()).play(&sheet).unwrap();
        for (ruling, expected) in report.rulings().iter().zip(&expected) {
            assert!(
                ruling.order == *expected && ruling.text.is_some(),
                "{}: {ruling:?}",
                variant.name()
            );
        }
    }
}

#[test]
fn a_province_that_ends_with_a_powers_name_makes_no_row_of_a_table() {
    let variant = Variant::built_in("Divided States").unwrap();
    let report = puzzle(&variant, "S2021M\nAlabama:\nA Dothan - Columbus, Georgia\nA Mobile H");
    assert!(report.rulings().iter().all(|ruling| ruling.power == "ALABAMA"), "{report}");
    assert_eq!(report.rulings()[0].outcome, [boardjudge_diplomacy::Tag::Succeeds]);
}

#[test]
fn the_end_of_a_report_opens_the_next_sheet() {
    for variant in Variant::built_ins() {
        let (mut game, mut menu, mut rng) =
            (Game::new(&variant), OrderGenerator::new(&variant), Rng::seeded(8));
        for _ in 0..if variant.map().provinces().len() == 75 { 30 } else { 8 } {
            let mut orders = Orders::new();
            match game.phase().kind() {
                PhaseKind::Movement => {
                    orders = crate::boards::tangle(&variant, game.position(), &mut rng);
                }
                _ => menu.sample(game.position(), variant.players(), &mut rng, &mut orders),
            }
            let report = game.play_orders(&orders).unwrap().to_string();
            let sheet = &report[report.find("Next phase").unwrap()..];
            assert_eq!(
                Sheet::read(&variant, sheet).map(|sheet| sheet.position().clone()).as_ref(),
                Ok(game.position()),
                "{sheet}"
            );
        }
    }
}

#[test]
fn a_unit_that_is_only_named_is_removed_only_in_a_list_of_removals() {
    let winter = |orders| {
        given(&format!(
            "W1901A\nUnits: France: A Par, A Pic, F MAO\nCentres: France: Par\nOrders\nFrance\n{orders}"
        ))
    };
    for orders in ["Remove A Pic, F MAO", "Disband:\nA Pic\nF MAO", "-A Pic; -F MAO"] {
        assert_eq!(winter(orders), ["A PIC D: succeeds", "F MAO D: succeeds"], "{orders}");
    }
    assert_eq!(
        winter("Build F Bre, A Par\n+A Pic"),
        ["Build F Bre: illegal", "A Par: illegal", "+A Pic: illegal"]
    );
}

#[test]
fn a_short_heading_that_is_also_a_province_is_still_a_heading() {
    assert_eq!(
        given("France: A Par H\nEng: F Lon - Eng"),
        ["A PAR H: stands", "F LON - ENG: succeeds"]
    );
}
