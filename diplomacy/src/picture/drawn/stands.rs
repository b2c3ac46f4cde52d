//! Where units stand in regions that were grown.

use kurbo::{Point, Vec2};

use super::layout::Sites;
use crate::picture::board::Board;
use crate::picture::grid::pair;
use crate::{Map, Terrain, Unit, UnitKind};

pub(super) fn place(map: &Map, board: &mut Board, sites: &Sites) {
    let grid = &board.grid;
    let depths = grid.depths();
    let mut cells = vec![Vec::new(); map.len()];
    for (cell, owner) in grid.cells.iter().enumerate() {
        if let Some(owner) = owner {
            cells[owner.index()].push(cell);
        }
    }
    for province in map.provinces() {
        let site = sites.points[province.index()];
        // The point of the province that is worth most, by its position and its distance from the edge.
        let best = |worth: &dyn Fn(Point, f64) -> f64| {
            let rate = |&cell: &usize| (worth(grid.middle(cell), depths[cell].into()), cell);
            let rated = cells[province.index()].iter().map(rate);
            rated.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(site, |(_, cell)| grid.middle(cell))
        };
        let middle = best(&|at, depth| depth.min(60.0) - 0.2 * (at - site).hypot2().sqrt());
        // The unit stands a little high, to leave room below for the name.
        let above = middle - Vec2::new(0.0, 11.0);
        let mut taken = vec![if grid.at(above) == Some(province) { above } else { middle }];
        board.stands.insert(province.into(), taken[0]);

        for coast in map.coasts(province) {
            // A coast's fleet stands near the mean of the borders that it can cross, above all to seas.
            let mut total_weight = 0.001;
            let mut sum = site.to_vec2() * total_weight;
            for to in map.destinations(Unit::new(UnitKind::Fleet, coast)) {
                if let Some(contact) = board.contacts.get(&pair(province, to.province())) {
                    let weight = if map.terrain(to.province()) == Terrain::Sea { 1.0 } else { 0.1 };
                    sum += contact.middle().to_vec2() * weight;
                    total_weight += weight;
                }
            }
            let shore = (sum / total_weight).to_point();
            let stand = best(&|at, depth| {
                let room = taken.iter().map(|other| other.distance(at)).fold(32.0, f64::min);
                5.0 * depth.min(12.0) + 3.0 * room - at.distance(shore)
            });
            taken.push(stand);
            board.stands.insert(coast, stand);
        }
    }
}
