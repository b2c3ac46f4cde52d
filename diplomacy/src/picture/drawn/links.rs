//! What the regions cannot show: borders between those that do not touch, one-way borders, and
//! barriers between those that touch with no border.

use boardjudge_draw::{Colour, Label};
use kurbo::{Point, Rect, Vec2};

use crate::picture::board::{Board, borders};
use crate::picture::curve::{Curve, Router};
use crate::picture::grid::rings;
use crate::picture::svg::{circle, line, stroke};
use crate::{Map, Province};

const LINK: Colour = Colour::hex(0x7a4a21);
/// A shorter contact is hard to see.
const VISIBLE_CONTACT: f64 = 6.0;
/// How far inside a province a link ends.
const INSET: f32 = 8.0;
/// More would only blacken the map.
const MOST_LINKS: usize = 2000;

#[derive(Default)]
pub(super) struct Links {
    pub svg: String,
    /// What names must keep clear of.
    pub boxes: Vec<Rect>,
}

impl Links {
    pub fn of(map: &Map, board: &mut Board) -> Links {
        let borders = borders(map);
        let is_seen = |board: &Board, border| {
            board.contacts.get(&border).is_some_and(|contact| contact.length >= VISIBLE_CONTACT)
        };
        board.find_wraps(borders.iter().copied().filter(|&ends| !is_seen(board, ends)).collect());

        let mut links = Links::default();
        let link_ends = link_ends(map, board);
        let mut router =
            Router::new(board, map.provinces().map(|province| board.stand(province)).collect());
        let leads = |from, to| map.neighbours(from).contains(&to);
        let is_one_way = |[one, other]: [Province; 2]| leads(one, other) != leads(other, one);
        let linked = borders.iter().filter(|&&ends| is_one_way(ends) || !is_seen(board, ends));
        for &[one, other] in linked.take(MOST_LINKS) {
            let ends @ [from, to] = if leads(one, other) { [one, other] } else { [other, one] };
            let shift = board.shift(from, to);
            let spans = link_ends[from.index()].iter().flat_map(|&start| {
                link_ends[to.index()].iter().map(move |&end| [start, end + shift])
            });
            let shortest = spans.min_by_key(|&[start, end]| (end - start).hypot2() as u64);
            let Some([start, end]) = shortest else { continue };
            let curve = router.route(start, end, ends);
            links.link(&curve, shift, is_one_way(ends));
            if shift != Vec2::ZERO {
                links.signposts(board, &curve, [to, from].map(|end| map.code(end)));
            }
        }
        for &ends in board.contacts.keys() {
            if is_seen(board, ends) && borders.binary_search(&ends).is_err() {
                links.svg += &barrier(board, ends);
            }
        }
        links
    }

    /// Draws a link. If it goes round the world it is drawn twice, once at each side of the map.
    fn link(&mut self, curve: &Curve, shift: Vec2, is_one_way: bool) {
        let mut data = line(curve.points());
        if shift != Vec2::ZERO {
            data += &line(&curve.points().iter().map(|&at| at - shift).collect::<Vec<_>>());
        }
        let ends = [curve.points()[0], curve.end() - shift];
        self.svg += &stroke(&data, LINK, 2.0, r#" stroke-dasharray="2 4""#);
        self.svg += &circle(ends[0], 3.5, LINK);
        self.svg += &if is_one_way {
            let place = format!("translate({} 0) {}", -shift.x, curve.heading());
            format!(r#"<polygon points="3,0 -8,6 -8,-6" fill="{LINK}" transform="{place}"/>"#)
        } else {
            circle(ends[1], 3.5, LINK)
        };
        self.boxes.extend(ends.map(|end| Rect::from_center_size(end, (8.0, 8.0))));
    }

    /// Writes at each side of the map where a link round the world leads.
    fn signposts(&mut self, board: &Board, curve: &Curve, [ahead, behind]: [&str; 2]) {
        let width = board.size.width;
        let Some(exit) = curve.points().iter().find(|at| !(0.0..width).contains(&at.x)) else {
            return;
        };
        let [left, right] = if exit.x < 0.0 { [ahead, behind] } else { [behind, ahead] };
        for (x, text) in [(32.0, format!("← {left}")), (width - 32.0, format!("{right} →"))] {
            let mut candidates = (0..30).map(|row| {
                Rect::from_center_size((x, exit.y - 16.0 + 15.0 * f64::from(row)), (58.0, 14.0))
            });
            let is_free = |room: &Rect| !self.boxes.iter().any(|other| other.overlaps(*room));
            if let Some(room) = candidates.find(is_free) {
                let label = Label::new(text, room.center(), 13.0).bold().colour(LINK);
                self.svg += &label.within(58.0).to_string();
                self.boxes.push(room);
            }
        }
    }
}

/// By province, where a link may end: at up to 150 points a little inside its edge, or at its unit.
fn link_ends(map: &Map, board: &Board) -> Vec<Vec<Point>> {
    let grid = &board.grid;
    let mut ends = vec![Vec::new(); map.len()];
    for (cell, depth) in grid.depths().into_iter().enumerate() {
        if let Some(province) = grid.cells[cell]
            && (INSET..INSET + grid.step as f32).contains(&depth)
        {
            ends[province.index()].push(grid.middle(cell));
        }
    }
    for (province, points) in map.provinces().zip(&mut ends) {
        *points = points.iter().step_by(1 + points.len() / 150).copied().collect();
        points.push(board.stand(province));
    }
    ends
}

/// A thick line along the part of one province's outline that touches the other.
fn barrier(board: &Board, [one, other]: [Province; 2]) -> String {
    let faces = |at: &Point| {
        let mut round =
            (0..8).map(|eighth| *at + Vec2::from_angle(f64::from(eighth) * 0.785) * 3.0);
        round.any(|near| board.grid.at(near) == Some(other))
    };
    let rings = rings(&board.shapes[one.index()]);
    let runs = rings.iter().flat_map(|ring| ring.split(|at| !faces(at)));
    let data: String = runs.filter(|run| run.len() > 1).map(line).collect();
    stroke(&data, Colour::INK, 5.0, "")
}
