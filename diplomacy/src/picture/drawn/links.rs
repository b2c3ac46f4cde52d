//! What the regions cannot show: borders between those that do not touch, one-way borders, and
//! barriers between those that touch with no border.

use boardjudge_draw::{Colour, Label};
use kurbo::{Point, Rect, Vec2};

use crate::picture::board::{Board, borders};
use crate::picture::course::{Course, Navigator};
use crate::picture::grid::rings;
use crate::picture::ink::{line, stroke};
use crate::{Map, Province};

const LINK: Colour = Colour::hex(0x7a4a21);
/// A shorter contact is hard to see.
const PLAIN_CONTACT: f64 = 6.0;
/// How far inside a province a link ends.
const INSET: f32 = 8.0;
/// More would only blacken the map.
const MOST_LINKS: usize = 2000;

#[derive(Default)]
pub(super) struct Links {
    pub svg: String,
    /// What names must keep clear of.
    pub rooms: Vec<Rect>,
}

impl Links {
    pub fn of(map: &Map, board: &mut Board) -> Links {
        let (borders, contacts) = (borders(map), board.contacts.clone());
        let is_seen =
            |border: &_| contacts.get(border).is_some_and(|it| it.length >= PLAIN_CONTACT);
        board.find_wraps(borders.iter().copied().filter(|border| !is_seen(border)));

        let (mut links, landings) = (Links::default(), landings(board));
        let mut navigator =
            Navigator::new(board, map.provinces().map(|province| board.stand(province)));
        let leads = |from, to| map.neighbours(from).contains(&to);
        let is_one_way = |[one, other]: [Province; 2]| leads(one, other) != leads(other, one);
        for &[one, other] in
            borders.iter().filter(|&&it| is_one_way(it) || !is_seen(&it)).take(MOST_LINKS)
        {
            let ends @ [from, to] = if leads(one, other) { [one, other] } else { [other, one] };
            let shift = board.shift(from, to);
            let [starts, ends_there] = ends.map(|end| {
                let points = &landings[end.index()];
                points.iter().step_by(1 + points.len() / 150).copied().chain([board.stand(end)])
            });
            let spans =
                starts.flat_map(|start| ends_there.clone().map(move |end| [start, end + shift]));
            let shortest = spans.min_by_key(|&[start, end]| (end - start).hypot2() as u64);
            let Some([start, end]) = shortest else { continue };
            let course = navigator.plot(start, end, ends);
            links.link(&course, shift, is_one_way(ends));
            if shift != Vec2::ZERO {
                links.signposts(board, &course, [to, from].map(|end| map.code(end)));
            }
        }
        for (&strangers, _) in
            contacts.iter().filter(|(it, _)| is_seen(it) && !borders.contains(*it))
        {
            links.svg += &barrier(board, strangers);
        }
        links
    }

    /// One that goes round the world is drawn at both sides, and still ends in the two provinces.
    fn link(&mut self, course: &Course, shift: Vec2, is_one_way: bool) {
        let mut data = line(course.points());
        if shift != Vec2::ZERO {
            data += &line(&Vec::from_iter(course.points().iter().map(|&at| at - shift)));
        }
        let ends = [course.points()[0], course.end() - shift];
        let dot = |at: Point| {
            format!(r#"<circle cx="{:.1}" cy="{:.1}" r="3.5" fill="{LINK}"/>"#, at.x, at.y)
        };
        self.svg += &(stroke(&data, LINK, 2.0, r#" stroke-dasharray="2 4""#) + &dot(ends[0]));
        self.svg += &if is_one_way {
            format!(
                r#"<polygon points="3,0 -8,6 -8,-6" fill="{LINK}" transform="translate({} 0) {}"/>"#,
                -shift.x,
                course.heading()
            )
        } else {
            dot(ends[1])
        };
        self.rooms.extend(ends.map(|end| Rect::from_center_size(end, (8.0, 8.0))));
    }

    /// At each side of the map, where the link leads.
    fn signposts(&mut self, board: &Board, course: &Course, [ahead, behind]: [&str; 2]) {
        let width = board.size.width;
        let Some(exit) = course.points().iter().find(|at| !(0.0..width).contains(&at.x)) else {
            return;
        };
        let [left, right] = if exit.x < 0.0 { [ahead, behind] } else { [behind, ahead] };
        for (x, text) in [(32.0, format!("← {left}")), (width - 32.0, format!("{right} →"))] {
            let rooms = (0..30).map(|row| {
                Rect::from_center_size((x, exit.y - 16.0 + 15.0 * f64::from(row)), (58.0, 14.0))
            });
            let is_free = |room: &Rect| !self.rooms.iter().any(|other| other.overlaps(*room));
            if let Some(room) = { rooms }.find(is_free) {
                self.svg += &Label::new(text, room.center(), 13.0)
                    .bold()
                    .colour(LINK)
                    .within(58.0)
                    .to_string();
                self.rooms.push(room);
            }
        }
    }
}

/// By province, some points a little inside its edge.
fn landings(board: &Board) -> Vec<Vec<Point>> {
    let (grid, mut landings) = (&board.grid, vec![Vec::new(); board.shapes.len()]);
    for (cell, depth) in grid.depths().into_iter().enumerate() {
        if let Some(province) = grid.cells[cell]
            && (INSET..INSET + grid.step as f32).contains(&depth)
        {
            landings[province.index()].push(grid.middle(cell));
        }
    }
    landings
}

fn barrier(board: &Board, [one, other]: [Province; 2]) -> String {
    let faces = |at: &Point| {
        let round = (0..8).map(|eighth| *at + Vec2::from_angle(f64::from(eighth) * 0.785) * 3.0);
        round.into_iter().any(|near| board.grid.at(near) == Some(other))
    };
    let rings = rings(&board.shapes[one.index()]);
    let runs = rings.iter().flat_map(|ring| ring.split(|at| !faces(at)));
    let data: String = runs.filter(|run| run.len() > 1).map(line).collect();
    stroke(&data, Colour::INK, 5.0, "")
}
