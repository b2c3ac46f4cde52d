//! The list of well-known places. Each line has names, parted by `;`, and after a colon the points.

use std::collections::HashMap;
use std::sync::LazyLock;

use boardjudge_kernel::text::fold;

use crate::Place;

/// For each folded name, the points of each place that bears it, still as text.
type Index = HashMap<String, Vec<&'static str>>;

static LANDS: LazyLock<Index> = LazyLock::new(|| index(include_str!("../data/lands.txt")));
static SEAS: LazyLock<Index> = LazyLock::new(|| index(include_str!("../data/seas.txt")));

/// The points of each country, region, city or island of this name, the best known first.
pub fn known_lands(name: &str) -> Vec<Vec<Place>> {
    look_up(&LANDS, name)
}

/// The points of each sea or lake of this name, the best known first.
pub fn known_seas(name: &str) -> Vec<Vec<Place>> {
    look_up(&SEAS, name)
}

fn index(list: &'static str) -> Index {
    let mut index = Index::new();
    for (names, points) in list.lines().filter_map(|line| line.split_once(':')) {
        for name in names.split(';') {
            index.entry(fold(name)).or_default().push(points);
        }
    }
    index
}

fn look_up(index: &Index, name: &str) -> Vec<Vec<Place>> {
    let meanings = index.get(&fold(name)).into_iter().flatten();
    meanings.map(|points| points.split_whitespace().map(place).collect()).collect()
}

fn place(text: &str) -> Place {
    let degrees = |text: &str| text.parse().expect("the list is sound");
    let (east, north) = text.split_once(',').expect("the list is sound");
    Place { east: degrees(east), north: degrees(north) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::earth::Zones;

    #[test]
    fn each_known_place_is_on_its_kind_of_ground() {
        let zones = Zones::between(-90.0..90.0, 9000);
        let mut misses = Vec::new();
        for (index, is_sea) in [(&LANDS, false), (&SEAS, true)] {
            for name in index.keys() {
                for heart in look_up(index, name).into_iter().map(|points| points[0]) {
                    let steps = (-3..=3).flat_map(|x| (-3..=3).map(move |y| [x, y].map(f64::from)));
                    let mut near = steps.map(|[x, y]| Place {
                        east: heart.east + x / 20.0,
                        north: heart.north + y / 20.0,
                    });
                    if !near.any(|place| zones.at(place).is_water() == is_sea) {
                        misses.push(name);
                    }
                }
            }
        }
        // Some atolls and straits are too small for the data.
        assert!(misses.len() * 50 < LANDS.len() + SEAS.len(), "{misses:?}");
    }

    #[test]
    fn a_name_is_found_however_it_is_written_and_may_mean_several_places() {
        assert_eq!(known_lands("st petersburg"), known_lands("Leningrad"));
        assert!(known_lands("PARIS")[0][0].distance(Place { east: 2.35, north: 48.85 }) < 1.0);
        assert!(known_lands("Georgia").len() >= 2 && known_seas("Georgia").is_empty());
    }
}
