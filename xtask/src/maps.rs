//! godip's own SVG maps, from the corpus: units must stand where godip's data has their markers.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use boardjudge_diplomacy::Atlas;
use serde_json::Value;

use crate::godip;
use crate::table::Table;
use crate::workspace::{Corpus, entries, stem};

const SUITE: &str = "godip's maps";
/// How far a unit may be from godip's marker, in the units of the SVG.
const TOLERANCE: f64 = 1.5;

pub fn run(corpus: &Corpus, table: &mut Table) -> Result<()> {
    let Some(maps) = corpus.find("godip/maps", SUITE, table) else { return Ok(()) };
    for (name, path) in entries(&maps)? {
        table.check(SUITE, check(&maps.join(".."), stem(&name), &path).context(name));
    }
    Ok(())
}

fn check(folder: &Path, slug: &str, path: &Path) -> Result<()> {
    let variant = godip::variant(folder, slug)?;
    let facts: Value = fs::read_to_string(folder.join(format!("variants/{slug}.json")))?.parse()?;
    let atlas = Atlas::from_svg(&variant, &fs::read_to_string(path)?)?;
    let provinces = facts["provinces"].as_object().context("no provinces")?;
    let coasts = provinces.values().filter_map(|province| province["coasts"].as_object()).flatten();
    for (id, node) in provinces.iter().chain(coasts) {
        let location = variant.map().location(id).with_context(|| format!("{id} is unknown"))?;
        let (x, y) = atlas.stand(location);
        let (want_x, want_y): (f64, f64) = serde_json::from_value(node["xy"].clone())?;
        let distance = (x - want_x).hypot(y - want_y);
        ensure!(distance < TOLERANCE, "{id} is at {x}, {y} and not {want_x}, {want_y}");
    }
    atlas.position(variant.start()).to_png(Some(300))?;
    Ok(())
}
