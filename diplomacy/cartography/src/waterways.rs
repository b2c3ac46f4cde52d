//! The rivers and canals that fleets need: between two provinces whose border has no shore, and
//! across a province from one shore to another. They follow real rivers where they can.

use std::collections::{BTreeMap, HashMap, HashSet};

use kurbo::Point;

use crate::earth::Zone;
use crate::growth::Owner;
use crate::outlines::Line;
use crate::raster::{Queue, RING, Raster, disc, path_back};
use crate::regions::Regions;
use crate::view::View;
use crate::{Kind, earth, tracing};

/// The costs of a cell for a fleet.
const BY_SHORE: u32 = 0;
const BY_RIVER: u32 = 3;
/// Along a border that fleets cross, one river serves both provinces.
const BY_BORDER: u32 = 2;
const OVERLAND: u32 = 10;

/// Cells within this radius of a waterway count as its banks.
const BANK: isize = 2;

struct Finder<'a> {
    regions: &'a Regions<'a>,
    costs: Raster<u32>,
    /// Whether a waterway runs through each cell.
    is_drawn: Raster<bool>,
    /// For each two owners: the cells of the first that touch the second, each with the cell that it touches.
    contacts: BTreeMap<[Owner; 2], Vec<[usize; 2]>>,
}

pub(crate) fn find(regions: &Regions, view: &View) -> Vec<Line> {
    let is_drawn = Raster::filled(regions.frame, false);
    let mut finder =
        Finder { regions, costs: costs(regions, view), is_drawn, contacts: BTreeMap::new() };
    for cell in regions.frame.cells() {
        for side in regions.frame.sides(cell) {
            let ends = [cell, side].map(|cell| regions.owners[cell]);
            if ends[0] != ends[1] {
                finder.contacts.entry(ends).or_default().push([cell, side]);
            }
        }
    }
    let mut lines = Vec::new();
    for (owner, site) in (0..).zip(&regions.plan.sites).filter(|(_, site)| site.kind != Kind::Sea) {
        for shore in &site.fleet_neighbours {
            for route in finder.routes(owner, shore) {
                lines.extend(finder.lines(&route));
                finder.note_drawn(route);
            }
        }
    }
    lines
}

fn costs(regions: &Regions, view: &View) -> Raster<u32> {
    let frame = regions.frame;
    let mut costs = Raster::filled(frame, OVERLAND);
    for river in earth::rivers() {
        let points: Vec<_> = river.into_iter().map(|place| view.point(place)).collect();
        for leg in
            points.windows(2).filter(|leg| leg.iter().all(|&at| view.size.to_rect().contains(at)))
        {
            for cell in frame.line(leg[0], leg[1]) {
                costs[cell] = BY_RIVER;
            }
        }
    }
    let sails = |from: Owner, to: Owner| {
        let site = regions.plan.sites.get(usize::from(from));
        site.is_some_and(|site| {
            site.fleet_neighbours.iter().any(|shore| shore.contains(&to.into()))
        })
    };
    for cell in frame.cells() {
        let owner = regions.owners[cell];
        let mut others =
            frame.sides(cell).map(|side| regions.owners[side]).filter(|&other| other != owner);
        if others.any(|other| sails(owner, other)) {
            costs[cell] = BY_BORDER;
        }
        if regions.ground.zones[cell].is_lake() {
            costs[cell] = BY_RIVER / 2;
        }
        let is_open = |cell| is_open_water(regions, cell);
        if is_open(cell) || frame.near(cell, &RING).any(is_open) {
            costs[cell] = BY_SHORE;
        }
    }
    costs
}

fn is_open_water(regions: &Regions, cell: usize) -> bool {
    let ground = regions.ground;
    ground.is_wet[cell] || ground.zones[cell] == Zone::SEA || regions.is_sea(regions.owners[cell])
}

impl Finder<'_> {
    /// A waterway is a shore for later routes, so a river on a border serves both banks.
    fn note_drawn(&mut self, mut route: Vec<usize>) {
        route.retain(|&cell| self.costs[cell] != BY_SHORE);
        for cell in route {
            self.is_drawn[cell] = true;
            for bank in self.regions.frame.near(cell, &disc(BANK)) {
                self.costs[bank] = BY_SHORE;
            }
        }
    }

    /// Where a fleet may leave a province for another: anywhere on a shore, or else at one crossing.
    fn gates(&self, from: Owner, to: Owner) -> Vec<[usize; 2]> {
        if from > to {
            return self.gates(to, from).into_iter().map(|[there, here]| [here, there]).collect();
        }
        let mut gates = self.contacts.get(&[from, to]).cloned().unwrap_or_default();
        let cost = |gate: &[usize; 2]| gate.iter().map(|&cell| self.costs[cell]).sum::<u32>();
        let Some(least) = gates.iter().map(cost).min() else { return gates };
        gates.retain(|gate| cost(gate) == least);
        if least == 2 * BY_SHORE { gates } else { vec![gates[gates.len() / 2]] }
    }

    /// The cheapest ways through a province that join all the gates of one coast, nearest first.
    fn routes(&self, owner: Owner, shore: &[usize]) -> Vec<Vec<usize>> {
        let regions = self.regions;
        let mut shore = shore.to_vec();
        shore.sort_by_key(|&to| !regions.is_sea(to as Owner));
        let mut unjoined: Vec<_> = shore.iter().map(|&to| self.gates(owner, to as Owner)).collect();
        unjoined.retain(|gates| !gates.is_empty());
        let mut routes = Vec::new();
        // For each cell that is joined: the cell beyond it if it is a gate, and otherwise itself.
        let mut joined = BTreeMap::new();
        while !unjoined.is_empty() {
            let goals: HashSet<_> = unjoined.iter().flatten().map(|gate| gate[0]).collect();
            let route = self.search(owner, &joined, &goals);
            let reached = |gates: &Vec<[usize; 2]>| {
                gates.iter().find(|gate| Some(&gate[0]) == route.first()).copied()
            };
            // With no route, the province is in several parts, and the next part is begun.
            let index = unjoined.iter().position(|gates| reached(gates).is_some()).unwrap_or(0);
            let gates = unjoined.remove(index);
            let gate = reached(&gates).unwrap_or(gates[0]);
            if let Some(start) = route.last() {
                routes.push([&[gate[1]], &route[..], &[joined[start]]].concat());
            }
            joined.extend(route.into_iter().map(|cell| (cell, cell)));
            // A sea joins all its gates, but a land province may be met on two shores.
            let gates = if regions.is_sea(regions.owners[gate[1]]) { gates } else { vec![gate] };
            joined.extend(gates.into_iter().map(|[cell, beyond]| (cell, beyond)));
        }
        routes
    }

    /// The cells from the nearest goal back to a start, or none.
    fn search(
        &self,
        owner: Owner,
        starts: &BTreeMap<usize, usize>,
        goals: &HashSet<usize>,
    ) -> Vec<usize> {
        let mut reached = HashMap::new();
        let mut queue = Queue::default();
        for &cell in starts.keys() {
            reached.insert(cell, (0, cell));
            queue.push(0, cell);
        }
        while let Some((distance, cell)) = queue.pop() {
            if goals.contains(&cell) {
                return path_back(&reached, cell);
            }
            for (next, is_diagonal) in self.regions.frame.ring(cell) {
                let distance = distance + self.costs[next] * if is_diagonal { 7 } else { 5 };
                let is_nearer = reached.get(&next).is_none_or(|&(known, _)| distance < known);
                if self.regions.owners[next] == owner && is_nearer {
                    reached.insert(next, (distance, cell));
                    queue.push(distance, next);
                }
            }
        }
        Vec::new()
    }

    /// The stretches of a route that leave the shore, each drawn out to the open water.
    fn lines(&self, route: &[usize]) -> Vec<Line> {
        let regions = self.regions;
        let frame = regions.frame;
        let is_inland = |index: usize| self.costs[route[index]] != BY_SHORE;
        let indices: Vec<_> = (0..route.len()).collect();
        let mut lines = Vec::new();
        for stretch in indices.chunk_by(|&a, &b| is_inland(a) == is_inland(b)) {
            if !is_inland(stretch[0])
                || stretch.iter().all(|&index| regions.ground.zones[route[index]].is_lake())
            {
                continue;
            }
            let cells = &route
                [stretch[0].saturating_sub(1)..route.len().min(stretch[stretch.len() - 1] + 2)];
            let mouth = |cell: usize| {
                let is_open = |&near: &usize| is_open_water(regions, near) || self.is_drawn[near];
                frame.near(cell, &disc(BANK + 1)).find(is_open).filter(|&near| near != cell)
            };
            let ends = [cells[0], cells[cells.len() - 1]].map(mouth);
            let cells = ends[0].into_iter().chain(cells.iter().copied()).chain(ends[1]);
            let start = frame.middle(route[stretch[0]]);
            let points: Vec<Point> =
                cells.map(|cell| frame.beside(start, frame.middle(cell))).collect();
            lines.push(tracing::river(points));
        }
        lines
    }
}
