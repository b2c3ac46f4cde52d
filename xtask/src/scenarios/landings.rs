//! Where the throws of long games end, against the exact figures of a Markov chain.

use std::fs;

use anyhow::Result;
use boardjudge_monopoly::{
    Agent, Call, Edition, Event, Failure, Money, Observer, Order, Position, Question, Runner,
};
use serde::Deserialize;

use crate::table::Table;
use crate::workspace::root;

/// A deck keeps its one shuffle for a whole game, so many games are needed as well as long ones.
const GAMES: u64 = 1000;
const TURNS: u32 = 4000;
/// In percentage points.
const TOLERANCE: f64 = 0.15;
/// Being in jail is counted apart from visiting it, after the 40 squares.
const IN_JAIL: usize = 40;

#[derive(Deserialize)]
struct Expected {
    paying_at_once: Vec<f64>,
    staying_in_jail: Vec<f64>,
}

/// Buys nothing, and leaves jail at once or as late as it can. Even then it spends a jail card on the
/// last turn, since the chain's decks are never short of one.
struct Walker {
    pays: bool,
}

impl Agent<Edition> for Walker {
    fn act(&mut self, call: &mut Call<Edition>) -> Result<(), Failure> {
        let position = call.state();
        let player = call.seat();
        let card = position.jail_cards(player).iter().next().map(Order::UseCard);
        call.order(match call.rules().question(position) {
            Question::Jail if self.pays => card.unwrap_or(Order::Pay),
            Question::Jail if position.jail_turn(player) == 3 => card.unwrap_or(Order::Throw),
            Question::Throw => Order::Wait(Money::MAX),
            _ => Order::Pass,
        });
        Ok(())
    }
}

/// How many throws have ended on each square.
struct Counts([u64; IN_JAIL + 1]);

impl Observer<Edition> for Counts {
    fn observe(&mut self, position: &Position, event: Event) {
        if let Event::Rested { player, .. } = event {
            let square = position.square(player).index();
            self.0[if position.is_in_jail(player) { IN_JAIL } else { square }] += 1;
        }
    }
}

pub fn run(table: &mut Table) -> Result<()> {
    let expected: Expected =
        ron::from_str(&fs::read_to_string(root().join("testdata/landing-frequencies.ron"))?)?;
    let edition =
        Edition::us().with_player_count(2)?.with_rules("cash: 1000000, auctions: Never")?;
    for (pays, suite, expected) in [
        (true, "landings, paying at once", expected.paying_at_once),
        (false, "landings, staying in jail", expected.staying_in_jail),
    ] {
        let mut runner = Runner::new(&edition).max_turns(TURNS);
        let mut counts = Counts([0; _]);
        for seed in 0..GAMES {
            let mut walkers = [Walker { pays }, Walker { pays }];
            runner.play(&mut edition.start(), &mut walkers, seed, &mut counts);
        }
        let throws: u64 = counts.0.iter().sum();
        let mut widest_gap: f64 = 0.0;
        for (square, (&count, percent)) in counts.0.iter().zip(expected).enumerate() {
            let gap = 100.0 * count as f64 / throws as f64 - percent;
            let why = format!("square {square} is off by {gap:.3} points");
            table.check_that(suite, gap.abs() <= TOLERANCE, why);
            widest_gap = widest_gap.max(gap.abs());
        }
        table.row(suite).note = format!("{throws} throws, off by at most {widest_gap:.3} points");
    }
    Ok(())
}
