//! The facts of a variant, as they were read from vDiplomacy's own installer.

use std::collections::{BTreeMap, BTreeSet};
use std::{fs, path::Path};

use anyhow::Result;
use boardjudge_diplomacy::{Terrain, Variant};
use serde::Deserialize;

use super::games::{place, power, same, unit};

#[derive(Deserialize)]
struct Reference {
    centres_to_win: Option<usize>,
    powers: Vec<Power>,
    provinces: BTreeMap<String, Province>,
    borders: Borders,
    #[serde(default)]
    one_way: Borders,
    #[serde(default)]
    slips: Vec<Slip>,
}

#[derive(Deserialize)]
struct Power {
    name: String,
    homes: Vec<String>,
    owns: Vec<String>,
    units: Vec<String>,
}

#[derive(Deserialize)]
struct Province {
    centre: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Borders {
    army: BTreeMap<String, Vec<String>>,
    fleet: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
struct Slip {
    kind: String,
}

pub fn check(variant: &Variant, path: &Path) -> Result<()> {
    let reference: Reference = serde_json::from_str(&fs::read_to_string(path)?)?;
    let mut recorded = recorded_facts(variant, &reference)?;
    // We let no army walk into a sea.
    if reference.slips.iter().any(|slip| slip.kind == "army_border_at_sea") {
        let map = variant.map();
        let is_at_sea =
            |code: &str| map.province(code).is_some_and(|at| map.terrain(at) == Terrain::Sea);
        recorded.retain(|fact| {
            !(fact.starts_with("A ") && fact.split(' ').skip(1).step_by(2).any(is_at_sea))
        });
    }
    let mut ours = our_facts(variant);
    if reference.centres_to_win.is_some() {
        ours.insert(format!("{} centres win", variant.centres_to_win()));
    }
    same(&recorded, &ours)
}

fn recorded_facts(variant: &Variant, reference: &Reference) -> Result<BTreeSet<String>> {
    let mut facts = BTreeSet::new();
    facts.extend(reference.centres_to_win.map(|count| format!("{count} centres win")));
    for (code, province) in &reference.provinces {
        facts.insert(format!("{} is a centre: {}", place(variant, code)?, province.centre));
    }
    for Power { name, homes, owns, units } in &reference.powers {
        let id = power(variant, name)?;
        let name = variant.power_name(id);
        for code in homes.iter().filter(|_| variant.players().contains(id)) {
            facts.insert(format!("{name} has its home in {}", place(variant, code)?));
        }
        for code in owns {
            facts.insert(format!("{name} owns {}", place(variant, code)?));
        }
        for text in units {
            facts.insert(format!("{name} has {}", unit(variant, text)?));
        }
    }
    for (borders, is_two_way) in [(&reference.borders, true), (&reference.one_way, false)] {
        for (kind, table) in [("A", &borders.army), ("F", &borders.fleet)] {
            for (from, others) in table {
                let from = place(variant, from)?;
                for to in others {
                    let to = place(variant, to)?;
                    facts.insert(format!("{kind} {from} - {to}"));
                    facts.extend(is_two_way.then(|| format!("{kind} {to} - {from}")));
                }
            }
        }
    }
    Ok(facts)
}

fn our_facts(variant: &Variant) -> BTreeSet<String> {
    let map = variant.map();
    let start = variant.start();
    let mut facts = BTreeSet::new();
    for province in map.provinces() {
        let code = map.code(province);
        facts.insert(format!("{code} is a centre: {}", map.is_centre(province)));
        if let Some(power) = map.home(province).filter(|&power| variant.players().contains(power)) {
            facts.insert(format!("{} has its home in {code}", variant.power_name(power)));
        }
        if let Some(power) = start.owner(province) {
            facts.insert(format!("{} owns {code}", variant.power_name(power)));
        }
        for unit in map.possible_units(province) {
            for &to in map.destinations(unit) {
                facts.insert(format!("{} - {}", map.write_unit(unit), map.location_code(to)));
            }
        }
    }
    for (power, unit) in start.units() {
        facts.insert(format!("{} has {}", variant.power_name(power), map.write_unit(unit)));
    }
    facts
}
