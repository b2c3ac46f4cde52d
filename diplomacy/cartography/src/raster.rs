//! A rectangle of cells, whose left and right sides may be joined.

use std::collections::HashMap;
use std::ops::{Add, Index, IndexMut, Mul};

use kurbo::{Point, Size};

/// So many cells across and down.
pub(crate) type Step = (isize, isize);

pub(crate) const SIDES: [Step; 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
/// The eight cells round a cell, in order. The even ones share a side with it.
pub(crate) const RING: [Step; 8] =
    [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

/// The steps to all cells within a radius, the nearest first.
pub(crate) fn disc(radius: isize) -> Vec<Step> {
    let square = (-radius..=radius).flat_map(|x| (-radius..=radius).map(move |y| (x, y)));
    let mut steps: Vec<_> = square.filter(|(x, y)| x * x + y * y <= radius * radius + 1).collect();
    steps.sort_by_key(|(x, y)| x * x + y * y);
    steps
}

/// The size of a raster. A cell is an index, row by row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub width: usize,
    pub height: usize,
    /// The side of a cell, in pixels.
    pub step: f64,
    /// Whether the map goes round the world.
    pub wraps: bool,
}

impl Frame {
    pub fn new(size: Size, step: f64, wraps: bool) -> Frame {
        let [width, height] = [size.width, size.height].map(|side| (side / step).round() as usize);
        Frame { width, height, step, wraps }
    }

    pub fn cells(self) -> std::ops::Range<usize> {
        0..self.width * self.height
    }

    /// Finds the cell at a step from this one.
    #[inline]
    pub fn around(self, cell: usize) -> impl Fn(Step) -> Option<usize> + Copy {
        let column = (cell % self.width) as isize;
        let row = (cell / self.width) as isize;
        move |(across, down)| self.cell((column + across, row + down))
    }

    /// The cells that share a side with this one.
    #[inline]
    pub fn sides(self, cell: usize) -> impl Iterator<Item = usize> {
        SIDES.into_iter().filter_map(self.around(cell))
    }

    /// The eight cells round this one, each with whether it shares only a corner with it.
    pub fn ring(self, cell: usize) -> impl Iterator<Item = (usize, bool)> {
        let around = self.around(cell);
        RING.into_iter().filter_map(move |step| Some((around(step)?, step.0 != 0 && step.1 != 0)))
    }

    /// The cells at these steps from one.
    pub fn near(self, cell: usize, steps: &[Step]) -> impl Iterator<Item = usize> {
        steps.iter().copied().filter_map(self.around(cell))
    }

    #[inline]
    fn cell(self, (mut column, row): Step) -> Option<usize> {
        if column as usize >= self.width {
            column = self.wraps.then(|| column.rem_euclid(self.width as isize))?;
        }
        ((row as usize) < self.height).then(|| row as usize * self.width + column as usize)
    }

    /// The cell at a point, or the nearest on the frame's edge.
    pub fn nearest(self, at: Point) -> usize {
        self.clamped(((at.x / self.step).floor() as isize, (at.y / self.step).floor() as isize))
    }

    #[inline]
    fn clamped(self, (column, row): Step) -> usize {
        let width = self.width as isize;
        let column = if self.wraps { column.rem_euclid(width) } else { column.clamp(0, width - 1) };
        row.clamp(0, self.height as isize - 1) as usize * self.width + column as usize
    }

    pub fn middle(self, cell: usize) -> Point {
        let [column, row] = [cell % self.width, cell / self.width].map(|at| at as f64 + 0.5);
        Point::new(column * self.step, row * self.step)
    }

    /// The point `to`, moved round the world if that brings it nearer to `from`.
    pub fn beside(self, from: Point, to: Point) -> Point {
        let width = self.width as f64 * self.step;
        let turns = if self.wraps { ((to.x - from.x) / width).round() } else { 0.0 };
        Point::new(to.x - turns * width, to.y)
    }

    /// The cells along a straight line, by the shorter way round the world. Some come twice.
    pub fn line(self, from: Point, to: Point) -> impl Iterator<Item = usize> {
        let to = self.beside(from, to);
        let count = (2.0 * from.distance(to) / self.step) as u32 + 1;
        (0..=count).map(move |step| self.nearest(from.lerp(to, f64::from(step) / f64::from(count))))
    }

    /// The four cells whose middles surround a point, each with its weight.
    #[inline]
    pub fn corners(self, at: Point) -> [(usize, f64); 4] {
        let x = at.x / self.step - 0.5;
        let y = at.y / self.step - 0.5;
        let [left, top] = [x, y].map(f64::floor);
        [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(across, down)| {
            let share = |step: isize, part: f64| if step == 1 { part } else { 1.0 - part };
            let cell = self.clamped((left as isize + across, top as isize + down));
            (cell, share(across, x - left) * share(down, y - top))
        })
    }

    /// The cells that can be reached from `start` through sides, and that `enter` accepts.
    /// It must accept each cell only once.
    pub fn flood(self, start: usize, mut enter: impl FnMut(usize) -> bool) -> Vec<usize> {
        let mut cells = Vec::from_iter(enter(start).then_some(start));
        let mut next = 0;
        while let Some(&cell) = cells.get(next) {
            cells.extend(self.sides(cell).filter(|&side| enter(side)));
            next += 1;
        }
        cells
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Raster<T> {
    pub frame: Frame,
    pub cells: Vec<T>,
}

impl<T: Copy> Raster<T> {
    pub fn filled(frame: Frame, value: T) -> Raster<T> {
        Raster { frame, cells: vec![value; frame.cells().len()] }
    }

    pub fn from_fn(frame: Frame, value: impl FnMut(usize) -> T) -> Raster<T> {
        Raster { frame, cells: frame.cells().map(value).collect() }
    }

    /// The value at a point, interpolated between the cells' middles.
    #[inline]
    pub fn sample(&self, at: Point) -> T
    where
        T: Add<Output = T> + Mul<f64, Output = T>,
    {
        let [a, b, c, d] = self.frame.corners(at).map(|(cell, weight)| self[cell] * weight);
        a + b + c + d
    }
}

impl<T> Index<usize> for Raster<T> {
    type Output = T;

    #[inline]
    fn index(&self, cell: usize) -> &T {
        &self.cells[cell]
    }
}

impl<T> IndexMut<usize> for Raster<T> {
    #[inline]
    fn index_mut(&mut self, cell: usize) -> &mut T {
        &mut self.cells[cell]
    }
}

/// The cells from this one back to the start of a search. `reached` has each cell's distance and the
/// cell before it, which for a start is itself.
pub(crate) fn path_back(reached: &HashMap<usize, (u32, usize)>, cell: usize) -> Vec<usize> {
    let before = |cell: &usize| Some(reached[cell].1).filter(|before| before != cell);
    std::iter::successors(Some(cell), before).collect()
}

/// Cells by their distance, for Dijkstra's search. Nothing may be added nearer than the last that was taken.
#[derive(Default)]
pub(crate) struct Queue {
    by_distance: Vec<Vec<usize>>,
    nearest: usize,
}

impl Queue {
    pub fn push(&mut self, distance: u32, cell: usize) {
        let distance = distance as usize;
        if self.by_distance.len() <= distance {
            self.by_distance.resize_with(distance + 1, Vec::new);
        }
        self.by_distance[distance].push(cell);
    }

    pub fn pop(&mut self) -> Option<(u32, usize)> {
        loop {
            if let Some(cell) = self.by_distance.get_mut(self.nearest)?.pop() {
                return Some((self.nearest as u32, cell));
            }
            self.nearest += 1;
        }
    }
}
