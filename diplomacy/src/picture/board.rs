//! The geometry of a map, whoever drew it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use kurbo::{BezPath, Point, Rect, Size, Vec2};

use super::grid::{Contact, Grid, pair};
use crate::{Location, Map, Province};

/// About how far apart neighbouring units stand.
pub(super) const SPACING: f64 = 100.0;

pub(super) struct Board {
    pub size: Size,
    /// By province.
    pub shapes: Vec<BezPath>,
    pub grid: Grid,
    pub contacts: BTreeMap<[Province; 2], Contact>,
    /// Where names are written.
    pub names: Vec<Rect>,
    /// Where a unit stands, for every province and coast.
    pub stands: HashMap<Location, Point>,
    /// The borders that leave by one side of the map, and come in by the other.
    pub wraps: BTreeSet<[Province; 2]>,
}

impl Board {
    pub fn new(size: Size, shapes: Vec<BezPath>) -> Board {
        let grid = Grid::of(size, (size.area().sqrt() / 900.0).max(2.0), &shapes);
        let contacts = grid.contacts();
        Board {
            size,
            shapes,
            grid,
            contacts,
            names: Vec::new(),
            stands: HashMap::new(),
            wraps: BTreeSet::new(),
        }
    }

    pub fn stand(&self, at: impl Into<Location>) -> Point {
        self.stands[&at.into()]
    }

    /// Notes which of these borders, that the shapes do not show, go round the world.
    pub fn find_wraps(&mut self, unseen: impl Iterator<Item = [Province; 2]>) {
        let is_far = |&[one, other]: &[Province; 2]| {
            goes_round(self.size, self.stand(one), self.stand(other))
        };
        self.wraps = unseen.filter(is_far).collect();
    }

    /// What to add to a point in `to`, so that it lies next to `from`.
    pub fn shift(&self, from: Province, to: Province) -> Vec2 {
        if self.wraps.contains(&pair(from, to)) {
            Vec2::new(self.size.width.copysign(self.stand(from).x - self.stand(to).x), 0.0)
        } else {
            Vec2::ZERO
        }
    }
}

/// Whether the shorter way between two points is off the side of a map as large as a world.
pub(super) fn goes_round(size: Size, one: Point, other: Point) -> bool {
    size.width > 12.0 * SPACING && (one.x - other.x).abs() > 0.6 * size.width
}

/// Every two provinces of which one can be reached from the other.
pub(super) fn borders(map: &Map) -> BTreeSet<[Province; 2]> {
    let from = |one| map.neighbours(one).iter().map(move |&other| pair(one, other));
    map.provinces().flat_map(from).collect()
}

/// The middle one of the distances from each point to the nearest other.
pub(super) fn usual_gap(points: &[Point]) -> Option<f64> {
    let nearest = |point: &Point| {
        points.iter().map(|other| other.distance(*point)).filter(|&gap| gap > 0.0).reduce(f64::min)
    };
    let mut gaps: Vec<_> = points.iter().filter_map(nearest).collect();
    gaps.sort_by(f64::total_cmp);
    gaps.get(gaps.len() / 2).copied()
}
