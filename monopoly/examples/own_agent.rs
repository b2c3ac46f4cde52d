//! An agent that buys whatever it can afford, against a built-in one.

use boardjudge_monopoly::{Agent, Call, Edition, Failure, Greedy, Order, Question, Runner};

struct Buyer;

impl Agent<Edition> for Buyer {
    fn act(&mut self, call: &mut Call<Edition>) -> Result<(), Failure> {
        if let Question::Buy(_) = call.rules().question(call.state()) {
            call.order(Order::Buy);
        }
        Ok(())
    }
}

fn main() {
    let edition = Edition::us().with_player_count(2).unwrap();
    let mut agents: [Box<dyn Agent<_>>; 2] = [Box::new(Buyer), Box::new(Greedy::default())];
    let mut position = edition.start();
    let outcome =
        Runner::new(&edition).max_turns(1000).play(&mut position, &mut agents, 1, &mut ());
    println!("After {} turns:\n{}", outcome.turns, edition.summary(&position));
}
