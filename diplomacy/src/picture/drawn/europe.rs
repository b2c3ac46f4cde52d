//! The classical board, which `xtask/map/draw.py` draws from Natural Earth's coastlines.

use std::collections::BTreeMap;

use kurbo::BezPath;
use serde::Deserialize;

use crate::picture::board::Board;
use crate::{Map, Terrain};

#[derive(Deserialize)]
struct Europe<'a> {
    size: (f64, f64),
    impassable: &'a str,
    lands: BTreeMap<&'a str, &'a str>,
    seas: BTreeMap<&'a str, &'a str>,
    units: BTreeMap<&'a str, (f64, f64)>,
}

/// The board and its impassable land, if the map is most of Europe and nothing else. Switzerland
/// may be a province.
pub(super) fn board(map: &Map) -> Option<(Board, BezPath)> {
    let mut europe: Europe = serde_json::from_str(include_str!("europe.json")).ok()?;
    if map.len() * 2 < europe.lands.len() + europe.seas.len() {
        return None;
    }
    let shapes = map.provinces().map(|province| {
        let is_sea = map.terrain(province) == Terrain::Sea;
        let regions = if is_sea { &mut europe.seas } else { &mut europe.lands };
        BezPath::from_svg(regions.remove(&*map.code(province).to_lowercase())?).ok()
    });
    let mut board = Board::new(europe.size.into(), shapes.collect::<Option<_>>()?);
    for location in map.locations() {
        let &stand = europe.units.get(&*map.location_code(location).to_lowercase())?;
        board.stands.insert(location, stand.into());
    }
    let unused = europe.lands.into_values().chain(europe.seas.into_values());
    let impassable: String = unused.chain([europe.impassable]).collect();
    Some((board, BezPath::from_svg(&impassable).ok()?))
}
