//! Many combinations of plans at once, against the ordinary judge.

use boardjudge_diplomacy::*;
use proptest::{prelude::prop, proptest};

use crate::boards::{crowd, tangle};
use crate::{classical_with, seeded, twenty_twenty};

/// Small whole numbers, so that sums are exact in any sequence.
struct Scrambled;

fn scramble(power: Power, place: usize, salt: usize) -> f32 {
    (Rng::derive_seed((power.index() * 4 + salt) as u64, place as u64) % 2001) as f32 - 1000.0
}

impl Weights for Scrambled {
    fn unit(&self, power: Power, unit: Unit) -> f32 {
        scramble(power, unit.province().index(), usize::from(unit.location().is_coast()))
    }

    fn dislodged(&self, power: Power, unit: Unit) -> f32 {
        scramble(power, unit.province().index(), 2)
    }

    fn centre(&self, power: Power, centre: Province) -> f32 {
        scramble(power, centre.index(), 3)
    }
}

/// By power, its plans. Most of their orders are those of one tangle, so that they still match.
fn plans(
    variant: &Variant,
    position: &Position,
    count: usize,
    rng: &mut Rng,
) -> Vec<Vec<Vec<Order>>> {
    let [main, other] = [(); 2].map(|()| tangle(variant, position, rng));
    let mut generator = OrderGenerator::new(variant);
    let mut plan = |power: Power| {
        let mut random = Orders::new();
        generator.sample(position, power.into(), rng, &mut random);
        // A unit's first order counts, and the others are refused.
        let mut plan = Vec::new();
        for (orders, eighths) in [(&random, 1), (&other, 1), (&main, 7), (&random, 4)] {
            plan.extend(orders.of(power).iter().filter(|_| rng.below(8) < eighths));
        }
        plan
    };
    variant.powers().map(|power| (0..count).map(|_| plan(power)).collect()).collect()
}

#[track_caller]
fn check(
    judge: &mut PlanJudge,
    combinations: Combinations,
    orders: impl Fn(usize) -> Orders,
    count: usize,
) {
    let variant = &judge.variant().clone();
    let positions = judge.positions(combinations).unwrap();
    let sums = judge.sums(combinations, &Scrambled).unwrap();
    assert_eq!([positions.len(), sums.len()], [count; 2]);
    let mut ordinary = Judge::new(variant);
    for cell in 0..count {
        let mut expected = judge.position().clone();
        let accepted = ordinary.play(&mut expected, &orders(cell), &mut ()).accepted();
        let sheet = || {
            let line =
                |(power, &order)| (variant.power_name(power), variant.map().write_order(order));
            format!("{variant:?}, cell {cell}: {:?}", accepted.iter().map(line).collect::<Vec<_>>())
        };
        assert!(positions[cell] == expected, "{}", sheet());
        assert!(sums[cell] == Scrambled.sum(variant, &expected), "{}", sheet());
    }
}

/// Checks a matrix of this shape, and a list of as many combinations.
fn check_position(
    variant: &Variant,
    position: &Position,
    [height, width]: [usize; 2],
    rng: &mut Rng,
) {
    let plans = plans(variant, position, height.max(width), rng);
    let powers: Seats = variant.players().iter().take(4).collect();
    let rows: Seats = powers.iter().step_by(2).collect();
    let count = |power| if rows.contains(power) { height } else { width };
    let mut judge = PlanJudge::new(variant, variant.start());
    judge.add(Power::new(0), &[Order::Waive]);
    judge.reset(position);
    for power in powers.iter() {
        for (number, plan) in plans[power.index()][..count(power)].iter().enumerate() {
            assert_eq!(judge.add(power, plan), number);
        }
    }
    let orders = |choice: &dyn Fn(usize, Power) -> usize| {
        let mut orders = Orders::new();
        for (index, power) in powers.iter().enumerate() {
            orders.submit(power, plans[power.index()][choice(index, power)].iter().copied());
        }
        orders
    };

    let pairs = Combinations::Pairs { rows, columns: powers - rows };
    let of_pair = |cell: usize| {
        orders(&|_, power| if rows.contains(power) { cell / width } else { cell % width })
    };
    check(&mut judge, pairs, of_pair, height * width);

    let numbers = powers.iter().cycle().take(height * width * powers.len());
    let list: Vec<_> = numbers.map(|power| rng.below(count(power))).collect();
    let of_entry = |cell: usize| orders(&|index, _| list[cell * powers.len() + index]);
    check(&mut judge, Combinations::List { powers, plans: &list }, of_entry, height * width);
}

fn check_crowd(variant: &Variant, size: usize, shape: [usize; 2], seed: u64) {
    let rng = &mut Rng::seeded(seed);
    check_position(variant, &crowd(variant, size, rng), shape, rng);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_cell_is_the_ordinary_judges_under_every_rulebook(
        size in 4..60usize,
        shape in [3..12usize, 3..12usize],
        seed: u64,
        rulebook in prop::sample::select(Rulebook::ALL),
    ) {
        check_crowd(&Variant::classical().with_rulebook(rulebook), size, shape, seed);
    }

    #[test]
    fn every_cell_is_the_ordinary_judges_on_a_map_with_ports(size in 4..60usize, seed: u64) {
        check_crowd(&twenty_twenty(), size, [8, 8], seed);
    }
}

#[test]
fn every_cell_is_the_ordinary_judges_on_every_variant_and_under_every_option() {
    let options = ["brannan: true", "dislodged_prevents: false", "retreat_to_convoy_origin: false"];
    let options = options.map(|option| (classical_with(&format!("rules: ({option})")), 30));
    for (variant, boards) in Variant::built_ins().map(|variant| (variant, 2)).chain(options) {
        for seed in 0..boards {
            check_crowd(&variant, 30, [6, 5], seed);
        }
    }
}

#[test]
fn matrices_and_lists_of_any_shape_are_whole() {
    for (shape, seed) in
        [[1, 1], [1, 1100], [1100, 1], [70, 67], [32, 32], [3, 400]].into_iter().zip(0..)
    {
        check_crowd(&Variant::classical(), 20, shape, seed);
    }
}

#[test]
fn every_phase_of_a_game_is_the_ordinary_judges() {
    let won_at_once = classical_with("victory: [(centres: 5, at_once: true)]");
    for variant in [Variant::classical(), won_at_once] {
        let rng = &mut Rng::seeded(1);
        let mut game = Record::new(&variant);
        let mut agents = vec![Greedy::default(); 7];
        Runner::new(&variant).max_turns(14).play_recorded(&mut game, &mut agents, 1, &mut ());
        for step in 0..game.len() {
            check_position(&variant, game.state_at(step), [4, 4], rng);
        }
    }
}

#[test]
fn illegal_orders_are_named_and_combinations_must_fit() {
    let variant = Variant::classical();
    let [france, italy, turkey] =
        ["France", "Italy", "Turkey"].map(|it| variant.power(it).unwrap());
    let parse = |text| variant.map().parse_order(text).unwrap();
    let mut judge = PlanJudge::new(&variant, variant.start());
    judge.add(france, &["A PAR - BUR"].map(parse));
    judge.add(france, &["A PAR - MUN", "A PAR - BUR", "A PAR H", "A ROM H"].map(parse));
    judge.add(italy, &["A ROM H"].map(parse));
    let refused: Vec<_> =
        judge.refused().iter().map(|it| (it.power, it.plan, it.index, it.refusal)).collect();
    let expected =
        [(0, Refusal::OutOfReach), (2, Refusal::AlreadyOrdered), (3, Refusal::ForeignUnit)];
    assert_eq!(refused, expected.map(|(index, refusal)| (france, 1, index, refusal)));

    let both = Seats::from(france) | italy.into();
    let pairs = |rows, columns| Combinations::Pairs { rows, columns };
    let list = |plans| Combinations::List { powers: both, plans };
    for (combinations, error) in [
        (pairs(both, italy.into()), CombinationError::OnBothSides(italy)),
        (pairs(both, Seats::NONE), CombinationError::UnevenSide(france, italy)),
        (
            pairs(france.into(), turkey.into()),
            CombinationError::NoSuchPlan { power: turkey, plan: 0 },
        ),
        (list(&[1, 1]), CombinationError::NoSuchPlan { power: italy, plan: 1 }),
        (list(&[0]), CombinationError::RaggedList { numbers: 1, powers: 2 }),
    ] {
        assert_eq!(judge.positions(combinations), Err(error));
    }
    assert_eq!(judge.positions(list(&[])), Ok(Vec::new()));
}
