use boardjudge_kernel::{Judge, Rng, Rules, Submissions, Turn};

use super::*;
use crate::report::Author;

/// Whether the shortcut takes a text. If it does, the full reader must make the same of it.
fn is_taken(variant: &Variant, position: &Position, author: Option<Power>, text: &str) -> bool {
    let Some(short) = read_standard_list(variant, position, author, text) else { return false };
    let writer = author.map_or(Author::Unnamed, Author::Power);
    let full = Sheet::read_orders(variant, position, text, writer).unwrap().to_submitted();
    // Unlike `==`, this compares the spans too.
    let shown = |orders: &AuthoredOrders<Variant>| -> Vec<_> {
        orders.iter().map(|order| format!("{order:?}")).collect()
    };
    assert_eq!(shown(&short), shown(&full.now), "{}, {author:?}:\n{text}", variant.name());
    assert!(full.later.is_empty(), "{}:\n{text}", variant.name());
    true
}

fn one_of<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.below(choices.len())]
}

/// Some of a power's orders in a random layout, perhaps with two for one unit.
fn list(variant: &Variant, power: Power, legal: &[Order], rng: &mut Rng) -> String {
    let name = variant.power_name(power);
    let mut text = match rng.below(4) {
        0 => String::new(),
        1 => format!("{}:{}", name.to_uppercase(), one_of(rng, &["\n", " "])),
        2 => format!("{}:{}", name.to_lowercase(), one_of(rng, &["\n\n", ""])),
        _ => format!("{name}:{}", one_of(rng, &["\n  ", " "])),
    };
    for index in 0..rng.below(6) {
        if index > 0 {
            text +=
                one_of(rng, &["\n", "\n", "; ", ";", " ;  ", ", ", ",", " ,  ", " \n    ", "\n\n"]);
        }
        text += &variant.map().write_order(legal[rng.below(legal.len())]);
    }
    text
}

/// The text with something put in anywhere, which mostly makes the shortcut decline it.
fn spoilt(text: &str, rng: &mut Rng) -> String {
    let extras =
        [" ", "\n", ";", ",", ":", "-", "/", "//", "\n--\n", "A", " H", " VIA", "\nWAIVE\n"];
    let (before, after) = text.split_at(text.floor_char_boundary(rng.below(text.len() + 1)));
    [before, one_of(rng, &extras), after].concat()
}

#[test]
fn it_reads_as_the_full_reader_does() {
    let mut rng = Rng::seeded(1);
    let mut tried = 0;
    let mut taken = 0;
    for variant in Variant::built_ins().filter(|variant| variant.map().len() < 300) {
        let mut judge = Judge::new(&variant);
        let mut generator = variant.order_generator();
        let mut position = variant.start().clone();
        for _ in 0..9 {
            judge.skip_idle(&mut position, &mut ());
            let Turn::Seats(powers) = variant.turn(&position) else { break };
            let mut lists = Vec::new();
            for _ in 0..2 {
                let Some(power) = rng.pick(powers.iter()) else { break };
                let legal = variant.list_orders(&position, power, &mut generator);
                let text = list(&variant, power, &legal, &mut rng);
                let author = Some(power).filter(|_| rng.below(2) == 0);
                tried += 1;
                taken += usize::from(is_taken(&variant, &position, author, &text));
                is_taken(&variant, &position, author, &spoilt(&text, &mut rng));
                lists.push(text);
            }
            is_taken(&variant, &position, None, &lists.join("\n"));
            let mut orders = Submissions::new();
            variant.sample_orders(&position, powers, &mut generator, &mut rng, &mut orders);
            judge.play(&mut position, &orders, &mut ());
        }
    }
    assert!(taken * 10 > tried * 8, "it takes only {taken} of {tried} texts");
}

#[test]
fn it_declines_whatever_needs_thought() {
    let variant = Variant::classical();
    let takes = |author, text| is_taken(&variant, variant.start(), variant.power(author), text);
    assert!(takes("", "FRANCE:\nA PAR - BUR\nRussia: F STP/SC - BOT; A WAR S A MOS"));
    assert!(takes("", "A PAR - BUR\nA MUN - BUR"));
    assert!(takes("", "A PAR - BUR, A MAR S A PAR - BUR"));
    assert!(!takes("", "A PAR - BUR, PIC"));
    assert!(!takes("", "A PAR - MOS"));
    assert!(!takes("", "A PAR - BUR // or not"));
    assert!(!takes("", "A PAR - BUR\n--\nA MAR H"));
    assert!(!takes("", "Press: A PAR - BUR"));
    assert!(!takes("", "A PAR B"));
    assert!(!takes("Italy", "France: A PAR - BUR"));
}
