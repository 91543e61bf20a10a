//! Checks, counters, rolls, companions and logs at a saved table, over HTTP and in the terminal.

mod library;
mod logs;
mod roles;
mod rolls;
mod ruleset_updates;
mod saving;
mod staleness;
mod support;
mod terminal;
