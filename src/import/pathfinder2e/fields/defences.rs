//! The AC line and the HP line of a stat block.

use super::damage_types::parse_defence_type;
use super::statistics::{parse_field_number, trim_separators};
use crate::creature::{DamageAdjustment, Defences, Paragraph, Regeneration};
use crate::import::number_parser::parse_leading_number;
use crate::import::raw_creature::RawCreature;
use crate::import::record_error::RecordError;
use crate::import::text::{split_list, strip_label};
use crate::limits;

/// The labels of each save, and then its stat key.
const SAVES: [([&str; 2], &str); 3] = [
    (["Fortitude", "Fort"], "fort"),
    (["Reflex", "Ref"], "ref"),
    (["Will", "Will Save"], "will"),
];

/// A labelled list that follows the hit points.
#[derive(Clone, Copy, strum::Display)]
enum DefenceList {
    #[strum(to_string = "HP")]
    HitPointNotes,
    Hardness,
    Immunities,
    Weaknesses,
    Resistances,
}

const LIST_LABELS: [(&str, DefenceList); 7] = [
    ("Hardness", DefenceList::Hardness),
    ("Immunities", DefenceList::Immunities),
    ("Immunity", DefenceList::Immunities),
    ("Weaknesses", DefenceList::Weaknesses),
    ("Weakness", DefenceList::Weaknesses),
    ("Resistances", DefenceList::Resistances),
    ("Resistance", DefenceList::Resistances),
];

/// Applies "18 (20 with shield); Fort +7, Ref +9, Will +5; +1 vs. magic", and returns the notes on
/// the saves.
pub(super) fn set_armor_class(
    creature: &mut RawCreature,
    text: &str,
) -> Result<String, RecordError> {
    let armor_class = parse_field_number("AC", text)?;
    creature.stat_block.armor_class.normal = Some(armor_class.value);
    let items = split_list(armor_class.remainder, &[',', ';']);
    let note_count = items
        .iter()
        .take_while(|item| parse_save(item).is_none())
        .count();
    let (notes, save_items) = items.split_at(note_count);
    let note = notes.join(", ");
    let inner_note = note
        .strip_prefix('(')
        .and_then(|note| note.strip_suffix(')'));
    creature.details.armor_class_note = inner_note
        .filter(|note| !note.contains('('))
        .unwrap_or(&note)
        .into();
    Ok(set_saves(creature, &save_items.join(", ")))
}

/// Applies "Fort +7, Ref +9 (+11 vs. traps)", and returns the items that say more than a bonus.
pub(super) fn set_saves(creature: &mut RawCreature, text: &str) -> String {
    let mut notes = split_list(text, &[',', ';']);
    notes.retain(|item| match parse_save(item) {
        Some(save) if creature.stat_block.get_stat(save.key).is_none() => {
            creature.set_stat_value(save.key, save.bonus);
            save.has_note
        }
        _ => true,
    });
    notes.join(", ")
}

struct PrintedSave {
    key: &'static str,
    bonus: i32,
    has_note: bool,
}

fn parse_save(item: &str) -> Option<PrintedSave> {
    SAVES.iter().find_map(|(labels, key)| {
        let bonus_text = labels.iter().find_map(|label| strip_label(item, label))?;
        let bonus = parse_leading_number(bonus_text).ok()?;
        Some(PrintedSave {
            key,
            bonus: bonus.value,
            has_note: !bonus.remainder.trim().is_empty(),
        })
    })
}

/// Applies "30, fast healing 2; Immunities fire", and returns a paragraph for each list.
pub(super) fn set_hit_points(
    creature: &mut RawCreature,
    text: &str,
) -> Result<Vec<Paragraph>, RecordError> {
    let hit_points = parse_field_number("HP", text)?;
    creature.stat_block.hit_points.current = Some(hit_points.value);
    Ok(add_defences(
        &mut creature.stat_block.defences,
        hit_points.remainder,
    ))
}

/// Applies "Immunities fire; Weaknesses cold 5", and returns a paragraph for each list.
pub(super) fn add_defences(defences: &mut Defences, text: &str) -> Vec<Paragraph> {
    let mut list = DefenceList::HitPointNotes;
    let mut paragraphs = vec![Paragraph::new(list.to_string(), "")];
    for mut item in split_list(text, &[',', ';']) {
        let labelled_item = LIST_LABELS
            .iter()
            .find_map(|(label, list)| Some((*list, strip_label(item, label)?)));
        if let Some(labelled_item) = labelled_item {
            (list, item) = labelled_item;
            paragraphs.push(Paragraph::new(list.to_string(), ""));
        }
        add_item(defences, list, item);
        if let Some(Paragraph { text, .. }) = paragraphs.last_mut() {
            text.extend([if text.is_empty() { "" } else { ", " }, item]);
        }
    }
    paragraphs.retain(|paragraph| !paragraph.text.is_empty());
    paragraphs
}

fn add_item(defences: &mut Defences, list: DefenceList, item: &str) {
    match list {
        DefenceList::HitPointNotes | DefenceList::Hardness => add_healing(defences, item),
        DefenceList::Immunities => {
            if let Some(damage_type) = parse_defence_type(item)
                && !defences.immunities.contains(&damage_type)
                && defences.immunities.len() < limits::MAX_ABILITIES_PER_COMBATANT
            {
                defences.immunities.push(damage_type);
            }
        }
        DefenceList::Weaknesses => add_adjustment(&mut defences.vulnerabilities, item),
        DefenceList::Resistances => add_adjustment(&mut defences.resistances, item),
    }
}

/// Adds "cold 10". An item with an exception stays text, because no type can express it.
fn add_adjustment(adjustments: &mut Vec<DamageAdjustment>, item: &str) {
    if let Some((name, points_text)) = item.rsplit_once(' ')
        && let Ok(points) = points_text.trim_end_matches('.').parse::<u16>()
        && let Some(damage_type) = parse_defence_type(name)
        && adjustments
            .iter()
            .all(|other| other.damage_type != damage_type)
        && adjustments.len() < limits::MAX_ABILITIES_PER_COMBATANT
    {
        let points = Some(points.into());
        adjustments.push(DamageAdjustment {
            damage_type,
            points,
        });
    }
}

/// Adds "fast healing 5" or "regeneration 20 (deactivated by acid or fire)". Healing that needs a
/// circumstance stays text.
fn add_healing(defences: &mut Defences, item: &str) {
    let parse_points = |label| {
        parse_leading_number(strip_label(item, label)?)
            .ok()
            .filter(|points| points.value > 0)
    };
    if let Some(points) = parse_points("fast healing")
        && points.remainder.trim().is_empty()
    {
        defences.fast_healing = points.value;
    }
    if let Some(points) = parse_points("regeneration") {
        let note = trim_separators(points.remainder)
            .trim_matches(['(', ')'])
            .to_lowercase();
        let Some(type_list) =
            strip_label(&note, "deactivated by").or(note.is_empty().then_some(""))
        else {
            return;
        };
        let type_list = type_list.replace(" or ", ",").replace(" and ", ",");
        let types = type_list.split([',', ';']).filter_map(parse_defence_type);
        defences.regeneration = Some(Regeneration {
            points: points.value,
            is_mortal: false,
            suspended_by: types.take(limits::MAX_DAMAGE_TYPES).collect(),
        });
    }
}
