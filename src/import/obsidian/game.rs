//! Tells which game a stat block is for.

use crate::import::node::Node;
use crate::import::record_error::RecordError;
use crate::import::text::{format_excerpt, normalize_keyword};

/// Words in the names of the plugin's layouts for games that are not read.
const OTHER_LAYOUT_WORDS: [&str; 5] = ["13thage", "daggerheart", "fatecore", "bunkers", "bnb"];
const SECOND_EDITION_KEYS: [&str; 6] = [
    "abilityMods",
    "abilities_top",
    "abilities_mid",
    "abilities_bot",
    "attributes",
    "health",
];
const FIRST_EDITION_KEYS: [&str; 8] = [
    "pf1e_stats",
    "INI",
    "Init",
    "BAB",
    "BaseAtk",
    "CMD",
    "Fort",
    "Melee",
];

#[derive(Clone, Copy)]
pub(super) enum Game {
    FifthEdition,
    Pathfinder,
    Pathfinder2e,
}

/// Tells the game from the layout of `block`, or else from its keys. The plugin's default is 5e.
pub(super) fn detect_game(block: Node) -> Result<Game, RecordError> {
    let layout_name = block.get_text("layout");
    let layout = normalize_keyword(&layout_name);
    if OTHER_LAYOUT_WORDS.iter().any(|word| layout.contains(word)) {
        return Err(RecordError::UnknownLayout(format_excerpt(&layout_name)));
    }
    let has_creature_level = block.get_text("level").starts_with("Creature");
    let has_first_edition_key =
        block.has_any_child(&FIRST_EDITION_KEYS) && !block.has_any_child(&["stats"]);
    Ok(
        if layout.contains("5e") || block.has_any_child(&["actions", "skillsaves"]) {
            Game::FifthEdition
        } else if layout.contains("2e")
            || has_creature_level
            || block.has_any_child(&SECOND_EDITION_KEYS)
        {
            Game::Pathfinder2e
        } else if layout.contains("1e")
            || block.get_text("ac").contains("touch")
            || has_first_edition_key
        {
            Game::Pathfinder
        } else {
            Game::FifthEdition
        },
    )
}
