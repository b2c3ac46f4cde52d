//! The command line of pictures.

use std::path::PathBuf;

use clap::Args;

use super::{Foreign, Sight};

#[derive(Debug, Args)]
pub(crate) struct Render {
    /// A game file, or another judge's record as for `replay`; without one, --variant is drawn bare
    #[arg(value_name = "GAME", required_unless_present = "variant")]
    pub path: Option<PathBuf>,

    /// The .svg or .png file to write [default: SVG on standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// A past phase with its orders and results, such as F1902M, 'turn 12' or 'step 7'
    #[arg(long, group = "subject", requires = "path")]
    pub phase: Option<String>,

    /// The last phase that was judged
    #[arg(long, group = "subject", requires = "path")]
    pub last: bool,

    /// The opening position
    #[arg(long, group = "subject")]
    pub start: bool,

    /// A chart of centres by year, or net worth by turn
    #[arg(long, group = "subject", requires = "path")]
    pub chart: bool,

    /// Monopoly: where the game's throws ended, or with no game those of 2,000 among greedy agents
    #[arg(long, group = "subject")]
    pub heat: bool,

    #[command(flatten)]
    pub sight: Sight,

    #[command(flatten)]
    pub drawing: Drawing,

    #[command(flatten)]
    pub foreign: Foreign,
}

#[derive(Debug, Args)]
pub(crate) struct Drawing {
    /// Diplomacy: a designer's SVG map, in godip's format [default: the variant's, or our own]
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,

    /// The width of a PNG [default: the picture's own]
    #[arg(long, value_name = "PIXELS")]
    pub width: Option<u32>,
}
