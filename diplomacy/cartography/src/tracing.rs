//! Smooth lines between the areas of a raster.

use kurbo::{ParamCurveNearest, Point, Vec2};

use crate::outlines::{Area, Edge, Line, Outlines, Surface};
use crate::raster::{Raster, SIDES, Step};

/// How many pixels a line may stray when points are dropped from it.
pub(crate) const TOLERANCE: f64 = 0.45;
/// Meanders are invented, so they are simplified more, to save space.
const MEANDER_TOLERANCE: f64 = 1.0;

/// A point where four cells meet, by the cell below and to its right.
type Corner = Step;

struct Tracer<'a> {
    areas: &'a Raster<Area>,
    /// By corner: whether the lines to its right and below it have been traced.
    is_traced: Vec<[bool; 2]>,
}

pub(crate) fn trace(areas: &Raster<Area>) -> Outlines {
    let frame = areas.frame;
    let corners = (frame.width + 1) * (frame.height + 1);
    let mut tracer = Tracer { areas, is_traced: vec![[false; 2]; corners] };
    let mut on_lines = Vec::new();
    for y in 0..=frame.height as isize {
        let is_on_line = |&corner: &Corner| (0..2).any(|way| tracer.is_line(corner, way));
        on_lines.extend((0..=frame.width as isize).map(|x| (x, y)).filter(is_on_line));
    }
    // Lines run from junction to junction. What is left after those are rings.
    let junctions: Vec<_> =
        on_lines.iter().copied().filter(|&corner| tracer.is_junction(corner)).collect();
    let mut edges = Vec::new();
    for start in junctions.into_iter().chain(on_lines) {
        for way in 0..4 {
            if tracer.is_line(start, way) && !*tracer.is_traced(start, way) {
                let sides = tracer.sides(start, way);
                let at = |(x, y): Corner| Point::new(x as f64 * frame.step, y as f64 * frame.step);
                let points: Vec<_> = tracer.follow(start, way).into_iter().map(at).collect();
                let [left, right] = sides.map(|side| side.map(|area| area.province));
                let is_speck = left == right && points.len() < 20 && !tracer.is_junction(start);
                if !is_speck {
                    edges.push(Edge { sides, line: finished(points, sides, frame.step) });
                }
            }
        }
    }
    let [width, height] =
        [frame.width, frame.height].map(|cells| (cells as f64 * frame.step) as u16);
    Outlines { size: (width, height), wraps: frame.wraps, edges, waterways: Vec::new() }
}

impl Tracer<'_> {
    #[inline]
    fn area(&self, (x, y): Step) -> Option<Area> {
        let frame = self.areas.frame;
        let is_inside = (x as usize) < frame.width && (y as usize) < frame.height;
        is_inside.then(|| self.areas[y as usize * frame.width + x as usize])
    }

    /// What is to the left and right on leaving a corner by one of the `SIDES`.
    #[inline]
    fn sides(&self, (x, y): Corner, way: usize) -> [Option<Area>; 2] {
        let round = [(x, y - 1), (x, y), (x - 1, y), (x - 1, y - 1)];
        [self.area(round[way]), self.area(round[(way + 1) % 4])]
    }

    #[inline]
    fn is_line(&self, corner: Corner, way: usize) -> bool {
        let [left, right] = self.sides(corner, way);
        left != right
    }

    fn is_junction(&self, corner: Corner) -> bool {
        (0..4).filter(|&way| self.is_line(corner, way)).count() > 2
    }

    fn is_traced(&mut self, (x, y): Corner, way: usize) -> &mut bool {
        let (across, down) = SIDES[way];
        let index = (y + down.min(0)) as usize * (self.areas.frame.width + 1)
            + (x + across.min(0)) as usize;
        &mut self.is_traced[index][way % 2]
    }

    /// The corners from this one to the next junction, or round to itself.
    fn follow(&mut self, start: Corner, mut way: usize) -> Vec<Corner> {
        let mut corners = vec![start];
        let mut at = start;
        loop {
            *self.is_traced(at, way) = true;
            at = (at.0 + SIDES[way].0, at.1 + SIDES[way].1);
            corners.push(at);
            if at == start || self.is_junction(at) {
                return corners;
            }
            let onward =
                [way, (way + 1) % 4, (way + 3) % 4].into_iter().find(|&way| self.is_line(at, way));
            way = onward.expect("a line does not end by itself");
        }
    }
}

/// A coast keeps its detail, a boundary at sea is smooth, and one on land meanders.
fn finished(mut points: Vec<Point>, sides: [Option<Area>; 2], step: f64) -> Line {
    if let [Some(left), Some(right)] = sides {
        let is_land = [left, right].map(|side| side.surface == Surface::Land);
        let radius = match is_land {
            _ if step > 1.0 => 2.7 * step,
            [true, true] => 4.5,
            [false, false] => 9.0,
            _ if left.surface == Surface::River || right.surface == Surface::River => 4.5,
            _ => 1.1,
        };
        smooth(&mut points, (2.0 * (radius / step).powi(2)) as usize);
        // Large cells have no true coast, so all their lines meander.
        if is_land == [true, true] || step > 1.0 {
            meander(&mut points, step);
            let rough: Vec<_> =
                simplified(&points, MEANDER_TOLERANCE).into_iter().map(Point::round).collect();
            return Line::through(&rough);
        }
    }
    Line::along(&points)
}

pub(crate) fn river(mut points: Vec<Point>) -> Line {
    smooth(&mut points, 3);
    meander(&mut points, 5.0);
    Line::along(&points)
}

/// Moves each point but the ends towards its neighbours, so many times.
fn smooth(points: &mut [Point], times: usize) {
    // A small ring would shrink away.
    let is_ring = points.first() == points.last();
    let times = if is_ring { times.min(points.len().pow(2) / 200 + 1) } else { times };
    for _ in 0..times {
        let mut before = points[0];
        for index in 1..points.len() - 1 {
            let here = points[index];
            points[index] = here.midpoint(before.midpoint(points[index + 1]));
            before = here;
        }
    }
}

/// Moves the points, which are a step apart, by waves. The ends stay.
fn meander(points: &mut [Point], step: f64) {
    let wave =
        |a: f64, b: f64| 1.1 * (a * 0.11 + b * 0.04).sin() + 0.6 * (a * 0.29 - b * 0.13).sin();
    let last = points.len() - 1;
    for (index, point) in points.iter_mut().enumerate() {
        let share = (index.min(last - index) as f64 * step / 14.0).min(1.0);
        *point += Vec2::new(wave(point.y, point.x), wave(point.x + 37.0, point.y)) * share;
    }
}

/// The line without the points that hardly matter, by the method of Douglas and Peucker.
pub(crate) fn simplified(points: &[Point], tolerance: f64) -> Vec<Point> {
    let mut kept = vec![points[0]];
    let mut open = vec![(0, points.len() - 1)];
    while let Some((first, last)) = open.pop() {
        let chord = kurbo::Line::new(points[first], points[last]);
        let gaps =
            (first + 1..last).map(|index| (chord.nearest(points[index], 0.0).distance_sq, index));
        match gaps.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((gap, index)) if gap > tolerance * tolerance => {
                open.extend([(index, last), (first, index)]);
            }
            _ => kept.push(points[last]),
        }
    }
    kept
}
