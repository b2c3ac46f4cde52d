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
        let (position, player) = (call.state(), call.seat());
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

struct Counts([u64; 41]);

impl Observer<Edition> for Counts {
    fn observe(&mut self, position: &Position, event: Event) {
        if let Event::Rested { player, .. } = event {
            self.0
                [if position.is_in_jail(player) { 40 } else { position.square(player).index() }] +=
                1;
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
        let (mut runner, mut counts) = (Runner::new(&edition).max_turns(TURNS), Counts([0; _]));
        for seed in 0..GAMES {
            runner.play(
                &mut edition.start(),
                &mut [Walker { pays }, Walker { pays }],
                seed,
                &mut counts,
            );
        }
        let throws = counts.0.iter().sum::<u64>();
        let gaps: Vec<_> = counts
            .0
            .iter()
            .zip(expected)
            .map(|(&count, share)| 100.0 * count as f64 / throws as f64 - share)
            .collect();
        for (square, gap) in gaps.iter().enumerate() {
            table.check(
                suite,
                if gap.abs() <= TOLERANCE {
                    Ok(())
                } else {
                    Err(format!("square {square} is off by {gap:.3} points"))
                },
            );
        }
        table.row(suite).note = format!(
            "{throws} throws, off by at most {:.3} points",
            gaps.iter().fold(0.0, |most, gap| gap.abs().max(most))
        );
    }
    Ok(())
}
