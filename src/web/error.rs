//! Maps the errors of the lower layers to HTTP responses.

use std::error::Error;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};

use crate::api::{ApiError, ApiErrorCode, ErrorResponse};
use crate::encounter::ErrorCode;
use crate::library::PackError;
use crate::rules::RulesetLoadError;
use crate::{Refusal, store, table};

pub type Result<T, E = HttpError> = std::result::Result<T, E>;

/// A failed request. As a response, it is an [`ErrorResponse`] in JSON.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct HttpError {
    pub status: StatusCode,
    pub code: ApiErrorCode,
    pub message: String,
    /// Present if the cause is corrupt data. It becomes an extension of the response.
    pub corruption_marker: Option<Extension<CorruptionMarker>>,
}

/// Marks the response to a request that failed on corrupt data.
#[derive(Debug, Clone, Copy)]
pub struct CorruptionMarker;

impl HttpError {
    pub fn new(status: StatusCode, code: ApiErrorCode, message: impl ToString) -> Self {
        Self {
            status,
            code,
            message: message.to_string(),
            corruption_marker: None,
        }
    }

    /// Creates a 400 error, for a request that cannot be parsed.
    pub fn from_bad_request(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, ApiErrorCode::BadRequest, message)
    }

    /// Creates a 422 error, for a well-formed request with an unacceptable value.
    pub fn from_bad_value(message: impl ToString) -> Self {
        Self::new(
            StatusCode::UNPROCESSABLE_ENTITY,
            ApiErrorCode::BadValue,
            message,
        )
    }

    /// Creates a 429 error, for a client that exceeded the request rate or the socket limit.
    pub fn from_rate_limit() -> Self {
        Self::new(
            StatusCode::TOO_MANY_REQUESTS,
            ApiErrorCode::TooManyRequests,
            "that is too much at once; wait a moment",
        )
    }

    /// Logs `error` with its sources, and creates a 500 error.
    ///
    /// The message omits the cause, which could reveal a secret to a player.
    pub fn from_internal(error: impl Error + 'static) -> Self {
        tracing::error!(error = &error as &dyn Error, "internal error");
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            ApiErrorCode::Internal,
            "internal server error; ondeck logged the cause in its terminal",
        )
    }
}

impl From<Refusal> for HttpError {
    fn from(refusal: Refusal) -> Self {
        let status = match refusal.code {
            ErrorCode::Forbidden => StatusCode::FORBIDDEN,
            _ => StatusCode::UNPROCESSABLE_ENTITY,
        };
        Self::new(status, refusal.code.into(), refusal)
    }
}

impl From<table::Error> for HttpError {
    fn from(error: table::Error) -> Self {
        match error {
            table::Error::Refused(refusal) => refusal.into(),
            table::Error::Stale => Self::new(StatusCode::CONFLICT, ApiErrorCode::Stale, error),
            table::Error::Unauthorised => {
                Self::new(StatusCode::UNAUTHORIZED, ApiErrorCode::Unauthorised, error)
            }
            table::Error::Forbidden(reason) => {
                Self::new(StatusCode::FORBIDDEN, ApiErrorCode::Forbidden, reason)
            }
            table::Error::NotFound => {
                Self::new(StatusCode::NOT_FOUND, ApiErrorCode::NotFound, error)
            }
            table::Error::Store(store_error) => store_error.into(),
            table::Error::Internal(_) => Self::from_internal(error),
        }
    }
}

impl From<store::Error> for HttpError {
    fn from(error: store::Error) -> Self {
        if matches!(error, store::Error::Unexpected(_)) {
            return Self::from_internal(error);
        }
        tracing::warn!(error = &error as &dyn Error, "storage error");
        Self {
            corruption_marker: error.is_corrupt().then_some(Extension(CorruptionMarker)),
            ..Self::new(
                StatusCode::INSUFFICIENT_STORAGE,
                ApiErrorCode::StorageFailure,
                error,
            )
        }
    }
}

impl From<PackError> for HttpError {
    fn from(error: PackError) -> Self {
        let (status, code) = match error {
            PackError::File { .. } | PackError::Unreadable(_) => {
                (StatusCode::BAD_GATEWAY, ApiErrorCode::DownloadFailed)
            }
            PackError::InvalidCatalogue(_) | PackError::MirrorRequired(_) => {
                (StatusCode::UNPROCESSABLE_ENTITY, ApiErrorCode::BadValue)
            }
            PackError::AlreadyInstalling(_) => {
                (StatusCode::UNPROCESSABLE_ENTITY, ApiErrorCode::NotNow)
            }
            PackError::NotInstalled(_) => (StatusCode::NOT_FOUND, ApiErrorCode::NotFound),
            PackError::Ruleset(_) => return Self::from_internal(error),
            PackError::Store(store_error) => return store_error.into(),
        };
        Self::new(status, code, error)
    }
}

impl From<RulesetLoadError> for HttpError {
    fn from(error: RulesetLoadError) -> Self {
        Refusal::from(error).into()
    }
}

impl From<HttpError> for ApiError {
    fn from(error: HttpError) -> Self {
        Self {
            code: error.code,
            message: error.message,
        }
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        let status = self.status;
        let corruption_marker = self.corruption_marker;
        let body = ErrorResponse { error: self.into() };
        (status, corruption_marker, Json(body)).into_response()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn internal_error_is_a_500_that_omits_the_cause() {
        let error = HttpError::from_internal(std::io::Error::other("hidden Assassin"));
        assert_eq!(error.status, StatusCode::INTERNAL_SERVER_ERROR);
        assert!(!error.message.contains("Assassin"));
    }
}
