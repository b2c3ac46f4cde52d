//! `boardjudge tournament`: many games, on all cores.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Parser, value_parser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;

use super::play::TableArgs;
use super::{App, Command, Status};
use crate::session::{PlayedGame, Tournament};
use crate::terminal::{diagnostics, output};

/// Games are played this many at a time and counted in sequence, so that memory does not grow and
/// the output is the same on any number of threads.
const BATCH: usize = 1024;
/// A thread takes up to this many games at a time, and fewer in a short tournament.
const LARGEST_PART: usize = 16;
/// Later forfeits are only counted and listed.
const MOST_FORFEITS_SHOWN: usize = 5;

/// Play many games among agents, and rank them
#[derive(Debug, Parser)]
#[command(
    name = "tournament",
    after_help = "Examples:
  boardjudge tournament --variant monopoly-us --agent greedy --agent random --games 1000
  boardjudge tournament --variant 'France vs Austria' --agent search --agent greedy --games 20 --out games/"
)]
pub(super) struct HoldTournament {
    #[command(flatten)]
    table: TableArgs,

    /// How many games to play
    #[arg(long, value_name = "N", default_value = "100")]
    games: NonZeroUsize,

    /// The seed from which each game's follows
    #[arg(long, default_value_t = 1)]
    seed: u64,

    /// How many games to play at once [default: one for each core]
    #[arg(long, value_name = "T", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// Save each game in this folder, with games.csv; a second run plays only those that are missing
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,

    /// List the games in this CSV file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Write the standings as JSON
    #[arg(long)]
    json: bool,
}

impl Command for HoldTournament {
    fn run(self, app: &App) -> Result<Status> {
        let games = self.games.get();
        let (start, table) = self.table.set_up(app, self.seed)?;
        let seat_names = start.info().seat_names;
        let seats = start.info().seats;
        let tournament =
            Tournament::new(start, table, self.out.as_deref(), &self.table.rules.option)?;
        let saved = tournament.saved_games();
        if saved > games {
            diagnostics::warning(format_args!(
                "the folder has {saved} games, and the standings and the CSV are of the first {games}; \
                 give --games {saved} for all"
            ));
        }
        let mut standings = tournament.standings(self.csv.as_deref())?;

        let has_human = self.table.has_human();
        let threads = if has_human { 1 } else { self.threads.map_or(0, usize::from) };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {eta} left")?;
        let progress =
            if has_human { ProgressBar::hidden() } else { ProgressBar::new(games as u64) };
        let progress = progress.with_style(style).with_finish(ProgressFinish::AndClear);
        let part_size = (games / (64 * pool.current_num_threads())).clamp(1, LARGEST_PART);

        let mut forfeits_shown = 0;
        for first in (0..games).step_by(BATCH) {
            let numbers = first..games.min(first + BATCH);
            let played =
                pool.install(|| play_in_parallel(&tournament, numbers, part_size, &progress))?;
            for (game, number) in played.iter().zip(first + 1..) {
                for forfeit in
                    game.outcome.forfeits.iter().take(MOST_FORFEITS_SHOWN - forfeits_shown)
                {
                    let seat =
                        &seat_names[seats.iter().take_while(|&seat| seat != forfeit.seat).count()];
                    let warning =
                        format!("in game {number}, {seat} forfeits: its agent {}", forfeit.reason);
                    progress.suspend(|| diagnostics::warning(warning));
                    forfeits_shown += 1;
                }
                standings.add(game)?;
            }
        }
        drop(progress);
        let result = standings.finish()?;
        output::print(&output::json_or_text(self.json, &result, &result.text))?;
        Ok(Status::Done)
    }
}

fn play_in_parallel(
    tournament: &Tournament,
    numbers: Range<usize>,
    part_size: usize,
    progress: &ProgressBar,
) -> Result<Vec<PlayedGame>> {
    let play_part = |first: usize| {
        let part = first..numbers.end.min(first + part_size);
        let played = tournament.play(part.clone(), None)?;
        ensure!(
            played.len() == part.len(),
            "game {} was adjourned, which ends the tournament",
            first + played.len() + 1
        );
        progress.inc(played.len() as u64);
        Ok(played)
    };
    let firsts: Vec<_> = numbers.clone().step_by(part_size).collect();
    let parts: Vec<_> =
        firsts.into_par_iter().with_max_len(1).map(play_part).collect::<Result<_>>()?;
    Ok(parts.into_iter().flatten().collect())
}
