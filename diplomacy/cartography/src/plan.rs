//! What a map is drawn from.

use serde::Serialize;

/// Points that are more degrees apart do not mean the same place.
const SAME_PLACE: f64 = 1.5;

/// A point on the globe, in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Place {
    /// The longitude.
    pub east: f64,
    /// The latitude.
    pub north: f64,
}

/// The ground on which a province lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Kind {
    /// On land.
    Land,
    /// On land, and on some of the water round it.
    Port,
    /// On water.
    Sea,
}

/// A province. Others name it by its index in the plan.
#[derive(Clone, Debug, Serialize)]
pub struct Site {
    /// The ground on which it lies.
    pub kind: Kind,
    /// At least one. The first is its *heart*: the province never loses it, and the unit stands near it.
    pub points: Vec<Place>,
    /// For each of its coasts, the provinces to which a fleet can sail from there.
    pub fleet_neighbours: Vec<Vec<usize>>,
}

/// The provinces of a map, and their borders.
#[derive(Clone, Debug, Serialize)]
pub struct Plan {
    /// The provinces.
    pub sites: Vec<Site>,
    /// Each pair of provinces that should touch.
    pub borders: Vec<[usize; 2]>,
    /// Areas of land or water that belong to no province, each with its points.
    pub impassable: Vec<Vec<Place>>,
}

impl Place {
    /// The angle to another place at the Earth's centre, in degrees.
    pub fn distance(self, other: Place) -> f64 {
        let [one, other] = [self, other].map(Place::vector);
        let cosine: f64 = one.iter().zip(other).map(|(a, b)| a * b).sum();
        cosine.clamp(-1.0, 1.0).acos().to_degrees()
    }

    /// The middle of some places, or `None` if there are none.
    pub fn middle(places: &[Place]) -> Option<Place> {
        let sum = |axis: usize| places.iter().map(|place| place.vector()[axis]).sum::<f64>();
        let [x, y, z] = [0, 1, 2].map(sum);
        let middle =
            Place { east: y.atan2(x).to_degrees(), north: z.atan2(x.hypot(y)).to_degrees() };
        (!places.is_empty()).then_some(middle)
    }

    fn vector(self) -> [f64; 3] {
        let east = self.east.to_radians();
        let north = self.north.to_radians();
        [north.cos() * east.cos(), north.cos() * east.sin(), north.sin()]
    }
}

impl Plan {
    pub(crate) fn places(&self) -> impl Iterator<Item = Place> + Clone {
        self.sites.iter().flat_map(|site| site.points.iter().copied())
    }

    /// The impassable areas, but for those at whose middle a province has its heart, as when a variant adds Switzerland.
    pub(crate) fn impassable_areas(&self) -> impl Iterator<Item = &Vec<Place>> {
        self.impassable.iter().filter(|area| {
            let Some(middle) = Place::middle(area) else { return false };
            let mut gaps: Vec<_> =
                self.sites.iter().map(|site| site.points[0].distance(middle)).collect();
            gaps.sort_by(f64::total_cmp);
            gaps[0] > SAME_PLACE || gaps.get(1).is_none_or(|second| gaps[0] > 0.25 * second)
        })
    }
}
