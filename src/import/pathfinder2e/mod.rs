//! Pathfinder 2e: pasted stat blocks, Foundry actors and Pathbuilder characters.

pub(super) mod fields;
mod foundry;
mod pasted_text;
mod pathbuilder;

pub(super) use foundry::FOUNDRY_ACTORS;
pub(super) use pasted_text::{is_pasted_text, parse_pasted_text};
pub(super) use pathbuilder::PATHBUILDER_CHARACTERS;

pub(super) const RULESET_ID: &str = "pathfinder2e";
