//! Characters that Pathbuilder 2e exports as JSON. The file has proficiencies in place of totals.

use super::fields::{ATTRIBUTE_KEYS, CreatureBuilder, Field, Section};
use crate::import::json_records::RecordFormat;
use crate::import::node::{Node, append_note, join_texts};
use crate::import::raw_creature::RawCreature;
use crate::import::record_error::RecordError;
use crate::import::text::format_ordinal;
use crate::limits;
use crate::rules::{Ruleset, Side};

pub(in crate::import) const PATHBUILDER_CHARACTERS: RecordFormat = RecordFormat {
    markers: &["\"build\""],
    name_path: "build.name",
    is_record: |record| {
        record.has_any_child(&["build.proficiencies", "build.abilities", "build.acTotal"])
    },
    parse_record: parse_character,
};

/// Each save with the key of its attribute.
const SAVES: [(&str, &str); 3] = [("fortitude", "con"), ("reflex", "dex"), ("will", "wis")];
/// Each skill with the key of its attribute.
const SKILLS: [(&str, &str); 16] = [
    ("acrobatics", "dex"),
    ("arcana", "int"),
    ("athletics", "str"),
    ("crafting", "int"),
    ("deception", "cha"),
    ("diplomacy", "cha"),
    ("intimidation", "cha"),
    ("medicine", "wis"),
    ("nature", "wis"),
    ("occultism", "int"),
    ("performance", "cha"),
    ("religion", "wis"),
    ("society", "int"),
    ("stealth", "dex"),
    ("survival", "wis"),
    ("thievery", "dex"),
];
/// The file does not say which weapons are ranged, so they are told by the end of their names.
const RANGED_WEAPON_SUFFIXES: [&str; 10] = [
    "bow", "sling", "gun", "pistol", "musket", "arquebus", "cannon", "dart", "javelin", "shuriken",
];
const INITIATIVE_FEAT: &str = "Incredible Initiative";
const INITIATIVE_FEAT_BONUS: i32 = 2;

/// The `build` of an export.
#[derive(Clone, Copy)]
struct Character<'a> {
    build: Node<'a>,
    level: i32,
}

fn parse_character(record: Node, rules: &Ruleset) -> Result<RawCreature, RecordError> {
    let build = record.get_child("build");
    let level = build
        .parse_number("level")?
        .ok_or(RecordError::MissingLevel)?;
    let character = Character { build, level };
    let format_bonus =
        |bonus: Option<i32>| bonus.map(|bonus| format!("{bonus:+}")).unwrap_or_default();
    let traits = ["sizeName", "ancestry", "heritage", "class"].map(|key| build.get_text(key));
    let attributes =
        ATTRIBUTE_KEYS.map(|key| format!("{key} {}", format_bonus(character.find_modifier(key))));
    let speed = build.find_number("attributes.speed").map(|feet| {
        format!(
            "{} feet",
            feet + build.find_number("attributes.speedBonus").unwrap_or(0)
        )
    });
    let hit_points = character
        .calculate_hit_points()
        .map(|points| points.to_string());

    let mut builder = CreatureBuilder::new(&build.get_text("name"), Side::Pc, rules);
    builder.apply_field(Field::Level, &level.to_string())?;
    builder.apply_field(Field::Traits, &join_texts(traits, ", "))?;
    builder.apply_field(
        Field::Perception,
        &format_bonus(character.calculate_bonus("perception", "wis")),
    )?;
    builder.apply_field(Field::Languages, &build.get_text("languages"))?;
    builder.apply_field(Field::Skills, &character.format_skills())?;
    builder.apply_field(Field::Attributes, &join_texts(attributes, ", "))?;
    builder.apply_field(Field::Items, &format_inventory(build))?;
    add_feats(&mut builder, build, rules);
    builder.apply_field(Field::ArmorClass, &build.get_text("acTotal.acTotal"))?;
    builder.apply_field(Field::Saves, &character.format_saves())?;
    builder.apply_field(Field::HitPoints, &hit_points.unwrap_or_default())?;
    builder.apply_field(
        Field::Defences,
        &format!("Resistances {}", build.get_text("resistances")),
    )?;
    builder.apply_field(Field::Speed, &speed.unwrap_or_default())?;
    for weapon in build.get_child("weapons").list_elements() {
        add_weapon(&mut builder, weapon)?;
    }
    add_spells(&mut builder, character);
    for (label, key) in [
        ("Background", "background"),
        ("Deity", "deity"),
        ("Alignment", "alignment"),
    ] {
        builder.add_note(
            Section::Description,
            label,
            &build.get_text(key).replace("Not set", ""),
        );
    }
    let companions = ["pets", "familiars"]
        .into_iter()
        .flat_map(|key| build.get_child(key).list_elements());
    builder.add_note(
        Section::Description,
        "Companions",
        &join_texts(companions.map(|pet| pet.get_text("name")), ", "),
    );
    Ok(builder.creature)
}

impl Character<'_> {
    fn find_modifier(self, attribute_key: &str) -> Option<i32> {
        let score = self
            .build
            .get_child("abilities")
            .find_number(attribute_key)?;
        Some((score - 10).div_euclid(2))
    }

    /// Returns the total of the statistic `name`, with the bonuses that the player has entered.
    fn calculate_bonus(self, name: &str, attribute_key: &str) -> Option<i32> {
        let proficiency = self.build.get_child("proficiencies").find_number(name)?;
        let custom_bonuses = self.build.get_child("mods").get_child(name).list_entries();
        let custom_total = custom_bonuses
            .filter_map(|bonus| bonus.to_text().parse::<i8>().ok())
            .map(i32::from)
            .sum::<i32>();
        Some(self.calculate_total(proficiency, attribute_key)? + custom_total)
    }

    /// An untrained character, whose `proficiency` is 0, does not add its level.
    fn calculate_total(self, proficiency: i32, attribute_key: &str) -> Option<i32> {
        let level_bonus = if proficiency > 0 { self.level } else { 0 };
        Some(proficiency + level_bonus + self.find_modifier(attribute_key)?)
    }

    fn calculate_hit_points(self) -> Option<i64> {
        let find_points = |key| {
            self.build
                .get_child("attributes")
                .find_number(key)
                .map(i64::from)
        };
        let level_points = find_points("classhp")?
            + find_points("bonushpPerLevel").unwrap_or(0)
            + i64::from(self.find_modifier("con")?);
        Some(
            find_points("ancestryhp")?
                + find_points("bonushp").unwrap_or(0)
                + level_points * i64::from(self.level),
        )
    }

    fn format_skills(self) -> String {
        let mut texts = Vec::new();
        for (name, attribute_key) in SKILLS {
            texts.extend(
                self.calculate_bonus(name, attribute_key)
                    .map(|bonus| format!("{name} {bonus:+}")),
            );
        }
        let untrained_bonus = self.find_modifier("int");
        for lore in self.build.get_child("lores").list_elements() {
            let mut values = lore.list_elements().map(Node::to_text);
            if let Some(name) = values.next()
                && let Some(Ok(proficiency)) = values.next().map(|text| text.parse::<u8>())
                && let Some(modifier) = untrained_bonus
            {
                texts.push(format!(
                    "{name} Lore {:+}",
                    modifier + self.level + i32::from(proficiency)
                ));
            }
        }
        texts.join(", ")
    }

    fn format_saves(self) -> String {
        let mut armors = self.build.get_child("armor").list_elements();
        let worn_armor = armors
            .find(|armor| armor.get_text("worn") == "true" && armor.get_text("prof") != "shield");
        let rune_bonus = worn_armor.map_or(0, |armor| get_rune_grade(&armor.get_text("res")));
        let format_save = |(name, attribute_key)| {
            Some(format!(
                "{name} {:+}",
                self.calculate_bonus(name, attribute_key)? + rune_bonus
            ))
        };
        join_texts(SAVES.into_iter().filter_map(format_save), ", ")
    }
}

/// Returns what a striking or a resilient rune adds: 1, or 2 if greater, or 3 if major.
fn get_rune_grade(rune_name: &str) -> i32 {
    match rune_name.to_lowercase() {
        name if name.is_empty() => 0,
        name if name.starts_with("greater") => 2,
        name if name.starts_with("major") => 3,
        _ => 1,
    }
}

/// Returns the first element of a row such as `["Toughness", null, "General Feat", 3]`.
fn get_row_name(row: Node) -> String {
    row.list_elements()
        .next()
        .map(Node::to_text)
        .unwrap_or_default()
}

fn format_inventory(build: Node) -> String {
    let arms = ["weapons", "armor"]
        .into_iter()
        .flat_map(|key| build.get_child(key).list_elements());
    let arm_names = arms.map(|item| {
        join_texts(
            [item.get_text("display"), item.get_text("name")]
                .into_iter()
                .find(|name| !name.is_empty()),
            "",
        )
    });
    let equipment_names = build
        .get_child("equipment")
        .list_elements()
        .map(get_row_name);
    join_texts(arm_names.chain(equipment_names), ", ")
}

fn add_feats(builder: &mut CreatureBuilder, build: Node, rules: &Ruleset) {
    for (label, key) in [("Feats", "feats"), ("Special", "specials")] {
        let names: Vec<String> = build
            .get_child(key)
            .list_elements()
            .map(get_row_name)
            .collect();
        for name in &names {
            builder.detect_trait(name);
        }
        builder.add_note(Section::General, label, &names.join(", "));
    }
    let mut feat_names = build.get_child("feats").list_elements().map(get_row_name);
    if feat_names.any(|name| name == INITIATIVE_FEAT) {
        builder.creature.add_trait(INITIATIVE_FEAT, rules);
        // A printed total includes the entries of its stat block.
        for total in &mut builder.creature.initiative_totals {
            *total += INITIATIVE_FEAT_BONUS;
        }
    }
}

/// Adds the Strike of `weapon`, unless the export is too old to have its attack bonus.
fn add_weapon(builder: &mut CreatureBuilder, weapon: Node) -> Result<(), RecordError> {
    let Some(bonus) = weapon.find_number("attack") else {
        return Ok(());
    };
    let name = weapon.get_text("name");
    let die_count = 1 + get_rune_grade(&weapon.get_text("str"));
    let damage_bonus = weapon
        .find_number("damageBonus")
        .filter(|bonus| *bonus != 0);
    let damage_bonus = damage_bonus
        .map(|bonus| format!("{bonus:+}"))
        .unwrap_or_default();
    let damage = format!(
        "{die_count}{}{damage_bonus} {}",
        weapon.get_text("die"),
        weapon.get_text("damageType")
    );
    let extra_damage = weapon
        .get_child("extraDamage")
        .list_elements()
        .map(Node::to_text);
    let results = join_texts(
        [damage.trim().to_owned()].into_iter().chain(extra_damage),
        " plus ",
    );
    let is_ranged = RANGED_WEAPON_SUFFIXES
        .iter()
        .any(|suffix| name.to_lowercase().ends_with(suffix));
    let field = if is_ranged {
        Field::Ranged
    } else {
        Field::Melee
    };
    builder.apply_field(
        field,
        &format!("[one-action] {name} {bonus:+}, Damage {results}"),
    )
}

fn add_spells(builder: &mut CreatureBuilder, character: Character) {
    let build = character.build;
    for caster in build
        .get_child("spellCasters")
        .list_elements()
        .take(limits::MAX_ABILITIES_PER_COMBATANT)
    {
        let proficiency = caster.find_number("proficiency");
        let bonus = proficiency.and_then(|proficiency| {
            character.calculate_total(proficiency, &caster.get_text("ability"))
        });
        let mut groups =
            Vec::from_iter(bonus.map(|bonus| format!("DC {}, attack {bonus:+}", 10 + bonus)));
        let is_spontaneous = caster.get_text("spellcastingType") == "spontaneous"
            && caster.get_text("innate") != "true";
        let slot_counts: Vec<Node> = caster.get_child("perDay").list_elements().collect();
        for group in caster.get_child("spells").list_elements() {
            let rank = group.find_number("spellLevel").unwrap_or(0);
            let slot_count = usize::try_from(rank)
                .ok()
                .and_then(|index| slot_counts.get(index)?.to_text().parse::<u8>().ok());
            let slot_note = slot_count
                .filter(|_| is_spontaneous)
                .map(|count| format!("{count} slots"));
            let label = if rank == 0 {
                "Cantrips".into()
            } else {
                append_note(&format_ordinal(rank), &slot_note.unwrap_or_default())
            };
            groups.push(format!("{label} {}", group.get_text("list")));
        }
        builder.add_ability(
            Section::Offense,
            &format!("{} Spells", caster.get_text("name")),
            &groups.join("; "),
        );
    }
    let focus_lists = build
        .get_child("focus")
        .list_entries()
        .flat_map(Node::list_entries);
    let focus_names =
        focus_lists.flat_map(|list| [list.get_text("focusCantrips"), list.get_text("focusSpells")]);
    let focus_names = join_texts(focus_names, ", ");
    if let Some(points) = build
        .find_number("focusPoints")
        .filter(|points| *points > 0)
    {
        builder.add_ability(
            Section::Offense,
            "Focus Spells",
            &format!("{points} Focus Points; {focus_names}"),
        );
    }
}
