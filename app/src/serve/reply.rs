//! Answers, and refusals with their statuses.

use std::fmt::Display;

use boardjudge_kernel::picture::Picture;
use hyper::body::Bytes;
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::{Response, StatusCode};
use serde::Serialize;
use serde_json::json;

pub(super) struct Reply(pub Response<Bytes>);

/// Why a request is not met.
pub(super) struct Refusal(pub StatusCode, pub String);

impl Refusal {
    pub fn new(status: StatusCode, cause: impl Display) -> Refusal {
        Refusal(status, format!("{cause:#}"))
    }

    pub fn malformed(cause: impl Display) -> Refusal {
        Refusal::new(StatusCode::BAD_REQUEST, cause)
    }

    pub fn not_found(cause: impl Display) -> Refusal {
        Refusal::new(StatusCode::NOT_FOUND, cause)
    }

    /// As godip's clients expect it.
    pub fn in_text(self) -> Reply {
        Reply::new("text/plain; charset=utf-8", self.1 + "\n").status(self.0).unsniffed()
    }

    pub fn in_json(self) -> Reply {
        Reply::json(&json!({ "error": self.1 })).status(self.0)
    }
}

/// Whatever the judge turns down was well formed, but impossible.
impl<E: Into<anyhow::Error>> From<E> for Refusal {
    fn from(error: E) -> Refusal {
        Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, error.into())
    }
}

impl Reply {
    pub fn new(content_type: &'static str, body: impl Into<Bytes>) -> Reply {
        Reply(Response::new(body.into())).with(header::CONTENT_TYPE, content_type)
    }

    pub fn empty(status: StatusCode) -> Reply {
        Reply(Response::default()).status(status)
    }

    pub fn json(value: &impl Serialize) -> Reply {
        Reply::json_text(serde_json::to_string(value).expect("every key is a string"))
    }

    pub fn json_text(json: String) -> Reply {
        Reply::new("application/json; charset=UTF-8", json + "\n")
    }

    pub fn svg(picture: &Picture) -> Reply {
        let policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
        Reply::new("image/svg+xml", picture.to_svg()).with(header::CONTENT_SECURITY_POLICY, policy)
    }

    pub fn with(mut self, name: HeaderName, value: &'static str) -> Reply {
        self.0.headers_mut().insert(name, HeaderValue::from_static(value));
        self
    }

    pub fn status(mut self, status: StatusCode) -> Reply {
        *self.0.status_mut() = status;
        self
    }

    pub fn unsniffed(self) -> Reply {
        self.with(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
    }

    /// For any site's pages to read.
    pub fn shared(self) -> Reply {
        self.with(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")
            .with(header::ACCESS_CONTROL_ALLOW_METHODS, "*")
            .with(header::ACCESS_CONTROL_ALLOW_HEADERS, "*")
    }
}
