//! The path of every route, as a type that the router matches and that clients and templates
//! format with `Display`.
//!
//! Paths that hold a token have no `Debug`, so that they are not logged by accident.

mod endpoints;
mod pages;
mod url;

pub use endpoints::*;
pub use pages::*;
pub use url::format_url;
