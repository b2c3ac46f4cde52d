//! Files that extend a built-in variant: reshaped provinces, where faults are shown, and warnings.

use std::io;

use boardjudge_diplomacy::{Game, Variant, VariantError};

/// The fields begin on line 2.
fn over(base: &str, fields: &str) -> String {
    format!("(format: 1, name: \"Mine\", extends: {base:?},\n{fields})")
}

fn no_file(_: &str) -> io::Result<String> {
    Err(io::ErrorKind::NotFound.into())
}

fn moves(variant: &Variant, unit: &str) -> String {
    let map = variant.map();
    let Ok(unit) = map.parse_unit(unit) else { return "cannot stand".into() };
    let mut codes: Vec<_> =
        map.destinations(unit).iter().map(|&to| map.location_code(to)).collect();
    codes.sort();
    codes.join(" ")
}

/// Each fault as the text that it points at in `text`, and its message.
fn findings(text: &str, error: Option<VariantError>) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for (file, fault) in error.iter().flat_map(VariantError::faults) {
        assert_eq!(file, None, "{fault}");
        let line = text.lines().nth(fault.span.line - 1).unwrap();
        let marked = line.chars().skip(fault.span.column - 1).take(fault.span.length).collect();
        found.push((marked, fault.message.clone()));
    }
    found
}

fn faults(text: &str) -> Vec<(String, String)> {
    findings(text, Variant::check_ron(text, no_file).err())
}

fn warnings(text: &str) -> Vec<(String, String)> {
    assert_eq!(faults(text), []);
    findings(text, Variant::warnings_in_ron(text, no_file))
}

#[test]
fn an_inherited_province_can_be_given_coasts() {
    let with_borders = |borders: &str| {
        let coasts = r#"provinces: [(code: "TUS", coasts: ["NC", "SC"])]"#;
        over("Classical", &format!("{coasts}, borders: (fleet: {{{borders}}})"))
    };
    let text =
        with_borders(r#""TUS/NC": ["LYO", "Piedmont"], "TYS": ["TUS/SC"], "ROM": ["TUS/SC"]"#);
    assert_eq!(warnings(&text), []);
    let variant = Variant::from_ron(&text).unwrap();
    assert_eq!(moves(&variant, "F TUS/NC"), "LYO PIE");
    assert_eq!(moves(&variant, "F ROM"), "NAP TUS/SC TYS");
    assert_eq!(moves(&variant, "A TUS"), "PIE ROM VEN");

    let missing = "\"TUS\" has new coasts, and none of them has its inherited fleet border with";
    assert_eq!(
        warnings(&with_borders(r#""TUS/NC": ["LYO"], "TUS/SC": ["TYS"]"#)),
        [("TUS".into(), format!("{missing} PIE or ROM"))]
    );
    assert_eq!(
        faults(&with_borders("")),
        [("TUS".into(), format!("{missing} LYO, PIE, ROM or TYS"))]
    );
}

#[test]
fn an_inherited_province_can_lose_its_coasts_or_change_its_terrain() {
    let provinces = r#"provinces: [(code: "STP", coasts: []), (code: "SPA", terrain: Inland),
        (code: "BUL", terrain: Sea), (code: "BEL", terrain: Inland)]"#;
    let variant = Variant::from_ron(&over("Classical", provinces)).unwrap();
    assert_eq!(moves(&variant, "F STP"), "BAR BOT FIN LVN NWY");
    assert!(variant.start().units().any(|(_, unit)| variant.map().write_unit(unit) == "F STP"));
    assert_eq!(moves(&variant, "A SPA"), "GAS MAR POR");
    assert_eq!(moves(&variant, "F POR"), "MAO");
    assert_eq!(moves(&variant, "F BUL"), "AEG BLA CON GRE RUM");
    assert_eq!(moves(&variant, "A GRE"), "ALB SER");
    assert_eq!(moves(&variant, "F PIC"), "BRE ENG");
    assert_eq!(moves(&variant, "A PIC"), "BEL BRE BUR PAR");

    // A game file loads it by the same texts.
    let saved = Game::from_json(&Game::new(&variant).to_json()).unwrap();
    assert_eq!(moves(saved.variant(), "F STP"), "BAR BOT FIN LVN NWY");
}

#[test]
fn a_fault_in_what_is_inherited_is_shown_at_the_entry_that_caused_it() {
    for (base, fields, entry, inherited) in [
        ("Classical", r#"provinces: [(code: "BRE", terrain: Inland)]"#, "BRE", "France"),
        ("Fleet Rome", r#"provinces: [(code: "PAR", centre: false)]"#, "PAR", "no supply centre"),
        ("Classical", r#"provinces: [(code: "ADR", name: "Paris")]"#, "Paris", "another province"),
        ("Classical", r#"powers: [(name: "Austria", aliases: ["Turkish"])]"#, "Turkish", "Turkey"),
        ("Classical", r#"powers: [(name: "France", homes: ["MUN"])]"#, "MUN", "Germany"),
        ("Classical", r#"powers: [(name: "France", units: ["A MUN"])]"#, "A MUN", "Germany"),
        ("vdip-USofA", r#"remove: (powers: ["USA"])"#, "USA", "is no power"),
        ("vdip-Rinascimento", r#"remove: (provinces: ["ROM"])"#, "ROM", "is no province"),
        ("Classical", "calendar: [(season: Fall, years_after: 1)]", "Mine", "calendar"),
    ] {
        let found = faults(&over(base, fields));
        assert!(found.iter().all(|(marked, _)| marked == entry), "{found:?}");
        assert!(found.iter().any(|(_, message)| message.contains(inherited)), "{found:?}");
    }
}

#[test]
fn a_fault_with_no_one_cause_is_shown_at_extends() {
    let cut_off = over("Classical", r#"remove: (borders: {"TUN": ["NAF", "ION", "TYS", "WES"]})"#);
    let [(marked, message)] = &faults(&cut_off)[..] else { panic!("{:?}", faults(&cut_off)) };
    assert_eq!(marked, "Classical");
    assert!(message.contains("\"TUN\" is a centre that no unit can reach"), "{message}");
}

#[test]
fn whatever_is_done_to_one_province_no_fault_is_shown_in_a_built_in_file() {
    for base in ["Two Straits", "vdip-DutchRevolt"] {
        let variant = Variant::built_in(base).unwrap();
        for code in
            variant.map().provinces().step_by(3).map(|province| variant.map().code(province))
        {
            faults(&over(base, &format!("remove: (provinces: [{code:?}])")));
            for change in
                ["terrain: Sea", "terrain: Inland", "centre: false", r#"coasts: ["A", "B"]"#]
            {
                faults(&over(base, &format!("provinces: [(code: {code:?}, {change})]")));
            }
        }
    }
}

#[test]
fn the_check_warns_of_a_coast_with_no_sea_and_of_a_victory_for_several() {
    let warned = |fields| warnings(&over("Classical", fields));
    let no_sea =
        |marked: &str, code: &str| (marked.into(), format!("{code:?} is a coast with no sea"));
    assert_eq!(warned(r#"provinces: [(code: "PAR", terrain: Coastal)]"#), [no_sea("PAR", "PAR")]);
    assert_eq!(warned(r#"remove: (provinces: ["BAR"])"#), [no_sea("remove", "STP/NC")]);
    assert_eq!(warned("victory: (centres: 18)"), []);
    let message = "victory takes 17 of 34 centres, which 2 powers can have at once";
    assert_eq!(warned("victory: (centres: 17)"), [("victory".into(), message.into())]);
    // Its rivers are not the designer's doing.
    assert_eq!(warnings(&over("vdip-Germany1648", "")), []);
}

#[test]
fn a_designers_file_goes_before_a_built_in_variant_whose_name_is_not_reserved() {
    let powers = |base: &str| {
        let own = |_: &str| Ok(over("Classical", r#"remove: (powers: ["Italy"])"#));
        Variant::from_ron_with(&over(base, ""), own).unwrap().players().len()
    };
    assert_eq!([powers("colonial"), powers("standard")], [6, 6]);
    assert_eq!([powers("classical"), powers("France vs Austria")], [7, 2]);
}
