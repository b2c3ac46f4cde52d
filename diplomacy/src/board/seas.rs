//! Convoy routes, as reachability over bit masks of seas. Routes are never listed, since a crowded
//! board has too many.

use std::{array, iter};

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
        words.enumerate().for_each(|(index, word)| set.0[index % WIDE] = word);
        set.0.get_mut(count / 64).into_iter().for_each(|last| *last &= (1 << (count % 64)) - 1);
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
        seas.into_iter().for_each(|sea| set.insert_if(sea, true));
        set
    }
}

/// The seas of a map, ports included, and which of them each province touches.
#[derive(Debug)]
pub(crate) struct Seas {
    count: usize,
    /// The ports come after so many true seas.
    first_port: usize,
    is_plain: bool,
    chart: AnyChart,
}

/// One algorithm at several widths, so that a map pays for few more words than its seas fill. Most
/// maps get by with one, and are told from all the others by a single test.
#[derive(Debug)]
enum AnyChart {
    Narrow(Chart<1>),
    Wide(Box<WideChart>),
}

#[derive(Debug)]
enum WideChart {
    Two(Chart<2>),
    Four(Chart<4>),
    Eight(Chart<8>),
    Widest(Chart<WIDE>),
}

macro_rules! on_chart {
    ($seas:expr, $chart:ident => $answer:expr) => {
        match &$seas.chart {
            AnyChart::Narrow($chart) => $answer,
            AnyChart::Wide(wide) => out_of_line(move || match &**wide {
                WideChart::Two($chart) => $answer,
                WideChart::Four($chart) => $answer,
                WideChart::Eight($chart) => $answer,
                WideChart::Widest($chart) => $answer,
            }),
        }
    };
}

/// Keeps the code for wide charts from weighing on the callers that use a narrow one.
#[inline(never)]
fn out_of_line(answer: impl FnOnce() -> bool) -> bool {
    answer()
}

impl Seas {
    pub(super) fn new(provinces: &ByProvince<ProvinceData>, lanes: &Borders) -> Seas {
        let [first_port, count] = [Terrain::Sea, Terrain::Port]
            .map(|last| provinces.partition_point(|data| data.terrain <= last));
        let wide = |chart| AnyChart::Wide(Box::new(chart));
        let chart = match count.div_ceil(64) {
            0..=1 => AnyChart::Narrow(Chart::new(count, lanes)),
            2 => wide(WideChart::Two(Chart::new(count, lanes))),
            3..=4 => wide(WideChart::Four(Chart::new(count, lanes))),
            5..=8 => wide(WideChart::Eight(Chart::new(count, lanes))),
            _ => wide(WideChart::Widest(Chart::new(count, lanes))),
        };
        Seas { count, first_port, is_plain: first_port == count && lanes.from == lanes.into, chart }
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Province> + use<> {
        (0..self.count).map(Province::new)
    }

    /// Whether any two shores of a chain of fleets are linked by it, as they are on a map with no
    /// ports and no one-way borders.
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
        self.is_voyage(from, to) && on_chart!(self, chart => chart.link(from, to, fleets.bits()))
    }

    /// Whether the other fleets could carry the army without this one.
    pub fn link_without(
        &self,
        fleet: Province,
        from: Province,
        to: Province,
        fleets: &SeaSet,
    ) -> bool {
        on_chart!(self, chart => chart.link(from, to, fleets.bits() - Bits::of(fleet)))
    }

    /// Whether fleets join this one to both ends, even by a detour that doubles back.
    pub fn link_through(
        &self,
        fleet: Province,
        from: Province,
        to: Province,
        fleets: &SeaSet,
    ) -> bool {
        self.is_voyage(from, to)
            && fleet != to
            && on_chart!(self, chart => chart.link_through(fleet, from, to, fleets.bits()))
    }

    /// Whether some of these fleets could carry the army with this one, and not without it
    /// (DATC 4.E.1).
    pub fn need(&self, fleet: Province, from: Province, to: Province, fleets: &SeaSet) -> bool {
        self.is_voyage(from, to)
            && fleet != to
            && on_chart!(self, chart => chart.need(fleet, from, to, fleets.bits()))
    }

    #[inline]
    fn is_voyage(&self, from: Province, to: Province) -> bool {
        from != to && from.index() >= self.first_port && to.index() >= self.first_port
    }
}

#[derive(Debug)]
struct Chart<const WORDS: usize> {
    /// The seas to which there is a border from each province, and those from which there is one.
    touching: ByProvince<Bits<WORDS>>,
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

impl<const WORDS: usize> Chart<WORDS> {
    fn new(seas: usize, lanes: &Borders) -> Self {
        let seas_among = |provinces: &Vec<Province>| {
            provinces
                .iter()
                .copied()
                .filter(|province| province.index() < seas)
                .collect::<SeaSet>()
                .bits()
        };
        Chart {
            touching: lanes.from.iter().map(seas_among).collect(),
            landing: lanes.into.iter().map(seas_among).collect(),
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
    fn need(&self, fleet: Province, from: Province, to: Province, fleets: Bits<WORDS>) -> bool {
        let (near, far) = (self.touching[from], self.landing[to]);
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
        let [back, onward] = arms.map(|arm| self.touching[fleet] & arm.open & arm.shore);
        if back.iter().any(|sea| !(onward - self.touching[sea]).is_empty()) {
            return true;
        }
        loop {
            let (Some(back), Some(onward)) =
                (self.shortest(fleet, arms[0]), self.shortest(fleet, arms[1]))
            else {
                return false;
            };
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
                return (back & self.around(onward)).iter().next().map(Bits::of).is_none_or(
                    |clash| {
                        self.arms_fit(fleet, [arms[0].avoiding(clash), arms[1]], budget)
                            || self.arms_fit(
                                fleet,
                                [arms[0], arms[1].avoiding(self.around(clash))],
                                budget,
                            )
                    },
                );
            }
        }
    }

    #[inline]
    fn reaches(&self, start: Province, arm: Arm<WORDS>) -> bool {
        let (mut waiting, mut unseen) = (self.touching[start] & arm.open, arm.open);
        // One sea at a time, in one loop with one way out, mispredicts least.
        while let Some(sea) = waiting.iter().next().filter(|_| (waiting & arm.shore).is_empty()) {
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
            if let Some(end) = (front & arm.shore).iter().next() {
                let path = iter::successors(Some(end), |sea| {
                    Some(previous[sea.index()]).filter(|&sea| sea != start)
                });
                return Some(path.fold(Bits::EMPTY, |path, sea| path | Bits::of(sea)));
            }
            for sea in std::mem::replace(&mut front, Bits::EMPTY).iter() {
                let found = self.touching[sea] & unseen;
                found.iter().for_each(|next| previous[next.index()] = sea);
                (front, unseen) = (front | found, unseen - found);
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
