//! Legal orders agree exactly with validation.

use std::collections::{BTreeMap, BTreeSet};

use boardjudge_diplomacy::kernel::laws;
use boardjudge_diplomacy::{
    Judge, Location, Map, Order, OrderGenerator, Orders, PhaseKind, Position, PositionBuilder,
    Power, Province, Rng, Rulebook, Terrain, Unit, UnitKind, Variant,
};
use proptest::prelude::*;

use crate::boards::{archipelago, crowd, flooded, tangle};
use crate::{seeded, twenty_twenty};

/// Every order that can be put together for a province out of the position's units and the map's
/// places, with wrong kinds and coasts too.
fn conceivable(map: &Map, position: &Position, province: Province) -> Vec<Order> {
    let places: Vec<Location> = map
        .provinces()
        .flat_map(|province| map.coasts(province).chain([province.into()]))
        .collect();
    let here = places.iter().filter(|place| place.province() == province);
    let units: Vec<_> = here
        .flat_map(|&place| [UnitKind::Army, UnitKind::Fleet].map(|kind| Unit::new(kind, place)))
        .collect();
    let mut orders = vec![Order::Waive];
    for &unit in &units {
        orders.extend([Order::Hold { unit }, Order::Disband { unit }, Order::Build { unit }]);
        orders.extend(units.iter().map(|&into| Order::Transform { unit, into }));
        for &to in places.iter().filter(|_| position.phase().kind() != PhaseKind::Adjustment) {
            orders.extend([true, false].map(|via_convoy| Order::Move { unit, to, via_convoy }));
            orders.push(Order::Retreat { unit, to });
        }
    }
    for (_, other) in position.units().filter(|_| position.phase().kind() == PhaseKind::Movement) {
        let unit = units[0];
        orders.push(Order::SupportHold { unit, supported: other });
        orders.extend(places.iter().map(|&to| Order::SupportMove { unit, supported: other, to }));
        orders.extend(map.provinces().map(|to| Order::Convoy { unit, from: other.province(), to }));
    }
    orders
}

fn check_agreement(variant: &Variant, position: &Position, rng: &mut Rng) {
    let mut judge = Judge::new(variant);
    let mut generator = OrderGenerator::new(variant);
    let mut alone = Orders::new();
    let legal = generator.of(position);
    for power in variant.powers() {
        let own = position.units().chain(position.dislodged()).filter(|&(owner, _)| owner == power);
        let map = variant.map();
        let is_site = |&at: &Province| variant.is_possible_build_site(at) && !map.is_centre(at);
        let sites = position.centres_of(power).chain(map.provinces().filter(is_site));
        let provinces: BTreeSet<_> = own.map(|(_, unit)| unit.province()).chain(sites).collect();
        let mut accepted = BTreeSet::new();
        for order in
            provinces.iter().flat_map(|&province| conceivable(variant.map(), position, province))
        {
            alone.clear();
            alone.push(power, order);
            accepted.extend(judge.validate(position, &alone).accepted().orders());
        }

        let mut listed = BTreeSet::new();
        for &province in legal.provinces(power) {
            let orders = legal.list(province);
            let distinct: BTreeSet<_> = orders.iter().collect();
            assert_eq!(distinct.len(), orders.len(), "an order is listed twice");
            assert_eq!(legal.count(province), orders.len());
            assert!(orders.contains(&legal.pick(province, rng).unwrap()));
            listed.extend(orders);
        }
        let differing: Vec<_> = listed
            .symmetric_difference(&accepted)
            .map(|&order| variant.map().write_order(order))
            .collect();
        assert!(differing.is_empty(), "{differing:?} in {:?}", variant.setup(position));
    }
}

pub fn check_crowd_and_its_retreats(variant: &Variant, size: usize, seed: u64) {
    let mut rng = Rng::seeded(seed);
    let mut position = crowd(variant, size, &mut rng);
    check_agreement(variant, &position, &mut rng);
    let orders = tangle(variant, &position, &mut rng);
    Judge::new(variant).play(&mut position, &orders, &mut ());
    check_agreement(variant, &position, &mut rng);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn lists_agree_with_validation_on_crowded_boards_and_in_their_retreats(
        variant in prop::sample::select(vec![Variant::classical(), twenty_twenty()]),
        rulebook in prop::sample::select(Rulebook::ALL),
        size in 8..36usize,
        seed: u64,
    ) {
        check_crowd_and_its_retreats(&variant.with_rulebook(rulebook), size, seed);
    }
}

#[test]
fn lists_agree_with_validation_among_ports_one_way_borders_and_restrictions() {
    for (name, boards) in [
        ("Empires and Coalitions", 12),
        ("Ancient Mediterranean", 12),
        ("North Sea Wars", 30),
        ("Two Straits", 200),
    ] {
        for (&rulebook, seed) in [Rulebook::DATC, Rulebook::GODIP, Rulebook::PYTHON_DIPLOMACY]
            .iter()
            .cycle()
            .zip(0..boards)
        {
            let variant = Variant::built_in(name).unwrap().with_rulebook(rulebook);
            check_crowd_and_its_retreats(&variant, 45, seed);
        }
    }
}

#[test]
fn lists_agree_with_validation_in_winters() {
    for variant in Variant::built_ins() {
        let mut judge = Judge::new(&variant);
        let mut generator = OrderGenerator::new(&variant);
        let mut rng = Rng::seeded(3);
        let mut position = variant.start().clone();
        let mut busy_winters = 0;
        for _ in 0..500 {
            if busy_winters == 4 {
                break;
            } else if position.phase().kind() == PhaseKind::Adjustment {
                check_agreement(&variant, &position, &mut rng);
                busy_winters += usize::from(!position.is_idle());
            }
            let mut orders = Orders::new();
            generator.sample(&position, variant.players(), &mut rng, &mut orders);
            judge.play(&mut position, &orders, &mut ());
        }
        // In the smallest variants random units seldom take anything.
        assert!(busy_winters > 0 || variant.map().provinces().len() < 10, "{}", variant.name());
    }
}

#[test]
fn every_variant_keeps_the_laws_under_its_own_rulebook_and_another() {
    let rulebooks = Rulebook::ALL.iter().cycle();
    for ((variant, &other), seed) in Variant::built_ins().zip(rulebooks).zip(0..) {
        let name = variant.name().to_owned();
        assert_eq!(laws::check(&variant, seed, 20), Ok(()), "{name}");
        assert_eq!(laws::check(&variant.with_rulebook(other), seed + 1000, 6), Ok(()), "{name}");
    }
}

#[test]
fn every_rulebook_keeps_the_laws() {
    for name in ["Classical", "Two Straits", "1900", "Imperium", "Duo"] {
        for (&rulebook, seed) in Rulebook::ALL.iter().zip(0..) {
            let variant = Variant::built_in(name).unwrap().with_rulebook(rulebook);
            assert_eq!(laws::check(&variant, seed, 25), Ok(()), "{name}, {rulebook}");
        }
    }
}

#[test]
fn a_pick_is_uniform() {
    let variant = Variant::classical();
    let mut rng = Rng::seeded(5);
    let position = crowd(&variant, 25, &mut rng);
    let mut generator = OrderGenerator::new(&variant);
    let legal = generator.of(&position);
    for (_, unit) in position.units() {
        let count = legal.count(unit.province());
        let mut picks = BTreeMap::new();
        for _ in 0..count * 400 {
            *picks.entry(legal.pick(unit.province(), &mut rng)).or_insert(0) += 1;
        }
        // 400 are expected, with a standard deviation of 20.
        assert!(
            picks.len() == count && picks.values().all(|picks| (300..500).contains(picks)),
            "{picks:?}"
        );
    }
}

fn convoys(variant: &Variant, position: &Position) -> BTreeSet<(Province, Province, Province)> {
    let mut generator = OrderGenerator::new(variant);
    let legal = generator.of(position);
    let mut convoys = BTreeSet::new();
    for &province in legal.provinces(Power::new(0)) {
        for order in legal.list(province) {
            if let Order::Convoy { unit, from, to } = order {
                convoys.insert((unit.province(), from, to));
            }
        }
    }
    convoys
}

/// The same by the definition: every chain in which only consecutive members touch.
fn convoys_by_enumeration(map: &Map) -> BTreeSet<(Province, Province, Province)> {
    fn extend(
        map: &Map,
        chain: &mut Vec<Province>,
        found: &mut BTreeSet<(Province, Province, Province)>,
    ) {
        let (&last, earlier) = chain.split_last().unwrap();
        let earlier = earlier.to_vec();
        for &next in map.neighbours(last) {
            let touched = |from: usize| {
                earlier.iter().skip(from).any(|&earlier| map.neighbours(next).contains(&earlier))
            };
            if chain.contains(&next) {
                continue;
            } else if map.terrain(next) != Terrain::Sea && !touched(1) {
                found.extend(chain[1..].iter().map(|&fleet| (fleet, chain[0], next)));
            } else if map.terrain(next) == Terrain::Sea && !touched(0) {
                chain.push(next);
                extend(map, chain, found);
                chain.pop();
            }
        }
    }
    let mut found = BTreeSet::new();
    for shore in map.provinces().filter(|&shore| map.terrain(shore) == Terrain::Coastal) {
        extend(map, &mut vec![shore], &mut found);
    }
    found
}

#[test]
fn a_fleet_may_convoy_exactly_if_some_route_needs_it() {
    let classical = Variant::classical();
    assert_eq!(convoys(&classical, &flooded(&classical)).len(), 5826);

    // The second of these has more than 64 seas, in corridors.
    let walls: Vec<_> = (0..15 * 15)
        .filter(|cell| {
            (1..14).contains(&(cell / 15))
                && cell % 15 % 3 == 2
                && cell % 15 < 14
                && cell / 15 % 12 != 1
        })
        .collect();
    let grids = [
        archipelago(5, &[17, 30]),
        archipelago(
            13,
            &walls
                .iter()
                .flat_map(|&cell| [cell, cell + 1])
                .filter(|cell| cell % 15 < 13)
                .collect::<Vec<_>>(),
        ),
    ];
    for variant in grids.iter().map(|text| Variant::from_ron(text).unwrap()).chain([classical]) {
        assert!(
            convoys(&variant, &flooded(&variant)) == convoys_by_enumeration(variant.map()),
            "{} provinces",
            variant.map().provinces().len()
        );
    }
}

/// A row of seas, with a shore beside the first, the last and every `gap`th.
fn row_of_seas(seas: usize, gap: usize) -> Variant {
    let mut provinces = String::new();
    let mut borders = String::new();
    for at in 0..seas {
        provinces += &format!(r#"(code: "S{at}", terrain: Sea),"#);
        if at > 0 {
            borders += &format!(r#""S{at}": ["S{}"],"#, at - 1);
        }
        if at % gap == 0 || at + 1 == seas {
            provinces += &format!(r#"(code: "L{at}", terrain: Coastal),"#);
            borders += &format!(r#""S{at}": ["L{at}"],"#);
        }
    }
    Variant::from_ron(&format!(
        r#"(format: 1, name: "Row", first_phase: "S1901M", victory: (centres: 1), provinces: [{provinces}],
            borders: (fleet: {{{borders}}}), powers: [(name: "Red"), (name: "Blue")])"#
    ))
    .unwrap()
}

#[test]
fn a_row_of_any_length_needs_just_the_fleets_between_two_shores() {
    // The sets of seas or shores take one word, then two, four, eight and sixteen.
    for (seas, gap) in [(64, 1), (65, 1), (129, 9), (257, 40), (513, 100), (1020, 1020)] {
        let variant = row_of_seas(seas, gap);
        let place = |kind, at| variant.map().province(&format!("{kind}{at}"));
        let shores: Vec<_> = (0..seas).filter_map(|at| Some((at, place('L', at)?))).collect();
        let mut expected = BTreeSet::new();
        for &(start, from) in &shores {
            for &(end, to) in shores.iter().filter(|&&(end, _)| end != start) {
                let between = start.min(end)..=start.max(end);
                expected.extend(between.map(|at| (place('S', at).unwrap(), from, to)));
            }
        }
        assert!(convoys(&variant, &flooded(&variant)) == expected, "{seas} seas");
    }
}

#[test]
fn lists_agree_with_validation_at_every_width_of_a_set_of_seas() {
    for side in [9, 12, 17, 23] {
        let variant = Variant::from_ron(&archipelago(side, &[])).unwrap();
        for (rulebook, seed) in [(Rulebook::DATC, 1), (Rulebook::GODIP, 2)] {
            // Units on the rim, where there are shores to convoy to.
            let variant = variant.clone().with_rulebook(rulebook);
            let map = variant.map();
            let corner = map.province(&format!("P{}", (side + 2) * (side + 2) - 1));
            let distances = map.distances(corner);
            let mut board = PositionBuilder::new(&variant, variant.start().phase());
            for province in
                map.provinces().filter(|province| distances[province.index()] <= Some(5))
            {
                board.unit(Power::new(0), map.possible_units(province).next().unwrap()).unwrap();
            }
            check_agreement(&variant, &board.build().unwrap(), &mut Rng::seeded(seed));
        }
    }
}

#[test]
fn the_largest_map_is_played_with_a_fleet_in_every_sea() {
    let variant = Variant::from_ron(&archipelago(30, &[])).unwrap();
    assert_eq!(variant.map().provinces().len(), 1024);
    let mut position = flooded(&variant);
    let mut orders = Orders::new();
    OrderGenerator::new(&variant).sample(
        &position,
        variant.players(),
        &mut Rng::seeded(1),
        &mut orders,
    );
    assert_eq!(
        Judge::new(&variant).play(&mut position, &orders, &mut ()).accepted().orders().len(),
        1024
    );
}

#[test]
fn what_a_generator_has_seen_before_changes_no_sample() {
    let variant = Variant::classical();
    let mut judge = Judge::new(&variant);
    let mut generator = OrderGenerator::new(&variant);
    let mut position = variant.start().clone();
    for seed in 0..60 {
        let mut by_power = Orders::new();
        let mut afresh = Orders::new();
        for power in variant.powers() {
            generator.sample(&position, power.into(), &mut Rng::seeded(seed), &mut by_power);
            OrderGenerator::new(&variant).sample(
                &position,
                power.into(),
                &mut Rng::seeded(seed),
                &mut afresh,
            );
            generator.of(if seed % 3 == 0 { variant.start() } else { &position });
            generator.sample(&position, power.into(), &mut Rng::seeded(0), &mut Orders::new());
        }
        assert_eq!(by_power, afresh);
        judge.play(&mut position, &by_power, &mut ());
    }
}

#[test]
fn a_map_on_which_everything_borders_everything_is_listed_and_sampled() {
    let codes = |from: usize| (from..110).map(|index| format!("\"P{index}\",")).collect::<String>();
    let provinces: String = (0..110)
        .map(|index| format!("(code: \"P{index}\", terrain: Inland, centre: true),"))
        .collect();
    let borders: String =
        (0..109).map(|index| format!("\"P{index}\": [{}],", codes(index + 1))).collect();
    let variant = Variant::from_ron(&format!(
        r#"(format: 1, name: "Dense", first_phase: "S1901M", victory: (centres: 60),
            provinces: [{provinces}], borders: (army: {{{borders}}}),
            powers: [(name: "Red", homes: ["P0"], units: ["A P0"]), (name: "Blue", homes: ["P1"], units: ["A P1"])])"#
    ))
    .unwrap();
    let mut generator = OrderGenerator::new(&variant);
    let mut orders = Orders::new();
    // A hold, 109 moves, a support to hold, and 108 supports to move.
    assert_eq!(generator.of(variant.start()).count(variant.map().province("P0").unwrap()), 219);
    generator.sample(variant.start(), variant.players(), &mut Rng::seeded(1), &mut orders);
    assert_eq!(
        Judge::new(&variant).validate(variant.start(), &orders).accepted().orders().len(),
        2
    );
}
