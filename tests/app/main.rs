//! Tests of the application: the built binary, its HTTP API, the importers and saved data.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../support/mod.rs"]
mod support;

mod api;
mod api_examples;
mod attack_damage;
mod authorization;
mod backups;
mod bestiary;
mod bit_flips;
mod calculator;
mod claims;
mod combat;
mod complexity;
mod cookies;
mod crash_recovery;
mod deletion;
mod export;
mod export_integrity;
mod format_compatibility;
mod house_rules;
mod import;
mod library;
mod library_input;
mod noninterference;
mod origin_checks;
mod persistence;
mod preparation;
mod rate_limits;
mod repl;
mod saved_work;
mod script_runner;
mod search;
mod security;
mod storage_errors;
mod table_encounters;
#[cfg(unix)]
mod termination;
