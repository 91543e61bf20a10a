//! Parses the stat blocks of a note, each with the reader for its game.

use std::sync::Arc;

use serde_json::Value;

use super::game::{Game, detect_game};
use super::note_scanner::scan_note;
use super::values::{KeyReader, convert_markdown, convert_to_plain_text};
use super::{fifth_edition, pathfinder, pathfinder2e};
use crate::creature::Paragraph;
use crate::import::error::Error;
use crate::import::markup::strip_links;
use crate::import::node::Node;
use crate::import::raw_creature::RawCreature;
use crate::import::record_error::RecordError;
use crate::import::result::{ImportResult, RecordLabel};
use crate::import::text::{format_excerpt, strip_label};
use crate::import::{self, yaml};
use crate::rules::Ruleset;

/// A longer note is about more than its creature, so its prose is not the description.
const MAX_PROSE_BYTES: usize = 16 << 10;
/// The stat blocks in which [`guess_ruleset_id`] looks for one that it can parse.
const MAX_DETECTION_DOCUMENTS: usize = 10;
/// The keys that name a creature in the vault's bestiary, which the stat block shows or extends.
const REFERENCE_KEYS: [&str; 3] = ["monster", "creature", "extends"];

pub(in crate::import) fn guess_ruleset_id(text: &str) -> &'static str {
    let documents = scan_note(text)
        .documents
        .into_iter()
        .take(MAX_DETECTION_DOCUMENTS);
    let mut values = documents.filter_map(|document| parse_yaml(&document).ok());
    match values.find_map(|value| detect_game(Node::new(&value).list_elements().next()?).ok()) {
        Some(Game::FifthEdition) => import::fifth_edition::guess_text_ruleset_id(text),
        Some(Game::Pathfinder2e) => import::pathfinder2e::RULESET_ID,
        Some(Game::Pathfinder) | None => import::pathfinder::RULESET_ID,
    }
}

pub(in crate::import) fn parse_note(text: &str, rules: &Ruleset) -> Result<ImportResult, Error> {
    let note = scan_note(text);
    let has_description = note.documents.len() == 1 && note.prose.len() <= MAX_PROSE_BYTES;
    let mut description = if has_description {
        convert_markdown(&note.prose)
    } else {
        String::new()
    };
    let mut result = ImportResult::default();
    let mut block_number = 0;
    for document in &note.documents {
        let value = match parse_yaml(document) {
            Ok(value) => value,
            Err(error) => {
                block_number += 1;
                result.skip_record(
                    RecordLabel::from_location(&format_args!("stat block {block_number}")),
                    &error,
                )?;
                continue;
            }
        };
        for block in Node::new(&value).list_elements() {
            block_number += 1;
            let name = convert_to_plain_text(block.get_child("name"));
            let mut parse_result = parse_creature(block, &name, rules);
            if let Ok(creature) = &mut parse_result {
                creature
                    .add_paragraph("Note", Paragraph::new("", std::mem::take(&mut description)));
            }
            result.add_stat_block(
                RecordLabel::new(&format_args!("stat block {block_number}"), &name),
                parse_result,
                rules,
            )?;
        }
    }
    Ok(result)
}

/// Gives the first creature of a note the CR of the note's front matter, if its stat block has none.
pub(in crate::import) fn apply_front_matter_rating(text: &str, result: &mut ImportResult) {
    let (Some(front_matter), Some(creature)) =
        (yaml::split_front_matter(text), result.creatures.first_mut())
    else {
        return;
    };
    let list_values = |key| {
        let values = front_matter
            .yaml
            .lines()
            .filter_map(move |line| strip_label(line.trim(), key));
        values.map(|value| value.trim_matches(['"', '\'']))
    };
    // Other hit points show that the front matter describes a variant, such as a mythic one.
    let hit_points = list_values("HP").find_map(|value| value.parse().ok());
    if hit_points.is_some() && hit_points != creature.stat_block.hit_points.current {
        return;
    }
    if let Some(rating) = list_values("CR").find_map(|value| value.parse().ok()) {
        let mut details = creature.stat_block.details.clone().unwrap_or_default();
        Arc::make_mut(&mut details)
            .challenge_rating
            .get_or_insert(rating);
        creature.stat_block.set_details(Some(details));
    }
}

/// Parses `document`, repairing the two usual mistakes in unquoted text: a link, and a colon.
fn parse_yaml(document: &str) -> Result<Value, RecordError> {
    yaml::parse_document(document).or_else(|error| {
        let lines: Vec<String> = document
            .lines()
            .map(|line| yaml::quote_ambiguous_value(&strip_links(line)))
            .collect();
        yaml::parse_document(&lines.join("\n")).map_err(|_| error)
    })
}

fn parse_creature(block: Node, name: &str, rules: &Ruleset) -> Result<RawCreature, RecordError> {
    let reference = format_excerpt(&convert_to_plain_text(
        block.get_first_child(&REFERENCE_KEYS),
    ));
    if !reference.is_empty() && name.is_empty() {
        return Err(RecordError::BestiaryReference(reference));
    }
    let keys = KeyReader::new(block);
    let mut creature = match detect_game(block)? {
        Game::FifthEdition => fifth_edition::parse_creature(name, keys)?,
        Game::Pathfinder => pathfinder::parse_creature(name, keys, rules)?,
        Game::Pathfinder2e => pathfinder2e::parse_creature(name, keys, rules)?,
    };
    if creature.stat_block.is_empty() && creature.initiative_totals.is_empty() {
        return Err(RecordError::MissingStats);
    }
    if !reference.is_empty() && reference != name {
        creature.warnings.push(format!(
            "what it inherits from `{reference}` is not in the file"
        ));
    }
    Ok(creature)
}
