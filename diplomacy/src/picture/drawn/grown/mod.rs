//! Regions for a board that is not on the Earth, grown round its display positions.

mod growth;
mod sites;
mod springs;

use boardjudge_cartography::{Area, Drawing, Line, Outlines, Surface};

use self::sites::Sites;
use crate::picture::grid::{Grid, SIDES};
use crate::{Map, Province, Terrain};

pub(super) fn draw(map: &Map) -> Drawing {
    let sites = Sites::of(map);
    let grid = without_specks(growth::regions(map, &sites));
    let area = |&owner: &Option<Province>| Area {
        province: owner.map(|province| province.index() as u16),
        surface: match owner.map(|province| map.terrain(province)) {
            Some(Terrain::Sea) => Surface::Water,
            Some(Terrain::Port) => Surface::Shallows,
            Some(Terrain::Coastal | Terrain::Inland) | None => Surface::Land,
        },
    };
    let outlines = Outlines::of_cells(sites.size, grid.step, grid.cells.iter().map(area).collect());
    let points = sites.points.iter().map(|&point| Line::through(&[point.round()])).collect();
    Drawing { outlines, points, invented: Vec::new(), is_on_earth: false }
}

/// A cell that shares no side with another of its owner's would be drawn as a loop, so a neighbour gets it.
fn without_specks(mut grid: Grid) -> Grid {
    for cell in 0..grid.cells.len() {
        let sides = SIDES.map(|way| grid.beside(cell, way).map(|side| grid.cells[side]));
        if !sides.contains(&Some(grid.cells[cell])) {
            let count =
                |owner: &Option<Province>| sides.iter().filter(|&&it| it == Some(*owner)).count();
            grid.cells[cell] = sides.into_iter().flatten().max_by_key(count).flatten();
        }
    }
    grid
}
