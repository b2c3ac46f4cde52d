//! Known orders, wrapped in random mixes of what surrounds them in real messages.

use boardjudge_diplomacy::{
    Game, Order, OrderGenerator, Orders, PostedResults, Power, Rng, Sheet, Variant,
};
use proptest::prelude::*;

use crate::boards::choose;
use crate::seeded;

/// In each of these, `{}` stands for an order that is legal and is not meant.
const OPENINGS: [&str; 12] = [
    "",
    "Hi Sam,\n",
    "Subject: orders\nFrom: Pat Doe\n\nHello!",
    "Sorry for the delay. Paris was lovely, and I hope that Rome is next.",
    "> {}\n> {}\n",
    "On Friday, Kim Roe wrote:\n> {}\n>\n> {}\n",
    "[quote=Kim]{}\n{}[/quote]",
    "<think>\n{}\nNo, better {}.\n</think>",
    "press to all\n{}\nendpress",
    "Do NOT use these:\n{}\n{}\n",
    "If Kim agrees:\n{}\n",
    "I first thought of {}, but that is too slow.",
];
const ENDINGS: [&str; 11] = [
    "",
    "Thanks!",
    "\nBest regards,\nPat\nLondon",
    "\n-- \nPat Doe, Vienna\n{}",
    "\n-----Original Message-----\nFrom: Pat\n{}\n{}",
    "\nOn Fri, 3 May 2024 at 10:42, Pat Doe\nwrote:\n{}",
    "\nPRESS\nTo all my neighbours: expect {}.\n{}",
    "\nOld orders:\n{}",
    "\n> {}",
    "\nOtherwise:\n{}",
    "\nsignoff\n{}",
];

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    choose(items, rng).unwrap()
}

fn sample(game: &Game, power: Power, rng: &mut Rng) -> Vec<Order> {
    let mut orders = Orders::new();
    OrderGenerator::new(game.variant()).sample(game.position(), power.into(), rng, &mut orders);
    orders.iter().map(|(_, &order)| order).collect()
}

/// An order in standard notation, or with the provinces' names.
fn spell(variant: &Variant, order: Order, in_full: bool) -> String {
    let map = variant.map();
    let name = |word: &str| match map.province(word) {
        Some(province) if in_full => map.name(province).to_owned(),
        _ => word.to_owned(),
    };
    map.write_order(order).split(' ').map(name).collect::<Vec<_>>().join(" ")
}

fn wrap(line: &str, width: usize) -> String {
    let mut lines = vec![String::new()];
    for word in line.split(' ') {
        if lines[lines.len() - 1].len() + word.len() > width {
            lines.push(String::new());
        }
        *lines.last_mut().unwrap() += &format!("{word} ");
    }
    lines.join("\n")
}

fn message(game: &Game, power: Power, meant: &[Order], rng: &mut Rng) -> String {
    let variant = game.variant();
    let in_full = pick(rng, &[false, true]);
    let orders: Vec<_> = meant.iter().map(|&order| spell(variant, order, in_full)).collect();
    let list = match pick(rng, &["\n", "\n- ", ", ", "; ", ". "]) {
        separator if separator.starts_with('\n') => orders.join(separator),
        separator => wrap(&orders.join(separator), pick(rng, &[30, 45, 60, 72, 500])),
    };
    let parts = [
        pick(rng, &OPENINGS),
        pick(rng, &OPENINGS),
        &list,
        pick(rng, &ENDINGS),
        pick(rng, &ENDINGS),
    ];
    let mut text = parts.join("\n");
    while text.contains("{}") {
        let others = sample(game, power, rng);
        let other =
            others.first().map_or(String::new(), |_| spell(variant, pick(rng, &others), in_full));
        text = text.replacen("{}", &other, 1);
    }
    text
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn the_orders_that_are_followed_are_those_that_were_meant(seed: u64) {
        let variant = Variant::classical();
        let mut rng = Rng::seeded(seed);
        let mut game = Game::new(&variant);
        for _ in 0..7 {
            for power in game.position().powers_to_order().iter() {
                let mut meant = sample(&game, power, &mut rng);
                // Some units get no order, so that a stray one would be followed.
                meant.truncate(meant.len().div_ceil(2) + 1);
                let text = message(&game, power, &meant, &mut rng);
                game.submit(power, &text).unwrap();
                prop_assert_eq!(game.pending_orders(power), meant, "{}", text);
                prop_assert!(game.later_orders(power).is_empty(), "{}", text);
            }
            game.judge().unwrap();
        }
    }
}

/// The scraps that the reader gives a meaning to, parted by `¦`.
const SCRAPS: &str = "A Par - Bur¦F Bre¦Mar¦ S ¦ - ¦Build¦Remove¦OTB¦ or ¦else¦ and ¦If ¦dislodged¦Retreats:¦\
    Builds¦Orders¦Units¦Centres¦France¦Germany:¦Eng:¦Spring 1901¦F02¦Winter¦1903¦\n¦\n¦\n¦\n\n¦ ¦ ¦, ¦,¦. ¦;¦:¦\t¦|¦\
    > ¦>>> ¦[quote]¦[/quote]¦[b]¦[/b]¦[spoiler=é]¦[/spoiler]¦<think>¦</think>¦<orders>¦</orders>¦\"orders\": [¦\"¦'¦]¦(¦)¦\
    (*cut*)¦~~¦<¦&gt;¦--¦#¦[10:42] ¦10:42 é: ¦From: ¦Subject: ¦é wrote:¦press to¦endpress¦Actually¦instead of¦\
    Change ¦ to ¦Cancel ¦Scratch that¦All hold¦Waive 2¦Unit,From,To¦Power\tOrder¦Ownership of centers¦é¦→¦😈¦?";

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_mix_of_scraps_is_read_and_each_fault_is_on_one_of_its_lines(seed: u64) {
        let mut rng = Rng::seeded(seed);
        let scraps: Vec<_> = SCRAPS.split('¦').collect();
        let text: String = (0..=rng.below(24)).map(|_| pick(&mut rng, &scraps)).collect();
        let variant = Variant::classical();
        _ = PostedResults::judge(&variant, &text);
        _ = Sheet::read_inferring_units(&variant, &text);
        let mut game = Game::new(&variant);
        let Ok(receipt) = game.submit(variant.power("France").unwrap(), &text) else { return Ok(()) };
        for fault in receipt.faults {
            let span = fault.diagnostic.span;
            let line = text.split('\n').nth(span.line - 1).unwrap();
            prop_assert!(span.column <= line.chars().count(), "{:?} in {:?}", span, text);
        }
        prop_assert_eq!(Game::from_json(&game.to_json()).unwrap().to_json(), game.to_json());
        game.judge().unwrap();
    }
}
