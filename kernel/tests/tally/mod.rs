//! A very small game for testing the kernel, which can be told to break a law.
//!
//! Each round two seats add 1 or 2 to a tally. If that makes it a multiple of five, the first seat
//! must add again in an extra phase, which is otherwise idle. Then a coin adds 0 or 1.

use std::convert::Infallible;
use std::error::Error;

use boardjudge_kernel::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Flaw {
    #[default]
    None,
    ListsAnIllegalOrder,
    FavoursTheFirstToSubmit,
    WrongDefault,
    LosesTheRoundInJson,
    MisreadsText,
    PlaysDifferentlyWhenWatched,
    LetsAnyoneOrder,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub flaw: Flaw,
    pub goal: Option<u32>,
}

/// Three steps make a round: both seats, the extra phase, the coin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Count {
    pub step: u32,
    pub tally: u32,
}

impl Rules for Tally {
    type State = Count;
    type Phase = u32;
    type Order = u32;
    type Refusal = &'static str;
    type Chance = u32;
    type Event = u32;
    type Buffers = ();
    type OrderGenerator = ();
    type WakeConditions = ();

    fn seats(&self) -> Seats {
        Seats::first(2)
    }

    fn start(&self) -> Count {
        Count { step: 0, tally: 0 }
    }

    fn buffers(&self) {}

    fn phase(&self, count: &Count) -> u32 {
        count.step
    }

    fn turn(&self, count: &Count) -> Turn {
        match count.step % 3 {
            _ if self.goal.is_some_and(|goal| count.tally >= goal) => {
                Turn::Over { winners: Seats::first(2) }
            }
            0 => Turn::Seats(Seats::first(2)),
            1 if count.tally.is_multiple_of(5) => Turn::Seats(Seats::first(1)),
            1 => Turn::Idle,
            _ => Turn::Chance,
        }
    }

    fn validate(
        &self,
        count: &Count,
        seat: Seat,
        orders: &[u32],
        _: &mut (),
        verdicts: &mut Verdicts<Self>,
    ) {
        let may_order = matches!(self.turn(count), Turn::Seats(seats) if seats.contains(seat));
        for &order in orders {
            verdicts.give(match order {
                _ if !may_order && self.flaw != Flaw::LetsAnyoneOrder => Err("not your turn"),
                2 if count.tally == 7 => Err("no two on a seven"),
                1 | 2 => Ok(order),
                _ => Err("add one or two"),
            });
        }
    }

    fn default_orders(&self, _: &Count, _: Seat) -> Vec<u32> {
        if self.flaw == Flaw::WrongDefault { vec![1] } else { Vec::new() }
    }

    fn advance(
        &self,
        count: &mut Count,
        orders: Accepted<u32>,
        _: &mut (),
        observer: &mut impl Observer<Self>,
    ) {
        count.step += 1;
        count.tally += orders.orders().iter().sum::<u32>();
        match self.flaw {
            Flaw::FavoursTheFirstToSubmit => count.tally += orders.orders().first().unwrap_or(&0),
            Flaw::PlaysDifferentlyWhenWatched => count.tally += u32::from(watches(observer)),
            _ => {}
        }
        observer.observe(count, count.tally);
    }

    fn apply_chance(
        &self,
        count: &mut Count,
        &coin: &u32,
        _: &mut impl Observer<Self>,
    ) -> Result<(), &'static str> {
        if coin > 1 {
            return Err("a coin has two sides");
        }
        *count = Count { step: count.step + 1, tally: count.tally + coin };
        Ok(())
    }

    fn resign(&self, count: &mut Count, _: Seat, _: &mut impl Observer<Self>) {
        count.tally = 0;
    }

    fn score(&self, count: &Count, _: Seat) -> f64 {
        count.tally.into()
    }

    fn order_generator(&self) {}

    fn list_orders(&self, count: &Count, _: Seat, _: &mut ()) -> Vec<u32> {
        (1..=if count.tally == 7 && self.flaw != Flaw::ListsAnIllegalOrder { 1 } else { 2 })
            .collect()
    }

    fn sample_orders(
        &self,
        count: &Count,
        seats: Seats,
        _: &mut (),
        rng: &mut Rng,
        orders: &mut Submissions<u32>,
    ) {
        for seat in seats.iter() {
            orders.push(seat, if count.tally == 7 { 1 } else { 1 + rng.below(2) as u32 });
        }
    }

    fn sample_chance(&self, _: &Count, rng: &mut Rng) -> Option<u32> {
        Some(rng.below(2) as u32)
    }
}

fn watches<O: Observer<Tally>>(_: &O) -> bool {
    O::WATCHES
}

impl Notation for Tally {
    const GAME: &str = "tally";

    type Options = Tally;
    type Setup = Count;
    type SetupError = Infallible;

    fn store(&self) -> (&[String], Tally) {
        (&[], self.clone())
    }

    fn restore(_: &[String], rules: Tally) -> Result<Tally, Box<dyn Error>> {
        Ok(rules)
    }

    fn write_chance(&self, coin: &u32) -> String {
        coin.to_string()
    }

    fn parse_chance(&self, text: &str) -> Option<u32> {
        text.parse().ok()
    }

    fn write_order(&self, order: &u32) -> String {
        "+".repeat(*order as usize)
    }

    fn read_order(&self, _: &Count, _: Seat, text: &str) -> Result<u32, Diagnostic> {
        Ok(if self.flaw == Flaw::MisreadsText { 1 } else { text.len() as u32 })
    }

    fn write_state(&self, count: &Count) -> Count {
        Count {
            step: if self.flaw == Flaw::LosesTheRoundInJson { count.step % 3 } else { count.step },
            ..*count
        }
    }

    fn read_state(&self, count: &Count) -> Result<Count, Infallible> {
        Ok(count.clone())
    }
}

impl Reporting for Tally {
    fn summary(&self, count: &Count) -> String {
        format!("the tally is {}\n", count.tally)
    }
}
