//! Keeping other sites' pages away from a server that is only for this machine's user.

use axum::http::request::Parts;
use axum::http::{StatusCode, Uri, header};

use super::Refusal;

/// A site can point its own name at 127.0.0.1, and the browser then lets its pages read our answers.
/// Such a request still has that name as its `Host`. One that a page sends straight to our address
/// has the page's site as its `Origin`.
pub(super) fn check(request: &Parts) -> Result<(), Refusal> {
    let hosts = request.headers.get_all(header::HOST);
    let origins = request.headers.get_all(header::ORIGIN);
    let mut addresses = hosts.iter().chain(&origins).map(|value| Uri::try_from(value.as_bytes()));
    let is_local = request.headers.contains_key(header::HOST)
        && request.uri.host().is_none_or(is_loopback)
        && addresses.all(|address| address.is_ok_and(|uri| uri.host().is_some_and(is_loopback)));
    if is_local {
        return Ok(());
    }
    let cause = "the viewer answers only at 127.0.0.1 or localhost, and not to other sites' pages";
    Err(Refusal::new(StatusCode::FORBIDDEN, cause))
}

/// The port may be any, since a tunnel can change it.
fn is_loopback(host: &str) -> bool {
    host == "127.0.0.1" || host == "[::1]" || host.eq_ignore_ascii_case("localhost")
}
