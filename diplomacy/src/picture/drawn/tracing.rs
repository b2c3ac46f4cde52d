//! Smooth outlines round the cells of a grid. Neighbours get the very same line between them.

use std::collections::BTreeSet;

use kurbo::{BezPath, Point, Vec2};

use crate::picture::grid::{Grid, SIDES};

/// A point where four cells meet.
type Corner = (isize, isize);

pub(super) fn shapes(grid: &Grid, provinces: usize) -> Vec<BezPath> {
    let mut edges = vec![BTreeSet::<(Corner, Corner)>::new(); provinces];
    for (cell, &owner) in grid.cells.iter().enumerate() {
        let Some(province) = owner else { continue };
        let x = (cell % grid.width) as isize;
        let y = (cell / grid.width) as isize;
        let corners = [(x + 1, y), (x + 1, y + 1), (x, y + 1), (x, y), (x + 1, y)];
        for (side, way) in SIDES.into_iter().enumerate() {
            if grid.beside(cell, way).is_none_or(|next| grid.cells[next] != owner) {
                edges[province.index()].insert((corners[side], corners[side + 1]));
            }
        }
    }
    edges.into_iter().map(|edges| shape(grid, edges)).collect()
}

fn shape(grid: &Grid, mut edges: BTreeSet<(Corner, Corner)>) -> BezPath {
    let mut shape = BezPath::new();
    while let Some((start, mut at)) = edges.pop_first() {
        let mut ring = vec![start];
        while at != start
            && let Some(&edge) = edges.range((at, (0, 0))..).next()
        {
            edges.remove(&edge);
            ring.push(at);
            at = edge.1;
        }
        if let [first, rest @ ..] = &smoothed(grid, &ring)[..] {
            shape.move_to(*first);
            for &point in rest {
                shape.line_to(point);
            }
            shape.close_path();
        }
    }
    shape
}

/// Rounds off a ring's steps and drops most of its points. Junctions stay where they are.
fn smoothed(grid: &Grid, ring: &[Corner]) -> Vec<Point> {
    let is_fixed: Vec<_> = ring.iter().map(|&corner| is_junction(grid, corner)).collect();
    let mut points: Vec<_> = ring.iter().map(|&(x, y)| Point::new(x as f64, y as f64)).collect();
    for _ in 0..14 {
        let eased = |at: usize| {
            let [before, after] = [ring.len() - 1, 1].map(|step| points[(at + step) % ring.len()]);
            if is_fixed[at] { points[at] } else { points[at].midpoint(before.midpoint(after)) }
        };
        points = (0..ring.len()).map(eased).collect();
    }
    let is_kept = |&at: &usize| is_fixed[at] || (ring[at].0 + ring[at].1 * 2) % 3 == 0;
    (0..ring.len()).filter(is_kept).map(|at| warped(grid, points[at])).collect()
}

/// Whether three regions meet here, if each side of the frame counts as one.
fn is_junction(grid: &Grid, (x, y): Corner) -> bool {
    let width = grid.width as isize;
    let height = grid.height() as isize;
    let region = |(x, y): Corner| match (x.div_euclid(width), y.div_euclid(height)) {
        (0, 0) => Ok(grid.cells[(y * width + x) as usize]),
        side => Err(side),
    };
    let round = [(x - 1, y - 1), (x, y - 1), (x, y), (x - 1, y)].map(region);
    (0..4).filter(|&at| round[at] != round[(at + 1) % 4]).count() > 2
}

/// A point of the grid in pixels, moved by a wave so that no border is straight. The frame does not move.
fn warped(grid: &Grid, point: Point) -> Point {
    let Point { x, y } = point;
    let inland =
        [x, y, grid.width as f64 - x, grid.height() as f64 - y].into_iter().fold(4.0, f64::min);
    let wave =
        |a: f64, b: f64| 0.9 * (a * 0.23 + b * 0.07).sin() + 0.35 * (a * 0.61 - b * 0.29).sin();
    ((point.to_vec2() + Vec2::new(wave(y, x), wave(x + 9.0, y)) * inland / 4.0) * grid.step)
        .to_point()
}
