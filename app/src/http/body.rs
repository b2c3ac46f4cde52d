//! Reading a request's body, within the limits on its size and on the time that it takes to come.

use axum::body::{Body, Bytes, HttpBody};
use axum::http::{HeaderMap, StatusCode, header};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use tokio::time::timeout;

use super::{LINGER, Limits, Refusal};

pub(super) async fn read(
    headers: &HeaderMap,
    mut body: Body,
    limits: &Limits,
) -> Result<Bytes, Refusal> {
    if body.is_end_stream() {
        return Ok(Bytes::new());
    }
    // hyper sends `100 Continue` when the body is first polled, so this must come before that.
    if body.size_hint().lower() > limits.body_bytes as u64 && expects_continue(headers) {
        return Err(too_large(limits));
    }
    match timeout(limits.timeout, Limited::new(&mut body, limits.body_bytes).collect()).await {
        Ok(Ok(_)) if is_compressed(headers) => {
            let cause = "the body must not be compressed; send it without `Content-Encoding`";
            Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, cause))
        }
        Ok(Ok(whole)) => Ok(whole.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => {
            // Most clients do not read the response until they have sent the whole body.
            _ = timeout(LINGER, async { while let Some(Ok(_)) = body.frame().await {} }).await;
            Err(too_large(limits))
        }
        Ok(Err(error)) => Err(Refusal::malformed(error)),
        Err(_) => {
            let cause = format!("the body did not come within {} s", limits.timeout.as_secs_f64());
            Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, cause))
        }
    }
}

fn expects_continue(headers: &HeaderMap) -> bool {
    let expectation = headers.get(header::EXPECT);
    expectation.is_some_and(|value| value.as_bytes().eq_ignore_ascii_case(b"100-continue"))
}

fn is_compressed(headers: &HeaderMap) -> bool {
    let mut encodings = headers.get_all(header::CONTENT_ENCODING).iter();
    encodings.any(|name| !name.is_empty() && !name.as_bytes().eq_ignore_ascii_case(b"identity"))
}

fn too_large(limits: &Limits) -> Refusal {
    let cause = format!("the body is over the limit of {} MB", limits.body_bytes >> 20);
    Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, cause)
}
