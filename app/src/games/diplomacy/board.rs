//! A Diplomacy variant, described.

use std::io::{self, Write};

use boardjudge_diplomacy::{Map, Province, Variant};
use serde_json::{Value, json};

pub(crate) fn headline(variant: &Variant) -> String {
    let map = variant.map();
    let designer =
        variant.designer().map(|designer| format!(", by {designer}")).unwrap_or_default();
    let (powers, provinces, centres) =
        (variant.players().len(), map.provinces().len(), map.centres().len());
    format!(
        "{}: {powers} powers, {provinces} provinces, {} of {centres} centres win{designer}",
        variant.name(),
        variant.centres_to_win()
    )
}

pub(super) fn summary(variant: &Variant) -> Value {
    json!({
        "name": variant.name(),
        "game": "diplomacy",
        "designer": variant.designer(),
        "powers": Value::from_iter(variant.players().iter().map(|power| variant.power_code(power))),
        "provinces": variant.map().provinces().len(),
        "centers": variant.map().centres().len(),
        "victory": variant.centres_to_win(),
    })
}

fn by_code(map: &Map) -> Vec<Province> {
    let mut provinces: Vec<_> = map.provinces().collect();
    provinces.sort_by_key(|&province| map.code(province));
    provinces
}

/// Each unit that could stand in a province, with where it can move.
fn moves(map: &Map, province: Province) -> impl Iterator<Item = (String, Vec<String>)> {
    map.possible_units(province).map(|unit| {
        let mut codes: Vec<_> =
            map.destinations(unit).iter().map(|&to| map.location_code(to)).collect();
        codes.sort();
        (map.write_unit(unit), codes)
    })
}

pub(crate) fn details(variant: &Variant) -> Value {
    let map = variant.map();
    let provinces = by_code(map).into_iter().map(|province| {
        json!({
            "code": map.code(province),
            "name": map.name(province),
            "terrain": map.terrain(province),
            "center": map.is_centre(province),
            "home": map.home(province).map(|power| variant.power_code(power)),
            "moves": Value::Object(moves(map, province).map(|(unit, to)| (unit, json!(to))).collect()),
        })
    });
    let mut details = summary(variant);
    details["map"] = Value::from_iter(provinces);
    details["start"] = json!(variant.setup(variant.start()));
    details["restrictions"] = Value::from_iter(variant.restrictions());
    details
}

pub(super) fn show(out: &mut impl Write, variant: &Variant) -> io::Result<()> {
    let (map, start) = (variant.map(), variant.start());
    writeln!(
        out,
        "{}\nIt begins in {}, under {} rules.",
        headline(variant),
        start.phase(),
        variant.rulebook()
    )?;
    variant.restrictions().try_for_each(|rule| writeln!(out, "  - {rule}"))?;
    writeln!(out, "\nPowers")?;
    for power in variant.powers() {
        let centres: Vec<_> = start.centres_of(power).map(|centre| map.code(centre)).collect();
        let units: Vec<_> = start.units_of(power).map(|unit| map.write_unit(unit)).collect();
        writeln!(
            out,
            "  {}: owns {}; has {}",
            variant.power_name(power),
            or_none(centres.join(", ")),
            or_none(units.join(", "))
        )?;
    }
    writeln!(out, "\nProvinces (* is a supply centre)")?;
    for province in by_code(map) {
        let moves: Vec<_> = moves(map, province)
            .map(|(unit, to)| format!("{unit} to {}", or_none(to.join(" "))))
            .collect();
        writeln!(
            out,
            "  {}{}: {}",
            map.name(province),
            if map.is_centre(province) { "*" } else { "" },
            moves.join("; ")
        )?;
    }
    Ok(())
}

fn or_none(list: String) -> String {
    if list.is_empty() { "none".to_owned() } else { list }
}
