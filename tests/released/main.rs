//! Snapshots of the released interfaces: saved data, command-line output and the HTTP API.
//!
//! The expectations were recorded from commit 7b4d4b8. Apart from deserializing a `Step`, the tests
//! use only the built binary and HTTP, so a refactoring must leave every snapshot unchanged. After
//! an intended change of behaviour, run `INSTA_UPDATE=always cargo test --test released` and review
//! the diff.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../support/mod.rs"]
mod support;

mod help;
mod http;
mod reserved_names;
mod saved_data;
mod scenarios;
mod script_runner;
mod subcommands;
mod unknown_fields;
