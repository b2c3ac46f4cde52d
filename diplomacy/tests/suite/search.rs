//! The search, on positions whose right play follows from the rules.

use std::collections::BTreeSet;

use boardjudge_diplomacy::*;

fn duel() -> Variant {
    Variant::built_in("France vs Austria").unwrap()
}

fn position(variant: &Variant, sheet: &str) -> Position {
    Sheet::read(variant, sheet).unwrap().position().clone()
}

fn written(variant: &Variant, orders: &[Order]) -> Vec<String> {
    orders.iter().map(|&order| variant.map().write_order(order)).collect()
}

fn chosen(variant: &Variant, position: &Position, power: &str, seed: u64) -> Vec<String> {
    let power = variant.power(power).unwrap();
    let orders = Search::new(variant, 8).choose(position, power, &mut Rng::seeded(seed));
    written(variant, orders.of(power))
}

/// Values a position by France's centres alone. Austria wants it to have few.
fn french_centres(variant: &Variant) -> impl Valuation + Send + use<> {
    let [france, austria] = ["France", "Austria"].map(|name| variant.power(name).unwrap());
    move |position: &Position, values: &mut [f32]| {
        values[france.index()] = position.centres_of(france).count() as f32;
        values[austria.index()] = -values[france.index()];
    }
}

/// The army in Bohemia can take Munich or Vienna, and the one in Tyrolia can guard either.
#[test]
fn a_guess_between_two_centres_is_an_even_mix() {
    let variant = duel();
    let sheet = "Fall 1905\nUnits:\nFrance: A Boh\nAustria: A Tyr\n\
        Centres:\nFrance: Par\nAustria: Mun, Vie\nOrders:\nA Boh H";
    let mut search = Search::with_valuation(&variant, 32, french_centres(&variant));
    let analysis = search.analyse(&position(&variant, sheet), &mut Rng::seeded(1));
    for outlook in &analysis.outlooks {
        let mut targets = BTreeSet::new();
        for plan in &outlook.plans {
            assert!((plan.probability - 0.5).abs() < 0.03, "{analysis:?}");
            targets.insert(written(&variant, &plan.orders)[0][8..].to_owned());
        }
        assert_eq!(Vec::from_iter(targets), ["MUN", "VIE"]);
        assert!((outlook.value.abs() - 1.5).abs() < 0.06, "{analysis:?}");
    }
}

#[test]
fn it_finds_a_long_convoy_that_a_callers_valuation_rewards() {
    let variant = duel();
    let sheet = "Fall 1905\nUnits:\nFrance: A Cly, F NAO, F Mid, F Wes\nAustria: A Mos\n\
        Centres:\nFrance: Par, Bre, Lvp, Edi\nAustria: Mos\nOrders:\nA Cly H";
    let start = position(&variant, sheet);
    let tunis = variant.map().province("Tun").unwrap();
    let only_army_in_tunis = move |position: &Position, values: &mut [f32]| {
        if let Some((power, unit)) = position.occupant(tunis) {
            values[power.index()] = f32::from(unit.kind() == UnitKind::Army);
        }
    };
    let france = variant.power("France").unwrap();
    let mut search = Search::with_valuation(&variant, 8, only_army_in_tunis);
    let orders = written(&variant, search.choose(&start, france, &mut Rng::seeded(1)).of(france));
    assert!(orders.contains(&"A CLY - TUN VIA".to_owned()), "{orders:?}");
    assert_eq!(orders.iter().filter(|order| order.ends_with("C A CLY - TUN")).count(), 3);
}

#[test]
fn it_leaves_its_home_centres_to_build_in_them() {
    let variant = duel();
    let sheet = "Fall 1902\nUnits:\nFrance: A Par, A Mar, F Bre\nAustria: A Vie, A Bud, F Tri\n\
        Centres:\nFrance: Par, Mar, Bre, Spa, Por, Bel\nAustria: Vie, Bud, Tri\nOrders:\nA Par H";
    let start = position(&variant, sheet);
    let france = variant.power("France").unwrap();
    for seed in 0..3 {
        let mut game = Record::starting_from(&variant, start.clone());
        let mut agents: [Box<dyn Agent<Variant>>; 2] =
            [Box::new(Greedy::default()), Box::new(Search::new(&variant, 8))];
        Runner::new(&variant).max_turns(2).play_recorded(&mut game, &mut agents, seed, &mut ());
        assert_eq!(game.state().units_of(france).count(), 6);
    }
}

#[test]
fn it_retreats_into_a_centre_before_the_count() {
    let variant = duel();
    let mut game = Game::new(&variant);
    for orders in [
        "France: A Par - Bur\nAustria: A Vie - Tyr; A Bud - Gal",
        "Austria: A Tyr - Mun; A Gal - Sil",
        "",
        "Austria: A Mun - Ruh; A Sil - Mun",
        "Austria: A Mun - Bur; A Ruh S A Mun - Bur",
    ] {
        game.play(orders).unwrap();
    }
    assert_eq!(game.phase().code(), "F1902R");
    assert_eq!(chosen(&variant, game.state(), "France", 1), ["A BUR R BEL"]);
}

#[test]
fn its_openings_vary_with_the_seed_and_repeat_from_it() {
    let variant = Variant::classical();
    let openings =
        [0, 1, 2, 3, 4, 5, 6, 7, 0].map(|seed| chosen(&variant, variant.start(), "Austria", seed));
    assert_eq!(openings[0], openings[8]);
    let of_fleet = openings.iter().flatten().filter(|order| order.starts_with("F TRI"));
    assert!(of_fleet.collect::<BTreeSet<_>>().len() > 1, "{openings:?}");
}

#[test]
fn a_review_names_the_order_that_lost_a_centre_and_no_other() {
    let variant = duel();
    let sheet = "Fall 1905\nUnits:\nFrance: A Par, F NAO\nAustria: A Bur\n\
        Centres:\nFrance: Par, Lvp\nAustria: Bel, Mun, Mar\nOrders:\nFrance: A Par - Gas; F NAO - Iri";
    let start = position(&variant, sheet);
    let france = variant.power("France").unwrap();
    let mut search = Search::with_valuation(&variant, 16, french_centres(&variant));
    let mut review = |orders: [&str; 2]| {
        let orders = orders.map(|order| (france, variant.map().parse_order(order).unwrap()));
        search
            .review(&start, france.into(), &Orders::from_iter(orders), &mut Rng::seeded(1))
            .remove(0)
    };
    let blunder = review(["A PAR - GAS", "F NAO - IRI"]);
    assert!(blunder.cost() > 0.9, "{blunder:?}");
    let better = written(&variant, &blunder.better.orders);
    assert!(
        better.contains(&"F NAO - IRI".to_owned()) && !better.contains(&"A PAR - GAS".to_owned())
    );
    assert!(review(["A PAR - BRE", "F NAO - IRI"]).cost() < blunder.cost() / 2.0);
}

#[test]
fn it_gives_every_order_that_is_due_and_no_illegal_one_under_every_special_rule() {
    let mut variants: Vec<_> = Variant::built_ins().collect();
    variants.sort_by_key(|variant| variant.map().provinces().len());
    let smallest_with =
        |&feature: &&str| variants.iter().find(|it| it.features().any(|has| has == feature));
    for (variant, seed) in Variant::FEATURES.iter().filter_map(smallest_with).cloned().zip(0..) {
        let mut game = Record::new(&variant);
        let players = variant.players().len();
        Runner::new(&variant).max_turns(5).play_recorded(
            &mut game,
            &mut vec![Greedy::default(); players],
            seed,
            &mut (),
        );
        let mut search = Search::new(&variant, 1);
        let rng = &mut Rng::seeded(seed);
        // The last two phases are of different kinds in most games.
        for position in (0..game.len()).rev().take(2).map(|step| game.state_at(step)) {
            let Some(power) = rng.pick(position.powers_to_order().iter()) else { continue };
            let orders = search.choose(&variant.seen_by(position, power), power, rng);
            let mut judge = Judge::new(&variant);
            assert_eq!(judge.validate(position, &orders).refused(), [], "{variant:?}");
            assert!(!orders.of(power).is_empty(), "{variant:?}");
        }
    }
}
