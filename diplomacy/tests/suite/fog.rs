//! Fog of war: what is seen, what is legal, and what a power is told.

use std::collections::BTreeSet;

use boardjudge_diplomacy::kernel::record::Audience;
use boardjudge_diplomacy::kernel::{Reporting, Rules, laws};
use boardjudge_diplomacy::{
    Game, Judge, Order, Orders, Power, Report, Resolver, Rng, Rulebook, Seats, Sheet, Variant,
};
use proptest::prelude::*;

use crate::boards::{choose, crowd, tangle};
use crate::{outcomes, puzzle, seeded};

fn fog() -> Variant {
    Variant::built_in("ClassicFog").unwrap()
}

fn power(name: &str) -> Power {
    fog().power(name).unwrap()
}

fn visible(variant: &Variant, sheet: &str, name: &str) -> String {
    let sheet = Sheet::read(variant, sheet).unwrap();
    let visible = variant.visible(sheet.position(), power(name));
    let codes: BTreeSet<_> = visible.iter().map(|&at| variant.map().code(at)).collect();
    Vec::from_iter(codes).join(" ")
}

fn with_sight(sight: &str) -> Variant {
    let text = format!(r#"(format: 1, name: "Mist", extends: "classical", sight: {sight})"#);
    Variant::from_ron(&text).unwrap()
}

fn seen_by_france(sheet: &str) -> Report {
    Sheet::read(&fog(), sheet).unwrap().judge().seen_by(power("France"))
}

#[test]
fn a_power_sees_as_far_as_the_variant_says() {
    let start = "France: A Par H";
    assert_eq!(visible(&fog(), start, "France"), "BRE BUR ENG GAS LYO MAO MAR PAR PIC PIE SPA");
    let lone = "Units:\nTurkey: A Syr\nCentres:\nTurkey: Tun\nOrders:\nTurkey: A Syr H";
    for (sight, expected) in [
        ("(units: 0)", "SYR"),
        ("(units: 0, centres: 0)", "SYR TUN"),
        ("(units: 1, centres: 1)", "ARM EAS ION NAF SMY SYR TUN TYS WES"),
        ("(units: 2)", "AEG ANK ARM BLA CON EAS ION SEV SMY SYR"),
    ] {
        assert_eq!(visible(&with_sight(sight), lone, "Turkey"), expected, "{sight}");
    }
}

#[test]
fn supports_and_convoys_are_legal_wherever_the_map_allows_them() {
    let sheet = "France: A Bur S A Kie - Ruh; A Par S A Gas; F Eng C A Wal - Bel; A Mar - Tun
                 Italy: A Ven S A Lon - Tyr; A Rom - Mos; F Nap C A Rom - Tun";
    let expected = [
        "A BUR S A KIE - RUH: invalid",
        "A PAR S A GAS: invalid",
        "F ENG C A WAL - BEL: invalid",
        "A MAR - TUN VIA: invalid",
        "A Ven S A Lon - Tyr: illegal",
        "A Rom - Mos: illegal",
        "F Nap C A Rom - Tun: illegal",
    ];
    let units = "Units:\nFrance: A Bur, A Par, F Eng, A Mar\nItaly: A Ven, A Rom, F Nap\nOrders:";
    let report = Sheet::read(&fog(), &format!("{units}\n{sheet}")).unwrap().judge();
    assert_eq!(outcomes(&report)[..expected.len()], expected);
    assert_eq!(report.rulings()[1].reason, "There is no unit in Gascony.");
}

#[test]
fn an_army_that_no_fleet_could_carry_has_tried_to_move() {
    let sheet = "France: A Mar - Tun; A Bur S A Mar
                 Italy: A Pie - Mar; A Spa S A Pie - Mar";
    assert_eq!(outcomes(&puzzle(&fog(), sheet))[0], "A MAR - TUN VIA: invalid dislodged");
    // Without fog the order is illegal, so the army holds and is supported.
    assert_eq!(outcomes(&puzzle(&Variant::classical(), sheet))[2], "A PIE - MAR: fails");
}

#[test]
fn a_fleet_is_not_convoyed() {
    let sheet = "Units:\nFrance: F Bel, F Nth\nGermany: A Hol
                 Orders:\nFrance: F Bel - Hol; F Nth C A Bel - Hol\nGermany: A Hol - Bel";
    for resolver in [Resolver::Iterative, Resolver::Reference] {
        let variant = fog().with_rulebook(Rulebook::DATC).with_resolver(resolver);
        let report = Sheet::read(&variant, sheet).unwrap().judge();
        let expected = ["F BEL - HOL: fails", "F NTH C A BEL - HOL: invalid", "A HOL - BEL: fails"];
        assert_eq!(outcomes(&report), expected);
    }
}

#[test]
fn an_order_does_not_tell_what_stands_out_of_sight() {
    let variant = fog();
    let told = |others: &str| {
        let sheet = format!("Units:\nFrance: A Bur, F Mao\n{others}\nOrders:\nFrance: A Bur H");
        let sheet = Sheet::read(&variant, &sheet).unwrap();
        ["Bur S Hol - Bel", "A Bur S F Hol - Bel", "A Hol - Bel", "A Bur S Hol", "Mao C Lon - Por"]
            .map(|text| match variant.read_order(sheet.position(), power("France"), text) {
                Ok(order) => variant.map().write_order(order),
                Err(fault) => fault.message,
            })
    };
    let expected = [
        "A BUR S A HOL - BEL",
        "A BUR S F HOL - BEL",
        "France has no unit to order in Holland",
        "A BUR cannot support in Holland, since it could not move there",
        "F MAO C A LON - POR",
    ];
    for others in ["", "Germany: A Hol, A Lon", "England: F Hol, F Lon"] {
        assert_eq!(told(others), expected, "{others}");
    }
}

#[test]
fn a_power_sees_the_orders_whose_unit_or_target_is_in_sight_and_no_strengths() {
    let report = seen_by_france(
        "Units:\nFrance: A Par\nGermany: A Mun, A Ruh, A Ber\nEngland: A Pic, A Hol
         Centres:\nFrance: Par\nOrders:
         France: A Par - Bur
         Germany: A Mun - Bur; A Ruh S A Mun - Bur; A Ber - Sil
         England: A Pic - Bel; A Hol - Kie",
    );
    let expected = [
        "A MUN - BUR: succeeds",
        "A PAR - BUR: fails",
        "A PIC - BEL: succeeds",
        "A RUH S A MUN - BUR: unseen",
    ];
    let seen: BTreeSet<_> = outcomes(&report).into_iter().collect();
    assert_eq!(Vec::from_iter(seen), expected);
    let text = report.to_string();
    assert!(text.contains("Fog of war: this is only what France can see."), "{text}");
    for secret in ["BER", "Berlin", "SIL", "HOL", "KIE", " against "] {
        assert!(!text.contains(secret), "{secret} in {text}");
    }
    assert!(report.rulings().iter().all(|ruling| ruling.cause.is_none()));
}

#[test]
fn a_centre_that_is_taken_in_the_fall_goes_out_of_sight() {
    let report = seen_by_france(
        "Fall 1901\nUnits:\nFrance: A Par\nItaly: F Ion\nCentres:\nFrance: Par, Tun
         Orders:\nFrance: A Par H\nItaly: F Ion - Tun",
    );
    let text = report.to_string();
    assert!(text.contains("France loses Tunis.") && !text.contains("Ital"), "{text}");
}

#[test]
fn only_a_power_itself_is_told_where_it_may_retreat() {
    let sheet = "Units:\nFrance: A Par, A Mar\nGermany: A Bur\nOrders:
                 France: A Par - Bur; A Mar S A Par - Bur";
    let report = Sheet::read(&fog(), sheet).unwrap().judge();
    let text = |name| {
        let seen = report.clone().seen_by(power(name));
        format!("{seen}{}{}", seen.brief(), seen.explain(None))
    };
    assert!(text("Germany").contains("A BUR may retreat to BEL, GAS, MUN, PIC or RUH"));
    assert!(text("France").contains("Germany: A BUR\n") && !text("France").contains("may retreat"));
}

#[test]
fn a_game_reports_to_a_spectator_until_it_has_ended() {
    let mut game = Game::new(&fog());
    game.submit(power("France"), "A Par - Bur").unwrap();
    let report = game.judge().unwrap();
    assert!(report.rulings().is_empty() && report.after().units().next().is_none());
    assert!(!game.report(0..1).contains("BUR") && !game.describe(0).contains("BUR"));
    assert!(game.view(Audience::GAME_MASTER).report(0..1).contains("A PAR - BUR"));
    assert!(!game.view(Seats::from(power("Turkey"))).report(0..1).contains("BUR"));

    game.agree(power("France").into()).unwrap();
    assert!(game.report(0..1).contains("A PAR - BUR [succeeds] It enters Burgundy unopposed."));
}

#[test]
fn a_power_is_advised_of_an_order_that_it_can_see_to_be_void() {
    let variant = fog();
    let advice = |text| {
        let order = variant.read_order(variant.start(), power("France"), text).unwrap();
        variant.advice(variant.start(), power("France"), &[order]).concat()
    };
    assert!(advice("A Par S A Pic - Bur").contains("A PAR S A PIC - BUR is void"));
    assert!(!advice("A Par S A Ruh - Bur").contains("void"));
}

#[test]
fn a_power_that_sees_no_rival_has_not_won_its_copy_of_the_game() {
    let copy = Game::new(&fog()).view(Seats::from(power("France"))).into_record();
    assert!(copy.end().is_none());
    assert!(copy.state().units().all(|(owner, _)| owner == power("France")));
}

#[test]
fn every_kind_of_sight_keeps_the_laws() {
    let sights =
        ["(units: 0)", "(units: 1)", "(units: 0, centres: 1)", "(units: 2, last_occupied: 1)"];
    let variants = sights.map(with_sight).into_iter().chain([fog()]);
    for ((variant, &rulebook), seed) in variants.cycle().zip(Rulebook::ALL).zip(0..) {
        assert_eq!(laws::check(&variant.with_rulebook(rulebook), seed, 30), Ok(()));
    }
}

/// An order without the kind and coast of the unit that it supports.
fn by_provinces(variant: &Variant, order: Order) -> String {
    let text = variant.map().write_order(order);
    let Some((unit, rest)) = text.split_once(" S ") else { return text };
    format!("{unit} S {} {}", &rest[2..5], rest.split_once('-').unwrap_or_default().1)
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn lists_are_legal_and_have_all_that_would_be_legal_without_fog(
        rulebook in prop::sample::select(Rulebook::ALL),
        size in 8..45usize,
        seed: u64,
    ) {
        let clear = Variant::classical().with_rulebook(rulebook);
        let variant = fog().with_rulebook(rulebook);
        let clear_position = crowd(&clear, size, &mut Rng::seeded(seed));
        let position = variant.position(&clear.setup(&clear_position)).unwrap();
        let mut judge = Judge::new(&variant);
        for power in position.powers_to_order().iter() {
            let listed = variant.list_orders(&position, power, &mut variant.order_generator());
            for &order in &listed {
                let alone = Orders::from_iter([(power, order)]);
                prop_assert_eq!(judge.validate(&position, &alone).accepted(), &alone);
            }
            let texts: BTreeSet<_> = listed.iter().map(|&it| by_provinces(&variant, it)).collect();
            prop_assert_eq!(texts.len(), listed.len(), "a support is listed in two forms");
            for order in clear.list_orders(&clear_position, power, &mut clear.order_generator()) {
                prop_assert!(texts.contains(&by_provinces(&clear, order)), "{:?}", clear.map().write_order(order));
            }
        }
    }

    #[test]
    fn the_resolvers_agree_on_supports_and_convoys_for_anything(
        rulebook in prop::sample::select(Rulebook::ALL),
        seed: u64,
    ) {
        let variant = fog().with_rulebook(rulebook);
        let map = variant.map();
        let mut rng = Rng::seeded(seed);
        let position = crowd(&variant, 30, &mut rng);
        let tangled = tangle(&variant, &position, &mut rng);
        let places: Vec<_> = map.provinces().collect();
        let mut orders = Orders::new();
        for power in position.powers_to_order().iter() {
            // A unit's first legal order counts, so some of these take the place of the tangle's.
            for unit in position.units_of(power).filter(|unit| unit.province().index() % 3 == 0) {
                let order = match choose(tangled.orders(), &mut rng) {
                    Some(Order::Move { unit: other, to, .. }) => {
                        Order::Convoy { unit, from: other.province(), to: to.province() }
                    }
                    _ => {
                        let at = choose(&places, &mut rng).unwrap();
                        Order::SupportHold { unit, supported: map.possible_units(at).next().unwrap() }
                    }
                };
                orders.push(power, order);
            }
            orders.submit(power, tangled.of(power).iter().copied());
        }
        let [one, other] = [Resolver::Iterative, Resolver::Reference].map(|resolver| {
            Report::judge(&variant.clone().with_resolver(resolver), position.clone(), &orders)
        });
        prop_assert_eq!(one.after(), other.after());
        prop_assert_eq!(one.rulings(), other.rulings());
    }
}
