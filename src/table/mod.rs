//! The only writer: it authorizes a request, applies it, commits it, and then publishes it.
//!
//! A *table* is one group's campaign: a party, its access tokens, and its fights, of which one is
//! current. [`TableService`] owns all tables of a data directory, and every operation on them is a
//! method of the [`Transaction`] that it provides. Readers get immutable snapshots, whose type
//! determines what they can see: [`GmSnapshot`] or [`PlayerSnapshot`].

mod attack_damage;
mod cache;
mod claims;
mod combat_conflicts;
mod commands;
mod conflict_detection;
mod damage_search;
mod deleted_items;
mod error;
mod fight_history;
mod fight_report;
mod fight_summary;
mod fight_switching;
mod fights;
mod job;
mod job_runner;
mod load_policy;
mod loaded_fight;
mod markdown;
mod open_table;
mod publisher;
mod repair;
mod response_events;
mod restore;
mod role_snapshot;
mod ruleset_monitor;
mod ruleset_selection;
mod samples;
mod service;
mod snapshot;
mod table_locks;
mod tables;
mod tokens;
mod transaction;
mod turn_rolls;
mod versioned;
mod worker;
#[cfg(test)]
mod worker_tests;

pub use commands::{CommandRequest, CommandResponse};
pub use damage_search::find_damage;
pub use deleted_items::{
    DELETION_RETENTION_DAYS, DeletedItem, DeletedItemKind, list_deleted_items,
};
pub use error::{Error, InternalError, Result};
pub use fight_report::{FightReport, LogSection};
pub use fight_summary::{FightListing, FightSummary};
pub use job_runner::JobRunner;
pub use publisher::Subscription;
pub use restore::clean_up_imports;
pub use role_snapshot::{GmSnapshot, PlayerSnapshot, RoleSnapshot};
pub use samples::{SAMPLES, Sample};
pub use service::TableService;
pub use snapshot::Snapshot;
pub use table_locks::{TableGuard, TableLocks};
pub use tables::{NewTable, TableOptions, TableSummary};
pub use tokens::Tokens;
pub use transaction::Transaction;
pub use turn_rolls::{HitKind, RollId, TurnRoll};
pub use worker::TableWorker;

pub use crate::store::Token;

pub(crate) use fight_history::FightHistory;
pub(crate) use repair::format_fallback_table_name;
pub(crate) use response_events::{build_public_response_events, build_response_events};
pub(crate) use restore::{ImportWriter, RestoredFight, run_import};
