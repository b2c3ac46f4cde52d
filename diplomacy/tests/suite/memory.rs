//! Positions are small, and a phase allocates nothing.

use allocation_counter::measure;
use boardjudge_diplomacy::{Judge, OrderGenerator, Orders, Position, Rng, Variant};

use crate::boards::{crowd, tangle};

#[test]
fn a_classical_position_takes_at_most_512_bytes() {
    let variant = Variant::classical();
    let heap = measure(|| drop(variant.start().clone())).bytes_total as usize;
    assert!(heap > 0 && heap + size_of::<Position>() <= 512, "{heap} + {}", size_of::<Position>());
}

#[test]
fn once_its_buffers_exist_a_phase_allocates_nothing() {
    // Under fog, each order is checked on a copy of what its power sees.
    for variant in Variant::built_ins().filter(|variant| !variant.has_fog()) {
        let mut judge = Judge::new(&variant);
        let mut generator = OrderGenerator::new(&variant);
        let mut orders = Orders::new();
        let mut position = variant.start().clone();
        let mut rng = Rng::seeded(1);
        let boards: Vec<_> = (0..100).map(|_| crowd(&variant, 40, &mut rng)).collect();
        let tangles: Vec<_> =
            boards.iter().map(|board| tangle(&variant, board, &mut rng)).collect();

        let mut play = || {
            let mut rng = Rng::seeded(2);
            position.clone_from(variant.start());
            for phase in 0..200 {
                orders.clear();
                // Every so often nobody orders, so that civil disorder has its turn.
                if phase % 7 > 0 {
                    generator.sample(&position, variant.players(), &mut rng, &mut orders);
                }
                judge.play(&mut position, &orders, &mut ());
            }
            for (board, orders) in boards.iter().zip(&tangles) {
                position.clone_from(board);
                judge.play(&mut position, orders, &mut ());
            }
        };
        play();
        assert_eq!(measure(play).count_total, 0, "{}", variant.name());
    }
}
