//! `cargo xtask tune`: learns the weights of the search's valuation by self-play, starting from nothing.
//!
//! The first generation of games is between greedy agents. In each later one the search plays itself,
//! with the weights so far. Everything follows from fixed seeds, on any number of threads.

mod self_play;
mod training;

use std::sync::Arc;
use std::{env, fs};

use anyhow::{Context, Result};
use boardjudge_diplomacy::Rng;
use rayon::prelude::*;

use crate::self_play::{Game, Players};
use crate::training::Trainer;

/// For each generation, how many games are played, and the search's effort if it is the search that plays.
const GENERATIONS: &[(u64, Option<usize>)] = &[
    (800, None),
    (300, Some(6)),
    (400, Some(8)),
    (500, Some(10)),
    (600, Some(12)),
    (600, Some(14)),
    (600, Some(16)),
];
/// The games of so many generations are learnt from together.
const WINDOW: usize = 4;

fn main() -> Result<()> {
    let file = env::args().nth(1).context("run this as `cargo xtask tune`")?;
    let variants = self_play::variants()?;
    let mut trainer = Trainer::new(Rng::seeded(1));
    let mut window: Vec<Vec<Game>> = Vec::new();
    for (&(count, effort), generation) in GENERATIONS.iter().zip(0..) {
        let players = match effort {
            None => Players::Greedy,
            Some(effort) => {
                Players::Search { network: Arc::new(trainer.network().clone()), effort }
            }
        };
        let play = |game| self_play::play(&variants, &players, Rng::derive_seed(generation, game));
        let games: Vec<_> = (0..count).into_par_iter().map(play).collect();
        let won = games.iter().filter(|game| game.is_won()).count();
        let error = trainer.error(&variants, &games);
        println!(
            "generation {generation}: {won} of {count} games won; forecasts were off by {error:.4}"
        );

        // The greedy games only serve to get started.
        if generation == 1 || window.len() == WINDOW {
            window.remove(0);
        }
        window.push(games);
        trainer.train(&variants, &window.iter().flatten().collect::<Vec<_>>());
    }
    Ok(fs::write(file, trainer.network().to_string())?)
}
