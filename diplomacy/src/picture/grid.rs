//! A map as small square cells, each of one province or of none.

use std::collections::BTreeMap;

use boardjudge_kernel::sort::sort_by;
use kurbo::{BezPath, PathEl, Point, Shape, Size, Vec2};

use crate::Province;

/// The steps to the four cells that share a side with a cell.
pub(super) const SIDES: [(isize, isize); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

#[derive(Clone, Default)]
pub(super) struct Grid {
    /// The side of a cell.
    pub step: f64,
    pub width: usize,
    pub cells: Vec<Option<Province>>,
}

/// Where two provinces touch.
#[derive(Clone, Copy, Default)]
pub(super) struct Contact {
    pub length: f64,
    /// The sum of its points, each weighted by its length.
    sum: Vec2,
}

impl Contact {
    pub fn middle(self) -> Point {
        (self.sum / self.length).to_point()
    }
}

/// Two provinces in sorted order, as a key for their border.
pub(super) fn pair(one: Province, other: Province) -> [Province; 2] {
    [one.min(other), one.max(other)]
}

impl Grid {
    pub fn empty(size: Size, step: f64) -> Grid {
        let [width, height] = [size.width, size.height].map(|side| (side / step).ceil() as usize);
        Grid { step, width, cells: vec![None; width * height] }
    }

    /// Shapes by province. Where they overlap the smaller one counts, as an island does in its sea.
    pub fn of(size: Size, step: f64, shapes: &[BezPath]) -> Grid {
        let mut grid = Grid::empty(size, step);
        let mut largest_first: Vec<_> =
            shapes.iter().map(|shape| shape.bounding_box().area()).enumerate().collect();
        sort_by(&mut largest_first, |a, b| b.1.total_cmp(&a.1));
        let mut flips = vec![false; grid.cells.len()];
        for (index, _) in largest_first {
            grid.fill(&shapes[index], Province::new(index), &mut flips);
        }
        grid
    }

    /// Each edge flips the cells to its right, so those flipped an odd number of times are inside.
    fn fill(&mut self, shape: &BezPath, province: Province, flips: &mut [bool]) {
        let Grid { width, step, .. } = *self;
        let height = self.height();
        let after = |at: f64, limit: usize| ((at / step - 0.5).ceil() as usize).min(limit);
        for ring in rings(shape) {
            for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                for row in after(from.y.min(to.y), height)..after(from.y.max(to.y), height) {
                    let share = ((row as f64 + 0.5) * step - from.y) / (to.y - from.y);
                    let column = after(from.lerp(to, share).x, width);
                    if column < width {
                        flips[row * width + column] ^= true;
                    }
                }
            }
        }
        let bounds = shape.bounding_box().inflate(step, step);
        for row in after(bounds.y0, height)..after(bounds.y1, height) {
            let mut is_inside = false;
            let span = row * width + after(bounds.x0, width)..row * width + after(bounds.x1, width);
            for (cell, flip) in self.cells[span.clone()].iter_mut().zip(&mut flips[span]) {
                is_inside ^= std::mem::take(flip);
                if is_inside {
                    *cell = Some(province);
                }
            }
        }
    }

    pub fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    pub fn middle(&self, cell: usize) -> Point {
        let [column, row] = [cell % self.width, cell / self.width].map(|at| at as f64 + 0.5);
        Point::new(column * self.step, row * self.step)
    }

    pub fn cell(&self, at: Point) -> Option<usize> {
        let column = (at.x / self.step) as u32 as usize;
        let row = (at.y / self.step) as u32 as usize;
        let cell = row.saturating_mul(self.width).saturating_add(column);
        let is_inside =
            at.x >= 0.0 && at.y >= 0.0 && column < self.width && cell < self.cells.len();
        is_inside.then_some(cell)
    }

    pub fn at(&self, point: Point) -> Option<Province> {
        self.cells[self.cell(point)?]
    }

    /// The cell so many across and down from this one.
    pub fn beside(&self, cell: usize, (across, down): (isize, isize)) -> Option<usize> {
        let column = (cell % self.width).checked_add_signed(across)?;
        let other = (cell - cell % self.width).checked_add_signed(down * self.width as isize)?;
        (column < self.width && other < self.cells.len()).then_some(other + column)
    }

    /// Each pair of provinces that have cells side by side. On a map of the world, the last column
    /// is beside the first.
    pub fn contacts(&self, is_world: bool) -> BTreeMap<[Province; 2], Contact> {
        let mut contacts = BTreeMap::<_, Contact>::new();
        for (cell, &here) in self.cells.iter().enumerate() {
            let Some(here) = here else { continue };
            // Most cells are deep inside a province.
            let is_same = |next: usize| self.cells.get(next) == Some(&Some(here));
            if is_same(cell + 1)
                && is_same(cell + self.width)
                && is_same((cell + 1).wrapping_sub(self.width))
            {
                continue;
            }
            let round_the_world = || is_world.then(|| cell + 1 - self.width);
            for next in
                [self.beside(cell, (1, 0)).or_else(round_the_world), self.beside(cell, (0, 1))]
            {
                if let Some(there) = next.and_then(|next| self.cells[next])
                    && there != here
                {
                    let contact = contacts.entry(pair(here, there)).or_default();
                    contact.length += self.step;
                    contact.sum += self.middle(cell).to_vec2() * self.step;
                }
            }
        }
        contacts
    }

    /// This grid with the narrow gaps between carelessly drawn shapes filled.
    pub fn with_gaps_filled(&self) -> Grid {
        let near = |cell| SIDES.iter().find_map(|&way| self.cells[self.beside(cell, way)?]);
        let cells = (0..self.cells.len()).map(|cell| self.cells[cell].or_else(|| near(cell)));
        Grid { cells: cells.collect(), ..*self }
    }

    /// For each cell, about how far it is to the edge of its province.
    pub fn depths(&self) -> Vec<f32> {
        let width = self.width;
        let step = self.step as f32;
        let mut depths = vec![step; self.cells.len()];
        // A chamfer distance transform: one pass forwards and one back, over all but the outermost cells.
        let rows = 1..self.height().saturating_sub(1);
        let inside = |row: usize| row * width + 1..(row + 1) * width - 1;
        let ways = [(1, step), (width, step), (width + 1, 1.4 * step), (width - 1, 1.4 * step)];
        let through = |depths: &[f32], cell: usize, next: usize| {
            if self.cells[next] == self.cells[cell] { depths[next] } else { 0.0 }
        };
        for row in rows.clone() {
            for cell in inside(row) {
                let mut depth = f32::MAX;
                for (way, length) in ways {
                    depth = depth.min(through(&depths, cell, cell - way) + length);
                }
                depths[cell] = depth;
            }
        }
        for row in rows.rev() {
            for cell in inside(row).rev() {
                let mut depth = depths[cell];
                for (way, length) in ways {
                    depth = depth.min(through(&depths, cell, cell + way) + length);
                }
                depths[cell] = depth;
            }
        }
        depths
    }
}

/// The subpaths of a path, with curves flattened to points.
pub(super) fn rings(shape: &BezPath) -> Vec<Vec<Point>> {
    let mut rings = Vec::<Vec<Point>>::new();
    kurbo::flatten(shape, 0.3, |element| match (element, rings.last_mut()) {
        (PathEl::MoveTo(point), _) => rings.push(vec![point]),
        (PathEl::LineTo(point), Some(ring)) => ring.push(point),
        _ => {}
    });
    rings
}
