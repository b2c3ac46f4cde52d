//! The agent `search:4096`, as a program that plays France vs Austria. `cargo xtask bench strength` builds
//! it against the sources of the first release, so it uses only names that those have too.
//!
//! Each line of input is a seed, a power and a position, as a JSON list. The answer is a list of orders.

use std::error::Error;
use std::io;

use boardjudge_diplomacy::{Agent, Event, Random, Runner, Search, Setup, Variant};

fn main() -> Result<(), Box<dyn Error>> {
    let variant = Variant::built_in("France vs Austria").ok_or("no such variant")?;
    let effort = std::env::args().nth(1).ok_or("no effort is given")?.parse()?;
    for line in io::stdin().lines() {
        let (seed, name, setup): (u64, String, Setup) = serde_json::from_str(&line?)?;
        let seat = variant.power(&name).ok_or("no such power")?;
        let mut agents: Vec<Box<dyn Agent<Variant>>> = vec![Box::new(Random), Box::new(Random)];
        agents[seat.index()] = Box::new(Search::new(&variant, effort));

        // An agent answers only to a runner, so one phase is played and its orders are read off.
        let mut events = Vec::new();
        let mut position = variant.position(&setup)?;
        Runner::new(&variant).max_turns(1).play(&mut position, &mut agents, seed, &mut events);
        let mut orders = Vec::new();
        for event in events {
            if let Event::Judged { power, order, by_default: false, .. } = event
                && power == seat
            {
                orders.push(variant.map().write_order(order));
            }
        }
        println!("{}", serde_json::to_string(&orders)?);
    }
    Ok(())
}
