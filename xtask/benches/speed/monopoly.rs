//! The Monopoly games that are timed and counted.

use boardjudge_monopoly::{
    Agent, Call, Edition, Event, Failure, Money, Observer, Order, Question, Runner,
};

pub const GAMES: u64 = 1000;
const MOST_TURNS: u32 = 400;

/// Games among four greedy players under the official rules. Returns the turns and the wins.
pub fn play<A: Agent<Edition> + Default>(
    edition: &Edition,
    observer: &mut impl Observer<Edition>,
) -> (usize, usize) {
    let mut runner = Runner::new(edition).max_turns(MOST_TURNS);
    let start = edition.start();
    let mut position = start.clone();
    let mut turns = 0;
    let mut wins = 0;
    for seed in 0..GAMES {
        position.clone_from(&start);
        let outcome =
            runner.play(&mut position, &mut [(); 4].map(|()| A::default()), seed, observer);
        turns += outcome.turns as usize;
        wins += outcome.winners.len();
    }
    (turns, wins)
}

/// Buys what it lands on if it has the cash, and leaves every other decision to the default.
#[derive(Default)]
pub struct Buyer;

impl Agent<Edition> for Buyer {
    #[inline]
    fn act(&mut self, call: &mut Call<'_, Edition>) -> Result<(), Failure> {
        let edition = call.rules();
        match edition.question(call.state()) {
            Question::Buy(square) if call.state().cash(call.seat()) >= edition.price(square) => {
                call.order(Order::Buy);
            }
            Question::Throw => call.order(Order::Wait(Money::MAX)),
            _ => {}
        }
        Ok(())
    }
}

/// Counts purchases, builds and trades, to show that the players really play.
#[derive(Default)]
pub struct Activity {
    pub purchases: usize,
    pub builds: usize,
    pub trades: usize,
}

impl Observer<Edition> for Activity {
    fn observe(&mut self, _: &boardjudge_monopoly::Position, event: Event) {
        match event {
            Event::Bought { .. } => self.purchases += 1,
            Event::Built { levels, .. } => self.builds += usize::from(levels),
            Event::Traded { .. } => self.trades += 1,
            _ => {}
        }
    }
}
