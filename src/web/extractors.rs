//! Extractors for tokens and request bodies, which reject a request with an [`HttpError`].

use std::convert::Infallible;
use std::future::poll_fn;
use std::pin::Pin;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{FromRequest, FromRequestParts, Query, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use serde::de::DeserializeOwned;

use super::auth::read_tokens;
use super::error::{HttpError, Result};
use super::state::SharedState;
use crate::api::ApiErrorCode;
use crate::export::Export;
use crate::limits;
use crate::table::{self, Tokens};

/// The default limit for a request body or a socket message. It fits a command of
/// [`limits::MAX_LINE_BYTES`] even if JSON escapes every byte.
pub const MAX_BODY_BYTES: usize = 32 << 10;

/// Bounds the wait for a whole body, or for each part of an imported file.
const BODY_READ_TIMEOUT: Duration = Duration::from_secs(30);

const BYTES_PER_MEGABYTE: usize = 1 << 20;

impl FromRequestParts<SharedState> for Tokens {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &SharedState) -> Result<Self, Infallible> {
        Ok(read_tokens(&parts.headers))
    }
}

/// The tokens of a request, which include the GM's. Any other request is rejected with 401 or 403.
pub struct RequireGm(pub Tokens);

impl FromRequestParts<SharedState> for RequireGm {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, state: &SharedState) -> Result<Self> {
        let tokens = read_tokens(&parts.headers);
        if state.is_gm(&tokens) {
            return Ok(Self(tokens));
        }
        if tokens.is_empty() {
            return Err(table::Error::Unauthorised.into());
        }
        let reason = "this needs the GM's link, which ondeck prints when it starts";
        Err(table::Error::Forbidden(reason).into())
    }
}

/// A request body within the route's size limit.
pub struct RawBody(pub Bytes);

impl FromRequest<SharedState> for RawBody {
    type Rejection = HttpError;

    async fn from_request(request: Request, state: &SharedState) -> Result<Self> {
        let read = Bytes::from_request(request, state);
        match wait_for_body(read, BODY_READ_TIMEOUT).await? {
            Ok(bytes) => Ok(Self(bytes)),
            Err(rejection) if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE => {
                Err(build_size_error("that is too large"))
            }
            Err(rejection) => Err(HttpError::from_bad_request(rejection.body_text())),
        }
    }
}

/// A JSON request body. An empty body is parsed as `{}`.
///
/// `Content-Type` is ignored, because the `Origin` check already rejects cross-site requests.
pub struct JsonBody<T>(pub T);

impl<T: DeserializeOwned> FromRequest<SharedState> for JsonBody<T> {
    type Rejection = HttpError;

    async fn from_request(request: Request, state: &SharedState) -> Result<Self> {
        let RawBody(bytes) = RawBody::from_request(request, state).await?;
        let json: &[u8] = if bytes.is_empty() { b"{}" } else { &bytes };
        serde_json::from_slice(json).map(Self).map_err(|error| {
            HttpError::from_bad_request(format!("the body is not the JSON expected: {error}"))
        })
    }
}

/// Like [`Query`], but a rejection names the parameter and what is wrong with it.
pub struct CheckedQuery<T>(pub T);

impl<T: DeserializeOwned> FromRequestParts<SharedState> for CheckedQuery<T> {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, _: &SharedState) -> Result<Self> {
        match Query::try_from_uri(&parts.uri) {
            Ok(Query(query)) => Ok(Self(query)),
            Err(rejection) => Err(HttpError::from_bad_request(rejection.body_text())),
        }
    }
}

/// The contents of a file to import.
///
/// The size limit depends on the first bytes, because an export may be larger than other files.
pub struct ImportBody(pub Vec<u8>);

impl FromRequest<SharedState> for ImportBody {
    type Rejection = HttpError;

    async fn from_request(request: Request, _: &SharedState) -> Result<Self> {
        let bytes = read_import_body(request.into_body(), BODY_READ_TIMEOUT).await?;
        Ok(Self(bytes))
    }
}

/// Reads `body`, and fails if no part of it arrives for `timeout`.
async fn read_import_body(mut body: Body, timeout: Duration) -> Result<Vec<u8>> {
    // Growing a large buffer would copy it on the async thread.
    let declared_size = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX);
    let mut bytes = Vec::with_capacity(declared_size.min(limits::MAX_EXPORT_BYTES));
    loop {
        let read = poll_fn(|context| Pin::new(&mut body).poll_frame(context));
        let Some(frame) = wait_for_body(read, timeout).await? else {
            return Ok(bytes);
        };
        if let Some(data) = frame.map_err(HttpError::from_bad_request)?.data_ref() {
            bytes.extend_from_slice(data);
            check_import_size(&bytes)?;
        }
    }
}

/// Fails with 408 unless `read` completes within `timeout`. The connection is then closed, because
/// the rest of the body is unread.
async fn wait_for_body<T>(read: impl Future<Output = T>, timeout: Duration) -> Result<T> {
    tokio::time::timeout(timeout, read).await.map_err(|_| {
        let message = format!("the request body did not arrive within {timeout:?}");
        HttpError::new(
            StatusCode::REQUEST_TIMEOUT,
            ApiErrorCode::BadRequest,
            message,
        )
    })
}

fn check_import_size(bytes: &[u8]) -> Result<()> {
    if bytes.len() <= limits::MAX_FILE_BYTES {
        return Ok(());
    }
    let size_limit = Export::get_size_limit(bytes);
    if bytes.len() > size_limit {
        let megabytes = size_limit / BYTES_PER_MEGABYTE;
        let message = format!("that file is larger than {megabytes} MB");
        return Err(build_size_error(&message));
    }
    Ok(())
}

fn build_size_error(message: &str) -> HttpError {
    HttpError::new(StatusCode::PAYLOAD_TOO_LARGE, ApiErrorCode::Limit, message)
}

#[cfg(test)]
mod tests {
    use std::task::{Context, Poll};

    use hyper::body::Frame;

    use super::*;

    struct StalledBody;

    impl HttpBody for StalledBody {
        type Data = Bytes;
        type Error = Infallible;

        fn poll_frame(
            self: Pin<&mut Self>,
            _: &mut Context<'_>,
        ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
            Poll::Pending
        }
    }

    #[tokio::test]
    async fn stalled_body_is_rejected_with_408() {
        let result = read_import_body(Body::new(StalledBody), Duration::ZERO).await;
        assert_eq!(result.unwrap_err().status, StatusCode::REQUEST_TIMEOUT);
    }
}
