//! Paths with a query string.

use axum_extra::routing::TypedPath;
use serde::Serialize;

/// Formats `path` followed by `query`, which must serialize as a flat struct or map.
///
/// Fields that are `None` are omitted, and so is the `?` of an empty query string.
pub fn format_url(path: &(impl TypedPath + Clone), query: &impl Serialize) -> String {
    // `with_query_params` writes `?&` before the first pair.
    let url = path.clone().with_query_params(query).to_string();
    url.trim_end_matches('?').replacen("?&", "?", 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::paths::endpoints::LibraryPath;
    use crate::library::SearchQuery;

    #[test]
    fn query_values_are_percent_encoded() {
        let query = SearchQuery::from_text("cat & mouse?");
        let url = format_url(&LibraryPath, &query);
        assert_eq!(url, "/api/library?q=cat+%26+mouse%3F");
    }

    #[test]
    fn empty_query_is_omitted() {
        let query = [("kind", None::<&str>)];
        assert_eq!(format_url(&LibraryPath, &query), "/api/library");
    }
}
