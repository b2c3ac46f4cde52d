//! How far apart places are.

use super::{ByProvince, Map, Province, Unit};

/// A breadth-first search over the map, with buffers that it reuses.
#[derive(Debug)]
pub(crate) struct DistanceSearch {
    distances: ByProvince<Option<u16>>,
    queue: Vec<(Province, u16)>,
    units: Vec<(Unit, u16)>,
}

impl DistanceSearch {
    pub fn new(map: &Map) -> DistanceSearch {
        DistanceSearch {
            distances: ByProvince::filled(map.len(), None),
            queue: Vec::with_capacity(map.len()),
            units: Vec::with_capacity(Province::LIMIT),
        }
    }

    /// Measures each province's distance to the nearest of `sources`, over land and sea alike.
    pub fn measure_from(&mut self, map: &Map, sources: impl IntoIterator<Item = Province>) {
        self.spread(sources, |province| map.approaches(province));
    }

    /// The same, but a one-way border counts only if it leads away from the sources.
    pub fn measure_outwards(&mut self, map: &Map, sources: impl IntoIterator<Item = Province>) {
        self.spread(sources, |province| map.neighbours(province));
    }

    fn spread<'a>(
        &mut self,
        sources: impl IntoIterator<Item = Province>,
        neighbours: impl Fn(Province) -> &'a [Province],
    ) {
        self.distances.fill(None);
        self.queue.clear();
        for source in sources {
            self.reach(source, 0);
        }
        let mut next = 0;
        while let Some(&(province, distance)) = self.queue.get(next) {
            next += 1;
            for &neighbour in neighbours(province) {
                self.reach(neighbour, distance + 1);
            }
        }
    }

    /// The fewest moves in which any of these units could get to where it is wanted.
    pub fn moves_needed(
        &mut self,
        map: &Map,
        units: impl IntoIterator<Item = Unit>,
        is_wanted: impl Fn(Unit) -> bool,
    ) -> Option<u16> {
        self.units.clear();
        self.units.extend(units.into_iter().map(|unit| (unit, 0)));
        let mut next = 0;
        while let Some(&(unit, moves)) = self.units.get(next) {
            if is_wanted(unit) {
                return Some(moves);
            }
            next += 1;
            for onward in map.destinations(unit).iter().map(|&step| unit.moved_to(step)) {
                if self.units.iter().all(|&(seen, _)| seen != onward) {
                    self.units.push((onward, moves + 1));
                }
            }
        }
        None
    }

    pub fn distance(&self, province: Province) -> Option<u16> {
        self.distances[province]
    }

    fn reach(&mut self, province: Province, distance: u16) {
        if self.distances[province].is_none() {
            self.distances[province] = Some(distance);
            self.queue.push((province, distance));
        }
    }
}

impl Map {
    /// The fewest borders between two provinces, over land and sea alike; `None` if nothing links
    /// them.
    pub fn distance(&self, from: Province, to: Province) -> Option<usize> {
        self.distances([to])[from.index()]
    }

    /// Each province's [distance](Map::distance) to the nearest of `sources`, by
    /// [`Province::index`].
    pub fn distances(&self, sources: impl IntoIterator<Item = Province>) -> Vec<Option<usize>> {
        let mut search = DistanceSearch::new(self);
        search.measure_from(self, sources);
        search.distances.iter().map(|distance| distance.map(usize::from)).collect()
    }

    /// The fewest moves in which this unit could get to a province on an empty board, without a
    /// convoy; `None` if it never could.
    pub fn moves_needed(&self, unit: Unit, to: Province) -> Option<usize> {
        let mut search = DistanceSearch::new(self);
        search.moves_needed(self, [unit], |unit| unit.province() == to).map(usize::from)
    }
}
