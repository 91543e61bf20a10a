//! Parses the header of an actor.

use super::activity::Activity;
use super::armor_class::format_armor_class;
use super::enrichers::convert_description;
use super::items::add_items;
use super::roll_data::{RollData, SKILLS};
use crate::import::fifth_edition::fields::{
    ABILITY_KEYS, CreatureBuilder, Field, PHYSICAL_DAMAGE_TYPES, expand_size,
};
use crate::import::json::lazy_object::LazyJsonObject;
use crate::import::json::monster_fields::{
    apply_scores, format_senses, format_speed, get_unit, join_damage_types,
};
use crate::import::node::{Node, join_texts};
use crate::import::raw_creature::{DEX_KEY, RawCreature};
use crate::import::record_error::RecordError;
use crate::import::text::{capitalize_words, format_excerpt};
use crate::rules::Side;
use crate::strings;

const DEFENCE_KEYS: [(&str, Field); 4] = [
    ("traits.dv", Field::Vulnerabilities),
    ("traits.dr", Field::Resistances),
    ("traits.di", Field::Immunities),
    ("traits.ci", Field::ConditionImmunities),
];
const BYPASS_CODES: [(&str, &str); 3] = [
    ("mgc", "magical"),
    ("sil", "silvered"),
    ("ada", "adamantine"),
];
/// Foundry can make a creature immune to these, which are not types of damage here.
const HEALING_TYPES: [&str; 2] = ["healing", "temphp"];
/// The parts of an effect's key that show that it changes a typed number.
const EFFECT_TARGETS: [&str; 9] = [
    ".abilities.",
    ".attributes.ac.",
    ".attributes.hp.",
    ".attributes.init.",
    ".bonuses.",
    ".traits.d",
    "agicalBonus",
    "dnd5e.initiative",
    "dnd5e.jackOfAllTrades",
];

/// Pathfinder's actors have the same outline, but their saves are attributes.
pub(in crate::import::json) fn is_actor(record: &LazyJsonObject) -> bool {
    let system = record
        .find_object("system")
        .or_else(|| record.find_object("data"));
    let system = system.unwrap_or_default();
    let attributes = system.find_object("attributes").unwrap_or_default();
    let abilities = system.find_object("abilities").unwrap_or_default();
    abilities
        .find_object(DEX_KEY)
        .is_some_and(|ability| ability.has_any_key(&["value"]))
        && !attributes.has_any_key(&["savingThrows"])
}

pub(in crate::import::json) fn parse_actor(actor: Node) -> Result<RawCreature, RecordError> {
    let side = match actor.get_child("type").as_str() {
        "character" => Side::Pc,
        _ => Side::Enemy,
    };
    let data = RollData::new(actor);
    let mut builder = CreatureBuilder::new(actor.get_child("name").to_scalar_text(), side);
    apply_subtitle(&mut builder, data.system);
    apply_scores(&mut builder, data.system.get_child("abilities"))?;
    apply_hit_points(&mut builder, data.system.get_child("attributes.hp"))?;
    apply_initiative(builder.get_creature_mut(), &data);
    apply_proficiencies(&mut builder, &data)?;
    apply_lines(&mut builder, &data)?;
    if data.level > 0 {
        builder
            .get_creature_mut()
            .set_stat_value("level", data.level);
    }
    add_items(&mut builder, &data)?;
    let biography = data.system.get_child("details.biography.value").as_str();
    let context = Activity::list_all(&data, Node::default());
    builder.add_description("", &convert_description(biography, &context));
    builder.add_description(
        "Environment",
        data.system.get_child("details.environment").as_str(),
    );
    warn_of_effects(&mut builder, actor);
    Ok(builder.finish())
}

fn apply_subtitle(builder: &mut CreatureBuilder, system: Node) {
    let kind = system.get_child("details.type");
    let mut type_name = match kind.unwrap_key("value").as_str() {
        "custom" => kind.get_child("custom").to_scalar_text(),
        name => name.into(),
    };
    if !kind.get_child("swarm").as_str().is_empty() {
        type_name = format!(
            "swarm of {} {type_name}s",
            expand_size(kind.get_child("swarm").as_str())
        );
    }
    let size = expand_size(system.get_child("traits.size").as_str());
    let alignment = system.get_child("details.alignment").as_str();
    builder.compose_subtitle(
        size,
        &type_name,
        kind.get_child("subtype").as_str(),
        alignment,
    );
}

fn apply_hit_points(builder: &mut CreatureBuilder, hit_points: Node) -> Result<(), RecordError> {
    let maximum = hit_points.get_child("max").parse_integer("hp.max")?;
    let current = hit_points.get_child("value").parse_integer("hp.value")?;
    if maximum.is_none() && current > Some(0) {
        builder.add_warning("it states only its current hit points, so check their maximum");
    }
    builder.get_creature_mut().stat_block.hit_points.current =
        maximum.or(current).filter(|&points| points > 0);
    builder.apply_field(Field::HitDice, hit_points.get_child("formula").as_str())
}

fn apply_initiative(creature: &mut RawCreature, data: &RollData) {
    let initiative = data.system.get_child("attributes.init");
    let ability = Some(initiative.get_child("ability").as_str()).filter(|key| !key.is_empty());
    let modifier = data.get_modifier(ability.unwrap_or(DEX_KEY));
    match data.evaluate_constant(initiative.get_child("bonus"), modifier) {
        Some(0) if modifier == data.get_modifier(DEX_KEY) => {}
        Some(bonus) => creature.initiative_totals = vec![modifier + bonus],
        None => {
            let formula = format_excerpt(&initiative.get_child("bonus").to_scalar_text());
            creature
                .warnings
                .push(format!("its initiative leaves out `{formula}`"));
        }
    }
    let flags = data.actor.get_child("flags.dnd5e");
    if flags.get_child("initiativeAlert").is_true() {
        creature
            .warnings
            .push("its initiative leaves out the Alert feat".into());
    }
    match initiative.get_child("roll.mode").to_integer() {
        Some(1) => creature.add_entry("Advantage"),
        Some(-1) => creature.add_entry("Disadvantage"),
        _ if flags.get_child("initiativeAdv").is_true() => creature.add_entry("Advantage"),
        _ => {}
    }
}

fn apply_proficiencies(builder: &mut CreatureBuilder, data: &RollData) -> Result<(), RecordError> {
    for key in ABILITY_KEYS {
        let ability = data.system.get_child("abilities").get_child(key);
        let bonus = data
            .evaluate_constant(ability.get_child("bonuses.save"), 0)
            .unwrap_or(0);
        let proficiency = data.scale_proficiency(ability.get_child("proficient"));
        if ability.find_number("value").is_some() {
            builder.set_save(key, data.get_modifier(key) + proficiency + bonus);
        }
    }
    let skills = SKILLS.into_iter().filter_map(|(key, name, _)| {
        let is_proficient = data.scale_proficiency(
            data.system
                .get_child("skills")
                .get_child(key)
                .get_child("value"),
        ) > 0;
        let bonus = data.calculate_skill(key).filter(|_| is_proficient)?;
        Some(format!("{name} {bonus:+}"))
    });
    builder.apply_field(Field::Skills, &join_texts(skills, ", "))
}

fn apply_lines(builder: &mut CreatureBuilder, data: &RollData) -> Result<(), RecordError> {
    let system = data.system;
    let movement = system.get_child("attributes.movement");
    let languages = list_trait_values(system.get_child("traits.languages"));
    let lines = [
        (
            Field::ArmorClass,
            format_armor_class(data).unwrap_or_default(),
        ),
        (
            Field::Speed,
            format_speed(movement.get_child("speeds").or(movement)),
        ),
        (
            Field::Languages,
            join_texts(languages.iter().map(|name| capitalize_words(name)), ", "),
        ),
        (
            Field::Challenge,
            system.get_child("details.cr").to_scalar_text(),
        ),
    ];
    for (field, text) in lines {
        builder.apply_field(field, &text)?;
    }
    for (path, field) in DEFENCE_KEYS {
        builder.apply_field(field, &format_defences(system.get_child(path)))?;
    }
    let senses = system.get_child("attributes.senses");
    let ranges = format_senses(
        |name| senses.get_child("ranges").or(senses).get_child(name),
        get_unit(senses),
    );
    let passive_score = data
        .find_value("skills.prc.passive")
        .filter(|_| system.get_child("skills").is_present());
    let passive_text = passive_score.map(|score| score.to_string());
    let sense_text = join_texts([ranges, senses.get_child("special").to_scalar_text()], ", ");
    builder.apply_senses(&sense_text, &passive_text.unwrap_or_default())
}

/// Lists the standard values of a trait, and then those that were typed in.
fn list_trait_values(settings: Node) -> Vec<String> {
    let standard_values = settings
        .get_child("value")
        .list_elements()
        .map(Node::as_str);
    let custom_values = settings
        .get_child("custom")
        .as_str()
        .split(';')
        .map(str::trim);
    let values = standard_values.chain(custom_values);
    values
        .filter(|value| !["", "custom"].contains(value))
        .map(String::from)
        .collect()
}

fn format_defences(settings: Node) -> String {
    let mut values = list_trait_values(settings);
    let bypasses = BYPASS_CODES
        .into_iter()
        .filter(|(code, _)| settings.get_child("bypasses").has_element(code));
    let properties = join_texts(bypasses.map(|(_, word)| word), " or ");
    if !properties.is_empty() {
        let types = join_texts(
            values.extract_if(.., |value| PHYSICAL_DAMAGE_TYPES.contains(&value.as_str())),
            ", ",
        );
        if !types.is_empty() {
            values.push(format!("{types} from attacks that aren't {properties}"));
        }
    }
    // Versions before 2.1 have one value for the usual condition.
    for value in values.iter_mut().filter(|value| *value == "physical") {
        *value = format!(
            "{} from nonmagical attacks",
            PHYSICAL_DAMAGE_TYPES.join(", ")
        );
    }
    join_damage_types(values)
}

/// Names the active effects that would change a typed number, because they are not applied.
fn warn_of_effects(builder: &mut CreatureBuilder, actor: Node) {
    let item_effects = actor
        .get_child("items")
        .list_elements()
        .flat_map(|item| item.get_child("effects").list_elements());
    let passive_effects = item_effects.filter(|effect| effect.get_child("transfer").is_true());
    let mut names = Vec::new();
    for effect in actor
        .get_child("effects")
        .list_elements()
        .chain(passive_effects)
    {
        let mut changes = effect
            .get_child("changes")
            .or(effect.get_child("system.changes"))
            .list_elements();
        let changes_number = changes.any(|change| {
            let key = change.get_child("key").as_str();
            let is_healing = HEALING_TYPES.contains(&change.get_child("value").as_str());
            !is_healing && EFFECT_TARGETS.iter().any(|target| key.contains(target))
        });
        if changes_number && !effect.get_child("disabled").is_true() {
            names.push(format_excerpt(
                effect
                    .get_child("name")
                    .or(effect.get_child("label"))
                    .as_str(),
            ));
        }
    }
    names.sort_unstable();
    names.dedup();
    if !names.is_empty() {
        let name_list = strings::format_list(names, "and");
        builder.add_warning(format!("its numbers leave out the effect of {name_list}"));
    }
}
