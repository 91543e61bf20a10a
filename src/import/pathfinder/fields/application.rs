//! Applies a labelled line to a creature.

use super::armor_class::apply_armor_class;
use super::attacks::add_attacks;
use super::counters::add_listed_counters;
use super::defences::{
    apply_damage_reduction, apply_immunities, apply_resistances, apply_traits, apply_weaknesses,
};
use super::field::{Field, Section};
use super::hit_points::{apply_healing, apply_hit_dice, apply_hit_points};
use super::lists::{find_ignore_case, find_unnested, trim_separators};
use super::prose::add_section_text;
use super::skills::{add_skills, extract_perception};
use super::spells::apply_spell_list;
use super::splitter::{Segment, SegmentKind, split_segments};
use super::subtitle::{apply_subtitle, measure_subtitle};
use crate::creature::Paragraph;
use crate::import::number_parser::{
    NumberParseError, is_blank, is_dash, parse_initiative_totals, parse_leading_number,
};
use crate::import::raw_creature::RawCreature;
use crate::import::record_error::RecordError;
use crate::import::text::{normalize_line, normalize_paragraph};
use crate::limits;
use crate::rules::Ruleset;

/// Applies the line `label`. An unknown label becomes a paragraph of the last section.
pub(in crate::import) fn apply_line(
    creature: &mut RawCreature,
    label: &str,
    text: &str,
    rules: &Ruleset,
) -> Result<(), RecordError> {
    if let Some(field) = Field::from_label(label) {
        return apply_value(creature, field, label, text, rules);
    }
    if !is_blank(text) {
        let last_section = creature.details.sections.last();
        let heading = last_section.map(|section| section.heading.clone());
        creature.add_paragraph(&heading.unwrap_or_default(), Paragraph::new(label, text));
    }
    Ok(())
}

/// Applies `text` as the value of `field`. A blank text or a dash changes nothing.
pub(in crate::import) fn apply_field(
    creature: &mut RawCreature,
    field: Field,
    text: &str,
    rules: &Ruleset,
) -> Result<(), RecordError> {
    apply_value(creature, field, field.get_label(), text, rules)
}

/// Applies a text that holds its own labels, such as a whole stat block without its name.
pub(in crate::import) fn apply_labelled_text(
    creature: &mut RawCreature,
    text: &str,
    rules: &Ruleset,
) -> Result<(), RecordError> {
    let kind = SegmentKind::Text(Section::Introduction);
    apply_segments(creature, kind, "", text, rules)
}

/// Applies the line `label` of `field`, whose `text` can run on into further labelled lines.
pub(in crate::import) fn apply_line_with_labels(
    creature: &mut RawCreature,
    field: Field,
    label: &str,
    text: &str,
    rules: &Ruleset,
) -> Result<(), RecordError> {
    apply_segments(creature, SegmentKind::Field(field), label, text, rules)
}

fn apply_segments(
    creature: &mut RawCreature,
    kind: SegmentKind,
    label: &str,
    text: &str,
    rules: &Ruleset,
) -> Result<(), RecordError> {
    validate_length(text)?;
    let text = &normalize_paragraph(text);
    for Segment { kind, label, text } in split_segments(Segment { kind, label, text }) {
        match kind {
            SegmentKind::Text(section) => add_loose_text(creature, section, text),
            SegmentKind::Field(field) => {
                let (value, loose_text) = text.split_at(measure_value(field, text));
                apply_value(creature, field, label, value, rules)?;
                add_loose_text(creature, field.get_section(), loose_text);
            }
        }
    }
    Ok(())
}

fn add_loose_text(creature: &mut RawCreature, section: Section, text: &str) {
    if text.contains(char::is_alphanumeric) {
        let text = trim_separators(text.trim_start_matches([')', ']']));
        add_section_text(creature, section, text);
    }
}

/// Returns the length of the value in `text`. A class line or a description, which have no label,
/// can follow the values in front of Init.
fn measure_value(field: Field, text: &str) -> usize {
    let line = text.lines().next().unwrap_or_default();
    match field {
        Field::ChallengeRating | Field::MythicRank | Field::Experience => {
            let is_numeral = |character: char| {
                character.is_numeric() || is_dash(character) || "/⁄.,".contains(character)
            };
            let rest = line.trim_start_matches(is_numeral);
            if field == Field::Experience && rest.trim_start().starts_with(char::is_lowercase) {
                return line.len();
            }
            line.len() - rest.len()
        }
        Field::Source => line.len(),
        Field::Subtitle => measure_subtitle(text).unwrap_or(line.len()),
        _ => text.len(),
    }
}

fn validate_length(text: &str) -> Result<(), RecordError> {
    if text.len() > limits::MAX_DETAILS_BYTES {
        return Err(RecordError::TooMuchText);
    }
    Ok(())
}

/// `label` is used only for spell lists and their notes, whose labels vary.
fn apply_value(
    creature: &mut RawCreature,
    field: Field,
    label: &str,
    text: &str,
    rules: &Ruleset,
) -> Result<(), RecordError> {
    validate_length(text)?;
    let line = normalize_line(text);
    // "Treasure none" is a statement, whereas "DR none" only fills a cell.
    let is_stated_none = field >= Field::Languages && line.eq_ignore_ascii_case("none");
    if is_blank(&line) && !is_stated_none {
        return Ok(());
    }
    match field {
        Field::SpellList => apply_spell_list(creature, label, &normalize_paragraph(text)),
        Field::SpellNote => {
            creature.add_paragraph(Section::Offense.get_heading(), Paragraph::new(label, line));
        }
        _ => apply_typed_value(creature, field, &line, rules).map_err(|error| {
            let token = line.split(' ').next().unwrap_or_default();
            RecordError::from_invalid_number(field.get_label(), token, error)
        })?,
    }
    Ok(())
}

/// Applies the values that are typed in place of their text, and passes on the others.
fn apply_typed_value(
    creature: &mut RawCreature,
    field: Field,
    text: &str,
    rules: &Ruleset,
) -> Result<(), NumberParseError> {
    match field {
        Field::ChallengeRating => apply_challenge_rating(creature, text),
        Field::Class => add_section_text(creature, Section::Introduction, text),
        Field::Subtitle => apply_subtitle(creature, text, rules),
        Field::Initiative => apply_initiative(creature, text)?,
        Field::Senses => {
            let senses = extract_perception(creature, text);
            add_note(creature, field, &senses);
        }
        Field::Perception => {
            let remainder = add_skills(creature, &format!("{} {text}", field.get_label()));
            add_note(creature, Field::Senses, &remainder);
        }
        Field::ArmorClass => apply_armor_class(creature, text)?,
        Field::HitPoints => apply_hit_points(creature, text, rules)?,
        Field::HitDice => apply_hit_dice(creature, text, rules),
        Field::Skills => apply_skills(creature, text),
        Field::Fortitude | Field::Reflex | Field::Will => apply_stat(creature, field, text)?,
        _ if (Field::Strength..=Field::Charisma).contains(&field) => {
            apply_stat(creature, field, text)?;
        }
        _ => apply_text_value(creature, field, text, rules),
    }
    Ok(())
}

/// Adds `text` as a paragraph, and types what the engine can apply of it.
fn apply_text_value(creature: &mut RawCreature, field: Field, text: &str, rules: &Ruleset) {
    let mut paragraph = Paragraph::new(field.get_label(), text);
    match field {
        Field::Melee | Field::Ranged => {
            paragraph.attack_names = add_attacks(creature, field, text, rules);
        }
        Field::DamageReduction => apply_damage_reduction(creature, text),
        Field::Immunities => apply_immunities(creature, text, rules),
        Field::Resistances => apply_resistances(creature, text, rules),
        Field::Weaknesses => apply_weaknesses(creature, text, rules),
        Field::Aura | Field::Speed => {
            paragraph.counter_labels = add_listed_counters(creature, text);
        }
        Field::DefensiveAbilities | Field::SpecialAttacks | Field::SpecialQualities => {
            apply_traits(creature, text, rules);
            if field == Field::DefensiveAbilities {
                apply_healing(creature, text);
            }
            paragraph.counter_labels = add_listed_counters(creature, text);
        }
        Field::Feats | Field::Traits => {
            apply_traits(creature, text, rules);
            creature.detect_feats(text, rules);
        }
        _ => {}
    }
    creature.add_paragraph(field.get_section().get_heading(), paragraph);
}

/// Adds what the line `field` says besides its typed values, if that is anything.
fn add_note(creature: &mut RawCreature, field: Field, text: &str) {
    let text = trim_separators(text);
    if text.contains(char::is_alphanumeric) {
        let paragraph = Paragraph::new(field.get_label(), text);
        creature.add_paragraph(field.get_section().get_heading(), paragraph);
    }
}

/// Applies a text such as "9/MR 3".
fn apply_challenge_rating(creature: &mut RawCreature, text: &str) {
    let (rating, mythic_rank) = text.split_once("MR").unwrap_or((text, ""));
    let rating = rating.trim_end_matches(['/', ',', '.', ' ']);
    match rating.parse() {
        Ok(rating) => creature.details.challenge_rating = Some(rating),
        Err(_) => add_note(creature, Field::ChallengeRating, rating),
    }
    add_note(creature, Field::MythicRank, mythic_rank);
}

/// Applies a text such as "+16M/–4, dual initiative".
fn apply_initiative(creature: &mut RawCreature, text: &str) -> Result<(), NumberParseError> {
    creature.initiative_totals = parse_initiative_totals(text)?;
    // The totals have only single letters, which are footnote marks.
    let note_start = text.char_indices().find(|&(offset, character)| {
        let letter_count = text[offset..].chars().take_while(char::is_ascii_lowercase);
        "(,;P".contains(character) || letter_count.take(2).count() == 2
    });
    let note = note_start.map_or("", |(offset, _)| &text[offset..]);
    let note = extract_perception(creature, note);
    add_note(creature, Field::Initiative, &note);
    Ok(())
}

/// Applies a save or an ability score. Only an invalid Dex, which initiative needs, is an error.
fn apply_stat(
    creature: &mut RawCreature,
    field: Field,
    text: &str,
) -> Result<(), NumberParseError> {
    let is_score = field.get_section() == Section::Statistics;
    // Hero Lab prints "10/16" for a score that items raise.
    let text = match text.split_once('/') {
        Some((base, current)) if is_score && base.parse::<u8>().is_ok() => current,
        _ => text,
    };
    let remainder = match parse_leading_number(text) {
        Ok(number) => {
            creature.set_stat_value(&field.get_label().to_lowercase(), number.value);
            number.remainder
        }
        Err(NumberParseError::NotNumeric) => text.trim_start_matches(is_dash),
        Err(error) if field == Field::Dexterity => return Err(error),
        Err(_) => text,
    };
    // What follows a semicolon applies to all three saves.
    let common_start = find_unnested(remainder, |character| character == ';' && !is_score);
    let (own_note, common_note) = remainder.split_at(common_start.unwrap_or(remainder.len()));
    add_note(creature, field, own_note);
    add_note(creature, Field::SaveNotes, common_note);
    Ok(())
}

fn apply_skills(creature: &mut RawCreature, text: &str) {
    let modifier_label = Field::RacialModifiers.get_label();
    let modifier_start = find_ignore_case(text, modifier_label);
    let (skills, modifiers) = text.split_at(modifier_start.unwrap_or(text.len()));
    let remainder = add_skills(creature, skills);
    add_note(creature, Field::Skills, &remainder);
    let modifiers = modifiers.get(modifier_label.len()..).unwrap_or_default();
    add_note(creature, Field::RacialModifiers, modifiers);
}
