//! The body of an error response.

use serde::{Deserialize, Serialize};

use crate::encounter::ErrorCode;

/// The body of every error response of the API.
#[derive(Debug, Serialize, Deserialize)]
pub struct ErrorResponse {
    pub error: ApiError,
}

/// An error as a client receives it, in a response or in a socket message.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ApiError {
    /// The stable part, for programs to match on.
    pub code: ApiErrorCode,
    /// The text to show to the user.
    pub message: String,
}

/// The kind of an [`ApiError`]. The variants up to `GmNotReady` mirror [`ErrorCode`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ApiErrorCode {
    Syntax,
    UnknownWord,
    UnknownName,
    Ambiguous,
    NameTaken,
    BadValue,
    NotOwed,
    NotNow,
    Limit,
    Forbidden,
    GmNotReady,
    /// The method, path, query string or body is malformed.
    BadRequest,
    /// The `Host` header does not name this server.
    BadHost,
    /// The `Origin` header names another site.
    BadOrigin,
    /// The request has no valid token.
    Unauthorised,
    NotFound,
    /// The state that the command depends on changed after the revision that the client saw.
    Stale,
    /// The client exceeded the request rate or the socket limit.
    #[serde(rename = "too_many")]
    TooManyRequests,
    /// The data directory could not be read or written.
    #[serde(rename = "not_saved")]
    StorageFailure,
    /// A file of a bestiary pack did not arrive as it should.
    DownloadFailed,
    /// The server failed, and logged the cause.
    #[serde(rename = "fault")]
    Internal,
    /// A code from a newer server. Only a client produces this variant.
    #[serde(other)]
    Unknown,
}

impl From<ErrorCode> for ApiErrorCode {
    fn from(code: ErrorCode) -> Self {
        match code {
            ErrorCode::Syntax => Self::Syntax,
            ErrorCode::UnknownWord => Self::UnknownWord,
            ErrorCode::UnknownName => Self::UnknownName,
            ErrorCode::Ambiguous => Self::Ambiguous,
            ErrorCode::NameTaken => Self::NameTaken,
            ErrorCode::BadValue => Self::BadValue,
            ErrorCode::NotOwed => Self::NotOwed,
            ErrorCode::NotNow => Self::NotNow,
            ErrorCode::Limit => Self::Limit,
            ErrorCode::Forbidden => Self::Forbidden,
            ErrorCode::GmNotReady => Self::GmNotReady,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn renamed_codes_keep_their_wire_names() {
        assert_eq!(json!(ApiErrorCode::TooManyRequests), "too_many");
        assert_eq!(json!(ApiErrorCode::StorageFailure), "not_saved");
        assert_eq!(json!(ApiErrorCode::Internal), "fault");
    }

    #[test]
    fn error_with_an_unknown_code_keeps_its_message() {
        let json = json!({ "code": "added_later", "message": "try again" });
        let error: ApiError = serde_json::from_value(json).unwrap();
        assert_eq!(error.code, ApiErrorCode::Unknown);
        assert_eq!(error.message, "try again");
    }
}
