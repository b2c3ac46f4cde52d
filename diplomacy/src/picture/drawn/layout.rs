//! A site for each province: its display position, or else one that suits its borders.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use boardjudge_kernel::Rng;
use kurbo::{Line, Point, Rect, Size, Vec2};

use crate::picture::board::{SPACING, borders, usual_gap};
use crate::{Location, Map, Province};

const LEAST_GAP: f64 = 0.92 * SPACING;
const MARGIN: f64 = 0.8 * SPACING;
/// The legend needs about this much.
const LEAST_SIZE: Size = Size::new(760.0, 420.0);

pub(super) struct Sites {
    pub size: Size,
    /// By province.
    pub points: Vec<Point>,
    /// Pixels to one of the variant's own units.
    scale: f64,
}

impl Sites {
    pub fn of(map: &Map) -> Sites {
        let given: Vec<_> = map.provinces().map(|province| given(map, province.into())).collect();
        let known: Vec<_> = given.iter().flatten().copied().collect();
        // Stray positions may not make the picture huge, and a small map may as well fill it.
        let scale = usual_gap(&known).map_or(1.0, |gap| {
            let side = bounds(&known).size().max_side();
            (SPACING / gap).max(450.0 / side).min(2.6 * SPACING * (map.len() as f64).sqrt() / side)
        });
        let corner = bounds(&known).origin();
        let pins: Vec<_> =
            given.iter().map(|&at| Some(((at? - corner) * scale).to_point())).collect();
        let mut points =
            pins.iter().copied().collect::<Option<_>>().unwrap_or_else(|| arrange(map, &pins));
        spread(&mut points);

        let bounds = bounds(&points);
        let size = (bounds.size() + Size::new(2.0, 2.0) * MARGIN).max(LEAST_SIZE);
        let size = (size / 4.0).ceil() * 4.0;
        let shift = size.to_rect().center() - bounds.center();
        Sites { size, points: points.into_iter().map(|point| point + shift).collect(), scale }
    }

    /// Where the variant says that a coast is, within reason.
    pub fn coast(&self, map: &Map, coast: Location) -> Option<Point> {
        let away = (given(map, coast)? - given(map, coast.province().into())?) * self.scale;
        let at = self.points[coast.province().index()] + away;
        (away.length() < 3.0 * SPACING && self.size.to_rect().contains(at)).then_some(at)
    }
}

fn given(map: &Map, location: Location) -> Option<Point> {
    map.display_position(location).map(Point::from).filter(|point| point.is_finite())
}

fn bounds(points: &[Point]) -> Rect {
    let dots = points.iter().map(|&point| Rect::from_points(point, point));
    dots.reduce(|all, dot| all.union(dot)).unwrap_or_default()
}

/// Pushes apart the sites that leave no room for a unit and a name.
fn spread(points: &mut [Point]) {
    for _ in 0..100 {
        let mut is_settled = true;
        for one in 0..points.len() {
            for other in 0..one {
                let gap = points[one] - points[other];
                if gap.hypot2() < (LEAST_GAP - 2.0).powi(2) {
                    let push = direction(gap, one + other) * (LEAST_GAP - gap.length()) * 0.6;
                    (points[one], points[other]) = (points[one] + push, points[other] - push);
                    is_settled = false;
                }
            }
        }
        if is_settled {
            break;
        }
    }
}

/// A gap's direction, made a little askew so that points in a row can leave it.
fn direction(gap: Vec2, salt: usize) -> Vec2 {
    (gap + Vec2::from_angle(salt as f64) * 0.5).normalize()
}

/// Of some tries at keeping the distances along the borders, the one in which fewest borders cross.
fn arrange(map: &Map, pins: &[Option<Point>]) -> Vec<Point> {
    let borders: Vec<_> = borders(map).into_iter().map(|ends| ends.map(Province::index)).collect();
    let mut springs = springs(map.len(), &borders);
    springs.retain(|&([one, other], _)| pins[one].is_none() || pins[other].is_none());
    let crossings = |points: &Vec<Point>| {
        let lines = borders.iter().take(1000).map(|&[a, b]| Line::new(points[a], points[b]));
        let parts = |line: Line, ends: Line| {
            let side = |point: Point| (line.p1 - line.p0).cross(point - line.p0);
            side(ends.p0) * side(ends.p1) < 0.0
        };
        let crossing = |a| lines.clone().filter(|&b| parts(a, b) && parts(b, a)).count();
        lines.clone().map(crossing).sum::<usize>()
    };
    let tries =
        (0..(600 / map.len()).clamp(1, 8)).map(|seed| settle(&mut springs, pins, seed as u64));
    let points = tries.min_by_key(crossings).unwrap_or_default();
    if pins.iter().any(Option::is_some) { points } else { lying_flat(points) }
}

/// For every two provinces, how far apart they should be. One with many neighbours needs more room.
fn springs(count: usize, borders: &[[usize; 2]]) -> Vec<([usize; 2], f64)> {
    const MOST_NEIGHBOURS: usize = 24;
    let mut neighbours = vec![Vec::new(); count];
    for &[one, other] in borders {
        neighbours[one].push(other);
        neighbours[other].push(one);
    }
    neighbours.iter_mut().for_each(|list| list.truncate(MOST_NEIGHBOURS));
    let radius = |at: usize| (0.31 * SPACING * (neighbours[at].len().max(3) as f64).sqrt()) as u32;
    let unconnected = SPACING * (count as f64).sqrt();
    let mut springs = Vec::new();
    for start in 0..count {
        let (mut distances, mut queue) =
            (vec![None; count], BinaryHeap::from([Reverse((0, start))]));
        while let Some(Reverse((distance, at))) = queue.pop() {
            if distances[at].is_none() {
                distances[at] = Some(f64::from(distance));
                let onward = neighbours[at].iter().filter(|&&next| distances[next].is_none());
                queue.extend(
                    onward.map(|&next| Reverse((distance + radius(at) + radius(next), next))),
                );
            }
        }
        springs.extend((0..start).map(|end| ([start, end], distances[end].unwrap_or(unconnected))));
    }
    springs
}

/// Stress by stochastic gradient descent (Zheng, Pawar and Goodman, 2018).
fn settle(springs: &mut [([usize; 2], f64)], pins: &[Option<Point>], seed: u64) -> Vec<Point> {
    const ROUNDS: i32 = 24;
    let mut rng = Rng::seeded(seed);
    let mut anywhere = || Point::new(rng.below(1000) as f64, rng.below(1000) as f64);
    let mut points: Vec<_> = pins.iter().map(|pin| pin.unwrap_or_else(&mut anywhere)).collect();
    let (first, last) =
        (springs.iter().map(|it| it.1 * it.1).fold(1.0, f64::max), 0.1 * SPACING.powi(2));
    rng.shuffle(springs);
    for round in 0..ROUNDS {
        let pace = first * (last / first).powf(f64::from(round) / f64::from(ROUNDS - 1));
        for &(ends @ [one, other], length) in &*springs {
            let gap = points[one] - points[other];
            let slack = length / gap.hypot2().sqrt().max(1.0) - 1.0;
            let push = gap * slack * (pace / (length * length)).min(1.0) / 2.0;
            for (end, push) in ends.into_iter().zip([push, -push]) {
                points[end] = pins[end].unwrap_or(points[end] + push);
            }
        }
        springs.reverse();
    }
    points
}

/// Turned so that the picture is wide and low.
fn lying_flat(points: Vec<Point>) -> Vec<Point> {
    let turned = |step| -> Vec<_> {
        points.iter().map(|&point| kurbo::Affine::rotate(f64::from(step) * 0.1) * point).collect()
    };
    (0..32).map(turned).min_by_key(|points| bounds(points).height() as u64).unwrap_or_default()
}
