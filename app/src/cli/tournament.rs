//! `boardjudge tournament`: many games, on all cores.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{self, Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Parser, value_parser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;

use super::args::PictureArgs;
use super::play::TableArgs;
use super::{App, Command, Status};
use crate::session::{Drawing, OpenGame, PictureOutput, PlayedGame, Tournament, wire};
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
  boardjudge tournament --variant 'France vs Austria' --agent search --agent greedy --games 20 --out games/
  boardjudge tournament --variant islands.ron --agent greedy --max-years 20 --system draw-size --picture centres.png"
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

    /// Diplomacy: give the powers points by draw-size, sum-of-squares, tribute, opentribute, carnage or
    /// c-diplo [default: the --from game's own, or sum-of-squares]
    #[arg(long)]
    system: Option<String>,

    /// Diplomacy: draw who owns each centre at the end, in this .svg or .png file
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,

    #[command(flatten)]
    picture_args: PictureArgs,

    /// Write the standings as JSON
    #[arg(long)]
    json: bool,
}

impl Command for HoldTournament {
    fn run(self, app: &App) -> Result<Status> {
        ensure!(
            self.picture.is_some() || self.picture_args.is_empty(),
            "--labels, --region, --map and --width are for --picture"
        );
        let games = self.games.get();
        let (start, table) = self.table.set_up(app, self.seed)?;
        let seat_names = start.info().seat_names;
        let seats = start.info().seats;
        if self.picture.is_some() {
            self.try_drawing(&start)?;
        }
        let system = self.system.as_deref();
        let tournament =
            Tournament::new(start, table, system, self.out.as_deref(), &self.table.rules.option)?;
        // The picture may go into the folder, which exists only now.
        let picture = self.picture.as_deref().map(|path| self.picture_output(path)).transpose()?;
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
        // Neither the standings nor the picture are lost because the other cannot be written.
        let printed = output::print(&output::json_or_text(self.json, &result, &result.text));
        if let Some(output) = picture {
            self.picture_args.write(output, &self.drawing(&tournament.start, &result.centres)?)?;
        }
        printed?;
        Ok(Status::Done)
    }
}

impl HoldTournament {
    fn drawing(&self, start: &OpenGame, centres: &[wire::CentreShares]) -> Result<Drawing> {
        let map = self.picture_args.map.as_deref();
        start.drawing_of_centres(centres, self.games.get(), map, &self.picture_args.style())
    }

    /// Finds a bad map, region or width before any game is played.
    fn try_drawing(&self, start: &OpenGame) -> Result<()> {
        let drawing = self.drawing(start, &[])?;
        if let Some(width) = self.picture_args.width {
            drawing.picture.to_png(Some(width))?;
        }
        Ok(())
    }

    fn picture_output(&self, path: &Path) -> Result<PictureOutput> {
        ensure!(path != "-", "the standings go to standard output, so give --picture a file");
        let is_list = |csv: &PathBuf| path::absolute(csv).ok() == path::absolute(path).ok();
        ensure!(!self.csv.as_ref().is_some_and(is_list), "--csv and --picture name the same file");
        self.picture_args.output(path)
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
