//! Responses, and errors with their statuses.

use std::fmt::Display;

use axum::body::Bytes;
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::{Response, StatusCode};
use boardjudge_kernel::picture::Picture;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use schemars::JsonSchema;
use serde::Serialize;

/// The status that is logged, as nginx does, for a client that left before its response.
pub(super) const CLIENT_LEFT: u16 = 499;

pub(crate) struct Reply(pub(super) Response<Bytes>);

/// Why a request failed. The route's [`Style`] turns it into a response.
pub(crate) struct Refusal {
    status: StatusCode,
    cause: String,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Error")]
pub(super) struct ErrorBody {
    /// The cause, whose wording may change.
    error: String,
}

/// The form of a route's errors, and whether other sites' pages may read its responses.
#[derive(Clone, Copy)]
pub(crate) enum Style {
    PublicJson,
    PublicText,
    /// For the viewer, whose page may hold somebody's game.
    PrivateJson,
    PrivateText,
}

impl Style {
    pub(super) fn apply(self, result: Result<Reply, Refusal>) -> Reply {
        match self {
            Style::PublicJson => result.unwrap_or_else(Refusal::into_json).no_sniff().with_cors(),
            Style::PublicText => result.unwrap_or_else(Refusal::into_text).with_cors(),
            Style::PrivateJson => result.unwrap_or_else(Refusal::into_json),
            Style::PrivateText => result.unwrap_or_else(Refusal::into_text),
        }
    }
}

impl Refusal {
    pub fn new(status: StatusCode, cause: impl Display) -> Refusal {
        Refusal { status, cause: format!("{cause:#}") }
    }

    pub fn malformed(cause: impl Display) -> Refusal {
        Refusal::new(StatusCode::BAD_REQUEST, cause)
    }

    pub fn not_found(cause: impl Display) -> Refusal {
        Refusal::new(StatusCode::NOT_FOUND, cause)
    }

    fn into_text(self) -> Reply {
        Reply::text(self.cause + "\n").with_status(self.status).no_sniff()
    }

    pub(super) fn into_json(self) -> Reply {
        Reply::json(&ErrorBody { error: self.cause }).with_status(self.status)
    }
}

/// Any other error means that the request was well formed, but impossible.
impl<E: Into<anyhow::Error>> From<E> for Refusal {
    fn from(error: E) -> Refusal {
        Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, error.into())
    }
}

impl Reply {
    pub fn new(content_type: &'static str, body: impl Into<Bytes>) -> Reply {
        Reply(Response::new(body.into())).with_header(header::CONTENT_TYPE, content_type)
    }

    pub fn empty(status: StatusCode) -> Reply {
        Reply(Response::default()).with_status(status)
    }

    pub fn text(text: impl Into<Bytes>) -> Reply {
        Reply::new("text/plain; charset=utf-8", text)
    }

    pub fn html(html: String) -> Reply {
        Reply::new("text/html; charset=utf-8", html)
    }

    pub fn json(value: &impl Serialize) -> Reply {
        Reply::json_text(serde_json::to_string(value).expect("every key is a string"))
    }

    pub fn json_text(json: String) -> Reply {
        Reply::new("application/json; charset=UTF-8", json + "\n")
    }

    pub fn svg(picture: &Picture) -> Reply {
        let policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:";
        Reply::new("image/svg+xml", picture.to_svg())
            .with_header(header::CONTENT_SECURITY_POLICY, policy)
    }

    /// Lists, in a header, the first few names that a PNG could not show.
    pub fn naming_undrawn(mut self, names: &[String]) -> Reply {
        const HEADER: &str = "boardjudge-undrawn-names";
        const MOST_NAMED: usize = 10;
        if names.is_empty() {
            return self;
        }
        let encoded = |name: &String| {
            let beginning: String = name.chars().take(20).collect();
            utf8_percent_encode(&beginning, NON_ALPHANUMERIC).to_string()
        };
        let list = names.iter().take(MOST_NAMED).map(encoded).collect::<Vec<_>>().join(",");
        self.0.headers_mut().insert(HEADER, list.parse().expect("the names are encoded"));
        self.with_header(header::ACCESS_CONTROL_EXPOSE_HEADERS, HEADER)
    }

    pub fn redirect(path: &str) -> Result<Reply, Refusal> {
        let location = HeaderValue::from_str(path).map_err(Refusal::malformed)?;
        let mut reply = Reply::html(String::new()).with_status(StatusCode::MOVED_PERMANENTLY);
        reply.0.headers_mut().insert(header::LOCATION, location);
        Ok(reply)
    }

    /// Is never sent: the listener logs it and closes the connection.
    pub(super) fn client_left() -> Reply {
        Reply::empty(StatusCode::from_u16(CLIENT_LEFT).expect("it has three digits"))
    }

    pub(super) fn with_header(mut self, name: HeaderName, value: &'static str) -> Reply {
        self.0.headers_mut().insert(name, HeaderValue::from_static(value));
        self
    }

    fn with_status(mut self, status: StatusCode) -> Reply {
        *self.0.status_mut() = status;
        self
    }

    pub(super) fn no_sniff(self) -> Reply {
        self.with_header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
    }

    /// godip sends all three with every response, where CORS libraries send two only to a preflight.
    fn with_cors(self) -> Reply {
        self.with_header(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")
            .with_header(header::ACCESS_CONTROL_ALLOW_METHODS, "*")
            .with_header(header::ACCESS_CONTROL_ALLOW_HEADERS, "*")
    }
}
