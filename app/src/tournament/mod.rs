//! `boardjudge tournament`: many games, on all cores.

mod folder;
mod list;
mod report;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use boardjudge_kernel::runner::{Ending, Outcome};
use boardjudge_kernel::tournament::{Fixture, Standings};
use boardjudge_kernel::{Record, Runner};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;
use serde_json::Value;

pub(crate) use self::folder::Folder;
use self::list::List;
pub(crate) use self::list::{COLUMNS, destination as list_destination};
use crate::cli::Tournament;
use crate::erased::Played;
use crate::game_file::with_record;
use crate::games::{Hosted, Statistics};
use crate::table::{self, NOTE, Table};
use crate::{Status, diagnostics, output};

/// Games are played this many at a time and counted in sequence, so that memory does not grow and
/// the output is the same on any number of threads.
const BATCH: usize = 1024;
/// Later forfeits are only counted and listed.
const MOST_FORFEITS_SHOWN: usize = 5;

pub(crate) fn run(args: &Tournament) -> Result<Status> {
    let (start, _) = table::start(&args.table)?;
    with_record!(start, record => hold(&Table::new(&record, &args.table, args.seed)?, args))
}

/// One game that has been played.
struct Game<R: Hosted> {
    number: usize,
    fixture: Fixture,
    outcome: Outcome,
    scores: Vec<f64>,
    statistics: R::Statistics,
}

/// All of them.
struct Totals<R: Hosted> {
    standings: Standings,
    /// How many games had each number of turns.
    lengths: BTreeMap<u32, u64>,
    cut_off: u64,
    statistics: Option<R::Statistics>,
}

fn hold<R: Hosted>(table: &Table<R>, args: &Tournament) -> Result<Status> {
    let (games, entrants) = (args.games.get(), &table.args.agent);
    let folder =
        args.out.as_deref().map(|path| Folder::open(path, table, args.seed)).transpose()?;
    if let Some(saved) = folder.as_ref().map(Folder::len).filter(|&saved| saved > games) {
        diagnostics::warning(format_args!(
            "the folder has {saved} games, and the standings and the CSV are of the first {games}; give --games {saved} for all"
        ));
    }
    let csv = args.csv.clone().or(args.out.as_ref().map(|folder| folder.join("games.csv")));
    let mut list = csv.map(|path| List::create(&path, table)).transpose()?;

    let has_human = entrants.iter().any(|entrant| entrant.is_human());
    let threads = if has_human { 1 } else { args.threads.map_or(0, usize::from) };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {eta} left")?;
    let progress = if has_human { ProgressBar::hidden() } else { ProgressBar::new(games as u64) };
    let progress = progress.with_style(style).with_finish(ProgressFinish::AndClear);

    let mut totals = Totals::new(table, Some(R::Statistics::default()));
    let mut forfeits_shown = 0;
    for first in (0..games).step_by(BATCH) {
        let play = |runner: &mut Option<Runner<R>>, number| {
            let runner = match runner {
                Some(runner) => runner,
                None => runner.insert(table.runner()?),
            };
            play(table, runner, folder.as_ref(), number).inspect(|_| progress.inc(1))
        };
        let numbers =
            (first..games.min(first + BATCH)).into_par_iter().with_max_len(1 + games / 64);
        for game in pool.install(|| numbers.map_init(|| None, play).collect::<Result<Vec<_>>>())? {
            for forfeit in game.outcome.forfeits.iter().take(MOST_FORFEITS_SHOWN - forfeits_shown) {
                let seat = table.rules.seat_name(forfeit.seat);
                progress.suspend(|| {
                    diagnostics::warning(format_args!(
                        "in game {}, {seat} forfeits: its agent {}",
                        game.number + 1,
                        forfeit.reason
                    ))
                });
                forfeits_shown += 1;
            }
            list.as_mut().map(|list| list.add(table, &game)).transpose()?;
            totals.add(game);
        }
    }
    drop(progress);
    list.map(List::finish).transpose()?;
    let report = if args.json {
        format!("{}\n", report::to_json(table, &totals, args.seed))
    } else {
        report::to_text(table, &totals, args.seed)
    };
    output::print(&report)?;
    Ok(Status::Done)
}

/// Plays a game, unless the folder has it.
fn play<R: Hosted>(
    table: &Table<R>,
    runner: &mut Runner<R>,
    folder: Option<&Folder>,
    number: usize,
) -> Result<Game<R>> {
    let (fixture, mut statistics) = (table.schedule.fixture(number), R::Statistics::default());
    let (outcome, scores) = match folder {
        None => {
            let mut state = table.start.clone();
            let outcome = runner.play(
                &mut state,
                &mut table.agents(&fixture, false)?,
                fixture.seed,
                &mut statistics,
            );
            (outcome, table.scores(&state))
        }
        Some(folder) if let Some((record, outcome)) = folder.load(table, number, &fixture)? => {
            record.history().replay(&mut statistics)?;
            (outcome, table.scores(record.state()))
        }
        Some(folder) => {
            let mut record = Record::starting_from(&table.rules, table.start.clone());
            let outcome = runner.play_recorded(
                &mut record,
                &mut table.agents(&fixture, false)?,
                fixture.seed,
                &mut statistics,
            );
            record.metadata_mut().insert(NOTE.into(), table.note(&fixture, &outcome));
            if outcome.ending != Ending::Adjourned {
                folder.save(number, &record)?;
            }
            (outcome, table.scores(record.state()))
        }
    };
    anyhow::ensure!(
        outcome.ending != Ending::Adjourned,
        "game {} was adjourned, which ends the tournament",
        number + 1
    );
    Ok(Game { number, fixture, outcome, scores, statistics })
}

/// The standings of games that were played elsewhere, as JSON and as text.
pub(crate) fn count<R: Hosted>(
    table: &Table<R>,
    seed: u64,
    games: Vec<Played>,
    csv: Option<PathBuf>,
) -> Result<(Value, String)> {
    let (mut totals, mut list) =
        (Totals::new(table, None), csv.map(|path| List::create(&path, table)).transpose()?);
    for (number, Played { outcome, scores, .. }) in games.into_iter().enumerate() {
        let game = Game {
            number,
            fixture: table.schedule.fixture(number),
            outcome,
            scores,
            statistics: R::Statistics::default(),
        };
        list.as_mut().map(|list| list.add(table, &game)).transpose()?;
        totals.add(game);
    }
    list.map(List::finish).transpose()?;
    Ok((report::to_json(table, &totals, seed), report::to_text(table, &totals, seed)))
}

impl<R: Hosted> Totals<R> {
    fn new(table: &Table<R>, statistics: Option<R::Statistics>) -> Self {
        let standings = Standings::new(table.rules.seats(), table.args.agent.len());
        Totals { standings, lengths: BTreeMap::new(), cut_off: 0, statistics }
    }

    fn add(&mut self, game: Game<R>) {
        self.standings.add(&game.fixture, &game.scores, &game.outcome);
        *self.lengths.entry(game.outcome.turns).or_default() += 1;
        self.cut_off += u64::from(game.outcome.ending == Ending::Limit);
        if let Some(statistics) = &mut self.statistics {
            statistics.add(game.statistics);
        }
    }

    /// The fewest turns within which this percentage of the games ended.
    fn length(&self, percent: u64) -> u32 {
        let wanted = (self.standings.all().games * percent).div_ceil(100);
        let mut ended = 0;
        let is_enough = |&(_, games): &(&u32, &u64)| {
            ended += games;
            ended >= wanted
        };
        self.lengths.iter().find(is_enough).map_or(0, |(&turns, _)| turns)
    }
}
