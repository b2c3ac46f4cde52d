//! The games that the valuation learns from.

use std::sync::Arc;

use anyhow::{Context, Result};
use boardjudge_diplomacy::tuning::Network;
use boardjudge_diplomacy::{
    Forecast, Greedy, Judge, OrderGenerator, Orders, PhaseKind, Position, Rng, Runner, Search,
    Variant,
};

const MOST_YEARS: u32 = 12;
/// One power's orders are random in one of so many movement phases, to show what mistakes lead to.
const PHASES_PER_BLUNDER: usize = 24;

pub enum Players {
    Greedy,
    Search { network: Arc<Network>, effort: usize },
}

pub struct Game {
    /// Its index among the variants.
    pub variant: usize,
    /// Each movement phase, and the end of the game if it was won.
    pub positions: Vec<Position>,
}

impl Game {
    pub fn is_won(&self) -> bool {
        self.positions.last().is_some_and(|last| !last.winners().is_empty())
    }
}

/// Each is listed as often as it is to be played.
pub fn variants() -> Result<Vec<Variant>> {
    let classical = Variant::classical();
    let names: Vec<_> = classical.powers().map(|power| classical.power_name(power)).collect();
    let mut variants = Vec::new();
    for (index, first) in names.iter().enumerate() {
        for second in &names[index + 1..] {
            variants.push(classical.clone().with_powers([first, second])?);
        }
    }
    for (name, times) in [
        ("Classical", 9),
        ("France vs Austria", 4),
        ("Cold War", 2),
        ("Ancient Mediterranean", 2),
        ("Hundred", 2),
        ("North Sea Wars", 1),
    ] {
        variants.extend(vec![Variant::built_in(name).context(name)?; times]);
    }
    Ok(variants)
}

pub fn play(variants: &[Variant], players: &Players, seed: u64) -> Game {
    let rng = &mut Rng::seeded(seed);
    let index = rng.below(variants.len());
    let variant = &variants[index];
    let mut judge = Judge::new(variant);
    let mut generator = OrderGenerator::new(variant);
    let mut runner = Runner::new(variant).max_turns(1);
    let mut greedy = vec![Greedy::default(); variant.players().len()];
    let mut search = match players {
        Players::Greedy => None,
        Players::Search { network, effort } => {
            let forecast = Forecast::with_network(variant, network.clone());
            Some(Search::with_valuation(variant, *effort, forecast))
        }
    };

    // Greedy agents open half of the games, so that the search meets positions that it would avoid.
    let mut position = variant.start().clone();
    for _ in 0..rng.below(2) * rng.below(3 * variant.players().len()) {
        runner.play(&mut position, &mut greedy, rng.below(u32::MAX as usize) as u64, &mut ());
    }

    let last_year = position.phase().year() + MOST_YEARS;
    let mut positions = Vec::new();
    while position.winners().is_empty() && position.phase().year() < last_year {
        let is_movement = position.phase().kind() == PhaseKind::Movement;
        if is_movement {
            positions.push(position.clone());
        }
        let Some(search) = &mut search else {
            runner.play(&mut position, &mut greedy, rng.below(u32::MAX as usize) as u64, &mut ());
            continue;
        };
        let mut orders = Orders::new();
        if is_movement
            && rng.below(PHASES_PER_BLUNDER) == 0
            && let Some(power) = rng.pick(position.powers_to_order().iter())
        {
            // A unit's first order counts.
            generator.sample(&position, power.into(), rng, &mut orders);
        }
        let chosen = search.choose(&position, variant.players(), rng);
        orders.extend(chosen.iter().map(|(power, &order)| (power, order)));
        judge.play(&mut position, &orders, &mut ());
        judge.skip_idle(&mut position, &mut ());
    }
    if !position.winners().is_empty() {
        positions.push(position);
    }
    Game { variant: index, positions }
}
