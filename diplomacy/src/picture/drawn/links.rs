//! What the regions cannot show: borders between those that do not touch, one-way borders, and
//! barriers between those that touch with no border.

use boardjudge_kernel::picture::Colour;
use kurbo::{Point, Vec2};

use crate::picture::board::{Board, borders};
use crate::picture::course::{Course, Navigator};
use crate::picture::grid::rings;
use crate::picture::ink::{line, stroke};
use crate::{Map, Province};

const LINK: Colour = Colour::hex(0x7a5a3a);
/// A shorter contact is hard to see.
pub(in crate::picture) const PLAIN_CONTACT: f64 = 6.0;

pub(super) fn draw(map: &Map, board: &mut Board) -> String {
    let (borders, contacts) = (borders(map), board.grid.contacts());
    let is_seen = |border: &_| contacts.get(border).is_some_and(|it| it.length >= PLAIN_CONTACT);
    board.find_wraps(borders.iter().copied().filter(|border| !is_seen(border)));

    let mut svg = String::new();
    let mut navigator =
        Navigator::new(board, map.provinces().map(|province| board.stand(province)));
    for &[one, other] in &borders {
        let leads = |from, to| map.neighbours(from).contains(&to);
        let is_one_way = leads(one, other) != leads(other, one);
        if is_one_way || !is_seen(&[one, other]) {
            let (from, to) = if leads(one, other) { (one, other) } else { (other, one) };
            svg += &link(board, &navigator.between(from.into(), to.into()), [from, to], is_one_way);
        }
    }
    for (&strangers, _) in contacts.iter().filter(|(it, _)| is_seen(it) && !borders.contains(*it)) {
        svg += &barrier(board, strangers);
    }
    svg
}

/// The part of a course from just inside one province to just inside the other.
fn link(board: &Board, course: &Course, [from, to]: [Province; 2], is_one_way: bool) -> String {
    let shift = board.shift(from, to);
    let points = course.points();
    let left = points.iter().position(|&at| board.grid.at(at) != Some(from));
    let entered = points.iter().rposition(|&at| board.grid.at(at - shift) != Some(to));
    let reach =
        |steps: usize| (steps as f64 / points.len() as f64 * course.length() - 12.0).max(0.0);
    let course = course.trimmed(
        reach(left.unwrap_or(0)),
        reach(points.len() - 1 - entered.unwrap_or(points.len() - 1)),
    );

    // Round the world, it is drawn at both sides. Its ends still lie in the two provinces.
    let mut data = line(course.points());
    if shift != Vec2::ZERO {
        data += &line(&Vec::from_iter(course.points().iter().map(|&at| at - shift)));
    }
    let dot =
        |at: Point| format!(r#"<circle cx="{:.1}" cy="{:.1}" r="3" fill="{LINK}"/>"#, at.x, at.y);
    let end = if is_one_way {
        format!(
            r#"<polygon points="0,0 -12,5 -12,-5" fill="{LINK}" transform="translate({} 0) {}"/>"#,
            -shift.x,
            course.heading()
        )
    } else {
        dot(course.end() - shift)
    };
    stroke(&data, LINK, 1.7, r#" stroke-dasharray="1 4""#) + &dot(course.points()[0]) + &end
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
