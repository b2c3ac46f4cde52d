//! Monopoly's agent `greedy`, as a program that plays one seat of one game after another.
//! `cargo xtask bench opponent` builds it against the sources of the first release, so it
//! uses only names that those have too.
//!
//! Each line of input is a JSON list: whether a game begins, the number of players, a seat and a
//! position. The answer is a list of orders, or `null` for none.

use std::error::Error;
use std::io;

use boardjudge_monopoly::{Agent, Call, Edition, Failure, Greedy, Player, Record, Runner, Setup};

/// Lets an agent answer one question. A bystander passes once. Any further question adjourns the game.
struct AskedOnce<'a> {
    agent: Option<&'a mut Greedy>,
    is_bystander: bool,
}

impl Agent<Edition> for AskedOnce<'_> {
    fn act(&mut self, call: &mut Call<'_, Edition>) -> Result<(), Failure> {
        match self.agent.take() {
            Some(agent) => agent.act(call),
            None if std::mem::take(&mut self.is_bystander) => Ok(()),
            None => Err(Failure::Adjourned),
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let us = Edition::us();
    let mut greedy = Greedy::default();
    for line in io::stdin().lines() {
        let (begins, players, seat, setup): (bool, usize, Player, Setup) =
            serde_json::from_str(&line?)?;
        if begins {
            greedy = Greedy::default();
        }
        let edition = us.with_player_count(players)?;
        let mut agents: Vec<_> =
            (0..players).map(|_| AskedOnce { agent: None, is_bystander: true }).collect();
        agents[seat.index()] = AskedOnce { agent: Some(&mut greedy), is_bystander: false };

        // An agent answers only to a runner, so one step is played and its orders are read off.
        let mut record = Record::starting_from(&edition, edition.position(&setup)?);
        Runner::new(&edition).max_turns(1).play_recorded(&mut record, &mut agents, 0, &mut ());
        let first_step =
            serde_json::from_str::<serde_json::Value>(&record.to_json())?["steps"][0].take();
        println!("{}", first_step["orders"][edition.player_name(seat)]);
    }
    Ok(())
}
