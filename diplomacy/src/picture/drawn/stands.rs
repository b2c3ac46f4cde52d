//! Where units stand in regions that were grown.

use kurbo::{Point, Vec2};

use super::layout::Sites;
use crate::picture::board::Board;
use crate::picture::grid::pair;
use crate::{Map, Terrain, Unit, UnitKind};

pub(super) fn place(map: &Map, board: &mut Board, sites: &Sites) {
    let (grid, depths, contacts) = (&board.grid, board.grid.depths(), &board.contacts);
    let mut cells = vec![Vec::new(); map.len()];
    for (cell, owner) in grid.cells.iter().enumerate() {
        owner.iter().for_each(|owner| cells[owner.index()].push(cell));
    }
    for province in map.provinces() {
        let site = sites.points[province.index()];
        let best = |worth: &dyn Fn(Point, f64) -> f64| {
            let rated = cells[province.index()]
                .iter()
                .map(|&cell| (worth(grid.middle(cell), depths[cell].into()), cell));
            rated.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(site, |(_, cell)| grid.middle(cell))
        };
        let heart = best(&|at, depth| depth.min(60.0) - 0.2 * (at - site).hypot2().sqrt());
        // The name goes below.
        let above = heart - Vec2::new(0.0, 11.0);
        let mut taken = vec![if grid.at(above) == Some(province) { above } else { heart }];
        board.stands.insert(province.into(), taken[0]);

        for coast in map.coasts(province) {
            let shores =
                map.destinations(Unit::new(UnitKind::Fleet, coast)).iter().filter_map(|to| {
                    let weight = if map.terrain(to.province()) == Terrain::Sea { 1.0 } else { 0.1 };
                    Some((contacts.get(&pair(province, to.province()))?.middle(), weight))
                });
            let (sum, weight) = shores
                .fold((site.to_vec2() * 0.001, 0.001), |(sum, all), (at, weight)| {
                    (sum + at.to_vec2() * weight, all + weight)
                });
            let stand = best(&|at, depth| {
                let room = taken.iter().map(|other| other.distance(at)).fold(32.0, f64::min);
                5.0 * depth.min(12.0) + 3.0 * room - at.distance((sum / weight).to_point())
            });
            taken.push(stand);
            board.stands.insert(coast, stand);
        }
    }
}
