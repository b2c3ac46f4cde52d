//! The maps that we draw ourselves: Europe, and regions grown from any variant's borders.

mod growth;
mod labels;
mod layout;
mod links;
mod springs;
mod stands;
mod tracing;

use std::collections::BTreeMap;
use std::fmt::Write;

use boardjudge_draw::Colour;
use kurbo::BezPath;
use serde::Deserialize;

use self::links::Links;
use super::board::Board;
use super::pieces::Pieces;
use super::svg::{SHOWN, layer, outline};
use super::{Artwork, CentreMarks};
use crate::{Map, Terrain};

pub(super) const LAND: Colour = Colour::hex(0xf3ead3);
pub(super) const BORDER: Colour = Colour::hex(0x6e6350);
pub(super) const SEA: Colour = Colour::hex(0xc9dde3);
const SEA_BORDER: Colour = Colour::hex(0x7396a6);
const SHALLOWS: Colour = Colour::hex(0xdcebee);
const IMPASSABLE: &str = concat!(
    r#"<defs><pattern id="no-entry" patternUnits="userSpaceOnUse" width="7" height="7">"#,
    r##"<path d="M0 0h7v7H0z" fill="#c5bfb1"/><path d="M-1 8L8-1M-1 1L1-1M6 8L8 6" stroke="#a59e8e"/>"##,
    "</pattern></defs>"
);

pub(super) fn draw(map: &Map, pieces: &Pieces) -> (Board, Artwork) {
    let (mut board, impassable) = match europe(map) {
        Some((board, impassable)) => (board, Some(impassable)),
        None => (grown(map), None),
    };
    let links = Links::of(map, &mut board);
    let (dots, labels) = labels::place(map, &mut board, pieces, links.boxes);
    let below = background(map, &board, impassable.as_ref());
    let above = vec![layer("links", SHOWN, &links.svg)];
    let centres = CentreMarks::Ours(dots);
    (board, Artwork { below, above, labels: Some(labels), centres, key: Vec::new() })
}

fn grown(map: &Map) -> Board {
    let sites = layout::Sites::of(map);
    let mut board =
        Board::new(sites.size, tracing::shapes(&growth::regions(map, &sites), map.len()));
    stands::place(map, &mut board, &sites);
    board
}

/// Seas and land. What is neither a province nor `impassable` is sea; without that shape it is impassable.
fn background(map: &Map, board: &Board, impassable: Option<&BezPath>) -> String {
    let mut seas = String::new();
    let mut ports = String::new();
    let mut lands = String::new();
    for province in map.provinces() {
        let group = match map.terrain(province) {
            Terrain::Sea => &mut seas,
            Terrain::Port => &mut ports,
            Terrain::Coastal | Terrain::Inland => &mut lands,
        };
        _ = write!(group, r#"<path d="{}"/>"#, outline(&board.shapes[province.index()]));
    }
    let (width, height) = board.size.into();
    let rest = if impassable.is_some() { SEA.to_string() } else { "url(#no-entry)".into() };
    let mut svg = format!(r#"{IMPASSABLE}<rect width="{width}" height="{height}" fill="{rest}"/>"#);
    _ = write!(svg, r#"<g fill="{SEA}" stroke="{SEA_BORDER}" stroke-width="1.4">{seas}</g>"#);
    if let Some(data) = impassable.map(outline) {
        _ = write!(svg, r##"<use xlink:href="#all-land" stroke="{SHALLOWS}" stroke-width="7"/>"##);
        let style = format!(r#"fill="url(#no-entry)" stroke="{BORDER}" stroke-width=".7""#);
        _ = write!(svg, r#"<path d="{data}" {style}/>"#);
    }
    _ = write!(lands, r#"<g stroke-dasharray="6 4" fill="{}">{ports}</g>"#, LAND.mixed(SEA, 0.45));
    let lands = format!(r#"<g id="all-land">{lands}</g>"#);
    svg + &format!(r#"<g fill="{LAND}" stroke="{BORDER}" stroke-width="1.3">{lands}</g>"#)
}

/// The classical board, which `xtask/map/draw.py` draws from Natural Earth's coastlines.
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
fn europe(map: &Map) -> Option<(Board, BezPath)> {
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
