//! The house rules page, where the GM changes a ruleset with a form or uploads a file.

mod form;
mod page;
mod ruleset_list;

pub use page::show_page;
