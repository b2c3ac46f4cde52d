//! What every unit could do in a movement phase, gathered in one pass over the position.

use std::ops::Range;

use crate::board::{ByProvince, Lists, Marks, SeaSet};
use crate::rules::Board;
use crate::{Location, Map, Province, Terrain, Unit, UnitKind};

/// A way for a unit to be in a province at the end of the phase, which others might support.
#[derive(Clone, Copy, Debug)]
#[repr(align(8))]
pub(super) struct Claim {
    pub unit: Unit,
    pub to: Location,
    pub kind: ClaimKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ClaimKind {
    Stay,
    Step,
    /// A fleet's step to a named coast again, as a support may word it: without the coast.
    StepToEitherCoast,
    /// An army's move to a province that it cannot walk to.
    Voyage,
}

/// Fleets in seas that touch, and the land along them. The ranges are in [`Survey::places`].
#[derive(Clone, Debug, Default)]
struct Waterway {
    shores: Range<usize>,
    armies: Range<usize>,
}

#[derive(Debug)]
pub(super) struct Survey {
    pub fleets: SeaSet,
    pub claims: Lists<Claim>,
    /// Where the army in each province can be convoyed.
    pub landings: Lists<Province>,
    /// The waterway of the fleet in each sea.
    waterways: ByProvince<Waterway>,
    places: Vec<Province>,
    chain: Vec<Province>,
    charted: Marks,
    seen: Marks,
}

impl Survey {
    /// Every list gets room for the most that it can hold on this map.
    pub fn new(map: &Map) -> Survey {
        let coastal = |province| map.terrain(province) == Terrain::Coastal;
        let shores = map.provinces().filter(|&province| coastal(province)).count();
        let voyages = |province| if coastal(province) { shores } else { 0 };
        let steps = |province| map.neighbours(province).len() * (1 + map.coasts(province).len());
        let anywhere = Province::new(0);
        let any_claim = Claim {
            unit: Unit::new(UnitKind::Army, anywhere),
            to: anywhere.into(),
            kind: ClaimKind::Stay,
        };
        Survey {
            fleets: SeaSet::default(),
            claims: Lists::new(
                map.provinces().map(|province| 1 + steps(province) + voyages(province)),
                any_claim,
            ),
            landings: Lists::new(map.provinces().map(voyages), anywhere),
            waterways: ByProvince::filled(map.len(), Waterway::default()),
            places: Vec::with_capacity(
                2 * map.seas().iter().map(|sea| map.neighbours(sea).len()).sum::<usize>(),
            ),
            chain: Vec::with_capacity(map.seas().iter().len()),
            charted: Marks::new(),
            seen: Marks::new(),
        }
    }

    pub fn take(&mut self, board: Board, units: &[Unit]) {
        self.claims.clear();
        self.landings.clear();
        self.fleets = board.fleets();
        self.places.clear();
        self.charted.clear();

        for &unit in units {
            self.claims.push(
                unit.province(),
                Claim { unit, to: unit.province().into(), kind: ClaimKind::Stay },
            );

            for &to in board.map.destinations(unit) {
                self.claims.push(to.province(), Claim { unit, to, kind: ClaimKind::Step });
            }
            for &province in board.map.split_coasts_in_reach(unit) {
                self.claims.push(
                    province,
                    Claim { unit, to: province.into(), kind: ClaimKind::StepToEitherCoast },
                );
            }
        }
        for sea in units
            .iter()
            .map(|unit| unit.province())
            .take_while(|&sea| board.map.seas().contains(sea))
        {
            if self.charted.insert(sea) {
                self.chart_waterway(board, sea);
            }
        }
    }

    fn chart_waterway(&mut self, board: Board, first: Province) {
        let Board { map, position, .. } = board;
        let first_shore = self.places.len();
        self.seen.clear();
        self.chain.clear();
        self.chain.push(first);
        let mut next = 0;
        while let Some(&sea) = self.chain.get(next) {
            next += 1;
            for &neighbour in map.neighbours(sea) {
                if !map.seas().contains(neighbour) {
                    if self.seen.insert(neighbour) {
                        self.places.push(neighbour);
                    }
                } else if position.is_occupied(neighbour) && self.charted.insert(neighbour) {
                    self.chain.push(neighbour);
                }
            }
        }

        let shores = first_shore..self.places.len();
        for index in shores.clone() {
            if let Some((_, army)) =
                position.occupant(self.places[index]).filter(|(_, unit)| !unit.is_fleet())
            {
                self.places.push(army.province());
                self.add_landings(map, army, shores.clone());
            }
        }
        let waterway = Waterway { armies: shores.end..self.places.len(), shores };
        self.chain.iter().for_each(|&sea| self.waterways[sea] = waterway.clone());
    }

    fn add_landings(&mut self, map: &Map, army: Unit, shores: Range<usize>) {
        // An army on two waterways may reach a shore by both.

        self.seen.clear();
        for &known in self.landings[army.province()].iter().chain([&army.province()]) {
            self.seen.insert(known);
        }
        for &shore in &self.places[shores] {
            if self.seen.insert(shore) {
                self.landings.push(army.province(), shore);
                if !map.reach(army, shore).any() {
                    self.claims.push(
                        shore,
                        Claim { unit: army, to: shore.into(), kind: ClaimKind::Voyage },
                    );
                }
            }
        }
    }

    /// How many pairs of an army and a shore a fleet's waterway has.
    #[inline]
    pub fn convoy_count(&self, unit: Unit) -> usize {
        let Waterway { shores, armies } = &self.waterways[unit.province()];
        (shores.end - shores.start) * (armies.end - armies.start)
    }

    /// The armies and the shores along a fleet's waterway; none unless it is at sea.
    #[inline]
    pub fn waterway(&self, unit: Unit) -> (&[Province], &[Province]) {
        let waterway = &self.waterways[unit.province()];
        (&self.places[waterway.armies.clone()], &self.places[waterway.shores.clone()])
    }
}
