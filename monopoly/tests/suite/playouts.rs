//! Playouts that nobody watches take shortcuts, and must end just as watched ones do.

use boardjudge_monopoly::kernel::runner::Outcome;
use boardjudge_monopoly::*;

use crate::laws::{HOUSE_RULES, crowded, editions, seated, wild_order};

/// Gives up to three orders, legal or not, and then often a wait or a legal answer.
struct Wild;

impl Agent<Edition> for Wild {
    fn act(&mut self, call: &mut Call<Edition>) -> Result<(), Failure> {
        for _ in 0..call.rng().below(4) {
            if call.rng().below(3) == 0 {
                let order = wild_order(call.rules(), call.state(), call.seat(), call.rng());
                call.order(order);
            } else {
                call.order_at_random();
            }
        }
        if call.rng().below(4) == 0 {
            call.order(Order::Wait(Money::new(500)));
        }
        Ok(())
    }
}

/// Every edition in turn with some house rules, at its start or in a crowded position.
fn starts(count: usize) -> impl Iterator<Item = (Edition, Position)> {
    let all: Vec<_> = editions().collect();
    (0..count).map(move |seed| {
        let rng = &mut Rng::seeded(seed as u64);
        let mut edition = all[seed % all.len()].clone();
        for rule in HOUSE_RULES.into_iter().filter(|_| rng.below(6) == 0) {
            // A small board cannot take every rule, such as many deeds dealt.
            edition = edition.with_rules(rule).unwrap_or(edition);
        }
        let edition = seated(&edition, rng);
        let position = if rng.below(2) == 0 { edition.start() } else { crowded(&edition, rng) };
        (edition, position)
    })
}

fn play<A: Agent<Edition>>(
    edition: &Edition,
    start: &Position,
    agent: fn() -> A,
    observer: &mut impl Observer<Edition>,
) -> (Position, Outcome) {
    let mut position = start.clone();
    let mut agents: Vec<_> = edition.players().iter().map(|_| agent()).collect();
    let outcome = Runner::new(edition).max_turns(200).play(&mut position, &mut agents, 1, observer);
    (position, outcome)
}

#[test]
fn wild_agents_end_alike_whether_or_not_they_are_watched() {
    for (edition, start) in starts(120) {
        let unwatched = play(&edition, &start, || Wild, &mut ());
        let rules: Vec<_> = edition.house_rules().collect();
        assert_eq!(unwatched, play(&edition, &start, || Wild, &mut Vec::new()), "{rules:?}");
        assert_eq!(unwatched.1.forfeits, []);
    }
}

#[test]
fn so_do_greedy_agents_and_none_of_their_orders_is_refused() {
    for (edition, start) in starts(300) {
        let (position, outcome) = play(&edition, &start, Greedy::default, &mut ());
        let rules: Vec<_> = edition.house_rules().collect();
        assert!(outcome.forfeits.is_empty() && outcome.refused.is_empty(), "{outcome:?} {rules:?}");
        let watched = play(&edition, &start, Greedy::default, &mut Vec::new());
        assert_eq!((position, outcome), watched, "{rules:?}");
    }
}
