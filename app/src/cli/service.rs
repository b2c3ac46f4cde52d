//! The command line of the service and the viewer.

use std::{net::IpAddr, path::PathBuf, time::Duration};

use clap::Args;

use super::{Foreign, Sight, seconds};

#[derive(Debug, Args)]
pub(crate) struct Serve {
    /// The port; 0 takes any that is free
    #[arg(long, short, default_value_t = 8080)]
    pub port: u16,

    /// The address to listen on; 0.0.0.0 or :: lets other machines in
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    pub host: IpAddr,

    /// Also serve the variants in this folder's RON files
    #[arg(long, value_name = "DIR")]
    pub variants: Option<PathBuf>,

    /// How many threads answer, and how many requests of each length (short, unknown, long) run at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub workers: Option<u16>,

    /// Refuse more connections than this
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub max_connections: u32,

    /// How long a client may stall or idle, and a request wait or work
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    pub timeout: Duration,

    /// Log no requests
    #[arg(long, short)]
    pub quiet: bool,
}

#[derive(Debug, Args)]
pub(crate) struct View {
    /// A game file, another judge's record or a course's state_history.log; without one, an analysis board
    #[arg(value_name = "GAME")]
    pub path: Option<PathBuf>,

    /// Write one HTML file that works offline, and start no browser
    #[arg(short, long, value_name = "FILE", requires = "path")]
    pub output: Option<PathBuf>,

    /// The port on this machine [default: any that is free]
    #[arg(long, short, conflicts_with = "output")]
    pub port: Option<u16>,

    /// Only print the address
    #[arg(long, conflicts_with = "output")]
    pub no_browser: bool,

    /// Diplomacy: a designer's SVG map, in godip's format [default: the variant's, or our own]
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,

    #[command(flatten)]
    pub sight: Sight,

    #[command(flatten)]
    pub foreign: Foreign,
}
