//! Which path means what. Ours are `/api/`, `/ui` and `/health`, and all others are godip's.

use hyper::{Method, StatusCode, Uri, header};
use percent_encoding::percent_decode_str;

use super::body::json_of;
use super::jobs::Length;
use super::reply::{Refusal, Reply};
use super::{Site, api};
use crate::viewer;

/// A phase of this size is judged in less time than it takes to hand it to a worker.
const QUICK_BYTES: usize = 32 << 10;

pub(super) enum Route {
    Preflight,
    Health,
    GodipList,
    GodipStart {
        variant: String,
        with_options: bool,
    },
    GodipResolve {
        variant: String,
        with_options: bool,
    },
    /// A path with doubled slashes, without them.
    GodipMoved(String),
    GodipUnknown,
    Api {
        method: Method,
        path: String,
        query: String,
    },
    Page,
    Film,
    Analysis,
}

/// The headers and the shape of errors that go with a route.
type Dress = fn(Result<Reply, Refusal>) -> Reply;

impl Route {
    pub fn of(method: &Method, uri: &Uri) -> Route {
        let path = uri.path();
        let decoded = |name| percent_decode_str(name).decode_utf8_lossy().into_owned();
        let mut segments = path.split('/').skip(1);
        match (method, [(); 3].map(|()| segments.next())) {
            (&Method::OPTIONS, _) => Route::Preflight,
            (_, [Some("api"), Some(_), _]) => Route::Api {
                method: method.clone(),
                path: path.to_owned(),
                query: uri.query().unwrap_or_default().to_owned(),
            },
            _ if path.contains("//") => {
                let segments = path.split('/').filter(|segment| !segment.is_empty());
                // Browsers take a backslash for a slash, and two of those begin another host's name.
                Route::GodipMoved(format!(
                    "/{}",
                    Vec::from_iter(segments).join("/").replace('\\', "%5C")
                ))
            }
            (_, [Some(""), None, _]) => Route::GodipList,
            (&Method::GET | &Method::HEAD, [Some("health"), None, _]) => Route::Health,
            (&Method::GET | &Method::HEAD, [Some("ui"), None, _]) => Route::Page,
            (&Method::GET, [Some("ui"), Some(""), None]) => Route::GodipMoved("/ui".into()),
            (&Method::POST, [Some("ui"), Some("film"), None]) => Route::Film,
            (&Method::POST, [Some("ui"), Some("analysis"), None]) => Route::Analysis,
            (&Method::GET, [Some(name), None, _]) => {
                Route::GodipStart { variant: decoded(name), with_options: false }
            }
            (&Method::POST, [Some(name), None, _]) => {
                Route::GodipResolve { variant: decoded(name), with_options: false }
            }
            (&Method::GET, [Some("start-with-options"), Some(name), None]) if !name.is_empty() => {
                Route::GodipStart { variant: decoded(name), with_options: true }
            }
            (&Method::POST, [Some("resolve-with-options"), Some(name), None])
                if !name.is_empty() =>
            {
                Route::GodipResolve { variant: decoded(name), with_options: true }
            }
            _ => Route::GodipUnknown,
        }
    }

    /// How long a worker is expected to take over it, or `None` if it needs no worker. That is only
    /// for routes whose work is small whatever the request says, since it cannot be stopped.
    pub fn job_length(&self, body_bytes: usize) -> Option<Length> {
        let is_small = body_bytes <= QUICK_BYTES;
        match self {
            Route::Preflight
            | Route::Health
            | Route::GodipList
            | Route::GodipStart { with_options: false, .. }
            | Route::GodipMoved(_)
            | Route::GodipUnknown
            | Route::Page => None,
            Route::GodipResolve { with_options: false, .. } if is_small => None,
            Route::Api { path, query, .. } if path.ends_with("picture") => {
                Some(if api::asks_for_large_png(query) { Length::Long } else { Length::Unknown })
            }
            Route::Api { .. } | Route::GodipStart { .. } | Route::GodipResolve { .. } => {
                Some(if is_small { Length::Short } else { Length::Unknown })
            }
            Route::Film | Route::Analysis => Some(Length::Unknown),
        }
    }

    pub fn dress(&self) -> Dress {
        match self {
            Route::Api { .. } => {
                |reply| reply.unwrap_or_else(Refusal::in_json).unsniffed().shared()
            }
            // The page may hold somebody's game, so other sites cannot read it.
            Route::Health | Route::Page | Route::Film | Route::Analysis => {
                |reply| reply.unwrap_or_else(Refusal::in_json)
            }
            Route::GodipMoved(_) | Route::GodipUnknown => {
                |reply| reply.unwrap_or_else(Refusal::in_text)
            }
            _ => |reply| reply.unwrap_or_else(Refusal::in_text).shared(),
        }
    }

    pub fn answer(self, site: &Site, body: &[u8]) -> Result<Reply, Refusal> {
        let studio = || viewer::Studio { catalogue: &site.catalogue, is_posted: true };
        Ok(match self {
            Route::Preflight => Reply::empty(StatusCode::OK),
            Route::Health => Reply::new("text/plain; charset=utf-8", "ok\n"),
            Route::GodipList => Reply::json_text(site.godip().list().to_owned()),
            Route::GodipStart { variant, with_options } => {
                Reply::json_text(site.godip().desk(&variant)?.start(with_options))
            }
            Route::GodipResolve { variant, with_options } => Reply::json_text(
                site.godip()
                    .desk(&variant)?
                    .resolve(json_of(body)?.as_bytes(), with_options)
                    .map_err(Refusal::malformed)?,
            ),
            Route::GodipMoved(path) => {
                let mut reply = Reply::new("text/html; charset=utf-8", "")
                    .status(StatusCode::MOVED_PERMANENTLY);
                reply
                    .0
                    .headers_mut()
                    .insert(header::LOCATION, path.try_into().map_err(Refusal::malformed)?);
                reply
            }
            Route::GodipUnknown => Reply::empty(StatusCode::METHOD_NOT_ALLOWED),
            Route::Api { method, path, query } => {
                api::answer(&site.catalogue, &method, &path, &query, &json_of(body)?)?
            }
            Route::Page => {
                Reply::new("text/html; charset=utf-8", site.page.to_html(true)).unsniffed()
            }
            Route::Film => Reply::json(&studio().film_of_upload(body)?),
            Route::Analysis => Reply::json(&studio().analyse(api::parse(&json_of(body)?)?)?),
        })
    }
}
