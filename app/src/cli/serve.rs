//! `serve` and `view`, which start the HTTP service.

use std::net::{IpAddr, Ipv4Addr};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use boardjudge_kernel::record::{MAP_LIMIT, SIZE_LIMIT};
use clap::{Parser, value_parser};

use super::args::{AudienceArgs, ImportArgs, seconds, warn_if_all_is_hidden};
use super::{App, Command, Status};
use crate::http::{Limits, Listener, Page, Site};
use crate::input;
use crate::session::timeline::TimelineOptions;
use crate::session::{Catalogue, Contents, OpenGame, RulesOptions, ShownGame};
use crate::storage::{Access, Destination, MayReplace, Output};
use crate::terminal::diagnostics;

/// Serve godip's routes, our own API and the viewer over HTTP
#[derive(Debug, Parser)]
#[command(
    name = "serve",
    after_help = "Examples:
  boardjudge serve --port 8080
  boardjudge serve --host 0.0.0.0 --variants my-variants/"
)]
pub(super) struct Serve {
    /// The port; 0 takes any that is free
    #[arg(long, short, default_value_t = 8080)]
    port: u16,

    /// The address to listen on; 0.0.0.0 or :: lets other machines in
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: IpAddr,

    /// Also serve the variants in this folder's RON files and game files
    #[arg(long, value_name = "DIR")]
    variants: Option<PathBuf>,

    /// How many threads answer, and how many requests of each length (short, unknown, long) run at once
    /// [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    workers: Option<u16>,

    /// Refuse more connections than this
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=1_000_000))]
    max_connections: u32,

    /// How long a client may stall or idle, and a request wait or work
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,

    /// Log no requests
    #[arg(long, short)]
    quiet: bool,
}

impl Command for Serve {
    fn run(self, app: &App) -> Result<Status> {
        let mut catalogue = Catalogue::new(app.registry());
        if let Some(folder) = &self.variants {
            catalogue.add_folder(folder)?;
        }
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let limits = Limits {
            workers: self.workers.map_or(cores, usize::from),
            connections: self.max_connections as usize,
            body_bytes: 1 << 20,
            timeout: self.timeout,
            is_local_only: false,
        };
        let site = Site::new(catalogue, Page::default(), limits);
        let listener = Listener::bind(self.host, &[self.port], site, &app.routes)?;
        listener.announce("")?;
        listener.serve(!self.quiet);
        Ok(Status::Done)
    }
}

/// The viewer's own server has one user, who may open what any command opens.
const VIEWER_LIMITS: Limits = Limits {
    workers: 2,
    connections: 64,
    body_bytes: 2 * SIZE_LIMIT,
    timeout: Duration::from_secs(120),
    is_local_only: true,
};

/// A browser keeps a page's work under its port, so the viewer takes the same one whenever it can.
const VIEWER_PORTS: Range<u16> = 8190..8200;

/// Step through a game in the browser, or try out Diplomacy orders there
#[derive(Debug, Parser)]
#[command(
    name = "view",
    after_help = "Examples:
  boardjudge view game.json
  boardjudge view game.json -o game.html
  boardjudge view --variant hundred"
)]
pub(super) struct View {
    /// A game file, another judge's record or a course's state_history.log; without one, an analysis board
    #[arg(value_name = "GAME")]
    path: Option<PathBuf>,

    /// Write one HTML file that works offline, and start no browser
    #[arg(short, long, value_name = "FILE", requires = "path")]
    output: Option<PathBuf>,

    /// The port on this machine [default: 8190, or the next that is free]
    #[arg(long, short, conflicts_with = "output")]
    port: Option<u16>,

    /// Only print the address
    #[arg(long, conflicts_with = "output")]
    no_browser: bool,

    /// Diplomacy: a designer's SVG map, in godip's format [default: the variant's, or our own]
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,

    #[command(flatten)]
    audience: AudienceArgs,

    #[command(flatten)]
    import: ImportArgs,
}

impl Command for View {
    fn run(self, app: &App) -> Result<Status> {
        let mut catalogue = Catalogue::new(app.registry());
        if let (Some(path), Some(output)) = (&self.path, &self.output) {
            let destination =
                Destination::new(output, MayReplace::Earlier(Output::Page)).check()?;
            let html = Page::offline(&self.open(path, &mut catalogue)?)?;
            let source_access = (!self.audience.is_everybody()).then(|| Access::of_source(path));
            destination.no_more_open_than(source_access).write(html)?;
            return Ok(Status::Done);
        }
        let (page, link) = match &self.path {
            Some(path) => (Page::showing(self.open(path, &mut catalogue)?)?, String::new()),
            None => (Page::default(), self.analysis_link(&mut catalogue)?),
        };
        let ports = match self.port {
            Some(port) => vec![port],
            None => VIEWER_PORTS.chain([0]).collect(),
        };
        let site = Site::new(catalogue, page, VIEWER_LIMITS);
        let listener = Listener::bind(Ipv4Addr::LOCALHOST.into(), &ports, site, &app.routes)?;
        let url = listener.announce(&format!("/ui{link}"))?;
        if !self.no_browser && open::that_detached(url).is_err() {
            diagnostics::warning("no browser could be started, so open that address in one");
        }
        listener.serve(false);
        Ok(Status::Done)
    }
}

impl View {
    /// The game's variant and map go into the catalogue, for the analysis board.
    fn open(&self, path: &Path, catalogue: &mut Catalogue) -> Result<ShownGame> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let contents = Contents::of_file(path)?;
        if let Some(log) = ShownGame::of_log(&name, &contents, &catalogue.registry) {
            ensure!(
                self.map.is_none() && self.audience.is_everybody(),
                "a log takes no --map, and has no secrets"
            );
            return log.with_context(|| input::name(path));
        }
        let mut game = catalogue.registry.open_contents(path, contents, &self.import.options())?;
        let map = self.map_for(&mut game)?;
        let audience = self.audience.of(&*game)?;
        warn_if_all_is_hidden(&*game, audience);
        let options = TimelineOptions { map: map.as_deref(), is_posted: false };
        let shown = ShownGame::new(&name, game.copy(), audience, &options);
        catalogue.add_variant_of(&*game, map)?;
        shown.with_context(|| input::name(path))
    }

    fn analysis_link(&self, catalogue: &mut Catalogue) -> Result<String> {
        let options =
            RulesOptions { rulebook: self.import.rules.clone(), ..RulesOptions::default() };
        let mut game = catalogue
            .registry
            .opening(self.import.variant.as_deref().unwrap_or("classical"), &options)?;
        let link = game.analysis_link()?;
        let map = self.map_for(&mut game)?;
        catalogue.add_variant_of(&*game, map)?;
        Ok(link)
    }

    /// The map to draw on. The analysis board draws on the one that its game holds, and saves that.
    fn map_for(&self, game: &mut OpenGame) -> Result<Option<String>> {
        let map = game.map(self.map.as_deref())?;
        let is_held = |svg: &&str| self.map.is_none() && svg.len() <= MAP_LIMIT;
        game.set_held_map(map.as_deref().filter(is_held));
        Ok(map)
    }
}
