//! Monsters from version 2 of Open5e.

use super::lazy_object::LazyJsonObject;
use super::monster_fields::{
    SRD_LEGENDARY_USES, append_new_note, convert_markdown, format_bonus, format_bonuses,
    format_recharge, format_senses, format_speed, join_names,
};
use crate::import::fifth_edition::fields::{
    ABILITY_KEYS, ABILITY_NAMES, CreatureBuilder, Field, Section, expand_size,
};
use crate::import::node::Node;
use crate::import::raw_creature::RawCreature;
use crate::import::record_error::RecordError;
use crate::import::text::capitalize_words;
use crate::rules::Side;

const DEFENCE_KEYS: [(&str, Field); 4] = [
    ("damage_vulnerabilities", Field::Vulnerabilities),
    ("damage_resistances", Field::Resistances),
    ("damage_immunities", Field::Immunities),
    ("condition_immunities", Field::ConditionImmunities),
];

pub(super) fn is_monster(record: &LazyJsonObject) -> bool {
    record.has_any_key(&["ability_scores"])
}

pub(super) fn parse_monster(monster: Node) -> Result<RawCreature, RecordError> {
    let get_name = |key| monster.get_child(key).unwrap_key("name").as_str();
    let mut builder = CreatureBuilder::new(monster.get_child("name").to_scalar_text(), Side::Enemy);
    let kind = capitalize_words(get_name("type"));
    builder.compose_subtitle(
        expand_size(get_name("size")),
        &kind,
        "",
        get_name("alignment"),
    );
    apply_abilities(&mut builder, monster)?;

    let parse_number = |key| monster.get_child(key).parse_integer(key);
    let creature = builder.get_creature_mut();
    // Despite its name, `initiative_bonus` is the total, which includes Dexterity.
    creature.initiative_totals = Vec::from_iter(parse_number("initiative_bonus")?);
    creature.stat_block.hit_points.current = parse_number("hit_points")?;
    creature.stat_block.armor_class.normal = parse_number("armor_class")?;
    builder.set_armor_class_note(monster.get_child("armor_detail").as_str());

    apply_lines(&mut builder, monster)?;
    for ability in monster.get_child("traits").list_elements() {
        let text = convert_markdown(ability.get_child("desc"));
        builder.add_ability(Section::Traits, ability.get_child("name").as_str(), &text);
    }
    add_actions(&mut builder, monster);
    builder.add_description(
        "Environment",
        &join_names(monster.get_child("environments")),
    );
    builder.add_description("Source", monster.get_child("document.name").as_str());
    Ok(builder.finish())
}

fn apply_abilities(builder: &mut CreatureBuilder, monster: Node) -> Result<(), RecordError> {
    for (key, name) in ABILITY_KEYS.into_iter().zip(ABILITY_NAMES) {
        match monster.get_child("ability_scores").parse_number(name)? {
            // Scores start at 1, so the columns of this ability are mixed up.
            Some(score @ ..=0) => {
                let ability = key.to_uppercase();
                builder.add_warning(format!(
                    "its {ability} of {score} is no score, and is left out"
                ));
                continue;
            }
            Some(score) => builder.set_score(key, score),
            None => {}
        }
        if let Some(bonus) = monster.get_child("saving_throws").find_number(name) {
            builder.set_save(key, bonus);
        }
    }
    Ok(())
}

fn apply_lines(builder: &mut CreatureBuilder, monster: Node) -> Result<(), RecordError> {
    let lines = [
        (
            Field::HitDice,
            monster.get_child("hit_dice").to_scalar_text(),
        ),
        (Field::Speed, format_speed(monster.get_child("speed"))),
        (
            Field::Skills,
            format_bonuses(monster.get_child("skill_bonuses")),
        ),
        (
            Field::Languages,
            monster.get_child("languages.as_string").to_scalar_text(),
        ),
        (Field::Challenge, find_rating(monster).to_scalar_text()),
        (
            Field::ProficiencyBonus,
            format_bonus("", monster.get_child("proficiency_bonus")),
        ),
    ];
    for (field, text) in lines {
        builder.apply_field(field, &text)?;
    }
    let defences = monster.get_child("resistances_and_immunities").or(monster);
    for (key, field) in DEFENCE_KEYS {
        // Only the text for display has the conditions under which a defence applies.
        match defences.get_child(&format!("{key}_display")).as_str() {
            "" => builder.apply_field(field, &join_names(defences.get_child(key)))?,
            text => builder.apply_field(field, text)?,
        }
    }
    let senses = format_senses(|name| monster.get_child(&format!("{name}_range")), "ft.");
    builder.apply_senses(
        &senses,
        &monster.get_child("passive_perception").to_scalar_text(),
    )
}

/// Earlier releases of the API have no `challenge_rating`.
fn find_rating(monster: Node) -> Node {
    monster
        .get_child("challenge_rating")
        .or(monster.get_child("challenge_rating_text"))
}

fn add_actions(builder: &mut CreatureBuilder, monster: Node) {
    let mut actions = Vec::from_iter(monster.get_child("actions").list_elements());
    actions.sort_by_cached_key(|action| action.get_child("order_in_statblock").to_integer());
    let document_key = monster.get_child("document").unwrap_key("key").as_str();
    let is_legendary = |action: &Node| find_section(*action) == Section::LegendaryActions;
    if document_key.starts_with("srd") && actions.iter().any(is_legendary) {
        builder.add_legendary_uses(SRD_LEGENDARY_USES);
    }
    // The attacks come from the text, because `attacks` has wrong damage types and omits bonuses.
    for action in actions {
        let mut label = action.get_child("name").to_scalar_text();
        label = append_new_note(&label, action.get_child("limited_to_form").as_str());
        label = append_new_note(&label, &format_usage(action.get_child("usage_limits")));
        if let Some(cost @ 2..) = action.get_child("legendary_action_cost").to_integer() {
            label = append_new_note(&label, &format!("Costs {cost} Actions"));
        }
        let text = convert_markdown(action.get_child("desc"));
        builder.add_ability(find_section(action), &label, &text);
    }
}

fn find_section(action: Node) -> Section {
    let heading = format!("{}s", action.get_child("action_type").as_str());
    Section::from_heading(&heading).unwrap_or(Section::Actions)
}

fn format_usage(usage: Node) -> String {
    match (
        usage.get_child("type").as_str(),
        usage.get_child("param").to_integer(),
    ) {
        ("PER_DAY", Some(times)) => format!("{times}/Day"),
        ("RECHARGE" | "RECHARGE_ON_ROLL", Some(min_face)) => format_recharge(min_face),
        ("RECHARGE_AFTER_REST", _) => "Recharge after a Short or Long Rest".into(),
        _ => String::new(),
    }
}
