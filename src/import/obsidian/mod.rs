//! The YAML of Obsidian's Fantasy Statblocks plugin: fenced in a note, as front matter, or bare.

mod fifth_edition;
mod game;
mod note_parser;
mod note_scanner;
mod pathfinder;
mod pathfinder2e;
mod values;

pub(super) use note_parser::{apply_front_matter_rating, guess_ruleset_id, parse_note};
pub(super) use note_scanner::is_note;
