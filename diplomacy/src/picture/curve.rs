//! The curves along which orders and links are drawn.

use kurbo::{CubicBez, ParamCurve, ParamCurveArclen, Point, QuadBez, Vec2};

use super::svg::{Coords, Whole};

/// About how far apart the points of a curve are.
const POINT_SPACING: f64 = 4.0;

/// At least two points, about evenly spaced.
#[derive(Clone)]
pub(super) struct Curve(Vec<Point>);

impl Curve {
    pub fn straight(from: Point, to: Point) -> Curve {
        Curve::through([from, from.midpoint(to), to])
    }

    pub fn through([from, by, to]: [Point; 3]) -> Curve {
        let length = from.distance(by) + by.distance(to);
        let share = (from.distance(by) / length.max(1.0)).clamp(0.25, 0.75);
        let ends = from.to_vec2() * (1.0 - share).powi(2) + to.to_vec2() * share.powi(2);
        let handle = (by.to_vec2() - ends) / (2.0 * share * (1.0 - share));
        let curve = QuadBez::new(from, handle.to_point(), to);
        let count = (length / POINT_SPACING).clamp(1.0, 400.0) as u32;
        Curve((0..count + 1).map(|step| curve.eval(f64::from(step) / f64::from(count))).collect())
    }

    /// A curve whose two handles are moved this far from the straight line.
    pub fn swung(from: Point, to: Point, [first, second]: [Vec2; 2]) -> Curve {
        let handles = [from.lerp(to, 0.2) + first, from.lerp(to, 0.8) + second];
        let curve = CubicBez::new(from, handles[0], handles[1], to);
        let count = (curve.arclen(1.0) / POINT_SPACING).clamp(1.0, 400.0) as u32;
        Curve((0..count + 1).map(|step| curve.eval(f64::from(step) / f64::from(count))).collect())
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
        let mut kept = Vec::with_capacity(self.0.len());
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
        let angle = Whole(onward.atan2().to_degrees());
        format!("translate({}) rotate({angle})", Coords(self.end()))
    }
}

/// The unit vector to the right of the way from one point to another.
pub(super) fn right_of(from: Point, to: Point) -> Vec2 {
    Vec2::from_angle((to - from).atan2()).turn_90()
}
