//! Ways to flatten the globe. The plane's `y` points south, and its unit is about a radian.

use std::f64::consts::FRAC_PI_4;

use kurbo::Point;

use crate::{Kind, Place, Plan};

/// A map that spans more degrees of longitude is drawn with its meridians upright.
const WIDEST_REGION: f64 = 125.0;
/// The Bering Strait, where a map of the world is best cut.
const USUAL_SEAM: f64 = -169.0;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Projection {
    /// Lambert's azimuthal projection, round this place.
    Azimuthal(Place),
    /// Miller's cylindrical projection, round this meridian.
    Miller { middle: f64, wraps: bool },
}

/// A longitude, or a difference of two, as one between -180 and 180.
pub(crate) fn wrap_longitude(degrees: f64) -> f64 {
    degrees - 360.0 * (degrees / 360.0).round()
}

impl Projection {
    pub fn of(plan: &Plan) -> Projection {
        let mut easts: Vec<_> = plan.places().map(|place| wrap_longitude(place.east)).collect();
        easts.sort_by(f64::total_cmp);
        easts.push(easts[0] + 360.0);
        let gaps = easts.windows(2).map(|pair| (pair[1] - pair[0], pair[1]));
        let (gap, west) = gaps.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a point");
        let span = 360.0 - gap;
        let middle = west + span / 2.0;

        let south = plan.places().map(|place| place.north).fold(90.0, f64::min);
        let north = plan.places().map(|place| place.north).fold(-90.0, f64::max);
        if span < WIDEST_REGION {
            Projection::Azimuthal(Place { east: middle, north: (south + north) / 2.0 })
        } else if span > 270.0 && (south > 35.0 || north < -35.0) {
            Projection::Azimuthal(Place { east: 0.0, north: 90.0_f64.copysign(north) })
        } else if span > 300.0 {
            Projection::Miller { middle: seam(plan) + 180.0, wraps: true }
        } else {
            Projection::Miller { middle, wraps: false }
        }
    }

    pub fn wraps(self) -> bool {
        matches!(self, Projection::Miller { wraps: true, .. })
    }

    pub fn point(self, place: Place) -> Point {
        let north = place.north.to_radians();
        match self {
            Projection::Miller { middle, .. } => {
                let y = -1.25 * (FRAC_PI_4 + 0.4 * north).tan().ln();
                Point::new(wrap_longitude(place.east - middle).to_radians(), y)
            }
            Projection::Azimuthal(middle) => {
                let east = (place.east - middle.east).to_radians();
                let (sine, cosine) = middle.north.to_radians().sin_cos();
                let level = north.cos() * east.cos();
                let stretch = (2.0 / (1.0 + sine * north.sin() + cosine * level).max(1e-9)).sqrt();
                let y = sine * level - cosine * north.sin();
                Point::new(stretch * north.cos() * east.sin(), stretch * y)
            }
        }
    }

    pub fn place(self, Point { x, y }: Point) -> Place {
        match self {
            Projection::Miller { middle, .. } => {
                let north = 2.5 * ((-0.8 * y).exp().atan() - FRAC_PI_4);
                Place {
                    east: middle + x.to_degrees(),
                    north: north.to_degrees().clamp(-89.9, 89.9),
                }
            }
            Projection::Azimuthal(middle) => {
                let (sine, cosine) = middle.north.to_radians().sin_cos();
                let square = (x * x + y * y).min(4.0);
                let shrink = (1.0 - square / 4.0).sqrt();
                let ahead = 1.0 - square / 2.0;
                let north = (ahead * sine - y * shrink * cosine).clamp(-1.0, 1.0).asin();
                let east = (x * shrink).atan2(ahead * cosine + y * shrink * sine);
                Place { east: middle.east + east.to_degrees(), north: north.to_degrees() }
            }
        }
    }
}

/// A meridian near the usual seam that keeps clear of the hearts of land provinces.
fn seam(plan: &Plan) -> f64 {
    let cost = |seam: f64| {
        let lands = plan.sites.iter().filter(|site| site.kind != Kind::Sea);
        let crowding =
            lands.map(|site| (7.0 - wrap_longitude(site.points[0].east - seam).abs()).max(0.0));
        4.0 * crowding.sum::<f64>() + (seam - USUAL_SEAM).abs()
    };
    let seams = (-40..40).map(|shift| USUAL_SEAM + f64::from(shift));
    seams.min_by(|&a, &b| cost(a).total_cmp(&cost(b))).unwrap_or(USUAL_SEAM)
}

#[cfg(test)]
mod tests {
    use boardjudge_kernel::Rng;

    use super::*;

    #[test]
    fn a_place_comes_back_from_the_plane() {
        let mut rng = Rng::seeded(1);
        let mut random = |east: usize, north: usize| Place {
            east: rng.below(2 * east) as f64 - east as f64,
            north: rng.below(2 * north) as f64 - north as f64,
        };
        for _ in 0..500 {
            let middle = random(180, 40);
            let step = random(60, 40);
            let place = Place { east: middle.east + step.east, north: middle.north + step.north };
            let miller = Projection::Miller { middle: middle.east, wraps: true };
            for projection in [Projection::Azimuthal(middle), miller] {
                let back = projection.place(projection.point(place));
                assert!(back.distance(place) < 1e-4, "{place:?} in {projection:?}");
            }
        }
    }
}
