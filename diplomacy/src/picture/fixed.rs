//! The markup that is the same in every picture of a map, which is written only once.

use std::sync::{Arc, OnceLock};

use boardjudge_draw::{Colour, Escaped, Substitute, Tenths};
use boardjudge_kernel::picture::Draw;
use boardjudge_kernel::sort::sort_by_key;
use kurbo::{Circle, Point, Shape};

use super::board::Board;
use super::svg::{HIDDEN, SHOWN, layer, outline};
use super::{Artwork, CentreMarks};
use crate::{Location, Map, Province, Variant};

/// Whole layers, and what goes with them.
pub(super) struct Fixed {
    pub background: Arc<str>,
    pub provinces: Arc<str>,
    /// The layers that are drawn over the owners' colours.
    pub above: Vec<Arc<str>>,
    /// The layers `supply-centers` and `province-centers`.
    pub markers: [Arc<str>; 2],
    /// The layer `names`, with names and with codes. Each is written when first needed.
    pub names: [OnceLock<Arc<str>>; 2],
    pub centres: Vec<Centre>,
    pub substitutes: Vec<Substitute>,
}

/// A supply centre.
pub(super) struct Centre {
    pub province: Province,
    /// The id of its shape, escaped.
    pub id: String,
    /// Where it is marked.
    pub at: Point,
    /// By owner: its mark, which is drawn when first needed.
    pub marks: Vec<OnceLock<String>>,
}

impl Fixed {
    pub fn new(variant: &Variant, board: &Board, artwork: &Artwork) -> Fixed {
        let map = variant.map();
        let places = match &artwork.centres {
            CentreMarks::Ours(dots) => dots.clone(),
            CentreMarks::AtStands | CentreMarks::Unknown => {
                map.centres().iter().map(|&centre| (centre, board.stand(centre))).collect()
            }
        };
        let centre = |(province, at): (Province, Point)| Centre {
            province,
            id: id(map, province.into()),
            at,
            marks: variant.powers().map(|_| OnceLock::new()).collect(),
        };
        let centres: Vec<_> = places.into_iter().map(centre).collect();
        Fixed {
            background: layer("background", "fill-rule:evenodd", &artwork.below).into(),
            provinces: provinces(map, board).into(),
            above: artwork.above.iter().map(|layer| Arc::from(&**layer)).collect(),
            markers: markers(map, board, artwork, &centres).map(Arc::from),
            names: Default::default(),
            centres,
            substitutes: variant.substitutes(),
        }
    }
}

/// The id of a shape, escaped.
fn id(map: &Map, location: Location) -> String {
    Escaped(&map.godip_id(location)).to_string()
}

fn provinces(map: &Map, board: &Board) -> String {
    // Coasts are drawn over provinces, and small provinces over large ones.
    let area = |at: Location| board.shapes[at.province().index()].bounding_box().area();
    let mut places: Vec<_> = map.locations().map(|at| (at, -area(at) as i64)).collect();
    sort_by_key(&mut places, |&(location, rank)| (location.is_coast(), rank));
    let mut shapes = String::new();
    for (location, _) in places {
        let data = if location.is_coast() {
            outline(&Circle::new(board.stand(location), 22.0).to_path(0.5))
        } else {
            outline(&board.shapes[location.province().index()])
        };
        shapes += &format!(r#"<path id="{}" d="{data}"/>"#, id(map, location));
    }
    layer("provinces", HIDDEN, &shapes)
}

fn markers(map: &Map, board: &Board, artwork: &Artwork, centres: &[Centre]) -> [String; 2] {
    let centres: String = centres.iter().map(|centre| marker(&centre.id, centre.at)).collect();
    let mut others = String::new();
    let is_centre = |at: Location| !at.is_coast() && map.is_centre(at.province());
    for location in map.locations().filter(|&at| !is_centre(at)) {
        others += &marker(&id(map, location), board.stand(location));
    }
    let rings = |display| format!("{display};fill:#fff;stroke:{};stroke-width:1.5", Colour::INK);
    let display = if matches!(artwork.centres, CentreMarks::Ours(_)) { SHOWN } else { HIDDEN };
    [
        layer("supply-centers", &rings(display), &centres),
        layer("province-centers", &rings(HIDDEN), &others),
    ]
}

/// A dot in a ring, round the point `at`.
///
/// godip's clients take the path's first point for the province's place, and find it with
/// `^m\s+([\d-.]+),([\d-.]+)\s+`. So the path begins `m X,Y ` at the very middle.
fn marker(id: &str, at: Point) -> String {
    const DOT: &str = "m -1,0 a 1,1 0 1 0 2,0 1,1 0 1 0 -2,0 z";
    const RING: &str = "m -5.8,0 a 6.8,6.8 0 1 0 13.6,0 6.8,6.8 0 1 0 -13.6,0 z";
    format!(r#"<path id="{id}Center" d="m {},{} {DOT} {RING}"/>"#, Tenths(at.x), Tenths(at.y))
}
