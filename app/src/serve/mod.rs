//! `boardjudge serve`. It keeps nothing from one request to the next but maps that it has drawn.

mod api;
mod body;
mod connection;
mod godip;
mod jobs;
mod listener;
mod local;
mod reply;
mod routes;
mod workers;

use std::{num::NonZeroUsize, sync::OnceLock, thread, time::Duration};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use self::godip::Godip;
pub(crate) use self::jobs::is_worker;
pub use self::jobs::set_worker_command;
pub(crate) use self::listener::Listener;
pub(crate) use self::workers::run_worker;
use crate::Status;
use crate::catalogue::Catalogue;
use crate::cli::Serve;
use crate::viewer::Page;

/// All that is served.
pub(crate) struct Site {
    catalogue: Catalogue,
    /// Made when it is first needed, since it loads many variants and most workers never need it.
    godip: OnceLock<Godip>,
    page: Page,
    limits: Limits,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Limits {
    pub workers: usize,
    pub connections: usize,
    pub body_bytes: usize,
    pub timeout: Duration,
    /// Whether requests for other hosts, and from other sites' pages, are refused.
    pub is_local_only: bool,
}

impl Site {
    pub fn new(catalogue: Catalogue, page: Page, limits: Limits) -> Site {
        Site { godip: OnceLock::new(), catalogue, page, limits }
    }

    fn godip(&self) -> &Godip {
        self.godip.get_or_init(|| Godip::new(&self.catalogue))
    }
}

pub(crate) fn run(args: &Serve) -> Result<Status> {
    let mut catalogue = Catalogue::default();
    args.variants.iter().try_for_each(|folder| catalogue.add_folder(folder))?;
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let limits = Limits {
        workers: args.workers.map_or(cores, usize::from),
        connections: args.max_connections as usize,
        body_bytes: 1 << 20,
        timeout: args.timeout,
        is_local_only: false,
    };
    let listener = Listener::bind(
        (args.host, args.port).into(),
        Site::new(catalogue, Page::default(), limits),
    )?;
    listener.announce("")?;
    listener.serve(!args.quiet);
    Ok(Status::Done)
}
