//! The initiative modifier calculator.
//!
//! All its state is in the query string, so that a character build can be bookmarked.

mod catalogue;
mod comparison;
mod page;
mod query;
mod state;

pub use page::show_page;
