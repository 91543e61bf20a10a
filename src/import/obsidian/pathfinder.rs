//! The keys of the Basic Pathfinder 1e Layout, and those of the layout that uses the column names
//! of the d20pfsrd monster database.

use super::values::{KeyReader, NamedText, convert_to_plain_text, list_named_texts};
use crate::import::node::{Node, append_note, join_texts};
use crate::import::pathfinder::fields::{
    add_description, add_special_ability, apply_labelled_text, apply_line,
};
use crate::import::raw_creature::RawCreature;
use crate::import::record_error::RecordError;
use crate::rules::{Ruleset, Side};

/// How the value of a key becomes printed text.
#[derive(Clone, Copy)]
enum Conversion {
    Text,
    Bonus,
    /// The elements of the list are alternatives.
    Attacks,
    Spells,
    /// Each element of the list has a label of its own.
    LabelledList,
    /// The text is put together from several keys.
    Custom(fn(&mut KeyReader) -> String),
    /// Like `Custom`, but the text has the labels in it.
    LabelledText(fn(&mut KeyReader) -> String),
}

/// The label, the keys and the conversion of each line, in print order.
#[rustfmt::skip]
const LINES: &[(&str, &[&str], Conversion)] = &[
    ("CR", &["Monster_CR", "CR"], Conversion::Text),
    ("XP", &["Monster_XP", "XP"], Conversion::Text),
    ("Source", &[], Conversion::Custom(format_source)),
    ("Class", &[], Conversion::Custom(format_class)),
    ("Type", &[], Conversion::Custom(format_type)),
    ("Init", &["INI", "Init", "initiative", "modifier"], Conversion::Bonus),
    ("Senses", &[], Conversion::Custom(format_senses)),
    ("Aura", &["aura"], Conversion::Text),
    ("AC", &[], Conversion::Custom(format_armor_class)),
    ("hp", &[], Conversion::Custom(format_hit_points)),
    ("", &[], Conversion::LabelledText(format_saves)),
    ("Defensive Abilities", &["defensive_abilities", "DefensiveAbilities"], Conversion::Text),
    ("DR", &["DR"], Conversion::Text),
    ("Immune", &["immune"], Conversion::Text),
    ("Resist", &["resist"], Conversion::Text),
    ("SR", &["SR"], Conversion::Text),
    ("Weaknesses", &["weak", "Weaknesses"], Conversion::Text),
    ("Speed", &[], Conversion::Custom(format_speed)),
    ("Melee", &["melee"], Conversion::Attacks),
    ("Ranged", &["ranged"], Conversion::Attacks),
    ("Space", &["space"], Conversion::Text),
    ("Reach", &["reach"], Conversion::Text),
    ("Special Attacks", &["special_attacks", "SpecialAttacks"], Conversion::Text),
    ("Spell-Like Abilities", &["spell-like_abilities", "SpellLikeAbilities"], Conversion::Spells),
    ("Psychic Magic", &["psychic_magic", "PsychicMagic"], Conversion::Spells),
    ("Spells Known", &["known_spells", "SpellsKnown"], Conversion::Spells),
    ("Spells Prepared", &["spells_prepared", "SpellsPrepared"], Conversion::Spells),
    ("Extracts Prepared", &["ExtractsPrepared"], Conversion::Spells),
    ("Domains", &["SpellDomains"], Conversion::Text),
    ("Opposition Schools", &["ProhibitedSchools"], Conversion::Text),
    ("Bloodline", &["Bloodline"], Conversion::Text),
    ("Patron", &["Patron"], Conversion::Text),
    ("Mystery", &["Mystery"], Conversion::Text),
    ("Tactics", &["tactics"], Conversion::LabelledList),
    ("Before Combat", &["BeforeCombat"], Conversion::Text),
    ("During Combat", &["DuringCombat"], Conversion::Text),
    ("Morale", &["Morale"], Conversion::Text),
    ("Base Statistics", &["BaseStatistics"], Conversion::Text),
    ("", &[], Conversion::LabelledText(format_scores)),
    ("Base Atk", &["BAB", "BaseAtk"], Conversion::Bonus),
    ("CMB", &["CMB"], Conversion::Bonus),
    ("CMD", &["CMD"], Conversion::Text),
    ("Feats", &["feats"], Conversion::Text),
    ("Skills", &["skills"], Conversion::Text),
    ("Racial Modifiers", &["racial_modifiers", "RacialMods"], Conversion::Text),
    ("Languages", &["languages"], Conversion::Text),
    ("SQ", &["special_qualities", "SQ"], Conversion::Text),
    ("Gear", &["gear"], Conversion::LabelledList),
    ("Other Gear", &["OtherGear"], Conversion::Text),
    ("Ecology", &["ecology"], Conversion::LabelledList),
    ("Environment", &["Environment"], Conversion::Text),
    ("Organization", &["Organization"], Conversion::Text),
    ("Treasure", &["Treasure"], Conversion::Text),
];
/// Other names in a labelled list, each with the printed label.
const LABEL_ALIASES: [(&str, &str); 3] = [
    ("combat", "Combat Gear"),
    ("other", "Other Gear"),
    ("Organisation", "Organization"),
];
/// The columns of the database that index a creature, or repeat another column.
const INDEX_KEYS: &[&str] = &[
    "id",
    "IsTemplate",
    "CharacterFlag",
    "CompanionFlag",
    "CompanionFamiliarLink",
    "Fly",
    "Climb",
    "Burrow",
    "Swim",
    "Land",
    "AgeCategory",
    "DontUseRacialHD",
    "LinkText",
    "UniqueMonster",
    "Variant",
    "Mythic",
];
const ABILITY_LABELS: [&str; 6] = ["Str", "Dex", "Con", "Int", "Wis", "Cha"];

pub(super) fn parse_creature(
    name: &str,
    mut keys: KeyReader,
    rules: &Ruleset,
) -> Result<RawCreature, RecordError> {
    let mut creature = RawCreature::new(name, Side::Enemy);
    for &(label, line_keys, conversion) in LINES {
        let value = keys.take_node(line_keys);
        let text = match conversion {
            Conversion::Text => convert_to_plain_text(value),
            Conversion::Bonus => value.to_signed_text(),
            Conversion::Attacks => {
                join_texts(value.list_elements().map(convert_to_plain_text), " or ")
            }
            Conversion::Spells => {
                apply_spells(&mut creature, label, value, rules)?;
                continue;
            }
            Conversion::Custom(format_text) => format_text(&mut keys),
            Conversion::LabelledText(format_text) => {
                apply_labelled_text(&mut creature, &format_text(&mut keys), rules)?;
                continue;
            }
            Conversion::LabelledList => {
                apply_labelled_list(&mut creature, label, value, rules)?;
                continue;
            }
        };
        if !text.is_empty() {
            apply_line(&mut creature, label, &text, rules)?;
        }
    }
    for ability in keys.take_list(&["special_abilities", "SpecialAbilities"]) {
        add_special_ability(&mut creature, &ability.name, &ability.text);
    }
    for description_keys in [
        ["desc_short", "Description_Visual"],
        ["desc_long", "Description"],
    ] {
        for paragraph in keys.take_list(&description_keys) {
            add_description(&mut creature, &paragraph.text);
        }
    }
    keys.take_node(INDEX_KEYS);
    // The database writes 0 for a mythic rank or tier that a creature does not have.
    for entry in keys
        .list_remaining()
        .into_iter()
        .filter(|entry| entry.text != "0")
    {
        add_description(&mut creature, &join_texts([entry.name, entry.text], ": "));
    }
    Ok(creature)
}

fn apply_labelled_list(
    creature: &mut RawCreature,
    default_label: &str,
    list: Node,
    rules: &Ruleset,
) -> Result<(), RecordError> {
    for NamedText { name, text } in list_named_texts(list) {
        let alias = LABEL_ALIASES.iter().find(|(alias, _)| *alias == name);
        let label = alias.map_or(name.as_str(), |(_, label)| label);
        apply_line(
            creature,
            if label.is_empty() {
                default_label
            } else {
                label
            },
            &text,
            rules,
        )?;
    }
    Ok(())
}

fn format_source(keys: &mut KeyReader) -> String {
    let title = keys.take_text(&["source"]);
    let citations = keys
        .take_list(&["sources"])
        .into_iter()
        .map(|source| join_texts([source.name, source.text], " pg. "));
    Some(join_texts(citations, ", "))
        .filter(|text| !text.is_empty())
        .unwrap_or(title)
}

fn format_class(keys: &mut KeyReader) -> String {
    join_texts(
        ["Gender", "race", "class"].map(|key| keys.take_text(&[key])),
        " ",
    )
}

fn format_type(keys: &mut KeyReader) -> String {
    let kind = join_texts(
        ["alignment", "size", "type"].map(|key| keys.take_text(&[key])),
        " ",
    );
    append_note(&kind, keys.take_text(&["subtype"]).trim_matches(['(', ')']))
}

fn format_senses(keys: &mut KeyReader) -> String {
    let senses = keys
        .take_node(&["senses"])
        .list_elements()
        .map(convert_to_plain_text);
    let bonus = keys.take_node(&["perception"]).to_signed_text();
    let perception = (!bonus.is_empty()).then(|| format!("Perception {bonus}"));
    join_texts(senses.chain(perception), "; ")
}

/// Formats the AC line, turning a part such as "natural +2" into "+2 natural".
fn format_armor_class(keys: &mut KeyReader) -> String {
    let text = join_texts([keys.take_text(&["AC"]), keys.take_text(&["AC_Mods"])], " ");
    let Some((values, parts)) = text
        .strip_suffix(')')
        .and_then(|text| text.split_once(" ("))
    else {
        return text;
    };
    let format_part = |part: &str| match part.rsplit_once(' ') {
        Some((name, bonus))
            if bonus.starts_with(['+', '-'])
                && bonus.parse::<i32>().is_ok()
                && !name.contains(['+', '(']) =>
        {
            format!("{bonus} {name}")
        }
        _ => part.into(),
    };
    append_note(
        values,
        &join_texts(parts.split(", ").map(format_part), ", "),
    )
}

fn format_hit_points(keys: &mut KeyReader) -> String {
    let [total, hit_dice] = ["HP", "HD"].map(|key| keys.take_text(&[key]));
    let note = keys.take_text(&["HP_extra", "HP_Mods"]);
    if total.is_empty() {
        return total;
    }
    join_texts(
        [append_note(&total, hit_dice.trim_matches(['(', ')'])), note],
        "; ",
    )
}

fn format_saves(keys: &mut KeyReader) -> String {
    let format_save = |label| {
        let bonus = keys.take_node(&[label]).to_signed_text();
        if bonus.is_empty() {
            bonus
        } else {
            format!("{label} {bonus}")
        }
    };
    let separate_saves = join_texts(["Fort", "Ref", "Will"].map(format_save), ", ");
    let saves = Some(keys.take_text(&["saves"]))
        .filter(|text| !text.is_empty())
        .unwrap_or(separate_saves);
    join_texts([saves, keys.take_text(&["saves_other", "Save_Mods"])], "; ")
}

fn format_speed(keys: &mut KeyReader) -> String {
    join_texts(
        ["speed", "Speed_Mod"].map(|key| keys.take_text(&[key])),
        "; ",
    )
}

fn format_scores(keys: &mut KeyReader) -> String {
    let scores = keys
        .take_node(&["pf1e_stats", "AbilityScores", "stats"])
        .list_elements()
        .map(Node::to_text);
    let format_score = |(label, score): (&str, String)| {
        let has_score = score.starts_with(|digit: char| digit.is_ascii_digit());
        format!("{label} {}", if has_score { &score } else { "—" })
    };
    join_texts(
        ABILITY_LABELS.into_iter().zip(scores).map(format_score),
        ", ",
    )
}

/// Applies a list of spells. Its header can put a class in front of `default_label`.
fn apply_spells(
    creature: &mut RawCreature,
    default_label: &str,
    spells: Node,
    rules: &Ruleset,
) -> Result<(), RecordError> {
    let has_header = spells.has_any_child(&["header", "values"]);
    let header = convert_to_plain_text(spells.get_child("header"));
    let levels = list_named_texts(if has_header {
        spells.get_child("values")
    } else {
        spells
    });
    let lines = levels
        .into_iter()
        .map(|level| join_texts([level.name, level.text], "—"));
    let text = join_texts([header].into_iter().chain(lines), "\n");
    let first_phrase = text.split(['(', '\n']).next().unwrap_or_default();
    match first_phrase.find(default_label) {
        Some(index) => {
            let (label, list) = text.split_at(index + default_label.len());
            apply_line(creature, label, list, rules)
        }
        None => apply_line(creature, default_label, &text, rules),
    }
}
