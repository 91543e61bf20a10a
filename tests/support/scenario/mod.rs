//! Runs a script that has expectations and directives. `tests/scenarios.rs` documents the syntax.

mod expectations;
pub mod runner;
mod scripted_roller;
