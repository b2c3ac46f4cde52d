//! One of our maps as SVG, with the key to the signs that it uses.

use std::collections::HashMap;
use std::fmt::Write;

use boardjudge_cartography::{Area, Outlines, Surface};
use boardjudge_draw::{Colour, Escaped, Face, Label};
use kurbo::{Point, Rect, Vec2};

use super::Drawn;
use super::labels::{DIRECTIONS_SIZE, LEADING, Name};
use super::layout::Layout;
use super::links::Link;
use crate::picture::svg::{Coords, SHOWN, circle, layer, line, outline, stroke};
use crate::picture::{Artwork, CentreMarks, KeyEntry, Labels};
use crate::{Map, Province, Terrain};

pub(in crate::picture) const LAND: Colour = Colour::hex(0xf3ead3);
pub(in crate::picture) const BORDER: Colour = Colour::hex(0x6e6350);
pub(in crate::picture) const SEA: Colour = Colour::hex(0xc9dde3);
/// The grey of hatched land.
pub(in crate::picture) const IMPASSABLE: Colour = Colour::hex(0xc5bfb1);
const SEA_BORDER: Colour = Colour::hex(0x7396a6);
const SURF: Colour = Colour::hex(0xdcebee);
const ISLET: Colour = Colour::hex(0xd5cfc0);
const RIVER: Colour = Colour::hex(0x4a94c4);
const LINK: Colour = Colour::hex(0x8a3f12);
const ON_LAND: Colour = Colour::hex(0x2e2921);
const AT_SEA: Colour = Colour::hex(0x3d6577);
const DASHED: &str = r#" stroke-dasharray="5 4""#;
/// The shapes of the samples in the key.
const PATCH: &str = "M-15-10h30v20h-30z";
const STROKE: [Point; 2] = [Point::new(-16.0, 0.0), Point::new(16.0, 0.0)];

/// The key, which explains each sign once.
#[derive(Default)]
struct Key(Vec<KeyEntry>);

impl Key {
    fn explain(&mut self, meaning: &'static str, sample: impl FnOnce() -> String) {
        if self.0.iter().all(|entry| entry.meaning != meaning) {
            self.0.push(KeyEntry { meaning, sample: sample() });
        }
    }
}

pub(super) fn artwork(map: &Map, drawn: &Drawn) -> Artwork {
    let outlines = &drawn.drawing.outlines;
    let layout = &drawn.layout;
    let mut key = Key::default();
    let [barren, closed_water, islets, lakes, shallows] = patches(map, outlines);

    let (width, height) = outlines.size().into();
    let mut below = hatching("no-entry", IMPASSABLE, Colour::hex(0xa59e8e));
    below += &hatching("no-sailing", SEA, Colour::hex(0xa3bac4));
    _ = write!(below, r#"<rect width="{width}" height="{height}" fill="{SEA}"/>"#);
    below += &fill(&closed_water, "url(#no-sailing)");
    _ = write!(below, r##"<use xlink:href="#coasts" stroke="{SURF}" stroke-width="7"/>"##);
    below += &fill(&barren, "url(#no-entry)");
    _ = write!(below, r#"<g fill="{LAND}"><g id="all-land">"#);
    for province in map.provinces().filter(|&province| map.terrain(province) != Terrain::Sea) {
        _ = write!(below, r##"<use xlink:href="#{}"/>"##, Escaped(&map.godip_id(province.into())));
    }
    below += "</g></g>";
    if !(barren.is_empty() && closed_water.is_empty()) {
        key.explain("cannot be entered", || fill(PATCH, "url(#no-entry)"));
    }

    // Water in a land province is painted over its owner's colour.
    let wash = |data: &str| format!(r#"<g opacity=".55">{}</g>"#, fill(data, SEA));
    let mut water = fill(&lakes, SEA) + &fill(&islets, ISLET);
    if !shallows.is_empty() {
        water += &wash(&shallows);
        let meaning = if drawn.drawing.is_on_earth { "water of a land province" } else { "port" };
        key.explain(meaning, || {
            fill(PATCH, LAND) + &wash(PATCH) + &stroke(PATCH, BORDER, 1.1, DASHED)
        });
    }
    let rivers: String = outlines.waterways.iter().map(|river| line(&river.points())).collect();
    let river = |data: &str| stroke(data, RIVER, 4.5, "") + &stroke(data, SEA, 1.8, "");
    let mut lines = water + &boundaries(outlines);
    if !rivers.is_empty() {
        lines += &river(&rivers);
        key.explain("river or canal for fleets", || river(&line(&STROKE)));
    }
    let above = vec![
        layer("borders", "fill-rule:evenodd", &lines),
        layer("links", SHOWN, &links(map, layout, width, &mut key)),
    ];
    let centres = map.centres().iter().copied().zip(layout.centres.points());
    let centres = CentreMarks::Ours(centres.collect());
    Artwork { below, above, labels: Some(labels(map, layout)), centres, key: key.0 }
}

fn hatching(id: &str, ground: Colour, lines: Colour) -> String {
    let tile = format!(
        r#"<path d="M0 0h7v7H0z" fill="{ground}"/><path d="M-1 8L8-1M-1 1L1-1M6 8L8 6" stroke="{lines}"/>"#
    );
    format!(
        r#"<defs><pattern id="{id}" patternUnits="userSpaceOnUse" width="7" height="7">{tile}</pattern></defs>"#
    )
}

fn fill(data: &str, paint: impl std::fmt::Display) -> String {
    if data.is_empty() { String::new() } else { format!(r#"<path d="{data}" fill="{paint}"/>"#) }
}

/// The outlines of impassable land, impassable water, islets, lakes and shallows.
fn patches(map: &Map, outlines: &Outlines) -> [String; 5] {
    let group = |Area { province, surface }| {
        let is_sea = province.map(|index| map.terrain(Province::new(index.into())) == Terrain::Sea);
        match (is_sea, surface) {
            (None, Surface::Land) => Some(0),
            (None, _) => Some(1),
            (Some(true), Surface::Land) => Some(2),
            (Some(false), Surface::Water) => Some(3),
            (Some(false), Surface::Shallows) => Some(4),
            (Some(_), _) => None,
        }
    };
    let shapes = outlines.outlines(5, group);
    std::array::from_fn(|index| outline(&shapes[index]))
}

fn boundaries(outlines: &Outlines) -> String {
    let [mut coasts, mut inner_shores, mut on_land, mut at_sea, mut dashed] =
        [const { String::new() }; 5];
    for edge in &outlines.edges {
        let [Some(left), Some(right)] = edge.sides else { continue };
        let surfaces = [left.surface, right.surface];
        let lands = surfaces.iter().filter(|&&surface| surface == Surface::Land).count();
        let is_inner = left.province == right.province;
        let data = match lands {
            2 => &mut on_land,
            1 if is_inner => &mut inner_shores,
            1 => &mut coasts,
            _ if is_inner => continue,
            _ if surfaces.contains(&Surface::Shallows) => &mut dashed,
            _ => &mut at_sea,
        };
        *data += &line(&edge.line.points());
    }
    let coasts = format!(r#"<path id="coasts" d="{coasts}" fill="none"/>"#);
    [
        stroke(&at_sea, SEA_BORDER, 1.4, ""),
        stroke(&dashed, BORDER, 1.1, DASHED),
        stroke(&inner_shores, BORDER, 0.7, ""),
        stroke(&on_land, BORDER, 1.3, ""),
        format!(r#"<g stroke="{BORDER}" stroke-width="1.2">{coasts}</g>"#),
    ]
    .concat()
}

fn links(map: &Map, layout: &Layout, width: f64, key: &mut Key) -> String {
    let links = &layout.links;
    let stands: HashMap<_, _> = map.locations().zip(layout.stands.points()).collect();
    let mut svg = String::new();
    let mut signposts = Vec::new();
    for link @ Link { is_one_way, .. } in &links.links {
        let points = link.line.points();
        if link.is_written {
            svg += &unseen_path(&points);
            if links.are_hidden {
                key.explain("many borders are not shown: see the variant's rules", || {
                    direction("!", Point::ZERO).to_string()
                });
            } else {
                key.explain("border with a far province", || {
                    direction("to ABC", Point::ZERO).within(40.0).to_string()
                });
            }
            continue;
        }
        // A link that goes round the world is drawn twice, once at each side of the map.
        let turns = (points[points.len() - 1].x / width).floor();
        svg += &draw_link(&points, Vec2::new(turns * width, 0.0), *is_one_way);
        if turns != 0.0 {
            svg += &signpost(map, link, &points, width, &mut signposts);
        }
        let meaning = if *is_one_way { "one-way border" } else { "border across a gap" };
        key.explain(meaning, || draw_link(&STROKE, Vec2::ZERO, *is_one_way));
    }
    let bar = |data: &str| stroke(data, Colour::INK, 5.0, "");
    for barrier in &links.barriers {
        svg += &bar(&barrier.lines.iter().map(|it| line(&it.points())).collect::<String>());
        let ends = barrier.ends.map(|end| stands[&Province::new(end).into()]);
        svg += &unseen_path(&ends);
        key.explain("no border", || bar(&line(&STROKE)));
    }
    svg
}

/// A path between two provinces, which tells a check of the map that their shapes are as they are meant to be.
fn unseen_path(points: &[Point]) -> String {
    stroke(&line(points), LINK, 1.0, r#" stroke-opacity="0""#)
}

/// `shift` is how far beyond the map the link ends.
fn draw_link(points: &[Point], shift: Vec2, is_one_way: bool) -> String {
    let mut data = line(points);
    if shift != Vec2::ZERO {
        data += &line(&points.iter().map(|&at| at - shift).collect::<Vec<_>>());
    }
    let last = points[points.len() - 1];
    let start = circle(points[0], 3.5, LINK);
    if is_one_way {
        let angle = (last - points[points.len().saturating_sub(2)]).atan2().to_degrees();
        let place = format!("translate({}) rotate({angle:.0})", Coords(last - shift));
        let head = format!(
            r##"<polygon points="5,0 -10,8 -10,-8" fill="{LINK}" stroke="#fff" transform="{place}"/>"##
        );
        stroke(&data, LINK, 3.0, "") + &start + &head
    } else {
        stroke(&data, LINK, 2.0, r#" stroke-dasharray="2 4""#)
            + &start
            + &circle(last - shift, 3.5, LINK)
    }
}

/// Writes at each side of the map where a link round the world leads, clear of the earlier signposts.
fn signpost(
    map: &Map,
    link: &Link,
    points: &[Point],
    width: f64,
    earlier: &mut Vec<Rect>,
) -> String {
    let [start, end] = [points[0], points[points.len() - 1]];
    let side = if end.x < 0.0 { 0.0 } else { width };
    let exit = start.lerp(end, (side - start.x) / (end.x - start.x));
    let [behind, ahead] = link.ends.map(|end| map.code(Province::new(end)));
    let [left, right] = if end.x < 0.0 { [ahead, behind] } else { [behind, ahead] };
    let mut svg = String::new();
    for (x, text) in [(32.0, format!("← {left}")), (width - 32.0, format!("{right} →"))] {
        let mut candidates = (0..30).map(|row| {
            Rect::from_center_size((x, exit.y - 16.0 + 15.0 * f64::from(row)), (58.0, 14.0))
        });
        if let Some(room) =
            candidates.find(|room| !earlier.iter().any(|other| other.overlaps(*room)))
        {
            _ = write!(svg, "{}", direction(&text, room.center()).within(58.0));
            earlier.push(room);
        }
    }
    svg
}

fn direction(text: &str, at: Point) -> Label<'_> {
    Label::new(text, at, DIRECTIONS_SIZE).bold().colour(LINK)
}

/// A code goes in the same room as the name, so that orders take the same way round either.
fn labels(map: &Map, layout: &Layout) -> Labels {
    let mut both = String::new();
    for (coast, stand) in map.locations().zip(layout.stands.points()) {
        if let Some(name) = map.coast_name(coast) {
            let label = Label::new(name.to_lowercase(), stand, 14.0);
            _ = write!(both, "{}", label.face(Face::Italic).colour(AT_SEA).within(60.0));
        }
    }
    let mut names = String::new();
    let mut codes = String::new();
    for name @ Name { province, lines, directions, .. } in &layout.names {
        let size = f64::from(name.size);
        let room = name.room();
        let province = Province::new(*province);
        let is_sea = map.terrain(province) == Terrain::Sea;
        let (face, colour) = if is_sea { (Face::Italic, AT_SEA) } else { (Face::Regular, ON_LAND) };
        let at = |down: f64| Point::new(room.center().x, room.y0 + down * LEADING);
        for (row, line) in lines.iter().enumerate() {
            let label = Label::new(line, at(size * (row as f64 + 0.5)), size);
            _ = write!(names, "{}", label.face(face).colour(colour));
        }
        let height = size * lines.len() as f64;
        let code = Label::new(map.code(province), at(height / 2.0), 16.0).face(face);
        _ = write!(codes, "{}", code.colour(colour).within(room.width().max(36.0)));
        for (row, line) in directions.iter().enumerate() {
            _ = write!(
                both,
                "{}",
                direction(line, at(height + DIRECTIONS_SIZE * (row as f64 + 0.5)))
            );
        }
    }
    Labels { names: names + &both, codes: codes + &both }
}
