//! Land and water, cell by cell.

use crate::earth::Zone;
use crate::growth::Owner;
use crate::raster::{Frame, RING, Raster, disc};
use crate::view::View;
use crate::{Kind, Plan, straits};

/// An island with fewer pixels and no province does not stand in a sea's way.
const LARGEST_ISLET: f64 = 700.0;
/// Enclosed water with fewer pixels and no sea does not stand in the way of land.
const LARGEST_POND: f64 = 7_000.0;
/// How many pixels a point may be from its own kind of ground.
pub(crate) const POINT_TOLERANCE: f64 = 20.0;

pub(crate) struct Ground {
    pub frame: Frame,
    /// What is really at each cell's middle.
    pub zones: Raster<Zone>,
    /// Whether each cell counts as water. Islets do, and lakes that are not played do not.
    pub is_wet: Raster<bool>,
}

impl Ground {
    pub fn of(plan: &Plan, view: &View, step: f64) -> Ground {
        let frame = view.frame(step);
        let zones = Raster::from_fn(frame, |cell| view.zones.at(view.place(frame.middle(cell))));
        let is_wet = Raster::from_fn(frame, |cell| zones[cell].is_water());
        let mut ground = Ground { frame, zones, is_wet };
        ground.overlook_islets_and_ponds(plan, view);
        ground
    }

    /// The ground with each strait open or shut. `owners` are those of a growth over this ground.
    pub fn with_straits(mut self, plan: &Plan, view: &View, owners: &Raster<Owner>) -> Ground {
        let frame = self.frame;
        let is_sea =
            |owner: usize| plan.sites.get(owner).is_some_and(|site| site.kind == Kind::Sea);
        let reach = disc(8);
        let mut shut = Vec::new();
        for strait in straits::on_map(view) {
            let cells = strait.cells(frame);
            let sea_near =
                |cell| frame.near(cell, &reach).map(|it| owners[it].into()).find(|&it| is_sea(it));
            let [first, last] = [cells[0], cells[cells.len() - 1]].map(sea_near);
            // A sea may lie within the strait, as that of Marmara does.
            let within = cells.iter().map(|&cell| owners[cell].into()).filter(|&it| is_sea(it));
            let seas: Vec<_> = first.into_iter().chain(within).chain(last).collect();
            if seas.is_empty() {
                continue;
            }
            let are_joined = |pair: &[usize]| {
                pair[0] == pair[1]
                    || plan.borders.iter().any(|ends| pair.iter().all(|sea| ends.contains(sea)))
            };
            let is_open = seas.windows(2).all(are_joined);
            for &cell in &cells {
                self.zones[cell] = Zone::SEA;
            }
            if is_open {
                for cell in cells.iter().flat_map(|&cell| frame.near(cell, &RING)) {
                    self.zones[cell] = Zone::SEA;
                }
            } else {
                // What is shut is the part that runs close by land.
                let close = disc(2);
                let is_narrow =
                    |&cell: &usize| frame.near(cell, &close).any(|near| !self.is_wet[near]);
                shut.extend(cells.into_iter().filter(is_narrow));
            }
        }
        self.is_wet = Raster::from_fn(frame, |cell| self.zones[cell].is_water());
        for cell in shut {
            for near in frame.near(cell, &disc(1)) {
                self.is_wet[near] = false;
            }
        }
        self.overlook_islets_and_ponds(plan, view);
        self
    }

    fn overlook_islets_and_ponds(&mut self, plan: &Plan, view: &View) {
        let frame = self.frame;
        let mut has_point = Raster::filled(frame, false);
        for site in &plan.sites {
            for &place in &site.points {
                let cell = frame.nearest(view.point(place));
                if let Some(cell) = self.nearest(cell, site.kind == Kind::Sea) {
                    has_point[cell] = true;
                }
            }
        }
        let was_wet = self.is_wet.clone();
        let mut is_seen = Raster::filled(frame, false);
        for start in frame.cells() {
            let is_wet = was_wet[start];
            let body = frame.flood(start, |cell| {
                was_wet[cell] == is_wet && !std::mem::replace(&mut is_seen[cell], true)
            });
            let limit = if is_wet { LARGEST_POND } else { LARGEST_ISLET };
            let is_small = body.len() as f64 * frame.step * frame.step < limit;
            let is_lake = body.iter().all(|&cell| self.zones[cell].is_lake());
            if (is_small || is_lake) && !body.iter().any(|&cell| has_point[cell]) {
                for cell in body {
                    self.is_wet[cell] = !is_wet;
                }
            }
        }
    }

    /// The cell of water or of land that a point in this cell is taken to mean.
    pub fn nearest(&self, cell: usize, is_wet: bool) -> Option<usize> {
        let reach = disc((POINT_TOLERANCE / self.frame.step) as isize);
        self.frame.near(cell, &reach).find(|&near| self.is_wet[near] == is_wet)
    }
}
