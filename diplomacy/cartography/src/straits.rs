//! Straits that are too narrow for the cells. Each is open if the seas at its ends are one, or have a border.

use kurbo::Point;

use crate::Place;
use crate::raster::Frame;
use crate::view::View;

/// The longitudes and latitudes along each channel, from open water to open water.
const STRAITS: &[&[(f64, f64)]] = &[
    // Dover, the North Channel, Gibraltar, Bonifacio and Messina
    &[(0.7, 50.5), (1.45, 51.0), (2.0, 51.45)],
    &[(-5.2, 54.3), (-5.5, 54.9), (-6.0, 55.3), (-6.8, 55.5)],
    &[(-6.4, 35.95), (-5.6, 35.96), (-4.9, 36.05)],
    &[(8.7, 41.3), (9.2, 41.31), (9.8, 41.35)],
    &[(15.5, 37.75), (15.6, 38.15), (15.68, 38.27), (15.65, 38.55)],
    // The Sound, the Dardanelles with the Bosporus, and Kerch
    &[(12.2, 56.4), (12.65, 56.04), (12.8, 55.65), (12.7, 55.2)],
    &[
        (25.8, 39.95),
        (26.25, 40.03),
        (26.75, 40.42),
        (27.8, 40.75),
        (28.95, 40.92),
        (29.13, 41.22),
        (29.3, 41.5),
    ],
    &[(36.55, 44.8), (36.6, 45.3), (36.75, 45.7)],
    // Bab-el-Mandeb, Hormuz, Palk, Singapore, Sunda and Hainan
    &[(42.8, 13.5), (43.35, 12.6), (43.9, 12.1)],
    &[(55.6, 26.3), (56.45, 26.6), (56.9, 25.8)],
    &[(79.0, 8.5), (79.5, 9.2), (79.8, 9.9), (80.4, 10.3)],
    &[(101.5, 2.5), (103.45, 1.15), (104.1, 1.25), (104.8, 1.5)],
    &[(105.2, -6.3), (105.85, -5.95), (106.3, -5.4)],
    &[(109.4, 20.15), (110.2, 20.17), (111.0, 20.3)],
    // Kanmon, Tsugaru, La Pérouse and Tartary
    &[(130.6, 34.15), (130.92, 33.93), (131.3, 33.83)],
    &[(139.8, 41.2), (140.5, 41.4), (140.9, 41.62), (141.7, 41.55)],
    &[(141.3, 45.7), (142.0, 45.7), (142.8, 45.7)],
    &[(141.4, 51.3), (141.55, 52.2), (141.5, 53.3), (141.6, 53.9)],
    // Cook, Belle Isle and Mackinac
    &[(174.2, -40.6), (174.5, -41.2), (174.7, -41.8)],
    &[(-57.8, 51.0), (-56.7, 51.45), (-55.4, 52.0)],
    &[(-85.4, 45.85), (-84.73, 45.82), (-84.1, 45.75)],
];

/// A strait's course on the map.
pub(crate) struct Strait(Vec<Point>);

/// The straits that are wholly on the map.
pub(crate) fn on_map(view: &View) -> impl Iterator<Item = Strait> {
    let course = |places: &&[(f64, f64)]| {
        Strait(places.iter().map(|&(east, north)| view.point(Place { east, north })).collect())
    };
    let is_inside = |strait: &Strait| strait.0.iter().all(|&at| view.size.to_rect().contains(at));
    STRAITS.iter().map(course).filter(is_inside)
}

impl Strait {
    /// The cells along it, in order.
    pub fn cells(&self, frame: Frame) -> Vec<usize> {
        self.0.windows(2).flat_map(|leg| frame.line(leg[0], leg[1])).collect()
    }
}
