//! What the regions cannot show: borders between those that do not touch, one-way borders, and
//! barriers between those that touch with no border.

use boardjudge_cartography::Line;
use kurbo::{Point, Rect, Vec2};
use serde::{Deserialize, Serialize};

use crate::picture::board::{Board, SPACING, borders};
use crate::picture::grid::{pair, rings};
use crate::picture::router::{Bounds, Router};
use crate::{Map, Province};

/// A shorter contact is hard to see.
const VISIBLE_CONTACT: f64 = 6.0;
/// How far inside a province a link ends. The ends of an arrow are further in, so that it can be seen.
const INSET: f32 = 8.0;
const ARROW_INSET: f32 = 18.0;
/// A longer link is written under the provinces' names, and not drawn across the map.
const LONGEST_LINE: f64 = 2.4 * SPACING;
const SHORT_LINE: f64 = 64.0;
/// A board with more links has a rule for them, such as that units leap, and they would only hide the map.
const MOST_SHOWN: usize = 100;
const MOST_SHOWN_BY_PROVINCE: usize = 2;
/// No more are found, so that no board takes long.
const MOST_LINKS: usize = 2000;

/// Provinces are given by their indices.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Links {
    pub links: Vec<Link>,
    /// Whether there are too many to draw or to write.
    pub are_hidden: bool,
    pub barriers: Vec<Barrier>,
    /// The borders that leave by one side of the map and come in by the other, sorted.
    pub wraps: Vec<[usize; 2]>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Link {
    /// From and to, if it is one way.
    pub ends: [usize; 2],
    pub is_one_way: bool,
    /// Whether the provinces touch, so that the link only shows the way.
    pub touches: bool,
    /// Whether it is written and not drawn.
    pub is_written: bool,
    /// If it goes round the world, it ends beyond the map's side.
    pub line: Line,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Barrier {
    pub ends: [usize; 2],
    pub lines: Vec<Line>,
}

impl Links {
    pub fn of(map: &Map, board: &mut Board, is_on_earth: bool) -> Links {
        let borders = borders(map);
        // A part of the Earth does not wrap, even if a border leads from one side to the other.
        let may_wrap = |ends: &_| board.is_world || !(is_on_earth || is_seen(board, *ends));
        board.find_wraps(borders.iter().copied().filter(may_wrap).collect());

        let wraps = board.wraps.iter().map(|ends| ends.map(Province::index)).collect();
        let mut links = Links { wraps, ..Links::default() };
        let depths = board.grid().depths();
        let [near_edges, further_in] =
            [INSET, ARROW_INSET].map(|it| link_ends(map, board, &depths, it));
        let bounds = Bounds::default();
        let mut router = Router::new(
            board,
            &bounds,
            map.provinces().map(|province| board.stand(province)).collect(),
        );
        let leads = |from, to| map.neighbours(from).contains(&to);
        let is_one_way = |[one, other]: [Province; 2]| leads(one, other) != leads(other, one);
        let linked: Vec<_> =
            borders.iter().filter(|&&ends| is_one_way(ends) || !is_seen(board, ends)).collect();
        links.are_hidden =
            linked.len() > (MOST_SHOWN_BY_PROVINCE * map.len()).clamp(MOST_SHOWN, MOST_LINKS);
        for &[one, other] in linked.into_iter().take(MOST_LINKS) {
            let ends @ [from, to] = if leads(one, other) { [one, other] } else { [other, one] };
            let is_one_way = is_one_way(ends);
            let link_ends = if is_one_way { &further_in } else { &near_edges };
            let shift = board.shift(from, to);
            let shifts = if board.is_world { vec![Vec2::ZERO, shift] } else { vec![shift] };
            let spans = link_ends[from.index()].iter().flat_map(|&start| {
                let ends = link_ends[to.index()].iter();
                ends.flat_map(|&end| shifts.iter().map(move |&shift| end + shift))
                    .map(move |end| [start, end])
            });
            let shortest = spans.min_by_key(|&[start, end]| (end - start).hypot2() as u64);
            let Some([start, end]) = shortest else { continue };
            let is_written = links.are_hidden || start.distance(end) > LONGEST_LINE;
            let line = if is_written {
                Line::through(&[
                    start,
                    if board.is_world { board.within(end) } else { end - shift },
                ])
            } else {
                Line::along(router.route(start, end, ends).points())
            };
            let touches = is_seen(board, pair(from, to));
            links.links.push(Link {
                ends: ends.map(Province::index),
                is_one_way,
                touches,
                is_written,
                line,
            });
        }
        for &ends in board.contacts().keys() {
            if is_seen(board, ends) && borders.binary_search(&ends).is_err() {
                links.barriers.push(barrier(board, ends));
            }
        }
        links
    }

    /// What is written under a province's name: where its long links lead, and where they come from.
    pub fn directions(&self, map: &Map, province: Province) -> Vec<String> {
        let mut to = Vec::new();
        let mut from = Vec::new();
        for link in self.links.iter().filter(|link| link.is_written && !self.are_hidden) {
            let [start, end] = link.ends.map(Province::new);
            if start == province {
                to.push(map.code(end));
            } else if end == province {
                if link.is_one_way { &mut from } else { &mut to }.push(map.code(start));
            }
        }
        let lists = [("to", to), ("from", from)].into_iter().filter(|(_, codes)| !codes.is_empty());
        lists.map(|(word, codes)| format!("{word} {}", codes.join(", "))).collect()
    }

    /// What names must keep clear of: the links' ends, and the whole of each short link.
    pub fn boxes(&self) -> Vec<Rect> {
        let mut boxes = Vec::new();
        for link in self.links.iter().filter(|link| !link.is_written) {
            let points = link.line.points();
            let [start, end] = [points[0], points[points.len() - 1]];
            let mut spots = vec![start, end];
            if start.distance(end) < SHORT_LINE {
                spots.extend(points.windows(2).flat_map(|leg| [leg[0], leg[0].midpoint(leg[1])]));
            }
            let side = if link.is_one_way { 14.0 } else { 8.0 };
            boxes.extend(spots.into_iter().map(|at| Rect::from_center_size(at, (side, side))));
        }
        boxes
    }
}

/// Whether two provinces, in sorted order, are seen to touch.
pub(super) fn is_seen(board: &Board, ends: [Province; 2]) -> bool {
    board.contacts().get(&ends).is_some_and(|contact| contact.length >= VISIBLE_CONTACT)
}

/// By province, where a link may end: at up to 150 points this far inside its edge, or at its unit.
fn link_ends(map: &Map, board: &Board, depths: &[f32], inset: f32) -> Vec<Vec<Point>> {
    let grid = board.grid();
    let mut ends = vec![Vec::new(); map.len()];
    for (cell, depth) in depths.iter().enumerate() {
        if let Some(province) = grid.cells[cell]
            && (inset..inset + grid.step as f32).contains(depth)
            && grid.middle(cell).distance(board.stand(province)) > 24.0
        {
            ends[province.index()].push(grid.middle(cell));
        }
    }
    for (province, points) in map.provinces().zip(&mut ends) {
        *points = points.iter().step_by(1 + points.len() / 150).copied().collect();
        if points.is_empty() {
            points.push(board.stand(province));
        }
    }
    ends
}

/// The parts of one province's outline that touch the other.
fn barrier(board: &Board, [one, other]: [Province; 2]) -> Barrier {
    let faces = |at: &Point| {
        let mut round =
            (0..8).map(|eighth| *at + Vec2::from_angle(f64::from(eighth) * 0.785) * 3.0);
        round.any(|near| board.grid().at(board.within(near)) == Some(other))
    };
    let mut lines = Vec::new();
    for ring in rings(&board.shapes[one.index()]) {
        let mut points = Vec::new();
        for leg in ring.windows(2) {
            let count = (leg[0].distance(leg[1]) / 3.0).ceil() as u32;
            points.extend(
                (0..count).map(|step| leg[0].lerp(leg[1], f64::from(step) / f64::from(count))),
            );
        }
        lines.extend(points.split(|at| !faces(at)).filter(|run| run.len() > 1).map(Line::along));
    }
    Barrier { ends: [one, other].map(Province::index), lines }
}
