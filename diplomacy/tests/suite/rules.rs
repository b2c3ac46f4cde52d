//! Rules that the DATC does not reach: other rulebooks, other variants, and the causes of results.

use boardjudge_diplomacy::{Outcome, Report, Rulebook, Sheet, Stance, Variant};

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
    let Outcome::Bounced { strength: 1, by, .. } = cause(&report, 0) else { panic!("{report}") };
    assert_eq!((&*by.unit, by.stance, by.strength), ("BEL", Stance::Holding, 1));
    assert!(matches!(cause(&report, 1), Outcome::Cut { by, .. } if by == "MUN"));
    let dislodged = report.rulings()[1].dislodged.clone().unwrap();
    assert_eq!(
        (&*dislodged.by, dislodged.attack, dislodged.defence, dislodged.destroyed),
        ("MUN", 2, 1, false)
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
