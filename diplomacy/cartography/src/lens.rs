//! A smooth distortion of the plane, which enlarges some parts at the cost of others.

use kurbo::{Point, Vec2};

use crate::raster::{Frame, Raster};

/// The radii, in cells, of the blurs that spread a swelling. The first limits how sharp the lens is.
const BLURS: [isize; 10] = [3, 3, 3, 5, 8, 12, 19, 30, 46, 70];

#[derive(Default)]
pub(crate) struct Lens {
    /// For each swelling, how far it has moved what is now at each cell.
    swellings: Vec<Raster<Vec2>>,
}

impl Lens {
    /// Enlarges each cell by about this share of its area.
    ///
    /// The movement is the gradient of a solution of Poisson's equation, and that solution is the
    /// sum of ever wider blurs.
    pub fn swell(&mut self, mut rates: Raster<f64>) {
        let frame = rates.frame;
        let mut potential = Raster::filled(frame, 0.0);
        for (index, radius) in BLURS.into_iter().enumerate() {
            let blurred = blurred(&rates, radius);
            let half_variance = if index < 2 { 0.0 } else { (radius * (radius + 1)) as f64 / 6.0 };
            for cell in frame.cells() {
                potential[cell] += half_variance * (rates[cell] + blurred[cell]) / 2.0;
            }
            rates = blurred;
        }
        self.swellings.push(Raster::from_fn(frame, |cell| {
            let at = |step| potential[frame.around(cell)(step).unwrap_or(cell)];
            Vec2::new(at((-1, 0)) - at((1, 0)), at((0, -1)) - at((0, 1))) * frame.step / 2.0
        }));
    }

    /// Where the lens shows a point.
    pub fn forward(&self, mut point: Point) -> Point {
        for moves in &self.swellings {
            let start = point;
            for _ in 0..4 {
                point = start + moves.sample(point);
            }
        }
        point
    }

    /// The point that the lens shows here.
    pub fn backward(&self, mut point: Point) -> Point {
        for moves in self.swellings.iter().rev() {
            point -= moves.sample(point);
        }
        point
    }
}

/// Each cell as the mean of a square round it. The frame's edges act as mirrors.
fn blurred(values: &Raster<f64>, radius: isize) -> Raster<f64> {
    let Frame { width, height, wraps, .. } = values.frame;
    let mut result = values.clone();
    let rows = (0..height).map(|row| (row * width, 1, width, wraps));
    let columns = (0..width).map(|column| (column, width, height, false));
    for (first, stride, length, wraps) in rows.chain(columns) {
        let inside = |index: isize| match usize::try_from(index) {
            Ok(index) if index < length => index,
            _ => {
                let index = index.rem_euclid(2 * length as isize) as usize;
                if wraps { index % length } else { index.min(2 * length - 1 - index) }
            }
        };
        let padded = (-radius..length as isize + radius).map(inside);
        let line: Vec<_> = padded.map(|index| result[first + index * stride]).collect();
        let span = 2 * radius as usize;
        let mut sum: f64 = line[..span].iter().sum();
        for index in 0..length {
            sum += line[index + span];
            result[first + index * stride] = sum / (span + 1) as f64;
            sum -= line[index];
        }
    }
    result
}
