//! The chains of fleets at sea, and where they could carry each army.

use std::ops::Range;

use crate::board::{ByProvince, Lists, Marks, Post, SeaSet, put_if};
use crate::rules::Board;
use crate::{Location, Map, Order, Province, Terrain, Unit, UnitKind};

/// A unit, and a place to which it could move.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(4))]
pub(super) struct Claim(pub Unit, pub Location);

impl Claim {
    #[inline(always)]
    pub fn supported_by(self, unit: Unit) -> Order {
        Order::SupportMove { unit, supported: self.0, to: self.1 }
    }
}

/// Fleets in seas that touch, and the land along them.
#[derive(Clone, Debug, Default)]
pub(super) struct Waterway {
    /// In [`Waterways::chain`].
    pub fleets: Range<usize>,
    /// In [`Waterways::places`].
    pub shores: Range<usize>,
    pub armies: Range<usize>,
}

#[derive(Debug)]
pub(super) struct Waterways {
    pub fleets: SeaSet,
    /// Where the army in each province can be convoyed.
    pub landings: Lists<Province>,
    /// By province: the armies that can get there only by sea.
    pub voyages: Lists<Claim>,
    /// The length of the longest of those lists.
    pub most_voyages: usize,

    /// The first is empty.
    pub all: Vec<Waterway>,
    /// Which of them the fleet in each sea is part of.
    numbers: ByProvince<u16>,
    pub places: Box<[Province]>,
    pub chain: Box<[Province]>,
    charted: Marks,
    seen: Marks,
}

impl Waterways {
    /// Every list gets room for the most that it can hold on this map.
    pub fn new(map: &Map) -> Waterways {
        let is_coastal =
            |province| matches!(map.terrain(province), Terrain::Coastal | Terrain::Port);
        let (shores, anywhere) =
            (map.provinces().filter(|&province| is_coastal(province)).count(), Province::new(0));
        let rooms = map.provinces().map(|province| if is_coastal(province) { shores } else { 0 });
        let borders: usize = map
            .seas()
            .iter()
            .map(|sea| map.neighbours(sea).len() + map.approaches(sea).len())
            .sum();
        Waterways {
            fleets: SeaSet::default(),
            landings: Lists::new(rooms.clone(), anywhere),
            voyages: Lists::new(rooms, Claim(Unit::new(UnitKind::Army, anywhere), anywhere.into())),
            most_voyages: 0,
            all: Vec::with_capacity(1 + map.seas().iter().len()),
            numbers: ByProvince::filled(map.len(), 0),
            places: vec![anywhere; 2 * borders + 1].into(),
            chain: vec![anywhere; map.len() + 1].into(),
            charted: Marks::new(),
            seen: Marks::new(),
        }
    }

    pub fn chart(&mut self, board: Board) {
        (self.fleets, self.most_voyages) = (board.fleets(), 0);
        self.landings.clear();
        self.voyages.clear();
        self.charted.clear();
        self.all.clear();
        self.all.push(Waterway::default());
        self.numbers.fill(0);
        let fleets = self.fleets;
        for sea in fleets.iter(board.map.seas()) {
            if self.charted.insert(sea) {
                self.chart_waterway(board, sea);
            }
        }
    }

    fn chart_waterway(&mut self, Board { map, position, .. }: Board, first: Province) {
        let Waterways { places, chain, seen, charted, .. } = self;
        let (places, chain, seas, posts) =
            (&mut places[..], &mut chain[..], map.seas(), position.posts().0);
        let [first_fleet, first_shore] =
            self.all.last().map_or([0; 2], |last| [last.fleets.end, last.armies.end]);
        let (mut next, mut fleets, mut shores) = (first_fleet, first_fleet, first_shore);
        seen.clear();
        put_if(chain, &mut fleets, first, true);
        while next < fleets {
            let sea = chain[next];
            (self.numbers[sea], next) = (self.all.len() as u16, next + 1);
            if seas.is_plain() {
                for &neighbour in map.neighbours(sea) {
                    let is_sea = seas.contains(neighbour);
                    put_if(places, &mut shores, neighbour, !is_sea & seen.insert(neighbour));
                    // Marking a sea without a fleet does no harm.
                    put_if(
                        chain,
                        &mut fleets,
                        neighbour,
                        is_sea & (posts[neighbour.index()] != 0) & charted.insert(neighbour),
                    );
                }
                continue;
            }
            // A port may be both a shore and a link, and a border may lead only to the sea or from it.
            for &neighbour in map.lanes().from[sea].iter().chain(&map.lanes().into[sea]) {
                let has_fleet =
                    seas.contains(neighbour) && posts[neighbour.index()] & Post::FLEET != 0;
                put_if(
                    places,
                    &mut shores,
                    neighbour,
                    map.terrain(neighbour) != Terrain::Sea && seen.insert(neighbour),
                );
                put_if(chain, &mut fleets, neighbour, has_fleet && charted.insert(neighbour));
            }
        }

        let mut armies = shores;
        for index in first_shore..shores {
            let shore = places[index];
            put_if(places, &mut armies, shore, posts[shore.index()] == Post::ANY);
        }
        (shores..armies)
            .for_each(|index| self.add_landings(map, self.places[index], first_shore..shores));
        self.all.push(Waterway {
            fleets: first_fleet..fleets,
            shores: first_shore..shores,
            armies: shores..armies,
        });
    }

    #[inline(never)]
    fn add_landings(&mut self, map: &Map, from: Province, shores: Range<usize>) {
        let (army, shores, mut most) =
            (Unit::new(UnitKind::Army, from), &self.places[shores], self.most_voyages);
        let (steps, voyages, known) =
            (map.reach_from(army), &mut self.voyages, self.landings.len(from));
        let (landings, len) = self.landings.open(from);
        let (mut count, is_simple) = (known, known == 0 && map.seas().is_plain());
        for &shore in shores {
            // An army on two waterways may reach a shore by both.
            let is_new = (shore != from)
                & (is_simple
                    || (!landings[..known].contains(&shore)
                        && map.seas().link(from, shore, &self.fleets)));
            put_if(landings, &mut count, shore, is_new);
            voyages.push_if(shore, Claim(army, shore.into()), is_new & !steps[shore.index()].any());
            most = most.max(voyages.len(shore));
        }
        (*len, self.most_voyages) = (count as u32, most);
    }

    /// The waterway of a unit, which is empty unless that is a fleet at sea.
    #[inline]
    pub fn of(&self, unit: Unit) -> &Waterway {
        &self.all[usize::from(self.numbers[unit.province()])]
    }

    /// Whether a unit is free to support one of the [`voyages`](Waterways::voyages).
    #[inline]
    pub fn allows(&self, board: Board, unit: Unit, Claim(supported, to): Claim) -> bool {
        self.numbers[unit.province()] == 0
            || board.can_be_spared(unit, supported.province(), to.province(), &self.fleets)
    }

    #[inline]
    pub fn convoy(&self, board: Board, unit: Unit, from: Province, to: Province) -> Option<Order> {
        board.can_convoy(unit, from, to, &self.fleets).then_some(Order::Convoy { unit, from, to })
    }
}
