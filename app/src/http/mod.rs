//! The HTTP service. It keeps nothing from one request to the next but maps that it has drawn.

pub(crate) mod api;
mod body;
mod connection;
mod endpoint;
mod jobs;
mod listener;
mod local;
mod openapi;
mod page;
mod reply;
mod routes;
mod viewer;
mod workers;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(crate) use self::endpoint::{Cost, Endpoint, HttpRequest};
pub(crate) use self::jobs::is_worker;
pub use self::jobs::set_worker_command;
pub(crate) use self::listener::Listener;
pub(crate) use self::openapi::schema;
pub(crate) use self::page::Page;
pub(crate) use self::reply::{Refusal, Reply, Style};
pub(crate) use self::routes::{Methods, Route, RouteTable, Routes, no_methods};
pub(crate) use self::viewer::{for_the_page, viewer_post};
use self::workers::Workers;
pub(crate) use self::workers::run_worker;
use crate::session::Catalogue;

/// For how long a client whose request is refused may go on sending it.
const LINGER: Duration = Duration::from_secs(1);

/// The state that all routes share.
pub(crate) struct Site {
    pub catalogue: Catalogue,
    page: Page,
    limits: Limits,
    /// `None` in a worker, which answers every request itself.
    workers: Option<Workers>,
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
        Site { catalogue, page, limits, workers: None }
    }
}
