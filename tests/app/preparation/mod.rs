//! The library page and the encounter builder, over HTTP and through the draft types.

mod builder;
mod drafts;
mod library_page;
mod support;
