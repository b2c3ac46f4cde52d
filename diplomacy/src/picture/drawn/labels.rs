//! Room for each supply centre's mark and each name, inside its province and clear of the rest.

use boardjudge_cartography::Line;
use boardjudge_draw::Face;
use boardjudge_kernel::sort::{sort_by, sort_by_key};
use kurbo::{Point, Rect, Shape, Size, Vec2};
use serde::{Deserialize, Serialize};

use super::links::Links;
use super::stands::holds_unit;
use crate::picture::board::Board;
use crate::picture::pieces::Pieces;
use crate::{Map, Province, Terrain};

pub(super) const LEADING: f64 = 1.05;
/// The size of the directions under a name.
pub(super) const DIRECTIONS_SIZE: f64 = 12.0;
/// The steps by which a unit may make way for a name that does not fit.
const UNIT_STEPS: [(f64, f64); 12] = [
    (0.0, -10.0),
    (0.0, 14.0),
    (-16.0, -6.0),
    (16.0, -6.0),
    (0.0, -22.0),
    (0.0, 28.0),
    (-18.0, 18.0),
    (18.0, 18.0),
    (-20.0, -24.0),
    (20.0, -24.0),
    (-34.0, 0.0),
    (34.0, 0.0),
];
/// Those steps are tried for only so many provinces, so that no board takes long.
const MOST_MISFITS: usize = 60;
/// A box is sampled at three rows of nine points. A name fits if at most two are outside.
const SPOTS: u8 = 27;
const SPOTS_TO_SPARE: usize = 2;
/// On a map of the world, a part of a province is named again if it has so many pixels, and is so far from the name.
const LEAST_FAR_PART: f64 = 6000.0;
const FAR_PART: f64 = 900.0;

/// A name in its place.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Name {
    /// The province's index.
    pub province: usize,
    pub lines: Vec<String>,
    pub size: u8,
    /// Lines below the name, which say where its long links lead.
    pub directions: Vec<String>,
    /// Two opposite corners of its room.
    corners: Line,
    /// Whether it is written in full, and inside the province.
    pub fits: bool,
}

impl Name {
    pub fn room(&self) -> Rect {
        let corners = self.corners.points();
        Rect::from_points(corners[0], corners[1])
    }
}

/// One way to write a name.
struct Form {
    lines: Vec<String>,
    size: f64,
    /// How much worse it is than the best, in pixels of distance from the unit.
    cost: f64,
    is_code: bool,
}

/// A province's unit, mark and name.
struct Arrangement {
    stand: Point,
    mark: Option<Rect>,
    name: Name,
    cost: f64,
}

struct Placer<'a> {
    map: &'a Map,
    board: &'a Board,
    pieces: &'a Pieces,
    links: &'a Links,
    /// The first are the rooms of the provinces' units.
    taken: Vec<Rect>,
    /// Steps away from a unit, the cheapest first.
    steps: Vec<(f64, Vec2)>,
    /// How many names have not fitted at the first try.
    misfits: usize,
}

/// Returns the centres' points and the names. It may move the board's stands a little.
pub(super) fn place(
    map: &Map,
    board: &mut Board,
    pieces: &Pieces,
    links: &Links,
) -> (Vec<Point>, Vec<Name>) {
    let mut steps = Vec::new();
    for x in -24..=24 {
        for y in -24..=24 {
            let step = Vec2::new(x.into(), y.into()) * 4.0;
            steps.push(((step - Vec2::new(0.0, 6.0)).length() + 0.3 * step.x.abs(), step));
        }
    }
    sort_by(&mut steps, |a, b| a.0.total_cmp(&b.0));
    let mut taken: Vec<_> =
        map.provinces().map(|it| pieces.room_for_unit(board.stand(it))).collect();
    for coast in map.locations().filter(|at| at.is_coast()) {
        // The coast's name goes above a fleet that stands there.
        let room = pieces.room_for_unit(board.stand(coast));
        taken.push(Rect { y0: room.y0 - 9.0, ..room });
    }
    taken.extend(links.boxes());
    let mut placer = Placer { map, board, pieces, links, taken, steps, misfits: 0 };

    let areas: Vec<_> = board.shapes.iter().map(|shape| shape.area().abs() as u64).collect();
    let mut smallest_first: Vec<_> = map.provinces().collect();
    sort_by_key(&mut smallest_first, |province| areas[province.index()]);
    let mut stands = Vec::new();
    let mut marks = vec![Point::ZERO; map.len()];
    let mut names = Vec::new();
    for province in smallest_first {
        let Arrangement { stand, mark, name, .. } = placer.arrange(province);
        placer.taken[province.index()] = pieces.room_for_unit(stand);
        placer.taken.extend(mark.into_iter().chain([name.room()]));
        stands.push((province.into(), stand));
        marks[province.index()] = mark.unwrap_or_default().center();
        names.push(name);
    }
    for (province, at) in far_parts(map, board) {
        let is_close = |other: &Name| {
            other.province == province.index() && other.room().center().distance(at) < FAR_PART
        };
        if !names.iter().any(is_close)
            && let (_, name @ Name { fits: true, .. }) = placer.name(province, at)
        {
            placer.taken.push(name.room());
            names.push(name);
        }
    }
    board.stands.extend(stands);
    (map.centres().iter().map(|centre| marks[centre.index()]).collect(), names)
}

/// On a map of the world, the large parts of provinces in each third of it, each with its deepest point.
fn far_parts(map: &Map, board: &Board) -> Vec<(Province, Point)> {
    if !board.is_world {
        return Vec::new();
    }
    let grid = board.grid();
    let mut parts = vec![[(0.0, 0.0, Point::ZERO); 3]; map.len()];
    for (cell, depth) in grid.depths().into_iter().enumerate() {
        let Some(province) = grid.cells[cell] else { continue };
        let (area, deepest, middle) =
            &mut parts[province.index()][3 * (cell % grid.width) / grid.width];
        *area += grid.step * grid.step;
        if depth > *deepest {
            *deepest = depth;
            *middle = grid.middle(cell).round();
        }
    }
    let parts =
        map.provinces().zip(parts).flat_map(|(province, parts)| parts.map(|it| (province, it)));
    let large = parts.filter(|(_, (area, ..))| *area >= LEAST_FAR_PART);
    large.map(|(province, (.., middle))| (province, middle)).collect()
}

impl Placer<'_> {
    fn arrange(&mut self, province: Province) -> Arrangement {
        let stand = self.board.stand(province);
        let mut best = self.arrange_round(province, stand);
        self.misfits += usize::from(!best.name.fits);
        if self.misfits > MOST_MISFITS {
            return best;
        }
        for step in UNIT_STEPS {
            let other = stand + step;
            let room = self.pieces.room_for_unit(other);
            let is_blocked =
                |(index, taken): (usize, &Rect)| index != province.index() && taken.overlaps(room);
            if !best.name.fits
                && holds_unit(self.board.grid(), province, other)
                && !self.taken.iter().enumerate().any(is_blocked)
            {
                let arrangement = self.arrange_round(province, other);
                if arrangement.name.fits || arrangement.cost < best.cost {
                    best = arrangement;
                }
            }
        }
        best
    }

    /// The mark goes beside or above the unit if possible, to leave room below for the name.
    fn arrange_round(&mut self, province: Province, stand: Point) -> Arrangement {
        self.taken[province.index()] = self.pieces.room_for_unit(stand);
        let count = self.taken.len();
        let mut cost = 0.0;
        let mark = self.map.is_centre(province).then(|| {
            let size = self.pieces.room_for_centre();
            let penalty = |step: Vec2| if step.y > 4.0 { 14.0 + step.y } else { 0.0 };
            let (own_cost, room) = self.best(province, stand, size, f64::MAX, 4.0, penalty);
            cost = own_cost;
            room
        });
        self.taken.extend(mark);
        let (own_cost, name) = self.name(province, stand);
        self.taken.truncate(count);
        Arrangement { stand, mark, name, cost: cost + own_cost }
    }

    /// The cheapest way to write a name near a point, and its cost.
    fn name(&self, province: Province, near: Point) -> (f64, Name) {
        let is_sea = self.map.terrain(province) == Terrain::Sea;
        let face = if is_sea { Face::Italic } else { Face::Regular };
        let directions = self.links.directions(self.map, province);
        let directions: Vec<_> = directions
            .iter()
            .flat_map(|text| Face::Bold.wrap(text, DIRECTIONS_SIZE, 110.0))
            .collect();
        let widest = |lines: &[String], face: Face, size| {
            lines.iter().map(|line| face.width(line, size)).fold(0.0, f64::max)
        };
        let mut chosen: Option<(f64, Name)> = None;
        for Form { lines, size, cost, is_code } in
            self.forms(province, face, if is_sea { 1.15 } else { 1.0 })
        {
            let width =
                widest(&lines, face, size).max(widest(&directions, Face::Bold, DIRECTIONS_SIZE));
            let height = size * lines.len() as f64 + DIRECTIONS_SIZE * directions.len() as f64;
            let room = Size::new(width + 4.0, height * LEADING).ceil();
            let least = chosen.as_ref().map_or(f64::MAX, |(least, _)| *least);
            let (place_cost, room) = self.best(province, near, room, least - cost, 1.0, |_| 0.0);
            if chosen.is_none() || place_cost + cost < least {
                let outside = spots(room).filter(|&at| self.board.grid().at(at) != Some(province));
                let fits = !is_code && outside.count() <= SPOTS_TO_SPARE;
                let directions = directions.clone();
                let corners = Line::through(&[room.origin(), Point::new(room.x1, room.y1)]);
                let name = Name {
                    province: province.index(),
                    lines,
                    size: size as u8,
                    directions,
                    corners,
                    fits,
                };
                chosen = Some((place_cost + cost, name));
            }
        }
        chosen.expect("the code is always a form")
    }

    fn forms(&self, province: Province, face: Face, scale: f64) -> Vec<Form> {
        let name: String = self.map.name(province).chars().take(60).collect();
        let mut forms = Vec::<Form>::new();
        for (size, cost) in [(16.0, 0.0), (14.0, 14.0), (12.0, 34.0)] {
            // The smallest size is the same at sea.
            let size = if size > 12.0 { f64::round(size * scale) } else { size };
            for width in [9.0, 6.0, 4.5, 0.0] {
                // A name may also be broken after a hyphen.
                let lines = face.wrap(&name.replace('-', "- "), size, size * width);
                let lines: Vec<_> = lines.iter().map(|line| line.replace("- ", "-")).collect();
                if lines.len() <= 4
                    && forms.last().is_none_or(|last| last.size != size || last.lines != lines)
                {
                    let cost = cost + 3.0 * lines.len() as f64;
                    forms.push(Form { cost, lines, size, is_code: false });
                }
            }
        }
        let code = self.map.code(province).chars().take(8).collect();
        forms.push(Form { lines: vec![code], size: 13.0, cost: 260.0, is_code: true });
        forms
    }

    /// The cost and the cheapest free place for a box near a point, if it costs less than `least`.
    /// Otherwise the box goes below the point, at the greatest cost.
    fn best(
        &self,
        province: Province,
        near: Point,
        size: Size,
        mut least: f64,
        overhang_weight: f64,
        penalty: impl Fn(Vec2) -> f64,
    ) -> (f64, Rect) {
        let reach = Rect::from_center_size(near, size + Size::new(200.0, 200.0));
        let taken: Vec<_> = self.taken.iter().filter(|room| room.overlaps(reach)).collect();
        let mut best = (f64::MAX, Rect::from_center_size(near + Vec2::new(0.0, 26.0), size));
        for &(distance, step) in &self.steps {
            let cost = distance + penalty(step);
            let room = Rect::from_center_size(near + step, size);
            if distance >= least {
                break;
            }
            if cost < least
                && self.board.size.to_rect().contains_rect(room)
                && !taken.iter().any(|other| other.overlaps(room))
            {
                let budget = (least - cost) / overhang_weight;
                let cost = cost + overhang_weight * self.overhang_cost(province, room, budget);
                if cost < least {
                    least = cost;
                    best = (cost, room);
                }
            }
        }
        best
    }

    /// The cost of a box's lying outside its province, which is counted only up to the budget. The
    /// name of land hangs over water more cheaply than over other land.
    fn overhang_cost(&self, province: Province, room: Rect, budget: f64) -> f64 {
        let is_sea = |province| self.map.terrain(province) == Terrain::Sea;
        let grid = self.board.grid();
        let mut sum = if grid.at(room.center()) == Some(province) { 0.0 } else { 40.0 };
        let outside = spots(room).map(|at| grid.at(at)).filter(|&other| other != Some(province));
        for (count, other) in outside.enumerate() {
            let is_mild = !is_sea(province) && other.is_none_or(is_sea);
            sum += if is_mild { 7.0 } else { 36.0 };
            sum += if count == SPOTS_TO_SPARE { 60.0 } else { 0.0 };
            if sum > budget {
                return sum;
            }
        }
        // It also looks better with a little room round it.
        sum + 3.0 * rim(room).filter(|&at| grid.at(at) != Some(province)).count() as f64
    }
}

/// Points just above and below a box, and at its ends.
fn rim(room: Rect) -> impl Iterator<Item = Point> {
    let across = (0..=12).map(move |step| room.x0 + room.width() * f64::from(step) / 12.0);
    let ends = [room.x0 - 2.0, room.x1 + 2.0].map(|x| Point::new(x, room.center().y));
    across.flat_map(move |x| [Point::new(x, room.y0), Point::new(x, room.y1 + 1.0)]).chain(ends)
}

fn spots(room: Rect) -> impl Iterator<Item = Point> {
    (0..SPOTS).map(move |spot| {
        let across = f64::from(spot % 9) / 8.0;
        let down = f64::from(spot / 9) * 0.4 + 0.1;
        room.origin() + Vec2::new(2.0 + (room.width() - 4.0) * across, room.height() * down)
    })
}
