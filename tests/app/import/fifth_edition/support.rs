//! Importing under the detected edition, and formatting what a creature holds.

use ondeck::creature::Creature;
use ondeck::import::{ImportResult, guess_ruleset_id};
use ondeck::language::preview_creature;
use ondeck::rules::{BuiltIn, Shelf};

use crate::support::import::{assert_warnings, import_with_ruleset};

pub const EDITION_2014: &str = "dnd5e-2014";
pub const EDITION_2024: &str = "dnd5e-2024";

/// Imports `file`, asserting its detected ruleset, and that a fight accepts each creature.
#[track_caller]
pub fn import_edition(expected_ruleset_id: &str, file: &str) -> ImportResult {
    assert_eq!(
        guess_ruleset_id(file.as_bytes()),
        expected_ruleset_id,
        "{file}"
    );
    let result = import_with_ruleset(expected_ruleset_id, file).unwrap();
    let rules = BuiltIn.find(expected_ruleset_id).unwrap();
    for creature in &result.creatures {
        preview_creature(creature, &rules).unwrap();
    }
    result
}

/// Like [`import_edition`], for a file with one creature and no warning.
#[track_caller]
pub fn import_creature(expected_ruleset_id: &str, file: &str) -> Creature {
    let mut result = import_edition(expected_ruleset_id, file);
    assert_warnings(&result, &[]);
    assert_eq!(result.creatures.len(), 1, "{file}");
    result.creatures.remove(0)
}

/// Formats the typed details as `SUBTITLE | TYPE | CR | HIT_DICE | AC_NOTE | SKILLS`.
pub fn format_details(creature: &Creature) -> String {
    let details = creature.stat_block.details.as_ref().unwrap();
    let skills = details
        .skills
        .iter()
        .map(|skill| format!("{} {:+}", skill.name, skill.bonus));
    [
        details.subtitle.clone(),
        details.creature_type.clone().unwrap_or_default(),
        details
            .challenge_rating
            .map(|rating| rating.to_string())
            .unwrap_or_default(),
        details
            .hit_dice
            .as_ref()
            .map(ToString::to_string)
            .unwrap_or_default(),
        details.armor_class_note.clone(),
        Vec::from_iter(skills).join(", "),
    ]
    .join(" | ")
}

/// Formats each paragraph as `HEADING/LABEL: TEXT`.
pub fn format_paragraphs(creature: &Creature) -> Vec<String> {
    let mut lines = Vec::new();
    for section in &creature.stat_block.details.as_ref().unwrap().sections {
        for paragraph in &section.paragraphs {
            lines.push(format!(
                "{}/{}: {}",
                section.heading, paragraph.label, paragraph.text
            ));
        }
    }
    lines
}
