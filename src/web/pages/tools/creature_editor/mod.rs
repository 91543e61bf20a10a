//! The page on which the GM writes or edits a creature of the library.
//!
//! The server keeps no draft. The script posts the whole form after each edit, and patches in the
//! form and the preview that it gets back.

mod controls;
mod form;
mod handlers;
mod lists;

pub use handlers::{MAX_FORM_BYTES, show_page, submit_form};
