//! The hint of a game that has no analysis: what its agent `search` would answer.

use anyhow::{Context, Result};
use boardjudge_kernel::{Agent, Call, Failure, Record, Runner, Seat};

use super::guide::Situation;
use crate::session::{GameSupport, SearchOptions};

/// Asks the agent in a game of its own, in which the other seats give no orders.
pub(crate) fn answer_of_search<R: GameSupport>(
    rules: &R,
    state: &R::State,
    seat: Seat,
    options: &SearchOptions,
) -> Result<String> {
    let lacks = || format!("{} has no agent `search` to give one", R::TITLE);
    let mut search = Some(rules.search(options.effort).with_context(lacks)?);
    let mut agents = Vec::new();
    for other in rules.seats().iter() {
        agents.push(AskedOnce { agent: search.take_if(|_| other == seat), was_asked: false });
    }
    let mut trial = Record::starting_from(rules, rules.state_to_play_on(state));
    Runner::new(rules).max_turns(1).play_recorded(&mut trial, &mut agents, options.seed, &mut ());

    let lines = trial.orders_at(0).and_then(|orders| orders.get(&seat)).into_iter().flatten();
    let mut orders: Vec<_> = lines.filter_map(|line| line.followed()).cloned().collect();
    if orders.is_empty() {
        orders = rules.default_orders(state, seat);
    }
    let guide = rules.guide();
    let at = Situation { rules, state, seat };
    let spelt: Vec<_> = orders.iter().map(|order| guide.spell(&at, order)).collect();
    Ok(if spelt.is_empty() {
        "`search` would give no order.\n".to_owned()
    } else {
        format!("`search` would answer: {}\n", spelt.join("; "))
    })
}

/// Lets an agent answer, or with none passes. A second question adjourns the game.
struct AskedOnce<R: GameSupport> {
    agent: Option<Box<dyn Agent<R>>>,
    was_asked: bool,
}

impl<R: GameSupport> Agent<R> for AskedOnce<R> {
    fn act(&mut self, call: &mut Call<'_, R>) -> Result<(), Failure> {
        if std::mem::replace(&mut self.was_asked, true) {
            return Err(Failure::Adjourned);
        }
        self.agent.as_mut().map_or(Ok(()), |agent| agent.act(call))
    }
}
