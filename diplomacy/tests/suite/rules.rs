//! Rules that the DATC does not reach: other rulebooks, other variants, and the causes of results.

use std::str::FromStr;

use boardjudge_diplomacy::{kernel::Rules, *};

use crate::{outcomes, puzzle, twenty_twenty};

#[track_caller]
fn check(sheet: &str, datc: &str, godip: &str) {
    for (rulebook, expected) in [(Rulebook::DATC, datc), (Rulebook::GODIP, godip)] {
        let outcomes = outcomes(&puzzle(&Variant::classical().with_rulebook(rulebook), sheet));
        assert_eq!(outcomes[0], expected, "{rulebook}");
    }
}

#[test]
fn only_godip_walks_an_army_whose_convoy_is_not_ordered() {
    check(
        "France: A Bel - Hol via convoy; F Nth H",
        "A BEL - HOL VIA: invalid",
        "A BEL - HOL VIA: succeeds",
    );
    check(
        "France: A Bel - Hol via convoy",
        "A Bel - Hol via convoy: illegal",
        "A BEL - HOL: succeeds",
    );
}

#[test]
fn only_godip_takes_a_needless_convoy_or_a_needed_supporter() {
    let detour = "France: F Wes C A Mar - Spa; A Mar - Spa; Italy: F Lyo C A Mar - Spa";
    check(detour, "F Wes C A Mar - Spa: illegal", "F WES C A MAR - SPA: available");
    check(
        "Turkey: F Bla S A Rum - Arm; A Rum - Arm",
        "F Bla S A Rum - Arm: illegal",
        "F BLA S A RUM - ARM: given",
    );
}

#[test]
fn only_godip_minds_a_coast_in_the_support_of_an_army() {
    check(
        "France: A Mar S A Gas - Spa/nc; A Gas - Spa",
        "A MAR S A GAS - SPA: given",
        "A Mar S A Gas - Spa/nc: illegal",
    );
}

#[test]
fn godip_removes_by_distance_from_home_and_then_by_its_own_codes() {
    check(
        "W1901A\nUnits: France: A Pic, A War\nCentres: France: War",
        "A PIC D: succeeds",
        "A WAR D: succeeds",
    );
    // godip spells the Norwegian Sea "nrg", which comes before "nth".
    check(
        "W1901A\nUnits: England: F Nth, F Nwg\nCentres: England: Edi",
        "F NTH D: succeeds",
        "F NWG D: succeeds",
    );
}

fn cause(report: &Report, index: usize) -> Outcome<String> {
    report.rulings()[index].cause.clone().unwrap()
}

#[test]
fn results_name_their_causes_and_strengths() {
    let sheet = "France: A Pic - Bel; A Bur S A Pic - Bel; Germany: A Bel H; A Mun - Bur; A Ruh S A Mun - Bur";
    let report = puzzle(&Variant::classical(), sheet);
    let Outcome::Bounced { strength, by, .. } = cause(&report, 0) else { panic!("{report}") };
    assert_eq!((&*by.unit, by.stance, by.strength), ("BEL", Stance::Holding, 1.into()));
    assert_eq!(strength, 1);
    assert!(matches!(cause(&report, 1), Outcome::Cut { by, .. } if by == "MUN"));
    let dislodged = report.rulings()[1].dislodged.clone().unwrap();
    assert_eq!(
        (&*dislodged.by, dislodged.attack, dislodged.defence, dislodged.destroyed),
        ("MUN", 2.into(), 1.into(), false)
    );
}

#[test]
fn a_ring_that_is_jammed_from_outside_blames_the_outsider() {
    let report =
        puzzle(&Variant::classical(), "Turkey: F Ank - Con; A Con - Smy; A Smy - Ank; A Bul - Con");
    assert!(matches!(cause(&report, 0), Outcome::Bounced { by, .. } if by.unit == "BUL"));
    assert_eq!(cause(&report, 2), Outcome::BlockedByOwnUnit);
}

#[test]
fn a_unit_that_fails_to_leave_is_not_said_to_have_its_supports() {
    let sheet =
        "France: F Nth - Hol; F Bel S F Nth - Hol; Germany: F Hol - Nth; F Hel S F Hol - Nth
                 England: F Nwg - Nth; F Edi S F Nwg - Nth; F Yor S F Nwg - Nth";
    let reason = puzzle(&Variant::classical(), sheet).rulings()[0].reason.clone();
    assert!(reason.ends_with("3 (with EDI and YOR) against 1."), "{reason}");
}

#[test]
fn twenty_twenty_builds_in_any_home_centre_that_is_owned() {
    let sheet = "W2001A\nUnits\nCentres: UK: Lon Mad Pai\nOrders\nUK: build A Mad; build A Pai";
    assert_eq!(
        outcomes(&Sheet::read(&twenty_twenty(), sheet).unwrap().judge()),
        ["A MAD B: succeeds", "build A Pai: illegal"]
    );
}

#[test]
fn twenty_twenty_is_won_by_a_lead_that_shrinks_each_year() {
    let winner = |phase: &str, spain: &str| {
        let variant = twenty_twenty();
        let sheet = format!("{phase}\nUnits\nCentres: UK: Lon Edi Dub\nSpain: {spain}");
        Sheet::read(&variant, &sheet)
            .unwrap()
            .position()
            .winner()
            .map(|power| variant.power_name(power).to_owned())
    };
    // A lead of 20 wins in 2001, so a lead of 2 in 2019.
    assert_eq!(winner("W2018A", "Mad"), None);
    assert_eq!(winner("F2019M", "Mad"), None);
    assert_eq!(winner("W2019A", "Mad").as_deref(), Some("UK"));
    assert_eq!(winner("S2020M", "Mad").as_deref(), Some("UK"));
    assert_eq!(winner("W2030A", "Mad Bar Cad"), None);
}

/// Seen in random play against the package.
#[test]
fn only_the_python_package_walks_an_army_whose_own_convoy_is_incomplete() {
    let sheet = "England: A Yor - Wal; F Nth C A Yor - Wal; France: F Eng H";
    check(sheet, "A YOR - WAL: invalid", "A YOR - WAL: invalid");
    let python = Variant::classical().with_rulebook(Rulebook::PYTHON_DIPLOMACY);
    assert_eq!(outcomes(&puzzle(&python, sheet))[0], "A YOR - WAL: succeeds");
}

#[test]
fn webdiplomacy_needs_via_convoy_and_does_not_remove_fleets_first() {
    let first = |sheet| {
        outcomes(&puzzle(&Variant::classical().with_rulebook(Rulebook::WEBDIPLOMACY), sheet))
            .remove(0)
    };
    assert_eq!(
        first("England: A Nwy - Swe; F Ska C A Nwy - Swe; Russia: A Swe - Nwy"),
        "A NWY - SWE: fails"
    );
    assert_eq!(
        first("W1901A\nUnits: Russia: A Gal, F Pru\nCentres: Russia: War"),
        "A GAL D: succeeds"
    );
}

#[test]
fn in_every_rulebook_a_convoyed_army_follows_one_that_leaves() {
    let brannan = r#"(format: 1, name: "Brannan", extends: "classical", rules: (brannan: true))"#;
    let books = Rulebook::ALL.iter().map(|&rulebook| Variant::classical().with_rulebook(rulebook));
    for variant in books.chain([Variant::from_ron(brannan).unwrap()]) {
        let sheet = "England: A Lon - Bel; F Nth C A Lon - Bel; France: A Bel - Pic";
        let outcomes = outcomes(&puzzle(&variant, sheet));
        assert!(
            outcomes[0].ends_with("succeeds") && outcomes[2].ends_with("succeeds"),
            "{outcomes:?}"
        );
    }
}

#[test]
fn a_retreat_is_open_only_to_the_coast_that_is_listed() {
    let sheet = "S1901R\nUnits\nEngland: F MAO\nDislodged\nFrance: F MAO may retreat to Spa/nc\nOrders\nFrance: ";
    for (coast, expected) in [("nc", "succeeds"), ("sc", "illegal")] {
        let sheet = Sheet::read(&Variant::classical(), &format!("{sheet}F MAO - Spa/{coast}"));
        assert!(outcomes(&sheet.unwrap().judge())[0].contains(expected), "{coast}");
    }
}

#[test]
fn in_the_opening_of_chaos_whoever_orders_nothing_gets_an_army() {
    let chaos = Variant::built_in("Chaos").unwrap();
    let after = Sheet::read(&chaos, "F Lon B").unwrap().judge().after().clone();
    let fleets = after.units().filter(|(_, unit)| unit.kind() == UnitKind::Fleet);
    assert_eq!((after.units().count(), fleets.count()), (34, 1));
}

#[test]
fn a_neutral_army_takes_no_orders_and_is_rebuilt() {
    let sengoku = Variant::built_in("Sengoku").unwrap();
    let neutral = sengoku.power("Neutral").unwrap();
    let map = sengoku.map();
    let hold: Orders = [(neutral, map.parse_order("A BIZ H").unwrap())].into_iter().collect();
    let mut judge = Judge::new(&sengoku);
    assert_eq!(judge.validate(sengoku.start(), &hold).refused()[0].refusal, Refusal::NeutralPower);

    let winter = Phase::from_str(&format!("W{}A", sengoku.start().phase().year())).unwrap();
    let mut builder = PositionBuilder::new(&sengoku, winter);
    builder.centre(neutral, map.province("BIZ").unwrap()).unwrap();
    let mut position = builder.build().unwrap();
    judge.play(&mut position, &Orders::new(), &mut ());
    assert_eq!(position.units().collect::<Vec<_>>(), [(neutral, map.parse_unit("A BIZ").unwrap())]);
}

/// The lead that wins Twenty Twenty is 20 centres in 2001, and one fewer each year.
#[test]
fn the_lead_that_wins_shrinks_at_each_count() {
    let variant = twenty_twenty();
    let leader = variant.players().lowest().unwrap();
    let wins = |phase: &str, centres| {
        let mut builder = PositionBuilder::new(&variant, phase.parse().unwrap());
        for &centre in &variant.map().centres()[..centres] {
            builder.centre(leader, centre).unwrap();
        }
        builder.build().unwrap().winner() == Some(leader)
    };
    for (phase, needed) in [("W2001A", 20), ("F2002M", 20), ("W2002A", 19), ("S2006M", 16)] {
        assert_eq!([wins(phase, needed - 1), wins(phase, needed)], [false, true], "{phase}");
    }
}

#[test]
fn only_powers_with_units_are_to_move_and_by_default_they_hold() {
    let variant = Variant::classical();
    let sheet = Sheet::read(&variant, "Units\nItaly: A Rom, F Nap").unwrap();
    let italy = variant.power("Italy").unwrap();
    assert_eq!(sheet.position().powers_to_order(), italy.into());
    let defaults = variant.default_orders(sheet.position(), italy);
    let mut spelt: Vec<_> =
        defaults.iter().map(|&order| variant.map().write_order(order)).collect();
    spelt.sort();
    assert_eq!(spelt, ["A ROM H", "F NAP H"]);
}
