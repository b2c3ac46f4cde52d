//! The chains of fleets at sea, and where they could carry each army.

use std::ops::Range;

use crate::board::{ByProvince, ProvinceLists, ProvinceSet, SeaSet, UnitByte, put_if};
use crate::rules::Board;
use crate::{Location, Map, Order, Province, Terrain, Unit, UnitKind};

/// A unit, and a place to which it could move.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(4))]
pub(super) struct PossibleMove {
    pub unit: Unit,
    pub to: Location,
}

impl PossibleMove {
    #[inline(always)]
    pub fn supported_by(self, unit: Unit) -> Order {
        Order::SupportMove { unit, supported: self.unit, to: self.to }
    }
}

pub(super) fn convoyed_move(unit: Unit, to: Province) -> Order {
    Order::Move { unit, to: to.into(), via_convoy: true }
}

/// A group of fleets in seas that touch, and the land along them.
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
    pub landings: ProvinceLists<Province>,
    /// By province: the moves into it that are possible only by convoy.
    pub convoyed_moves: ProvinceLists<PossibleMove>,
    /// The length of the longest of those lists.
    pub most_convoyed_moves: usize,

    /// The first is empty, and stands for no waterway.
    pub all: Vec<Waterway>,
    /// For each sea with a fleet, the index of its waterway in `all`.
    numbers: ByProvince<u16>,
    /// The shores and then the armies of each waterway, end to end.
    pub places: Box<[Province]>,
    /// The seas of each waterway's fleets, end to end.
    pub chain: Box<[Province]>,
    visited_seas: ProvinceSet,
    /// The shores of the waterway that is being added.
    visited_shores: ProvinceSet,
}

impl Waterways {
    /// Every list gets room for the most that it can hold on this map.
    pub fn new(map: &Map) -> Waterways {
        let anywhere = Province::new(0);
        let shores = map.provinces().filter(|&province| map.is_shore(province)).count();
        let capacity = |province| if map.is_shore(province) { shores } else { 0 };
        let capacities: Vec<_> = map.provinces().map(capacity).collect();
        let any_move =
            PossibleMove { unit: Unit::new(UnitKind::Army, anywhere), to: anywhere.into() };
        let borders_of = |sea| map.neighbours(sea).len() + map.approaches(sea).len();
        let borders: usize = map.seas().iter().map(borders_of).sum();
        Waterways {
            fleets: SeaSet::default(),
            landings: ProvinceLists::new(&capacities, anywhere),
            convoyed_moves: ProvinceLists::new(&capacities, any_move),
            most_convoyed_moves: 0,
            all: Vec::with_capacity(1 + map.seas().iter().len()),
            numbers: ByProvince::filled(map.len(), 0),
            places: vec![anywhere; 2 * borders + 1].into(),
            chain: vec![anywhere; map.len() + 1].into(),
            visited_seas: ProvinceSet::new(),
            visited_shores: ProvinceSet::new(),
        }
    }

    /// Finds the waterways of a position.
    pub fn update(&mut self, board: Board) {
        self.fleets = board.fleets();
        self.most_convoyed_moves = 0;
        self.landings.clear();
        self.convoyed_moves.clear();
        self.visited_seas.clear();
        self.all.clear();
        self.all.push(Waterway::default());
        self.numbers.fill(0);
        let fleets = self.fleets;
        for sea in fleets.iter(board.map.seas()) {
            if self.visited_seas.insert(sea) {
                self.add_waterway(board, sea);
            }
        }
    }

    /// Adds the waterway of the fleet in `first`, by a breadth-first search.
    fn add_waterway(&mut self, Board { map, position, .. }: Board, first: Province) {
        let Waterways { places, chain, visited_shores, visited_seas, .. } = self;
        let places = &mut places[..];
        let chain = &mut chain[..];
        let seas = map.seas();
        let unit_bytes = position.unit_bytes().0;
        let first_fleet = self.all.last().map_or(0, |last| last.fleets.end);
        let first_shore = self.all.last().map_or(0, |last| last.armies.end);
        let mut next = first_fleet;
        let mut fleets = first_fleet;
        let mut shores = first_shore;
        visited_shores.clear();
        put_if(chain, &mut fleets, first, true);
        while next < fleets {
            let sea = chain[next];
            self.numbers[sea] = self.all.len() as u16;
            next += 1;
            if seas.is_plain() {
                for &neighbour in map.neighbours(sea) {
                    let is_sea = seas.contains(neighbour);
                    let is_new_shore = !is_sea & visited_shores.insert(neighbour);
                    put_if(places, &mut shores, neighbour, is_new_shore);
                    // Visiting a sea without a fleet does no harm.
                    let has_fleet = is_sea & (unit_bytes[neighbour.index()] != 0);
                    let is_new_fleet = has_fleet & visited_seas.insert(neighbour);
                    put_if(chain, &mut fleets, neighbour, is_new_fleet);
                }
                continue;
            }
            // A port may be both a shore and a link, and a border may be one-way.
            for &neighbour in
                map.fleet_borders().from[sea].iter().chain(&map.fleet_borders().into[sea])
            {
                let has_fleet = seas.contains(neighbour)
                    && unit_bytes[neighbour.index()] & UnitByte::FLEET != 0;
                let is_shore = map.terrain(neighbour) != Terrain::Sea;
                let is_new_shore = is_shore && visited_shores.insert(neighbour);
                put_if(places, &mut shores, neighbour, is_new_shore);
                put_if(chain, &mut fleets, neighbour, has_fleet && visited_seas.insert(neighbour));
            }
        }

        let mut armies = shores;
        for index in first_shore..shores {
            let shore = places[index];
            put_if(places, &mut armies, shore, unit_bytes[shore.index()] == UnitByte::PRESENT);
        }
        for index in shores..armies {
            self.add_landings(map, self.places[index], first_shore..shores);
        }
        self.all.push(Waterway {
            fleets: first_fleet..fleets,
            shores: first_shore..shores,
            armies: shores..armies,
        });
    }

    #[inline(never)]
    fn add_landings(&mut self, map: &Map, from: Province, shores: Range<usize>) {
        let army = Unit::new(UnitKind::Army, from);
        let shores = &self.places[shores];
        let steps = map.reach_from(army);
        let convoyed_moves = &mut self.convoyed_moves;
        let known = self.landings.len(from);
        let is_simple = known == 0 && map.seas().is_plain();
        let (landings, len) = self.landings.open(from);
        let mut count = known;
        let mut most = self.most_convoyed_moves;
        for &shore in shores {
            // An army on two waterways may reach a shore by both.
            let is_new = (shore != from)
                & (is_simple
                    || (!landings[..known].contains(&shore)
                        && map.seas().link(from, shore, &self.fleets)));
            put_if(landings, &mut count, shore, is_new);
            let needs_convoy = !steps[shore.index()].any();
            let landing = PossibleMove { unit: army, to: shore.into() };
            convoyed_moves.push_if(shore, landing, is_new & needs_convoy);
            most = most.max(convoyed_moves.len(shore));
        }
        *len = count as u32;
        self.most_convoyed_moves = most;
    }

    /// The waterway of a unit, which is empty unless that is a fleet at sea.
    #[inline]
    pub fn of(&self, unit: Unit) -> &Waterway {
        &self.all[usize::from(self.numbers[unit.province()])]
    }

    /// Whether a unit is free to support a convoyed move, rather than having to carry it.
    #[inline]
    pub fn allows(&self, board: Board, unit: Unit, supported: PossibleMove) -> bool {
        let from = supported.unit.province();
        self.numbers[unit.province()] == 0
            || board.can_be_spared(unit, from, supported.to.province(), &self.fleets)
    }

    #[inline]
    pub fn convoy(&self, board: Board, unit: Unit, from: Province, to: Province) -> Option<Order> {
        board.can_convoy(unit, from, to, &self.fleets).then_some(Order::Convoy { unit, from, to })
    }
}
