//! Curves between provinces that keep to those provinces, and clear of units, names and each other.

use std::collections::HashMap;

use kurbo::{CubicBez, ParamCurve, ParamCurveArclen, Point, QuadBez, Rect, Vec2};

use super::board::Board;
use super::grid::pair;
use super::svg::Coords;
use crate::{Location, Province};

/// About how far apart the points of a curve are.
const POINT_SPACING: f64 = 4.0;
/// The side of the squares in which curves are counted as crowding each other.
const LANE: f64 = 9.0;
/// The bends that are tried, as shares of a curve's length.
const BENDS: [f64; 8] = [0.07, -0.07, 0.15, -0.15, 0.24, -0.24, 0.34, -0.34];
/// How far to the side the start and the end of a curve may swing to get round a name, as such shares.
const SWINGS: [f64; 7] = [0.0, 0.25, -0.25, 0.5, -0.5, 0.8, -0.8];
/// What it costs for a point to lie on a name. One that lies outside its provinces costs 1.
const NAME_COST: u32 = 5;

/// At least two points, about evenly spaced.
#[derive(Clone)]
pub(super) struct Curve(Vec<Point>);

impl Curve {
    /// A curve whose middle lies this far to the right of the straight line.
    pub fn bent(from: Point, to: Point, bend: f64) -> Curve {
        let right = Vec2::from_angle((to - from).atan2()).turn_90();
        Curve::through([from, from.midpoint(to) + right * bend, to])
    }

    fn through([from, by, to]: [Point; 3]) -> Curve {
        let length = from.distance(by) + by.distance(to);
        let share = (from.distance(by) / length.max(1.0)).clamp(0.25, 0.75);
        let ends = from.to_vec2() * (1.0 - share).powi(2) + to.to_vec2() * share.powi(2);
        let handle = (by.to_vec2() - ends) / (2.0 * share * (1.0 - share));
        let curve = QuadBez::new(from, handle.to_point(), to);
        let count = (length / POINT_SPACING).clamp(1.0, 400.0) as u32;
        Curve((0..=count).map(|step| curve.eval(f64::from(step) / f64::from(count))).collect())
    }

    /// A curve whose two handles lie this far to the right of the straight line.
    fn swung(from: Point, to: Point, [first, second]: [f64; 2]) -> Curve {
        let right = Vec2::from_angle((to - from).atan2()).turn_90();
        let handles = [from.lerp(to, 0.2) + right * first, from.lerp(to, 0.8) + right * second];
        let curve = CubicBez::new(from, handles[0], handles[1], to);
        let count = (curve.arclen(1.0) / POINT_SPACING).clamp(1.0, 400.0) as u32;
        Curve((0..=count).map(|step| curve.eval(f64::from(step) / f64::from(count))).collect())
    }

    /// This curve, continued by another that is moved to its end.
    pub fn joined(mut self, next: Curve) -> Curve {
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

    /// The curve with `head` cut from its start and `tail` from its end. Less is cut if it is short.
    pub fn trimmed(&self, head: f64, tail: f64) -> Curve {
        let length = self.length();
        let share = ((length - 10.0) / (head + tail).max(1.0)).clamp(0.0, 1.0);
        let from = head * share;
        let to = length - tail * share;
        let mut kept = Vec::new();
        let mut travelled = 0.0;
        for leg in self.0.windows(2) {
            let start = travelled;
            let step = leg[0].distance(leg[1]);
            travelled += step;
            let at = |distance: f64| leg[0].lerp(leg[1], (distance - start) / step.max(1e-9));
            if travelled > from && start < to {
                if kept.is_empty() {
                    kept.push(at(from));
                }
                kept.push(at(to.min(travelled)));
            }
        }
        if kept.is_empty() { self.clone() } else { Curve(kept) }
    }

    /// The transform that puts the origin at its end, with `x` pointing onward.
    pub fn heading(&self) -> String {
        let onward = self.end() - self.0[self.0.len().saturating_sub(4)];
        format!("translate({}) rotate({:.0})", Coords(self.end()), onward.atan2().to_degrees())
    }
}

/// Finds curves one after another, each avoiding the earlier ones.
pub(super) struct Router<'a> {
    board: &'a Board,
    units: Vec<Point>,
    /// How many curves have run through each square.
    traffic: HashMap<(i32, i32), u32>,
}

impl<'a> Router<'a> {
    pub fn new(board: &'a Board, units: Vec<Point>) -> Router<'a> {
        Router { board, units, traffic: HashMap::new() }
    }

    pub fn between(&mut self, from: Location, to: Location) -> Curve {
        let end = self.board.stand(to) + self.board.shift(from.province(), to.province());
        self.route(self.board.stand(from), end, [from.province(), to.province()])
    }

    /// The best curve between two points, which stays in these provinces if it can.
    pub fn route(&mut self, from: Point, to: Point, within: [Province; 2]) -> Curve {
        let length = from.distance(to);
        let is_between = |unit: &&Point| {
            unit.distance(from.midpoint(to)) < 0.7 * length + 20.0
                && unit.distance(from).min(unit.distance(to)) > 12.0
        };
        let units: Vec<_> = self.units.iter().filter(is_between).take(40).collect();
        let span = length.clamp(90.0, 400.0);
        let reach = Rect::from_points(from, to).inflate(0.6 * span, 0.6 * span);
        let names = self.board.names.iter().filter(|name| name.overlaps(reach));
        let names: Vec<_> = names.map(|name| name.inflate(2.0, 3.0)).collect();
        let hits_name = |at: &Point| names.iter().any(|name| name.contains(*at));
        let square = |at: &Point| ((at.x / LANE) as i32, (at.y / LANE) as i32);
        let point_cost = |at: &Point| {
            // Curves must meet near their ends, so crowding is free there.
            let is_near_end = (*at - from).hypot2().min((*at - to).hypot2()) <= 400.0;
            let traffic =
                if is_near_end { 0 } else { *self.traffic.get(&square(at)).unwrap_or(&0) };
            let is_outside = self.board.grid().at(*at).is_none_or(|here| !within.contains(&here));
            let hits_unit = units.iter().any(|&&unit| (unit - *at).hypot2() < 520.0);
            let obstacles = u32::from(is_outside)
                + NAME_COST * u32::from(hits_name(at))
                + 12 * u32::from(hits_unit);
            f64::from(obstacles + 3 * traffic.min(2))
        };
        // A curve that is already dearer than the best so far is given up.
        let consider = |best: &mut Option<(f64, Curve)>, mut cost: f64, curve: Curve| {
            let least = best.as_ref().map_or(f64::INFINITY, |best| best.0);
            for at in &curve.0 {
                cost += point_cost(at);
                if cost >= least {
                    return;
                }
            }
            *best = Some((cost, curve));
        };
        let mut best = None;
        for bend in BENDS {
            // A slight bend to the right is preferred, so that two which meet head on pass each other.
            let penalty = (bend - 0.05).abs() * length * 0.3;
            consider(&mut best, penalty, Curve::bent(from, to, bend * span));
        }
        if let Some(contact) = self.board.contacts().get(&pair(within[0], within[1])) {
            let by = contact.middle();
            let detour = from.distance(by) + by.distance(to) - length;
            consider(&mut best, 12.0 + detour * 0.2, Curve::through([from, by, to]));
        }
        if best.as_ref().is_some_and(|(_, curve)| curve.0.iter().any(hits_name)) {
            for swings in SWINGS.into_iter().flat_map(|first| SWINGS.map(|second| [first, second]))
            {
                let curve = Curve::swung(from, to, swings.map(|swing| swing * span));
                let detour = curve.length() - length;
                consider(&mut best, 4.0 + detour * 0.3, curve);
            }
        }
        let (_, curve) = best.expect("every bend is a candidate");
        for squares in curve.0.chunk_by(|a, b| square(a) == square(b)) {
            *self.traffic.entry(square(&squares[0])).or_default() += 1;
        }
        curve
    }
}
