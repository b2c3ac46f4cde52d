//! A Diplomacy variant, described.

use std::collections::BTreeMap;

use boardjudge_diplomacy::{Map, Province, Setup, Terrain, Variant};
use boardjudge_kernel::text::{listing, sentence};
use schemars::JsonSchema;
use serde::Serialize;

use crate::session::VariantSummary;

/// A variant, for programs.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "DiplomacyVariant")]
pub(super) struct VariantInfo {
    name: String,
    game: &'static str,
    aliases: Vec<String>,
    description: Option<String>,
    designer: Option<String>,
    adapter: Option<String>,
    /// A short name for each kind of special rule that it has, such as `fog`.
    features: Vec<&'static str>,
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
    /// All the variant's special rules, in words.
    special_rules: Vec<String>,
    /// Those of them that forbid orders.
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
            aliases: variant.aliases().to_vec(),
            description: variant.description().map(str::to_owned),
            designer: variant.designer().map(str::to_owned),
            adapter: variant.adapter().map(str::to_owned),
            features: variant.features().collect(),
            powers: variant.players().iter().map(|power| variant.power_code(power)).collect(),
            provinces: map.provinces().len(),
            centers: map.centres().len(),
            victory: variant.centres_to_win(),
            board: with_board.then(|| Board {
                map: by_code(map).into_iter().map(province).collect(),
                start: variant.setup(variant.start()),
                special_rules: variant.special_rules().map(str::to_owned).collect(),
                restrictions: variant.restrictions().map(str::to_owned).collect(),
            }),
        }
    }
}

pub(super) fn summary(variant: &Variant) -> VariantSummary {
    let players = variant.players();
    let powers = players.iter().map(|power| variant.power_name(power));
    let credits = variant.designer().into_iter().chain(variant.adapter());
    VariantSummary {
        names: [&[variant.name().to_owned()], variant.aliases()].concat(),
        players: (players.len(), players.len()),
        places: variant.map().provinces().len(),
        centres: Some(variant.map().centres().len()),
        features: variant.features().collect(),
        description: variant.description().unwrap_or_default().to_owned(),
        keywords: credits.chain(powers).map(str::to_owned).collect(),
    }
}

pub(super) fn headline(variant: &Variant) -> String {
    let map = variant.map();
    let total = map.centres().len();
    let centres = match variant.centres_to_win_outright() {
        Some(needed) => format!("{needed} of {total} centres win"),
        None => format!("{total} centres"),
    };
    format!(
        "{}: {} powers, {} provinces, {centres}{}",
        variant.name(),
        variant.players().len(),
        map.provinces().len(),
        variant.designer().map(|designer| format!(", by {designer}")).unwrap_or_default()
    )
}

pub(super) fn text(variant: &Variant) -> String {
    let map = variant.map();
    let start = variant.start();
    let mut text = headline(variant) + "\n";
    if let Some(description) = variant.description() {
        text += &format!("{description}\n");
    }
    if let Some(adapter) = variant.adapter() {
        text += &format!("Adapted by {}\n", sentence_end(adapter));
    }
    if !variant.aliases().is_empty() {
        text += &format!("Also called {}\n", sentence_end(&listing(variant.aliases(), "or")));
    }
    let first_phase = variant.phase_name(start.phase());
    text += &format!("It begins in {first_phase}, under {} rules.\n", variant.rulebook());
    if variant.features().any(|feature| feature == "special-victory") {
        text += "\nWays to win\n";
        for way in variant.ways_to_win() {
            text += &format!("  - {way}\n");
        }
    }
    if variant.special_rules().next().is_some() {
        text += "\nSpecial rules\n";
    }
    for rule in variant.special_rules() {
        text +=
            &format!("  - {}\n", if rule.ends_with('.') { rule.into() } else { sentence(rule) });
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

/// A name with a full stop after it, unless it ends with one.
fn sentence_end(name: &str) -> String {
    format!("{}.", name.trim_end_matches('.'))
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
