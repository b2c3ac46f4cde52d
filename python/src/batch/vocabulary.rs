//! Every order that a map has room for, numbered within the province of its unit.

use anyhow::{Result, ensure};
use boardjudge_diplomacy::{Location, Map, Order, Province, Terrain, Unit, UnitKind};
use rustc_hash::FxHashMap;

const MOST_ORDERS: usize = 4 << 20;

pub(super) struct Vocabulary {
    /// By their codes.
    pub provinces: Vec<Province>,
    /// By slot. The action 0 is no order, so these are numbered from 1.
    pub orders: Vec<Vec<Order>>,
    /// By slot: where its actions begin in a mask.
    pub starts: Vec<usize>,
    /// Each order's slot and action.
    pub actions: FxHashMap<Order, (u16, i32)>,
}

impl Vocabulary {
    pub fn of(map: &Map) -> Result<Vocabulary> {
        let mut provinces = Vec::from_iter(map.provinces());
        provinces.sort_by_key(|&province| map.code(province));
        let shores = Vec::from_iter(map.provinces().map(|province| shores(map, province)));
        let (mut orders, mut starts, mut count) = (Vec::new(), Vec::new(), 0);
        for &province in &provinces {
            let mut own = Vec::from_iter(
                map.possible_units(province).flat_map(|unit| conceivable(map, &shores, unit)),
            );
            // By their words, so that the numbers do not hang on ids.
            own.sort_by_cached_key(|&order| map.write_order(order));
            own.dedup();
            starts.push(count);
            count += own.len() + 1;
            ensure!(
                count <= MOST_ORDERS,
                "this map has over {MOST_ORDERS} orders, which is too many for a batch"
            );
            orders.push(own);
        }
        let numbered = orders.iter().zip(0..).flat_map(|(own, slot)| {
            own.iter().zip(1..).map(move |(&order, action)| (order, (slot, action)))
        });
        Ok(Vocabulary { actions: numbered.collect(), provinces, orders, starts })
    }
}

fn is_water(map: &Map, province: Province) -> bool {
    matches!(map.terrain(province), Terrain::Sea | Terrain::Port)
}

/// The land on the waters that a province lies on or beside, whichever way their borders run.
fn shores(map: &Map, province: Province) -> Vec<Province> {
    let borders =
        |one, other| map.neighbours(one).contains(&other) || map.neighbours(other).contains(&one);
    let (mut reached, mut next) = (vec![province], 0);
    while let Some(&at) = reached.get(next) {
        if next == 0 || is_water(map, at) {
            let onward = map
                .provinces()
                .filter(|&to| borders(at, to) && (is_water(map, at) || is_water(map, to)));
            reached.extend(Vec::from_iter(onward.filter(|to| !reached.contains(to))));
        }
        next += 1;
    }
    reached.retain(|&it| matches!(map.terrain(it), Terrain::Coastal | Terrain::Port));
    reached
}

/// More than could ever be legal does no harm, since masks come from the judge.
fn conceivable(map: &Map, shores: &[Vec<Province>], unit: Unit) -> Vec<Order> {
    let here = unit.province();
    let mut orders = vec![Order::Hold { unit }, Order::Disband { unit }];
    orders.extend(map.is_centre(here).then_some(Order::Build { unit }));
    for &to in map.destinations(unit) {
        orders.extend([Order::Move { unit, to, via_convoy: false }, Order::Retreat { unit, to }]);
        let target = to.province();
        orders.extend(
            map.possible_units(target).map(|supported| Order::SupportHold { unit, supported }),
        );
        for supported in map
            .provinces()
            .filter(|&it| it != here && it != target)
            .flat_map(|it| map.possible_units(it))
        {
            let steps =
                map.destinations(supported).iter().copied().filter(|to| to.province() == target);
            let by_sea = supported.kind() == UnitKind::Army
                && shores[supported.province().index()].contains(&target);
            let ends = steps
                .flat_map(|to| [to, Location::from(target)])
                .chain(by_sea.then_some(target.into()));
            orders.extend(ends.map(|to| Order::SupportMove { unit, supported, to }));
        }
    }
    let shore = shores[here.index()].iter().copied().filter(|&it| it != here);
    match unit.kind() {
        UnitKind::Army => {
            orders.extend(shore.map(|to| Order::Move { unit, to: to.into(), via_convoy: true }))
        }
        UnitKind::Fleet if is_water(map, here) => {
            let voyages = shore.clone().flat_map(|from| {
                shore.clone().filter(move |&to| to != from).map(move |to| (from, to))
            });
            orders.extend(voyages.map(|(from, to)| Order::Convoy { unit, from, to }));
        }
        UnitKind::Fleet => {}
    }
    orders
}
