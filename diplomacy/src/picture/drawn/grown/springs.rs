//! Sites for the provinces that have no display position, from their borders alone.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use boardjudge_kernel::Rng;
use kurbo::{Affine, Point, Rect, Vec2};

use super::sites::bounds;
use crate::picture::board::{SPACING, borders};
use crate::{Map, Province};

/// About how many pairs of borders may be tried for a crossing.
const CROSSING_BUDGET: usize = 60_000_000;

/// Two sites, and how far apart they should be.
type Spring = ([usize; 2], f64);

/// Keeps distances along the borders as well as possible, and then uncrosses borders. Pinned sites stay.
pub(super) fn arrange(map: &Map, pins: &[Option<Point>]) -> Vec<Point> {
    let borders: Vec<_> = borders(map).into_iter().map(|ends| ends.map(Province::index)).collect();
    let mut neighbours = vec![Vec::new(); map.len()];
    for &[one, other] in &borders {
        neighbours[one].push(other);
        neighbours[other].push(one);
    }
    let mut springs = springs(&neighbours);
    springs.retain(|&([one, other], _)| pins[one].is_none() || pins[other].is_none());
    let mut points = settle(&mut springs, pins);
    untangle(&mut points, pins, &borders, &neighbours);
    if pins.iter().any(Option::is_some) { points } else { landscape(&points) }
}

/// Simulated annealing: one site at a time hops, if that makes for fewer crossings and even gaps.
fn untangle(
    points: &mut [Point],
    pins: &[Option<Point>],
    borders: &[[usize; 2]],
    neighbours: &[Vec<usize>],
) {
    let cost = |points: &[Point], site: usize, at: Point| {
        let side = |from: Point, to: Point, point: Point| (to - from).cross(point - from);
        let crosses = |end: Point, [a, b]: [Point; 2]| {
            side(at, end, a) * side(at, end, b) < 0.0 && side(a, b, at) * side(a, b, end) < 0.0
        };
        let ends = || neighbours[site].iter().map(|&other| points[other]);
        let reach = ends().fold(Rect::from_points(at, at), |all, end| all.union_pt(end));
        let others = borders.iter().filter(|ends| !ends.contains(&site));
        let others = others.map(|ends| ends.map(|end| points[end]));
        let near = others.filter(|&[a, b]| reach.overlaps(Rect::from_points(a, b)));
        let crossings: usize =
            near.map(|line| ends().filter(|&end| crosses(end, line)).count()).sum();
        let gaps = (0..points.len())
            .filter(|&other| other != site)
            .map(|other| (points[other] - at).hypot2());
        let crowding: f64 =
            gaps.map(|gap| (1.0 - gap / (1.1 * SPACING).powi(2)).max(0.0).powi(2)).sum();
        let stretch: f64 = ends().map(|end| (end - at).hypot2().sqrt() / SPACING).sum();
        crossings as f64 + 3.0 * crowding + 0.12 * stretch
    };
    let free: Vec<_> = (0..points.len()).filter(|&site| pins[site].is_none()).collect();
    let work = (points.len() + borders.len()) * (2 + borders.len() / points.len());
    let hops = (CROSSING_BUDGET / work).min(600 * free.len());
    let mut rng = Rng::seeded(2);
    for (hop, &site) in free.iter().cycle().take(hops).enumerate() {
        let mut share = || (rng.below(1000) as f64 + 0.5) / 1000.0;
        let step =
            Vec2::from_angle(share() * std::f64::consts::TAU) * share() * share() * 3.0 * SPACING;
        let heat = 0.3 * (1.0 - hop as f64 / hops as f64);
        if cost(points, site, points[site] + step)
            < cost(points, site, points[site]) - heat * share().ln()
        {
            points[site] += step;
        }
    }
}

/// A spring for every two provinces, as long as the shortest path between them (by Dijkstra's
/// algorithm). A province with many neighbours needs more room.
fn springs(neighbours: &[Vec<usize>]) -> Vec<Spring> {
    const MOST_NEIGHBOURS: usize = 24;
    let count = neighbours.len();
    let neighbours: Vec<_> =
        neighbours.iter().map(|all| &all[..all.len().min(MOST_NEIGHBOURS)]).collect();
    let radius = |at: usize| (0.31 * SPACING * (neighbours[at].len().max(3) as f64).sqrt()) as u32;
    let unconnected = SPACING * (count as f64).sqrt();
    let mut springs = Vec::new();
    for start in 0..count {
        let mut distances = vec![None; count];
        let mut queue = BinaryHeap::from([Reverse((0, start))]);
        while let Some(Reverse((distance, at))) = queue.pop() {
            if distances[at].is_none() {
                distances[at] = Some(f64::from(distance));
                for &next in neighbours[at].iter().filter(|&&next| distances[next].is_none()) {
                    queue.push(Reverse((distance + radius(at) + radius(next), next)));
                }
            }
        }
        springs.extend((0..start).map(|end| ([start, end], distances[end].unwrap_or(unconnected))));
    }
    springs
}

/// Minimises the springs' stress by stochastic gradient descent (Zheng, Pawar and Goodman, 2018).
fn settle(springs: &mut [Spring], pins: &[Option<Point>]) -> Vec<Point> {
    const ROUNDS: i32 = 24;
    let mut rng = Rng::seeded(1);
    let mut anywhere = || Point::new(rng.below(1000) as f64, rng.below(1000) as f64);
    let mut points: Vec<_> = pins.iter().map(|pin| pin.unwrap_or_else(&mut anywhere)).collect();
    let first = springs.iter().map(|(_, length)| length * length).fold(1.0, f64::max);
    let last = 0.1 * SPACING.powi(2);
    rng.shuffle(springs);
    for round in 0..ROUNDS {
        let step_size = first * (last / first).powf(f64::from(round) / f64::from(ROUNDS - 1));
        for &(ends @ [one, other], length) in &*springs {
            let gap = points[one] - points[other];
            let slack = length / gap.hypot2().sqrt().max(1.0) - 1.0;
            let push = gap * slack * (step_size / (length * length)).min(1.0) / 2.0;
            for (end, push) in ends.into_iter().zip([push, -push]) {
                points[end] = pins[end].unwrap_or(points[end] + push);
            }
        }
        springs.reverse();
    }
    points
}

/// The points, turned so that the picture is as low as possible.
fn landscape(points: &[Point]) -> Vec<Point> {
    let turned = |step| -> Vec<_> {
        points.iter().map(|&point| Affine::rotate(f64::from(step) * 0.1) * point).collect()
    };
    (0..32).map(turned).min_by_key(|points| bounds(points).height() as u64).unwrap_or_default()
}
