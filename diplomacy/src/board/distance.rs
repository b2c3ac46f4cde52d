//! How far apart places are.

use std::collections::{HashSet, VecDeque};

use super::{ByProvince, Map, Province, Unit};

/// A breadth-first search over land and sea alike, with its memory.
#[derive(Debug)]
pub(crate) struct Flood {
    distances: ByProvince<Option<u16>>,
    queue: Vec<(Province, u16)>,
}

impl Flood {
    pub fn new(map: &Map) -> Flood {
        Flood {
            distances: ByProvince::filled(map.len(), None),
            queue: Vec::with_capacity(map.len()),
        }
    }

    /// Measures each province's distance from the nearest source.
    pub fn spread(&mut self, map: &Map, sources: impl IntoIterator<Item = Province>) {
        self.distances.fill(None);
        self.queue.clear();
        sources.into_iter().for_each(|source| self.reach(source, 0));
        let mut next = 0;
        while let Some(&(province, distance)) = self.queue.get(next) {
            next += 1;
            map.neighbours(province)
                .iter()
                .for_each(|&neighbour| self.reach(neighbour, distance + 1));
        }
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
        self.distances([from])[to.index()]
    }

    /// Each province's [distance](Map::distance) from the nearest of `sources`, by
    /// [`Province::index`].
    pub fn distances(&self, sources: impl IntoIterator<Item = Province>) -> Vec<Option<usize>> {
        let mut flood = Flood::new(self);
        flood.spread(self, sources);
        flood.distances.iter().map(|distance| distance.map(usize::from)).collect()
    }

    /// The fewest moves in which this unit could get to a province on an empty board, without a
    /// convoy; `None` if it never could.
    pub fn moves_needed(&self, unit: Unit, to: Province) -> Option<usize> {
        let mut seen = HashSet::from([unit]);
        let mut queue = VecDeque::from([(unit, 0)]);
        while let Some((unit, moves)) = queue.pop_front() {
            if unit.province() == to {
                return Some(moves);
            }
            let onward = self.destinations(unit).iter().map(|&step| unit.moved_to(step));
            queue.extend(onward.filter(|&unit| seen.insert(unit)).map(|unit| (unit, moves + 1)));
        }
        None
    }
}
