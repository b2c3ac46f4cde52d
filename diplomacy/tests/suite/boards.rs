//! Random boards that are thick with supports and convoys.

use boardjudge_diplomacy::{
    Order, OrderGenerator, Orders, Position, PositionBuilder, Power, Province, Rng, Terrain, Unit,
    UnitKind, Variant,
};

pub fn choose<T: Copy>(items: &[T], rng: &mut Rng) -> Option<T> {
    (!items.is_empty()).then(|| items[rng.below(items.len())])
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
    let mut menu = OrderGenerator::new(variant);
    let legal = menu.of(position);
    let mut idle: Vec<_> = position.units().map(|(_, unit)| legal.list(unit.province())).collect();
    idle.retain(|orders| !orders.is_empty());
    rng.shuffle(&mut idle);
    let mut given: Vec<Order> = Vec::new();

    let goes = |given: &[Order], from: Province, there: Province| {
        given.iter().any(|order| matches!(order, Order::Move { unit, to, .. } if (unit.province(), to.province()) == (from, there)))
    };
    let convoys_in = |given: &[Order], sea: Province| {
        given
            .iter()
            .any(|order| matches!(order, Order::Convoy { unit, .. } if unit.province() == sea))
    };
    let is_landed_on = |given: &[Order], unit: Unit| {
        given.iter().any(|order| matches!(order, Order::Move { to, via_convoy: true, .. } if to.province() == unit.province()))
    };
    let has_fleet = |province| {
        position.occupant(province).is_some_and(|(_, unit)| unit.kind() == UnitKind::Fleet)
    };
    let is_landing = |order, farthest| {
        matches!(order, Order::Move { unit, to, via_convoy: true }
            if has_fleet(to.province()) && variant.map().distance(unit.province(), to.province()) <= Some(farthest))
    };
    type Wish<'a> = &'a dyn Fn(&[Order], Order) -> bool;
    // Each pass gives some units that are still idle, so many in eight, an order that fits.
    let passes: [(usize, Wish); 7] = [
        (3, &|_, order| is_landing(order, 2)),
        (1, &|_, order| is_landing(order, 4)),
        (
            6,
            &|given, order| matches!(order, Order::Convoy { from, to, .. } if goes(given, from, to)),
        ),
        (
            4,
            &|given, order| matches!(order, Order::Move { unit, to, .. } if convoys_in(given, to.province()) && !is_landed_on(given, unit)),
        ),
        (7, &|given, order| match order {
            Order::SupportMove { supported, to, .. } => {
                convoys_in(given, to.province()) && goes(given, supported.province(), to.province())
            }
            Order::SupportHold { supported, unit } => {
                convoys_in(given, supported.province()) && is_landed_on(given, unit)
            }
            _ => false,
        }),
        (
            5,
            &|_, order| matches!(order, Order::Move { to, via_convoy: false, .. } if position.occupant(to.province()).is_some()),
        ),
        (7, &|given, order| match order {
            Order::SupportMove { supported, to, .. } => {
                goes(given, supported.province(), to.province())
            }
            _ => matches!(order, Order::SupportHold { .. }),
        }),
    ];
    for (share, fits) in passes {
        idle.retain(|orders| {
            let fitting: Vec<_> =
                orders.iter().copied().filter(|&order| fits(&given, order)).collect();
            let order = choose(&fitting, rng).filter(|_| rng.below(8) < share);
            given.extend(order);
            order.is_none()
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
    let borders = |by_land: bool| -> String {
        let pairs = cells.iter().flat_map(|&cell| {
            [(cell, cell + width)]
                .into_iter()
                .chain((cell % width + 1 < width).then_some((cell, cell + 1)))
        });
        let pairs =
            pairs.filter(|&(a, b)| cells.contains(&b) && by_land != (is_sea(a) || is_sea(b)));
        pairs.map(|(a, b)| format!("\"P{a}\": [\"P{b}\"],")).collect()
    };
    format!(
        "(format: 1, name: \"Archipelago\", first_phase: \"S1M\", victory: (centres: 2),
          powers: [(name: \"Red\", homes: [], units: []), (name: \"Blue\", homes: [], units: []), (name: \"Gold\", homes: [], units: [])],
          provinces: [{}], borders: (both: {{{}}}, fleet: {{{}}}))",
        cells.iter().map(province).collect::<String>(),
        borders(true),
        borders(false),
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
