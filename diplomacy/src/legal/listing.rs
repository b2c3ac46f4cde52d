//! Every legal order of a unit in a movement phase.
//!
//! Each move that a unit could make is a *claim* on its destination. A unit's own claim on a province
//! in its reach is a move, and any other it can support. So its list is copied together from those
//! provinces' lists.

use std::cell::Cell;

use super::routes::Routes;
use super::waterways::{Claim, Waterways};
use crate::board::{Lists, Marks, Post, STRIDE, Slots, put_if, set_bits};
use crate::rules::Board;
use crate::{Location, Map, Order, Province, Terrain, Unit, UnitKind};

/// A unit's claim on each province in its reach, filled up to whole strides, and its further ones
/// on named coasts.
#[derive(Clone, Debug, Default)]
struct Template {
    reach: usize,
    steps: Vec<[Claim; STRIDE]>,
    coasts: Vec<Location>,
}

pub(super) struct Listing {
    /// By [`Unit::index`].
    templates: Vec<Template>,
    landed: Marks,
    /// The voyages come last.
    claims: Lists<Claim>,
    /// The steps of all units, end to end: one long loop is predicted better than many short ones.
    steps: Vec<Claim>,
    first_step: Slots<u32>,
    /// For each step, its place among the claims on its province.
    ranks: Vec<u32>,
    routes: Routes,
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
        let is_shore = |province| matches!(map.terrain(province), Terrain::Coastal | Terrain::Port);
        let shores: Vec<_> = map.provinces().filter(|&province| is_shore(province)).collect();
        let steps = |province| {
            map.neighbours(province).len().max(map.approaches(province).len())
                * (1 + map.coasts(province).len())
        };
        let room =
            |province| 1 + steps(province) + if is_shore(province) { shores.len() } else { 0 };
        let all_steps = map.provinces().map(steps).sum::<usize>() + 2 * STRIDE;
        let (mut templates, mut most) =
            (vec![Template::default(); Unit::index_limit(map.len())], 0);
        for unit in map.provinces().flat_map(|province| map.possible_units(province)) {
            let stride = |provinces: &[Province]| {
                std::array::from_fn(|index| Claim(unit, provinces[index % provinces.len()].into()))
            };
            let (reach, coasts) = (
                map.provinces_in_reach(unit),
                map.destinations(unit).iter().copied().filter(|to| to.is_coast()),
            );
            templates[unit.index()] = Template {
                reach: reach.len(),
                steps: reach.chunks(STRIDE).map(stride).collect(),
                coasts: coasts.collect(),
            };
            most = reach.iter().copied().map(room).sum::<usize>().max(most);
        }
        let any_claim = Claim(Unit::new(UnitKind::Army, Province::new(0)), Province::new(0).into());
        Listing {
            templates,
            claims: Lists::new(map.provinces().map(room), any_claim),
            landed: Marks::new(),
            steps: vec![any_claim; all_steps],
            first_step: Slots::new(),
            ranks: vec![0; all_steps],
            routes: Routes::new(map),
            scratch: Cell::new(vec![Order::Waive; most + 2 * STRIDE].into()),
        }
    }

    pub fn survey(
        &mut self,
        board: Board,
        waterways: &Waterways,
        provinces: impl Iterator<Item = Province>,
    ) {
        let (claims, mut count) = (&mut self.claims, 0);
        claims.clear();
        self.landed.clear();
        provinces.for_each(|province| {
            let unit = board.position.unit_in(province);
            let template = &self.templates[unit.index()];
            for (index, stride) in template.steps.iter().enumerate() {
                self.steps[count + index * STRIDE..][..STRIDE].copy_from_slice(stride);
            }
            template
                .coasts
                .iter()
                .for_each(|&coast| claims.push(coast.province(), Claim(unit, coast)));
            self.first_step[province] = count as u32;
            count += template.reach;
        });
        for (&step, rank) in self.steps[..count].iter().zip(&mut self.ranks) {
            *rank = claims.len(step.1.province()) as u32;
            claims.push(step.1.province(), step);
        }
        for &army in
            waterways.all.iter().flat_map(|waterway| &waterways.places[waterway.armies.clone()])
        {
            let (unit, steps) = (
                Unit::new(UnitKind::Army, army),
                board.map.reach_from(Unit::new(UnitKind::Army, army)),
            );
            // An army on two waterways has all its landings at the first.
            let landings = if self.landed.insert(army) { &waterways.landings[army] } else { &[] };
            landings.iter().for_each(|&shore| {
                claims.push_if(shore, Claim(unit, shore.into()), !steps[shore.index()].any())
            });
        }
        self.routes.trace(board, waterways);
    }

    #[inline]
    pub fn list(&self, board: Board, waterways: &Waterways, unit: Unit, orders: &mut Vec<Order>) {
        let (mut scratch, waterway) = (self.scratch.take(), waterways.of(unit));
        let is_plain = waterway.armies.is_empty() & self.templates[unit.index()].coasts.is_empty();
        let len = if is_plain {
            self.copy_claims(board, unit, &mut scratch)
        } else {
            self.sift_claims(board, waterways, unit, &mut scratch)
        };
        orders.extend_from_slice(&scratch[..len]);
        self.scratch.set(scratch);
        orders.extend(waterways.landings[unit.province()].iter().map(|&to| voyage(unit, to)));
        if !waterway.armies.is_empty() {
            self.list_convoys(board, waterways, unit, orders);
        }
    }

    /// Writes a unit's hold, steps and supports, and says how many they are.
    #[inline(never)]
    fn copy_claims(
        &self,
        Board { map, position, .. }: Board,
        unit: Unit,
        out: &mut [Order],
    ) -> usize {
        let (posts, mut len) = (position.posts().0, 0);
        put_if(out, &mut len, Order::Hold { unit }, true);
        for (&to, &rank) in map
            .provinces_in_reach(unit)
            .iter()
            .zip(&self.ranks[self.first_step[unit.province()] as usize..])
        {
            let (post, count) = (Post(posts[to.index()]), self.claims.len(to));
            put_if(
                out,
                &mut len,
                Order::SupportHold { unit, supported: post.in_province(to) },
                post.0 != 0,
            );
            self.claims.copy(to, count, &mut out[len..], |claim| claim.supported_by(unit));
            out[len + rank as usize] = Order::Move { unit, to: to.into(), via_convoy: false };
            len += count;
        }
        len
    }

    /// The same for a fleet that has named coasts to move to, or might be needed for a voyage.
    #[inline(never)]
    fn sift_claims(
        &self,
        board: Board,
        waterways: &Waterways,
        unit: Unit,
        out: &mut [Order],
    ) -> usize {
        let (Board { map, position, .. }, mut len) = (board, 0);
        put_if(out, &mut len, Order::Hold { unit }, true);
        for (&to, &rank) in map
            .provinces_in_reach(unit)
            .iter()
            .zip(&self.ranks[self.first_step[unit.province()] as usize..])
        {
            let (count, step) = (self.claims.len(to) - waterways.voyages.len(to), |to| {
                Order::Move { unit, to, via_convoy: false }
            });
            put_if(
                out,
                &mut len,
                Order::SupportHold { unit, supported: position.unit_in(to) },
                position.is_occupied(to),
            );
            if map.reach(unit, to).includes(to.into()) {
                self.claims.copy(to, count, &mut out[len..], |claim| claim.supported_by(unit));
                (out[len + rank as usize], len) = (step(to.into()), len + count);
            } else {
                // Its claim without the coast is only for others to support.
                for &claim in &self.claims[to][..count] {
                    let is_own = claim.0 == unit;
                    put_if(
                        out,
                        &mut len,
                        if is_own { step(claim.1) } else { claim.supported_by(unit) },
                        !is_own | claim.1.is_coast(),
                    );
                }
            }
            waterways.voyages[to].iter().for_each(|&claim| {
                put_if(
                    out,
                    &mut len,
                    claim.supported_by(unit),
                    waterways.allows(board, unit, claim),
                )
            });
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
        let (armies, shores) = (
            &waterways.places[waterway.armies.clone()],
            &waterways.places[waterway.shores.clone()],
        );
        let Some((needs, words)) = self.routes.of(unit, waterway) else {
            // Unless a route must need it, a fleet serves any two shores of a plain waterway.
            let serves_all = !board.rulebook.strict_routes && board.map.seas().is_plain();
            for &from in armies {
                let convoy = |&to: &Province| match serves_all {
                    true => (to != from).then_some(Order::Convoy { unit, from, to }),
                    false => waterways.convoy(board, unit, from, to),
                };
                orders.extend(shores.iter().filter_map(convoy));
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

pub(super) fn voyage(unit: Unit, to: Province) -> Order {
    Order::Move { unit, to: to.into(), via_convoy: true }
}
