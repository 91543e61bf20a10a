//! One module for each subcommand, with its arguments and its entry point.

pub(super) mod backups;
pub(super) mod bestiary;
pub(super) mod export;
pub(super) mod import;
pub(super) mod library;
pub(super) mod modifier;
pub(super) mod odds;
pub(super) mod play;
pub(super) mod rules;
pub(super) mod run;
pub(super) mod serve;
