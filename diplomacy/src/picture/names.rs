//! The provinces' names or codes, which lie over the orders.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use boardjudge_draw::{Colour, Face, Label};
use kurbo::{Point, Rect, Vec2};

use super::Atlas;
use super::board::Board;
use super::svg::{SHOWN, Whole, layer};
use crate::Map;

/// The width of the stroke that makes a halo round letters.
pub(super) const HALO: f64 = 4.5;

/// The layer `names`, and under it a halo for those that orders cross, which lie in these boxes.
pub(super) fn layers(atlas: &Atlas, crossed: &[Rect]) -> [Arc<str>; 2] {
    let labels = atlas.artwork.labels.as_ref();
    let written =
        labels.map(|labels| if atlas.shows_codes { &labels.codes } else { &labels.names });
    let names = atlas.fixed.names[usize::from(atlas.shows_codes)].get_or_init(|| {
        let content = match written {
            Some(written) => written,
            None if atlas.shows_codes => &codes_on_plates(atlas.variant.map(), &atlas.board),
            None => "",
        };
        layer("names", SHOWN, content).into()
    });
    let has_labels = written.map_or(atlas.shows_codes, |written| !written.is_empty());
    [halos(if has_labels { crossed } else { &[] }).into(), names.clone()]
}

fn halos(crossed: &[Rect]) -> String {
    if crossed.is_empty() {
        return String::new();
    }
    let mut boxes = String::new();
    for room in crossed.iter().map(|room| room.inflate(2.0, 3.0).expand()) {
        let [left, top, right, bottom] = [room.x0, room.y0, room.x1, room.y1].map(Whole);
        _ = write!(boxes, "M{left} {top}H{right}V{bottom}H{left}z");
    }
    // Pictures may share a page, where an id must mean the same in all of them.
    let mut hasher = DefaultHasher::new();
    boxes.hash(&mut hasher);
    let id = format!("crossed-{:x}", hasher.finish());
    let clip = format!(r#"<clipPath id="{id}"><path d="{boxes}"/></clipPath>"#);
    let stroke = format!(r#"stroke="{}" stroke-width="{HALO}""#, Colour::PAPER);
    let copy = format!(
        r##"<use xlink:href="#names" {stroke} clip-path="url(#{id})" aria-hidden="true"/>"##
    );
    layer("halos", SHOWN, &(clip + &copy))
}

/// Codes for a designer's map: each beside its unit, on a plate that sets it off from any artwork.
pub(super) fn codes_on_plates(map: &Map, board: &Board) -> String {
    const SIZE: f64 = 14.0;
    let units = map.locations().map(|at| Rect::from_center_size(board.stand(at), (36.0, 32.0)));
    let mut taken: Vec<_> = units.collect();
    let mut svg = String::new();
    for province in map.provinces() {
        let code = map.code(province);
        let width = Face::Regular.width(code, SIZE).min(70.0) + 6.0;
        let across = 20.0 + width / 2.0;
        let steps = [
            (0.0, 1.0),
            (0.0, -1.0),
            (1.0, 0.0),
            (-1.0, 0.0),
            (1.0, 0.7),
            (-1.0, 0.7),
            (1.0, -0.7),
            (-1.0, -0.7),
        ];
        let rooms = steps.map(|(right, down)| {
            let middle = board.stand(province) + Vec2::new(right * across, down * 29.0);
            Rect::from_center_size(middle, (width, SIZE + 2.0))
        });
        let cost = |room: &Rect| {
            let probes =
                [room.x0, room.center().x, room.x1].map(|x| Point::new(x, room.center().y));
            let outside =
                probes.iter().filter(|&&at| board.grid().at(at) != Some(province)).count();
            let is_off_map = !board.size.to_rect().contains_rect(*room);
            let covered = taken.iter().filter(|other| other.overlaps(*room)).count();
            outside + 3 * covered + 9 * usize::from(is_off_map)
        };
        let room = rooms.into_iter().min_by_key(cost).expect("there are eight rooms");
        taken.push(room);
        _ = write!(
            svg,
            r#"<rect x="{:.1}" y="{:.1}" width="{width:.1}" height="{:.1}" rx="4" fill="{}" fill-opacity=".8"/>{}"#,
            room.x0,
            room.y0,
            room.height(),
            Colour::PAPER,
            Label::new(code, room.center(), SIZE).within(width - 6.0)
        );
    }
    svg
}
