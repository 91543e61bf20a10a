//! The formats of Pathfinder's first edition, and the parsers of its lines, which they share.

mod books;
mod combat_manager;
pub(super) mod fields;
mod hero_lab;
mod pasted;

pub(super) use books::read_books;
pub(super) use combat_manager::{is_combat_manager_xml, parse_combat_manager_xml};
pub(super) use hero_lab::{is_hero_lab_xml, is_portfolio, parse_hero_lab_xml, parse_portfolio};
pub(super) use pasted::{is_pasted_text, parse_pasted_text};

pub(super) const RULESET_ID: &str = "pathfinder";
