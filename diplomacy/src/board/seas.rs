//! Convoy routes, as reachability over bit masks of seas. Routes are never listed, since a crowded
//! board has too many.

use std::array;

use super::bits::Bits;
use super::map::Borders;
use super::{ByProvince, Province, ProvinceData, Terrain, set_bits};

/// Enough words for the largest map.
const WIDE: usize = 16;

/// Whether some route needs a fleet is a hard question on a general map. After this many searches
/// the answer is taken to be yes, which is safe: a needless fleet never completes a route.
const SEARCH_BUDGET: u32 = 1000;

/// A set of seas.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SeaSet([u64; WIDE]);

impl SeaSet {
    /// The set with the first `count` of these bits, 64 seas to a word.
    #[inline]
    pub fn from_words(words: impl Iterator<Item = u64>, count: usize) -> SeaSet {
        let mut set = SeaSet::default();
        for (index, word) in words.enumerate() {
            set.0[index % WIDE] = word;
        }
        if let Some(last) = set.0.get_mut(count / 64) {
            *last &= (1 << (count % 64)) - 1;
        }
        set
    }

    /// Adds the sea if `wanted`. Taking the condition spares the caller a branch.
    #[inline]
    pub fn insert_if(&mut self, sea: Province, wanted: bool) {
        self.0[sea.index() / 64 % WIDE] |= u64::from(wanted) << (sea.index() % 64);
    }

    #[inline]
    pub fn iter(&self, seas: &Seas) -> impl Iterator<Item = Province> {
        let words = self.0[..seas.count.div_ceil(64)].iter().enumerate();
        words.flat_map(|(index, &word)| {
            set_bits(word).map(move |bit| Province::new(index * 64 + bit))
        })
    }

    #[inline]
    fn bits<const WORDS: usize>(&self) -> Bits<WORDS> {
        Bits(array::from_fn(|word| self.0[word]))
    }
}

impl FromIterator<Province> for SeaSet {
    fn from_iter<I: IntoIterator<Item = Province>>(seas: I) -> SeaSet {
        let mut set = SeaSet::default();
        for sea in seas {
            set.insert_if(sea, true);
        }
        set
    }
}

/// The seas of a map, ports included, and which of them each province touches.
#[derive(Debug)]
pub(crate) struct Seas {
    count: usize,
    /// The index of the first port. Only true seas come before it.
    first_port: usize,
    is_plain: bool,
    graph: AnyGraph,
}

/// The graph with as few words per set as the map's seas need. Most maps need one word, and a
/// single test tells that case from the others.
#[derive(Debug)]
enum AnyGraph {
    Narrow(SeaGraph<1>),
    Wide(Box<WideGraph>),
}

#[derive(Debug)]
enum WideGraph {
    Two(SeaGraph<2>),
    Four(SeaGraph<4>),
    Widest(SeaGraph<WIDE>),
}

macro_rules! with_graph {
    ($seas:expr, $graph:ident => $answer:expr) => {
        match &$seas.graph {
            AnyGraph::Narrow($graph) => $answer,
            AnyGraph::Wide(wide) => out_of_line(move || match &**wide {
                WideGraph::Two($graph) => $answer,
                WideGraph::Four($graph) => $answer,
                WideGraph::Widest($graph) => $answer,
            }),
        }
    };
}

/// Keeps the code for wide graphs from being inlined into callers, which mostly use a narrow one.
#[inline(never)]
fn out_of_line(answer: impl FnOnce() -> bool) -> bool {
    answer()
}

impl Seas {
    pub(super) fn new(provinces: &ByProvince<ProvinceData>, fleet_borders: &Borders) -> Seas {
        let first_port = provinces.partition_point(|data| data.terrain == Terrain::Sea);
        let count = provinces.partition_point(|data| data.terrain <= Terrain::Port);
        let wide = |graph| AnyGraph::Wide(Box::new(graph));
        let graph = match count.div_ceil(64) {
            0..=1 => AnyGraph::Narrow(SeaGraph::new(count, fleet_borders)),
            2 => wide(WideGraph::Two(SeaGraph::new(count, fleet_borders))),
            3..=4 => wide(WideGraph::Four(SeaGraph::new(count, fleet_borders))),
            _ => wide(WideGraph::Widest(SeaGraph::new(count, fleet_borders))),
        };
        Seas {
            count,
            first_port,
            is_plain: first_port == count && fleet_borders.from == fleet_borders.into,
            graph,
        }
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Province> + use<> {
        (0..self.count).map(Province::new)
    }

    /// Whether the map has no ports and no one-way borders for fleets. Then a chain of fleets links
    /// any two shores that it touches.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.is_plain
    }

    #[inline]
    pub fn contains(&self, province: Province) -> bool {
        province.index() < self.count
    }

    /// Whether a chain of these fleets could carry an army between two provinces.
    #[inline]
    pub fn link(&self, from: Province, to: Province, fleets: &SeaSet) -> bool {
        self.are_distinct_shores(from, to)
            && with_graph!(self, graph => graph.link(from, to, fleets.bits()))
    }

    /// Whether the other fleets could carry the army without this one.
    pub fn link_without(
        &self,
        fleet: Province,
        from: Province,
        to: Province,
        fleets: &SeaSet,
    ) -> bool {
        with_graph!(self, graph => graph.link(from, to, fleets.bits() - Bits::of(fleet)))
    }

    /// Whether fleets join this one to both ends, even by a detour that doubles back.
    pub fn link_through(
        &self,
        fleet: Province,
        from: Province,
        to: Province,
        fleets: &SeaSet,
    ) -> bool {
        self.are_distinct_shores(from, to)
            && fleet != to
            && with_graph!(self, graph => graph.link_through(fleet, from, to, fleets.bits()))
    }

    /// Whether some of these fleets could carry the army with this one, and not without it
    /// (DATC 4.E.1).
    pub fn needs_fleet(
        &self,
        fleet: Province,
        from: Province,
        to: Province,
        fleets: &SeaSet,
    ) -> bool {
        self.are_distinct_shores(from, to)
            && fleet != to
            && with_graph!(self, graph => graph.needs_fleet(fleet, from, to, fleets.bits()))
    }

    #[inline]
    fn are_distinct_shores(&self, from: Province, to: Province) -> bool {
        from != to && from.index() >= self.first_port && to.index() >= self.first_port
    }
}

#[derive(Debug)]
struct SeaGraph<const WORDS: usize> {
    /// For each province, the seas that a fleet can move to from it.
    touching: ByProvince<Bits<WORDS>>,
    /// For each province, the seas from which a fleet can move into it.
    landing: ByProvince<Bits<WORDS>>,
}

/// One half of a route: from a fleet, over `open` seas, to any of the seas on one `shore`.
#[derive(Clone, Copy)]
struct Arm<const WORDS: usize> {
    open: Bits<WORDS>,
    shore: Bits<WORDS>,
}

impl<const WORDS: usize> Arm<WORDS> {
    fn avoiding(self, seas: Bits<WORDS>) -> Self {
        Arm { open: self.open - seas, ..self }
    }
}

impl<const WORDS: usize> SeaGraph<WORDS> {
    fn new(seas: usize, fleet_borders: &Borders) -> Self {
        let seas_among = |lists: &ByProvince<Vec<Province>>| {
            let mut sets = ByProvince::filled(lists.len(), Bits::EMPTY);
            for (set, provinces) in sets.iter_mut().zip(lists.iter()) {
                for province in provinces {
                    set.insert_if(province.index(), province.index() < seas);
                }
            }
            sets
        };
        SeaGraph {
            touching: seas_among(&fleet_borders.from),
            landing: seas_among(&fleet_borders.into),
        }
    }

    #[inline]
    fn link(&self, from: Province, to: Province, fleets: Bits<WORDS>) -> bool {
        self.reaches(from, Arm { open: fleets - Bits::of(to), shore: self.landing[to] })
    }

    fn link_through(
        &self,
        fleet: Province,
        from: Province,
        to: Province,
        fleets: Bits<WORDS>,
    ) -> bool {
        let reaches = |shore: Bits<WORDS>| {
            shore.contains(fleet) || self.reaches(fleet, Arm { open: fleets - Bits::of(to), shore })
        };
        reaches(self.touching[from]) && reaches(self.landing[to])
    }

    /// A fleet is needed if it lies on a chain in which only the first fleet touches the origin,
    /// only the last the destination, and only consecutive fleets each other.
    fn needs_fleet(
        &self,
        fleet: Province,
        from: Province,
        to: Province,
        fleets: Bits<WORDS>,
    ) -> bool {
        let near = self.touching[from];
        let far = self.landing[to];
        let others = fleets - Bits::of(fleet) - Bits::of(to);
        let back = Arm { open: others - far, shore: near };
        let onward = Arm { open: others - near, shore: far };
        match (near.contains(fleet), far.contains(fleet)) {
            (true, true) => true,
            (true, false) => self.reaches(fleet, onward),
            (false, true) => self.reaches(fleet, back),
            (false, false) => {
                // Most fleets that are not needed lack one arm altogether.
                self.reaches(fleet, back)
                    && self.reaches(fleet, onward)
                    && self.arms_fit(fleet, [back, onward], &mut { SEARCH_BUDGET })
            }
        }
    }

    /// Whether both arms can be laid so that they touch only at the fleet.
    fn arms_fit(&self, fleet: Province, mut arms: [Arm<WORDS>; 2], budget: &mut u32) -> bool {
        // Most often each arm is a single sea.
        let back = self.touching[fleet] & arms[0].open & arms[0].shore;
        let onward = self.touching[fleet] & arms[1].open & arms[1].shore;
        if back.iter().any(|sea| !(onward - self.touching[sea]).is_empty()) {
            return true;
        }
        loop {
            let Some(back) = self.shortest(fleet, arms[0]) else { return false };
            let Some(onward) = self.shortest(fleet, arms[1]) else { return false };
            *budget = budget.saturating_sub(4);
            if *budget == 0
                || self.reaches(fleet, arms[1].avoiding(self.around(back)))
                || self.reaches(fleet, arms[0].avoiding(self.around(onward)))
            {
                return true;
            }

            // A sea that alone cuts off the other arm cannot be part of this one.
            let mut banned = false;
            for (this, other, path) in [(0, 1, back), (1, 0, onward)] {
                for sea in path.iter().map(Bits::of) {
                    *budget = budget.saturating_sub(1);
                    if !self.reaches(fleet, arms[other].avoiding(self.around(sea))) {
                        arms[this] = arms[this].avoiding(sea);
                        banned = true;
                    }
                }
            }
            if !banned {
                // Either the back arm does without a clashing sea, or the other keeps clear of it.
                let Some(clash) = (back & self.around(onward)).iter().next() else { return true };
                let back_avoids = [arms[0].avoiding(Bits::of(clash)), arms[1]];
                let onward_avoids = [arms[0], arms[1].avoiding(self.around(Bits::of(clash)))];
                return self.arms_fit(fleet, back_avoids, budget)
                    || self.arms_fit(fleet, onward_avoids, budget);
            }
        }
    }

    #[inline]
    fn reaches(&self, start: Province, arm: Arm<WORDS>) -> bool {
        let mut waiting = self.touching[start] & arm.open;
        let mut unseen = arm.open;
        // Taking one sea at a time, in a loop with a single exit, causes the fewest mispredictions.
        while let Some(sea) = waiting.iter().next()
            && (waiting & arm.shore).is_empty()
        {
            unseen = unseen - Bits::of(sea);
            waiting = (waiting | self.touching[sea]) & unseen;
        }
        !waiting.is_empty()
    }

    /// The seas of a shortest arm, without the start.
    fn shortest(&self, start: Province, arm: Arm<WORDS>) -> Option<Bits<WORDS>> {
        let mut previous = [[start; 64]; WORDS];
        let previous = previous.as_flattened_mut();
        let mut front = self.touching[start] & arm.open;
        let mut unseen = arm.open - front;
        while !front.is_empty() {
            if let Some(mut sea) = (front & arm.shore).iter().next() {
                let mut path = Bits::of(sea);
                while previous[sea.index()] != start {
                    sea = previous[sea.index()];
                    path = path | Bits::of(sea);
                }
                return Some(path);
            }
            for sea in std::mem::replace(&mut front, Bits::EMPTY).iter() {
                let found = self.touching[sea] & unseen;
                for next in found.iter() {
                    previous[next.index()] = sea;
                }
                front = front | found;
                unseen = unseen - found;
            }
        }
        None
    }

    /// These seas and all that touch them.
    #[inline]
    fn around(&self, seas: Bits<WORDS>) -> Bits<WORDS> {
        seas.iter().fold(seas, |around, sea| around | self.touching[sea])
    }
}
