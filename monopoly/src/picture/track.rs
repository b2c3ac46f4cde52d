//! Where each square lies round the board.

use kurbo::{Point, Rect};

use crate::Square;

pub(super) const SIDE: f64 = 1360.0;
/// From the edge of the board to its middle field.
pub(super) const DEPTH: f64 = 158.0;
/// The depth of the strips along a square's inner and outer edges.
const STRIP: f64 = 26.0;

/// A square's place, and its parts.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub whole: Rect,
    /// Towards the middle: the group's colour, and buildings.
    pub band: Rect,
    /// Between the band and the rim: words and tokens.
    pub face: Rect,
    /// Towards the edge: the owner.
    pub rim: Rect,
    /// The point in front of the square through which the line of a move passes.
    pub waypoint: Point,
}

/// Go is at the bottom right, and the squares run clockwise, a quarter of them to a side.
pub(super) fn layout(square: Square, squares: usize) -> Layout {
    let corner = |side: usize| (side * squares).div_ceil(4);
    let side = (0..4).rfind(|&side| corner(side) <= square.index()).unwrap_or_default();
    let along = square.index() - corner(side);
    let count = corner(side + 1) - corner(side) - 1;
    let width = (SIDE - 2.0 * DEPTH) / count.max(1) as f64;
    let far = SIDE - DEPTH;
    let near = far - width * along as f64;
    let (left, right) = if along == 0 { (far, SIDE) } else { (near, near + width) };

    // The square is laid out on the bottom side, and then turned a quarter for each side.
    let turn = |point: Point| (0..side).fold(point, |at, _| Point::new(SIDE - at.y, at.x));
    let part =
        |top, bottom| Rect::from_points(turn((left, top).into()), turn((right, bottom).into()));
    let step = if along == 0 { far - 16.0 } else { (left + right) / 2.0 };
    Layout {
        whole: part(far, SIDE),
        band: part(far, far + STRIP),
        face: part(far + STRIP, SIDE - STRIP),
        rim: part(SIDE - STRIP, SIDE),
        waypoint: turn(Point::new(step.clamp(DEPTH + 16.0, far - 16.0), far - 16.0)),
    }
}
