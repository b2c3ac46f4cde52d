//! Natural Earth's countries, lakes and rivers, as `xtask/map/pack_earth.py` packs them.

use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::Place;
use crate::projection::wrap_longitude;

const STEPS_PER_DEGREE: f64 = 100.0;

#[derive(Deserialize)]
struct Earth {
    /// Coasts, frontiers and the shores of lakes.
    edges: Vec<Line>,
    rivers: Vec<Line>,
}

#[derive(Deserialize)]
struct Line {
    /// The bits of the zone that change when the line is crossed.
    bits: u16,
    /// Each point, as a step from the one before.
    steps: Vec<(i32, i32)>,
}

static EARTH: LazyLock<Earth> = LazyLock::new(|| {
    let packed = include_bytes!("../data/earth.bin");
    let bytes = miniz_oxide::inflate::decompress_to_vec_zlib(packed).expect("the data is sound");
    postcard::from_bytes(&bytes).expect("the data is sound")
});

impl Line {
    fn places(&self) -> Vec<Place> {
        let mut sum = [0, 0];
        let advance = |step: &(i32, i32)| {
            sum = [sum[0] + step.0, sum[1] + step.1];
            let [east, north] = sum.map(|part| f64::from(part) / STEPS_PER_DEGREE);
            Place { east, north }
        };
        self.steps.iter().map(advance).collect()
    }
}

pub(crate) fn rivers() -> impl Iterator<Item = Vec<Place>> {
    EARTH.rivers.iter().map(Line::places)
}

/// A country's number, or zero at sea, with a further bit in a lake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Zone(u16);

impl Zone {
    pub const SEA: Zone = Zone(0);

    pub fn is_water(self) -> bool {
        self.0 == 0 || self.is_lake()
    }

    pub fn is_lake(self) -> bool {
        self.0 > 255
    }
}

/// The zones along evenly spaced parallels.
pub(crate) struct Zones {
    south: f64,
    /// The degrees from one parallel to the next.
    spacing: f64,
    /// For each parallel, from the west: each longitude at which a zone begins, and that zone.
    rows: Vec<Vec<(f32, u16)>>,
}

impl Zones {
    pub fn between(latitudes: Range<f64>, parallels: usize) -> Zones {
        let south = latitudes.start;
        let spacing = (latitudes.end - south) / parallels as f64;
        let mut rows = vec![Vec::new(); parallels];
        let row_above =
            |north: f64| (((north - south) / spacing - 0.5).ceil() as usize).min(parallels);
        for line in &EARTH.edges {
            for leg in line.places().windows(2) {
                let [from, to] = [leg[0], leg[1]];
                let crossed =
                    row_above(from.north.min(to.north))..row_above(from.north.max(to.north));
                for (index, row) in crossed.clone().zip(&mut rows[crossed]) {
                    let north = south + (index as f64 + 0.5) * spacing;
                    let share = (north - from.north) / (to.north - from.north);
                    row.push(((from.east + share * (to.east - from.east)) as f32, line.bits));
                }
            }
        }
        for row in &mut rows {
            row.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            let mut zone = 0;
            for (_, bits) in row {
                zone ^= *bits;
                *bits = zone;
            }
        }
        Zones { south, spacing, rows }
    }

    #[inline]
    pub fn at(&self, place: Place) -> Zone {
        let row = ((place.north - self.south) / self.spacing) as usize;
        let row = &self.rows[row.min(self.rows.len() - 1)];
        let east = wrap_longitude(place.east) as f32;
        let passed = row.partition_point(|&(start, _)| start <= east);
        Zone(passed.checked_sub(1).map_or(0, |last| row[last].1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn land_sea_and_lakes_are_where_an_atlas_has_them() {
        let zones = Zones::between(-90.0..90.0, 3600);
        let at = |east, north| zones.at(Place { east, north });
        let [paris, lyon, madrid] = [at(2.3, 48.9), at(4.8, 45.8), at(-3.7, 40.4)];
        assert!(!paris.is_water() && paris == lyon && paris != madrid);
        let [north_sea, caspian, superior] = [at(3.0, 56.0), at(51.0, 42.0), at(-87.5, 47.6)];
        assert!(north_sea.is_water() && caspian.is_water() && superior.is_lake());
        // Chukotka and the Pacific, on both sides of the 180th meridian.
        assert!([179.0, -179.0, 181.0].iter().all(|&east| !at(east, 67.5).is_water()));
        assert!([179.0, -179.0, 181.0].iter().all(|&east| at(east, 40.0).is_water()));
    }
}
