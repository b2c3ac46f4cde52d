//! The tournament systems. The figures are worked out from their formulas.

use boardjudge_diplomacy::{PositionBuilder, Power, Record, Rng, Scoring, Variant};
use proptest::prelude::*;

use crate::seeded;

/// Gives the powers these numbers of centres, in this phase.
fn set(game: &mut Record, phase: &str, counts: [usize; 7]) {
    let variant = game.rules().clone();
    let mut centres = variant.map().centres().iter().map(|&centre| variant.map().code(centre));
    let owners = variant
        .powers()
        .zip(counts)
        .flat_map(|(power, count)| vec![variant.power_name(power); count]);
    let changes: Vec<_> = owners
        .map(|owner| format!("centre {owner}: {}", centres.next().unwrap()))
        .chain([format!("phase {phase}")])
        .collect();
    game.edit(&["clear"].into_iter().chain(changes.iter().map(String::as_str)).collect::<Vec<_>>())
        .unwrap();
}

fn game(counts: [usize; 7]) -> Record {
    let mut game = Record::new(&Variant::classical());
    set(&mut game, "S1908M", counts);
    game
}

fn points(system: &str, game: &Record) -> Vec<f64> {
    system
        .parse::<Scoring>()
        .unwrap()
        .points(game)
        .into_iter()
        .map(|(_, points)| (points * 100.0).round() / 100.0)
        .collect()
}

#[test]
fn the_published_example() {
    let game = game([10, 8, 6, 5, 3, 2, 0]);
    assert_eq!(points("Draw size", &game), [16.67, 16.67, 16.67, 16.67, 16.67, 16.67, 0.]);
    assert_eq!(points("Sum of squares", &game), [42.02, 26.89, 15.13, 10.50, 3.78, 1.68, 0.]);
    assert_eq!(points("Tribute", &game), [41., 15., 13., 12., 10., 9., 0.]);
    assert_eq!(points("OpenTribute", &game), [100., 56., 48., 44., 36., 32., 0.]);
    assert_eq!(points("Carnage", &game), [7010., 6008., 5006., 4005., 3003., 2002., 1000.]);
    assert_eq!(points("C-Diplo", &game), [49., 23., 14., 6., 4., 3., 1.]);
}

#[test]
fn ties_share_and_the_later_fallen_ranks_higher() {
    let mut game = game([10, 10, 6, 6, 0, 2, 0]);
    game.judge(&mut ()).unwrap();
    set(&mut game, "S1909M", [11, 11, 6, 6, 0, 0, 0]);
    assert_eq!(points("tribute", &game), [32.5, 32.5, 17.5, 17.5, 0., 0., 0.]);
    assert_eq!(points("opentribute", &game), [77., 77., 47., 47., 0., 0., 0.]);
    assert_eq!(points("carnage", &game), [6511., 6511., 4506., 4506., 1500., 3000., 1500.]);
    assert_eq!(points("c-diplo", &game), [38., 38., 10.5, 10.5, 1., 1., 1.]);

    assert!(game.agree([0, 6].map(Power::new).into_iter().collect()).is_err());
    game.agree([0, 2].map(Power::new).into_iter().collect()).unwrap();
    assert_eq!(points("draw-size", &game), [50., 0., 50., 0., 0., 0., 0.]);
}

#[test]
fn a_solo_and_a_concession_take_all() {
    let mut conceded = game([5, 10, 6, 6, 3, 2, 2]);
    conceded.agree(Power::new(0).into()).unwrap();
    for game in [game([18, 16, 0, 0, 0, 0, 0]), conceded] {
        for (system, solo) in Scoring::all().zip([100., 100., 100., 340., 28034., 100.]) {
            assert_eq!(points(&system.to_string(), &game), [solo, 0., 0., 0., 0., 0., 0.]);
        }
    }
}

/// A game in which the first player has `lead` centres, and some of the others share the rest.
fn lopsided(variant: &Variant, lead: usize, rng: &mut Rng) -> Record {
    let players: Vec<_> = variant.players().iter().collect();
    let rivals = 1 + rng.below(players.len() - 1);
    let mut board = PositionBuilder::new(variant, variant.start().phase());
    for (index, &centre) in variant.map().centres().iter().enumerate() {
        if index < lead {
            board.centre(players[0], centre).unwrap();
        } else if rng.below(4) > 0 {
            board.centre(players[1 + rng.below(rivals)], centre).unwrap();
        }
    }
    Record::starting_from(variant, board.build().unwrap())
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn no_draw_outscores_a_solo_or_falls_below_its_losers(seed: u64) {
        let mut rng = Rng::seeded(seed);
        for variant in Variant::built_ins() {
            let mut solo = Record::new(&variant);
            solo.agree(variant.players().iter().next().unwrap().into()).unwrap();
            let lead = 1 + rng.below(variant.map().centres().len());
            let draw = lopsided(&variant, lead, &mut rng);
            for system in Scoring::all() {
                let best = system.points(&solo)[0].1;
                for (_, points) in system.points(&draw) {
                    let name = variant.name();
                    prop_assert!((0.0..=best).contains(&points), "{name}, {system}: {points} of {best}");
                }
            }
        }
    }
}
