//! Reads a map and boards as JSON, and writes the best time for a board and each one's units.

use std::{hint::black_box, io, time::Instant};

use diplomacy::geo::builder::ProvinceRegistry;
use diplomacy::geo::{Map, Province, RegionKey, SupplyCenter, Terrain};
use diplomacy::judge::{MappedMainOrder, Rulebook, Submission};
use diplomacy::{ShortName, UnitPosition, UnitPositions};
use serde::Deserialize;

const PASSES: usize = 5;

/// The crate's own standard map lacks eleven borders, so it gets ours.
#[derive(Deserialize)]
struct Input {
    /// A province, perhaps a coast, and a terrain.
    regions: Vec<(String, Option<String>, String)>,
    borders: Vec<[String; 3]>,
    /// Units and orders.
    boards: Vec<[Vec<String>; 2]>,
}

fn map(input: &Input) -> Map {
    let terrain = |name: &str| match name {
        "land" => Terrain::Land,
        "sea" => Terrain::Sea,
        _ => Terrain::Coast,
    };
    let mut provinces = ProvinceRegistry::default();
    for (code, ..) in &input.regions {
        let province = Province { short_name: code.clone(), supply_center: SupplyCenter::None };
        provinces.register(province).unwrap();
    }
    let mut regions = provinces.finish();
    for (code, coast, kind) in &input.regions {
        let coast = coast.as_ref().map(|coast| coast.parse().unwrap());
        regions.register(code, coast, terrain(kind)).unwrap();
    }
    let mut borders = regions.finish();
    for [from, to, kind] in &input.borders {
        borders.register(from, to, terrain(kind)).unwrap();
    }
    borders.finish()
}

fn main() {
    let input: Input = serde_json::from_reader(io::stdin().lock()).unwrap();
    let map = map(&input);
    let mut seconds = 0.0;
    let mut results = Vec::new();
    for [units, orders] in &input.boards {
        let units: Vec<UnitPosition<RegionKey>> =
            units.iter().map(|unit| unit.parse().unwrap()).collect();
        let orders: Vec<MappedMainOrder> =
            orders.iter().map(|order| order.parse().unwrap()).collect();
        let pass = |_| {
            let start = Instant::now();
            let submission = Submission::new(&map, &units, orders.clone());
            let outcome = submission.adjudicate(Rulebook::default());
            let retreats = outcome.to_retreat_start();
            let standing = black_box(retreats.unit_positions());
            let time = start.elapsed();
            let names = standing
                .iter()
                .map(|unit| format!("{} {}", unit.nation(), unit.region.short_name()));
            (time, names.collect::<Vec<_>>())
        };
        let (best, standing) = (0..PASSES).map(pass).min().unwrap();
        seconds += best.as_secs_f64() / input.boards.len() as f64;
        results.push(standing);
    }
    println!("{}", serde_json::json!({ "seconds": seconds, "results": results }));
}
