//! The built-in agents that choose actions in a batch.

use anyhow::Result;
use boardjudge::session::{Entrant, GameSupport};
use boardjudge_kernel::agent::Adviser;
use boardjudge_kernel::{Agent, Rng, Seat};

/// One of each agent that has been asked so far. They keep nothing from one question to the next,
/// so all the games of a batch can share them.
pub struct BuiltIns<R: GameSupport> {
    rules: R,
    /// It is made for the first question.
    adviser: Option<Adviser<R>>,
    by_name: Vec<(String, Box<dyn Agent<R> + Send>)>,
}

impl<R: GameSupport> BuiltIns<R> {
    pub fn new(rules: &R) -> Self {
        BuiltIns { rules: rules.clone(), adviser: None, by_name: Vec::new() }
    }

    /// The legal orders that a built-in agent gives for a seat.
    pub fn ask(
        &mut self,
        entrant: &Entrant,
        state: &R::State,
        seat: Seat,
        rng: &mut Rng,
    ) -> Result<&[R::Order]> {
        let name = entrant.to_string();
        let index = self.by_name.iter().take_while(|(known, _)| *known != name).count();
        if index == self.by_name.len() {
            self.by_name.push((name, entrant.built_in_agent(&self.rules)?));
        }
        let agent = &mut self.by_name[index].1;
        let adviser = self.adviser.get_or_insert_with(|| Adviser::new(&self.rules));
        let orders = adviser.ask(agent, state, seat, next_seed(rng))?;
        agent.leave(state, None);
        Ok(orders)
    }

    /// The same, of an agent that the caller keeps.
    pub fn ask_own(
        &mut self,
        agent: &mut impl Agent<R>,
        state: &R::State,
        seat: Seat,
        rng: &mut Rng,
    ) -> Result<&[R::Order]> {
        let adviser = self.adviser.get_or_insert_with(|| Adviser::new(&self.rules));
        Ok(adviser.ask(agent, state, seat, next_seed(rng))?)
    }
}

fn next_seed(rng: &mut Rng) -> u64 {
    rng.below(u32::MAX as usize) as u64
}
