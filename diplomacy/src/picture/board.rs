//! The geometry of a map, whoever drew it.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use boardjudge_kernel::sort::{sort_by, sort_by_key};

use kurbo::{BezPath, Point, Size, Vec2};
use rustc_hash::FxHashMap;

use super::grid::{Contact, Grid, pair};
use super::name_boxes::NameBoxes;
use crate::{Location, Map, Province};

/// About how far apart neighbouring units stand.
pub(super) const SPACING: f64 = 100.0;

#[derive(Default)]
pub(super) struct Board {
    pub size: Size,
    /// By province.
    pub shapes: Vec<BezPath>,
    /// Whether its left and right sides are the same meridian.
    pub is_world: bool,
    /// These are made when first needed: a picture without orders needs neither.
    grid: OnceLock<Grid>,
    contacts: OnceLock<BTreeMap<[Province; 2], Contact>>,
    /// Where names are written.
    pub names: NameBoxes,
    /// The point at which a unit is drawn, for every province and coast.
    pub stands: FxHashMap<Location, Point>,
    /// The borders that leave by one side of the map and come in by the other, sorted.
    pub wraps: Vec<[Province; 2]>,
}

impl Board {
    pub fn new(size: Size, shapes: Vec<BezPath>) -> Board {
        Board { size, shapes, ..Board::default() }
    }

    pub fn grid(&self) -> &Grid {
        self.grid.get_or_init(|| {
            let step = (self.size.area().sqrt() / 1700.0).max(2.0);
            Grid::of(self.size, step, &self.shapes)
        })
    }

    pub fn contacts(&self) -> &BTreeMap<[Province; 2], Contact> {
        self.contacts.get_or_init(|| self.grid().contacts(self.is_world))
    }

    /// A point beyond the side of the world, as it is on the map.
    pub fn within(&self, at: Point) -> Point {
        if self.is_world { Point::new(at.x.rem_euclid(self.size.width), at.y) } else { at }
    }

    pub fn stand(&self, at: impl Into<Location>) -> Point {
        self.stands[&at.into()]
    }

    /// Records which of these borders go round the world.
    pub fn find_wraps(&mut self, mut borders: Vec<[Province; 2]>) {
        borders.retain(|ends| {
            let [one, other] = ends.map(|end| self.stand(end));
            let is_shorter = self.is_world && (one.x - other.x).abs() > self.size.width / 2.0;
            is_shorter || wraps_round(self.size, one, other)
        });
        self.wraps = borders;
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
