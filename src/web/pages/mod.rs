//! The HTML pages, rendered on the server.
//!
//! The scripts only patch the DOM and send what a control's `data-*` attributes specify.
//!
//! - `screens`: the GM, phone and TV screens of a table, which a WebSocket keeps up to date.
//! - `tools`: the GM's other pages, such as the library and the calculator.
//! - `dialogs`: the contents of the modal dialog, fetched on demand.
//! - `components`: markup that several of those share.

mod commands;
mod components;
mod dialogs;
mod error;
mod features;
mod layout;
mod router;
mod screens;
mod text;
mod tools;
mod urls;

pub(super) use router::build_router;
pub(super) use screens::{PlayerPanel, render_client_fragments};
pub(super) use tools::damage::{explain_damage, render_rescue_page};
