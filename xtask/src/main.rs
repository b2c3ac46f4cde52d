//! The project's suites and chores: `cargo xtask --help`.

mod api;
mod bench;
mod datc;
mod dependent;
mod draw_maps;
mod exchange;
mod godip;
mod maps;
mod messages;
mod python;
mod replay;
mod scenarios;
mod service;
mod table;
mod vdiplomacy;
mod workspace;

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::table::Table;
use crate::workspace::{Corpus, cargo};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
struct Cli {
    /// The folder of outside data, which must then be complete [default: ../shared, if it is there]
    #[arg(long, global = true, value_name = "DIR")]
    corpus: Option<PathBuf>,

    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    /// Run the workspace's tests and every suite
    TestAll,
    /// Judge the DATC, the field cases, the crowded boards and the order spellings
    Datc {
        /// Only the case or section with this id, such as 6.F.16, 6.F or crowded.7, and show its reports
        filter: Option<String>,
        /// Show the reference resolver's reasoning too
        #[arg(long, requires = "filter")]
        trace: bool,
    },
    /// Replay the recorded games
    Replay {
        /// Only the files whose names contain this
        filter: Option<String>,
    },
    /// Compare vDiplomacy's variants with that site's boards, and replay its games
    Vdiplomacy {
        /// Only the variants whose names on that site contain this
        filter: Option<String>,
    },
    /// Play the Monopoly scenarios and the course's games, and check the landing frequencies
    Scenarios {
        /// Only the scenarios whose names or files contain this, and show their transcripts
        filter: Option<String>,
    },
    /// Export games to the Python package `diplomacy`, and import recorded games and maps
    Exchange,
    /// Read godip's SVG maps, and compare the places of units with its data
    Maps,
    /// Draw the built-in variants' maps whose data has changed
    DrawMaps {
        /// Draw them all, as after a change to the method
        #[arg(long)]
        all: bool,
    },
    /// Read real result mails of njudge, and real replies of language models
    Messages,
    /// Try the service with godip's recorded exchanges and schemathesis, and the viewer in Chromium
    Service,
    /// Build the Python package's wheel, install it, and run its tests
    Python {
        /// For pytest, after `--`. `--all-games` runs every game in lock-step with the package `diplomacy`
        args: Vec<String>,
    },
    /// Compare the crates' public items, the command's help and the OpenAPI document with their snapshots
    Api,
    /// The command itself, for suites that start it
    #[command(hide = true, disable_help_flag = true)]
    Boardjudge {
        #[arg(allow_hyphen_values = true)]
        args: Vec<String>,
    },
    /// Time the judge beside the Python package and the crate `diplomacy`
    Bench {
        /// Only these, with commas: A to G, strength, monopoly, replay, tournament, adjudicate, show, view, maps, serve, python
        filter: Option<String>,
    },
    /// Count instructions with valgrind, and fail if a count has grown by more than a tenth
    Counts {
        /// Record the counts instead
        #[arg(long)]
        accept: bool,
    },
    /// Learn the weights of the search's valuation afresh, by self-play
    Tune,
}

fn main() -> Result<ExitCode> {
    let Cli { corpus, task } = Cli::parse();
    let corpus = Corpus::new(corpus)?;
    let mut table = Table::default();
    match task {
        Task::TestAll => {
            let tests =
                "test --workspace --exclude boardjudge-python --exclude benches --no-fail-fast";
            table.ran("cargo test", cargo().args(tests.split(' ')).status()?);
            table.ran("tidy", cargo().args(["test", "--package=xtask", "--test=tidy"]).status()?);
            datc::run(None, false, &mut table)?;
            replay::run(None, &corpus, &mut table)?;
            vdiplomacy::run(None, &corpus, &mut table)?;
            scenarios::run(None, &corpus, &mut table)?;
            exchange::run(&corpus, &mut table)?;
            maps::run(&corpus, &mut table)?;
            messages::run(&corpus, &mut table)?;
            service::run(&corpus, &mut table)?;
            service::viewer_beside(&corpus, &mut table, |table| {
                dependent::run(table);
                python::run(&[], &corpus, table)
            })?;
        }
        Task::Datc { filter, trace } => datc::run(filter.as_deref(), trace, &mut table)?,
        Task::Replay { filter } => replay::run(filter.as_deref(), &corpus, &mut table)?,
        Task::Vdiplomacy { filter } => vdiplomacy::run(filter.as_deref(), &corpus, &mut table)?,
        Task::Scenarios { filter } => scenarios::run(filter.as_deref(), &corpus, &mut table)?,
        Task::Exchange => exchange::run(&corpus, &mut table)?,
        Task::Messages => messages::run(&corpus, &mut table)?,
        Task::Maps => maps::run(&corpus, &mut table)?,
        Task::Service => {
            service::viewer_beside(&corpus, &mut table, |table| service::run(&corpus, table))?;
        }
        Task::Python { args } => python::run(&args, &corpus, &mut table)?,
        Task::Api => api::run(&mut table)?,
        Task::Boardjudge { args } => {
            return Ok(boardjudge::run(["boardjudge".into()].into_iter().chain(args)).into());
        }
        Task::DrawMaps { all } => return draw_maps::run(all).map(|()| ExitCode::SUCCESS),
        Task::Bench { filter } => return bench::time(filter.as_deref(), &corpus),
        Task::Tune => return bench::tune(),
        Task::Counts { accept } => return bench::count(accept, &corpus),
    }
    print!("{table}");
    Ok(if table.all_passed() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
