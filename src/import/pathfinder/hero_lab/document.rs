//! Hero Lab's XML documents: an export, or a portfolio from before they were zip archives.

use super::character::parse_character;
use super::elements::{get_value, list_items, resolve_references};
use crate::import::error::Error;
use crate::import::pathfinder::pasted::parse_single_stat_block;
use crate::import::result::{ImportResult, RecordLabel};
use crate::import::xml::{self, Element};
use crate::rules::{Ruleset, Side};

const PORTFOLIO_SIGNATURE: &str = "Hero Lab Portfolio";
const GAME_ID: &str = "pathfinder";
/// Real exports have no signature, but name the program within this many bytes.
const HEADER_BYTES: usize = 1 << 10;

pub(in crate::import) fn is_hero_lab_xml(text: &str) -> bool {
    let header = &text[..text.floor_char_boundary(HEADER_BYTES)];
    xml::find_root_name(text) == Some("document") && header.contains("Hero Lab")
}

pub(in crate::import) fn parse_hero_lab_xml(
    text: &str,
    rules: &Ruleset,
) -> Result<ImportResult, Error> {
    let root = xml::parse_document(text)?;
    let mut result = ImportResult::default();
    if root.get_attribute("signature") == PORTFOLIO_SIGNATURE {
        add_heroes(&mut result, &root, rules)?;
    } else {
        add_exported_characters(&mut result, &root, rules)?;
    }
    Ok(result)
}

/// Checks the `game` element of a portfolio or of its index, if it has one.
pub(super) fn validate_game(root: &Element) -> Result<(), Error> {
    match get_value(root, &["game"], "folder") {
        "" | GAME_ID => Ok(()),
        _ => Err(Error::OtherHeroLabGame),
    }
}

/// Adds the characters of the export `root`, each followed by its companions.
pub(super) fn add_exported_characters(
    result: &mut ImportResult,
    root: &Element,
    rules: &Ruleset,
) -> Result<(), Error> {
    for character in list_items(root, "public", "character") {
        add_character(result, character, get_side(character), rules)?;
    }
    Ok(())
}

/// The depth of the recursion is bounded by that of the XML.
fn add_character(
    result: &mut ImportResult,
    character: &Element,
    side: Side,
    rules: &Ruleset,
) -> Result<(), Error> {
    let label = RecordLabel::new(&"character", character.get_attribute("name"));
    result.add_stat_block(label, parse_character(character, side, rules), rules)?;
    let minion_side = if side == Side::Pc { Side::Ally } else { side };
    for minion in list_items(character, "minions", "character") {
        add_character(result, minion, minion_side, rules)?;
    }
    Ok(())
}

fn get_side(character: &Element) -> Side {
    let is_pc = character.get_attribute("role") == "pc";
    match character.get_attribute("relationship") {
        "enemy" => Side::Enemy,
        _ if is_pc => Side::Pc,
        "ally" => Side::Ally,
        _ => Side::Enemy,
    }
}

/// Adds the heroes of an older portfolio, which holds each stat block as text.
fn add_heroes(result: &mut ImportResult, root: &Element, rules: &Ruleset) -> Result<(), Error> {
    validate_game(root)?;
    for hero in list_items(root, "portfolio", "hero") {
        let name = hero.get_attribute("heroname");
        let text = resolve_references(hero.get_child_text("statblock"));
        let parse_result = parse_single_stat_block(&text, rules).map(|mut creature| {
            // The text has the name in capitals.
            if !name.is_empty() {
                creature.name = name.into();
            }
            creature.side = match hero.get_attribute("isally") {
                "no" => Side::Enemy,
                _ if hero.get_attribute("playername").is_empty() => Side::Ally,
                _ => Side::Pc,
            };
            creature
        });
        result.add_stat_block(RecordLabel::new(&"character", name), parse_result, rules)?;
    }
    Ok(())
}
