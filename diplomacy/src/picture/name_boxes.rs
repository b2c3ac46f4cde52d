//! Where names are written, arranged so that those near a point are found at once.

use kurbo::{Point, Rect, Size, Vec2};

/// The board is divided into this many columns, and as many rows.
const DIVISIONS: usize = 48;
/// The widest margin round a name that can be asked about.
const WIDEST_MARGIN: f64 = 7.0;

/// The boxes of a map's names.
#[derive(Default)]
pub(super) struct NameBoxes {
    boxes: Vec<Rect>,
    /// Columns and rows for each unit of the board.
    density: Vec2,
    /// By row and then by column: the indexes of the boxes whose widest margins reach into the cell.
    cells: Vec<Vec<u32>>,
}

impl NameBoxes {
    pub fn new(board: Size, boxes: Vec<Rect>) -> NameBoxes {
        let density = Vec2::new(DIVISIONS as f64 / board.width, DIVISIONS as f64 / board.height);
        let mut cells = vec![Vec::new(); DIVISIONS * DIVISIONS];
        for (index, name) in (0..).zip(&boxes) {
            let reach = name.inflate(WIDEST_MARGIN, WIDEST_MARGIN);
            let [left, top] = cell(density, reach.origin());
            let [right, bottom] = cell(density, Point::new(reach.x1, reach.y1));
            for row in top..=bottom {
                for column in left..=right {
                    cells[row * DIVISIONS + column].push(index);
                }
            }
        }
        NameBoxes { boxes, density, cells }
    }

    /// The boxes that hold a point once they have margins at the sides and above and below, each
    /// with its index.
    pub fn at(&self, point: Point, [across, down]: [f64; 2]) -> impl Iterator<Item = (u32, Rect)> {
        debug_assert!(across.max(down) <= WIDEST_MARGIN);
        let [column, row] = cell(self.density, point);
        let near = self.cells.get(row * DIVISIONS + column).map_or(&[][..], Vec::as_slice);
        let near = near.iter().map(|&index| (index, self.boxes[index as usize]));
        near.filter(move |(_, name)| name.inflate(across, down).contains(point))
    }

    /// Whether a point is on a name, or within this margin of one.
    pub fn cover(&self, point: Point, margin: f64) -> bool {
        self.at(point, [margin; 2]).next().is_some()
    }
}

/// The column and row of a point. Those at the edges reach beyond the board.
fn cell(density: Vec2, at: Point) -> [usize; 2] {
    [at.x * density.x, at.y * density.y].map(|place| (place as u32 as usize).min(DIVISIONS - 1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn the_boxes_at_a_point_are_those_that_a_search_of_all_finds() {
        let mut rng = Rng::seeded(1);
        let mut number = |limit| rng.below(limit) as f64;
        let mut boxes = Vec::new();
        for _ in 0..300 {
            let corner = (number(700) - 100.0, number(500) - 100.0);
            boxes.push(Rect::from_origin_size(corner, (number(90), number(30))));
        }
        let names = NameBoxes::new(Size::new(480.0, 300.0), boxes.clone());
        for _ in 0..10_000 {
            let point = Point::new(number(1400) / 2.0 - 100.0, number(1000) / 2.0 - 100.0);
            let [across, down] = [number(8), number(8)];
            let all = (0..).zip(boxes.iter().copied());
            let expected = all.filter(|(_, name)| name.inflate(across, down).contains(point));
            assert!(names.at(point, [across, down]).eq(expected), "{point}");
        }
    }
}
