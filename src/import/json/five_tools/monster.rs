//! Parses one 5etools monster.

use super::entries::{convert_entries, convert_spellcasting};
use super::header::apply_header;
use super::references::ReferenceIndex;
use super::tags::expand_tags;
use crate::import::fifth_edition::fields::{ABILITY_KEYS, CreatureBuilder, Section};
use crate::import::json::lazy_object::LazyJsonObject;
use crate::import::json::monster_fields::join_names;
use crate::import::node::{Node, join_texts};
use crate::import::raw_creature::RawCreature;
use crate::import::record_error::RecordError;
use crate::rules::Side;

const SECTION_KEYS: [(&str, Section); 6] = [
    ("trait", Section::Traits),
    ("action", Section::Actions),
    ("bonus", Section::BonusActions),
    ("reaction", Section::Reactions),
    ("legendary", Section::LegendaryActions),
    ("mythic", Section::MythicActions),
];
const LAIR_KEYS: [(&str, Section); 2] = [
    ("lairActions", Section::LairActions),
    ("regionalEffects", Section::RegionalEffects),
];
/// The value that the format defines for an absent `legendaryActions`.
const DEFAULT_LEGENDARY_USES: i32 = 3;

pub(in crate::import::json) fn is_monster(record: &LazyJsonObject) -> bool {
    let hit_points = record.find_object("hp").unwrap_or_default();
    record.has_any_key(&["_copy"])
        || hit_points.has_any_key(&["average", "formula", "special"])
        || (record.has_any_key(&["dex"]) && record.has_any_key(&["ac", "cr"]))
}

/// `remaining_bytes` is the text that references can still expand to, and is reduced.
pub(in crate::import::json) fn parse_monster(
    json: &str,
    references: &ReferenceIndex,
    remaining_bytes: &mut usize,
) -> Result<RawCreature, RecordError> {
    let monster = references.resolve_monster(json, remaining_bytes)?;
    let monster = Node::new(&monster);
    let mut builder = CreatureBuilder::new(monster.get_child("name").to_scalar_text(), Side::Enemy);
    for key in ABILITY_KEYS {
        // An object describes a score in words.
        if let Some(score) = monster
            .get_child(key)
            .unwrap_key("value")
            .parse_integer(key)?
        {
            builder.set_score(key, score);
        }
    }
    apply_header(&mut builder, monster)?;
    add_abilities(&mut builder, monster);

    let lair = references.find_lair(monster.get_child("legendaryGroup"), remaining_bytes);
    for (key, section) in LAIR_KEYS {
        builder.add_ability(
            section,
            "",
            &convert_entries(Node::new(&lair).get_child(key)),
        );
    }
    builder.add_description("", &convert_entries(monster.get_child("variant")));
    let fluff = references.find_fluff(monster, remaining_bytes);
    let fluff = monster
        .get_child("fluff.entries")
        .or(Node::new(&fluff).get_child("entries"));
    builder.add_description("", &convert_entries(fluff));
    builder.add_description("Environment", &join_names(monster.get_child("environment")));
    builder.add_description("Source", &format_source(monster));
    Ok(builder.finish())
}

fn add_abilities(builder: &mut CreatureBuilder, monster: Node) {
    if monster.get_child("legendary").is_present()
        && !monster.get_child("legendaryHeader").is_present()
    {
        let uses = monster.get_child("legendaryActions").to_integer();
        let mut text = uses.unwrap_or(DEFAULT_LEGENDARY_USES).to_string();
        if let Some(lair_uses) = monster.get_child("legendaryActionsLair").to_integer() {
            text += &format!(" ({lair_uses} in Lair)");
        }
        builder.add_legendary_uses(&text);
    }
    for (key, section) in SECTION_KEYS {
        let introduction = convert_entries(monster.get_child(&format!("{key}Header")));
        builder.add_ability(section, "", &introduction);
        for ability in monster.get_child(key).list_elements() {
            let label = expand_tags(ability.get_child("name").as_str());
            let entries = ability.unwrap_key("entries").or(ability.get_child("text"));
            builder.add_ability(section, &label, &convert_entries(entries));
        }
    }
    for entry in monster.get_child("spellcasting").list_elements() {
        let mut sections = SECTION_KEYS.into_iter();
        let own_section = sections.find(|(key, _)| *key == entry.get_child("displayAs").as_str());
        let section = own_section.map_or(Section::Traits, |(_, section)| section);
        let label = expand_tags(entry.get_child("name").as_str());
        builder.add_ability(section, &label, &convert_spellcasting(entry));
    }
}

fn format_source(monster: Node) -> String {
    let page = monster
        .get_child("page")
        .to_integer()
        .filter(|&page| page > 0);
    let page_text = page.map(|page| format!("page {page}"));
    join_texts(
        [monster.get_child("source").to_scalar_text()]
            .into_iter()
            .chain(page_text),
        ", ",
    )
}
