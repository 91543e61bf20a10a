//! Parses the columns that hold the lines of a stat block, such as CR, Melee and DR.

use crate::import::number_parser::is_blank;
use crate::import::pathfinder::fields::{Field, apply_field, apply_labelled_text, format_subtitle};
use crate::import::raw_creature::RawCreature;
use crate::import::record_error::RecordError;
use crate::import::text::{format_excerpt, normalize_line};
use crate::limits;
use crate::rules::{ChallengeRating, Ruleset};

/// What a column holds, as a stat block prints it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum PrintedColumn {
    Line(Field),
    /// All saves with their labels: "Fort +3, Ref +2, Will +1".
    Saves,
    TouchArmorClass,
    Alignment,
    Size,
    CreatureType,
    Subtypes,
}

/// The normalized headings of each column, in print order.
#[rustfmt::skip]
pub(super) const PRINTED_HEADINGS: [(PrintedColumn, &[&str]); 29] = {
    use {Field as F, PrintedColumn::*};
    [
        (Line(F::ChallengeRating), &["cr", "challengerating", "challenge"]),
        (Line(F::MythicRank), &["mr", "mythicrank"]),
        (Line(F::Source), &["source", "book"]),
        (Line(F::Experience), &["xp"]),
        (Alignment, &["alignment"]),
        (Size, &["size"]),
        (CreatureType, &["type", "creaturetype", "monstertype"]),
        (Subtypes, &["subtype", "subtypes"]),
        (Line(F::Senses), &["senses"]),
        (Line(F::Aura), &["aura"]),
        (TouchArmorClass, &["touch", "touchac", "actouch"]),
        (Line(F::HitDice), &["hd", "hitdice"]),
        (Saves, &["saves", "savingthrows"]),
        (Line(F::DamageReduction), &["dr", "damagereduction"]),
        (Line(F::Immunities), &["immune", "immunities", "damageimmunities"]),
        (Line(F::Resistances), &["resist", "resistances", "damageresistances"]),
        (Line(F::SpellResistance), &["sr", "spellresistance"]),
        (Line(F::Weaknesses), &["weaknesses", "weakness", "vulnerabilities", "damagevulnerabilities"]),
        (Line(F::Melee), &["melee", "meleeattacks", "attacks", "attack"]),
        (Line(F::Ranged), &["ranged", "rangedattacks"]),
        (Line(F::SpecialAttacks), &["specialattacks"]),
        (Line(F::SpellList), &["spelllikeabilities"]),
        (Line(F::BaseAttack), &["baseatk", "baseattack", "bab"]),
        (Line(F::ManeuverBonus), &["cmb"]),
        (Line(F::ManeuverDefense), &["cmd"]),
        (Line(F::Skills), &["skills"]),
        (Line(F::Languages), &["languages"]),
        (Line(F::Environment), &["environment"]),
        (Line(F::Treasure), &["treasure"]),
    ]
};

/// The cells of the columns that make up a subtitle. Each may be empty.
pub(super) struct SubtitleCells<'a> {
    pub alignment: &'a str,
    pub size: &'a str,
    pub creature_type: &'a str,
    pub subtypes: &'a str,
}

/// Sets the subtitle and the type, which can be one of any game.
pub(super) fn apply_subtitle(
    creature: &mut RawCreature,
    cells: &SubtitleCells<'_>,
    rules: &Ruleset,
) -> Result<(), RecordError> {
    let subtitle = format_subtitle(
        cells.alignment,
        cells.size,
        cells.creature_type,
        cells.subtypes,
    );
    apply_field(creature, Field::Subtitle, &subtitle, rules)?;
    let type_name = cells.creature_type.split('(').next().unwrap_or_default();
    let type_name = normalize_line(type_name).to_lowercase();
    let is_name =
        type_name.starts_with(char::is_alphabetic) && type_name.len() <= limits::MAX_NAME_CHARS;
    if is_name && creature.details.creature_type.is_none() {
        creature.details.creature_type = Some(type_name);
    }
    Ok(())
}

/// Applies `text`, a cell that holds the line `field`.
pub(super) fn apply_line_cell(
    creature: &mut RawCreature,
    field: Field,
    text: &str,
    rules: &Ruleset,
) -> Result<(), RecordError> {
    // A spreadsheet turns 1/2 into a date, which is no reason to lose the row.
    if field == Field::ChallengeRating
        && !text.contains("MR")
        && text.parse::<ChallengeRating>().is_err()
    {
        let excerpt = format_excerpt(text);
        let warning = format!("CR `{excerpt}` is not a whole number or a fraction such as 1/2");
        creature.warnings.push(warning);
        return Ok(());
    }
    apply_field(creature, field, text, rules)
}

/// Applies `text`, a cell that lists the saves. Those of other games stay text.
pub(super) fn apply_saves_cell(
    creature: &mut RawCreature,
    text: &str,
    rules: &Ruleset,
) -> Result<(), RecordError> {
    let first_label = text.split([' ', ':']).find(|word| !is_blank(word));
    match first_label.and_then(Field::from_label) {
        Some(Field::Fortitude | Field::Reflex | Field::Will) => {
            apply_labelled_text(creature, text, rules)
        }
        _ => apply_field(creature, Field::SaveNotes, text, rules),
    }
}
