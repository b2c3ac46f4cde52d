//! The geometry of a map, whoever drew it.

use std::collections::{BTreeMap, HashMap};

use boardjudge_kernel::sort::{sort_by, sort_by_key};

use kurbo::{BezPath, Point, Rect, Size, Vec2};

use super::grid::{Contact, Grid, pair};
use crate::{Location, Map, Province};

/// About how far apart neighbouring units stand.
pub(super) const SPACING: f64 = 100.0;

#[derive(Default)]
pub(super) struct Board {
    pub size: Size,
    /// By province.
    pub shapes: Vec<BezPath>,
    pub grid: Grid,
    pub contacts: BTreeMap<[Province; 2], Contact>,
    /// Where names are written.
    pub names: Vec<Rect>,
    /// The point at which a unit is drawn, for every province and coast.
    pub stands: HashMap<Location, Point>,
    /// The borders that leave by one side of the map and come in by the other, sorted.
    pub wraps: Vec<[Province; 2]>,
}

impl Board {
    pub fn new(size: Size, shapes: Vec<BezPath>) -> Board {
        let grid = Grid::of(size, (size.area().sqrt() / 900.0).max(2.0), &shapes);
        let contacts = grid.contacts();
        Board { size, shapes, grid, contacts, ..Board::default() }
    }

    pub fn stand(&self, at: impl Into<Location>) -> Point {
        self.stands[&at.into()]
    }

    /// Records which borders go round the world, of those that the shapes do not show.
    pub fn find_wraps(&mut self, mut unseen: Vec<[Province; 2]>) {
        unseen.retain(|&[one, other]| wraps_round(self.size, self.stand(one), self.stand(other)));
        self.wraps = unseen;
    }

    /// What to add to a point in `to`, so that it lies next to `from` even across the map's edge.
    pub fn shift(&self, from: Province, to: Province) -> Vec2 {
        if self.wraps.binary_search(&pair(from, to)).is_ok() {
            Vec2::new(self.size.width.copysign(self.stand(from).x - self.stand(to).x), 0.0)
        } else {
            Vec2::ZERO
        }
    }
}

/// Whether the map is large enough to be a world, and the shorter way between two points is off its side.
pub(super) fn wraps_round(size: Size, one: Point, other: Point) -> bool {
    size.width > 12.0 * SPACING && (one.x - other.x).abs() > 0.6 * size.width
}

/// Every two provinces of which one can be reached from the other, sorted.
pub(super) fn borders(map: &Map) -> Vec<[Province; 2]> {
    let mut borders = Vec::new();
    for one in map.provinces() {
        borders.extend(map.neighbours(one).iter().map(|&other| pair(one, other)));
    }
    sort_by_key(&mut borders, |&border| border);
    borders.dedup();
    borders
}

/// The median distance from a point to the nearest other.
pub(super) fn median_gap(points: &[Point]) -> Option<f64> {
    let nearest = |point: &Point| {
        points.iter().map(|other| other.distance(*point)).filter(|&gap| gap > 0.0).reduce(f64::min)
    };
    let mut gaps: Vec<_> = points.iter().filter_map(nearest).collect();
    sort_by(&mut gaps, f64::total_cmp);
    gaps.get(gaps.len() / 2).copied()
}
