//! godip's own SVG maps, from the corpus: units must stand where godip's data has their markers.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use boardjudge_diplomacy::Atlas;
use serde_json::Value;

use crate::godip;
use crate::table::Table;
use crate::workspace::Corpus;

const SUITE: &str = "godip's maps";

pub fn run(corpus: &Corpus, table: &mut Table) -> Result<()> {
    match corpus.find("godip/maps") {
        Err(missing) => corpus.lacks(SUITE, missing, table),
        Ok(maps) => {
            for (name, path) in godip::entries(&maps)? {
                let checked = check(&maps.join(".."), name.trim_end_matches(".svg"), &path);
                table.check(SUITE, checked.map_err(|error| format!("{name}: {error:#}")));
            }
        }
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
        let ((x, y), (want_x, want_y)): (_, (f64, f64)) =
            (atlas.stand(location), serde_json::from_value(node["xy"].clone())?);
        ensure!(
            (x - want_x).hypot(y - want_y) < 1.5,
            "{id} is at {x}, {y} and not {want_x}, {want_y}"
        );
    }
    atlas.position(variant.start()).to_png(Some(300))?;
    Ok(())
}
