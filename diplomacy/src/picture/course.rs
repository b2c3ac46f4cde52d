//! Curves between provinces that keep to those provinces, and clear of units, names and each other.

use std::collections::HashMap;

use kurbo::{ParamCurve, Point, QuadBez, Rect, Vec2};

use super::board::Board;
use super::grid::pair;
use super::ink::At;
use crate::{Location, Province};

/// About how far apart the points of a course are.
const GRAIN: f64 = 4.0;
/// Lines closer than this are in each other's way.
const LANE: f64 = 9.0;

/// At least two points, about evenly spaced.
#[derive(Clone)]
pub(super) struct Course(Vec<Point>);

impl Course {
    /// A curve whose middle lies this far to the right of the straight line.
    pub fn bent(from: Point, to: Point, bend: f64) -> Course {
        let right = Vec2::from_angle((to - from).atan2()).turn_90();
        Course::through([from, from.midpoint(to) + right * bend, to])
    }

    fn through([from, by, to]: [Point; 3]) -> Course {
        let length = from.distance(by) + by.distance(to);
        let share = (from.distance(by) / length.max(1.0)).clamp(0.25, 0.75);
        let ends = from.to_vec2() * (1.0 - share).powi(2) + to.to_vec2() * share.powi(2);
        let handle = (by.to_vec2() - ends) / (2.0 * share * (1.0 - share));
        let (curve, count) =
            (QuadBez::new(from, handle.to_point(), to), (length / GRAIN).clamp(1.0, 400.0) as u32);
        Course((0..=count).map(|step| curve.eval(f64::from(step) / f64::from(count))).collect())
    }

    /// This one, and from its end another.
    pub fn then(mut self, next: Course) -> Course {
        let shift = self.end() - next.0[0];
        self.0.extend(next.0[1..].iter().map(|&point| point + shift));
        self
    }

    pub fn points(&self) -> &[Point] {
        &self.0
    }

    pub fn end(&self) -> Point {
        self.0[self.0.len() - 1]
    }

    pub fn length(&self) -> f64 {
        self.0.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
    }

    /// Shorter by so much at either end. Something is always left.
    pub fn trimmed(&self, head: f64, tail: f64) -> Course {
        let length = self.length();
        let share = ((length - 10.0) / (head + tail).max(1.0)).clamp(0.0, 1.0);
        let (from, to) = (head * share, length - tail * share);
        let (mut kept, mut gone) = (Vec::new(), 0.0);
        for leg in self.0.windows(2) {
            let (start, step) = (gone, leg[0].distance(leg[1]));
            gone += step;
            let at = |distance: f64| leg[0].lerp(leg[1], (distance - start) / step.max(1e-9));
            if gone > from && start < to {
                kept.extend(kept.is_empty().then(|| at(from)));
                kept.push(at(to.min(gone)));
            }
        }
        if kept.is_empty() { self.clone() } else { Course(kept) }
    }

    /// The transform that puts the origin at its end, with `x` pointing onward.
    pub fn heading(&self) -> String {
        let onward = self.end() - self.0[self.0.len().saturating_sub(4)];
        format!("translate({}) rotate({:.0})", At(self.end()), onward.atan2().to_degrees())
    }
}

/// Finds courses one after another.
pub(super) struct Navigator<'a> {
    board: &'a Board,
    units: Vec<Point>,
    /// The squares that earlier courses have run through.
    traffic: HashMap<(i32, i32), u32>,
}

impl<'a> Navigator<'a> {
    pub fn new(board: &'a Board, units: impl Iterator<Item = Point>) -> Navigator<'a> {
        Navigator { board, units: units.collect(), traffic: HashMap::new() }
    }

    pub fn between(&mut self, from: Location, to: Location) -> Course {
        let end = self.board.stand(to) + self.board.shift(from.province(), to.province());
        self.plot(self.board.stand(from), end, [from.province(), to.province()])
    }

    /// A course that had best lie within these provinces.
    pub fn plot(&mut self, from: Point, to: Point, within: [Province; 2]) -> Course {
        let length = from.distance(to);
        let is_between = |unit: &&Point| {
            unit.distance(from.midpoint(to)) < 0.7 * length
                && unit.distance(from).min(unit.distance(to)) > 12.0
        };
        let units: Vec<_> = self.units.iter().filter(is_between).take(40).collect();
        let reach = Rect::from_points(from, to).inflate(40.0, 40.0);
        let names: Vec<_> = self.board.names.iter().filter(|name| name.overlaps(reach)).collect();
        let square = |at: &Point| ((at.x / LANE) as i32, (at.y / LANE) as i32);
        let cost = |at: &Point| {
            let is_open = (*at - from).hypot2().min((*at - to).hypot2()) > 400.0;
            let is_astray = self.board.grid.at(*at).is_none_or(|here| !within.contains(&here));
            let traffic = self.traffic.get(&square(at)).filter(|_| is_open).copied().unwrap_or(0);
            let hits_unit = units.iter().any(|&&unit| (unit - *at).hypot2() < 520.0);
            let hits_name = names.iter().any(|name| name.contains(*at));
            f64::from(
                u32::from(is_astray)
                    + u32::from(hits_name)
                    + 3 * traffic.min(2)
                    + 9 * u32::from(hits_unit),
            )
        };
        // All bend a little to the right, so that two which meet head on pass each other.
        let tries = [0.07, -0.07, 0.15, -0.15, 0.24, -0.24, 0.34, -0.34].map(|bend: f64| {
            (
                (bend - 0.05).abs() * length * 0.3,
                Course::bent(from, to, bend * length.clamp(90.0, 400.0)),
            )
        });
        let border =
            self.board.contacts.get(&pair(within[0], within[1])).map(|contact| contact.middle());
        let detour = border.map(|by| {
            (
                12.0 + (from.distance(by) + by.distance(to) - length) * 0.2,
                Course::through([from, by, to]),
            )
        });
        let tries = tries
            .into_iter()
            .chain(detour)
            .map(|(dislike, course)| (dislike + course.0.iter().map(cost).sum::<f64>(), course));
        let (_, course) = tries.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are tries");
        for squares in course.0.chunk_by(|a, b| square(a) == square(b)) {
            *self.traffic.entry(square(&squares[0])).or_default() += 1;
        }
        course
    }
}
