//! The two resolvers check each other.

use boardjudge_diplomacy::{
    Event, Judge, Orders, Outcome, Position, Resolver, Rng, Rulebook, Variant,
};
use proptest::prelude::*;

use crate::boards::{archipelago, crowd, tangle};
use crate::{outcomes, puzzle, seeded, twenty_twenty};

fn judge(
    variant: &Variant,
    resolver: Resolver,
    position: &Position,
    orders: &Orders,
) -> (Position, Vec<Event>) {
    let mut next = position.clone();
    let mut events = Vec::new();
    Judge::new(&variant.clone().with_resolver(resolver)).play(&mut next, orders, &mut events);
    events.retain(|event| !matches!(event, Event::Traced(_)));
    (next, events)
}

/// The events of a random board, once the resolvers are seen to agree on them and on the result.
pub fn agreed_events(variant: &Variant, size: usize, seed: u64) -> Vec<Event> {
    let mut rng = Rng::seeded(seed);
    let position = crowd(variant, size, &mut rng);
    let orders = tangle(variant, &position, &mut rng);
    let [iterative, reference] = [Resolver::Iterative, Resolver::Reference]
        .map(|resolver| judge(variant, resolver, &position, &orders));
    let sheet: Vec<_> = orders
        .iter()
        .map(|(power, &order)| (variant.power_name(power), variant.map().write_order(order)))
        .collect();
    assert_eq!(iterative, reference, "seed {seed}: {sheet:?}");
    iterative.1
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn the_resolvers_agree_on_the_classical_map(
        size in 4..60usize,
        seed: u64,
        rulebook in prop::sample::select(Rulebook::ALL),
    ) {
        agreed_events(&Variant::classical().with_rulebook(rulebook), size, seed);
    }

    #[test]
    fn the_resolvers_agree_on_twenty_twenty(size in 4..60usize, seed: u64) {
        agreed_events(&twenty_twenty(), size, seed);
    }
}

#[test]
fn the_resolvers_agree_on_every_variant_and_under_every_option() {
    let with = |rules| {
        Variant::from_ron(&format!(
            "(format: 1, name: \"X\", extends: \"Classical\", rules: ({rules}))"
        ))
        .unwrap()
    };
    let options = ["brannan: true", "dislodged_prevents: false", "land_fallback: Always"].map(with);
    for (variant, boards) in Variant::built_ins()
        .map(|variant| (variant, 60))
        .chain(options.map(|variant| (variant, 1000)))
    {
        for (&rulebook, seed) in Rulebook::ALL.iter().cycle().zip(0..boards) {
            agreed_events(&variant.clone().with_rulebook(rulebook), 24, seed);
        }
    }
}

#[test]
fn the_random_boards_have_paradoxes_and_rings_on_every_map() {
    let many_seas = Variant::from_ron(&archipelago(9, &[])).unwrap();
    for (variant, size) in [(Variant::classical(), 30), (twenty_twenty(), 30), (many_seas, 60)] {
        let events: Vec<_> =
            (0..1000).flat_map(|seed| agreed_events(&variant, size, seed)).collect();
        let count = |wanted: fn(&Outcome) -> bool| {
            events
                .iter()
                .filter(|event| matches!(event, Event::Judged { outcome, .. } if wanted(outcome)))
                .count()
        };
        let paradoxes = count(|outcome| *outcome == Outcome::StoppedByParadox);
        let broken = count(|outcome| matches!(outcome, Outcome::ConvoyBroken { .. }));
        let in_rings = count(|outcome| matches!(outcome, Outcome::Moved { in_ring: true, .. }));

        assert!(
            broken >= 20 && paradoxes >= 10 && in_rings >= 20,
            "{}: {paradoxes}, {broken}, {in_rings}",
            variant.name()
        );
    }
}

/// An iterative resolver that stops every undecided convoy gets this wrong, and no DATC case tells.
#[test]
fn a_convoy_that_only_waits_on_a_paradox_still_lands() {
    for resolver in [Resolver::Iterative, Resolver::Reference] {
        let report = puzzle(
            &Variant::classical().with_resolver(resolver),
            include_str!("../../../testdata/examples/pandin.txt"),
        );
        let outcomes = outcomes(&report);
        for expected in [
            "F WAL - ENG: fails destroyed",
            "A BRE - LON VIA: fails",
            "F ENG C A BRE - LON: disrupted",
            "A GAS - WAL VIA: succeeds",
            "F MAO C A GAS - WAL: available",
        ] {
            assert!(
                outcomes.iter().any(|outcome| outcome == expected),
                "{expected} is not in {outcomes:?}"
            );
        }
    }
}

#[test]
fn the_trace_shows_both_guesses_and_the_backup_rule() {
    let ring = "Turkey: F Ank - Con; A Con - Smy; A Smy - Ank";
    assert!(puzzle(&Variant::classical(), ring).trace().is_empty());
    insta::assert_snapshot!(
        puzzle(&Variant::classical().with_resolver(Resolver::Reference), ring).trace().join("\n")
    );
}
