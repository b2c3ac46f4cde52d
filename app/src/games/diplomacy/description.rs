//! A Diplomacy variant, described.

use std::collections::BTreeMap;

use boardjudge_diplomacy::{Map, Province, Setup, Terrain, Variant};
use schemars::JsonSchema;
use serde::Serialize;

/// A variant, for programs.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "DiplomacyVariant")]
pub(super) struct VariantInfo {
    name: String,
    game: &'static str,
    designer: Option<String>,
    powers: Vec<String>,
    provinces: usize,
    centers: usize,
    /// How many centres win.
    victory: usize,
    #[serde(flatten)]
    board: Option<Board>,
}

#[derive(Serialize, JsonSchema)]
struct Board {
    map: Vec<ProvinceInfo>,
    start: Setup,
    /// The variant's special rules, in words.
    restrictions: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct ProvinceInfo {
    code: String,
    name: String,
    terrain: Terrain,
    center: bool,
    home: Option<String>,
    /// Each unit that could stand there, with where it can move.
    moves: BTreeMap<String, Vec<String>>,
}

impl VariantInfo {
    pub fn of(variant: &Variant, with_board: bool) -> VariantInfo {
        let map = variant.map();
        let province = |province| ProvinceInfo {
            code: map.code(province).to_owned(),
            name: map.name(province).to_owned(),
            terrain: map.terrain(province),
            center: map.is_centre(province),
            home: map.home(province).map(|power| variant.power_code(power)),
            moves: moves(map, province).collect(),
        };
        VariantInfo {
            name: variant.name().to_owned(),
            game: "diplomacy",
            designer: variant.designer().map(str::to_owned),
            powers: variant.players().iter().map(|power| variant.power_code(power)).collect(),
            provinces: map.provinces().len(),
            centers: map.centres().len(),
            victory: variant.centres_to_win(),
            board: with_board.then(|| Board {
                map: by_code(map).into_iter().map(province).collect(),
                start: variant.setup(variant.start()),
                restrictions: variant.restrictions().map(str::to_owned).collect(),
            }),
        }
    }
}

pub(super) fn headline(variant: &Variant) -> String {
    let map = variant.map();
    format!(
        "{}: {} powers, {} provinces, {} of {} centres win{}",
        variant.name(),
        variant.players().len(),
        map.provinces().len(),
        variant.centres_to_win(),
        map.centres().len(),
        variant.designer().map(|designer| format!(", by {designer}")).unwrap_or_default()
    )
}

pub(super) fn text(variant: &Variant) -> String {
    let map = variant.map();
    let start = variant.start();
    let mut text = format!(
        "{}\nIt begins in {}, under {} rules.\n",
        headline(variant),
        start.phase(),
        variant.rulebook()
    );
    for rule in variant.restrictions() {
        text += &format!("  - {rule}\n");
    }
    text += "\nPowers\n";
    for power in variant.powers() {
        let centres: Vec<_> = start.centres_of(power).map(|centre| map.code(centre)).collect();
        let units: Vec<_> = start.units_of(power).map(|unit| map.write_unit(unit)).collect();
        let name = variant.power_name(power);
        text += &format!(
            "  {name}: owns {}; has {}\n",
            or_none(centres.join(", ")),
            or_none(units.join(", "))
        );
    }
    text += "\nProvinces (* is a supply centre)\n";
    for province in by_code(map) {
        let moves: Vec<_> = moves(map, province)
            .map(|(unit, to)| format!("{unit} to {}", or_none(to.join(" "))))
            .collect();
        let star = if map.is_centre(province) { "*" } else { "" };
        text += &format!("  {}{star}: {}\n", map.name(province), moves.join("; "));
    }
    text
}

fn by_code(map: &Map) -> Vec<Province> {
    let mut provinces: Vec<_> = map.provinces().collect();
    provinces.sort_unstable_by_key(|&province| map.code(province));
    provinces
}

/// Each unit that could stand in a province, with where it can move.
fn moves(map: &Map, province: Province) -> impl Iterator<Item = (String, Vec<String>)> {
    map.possible_units(province).map(|unit| {
        let mut codes: Vec<_> =
            map.destinations(unit).iter().map(|&to| map.location_code(to)).collect();
        codes.sort_unstable();
        (map.write_unit(unit), codes)
    })
}

fn or_none(list: String) -> String {
    if list.is_empty() { "none".to_owned() } else { list }
}
