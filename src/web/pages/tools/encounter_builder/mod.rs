//! The encounter builder, which also edits parties.
//!
//! The server keeps no draft. The script posts the whole draft after each change, and patches in
//! the form and the summary that it gets back.

mod context;
mod difficulty;
mod form;
mod handlers;
mod member_row;
mod request;

pub use handlers::{show_catalogue, show_page, update_draft};
