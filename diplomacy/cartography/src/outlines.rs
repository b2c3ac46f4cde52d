//! A map as lines. Each line is kept once, with what lies on its two sides.

use std::collections::BTreeMap;

use kurbo::{BezPath, Point, Size};
use serde::{Deserialize, Serialize};

use crate::raster::{Frame, Raster};
use crate::tracing;

/// Lines are kept to this part of a pixel.
const PER_PIXEL: f64 = 2.0;

/// What a part of the map looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Surface {
    /// Land. In a sea province it is an islet.
    Land,
    /// Water. In a land province it is a lake or an inlet.
    Water,
    /// Water where the Earth has land: a sea that is a river, or a strait that has been dug.
    River,
    /// Water that a land province has been given: round a small island, or across a strait.
    Shallows,
}

/// A part of the map that has one owner and one look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Area {
    /// The index of its province, or `None` if it is impassable.
    pub province: Option<u16>,
    /// What it looks like.
    pub surface: Surface,
}

/// A line through some points, in a form that packs well.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// Each point as a step from the one before.
    steps: Vec<(i16, i16)>,
}

/// The line between two areas, from one junction to the next.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edge {
    /// What is on its left and on its right. `None` is beyond the map's edge.
    pub sides: [Option<Area>; 2],
    /// Its course.
    pub line: Line,
}

/// All the lines of a map, in pixels.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outlines {
    pub(crate) size: (u16, u16),
    /// Whether its left and right sides are the same meridian.
    pub wraps: bool,
    /// The lines between its areas.
    pub edges: Vec<Edge>,
    /// The rivers and canals that fleets use.
    pub waterways: Vec<Line>,
}

impl Line {
    /// The line through these points, each moved to the nearest half pixel.
    pub fn through(points: &[Point]) -> Line {
        let mut last = [0, 0];
        let step = |point: &Point| {
            let before = last;
            last = [point.x, point.y].map(|part| (part * PER_PIXEL).round() as i16);
            (last[0] - before[0], last[1] - before[1])
        };
        Line { steps: points.iter().map(step).collect() }
    }

    /// The same, without the points that hardly change its course.
    pub fn along(points: &[Point]) -> Line {
        Line::through(&tracing::simplified(points, tracing::TOLERANCE))
    }

    /// Its points.
    pub fn points(&self) -> Vec<Point> {
        let mut at = Point::ZERO;
        let advance = |&(across, down): &(i16, i16)| {
            at += (f64::from(across) / PER_PIXEL, f64::from(down) / PER_PIXEL);
            at
        };
        self.steps.iter().map(advance).collect()
    }
}

impl Outlines {
    /// Smooth lines round square cells of this side, which are given row by row.
    pub fn of_cells(size: Size, side: f64, cells: Vec<Area>) -> Outlines {
        tracing::trace(&Raster { frame: Frame::new(size, side, false), cells })
    }

    /// The map's width and height.
    pub fn size(&self) -> Size {
        Size::new(self.size.0.into(), self.size.1.into())
    }

    /// The outline of each of so many provinces.
    pub fn shapes(&self, provinces: usize) -> Vec<BezPath> {
        self.outlines(provinces, |area| area.province.map(usize::from))
    }

    /// The outline of each of so many groups of areas, to be filled by the even-odd rule.
    pub fn outlines(
        &self,
        groups: usize,
        group_of: impl Fn(Area) -> Option<usize>,
    ) -> Vec<BezPath> {
        let mut lines = vec![Vec::new(); groups];
        for edge in &self.edges {
            let [left, right] = edge.sides.map(|side| side.and_then(&group_of));
            if left == right {
                continue;
            }
            let mut points = edge.line.points();
            if let Some(group) = left {
                lines[group].push(points.clone());
            }
            if let Some(group) = right {
                points.reverse();
                lines[group].push(points);
            }
        }
        lines.into_iter().map(rings).collect()
    }
}

/// Joins lines end to start, until each comes back to where it began.
fn rings(lines: Vec<Vec<Point>>) -> BezPath {
    let key = |point: Point| (point.x.to_bits(), point.y.to_bits());
    let mut by_start = BTreeMap::new();
    for (index, line) in lines.into_iter().enumerate() {
        by_start.insert((key(line[0]), index), line);
    }
    let mut path = BezPath::new();
    while let Some((_, mut line)) = by_start.pop_first() {
        let start = line[0];
        path.move_to(start);
        loop {
            for &point in &line[1..] {
                path.line_to(point);
            }
            let end = line[line.len() - 1];
            let next = by_start.range((key(end), 0)..).next().map(|(&next, _)| next);
            match next.filter(|next| end != start && next.0 == key(end)) {
                Some(next) => line = by_start.remove(&next).expect("it has just been found"),
                None => break,
            }
        }
        path.close_path();
    }
    path
}
