//! Every order that could be legal on a map, numbered within the province of its unit.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, ensure};
use boardjudge_diplomacy::{Map, Order, Province, Terrain, Unit, UnitKind, Variant};
use rustc_hash::FxHashMap;

use crate::batch::same_rules::is_same_variant;

const MAX_ORDERS: usize = 4 << 20;
/// How many variants' vocabularies are kept, unless together they have over [`MAX_ORDERS`].
const MAX_KEPT: usize = 32;

/// The vocabularies that were made last, with the newest at the end.
static KEPT: Mutex<Vec<(Variant, Arc<Vocabulary>)>> = Mutex::new(Vec::new());

pub struct Vocabulary {
    /// By slot: its province. They are sorted by code.
    pub provinces: Vec<Province>,
    /// By province: its slot.
    slots: Vec<usize>,
    /// By slot. Action 0 gives no order, so these are numbered from 1.
    pub orders: Vec<Vec<Order>>,
    /// By slot: where its actions begin in a mask.
    pub starts: Vec<usize>,
    /// How many actions all the slots have together.
    pub len: usize,
    /// By [key](Order::key): each order's slot and action.
    actions: FxHashMap<u64, (u16, i32)>,
}

impl Vocabulary {
    /// Making one takes far longer than judging, so it is kept for the next caller.
    pub fn of(variant: &Variant) -> Result<Arc<Vocabulary>> {
        let kept = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, found)) = kept().iter().find(|(other, _)| is_same_variant(variant, other)) {
            return Ok(found.clone());
        }
        let made = Arc::new(Vocabulary::make(variant)?);
        let mut kept = kept();
        kept.push((variant.clone(), made.clone()));
        while kept.len() > MAX_KEPT || kept.iter().map(|(_, it)| it.len).sum::<usize>() > MAX_ORDERS
        {
            kept.remove(0);
        }
        Ok(made)
    }

    #[inline]
    pub fn slot(&self, province: Province) -> usize {
        self.slots[province.index()]
    }

    /// An order's slot and action, if it has one.
    #[inline]
    pub fn action(&self, order: Order) -> Option<(usize, i32)> {
        self.actions.get(&order.key()).map(|&(slot, action)| (slot.into(), action))
    }

    /// Puts the action of each order into its slot. An order that has no action, as a waiver has
    /// none, leaves the default there.
    pub fn write_actions(&self, orders: impl IntoIterator<Item = Order>, actions: &mut [i32]) {
        for order in orders {
            if let Some((slot, action)) = self.action(order) {
                actions[slot] = action;
            }
        }
    }

    fn make(variant: &Variant) -> Result<Vocabulary> {
        let map = variant.map();
        let mut provinces: Vec<_> = map.provinces().collect();
        provinces.sort_by_key(|&province| map.code(province));
        let shores: Vec<_> = map.provinces().map(|province| shores(map, province)).collect();
        let mut orders = Vec::new();
        let mut starts = Vec::new();
        let mut actions = FxHashMap::default();
        let mut count = 0;
        for (&province, slot) in provinces.iter().zip(0..) {
            let mut own = Vec::new();
            for unit in map.possible_units(province) {
                add_orders(variant, &shores, unit, &mut own);
                if variant.has_transforms() {
                    let others = map.possible_units(province).filter(|it| it.kind() != unit.kind());
                    own.extend(others.map(|into| Order::Transform { unit, into }));
                }
            }
            // Sorted by text, so that the action numbers do not depend on ids.
            own.sort_by_cached_key(|&order| map.write_order(order));
            own.dedup();
            starts.push(count);
            count += own.len() + 1;
            ensure!(
                count <= MAX_ORDERS,
                "this map has over {MAX_ORDERS} orders, which is too many for a batch"
            );
            actions
                .extend(own.iter().zip(1..).map(|(&order, action)| (order.key(), (slot, action))));
            orders.push(own);
        }
        let mut slots = vec![0; provinces.len()];
        for (slot, province) in provinces.iter().enumerate() {
            slots[province.index()] = slot;
        }
        Ok(Vocabulary { provinces, slots, orders, starts, len: count, actions })
    }
}

fn is_water(map: &Map, province: Province) -> bool {
    matches!(map.terrain(province), Terrain::Sea | Terrain::Port)
}

/// The coastal provinces that are connected to a province by water. One-way borders count both ways.
fn shores(map: &Map, province: Province) -> Vec<Province> {
    let borders =
        |one, other| map.neighbours(one).contains(&other) || map.neighbours(other).contains(&one);
    let mut reached = vec![province];
    let mut next = 0;
    while let Some(&at) = reached.get(next) {
        next += 1;
        if at != province && !is_water(map, at) {
            continue;
        }
        for to in map.provinces() {
            if borders(at, to) && (is_water(map, at) || is_water(map, to)) && !reached.contains(&to)
            {
                reached.push(to);
            }
        }
    }
    reached.retain(|&shore| matches!(map.terrain(shore), Terrain::Coastal | Terrain::Port));
    reached
}

/// Adds every order that this unit could have. Extra ones do no harm, as masks come from the judge.
fn add_orders(variant: &Variant, shores: &[Vec<Province>], unit: Unit, orders: &mut Vec<Order>) {
    let map = variant.map();
    let here = unit.province();
    orders.extend([Order::Hold { unit }, Order::Disband { unit }]);
    if variant.is_possible_build_site(here) {
        orders.push(Order::Build { unit });
    }
    for &to in map.destinations(unit) {
        orders.extend([Order::Move { unit, to, via_convoy: false }, Order::Retreat { unit, to }]);
        let target = to.province();
        for supported in map.possible_units(target) {
            orders.push(Order::SupportHold { unit, supported });
        }
        for from in map.provinces().filter(|&from| from != here && from != target) {
            for supported in map.possible_units(from) {
                let support = |to| Order::SupportMove { unit, supported, to };
                for &to in map.destinations(supported).iter().filter(|to| to.province() == target) {
                    orders.extend([support(to), support(target.into())]);
                }
                if supported.kind() == UnitKind::Army && shores[from.index()].contains(&target) {
                    orders.push(support(target.into()));
                }
            }
        }
    }
    let shores = shores[here.index()].iter().copied().filter(|&shore| shore != here);
    for to in shores.clone() {
        if unit.kind() == UnitKind::Army {
            orders.push(Order::Move { unit, to: to.into(), via_convoy: true });
        } else if is_water(map, here) {
            let origins = shores.clone().filter(|&from| from != to);
            orders.extend(origins.map(|from| Order::Convoy { unit, from, to }));
        }
    }
}
