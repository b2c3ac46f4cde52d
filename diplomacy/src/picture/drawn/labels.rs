//! Room for each supply centre's mark and each name, inside its province and clear of the rest.

use std::fmt::Write;

use boardjudge_draw::{Colour, Face, Label};
use boardjudge_kernel::sort::{sort_by, sort_by_key};
use kurbo::{Point, Rect, Shape, Size, Vec2};

use crate::picture::Labels;
use crate::picture::board::Board;
use crate::picture::pieces::Pieces;
use crate::{Map, Province, Terrain};

const ON_LAND: Colour = Colour::hex(0x2e2921);
const AT_SEA: Colour = Colour::hex(0x3d6577);
const LEADING: f64 = 1.05;

/// One way to write a name.
struct Form {
    lines: Vec<String>,
    size: f64,
    /// How much worse it is than the best, in pixels of distance from the unit.
    cost: f64,
}

struct Placer<'a> {
    map: &'a Map,
    board: &'a Board,
    taken: Vec<Rect>,
    /// Steps away from a unit, the cheapest first.
    steps: Vec<(f64, Vec2)>,
}

/// Returns the centres' points and the names as SVG, and records in the board the space that they take.
/// Nothing is put in the boxes that are `taken`.
pub(super) fn place(
    map: &Map,
    board: &mut Board,
    pieces: &Pieces,
    mut taken: Vec<Rect>,
) -> (Vec<(Province, Point)>, Labels) {
    let mut steps = Vec::new();
    for x in -22..=22 {
        for y in -22..=22 {
            let step = Vec2::new(x.into(), y.into()) * 4.0;
            steps.push(((step - Vec2::new(0.0, 6.0)).length() + 0.3 * step.x.abs(), step));
        }
    }
    sort_by(&mut steps, |a, b| a.0.total_cmp(&b.0));
    taken.extend(map.locations().map(|at| pieces.room_for_unit(board.stand(at))));
    let mut placer = Placer { map, board, taken, steps };

    let mut names = String::new();
    for coast in map.locations() {
        if let Some(name) = map.coast_name(coast) {
            let label = Label::new(name.to_lowercase(), board.stand(coast), 14.0);
            _ = write!(names, "{}", label.face(Face::Italic).colour(AT_SEA).within(36.0));
        }
    }
    let mut labels = Labels { codes: names.clone(), names };
    let areas: Vec<_> = board.shapes.iter().map(|shape| shape.area().abs() as u64).collect();
    let mut smallest_first: Vec<_> = map.provinces().collect();
    sort_by_key(&mut smallest_first, |province| areas[province.index()]);
    let mut dots = Vec::new();
    let first = placer.taken.len();
    for province in smallest_first {
        if map.is_centre(province) {
            dots.push((province, placer.dot(province, pieces.room_for_centre())));
        }
        placer.label(province, &mut labels);
    }
    board.names = placer.taken.split_off(first);
    (dots, labels)
}

impl Placer<'_> {
    /// Places a centre's mark, beside or above the unit if possible, to leave room below for the name.
    fn dot(&mut self, province: Province, size: Size) -> Point {
        let penalty = |step: Vec2| if step.y > 4.0 { 14.0 + step.y } else { 0.0 };
        let (_, at) = self.best(province, size, f64::MAX, 4.0, penalty);
        self.taken.push(Rect::from_center_size(at, size));
        at
    }

    /// Places a name. The code goes in the same room, so that orders take the same way round either.
    fn label(&mut self, province: Province, labels: &mut Labels) {
        let is_sea = self.map.terrain(province) == Terrain::Sea;
        let (face, colour) = if is_sea { (Face::Italic, AT_SEA) } else { (Face::Regular, ON_LAND) };
        let mut least = f64::MAX;
        let mut chosen = None;
        for form in self.forms(province, face, if is_sea { 1.2 } else { 1.0 }) {
            let width =
                form.lines.iter().map(|line| face.width(line, form.size)).fold(0.0, f64::max);
            let size = Size::new(width + 4.0, form.size * LEADING * form.lines.len() as f64);
            let (cost, at) = self.best(province, size, least - form.cost, 1.0, |_| 0.0);
            if chosen.is_none() || cost + form.cost < least {
                least = cost + form.cost;
                chosen = Some((form, Rect::from_center_size(at, size)));
            }
        }
        let Some((Form { lines, size, .. }, room)) = chosen else { return };
        self.taken.push(room);
        let label = |(row, line): (usize, &String)| {
            let at = (room.center().x, room.y0 + size * LEADING * (row as f64 + 0.5));
            Label::new(line, at, size).face(face).colour(colour).within(room.width()).to_string()
        };
        labels.names.extend(lines.iter().enumerate().map(label));
        let code = Label::new(self.map.code(province), room.center(), 16.0).face(face);
        _ = write!(labels.codes, "{}", code.colour(colour).within(room.width().max(36.0)));
    }

    fn forms(&self, province: Province, face: Face, scale: f64) -> Vec<Form> {
        let name: String = self.map.name(province).chars().take(60).collect();
        let mut forms = Vec::<Form>::new();
        for (size, cost) in [(16.0, 0.0), (14.0, 14.0), (12.0, 34.0)] {
            for width in [9.0, 5.5, 0.0] {
                let lines = face.wrap(&name, size, size * width);
                let size = size * scale;
                if lines.len() <= 3
                    && forms.last().is_none_or(|last| last.size != size || last.lines != lines)
                {
                    forms.push(Form { cost: cost + 3.0 * lines.len() as f64, lines, size });
                }
            }
        }
        let code = self.map.code(province).chars().take(8).collect();
        forms.push(Form { lines: vec![code], size: 13.0 * scale, cost: 130.0 });
        forms
    }

    /// The cost and middle of the cheapest free place for a box, if it costs less than `least`.
    /// Otherwise the box goes below the unit, at the greatest cost.
    fn best(
        &self,
        province: Province,
        size: Size,
        mut least: f64,
        overhang_weight: f64,
        penalty: impl Fn(Vec2) -> f64,
    ) -> (f64, Point) {
        let stand = self.board.stand(province);
        let reach = Rect::from_center_size(stand, size + Size::new(180.0, 180.0));
        let near: Vec<_> = self.taken.iter().filter(|room| room.overlaps(reach)).collect();
        let mut best = (f64::MAX, stand + Vec2::new(0.0, 26.0));
        for &(distance, step) in &self.steps {
            let cost = distance + penalty(step);
            let room = Rect::from_center_size(stand + step, size);
            if distance >= least {
                break;
            }
            if cost < least
                && self.board.size.to_rect().contains_rect(room)
                && !near.iter().any(|other| other.overlaps(room))
            {
                let cost = cost + overhang_weight * self.overhang_cost(province, room);
                if cost < least {
                    least = cost;
                    best = (cost, stand + step);
                }
            }
        }
        best
    }

    /// The cost of a box's lying outside its province. The name of land may cheaply hang over water.
    fn overhang_cost(&self, province: Province, room: Rect) -> f64 {
        let is_sea = |province| self.map.terrain(province) == Terrain::Sea;
        let cost = |at: Point| match self.board.grid.at(at) {
            Some(other) if other == province => 0.0,
            Some(other) if is_sea(province) || !is_sea(other) => 24.0,
            _ if is_sea(province) => 24.0,
            _ => 5.0,
        };
        // The box is sampled at three rows of nine points.
        let at = |spot: u8| {
            let across = f64::from(spot % 9) / 8.0;
            let down = f64::from(spot / 9) * 0.4 + 0.1;
            room.origin() + Vec2::new(room.width() * across, room.height() * down)
        };
        (0..27).map(|spot| cost(at(spot))).sum::<f64>() + 3.0 * cost(room.center())
    }
}
