//! Where units stand.

use boardjudge_cartography::{Drawing, Surface};
use kurbo::{Point, Vec2};

use crate::picture::board::Board;
use crate::picture::grid::{Grid, SIDES};
use crate::{Location, Map, Province, Terrain, Unit, UnitKind};

/// The radius of an army's counter.
const UNIT_RADIUS: f64 = 14.0;
/// How remote a coast counts as, if it leads nowhere that its rivals do not.
const USUAL_GAP: f64 = 150.0;

pub(super) fn place(map: &Map, board: &mut Board, drawing: &Drawing) {
    let grid = board.grid();
    let depths = grid.depths();
    // A unit would rather not stand on a lake or an islet.
    let firm_ground = drawing.outlines.outlines(map.len(), |area| {
        let index = usize::from(area.province?);
        let is_sea = map.terrain(Province::new(index)) == Terrain::Sea;
        (is_sea != (area.surface == Surface::Land)).then_some(index)
    });
    let firm_depths = Grid::of(board.size, grid.step, &firm_ground);
    let firm_depths: Vec<_> = (firm_depths.depths().into_iter().zip(&firm_depths.cells))
        .map(|(depth, owner)| if owner.is_some() { depth } else { 0.0 })
        .collect();
    let mut cells = vec![Vec::new(); map.len()];
    for (cell, owner) in grid.cells.iter().enumerate() {
        if let Some(owner) = owner {
            cells[owner.index()].push(cell);
        }
    }
    let mut stands = Vec::new();
    for province in map.provinces() {
        let heart = drawing.points[province.index()].points()[0];
        let cells = &cells[province.index()];
        // The point of the province that is worth most, by its position and its distance from the edge.
        let best = |worth: &dyn Fn(Point, f64) -> f64| {
            let rate = |&cell: &usize| {
                let firmness = 0.4 * f64::from(firm_depths[cell].min(20.0));
                (worth(grid.middle(cell), depths[cell].into()) + firmness, cell)
            };
            let best = cells.iter().map(rate).max_by(|a, b| a.0.total_cmp(&b.0));
            best.map_or(heart, |(_, cell)| grid.middle(cell).round())
        };
        let middle = best(&|at, depth| {
            depth.min(50.0) + 8.0 * depth.min(UNIT_RADIUS + 4.0)
                - 0.2 * (at - heart).hypot2().sqrt()
        });
        // The unit stands a little high, to leave room below for the name.
        let mut raised = [11.0, 6.0].into_iter().map(|up| middle - Vec2::new(0.0, up));
        let mut taken = vec![raised.find(|&at| holds_unit(grid, province, at)).unwrap_or(middle)];
        stands.push((province.into(), taken[0]));

        for (coast, shore) in map.coasts(province).zip(shores(map, grid, province, cells, middle)) {
            let shore = shore.unwrap_or(middle + 40.0 * compass(map, coast));
            let stand = best(&|at, depth| {
                let room = taken.iter().map(|other| other.distance(at)).fold(36.0, f64::min);
                5.0 * depth.min(12.0) + 3.0 * room - at.distance(shore)
            });
            taken.push(stand);
            stands.push((coast, stand));
        }
    }
    board.stands.extend(stands);
}

/// Whether a unit that stands here is wholly in the province.
pub(super) fn holds_unit(grid: &Grid, province: Province, at: Point) -> bool {
    let rim =
        (0..36).map(|step| at + Vec2::from_angle(f64::from(10 * step).to_radians()) * UNIT_RADIUS);
    rim.chain([at]).all(|point| grid.at(point) == Some(province))
}

/// For each named coast, the middle of the part of the province's edge where its fleets can leave.
fn shores(
    map: &Map,
    grid: &Grid,
    province: Province,
    cells: &[usize],
    middle: Point,
) -> Vec<Option<Point>> {
    let coasts: Vec<_> = map.coasts(province).collect();
    let leads = |coast: Location, to: Province| {
        map.destinations(Unit::new(UnitKind::Fleet, coast)).iter().any(|it| it.province() == to)
    };
    // Each point of the edge, with the neighbour beyond it and the coasts that lead there.
    let mut edge = Vec::new();
    for &cell in cells.iter().filter(|_| !coasts.is_empty()) {
        let mut beside = SIDES.iter().filter_map(|&way| grid.cells[grid.beside(cell, way)?]);
        if let Some(other) = beside.find(|&other| other != province) {
            let leading: Vec<_> = coasts.iter().copied().filter(|&it| leads(it, other)).collect();
            edge.push((grid.middle(cell), other, leading));
        }
    }
    // Where rival coasts face one sea, a point goes to the one that leads somewhere near it where a rival does not.
    let remoteness = |coast: Location, rivals: &[Location], at: Point| {
        let own = edge.iter().filter(|(.., leading)| {
            leading.contains(&coast) && !rivals.iter().all(|rival| leading.contains(rival))
        });
        let gap = own.map(|(point, ..)| (*point - at).hypot2()).reduce(f64::min);
        let gap = gap.map_or(USUAL_GAP, f64::sqrt);
        gap - 0.2 * compass(map, coast).dot(at - middle)
    };
    let shore = |&coast: &Location| {
        let is_own = |(at, _, leading): &&(Point, Province, Vec<Location>)| match leading[..] {
            [only] => only == coast,
            _ => {
                let nearest = leading.iter().min_by_key(|&&it| remoteness(it, leading, *at) as i64);
                nearest == Some(&coast)
            }
        };
        let mut own: Vec<_> = edge.iter().filter(is_own).collect();
        let is_sea = |other: Province| map.terrain(other) == Terrain::Sea;
        if own.iter().any(|&&(_, other, _)| is_sea(other)) {
            own.retain(|&&(_, other, _)| is_sea(other));
        }
        let sum: Vec2 = own.iter().map(|(at, ..)| at.to_vec2()).sum();
        let mean = (sum / own.len() as f64).to_point();
        own.iter().map(|(at, ..)| *at).min_by_key(|at| at.distance(mean) as i64)
    };
    coasts.iter().map(shore).collect()
}

/// The way that a coast's name points, such as up for `NC`.
fn compass(map: &Map, coast: Location) -> Vec2 {
    match map.coast_name(coast).and_then(|name| name.chars().next()) {
        Some('N') => Vec2::new(0.0, -1.0),
        Some('E') => Vec2::new(1.0, 0.0),
        Some('S') => Vec2::new(0.0, 1.0),
        Some('W') => Vec2::new(-1.0, 0.0),
        _ => Vec2::ZERO,
    }
}
