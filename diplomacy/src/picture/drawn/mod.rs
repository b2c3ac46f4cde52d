//! The maps that we draw ourselves: Europe, and regions grown from any variant's borders.

mod europe;
mod growth;
mod labels;
mod layout;
mod links;
mod springs;
mod stands;
mod tracing;

use std::fmt::Write;

use boardjudge_draw::Colour;
use kurbo::BezPath;

use self::labels::Labels;
use self::links::Links;
use super::board::Board;
use super::ink::{SHOWN, layer, outline};
use super::{Artwork, CentreMarks, pieces::Liveries};
use crate::{Map, Terrain};

const LAND: Colour = Colour::hex(0xf3ead3);
pub(super) const BORDER: Colour = Colour::hex(0x6e6350);
const SEA: Colour = Colour::hex(0xc9dde3);
const SEA_BORDER: Colour = Colour::hex(0x7396a6);
const SHALLOWS: Colour = Colour::hex(0xdcebee);
const IMPASSABLE: &str = concat!(
    r#"<defs><pattern id="no-entry" patternUnits="userSpaceOnUse" width="7" height="7">"#,
    r##"<path d="M0 0h7v7H0z" fill="#c5bfb1"/><path d="M-1 8L8-1M-1 1L1-1M6 8L8 6" stroke="#a59e8e"/>"##,
    "</pattern></defs>"
);

pub(super) fn draw(map: &Map, liveries: &Liveries) -> (Board, Artwork) {
    let (mut board, wilds) = match europe::board(map) {
        Some((board, wilds)) => (board, Some(wilds)),
        None => (grown(map), None),
    };
    let Links { svg: links, rooms } = Links::of(map, &mut board);
    let Labels { dots, names, rooms } = Labels::place(map, &board, liveries, rooms);
    board.names = rooms;
    let below = background(map, &board, wilds.as_ref());
    let above = vec![layer("links", SHOWN, links), layer("names", SHOWN, names)];
    (board, Artwork { below, above, centres: CentreMarks::Ours(dots) })
}

fn grown(map: &Map) -> Board {
    let sites = layout::Sites::of(map);
    let mut board =
        Board::new(sites.size, tracing::shapes(&growth::regions(map, &sites), map.len()));
    stands::place(map, &mut board, &sites);
    board
}

/// With no `wilds`, all that is no province is impassable land.
fn background(map: &Map, board: &Board, wilds: Option<&BezPath>) -> String {
    let shapes = |wanted: fn(Terrain) -> bool| -> String {
        let provinces = map.provinces().filter(|&province| wanted(map.terrain(province)));
        provinces
            .map(|it| format!(r#"<path d="{}"/>"#, outline(&board.shapes[it.index()])))
            .collect()
    };
    let (width, height) = board.size.into();
    let rest = if wilds.is_some() { SEA.to_string() } else { "url(#no-entry)".into() };
    let mut svg = format!(
        r#"{IMPASSABLE}<rect width="{width}" height="{height}" fill="{rest}"/><g fill="{SEA}" stroke="{SEA_BORDER}" stroke-width="1.4">{}</g>"#,
        shapes(|terrain| terrain == Terrain::Sea)
    );
    if let Some(wilds) = wilds {
        _ = write!(
            svg,
            r##"<use xlink:href="#all-land" stroke="{SHALLOWS}" stroke-width="7"/><path d="{}" fill="url(#no-entry)" stroke="{BORDER}" stroke-width=".7"/>"##,
            outline(wilds)
        );
    }
    _ = write!(
        svg,
        r#"<g fill="{LAND}" stroke="{BORDER}" stroke-width="1.3"><g id="all-land">{}<g stroke-dasharray="6 4" fill="{}">{}</g></g></g>"#,
        shapes(|terrain| terrain > Terrain::Port),
        LAND.mixed(SEA, 0.45),
        shapes(|terrain| terrain == Terrain::Port)
    );
    svg
}
