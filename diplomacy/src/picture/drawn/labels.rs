//! Room for each supply centre's mark and each name, inside its province and clear of the rest.

use std::fmt::Write;

use boardjudge_draw::{Colour, Face, Label};
use kurbo::{Point, Rect, Shape, Size, Vec2};

use crate::picture::board::Board;
use crate::picture::pieces::Liveries;
use crate::{Map, Province, Terrain};

const ON_LAND: Colour = Colour::hex(0x2e2921);
const AT_SEA: Colour = Colour::hex(0x3d6577);
const LEADING: f64 = 1.05;

pub(super) struct Labels {
    pub dots: Vec<(Province, Point)>,
    pub names: String,
    pub rooms: Vec<Rect>,
}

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

impl Labels {
    /// `taken` is where nothing may be put.
    pub fn place(map: &Map, board: &Board, liveries: &Liveries, mut taken: Vec<Rect>) -> Labels {
        let mut steps: Vec<_> = (-22..=22)
            .flat_map(|x| (-22..=22).map(move |y| Vec2::new(x.into(), y.into()) * 4.0))
            .map(|step| ((step - Vec2::new(0.0, 6.0)).length() + 0.3 * step.x.abs(), step))
            .collect();
        steps.sort_by(|a, b| a.0.total_cmp(&b.0));
        taken.extend(map.locations().map(|at| liveries.room_for_unit(board.stand(at))));
        let mut placer = Placer { map, board, taken, steps };

        let mut names = String::new();
        for coast in map.locations() {
            if let Some(name) = map.coast_name(coast) {
                let label = Label::new(name.to_lowercase(), board.stand(coast), 14.0);
                _ = write!(names, "{}", label.face(Face::Italic).colour(AT_SEA).within(36.0));
            }
        }
        let mut smallest_first = Vec::from_iter(map.provinces());
        smallest_first.sort_by_cached_key(|it| board.shapes[it.index()].area().abs() as u64);
        let (mut dots, first) = (Vec::new(), placer.taken.len());
        for province in smallest_first {
            if map.is_centre(province) {
                dots.push((province, placer.dot(province, liveries.room_for_centre())));
            }
            names += &placer.name(province);
        }
        Labels { dots, names, rooms: placer.taken.split_off(first) }
    }
}

impl Placer<'_> {
    /// Beside or above the unit if it can be, since the name likes to be below.
    fn dot(&mut self, province: Province, size: Size) -> Point {
        let dislike = |step: Vec2| if step.y > 4.0 { 14.0 + step.y } else { 0.0 };
        let (_, at) = self.best(province, size, f64::MAX, 4.0, dislike);
        self.taken.push(Rect::from_center_size(at, size));
        at
    }

    fn name(&mut self, province: Province) -> String {
        let is_sea = self.map.terrain(province) == Terrain::Sea;
        let (face, colour) = if is_sea { (Face::Italic, AT_SEA) } else { (Face::Regular, ON_LAND) };
        let (mut least, mut chosen) = (f64::MAX, None);
        for form in self.forms(province, face, if is_sea { 1.2 } else { 1.0 }) {
            let width =
                form.lines.iter().map(|line| face.width(line, form.size)).fold(0.0, f64::max);
            let size = Size::new(width + 4.0, form.size * LEADING * form.lines.len() as f64);
            let (cost, at) = self.best(province, size, least - form.cost, 1.0, |_| 0.0);
            if chosen.is_none() || cost + form.cost < least {
                (least, chosen) =
                    (cost + form.cost, Some((form, Rect::from_center_size(at, size))));
            }
        }
        let Some((Form { lines, size, .. }, room)) = chosen else { return String::new() };
        self.taken.push(room);
        let label = |(row, line): (usize, &String)| {
            let at = (room.center().x, room.y0 + size * LEADING * (row as f64 + 0.5));
            Label::new(line, at, size).face(face).colour(colour).within(room.width()).to_string()
        };
        lines.iter().enumerate().map(label).collect()
    }

    fn forms(&self, province: Province, face: Face, scale: f64) -> Vec<Form> {
        let name: String = self.map.name(province).chars().take(60).collect();
        let mut forms = Vec::<Form>::new();
        for (size, cost) in [(16.0, 0.0), (14.0, 14.0), (12.0, 34.0)] {
            for width in [9.0, 5.5, 0.0] {
                let (size, lines) = (size * scale, face.wrap(&name, size, size * width));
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

    /// The cheapest free place for a box, if it is under `least`; otherwise one below the unit.
    fn best(
        &self,
        province: Province,
        size: Size,
        mut least: f64,
        strictness: f64,
        dislike: impl Fn(Vec2) -> f64,
    ) -> (f64, Point) {
        let stand = self.board.stand(province);
        let reach = Rect::from_center_size(stand, size + Size::new(180.0, 180.0));
        let near: Vec<_> = self.taken.iter().filter(|room| room.overlaps(reach)).collect();
        let mut best = (f64::MAX, stand + Vec2::new(0.0, 26.0));
        for &(distance, step) in &self.steps {
            let (cost, room) =
                (distance + dislike(step), Rect::from_center_size(stand + step, size));
            if distance >= least {
                break;
            }
            if cost < least
                && self.board.size.to_rect().contains_rect(room)
                && !near.iter().any(|other| other.overlaps(room))
            {
                let cost = cost + strictness * self.trespass(province, room);
                if cost < least {
                    (least, best) = (cost, (cost, stand + step));
                }
            }
        }
        best
    }

    /// The cost of lying outside. The name of a shore may hang over the water.
    fn trespass(&self, province: Province, room: Rect) -> f64 {
        let is_sea = |province| self.map.terrain(province) == Terrain::Sea;
        let cost = |at: Point| match self.board.grid.at(at) {
            Some(other) if other == province => 0.0,
            Some(other) if is_sea(province) || !is_sea(other) => 24.0,
            _ if is_sea(province) => 24.0,
            _ => 5.0,
        };
        let at = |spot: u8| {
            let (across, down) = (f64::from(spot % 9) / 8.0, f64::from(spot / 9) * 0.4 + 0.1);
            room.origin() + Vec2::new(room.width() * across, room.height() * down)
        };
        (0..27).map(|spot| cost(at(spot))).sum::<f64>() + 3.0 * cost(room.center())
    }
}
