//! The handler type of every route. It checks the request, reads its body, and calls the route's
//! function either in this process or in a worker.

use std::io::{Cursor, Read};
use std::pin::Pin;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{FromRequestParts, RawPathParams, Request};
use axum::handler::Handler;
use axum::http::{Method, StatusCode, Uri};
use axum::response::Response;
use boardjudge_kernel::record::SIZE_LIMIT;

use super::api::Format;
use super::connection::Connection;
use super::jobs::Length;
use super::{Refusal, Reply, Site, Style, body, local};
use crate::input;
use crate::session::Catalogue;

/// A phase of this size is judged in less time than it takes to hand it to a worker.
const SMALL_BODY_BYTES: usize = 32 << 10;
/// How many times the limit on a body a gzipped one may unpack to. Game files shrink about tenfold.
const MOST_PACKING: usize = 16;

/// How long a route is expected to take, which decides whether it runs in a worker.
#[derive(Clone, Copy)]
pub(crate) enum Cost {
    /// Never needs a worker. It cannot be stopped, so it must be quick whatever the request says.
    Trivial,
    /// Needs no worker if the body is small, and is `Unknown` otherwise.
    TrivialIfSmall,
    /// The short queue if the body is small, and `Unknown` otherwise.
    Short,
    /// The queue for jobs of unknown length.
    Unknown,
    /// The long queue if the query asks for a large PNG, and `Unknown` otherwise.
    Picture,
}

impl Cost {
    /// `None` if the request needs no worker.
    fn job_length(self, uri: &Uri, body: &[u8]) -> Option<Length> {
        let is_small = body.len() <= SMALL_BODY_BYTES;
        match self {
            Cost::Trivial => None,
            Cost::TrivialIfSmall if is_small => None,
            Cost::Short if is_small => Some(Length::Short),
            Cost::Picture if Format::of(uri).is_ok_and(Format::is_large_png) => Some(Length::Long),
            Cost::TrivialIfSmall | Cost::Short | Cost::Unknown | Cost::Picture => {
                Some(Length::Unknown)
            }
        }
    }
}

/// A request whose body has been read.
pub(crate) struct HttpRequest {
    pub site: Arc<Site>,
    pub uri: Uri,
    pub body: Bytes,
    /// `None` if a parameter in the path is not UTF-8.
    parameters: Option<RawPathParams>,
}

impl HttpRequest {
    pub fn catalogue(&self) -> &Catalogue {
        &self.site.catalogue
    }

    pub fn text(&self) -> Result<String, Refusal> {
        input::text_of(&self.body).map_err(Refusal::malformed)
    }

    /// The value of a key in the query.
    pub fn query(&self, key: &str) -> Option<String> {
        let mut pairs = form_urlencoded::parse(self.uri.query().unwrap_or_default().as_bytes());
        pairs.find(|pair| pair.0 == key).map(|pair| pair.1.into_owned())
    }

    /// The text of a body that may be gzipped, as the viewer's page sends games.
    pub fn unpacked_text(&self) -> Result<String, Refusal> {
        let limit = (MOST_PACKING * self.site.limits.body_bytes).min(2 * SIZE_LIMIT);
        let mut text = Vec::new();
        input::unpack(Box::new(Cursor::new(self.body.clone())))
            .and_then(|reader| reader.take(limit as u64 + 1).read_to_end(&mut text))
            .map_err(Refusal::malformed)?;
        if text.len() > limit {
            let cause = format!("unpacked, it is over the limit of {} MB", limit >> 20);
            return Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, cause));
        }
        String::from_utf8(text).map_err(Refusal::malformed)
    }

    /// The variant's name, which is the one parameter in a route's path.
    pub fn variant_name(&self) -> Result<&str, Refusal> {
        match self.parameters.iter().flatten().next() {
            Some((_, name)) => Ok(name),
            None => Err(Refusal::not_found("the variant's name is not UTF-8")),
        }
    }
}

type Answer = dyn Fn(&HttpRequest) -> Result<Reply, Refusal> + Send + Sync;

/// Give axum no other handler: it would skip the local-only check and the limits on the body.
#[derive(Clone)]
pub(crate) struct Endpoint {
    style: Style,
    cost: Cost,
    answer: Arc<Answer>,
}

impl Endpoint {
    pub fn new(
        style: Style,
        cost: Cost,
        answer: impl Fn(&HttpRequest) -> Result<Reply, Refusal> + Send + Sync + 'static,
    ) -> Endpoint {
        Endpoint { style, cost, answer: Arc::new(answer) }
    }

    /// Answers with a status and no body.
    pub fn status(style: Style, status: StatusCode) -> Endpoint {
        Endpoint::new(style, Cost::Trivial, move |_| Ok(Reply::empty(status)))
    }

    async fn run(&self, request: Request, site: Arc<Site>) -> Result<Reply, Refusal> {
        let (mut head, body) = request.into_parts();
        if site.limits.is_local_only {
            local::check(&head)?;
        }
        let body = body::read(&head.headers, body, &site.limits).await?;
        if let Some(workers) = &site.workers
            && let Some(length) = self.cost.job_length(&head.uri, &body)
        {
            let connection: &Connection = head.extensions.get().expect("the listener adds it");
            // The future is large, and requests that need no worker should not pay for moving it.
            let job = Box::pin(workers.answer(&head.method, &head.uri, body, length));
            return tokio::select! {
                reply = job => reply,
                () = connection.client_left() => Ok(Reply::client_left()),
            };
        }
        let parameters = RawPathParams::from_request_parts(&mut head, &()).await.ok();
        let request = HttpRequest { site, uri: head.uri, body, parameters };
        let reply = (self.answer)(&request);
        if !request.body.is_empty() {
            // Let the other waiting requests be judged before any response is written. Alternating
            // with the network empties the processor's caches, and wakes the client each time.
            tokio::task::yield_now().await;
        }
        reply
    }
}

impl Handler<(), Arc<Site>> for Endpoint {
    type Future = Pin<Box<dyn Future<Output = Response> + Send>>;

    fn call(self, request: Request, site: Arc<Site>) -> Self::Future {
        // A CORS preflight succeeds on every path.
        let is_preflight = request.method() == Method::OPTIONS;
        let endpoint =
            if is_preflight { Endpoint::status(Style::PublicText, StatusCode::OK) } else { self };
        Box::pin(async move {
            let Reply(response) = endpoint.style.apply(endpoint.run(request, site).await);
            response.map(Body::from)
        })
    }
}
