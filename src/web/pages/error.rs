//! Errors as HTML pages, for URLs that a browser navigates to.

use axum::response::{IntoResponse, Response};
use maud::Markup;

use super::layout::render_error_page;
use crate::web::error::HttpError;
use crate::web::extractors::RequireGm;

pub type PageResult<T = Markup> = Result<T, HtmlError>;

/// Extracts [`RequireGm`] but leaves its rejection to the handler, which turns it into an
/// [`HtmlError`] with `?`. The extractor alone would respond with JSON.
pub type GmAuthResult = Result<RequireGm, HttpError>;

/// An [`HttpError`] whose response body is a page instead of JSON.
pub struct HtmlError(HttpError);

impl<E: Into<HttpError>> From<E> for HtmlError {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for HtmlError {
    fn into_response(self) -> Response {
        let Self(error) = self;
        let page = render_error_page(&error.message);
        (error.status, error.corruption_marker, page).into_response()
    }
}
