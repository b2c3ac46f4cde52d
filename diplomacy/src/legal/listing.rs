//! Every legal order of a unit in a movement phase.
//!
//! For each province there is a list of the possible moves into it. A unit in reach of the province
//! can make its own move in that list and support any other, so its orders are copied from the lists.

use std::cell::Cell;

use super::needed_fleets::NeededFleets;
use super::waterways::{PossibleMove, Waterways, convoyed_move};
use crate::board::{ProvinceLists, ProvinceSet, STRIDE, Slots, UnitByte, put_if, set_bits};
use crate::rules::Board;
use crate::{Location, Map, Order, Province, Unit, UnitKind};

/// A unit's possible moves, whatever else is on the board.
#[derive(Clone, Default)]
struct Template {
    /// How many provinces are in its reach.
    reach: usize,
    /// A move to each of those provinces, padded to whole strides.
    steps: Vec<[PossibleMove; STRIDE]>,
    /// The named coasts that it can move to.
    coasts: Vec<Location>,
}

impl Template {
    fn new(map: &Map, unit: Unit) -> Template {
        let reach = map.provinces_in_reach(unit);
        let stride = |provinces: &[Province]| {
            let to = |index: usize| provinces[index % provinces.len()].into();
            std::array::from_fn(|index| PossibleMove { unit, to: to(index) })
        };
        Template {
            reach: reach.len(),
            steps: reach.chunks(STRIDE).map(stride).collect(),
            coasts: map.destinations(unit).iter().copied().filter(|to| to.is_coast()).collect(),
        }
    }
}

pub(super) struct Listing {
    /// By [`Unit::index`].
    templates: Vec<Template>,
    /// The armies whose convoyed moves have been added to `moves_into`.
    landed: ProvinceSet,
    /// By province: the possible moves into it. Those that need a convoy come last.
    moves_into: ProvinceLists<PossibleMove>,
    /// The steps of all units, end to end: one long loop is predicted better than many short ones.
    steps: Vec<PossibleMove>,
    first_step: Slots<u32>,
    /// For each step, its index in its destination's list in `moves_into`.
    ranks: Vec<u32>,
    needed_fleets: NeededFleets,
    /// Room for one unit's moves and supports.
    scratch: Cell<Box<[Order]>>,
}

impl std::fmt::Debug for Listing {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Listing").finish_non_exhaustive()
    }
}

impl Listing {
    /// Every list gets room for the most that it can hold on this map.
    pub fn new(map: &Map) -> Listing {
        let shores = map.provinces().filter(|&province| map.is_shore(province)).count();
        let mut capacities = Vec::new();
        let mut all_steps = 2 * STRIDE;
        for province in map.provinces() {
            let borders = map.neighbours(province).len().max(map.approaches(province).len());
            let steps = borders * (1 + map.coasts(province).len());
            capacities.push(1 + steps + if map.is_shore(province) { shores } else { 0 });
            all_steps += steps;
        }
        let mut templates = vec![Template::default(); Unit::index_limit(map.len())];
        let mut most = 0;
        for province in map.provinces() {
            for unit in map.possible_units(province) {
                templates[unit.index()] = Template::new(map, unit);
                let reach = map.provinces_in_reach(unit);
                most = most.max(reach.iter().map(|to| capacities[to.index()]).sum());
            }
        }
        let anywhere = Province::new(0);
        let any_move =
            PossibleMove { unit: Unit::new(UnitKind::Army, anywhere), to: anywhere.into() };
        Listing {
            templates,
            moves_into: ProvinceLists::new(&capacities, any_move),
            landed: ProvinceSet::new(),
            steps: vec![any_move; all_steps],
            first_step: Slots::new(),
            ranks: vec![0; all_steps],
            needed_fleets: NeededFleets::new(map),
            scratch: Cell::new(vec![Order::Waive; most + 2 * STRIDE].into()),
        }
    }

    /// Finds the possible moves into each province, given the provinces of each power's units.
    pub fn update(&mut self, board: Board, waterways: &Waterways, units: &[Vec<Province>]) {
        let moves_into = &mut self.moves_into;
        moves_into.clear();
        self.landed.clear();
        let mut count = 0;
        for provinces in units {
            for &province in provinces {
                let unit = board.position.unit_in(province);
                let template = &self.templates[unit.index()];
                for (index, stride) in template.steps.iter().enumerate() {
                    self.steps[count + index * STRIDE..][..STRIDE].copy_from_slice(stride);
                }
                for &to in &template.coasts {
                    moves_into.push(to.province(), PossibleMove { unit, to });
                }
                self.first_step[province] = count as u32;
                count += template.reach;
            }
        }
        for (&step, rank) in self.steps[..count].iter().zip(&mut self.ranks) {
            *rank = moves_into.len(step.to.province()) as u32;
            moves_into.push(step.to.province(), step);
        }
        for waterway in &waterways.all {
            for &army in &waterways.places[waterway.armies.clone()] {
                // An army's landings cover all its waterways, so they are added only once.
                if !self.landed.insert(army) {
                    continue;
                }
                let unit = Unit::new(UnitKind::Army, army);
                let steps = board.map.reach_from(unit);
                for &shore in &waterways.landings[army] {
                    let landing = PossibleMove { unit, to: shore.into() };
                    moves_into.push_if(shore, landing, !steps[shore.index()].any());
                }
            }
        }
        self.needed_fleets.trace(board, waterways);
    }

    #[inline]
    pub fn list(&self, board: Board, waterways: &Waterways, unit: Unit, orders: &mut Vec<Order>) {
        let mut scratch = self.scratch.take();
        let waterway = waterways.of(unit);
        let is_plain = waterway.armies.is_empty() & self.templates[unit.index()].coasts.is_empty();
        let len = if is_plain {
            self.copy_moves(board, unit, &mut scratch)
        } else {
            self.filter_moves(board, waterways, unit, &mut scratch)
        };
        orders.extend_from_slice(&scratch[..len]);
        self.scratch.set(scratch);
        orders
            .extend(waterways.landings[unit.province()].iter().map(|&to| convoyed_move(unit, to)));
        if !waterway.armies.is_empty() {
            self.list_convoys(board, waterways, unit, orders);
        }
    }

    /// Writes a unit's hold, moves by land or sea, and supports, and returns how many they are.
    #[inline(never)]
    fn copy_moves(&self, board: Board, unit: Unit, out: &mut [Order]) -> usize {
        let unit_bytes = board.position.unit_bytes().0;
        let ranks = &self.ranks[self.first_step[unit.province()] as usize..];
        let mut len = 0;
        put_if(out, &mut len, Order::Hold { unit }, true);
        for (&to, &rank) in board.map.provinces_in_reach(unit).iter().zip(ranks) {
            let occupant = UnitByte(unit_bytes[to.index()]);
            let count = self.moves_into.len(to);
            let support = Order::SupportHold { unit, supported: occupant.in_province(to) };
            put_if(out, &mut len, support, occupant.0 != 0);
            self.moves_into
                .copy(to, count, &mut out[len..], |possible| possible.supported_by(unit));
            out[len + rank as usize] = Order::Move { unit, to: to.into(), via_convoy: false };
            len += count;
        }
        len
    }

    /// Like `copy_moves`, for a fleet that can move to a named coast, or that a convoy
    /// might need.
    #[inline(never)]
    fn filter_moves(
        &self,
        board: Board,
        waterways: &Waterways,
        unit: Unit,
        out: &mut [Order],
    ) -> usize {
        let Board { map, position, .. } = board;
        let ranks = &self.ranks[self.first_step[unit.province()] as usize..];
        let step = |to| Order::Move { unit, to, via_convoy: false };
        let mut len = 0;
        put_if(out, &mut len, Order::Hold { unit }, true);
        for (&to, &rank) in map.provinces_in_reach(unit).iter().zip(ranks) {
            let count = self.moves_into.len(to) - waterways.convoyed_moves.len(to);
            let support = Order::SupportHold { unit, supported: position.unit_in(to) };
            put_if(out, &mut len, support, position.is_occupied(to));
            if map.reach(unit, to).includes(to.into()) {
                self.moves_into
                    .copy(to, count, &mut out[len..], |possible| possible.supported_by(unit));
                out[len + rank as usize] = step(to.into());
                len += count;
            } else {
                // The fleet's own move without a coast is listed only for others to support.
                for &possible in &self.moves_into[to][..count] {
                    let is_own = possible.unit == unit;
                    let order =
                        if is_own { step(possible.to) } else { possible.supported_by(unit) };
                    put_if(out, &mut len, order, !is_own | possible.to.is_coast());
                }
            }
            for &possible in &waterways.convoyed_moves[to] {
                let is_legal = waterways.allows(board, unit, possible);
                put_if(out, &mut len, possible.supported_by(unit), is_legal);
            }
        }
        len
    }

    #[inline(never)]
    fn list_convoys(
        &self,
        board: Board,
        waterways: &Waterways,
        unit: Unit,
        orders: &mut Vec<Order>,
    ) {
        let waterway = waterways.of(unit);
        let armies = &waterways.places[waterway.armies.clone()];
        let shores = &waterways.places[waterway.shores.clone()];
        let Some((needs, words)) = self.needed_fleets.of(unit, waterway) else {
            // Unless a route must need it, a fleet serves any two shores of a plain waterway.
            let serves_all = !board.rulebook.strict_routes && board.map.seas().is_plain();
            for &from in armies {
                for &to in shores {
                    let is_legal = if serves_all {
                        to != from
                    } else {
                        board.can_convoy(unit, from, to, &waterways.fleets)
                    };
                    if is_legal {
                        orders.push(Order::Convoy { unit, from, to });
                    }
                }
            }
            return;
        };
        let mut add = |from, needed, shores: &[Province]| {
            for shore in set_bits(needed) {
                orders.push(Order::Convoy { unit, from, to: shores[shore] });
            }
        };
        // Nearly every waterway's sets are single words, and these need no inner loop.
        if words == 1 {
            for (&from, &needed) in armies.iter().zip(needs) {
                add(from, needed, shores);
            }
            return;
        }
        for (&from, set) in armies.iter().zip(needs.chunks(words)) {
            for (&needed, shores) in set.iter().zip(shores.chunks(64)) {
                add(from, needed, shores);
            }
        }
    }
}
