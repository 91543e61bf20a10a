//! The GM's pages other than a table's screen. They have no WebSocket.
//!
//! While a `data-refresh` form is filled in, the script requests its page again, and patches that
//! form and every `data-refreshed` element from the response.

pub mod backups;
pub mod calculator;
pub mod creature_editor;
pub mod damage;
pub mod deleted_items;
pub mod encounter_builder;
pub mod fight_report;
pub mod home;
pub mod house_rules;
pub mod library;
pub mod odds;
