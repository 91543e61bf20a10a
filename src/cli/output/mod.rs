//! Formatting and printing for the terminal.

mod details;
mod encounter_view;
mod grid;
mod hints;
mod import_report;
mod notes;
mod print;
mod stat_block;
pub(super) mod styles;
mod wrapping;

pub(super) use details::render_combatant_details;
pub(super) use encounter_view::{render_gm_view, render_public_view};
pub(super) use grid::{Cell, Grid};
pub(super) use import_report::write_import_report;
pub(super) use print::{print_error, print_line, print_notice, write_json_line};
pub(super) use stat_block::render_stat_block;
