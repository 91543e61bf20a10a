//! One page of a library search, with what its form needs.

use std::sync::Arc;

use serde::Deserialize;

use crate::library::{FilterValues, SearchQuery, SearchResults, SortColumn, SortDirection};
use crate::rules::{DEFAULT_RATING_LABEL, Ruleset, Shelf};
use crate::web::error::Result;
use crate::web::state::SharedState;

pub const PAGE_SIZE: usize = 25;

/// The parameter that a column's heading sends, in addition to the current [`SearchQuery`].
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SortRequest {
    sort_by: Option<SortColumn>,
}

impl SortRequest {
    /// Sorts `query` by the requested column, or reverses it if it is sorted by that already.
    pub fn apply_to(&self, query: &mut SearchQuery) {
        let Some(column) = self.sort_by else {
            return;
        };
        let is_reversal = query.sort == Some(column) && query.direction == SortDirection::Ascending;
        query.sort = Some(column);
        query.direction = if is_reversal {
            SortDirection::Descending
        } else {
            SortDirection::Ascending
        };
    }
}

/// A search and its results.
pub struct Listing {
    pub query: SearchQuery,
    pub results: SearchResults,
    pub filter_values: FilterValues,
    /// Those of the library's games, and the table's, that still exist.
    rulesets: Vec<Arc<Ruleset>>,
    main_ruleset_id: String,
}

impl Listing {
    /// Runs `query`. `table_ruleset_id` is the game of the table that it is for, if any.
    pub async fn run_search(
        state: &SharedState,
        mut query: SearchQuery,
        table_ruleset_id: Option<&str>,
    ) -> Result<Self> {
        query.limit = Some(PAGE_SIZE);
        let filter_values = state.list_library_filters(query.clone()).await?;
        let mut ruleset_ids = filter_values.ruleset_ids.clone();
        ruleset_ids.extend(table_ruleset_id.map(String::from));
        let rulesets = state
            .read_rulesets(move |directory| {
                let results = ruleset_ids.iter().map(|id| directory.find(id));
                results.flatten().collect()
            })
            .await?;
        let main_ruleset_id = query.ruleset_id.as_deref().or(table_ruleset_id);
        Ok(Self {
            results: state.search_library(query.clone()).await?,
            main_ruleset_id: main_ruleset_id.unwrap_or_default().into(),
            filter_values,
            rulesets,
            query,
        })
    }

    /// Returns the name of a ruleset, or its id if the ruleset has been deleted.
    pub fn get_ruleset_name<'a>(&'a self, ruleset_id: &'a str) -> &'a str {
        self.find_ruleset(ruleset_id)
            .map_or(ruleset_id, Ruleset::get_name)
    }

    /// Returns what the game `ruleset_id` calls a creature's rating.
    pub fn get_rating_label(&self, ruleset_id: &str) -> &str {
        self.find_ruleset(ruleset_id)
            .map_or(DEFAULT_RATING_LABEL, Ruleset::get_rating_label)
    }

    /// Returns what the game of the filter, or else of the table, calls a creature's rating.
    pub fn get_main_rating_label(&self) -> &str {
        self.get_rating_label(&self.main_ruleset_id)
    }

    fn find_ruleset(&self, ruleset_id: &str) -> Option<&Ruleset> {
        let mut rulesets = self.rulesets.iter().map(Arc::as_ref);
        rulesets.find(|ruleset| ruleset.get_id() == ruleset_id)
    }
}
