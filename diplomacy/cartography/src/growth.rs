//! A first division of the map: each cell goes to the nearest province, over land or over water.

use kurbo::Point;

use crate::ground::Ground;
use crate::raster::{Queue, RING, Raster, disc};
use crate::view::View;
use crate::{Kind, Place, Plan};

/// A province's index, or for impassable ground the number of provinces.
pub(crate) type Owner = u16;

/// Distances are in these parts of a pixel.
pub(crate) const PER_PIXEL: u32 = 3;
/// Crossing one of today's frontiers counts as so many pixels.
const FRONTIER: u32 = 30;
/// Ground that is more pixels away from every province is impassable, unless there is little of it.
const LAND_REACH: u32 = 330;
const SEA_REACH: u32 = 520;
/// Remote ground with fewer pixels is not worth marking.
const LEAST_WILDERNESS: f64 = 45_000.0;
/// Half the width, in pixels, of the line to a point on the wrong ground.
const RIVER: f64 = 12.0;
/// The radii, in pixels, of the island and the lake that are made for a heart on the wrong ground.
const INVENTED_ISLAND: f64 = 22.0;
const INVENTED_LAKE: f64 = 44.0;
/// Such an island or lake keeps so many pixels from other hearts, and so does a point whose cell is taken.
const ELBOW_ROOM: f64 = 24.0;

pub(crate) struct Growth {
    pub owners: Raster<Owner>,
    /// How far each cell is from its owner's points, and the lines between them.
    pub distances: Raster<u32>,
    /// By province: the cell of its first point.
    pub hearts: Vec<usize>,
    /// The provinces whose heart is on the wrong ground.
    pub invented: Vec<usize>,
}

pub(crate) fn grow(plan: &Plan, view: &View, ground: &Ground) -> Growth {
    let frame = ground.frame;
    let nobody = plan.sites.len() as Owner;
    let mut growth = Growth {
        owners: Raster::filled(frame, nobody),
        distances: Raster::filled(frame, u32::MAX),
        hearts: Vec::new(),
        invented: Vec::new(),
    };
    let on_map =
        |places: &[Place]| places.iter().map(|&place| view.point(place)).collect::<Vec<_>>();
    let mut seeds = Vec::new();
    for (owner, site) in (0..).zip(&plan.sites) {
        let is_sea = site.kind == Kind::Sea;
        let cells: Vec<_> = on_map(&site.points)
            .into_iter()
            .map(|at| growth.plant(ground, owner, is_sea, at))
            .collect();
        growth.hearts.push(cells[0]);
        if ground.is_wet[cells[0]] != is_sea {
            growth.invented.push(owner.into());
        }
        seeds.push((owner, is_sea, cells));
    }
    for area in &view.impassable {
        let points = on_map(area);
        let inside = points.iter().filter(|&&at| view.size.to_rect().contains(at));
        let cells: Vec<_> = inside.map(|&at| frame.nearest(at)).collect();
        for is_wet in [false, true] {
            let cells: Vec<_> =
                cells.iter().copied().filter(|&cell| ground.is_wet[cell] == is_wet).collect();
            for &cell in &cells {
                growth.claim(cell, nobody);
            }
            seeds.push((nobody, is_wet, cells));
        }
    }
    for &owner in &growth.invented.clone() {
        let radius =
            if plan.sites[owner].kind == Kind::Sea { INVENTED_LAKE } else { INVENTED_ISLAND };
        let heart = growth.hearts[owner];
        let gap = |one: usize, other: usize| frame.middle(one).distance(frame.middle(other));
        let mut close = growth.hearts.clone();
        close.retain(|&other| other != heart && gap(other, heart) < 2.0 * (radius + ELBOW_ROOM));
        for cell in frame.near(heart, &disc((radius / frame.step) as isize)) {
            if close.iter().all(|&other| gap(other, cell) >= ELBOW_ROOM) {
                growth.claim(cell, owner as Owner);
            }
        }
    }
    for (owner, is_sea, cells) in seeds {
        for ends in spanning_tree(ground, &cells) {
            growth.join(ground, owner, is_sea, ends);
        }
    }
    growth.spread(plan, ground);
    growth.abandon_remote_ground(ground, nobody);
    growth
}

impl Growth {
    fn claim(&mut self, cell: usize, owner: Owner) {
        if self.distances[cell] != 0 {
            self.distances[cell] = 0;
            self.owners[cell] = owner;
        }
    }

    /// Claims a free cell for a point, on the right ground if there is any near.
    fn plant(&mut self, ground: &Ground, owner: Owner, is_sea: bool, at: Point) -> usize {
        let frame = ground.frame;
        let cell = frame.nearest(at);
        let cell = ground.nearest(cell, is_sea).unwrap_or(cell);
        let is_free = |near: usize| self.distances[near] != 0 || self.owners[near] == owner;
        let nearest_clearing = || {
            let room = disc((ELBOW_ROOM / frame.step) as isize);
            let is_clear = |&middle: &usize| frame.near(middle, &room).all(is_free);
            frame.near(cell, &disc(24)).find(is_clear)
        };
        let cell = if is_free(cell) { cell } else { nearest_clearing().unwrap_or(cell) };
        self.claim(cell, owner);
        cell
    }

    /// Claims the line between two points if it keeps to the right ground, or if a point is on the
    /// wrong ground: that makes a river of a sea, and gives a land province water.
    fn join(&mut self, ground: &Ground, owner: Owner, is_sea: bool, ends: [usize; 2]) {
        let frame = ground.frame;
        let line: Vec<_> = frame.line(frame.middle(ends[0]), frame.middle(ends[1])).collect();
        let is_right = |cell: &&usize| ground.is_wet[**cell] == is_sea;
        if ends.iter().filter(is_right).count() < 2 {
            let width = disc((RIVER / frame.step).ceil() as isize);
            for cell in line.into_iter().flat_map(|cell| frame.near(cell, &width)) {
                self.claim(cell, owner);
            }
        } else if 10 * line.iter().filter(is_right).count() >= 9 * line.len() {
            for &cell in line.iter().filter(is_right) {
                self.claim(cell, owner);
            }
        }
    }

    /// Dijkstra's search from all claimed cells at once.
    fn spread(&mut self, plan: &Plan, ground: &Ground) {
        let frame = ground.frame;
        let straight = frame.step as u32 * PER_PIXEL;
        let mut queue = Queue::default();
        for cell in frame.cells().filter(|&cell| self.distances[cell] == 0) {
            let site = plan.sites.get(usize::from(self.owners[cell]));
            if site.is_none_or(|site| (site.kind == Kind::Sea) == ground.is_wet[cell]) {
                queue.push(0, cell);
            }
        }
        while let Some((distance, cell)) = queue.pop() {
            if distance > self.distances[cell] {
                continue;
            }
            let is_wet = ground.is_wet[cell];
            let ring = RING
                .map(frame.around(cell))
                .map(|next| next.filter(|&it| ground.is_wet[it] == is_wet));
            for (way, next) in ring.into_iter().enumerate() {
                let Some(next) = next else { continue };
                let is_diagonal = way % 2 == 1;
                if is_diagonal && (ring[way - 1].is_none() || ring[(way + 1) % 8].is_none()) {
                    continue;
                }
                let [here, there] = [cell, next].map(|cell| ground.zones[cell]);
                let is_frontier = !is_wet && here != there && !here.is_water() && !there.is_water();
                let length = if is_diagonal { straight * 17 / 12 } else { straight };
                let distance = distance + length + u32::from(is_frontier) * FRONTIER * PER_PIXEL;
                if distance < self.distances[next] {
                    self.distances[next] = distance;
                    self.owners[next] = self.owners[cell];
                    queue.push(distance, next);
                }
            }
        }
    }

    fn abandon_remote_ground(&mut self, ground: &Ground, nobody: Owner) {
        let frame = ground.frame;
        let mut is_remote = Raster::from_fn(frame, |cell| {
            let reach = if ground.is_wet[cell] { SEA_REACH } else { LAND_REACH };
            self.distances[cell] > reach * PER_PIXEL && self.owners[cell] != nobody
        });
        for start in frame.cells() {
            let is_wet = ground.is_wet[start];
            let remote = frame.flood(start, |cell| {
                ground.is_wet[cell] == is_wet && std::mem::take(&mut is_remote[cell])
            });
            if remote.len() as f64 * frame.step * frame.step >= LEAST_WILDERNESS {
                for cell in remote {
                    self.owners[cell] = nobody;
                }
            }
        }
    }
}

/// The shortest lines that join all these cells, by Prim's method.
fn spanning_tree(ground: &Ground, cells: &[usize]) -> Vec<[usize; 2]> {
    let frame = ground.frame;
    let length = |[one, other]: [usize; 2]| {
        let from = frame.middle(one);
        from.distance(frame.beside(from, frame.middle(other)))
    };
    let mut tree = Vec::new();
    let mut open: Vec<_> = cells.iter().skip(1).map(|&cell| [cells[0], cell]).collect();
    while let Some(next) =
        (0..open.len()).min_by(|&a, &b| length(open[a]).total_cmp(&length(open[b])))
    {
        let [from, joined] = open.swap_remove(next);
        tree.push([from, joined]);
        for line in &mut open {
            if length([joined, line[1]]) < length(*line) {
                line[0] = joined;
            }
        }
    }
    tree
}
