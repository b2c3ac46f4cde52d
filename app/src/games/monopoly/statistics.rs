//! Where throws end, how much is built and traded, and what bankrupts the players.

use std::cmp::Reverse;

use boardjudge_kernel::sort::sort_by_key;
use boardjudge_monopoly::{
    Agent, Debt, Edition, Event, Greedy, Landings, Observer, Player, Position, Reason, Runner,
};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::session::Loss;

#[derive(Debug, Default)]
pub struct Counter {
    landings: Landings,
    builds: u64,
    trades: u64,
    /// Each debt that could not be paid, with its turn, counted from one.
    ruinous_debts: Vec<(Debt, u32)>,
}

impl Observer<Edition> for Counter {
    #[inline(always)]
    fn observe(&mut self, position: &Position, event: Event) {
        self.landings.observe(position, event);
        match event {
            Event::Built { levels, .. } => self.builds += u64::from(levels),
            Event::Traded { .. } => self.trades += 1,
            Event::Bankrupt { debt: Some(debt), .. } => {
                self.ruinous_debts.push((debt, position.turns() + 1));
            }
            _ => {}
        }
    }
}

impl Counter {
    /// The debt that a player could not pay, if there was one.
    pub(super) fn bankruptcy(&self, edition: &Edition, player: Player) -> Option<Loss> {
        let (debt, turn) = self.ruinous_debts.iter().find(|(debt, _)| debt.debtor == player)?;
        let name = |square| edition.square_name(square);
        let (cause, what_for) = match debt.reason {
            Reason::Rent(square) => ("rent", format!("in rent on {}", name(square))),
            Reason::Tax(square) => ("tax", format!("on {}", name(square))),
            Reason::Card(_) => ("card", "for a card".into()),
            Reason::Fine => ("fine", "to leave jail".into()),
            Reason::Bid(square) => ("bid", format!("for its bid on {}", name(square))),
            Reason::Interest => ("interest", "in interest on mortgages".into()),
            _ => ("debt", "in all".into()),
        };
        let sum = edition.write_money(debt.amount);
        let reason = format!("went bankrupt in turn {turn}, owing {sum} {what_for}");
        Some(Loss::new(player, cause, reason))
    }

    /// The builds, the trades, the throws that ended on each square, and those that ended in jail.
    pub(super) fn into_counts(self, edition: &Edition) -> Vec<u64> {
        let mut counts = vec![self.builds, self.trades];
        counts.extend(edition.squares().map(|square| self.landings.on(square)));
        counts.push(self.landings.in_jail());
        counts
    }
}

#[derive(Serialize)]
struct Landing<'a> {
    /// `None` for the jail itself.
    square: Option<usize>,
    name: &'a str,
    throws: u64,
    percent: f64,
}

/// From the sums of [`Counter::into_counts`].
pub(super) fn summarise(
    edition: &Edition,
    counts: &[u64],
    games: u64,
) -> (Map<String, Value>, String) {
    let [builds, trades, throws @ ..] = counts else { return Default::default() };
    let [builds, trades] = [builds, trades].map(|&count| count as f64 / games as f64);
    let all_throws = throws.iter().sum::<u64>().max(1) as f64;
    let mut landings = Vec::new();
    for (square, &throws) in edition.squares().map(Some).chain([None]).zip(throws) {
        landings.push(Landing {
            square: square.map(|square| square.index()),
            name: square.map_or("in jail", |square| edition.square_name(square)),
            throws,
            percent: 100.0 * throws as f64 / all_throws,
        });
    }
    let mut keys = Map::new();
    keys.insert("landings".into(), json!(landings));
    keys.insert("mean_builds".into(), builds.into());
    keys.insert("mean_trades".into(), trades.into());

    sort_by_key(&mut landings, |landing| Reverse(landing.throws));
    let most: Vec<_> = landings
        .iter()
        .take(6)
        .map(|Landing { name, percent, .. }| format!("{name} {percent:.2}%"))
        .collect();
    let text = format!(
        "A game has {builds:.1} builds and {trades:.1} trades on average.\n\
         Most throws end: {}. (The JSON has every square.)\n",
        most.join(", ")
    );
    (keys, text)
}

/// Where throws end in many games among greedy agents.
pub(super) fn usual_landings(edition: &Edition) -> Landings {
    const GAMES: u64 = 2000;
    const TURNS: u32 = 400;
    let mut runner = Runner::new(edition).max_turns(TURNS);
    let mut counter = Counter::default();
    for seed in 0..GAMES {
        let greedy = |_| Box::new(Greedy::default()) as Box<dyn Agent<Edition>>;
        let mut agents: Vec<_> = edition.players().iter().map(greedy).collect();
        runner.play(&mut edition.start(), &mut agents, seed, &mut counter);
    }
    counter.landings
}
