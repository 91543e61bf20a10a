//! Combat Manager's XML: bestiaries, exports of custom monsters, parties and saved fights.

use std::slice;

use super::fields::{
    Field, Section, add_description, add_special_ability, apply_field, apply_labelled_text,
    apply_line, format_subtitle,
};
use crate::creature::Paragraph;
use crate::import::error::Error;
use crate::import::markup::convert_html_to_text;
use crate::import::raw_creature::RawCreature;
use crate::import::record_error::RecordError;
use crate::import::result::{ImportResult, RecordLabel};
use crate::import::xml::{self, Element};
use crate::rules::{Ruleset, Side};
use crate::strings;

const MONSTER: &str = "Monster";
const CHARACTER: &str = "Character";
const ROOT_NAMES: [&str; 5] = [
    "ArrayOfMonster",
    "ArrayOfCharacter",
    "CombatState",
    "ExportData",
    MONSTER,
];

/// How the text of an element is applied.
#[derive(Clone, Copy)]
enum Content {
    /// The value of a field.
    Value(Field),
    /// A bonus without its plus sign.
    Bonus(Field),
    /// The value of a field, which the element of the given name continues.
    ContinuedValue(Field, &'static str),
    /// A line that is printed under the given label.
    Line(&'static str),
    /// Lines that start with their own labels.
    LabelledText,
}

/// The elements from Init to the end of the Ecology section, in print order.
#[rustfmt::skip]
const ELEMENTS: [(&str, Content); 57] = {
    use {Content::*, Field as F};
    [
        ("Init", Bonus(F::Initiative)), ("Senses", Value(F::Senses)), ("Aura", Value(F::Aura)),
        ("AC", ContinuedValue(F::ArmorClass, "AC_Mods")),
        ("HP", ContinuedValue(F::HitPoints, "HD")), ("HP_Mods", Value(F::HitDice)),
        ("Fort", Value(F::Fortitude)), ("Ref", Value(F::Reflex)), ("Will", Value(F::Will)),
        ("Save_Mods", Value(F::SaveNotes)), ("DefensiveAbilities", Value(F::DefensiveAbilities)),
        ("DR", Value(F::DamageReduction)), ("Immune", Value(F::Immunities)),
        ("Resist", Value(F::Resistances)), ("SR", Value(F::SpellResistance)),
        ("Weaknesses", Value(F::Weaknesses)), ("Vulnerability", Value(F::Weaknesses)),
        ("Speed", ContinuedValue(F::Speed, "Speed_Mod")),
        ("Melee", Value(F::Melee)), ("Ranged", Value(F::Ranged)),
        ("Space", Value(F::Space)), ("Reach", Value(F::Reach)),
        ("SpecialAttacks", Value(F::SpecialAttacks)), ("SpellLikeAbilities", LabelledText),
        ("PsychicMagic", LabelledText), ("SpellsKnown", LabelledText),
        ("SpellsPrepared", LabelledText), ("ExtractsPrepared", LabelledText),
        ("KineticistWildTalents", Line("Wild Talents")), ("Implements", Line("Implements")),
        ("SpellDomains", Line("Domains")), ("Bloodline", Line("Bloodline")),
        ("Mystery", Line("Mystery")), ("Patron", Line("Patron")),
        ("FocusedSchool", Line("School")), ("ProhibitedSchools", Line("Opposition Schools")),
        ("OffenseNote", Line("")), ("BeforeCombat", Value(F::BeforeCombat)),
        ("DuringCombat", Value(F::DuringCombat)), ("Morale", Value(F::Morale)),
        ("BaseStatistics", Value(F::BaseStatistics)),
        // Combat Manager's own spelling.
        ("AbilitiyScores", LabelledText),
        ("BaseAtk", Bonus(F::BaseAttack)), ("CMB", Bonus(F::ManeuverBonus)),
        ("CMD", Value(F::ManeuverDefense)), ("Feats", Value(F::Feats)), ("Traits", Value(F::Traits)),
        ("Skills", Value(F::Skills)), ("RacialMods", Value(F::RacialModifiers)),
        ("Languages", Value(F::Languages)), ("SQ", Value(F::SpecialQualities)),
        ("Gear", Value(F::Gear)), ("OtherGear", Value(F::OtherGear)), ("Note", Line("")),
        ("Environment", Value(F::Environment)), ("Organization", Value(F::Organization)),
        ("Treasure", Value(F::Treasure)),
    ]
};

/// A monster that has been edited has an element for each score, which is the current one.
const SCORE_ELEMENTS: [&str; 6] = [
    "Strength",
    "Dexterity",
    "Constitution",
    "Intelligence",
    "Wisdom",
    "Charisma",
];

pub(in crate::import) fn is_combat_manager_xml(text: &str) -> bool {
    xml::find_root_name(text).is_some_and(|name| ROOT_NAMES.contains(&name))
}

pub(in crate::import) fn parse_combat_manager_xml(
    text: &str,
    rules: &Ruleset,
) -> Result<ImportResult, Error> {
    let root = xml::parse_document(text)?;
    let list = root
        .find_child("Monsters")
        .or(root.find_child("Characters"));
    let records = match root.name.as_str() {
        MONSTER => slice::from_ref(&root),
        _ => &list.unwrap_or(&root).children,
    };
    let records = records
        .iter()
        .filter(|record| [MONSTER, CHARACTER].contains(&record.name.as_str()));
    let mut result = ImportResult::default();
    for (record_number, record) in (1..).zip(records) {
        let source_location = format_args!("creature {record_number}");
        let label = RecordLabel::new(&source_location, record.get_child_text("Name"));
        let parse_result = match record.name.as_str() {
            CHARACTER => parse_character(record, rules),
            _ => parse_monster(record, rules),
        };
        result.add_stat_block(label, parse_result, rules)?;
    }
    Ok(result)
}

/// Parses a member of a party or of a fight, whose name and hit points replace its monster's.
fn parse_character(character: &Element, rules: &Ruleset) -> Result<RawCreature, RecordError> {
    let monster = character.find_child(MONSTER);
    let mut creature = parse_monster(monster.ok_or(RecordError::MissingStatBlock)?, rules)?;
    creature.name = get_text(character, "Name");
    if character.get_child_text("IsMonster") == "false" {
        creature.side = Side::Pc;
    }
    if let Some(maximum) = strings::parse_integer(character.get_child_text("MaxHP")) {
        creature.stat_block.hit_points.current = Some(maximum);
    }
    add_description(&mut creature, &get_text(character, "Notes"));
    Ok(creature)
}

fn parse_monster(monster: &Element, rules: &Ruleset) -> Result<RawCreature, RecordError> {
    let mut creature = RawCreature::new(get_text(monster, "Name"), Side::Enemy);
    apply_introduction(&mut creature, monster, rules)?;
    if monster.find_child("Fort").is_none() {
        apply_labelled_text(&mut creature, &get_text(monster, "Saves"), rules)?;
    }
    for (name, content) in ELEMENTS {
        apply_element(&mut creature, monster, name, content, rules)?;
    }
    for name in SCORE_ELEMENTS {
        apply_element(&mut creature, monster, name, Content::Line(name), rules)?;
    }
    apply_special_abilities(&mut creature, monster, rules)?;
    add_description(&mut creature, &get_text(monster, "Description"));
    Ok(creature)
}

/// Applies what is printed in front of Init.
fn apply_introduction(
    creature: &mut RawCreature,
    monster: &Element,
    rules: &Ruleset,
) -> Result<(), RecordError> {
    let appearance = Paragraph::new("", get_text(monster, "Description_Visual"));
    creature.add_paragraph(Section::Introduction.get_heading(), appearance);
    let [alignment, size, creature_type, subtypes] =
        ["Alignment", "Size", "Type", "SubType"].map(|name| get_text(monster, name));
    let subtitle = format_subtitle(&alignment, &size, &creature_type, &subtypes);
    let class_parts = ["Gender", "Race", "Class"].map(|name| get_text(monster, name));
    let mythic_rank = get_text(monster, "MR");
    for (field, text) in [
        (Field::ChallengeRating, get_text(monster, "CR").as_str()),
        (Field::MythicRank, mythic_rank.trim_start_matches('0')),
        (Field::Source, &get_text(monster, "Source")),
        (Field::Experience, &get_text(monster, "XP")),
        (Field::Class, &class_parts.join(" ")),
        (Field::Subtitle, &subtitle),
    ] {
        apply_field(creature, field, text, rules)?;
    }
    Ok(())
}

fn apply_element(
    creature: &mut RawCreature,
    monster: &Element,
    name: &str,
    content: Content,
    rules: &Ruleset,
) -> Result<(), RecordError> {
    let text = get_text(monster, name);
    if text.is_empty() {
        return Ok(());
    }
    match content {
        Content::Bonus(field) if text.starts_with(|first: char| first.is_ascii_digit()) => {
            apply_field(creature, field, &format!("+{text}"), rules)
        }
        Content::Value(field) | Content::Bonus(field) => apply_field(creature, field, &text, rules),
        Content::ContinuedValue(field, next_name) => {
            let continuation = get_text(monster, next_name);
            let separator = match continuation.chars().next() {
                None | Some('(') => " ",
                Some(_) => "; ",
            };
            apply_field(
                creature,
                field,
                &[text, continuation].join(separator),
                rules,
            )
        }
        Content::Line(label) => apply_line(creature, label, &text, rules),
        Content::LabelledText => apply_labelled_text(creature, &text, rules),
    }
}

/// Applies the list of abilities, or else the text that Combat Manager would parse into that list.
fn apply_special_abilities(
    creature: &mut RawCreature,
    monster: &Element,
    rules: &Ruleset,
) -> Result<(), RecordError> {
    let list = monster.find_child("SpecialAbilitiesList");
    let Some(list) = list.filter(|list| !list.children.is_empty()) else {
        let heading = Section::SpecialAbilities.get_heading();
        let text = format!("{heading}\n{}", get_text(monster, "SpecialAbilities"));
        return apply_labelled_text(creature, &text, rules);
    };
    for ability in &list.children {
        let label = match ability.get_child_text("Type") {
            "" => get_text(ability, "Name"),
            tag => format!("{} ({tag})", get_text(ability, "Name")),
        };
        add_special_ability(creature, &label, &get_text(ability, "Text"));
    }
    Ok(())
}

/// Returns the text of the child `name`, some of which is escaped HTML.
fn get_text(parent: &Element, name: &str) -> String {
    match parent.get_child_text(name) {
        text if text.contains(['<', '&']) => convert_html_to_text(text),
        text => text.into(),
    }
}
