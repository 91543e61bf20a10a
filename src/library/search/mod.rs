//! Searching the saved items and the installed packs together.
//!
//! A search runs on an index in memory, which the first one builds and later ones update. Only the
//! rows of the requested page are then read from the database.

mod cache;
mod index;
mod matching;
mod operations;
mod query;
mod row;
mod sorting;
mod typos;
mod vocabulary;

pub use operations::{FilterValues, SearchResults};
pub use query::{SearchQuery, SortColumn, SortDirection};
pub use row::SearchRow;

pub(super) use operations::{NameMatches, find_name_matches};
pub(crate) use operations::{list_filter_values, search_items};
