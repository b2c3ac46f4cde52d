//! Random boards that are thick with supports and convoys.

use boardjudge_diplomacy::{
    Order, OrderGenerator, Orders, Position, PositionBuilder, Power, Province, Rng, Terrain, Unit,
    UnitKind, Variant,
};

pub fn choose<T: Copy>(items: &[T], rng: &mut Rng) -> Option<T> {
    if items.is_empty() { None } else { Some(items[rng.below(items.len())]) }
}

/// Up to `size` units of four powers, packed round one sea.
pub fn crowd(variant: &Variant, size: usize, rng: &mut Rng) -> Position {
    let map = variant.map();
    let seas: Vec<_> =
        map.provinces().filter(|&province| map.terrain(province) == Terrain::Sea).collect();
    let distances = map.distances(choose(&seas, rng));
    let mut provinces: Vec<_> = map.provinces().collect();
    rng.shuffle(&mut provinces);
    provinces.sort_by_key(|province| distances[province.index()]);

    let mut board = PositionBuilder::new(variant, variant.start().phase());
    for &province in provinces.iter().take(size) {
        // Fleets are favoured, since only they can attack a convoy or support at sea.
        let units: Vec<_> = map.possible_units(province).collect();
        let unit = choose(&units, rng).max(choose(&units, rng)).unwrap();
        if rng.below(8) > 0 {
            board.unit(Power::new(rng.below(variant.players().len().min(4))), unit).unwrap();
        }
    }
    board.build().unwrap()
}

/// Legal orders that mostly match: convoyed landings, attacks on the convoys, and supports for
/// both sides from the very units that are landed on.
pub fn tangle(variant: &Variant, position: &Position, rng: &mut Rng) -> Orders {
    let mut generator = OrderGenerator::new(variant);
    let legal = generator.of(position);
    let mut idle: Vec<_> = position.units().map(|(_, unit)| legal.list(unit.province())).collect();
    idle.retain(|orders| !orders.is_empty());
    rng.shuffle(&mut idle);
    let mut given: Vec<Order> = Vec::new();

    let goes = |given: &[Order], from: Province, there: Province| {
        given.iter().any(|order| {
            let Order::Move { unit, to, .. } = order else { return false };
            unit.province() == from && to.province() == there
        })
    };
    let convoys_in = |given: &[Order], sea: Province| {
        given
            .iter()
            .any(|order| matches!(order, Order::Convoy { unit, .. } if unit.province() == sea))
    };
    let is_landed_on = |given: &[Order], unit: Unit| {
        given.iter().any(|order| {
            let Order::Move { to, via_convoy: true, .. } = order else { return false };
            to.province() == unit.province()
        })
    };
    let has_fleet = |province| {
        position.occupant(province).is_some_and(|(_, unit)| unit.kind() == UnitKind::Fleet)
    };
    let is_landing = |order, farthest| {
        let Order::Move { unit, to, via_convoy: true } = order else { return false };
        has_fleet(to.province())
            && variant.map().distance(unit.province(), to.province()) <= Some(farthest)
    };
    type Filter<'a> = &'a dyn Fn(&[Order], Order) -> bool;
    // Each pass gives an order that fits its filter to so many in eight of the units that are idle.
    let passes: [(usize, Filter); 8] = [
        (3, &|_, order| is_landing(order, 2)),
        (1, &|_, order| is_landing(order, 4)),
        (6, &|given, order| {
            let Order::Convoy { from, to, .. } = order else { return false };
            goes(given, from, to)
        }),
        (4, &|given, order| {
            let Order::Move { unit, to, .. } = order else { return false };
            convoys_in(given, to.province()) && !is_landed_on(given, unit)
        }),
        (7, &|given, order| {
            if let Order::SupportHold { supported, unit } = order {
                return convoys_in(given, supported.province()) && is_landed_on(given, unit);
            }
            let Order::SupportMove { supported, to, .. } = order else { return false };
            convoys_in(given, to.province()) && goes(given, supported.province(), to.province())
        }),
        (3, &|_, order| matches!(order, Order::Transform { .. })),
        (5, &|_, order| {
            let Order::Move { to, via_convoy: false, .. } = order else { return false };
            position.occupant(to.province()).is_some()
        }),
        (7, &|given, order| {
            if let Order::SupportMove { supported, to, .. } = order {
                goes(given, supported.province(), to.province())
            } else {
                matches!(order, Order::SupportHold { .. })
            }
        }),
    ];
    for (share, fits) in passes {
        idle.retain(|orders| {
            let fitting: Vec<_> =
                orders.iter().copied().filter(|&order| fits(&given, order)).collect();
            if let Some(order) = choose(&fitting, rng)
                && rng.below(8) < share
            {
                given.push(order);
                return false;
            }
            true
        });
    }
    rng.shuffle(&mut given);
    given
        .into_iter()
        .map(|order| (position.occupant(order.unit().unwrap().province()).unwrap().0, order))
        .collect()
}

/// A square of seas with a ring of coasts round it, as a variant file. `holes` are left out.
pub fn archipelago(side: usize, holes: &[usize]) -> String {
    let width = side + 2;
    let is_sea =
        |cell: usize| (1..=side).contains(&(cell / width)) && (1..=side).contains(&(cell % width));
    let cells: Vec<_> = (0..width * width).filter(|cell| !holes.contains(cell)).collect();
    let province = |&cell: &usize| {
        let terrain = if is_sea(cell) { "Sea" } else { "Coastal" };
        format!(
            "(code: \"P{cell}\", name: \"Place {cell}\", terrain: {terrain}, centre: {}),\n",
            cell == 0
        )
    };
    let provinces: String = cells.iter().map(province).collect();
    let mut by_land = String::new();
    let mut by_sea = String::new();
    for &a in &cells {
        for b in [a + width, a + 1] {
            let wraps = b == a + 1 && b % width == 0;
            if cells.contains(&b) && !wraps {
                let borders = if is_sea(a) || is_sea(b) { &mut by_sea } else { &mut by_land };
                *borders += &format!(r#""P{a}": ["P{b}"],"#);
            }
        }
    }
    format!(
        r#"(format: 1, name: "Archipelago", first_phase: "S1M", victory: (centres: 2),
            powers: [(name: "Red"), (name: "Blue"), (name: "Gold")],
            provinces: [{provinces}], borders: (both: {{{by_land}}}, fleet: {{{by_sea}}}))"#
    )
}

/// A fleet in every sea and an army on every coast.
pub fn flooded(variant: &Variant) -> Position {
    let mut board = PositionBuilder::new(variant, variant.start().phase());
    let map = variant.map();
    for province in map.provinces().filter(|&province| map.terrain(province) != Terrain::Inland) {
        board.unit(Power::new(0), map.possible_units(province).next().unwrap()).unwrap();
    }
    board.build().unwrap()
}
