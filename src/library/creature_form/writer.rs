//! Fills the fields of the form from a creature.

use super::fields::{FormFields, format_reset_choice, format_stat_name, join_path};
use super::names;
use crate::creature::{
    Attack, Counter, CounterReset, Creature, CriticalRange, DamageAdjustment, Defences, Details,
    Paragraph, StatBlock, StatValue, join_types,
};
use crate::rules::Bonus;
use crate::strings::equals_ignore_case;
use crate::syntax::format_reductions;

/// The value of a checkbox that is checked.
const CHECKED: &str = "on";

/// Writes the fields of one row, or of the top level.
struct RowWriter<'a> {
    fields: &'a mut FormFields,
    path: String,
}

impl RowWriter<'_> {
    /// A one-line input cannot hold a line feed.
    fn write_value(&mut self, segment: &str, value: impl ToString) {
        let text = value.to_string().replace('\n', " ");
        self.fields.set_value(join_path(&self.path, segment), text);
    }

    fn write_option(&mut self, segment: &str, value: Option<impl ToString>) {
        if let Some(value) = value {
            self.write_value(segment, value);
        }
    }

    fn write_flag(&mut self, segment: &str, is_checked: bool) {
        self.write_option(segment, is_checked.then_some(CHECKED));
    }

    fn write_rows<T>(
        &mut self,
        segment: &str,
        items: &[T],
        write_item: impl Fn(&mut RowWriter<'_>, &T),
    ) {
        for (number, item) in items.iter().enumerate() {
            let mut row = RowWriter {
                path: format!("{}.{number}", join_path(&self.path, segment)),
                fields: self.fields,
            };
            write_item(&mut row, item);
        }
    }
}

pub fn write_creature(creature: &Creature) -> FormFields {
    let block = &creature.stat_block;
    let mut fields = FormFields::default();
    let mut form = RowWriter {
        fields: &mut fields,
        path: String::new(),
    };
    form.write_value(names::NAME, &creature.name);
    form.write_value(names::SIDE, creature.side);
    for (key, stat) in &block.stats {
        form.write_value(&format_stat_name(key), format_stat(stat));
    }
    write_vitals(&mut form, block);
    write_defences(&mut form, &block.defences);
    write_turn_options(&mut form, block);
    form.write_rows(names::ENTRIES, &block.entries, |row, entry_name| {
        row.write_value(names::NAME, entry_name);
    });
    form.write_rows(names::BONUSES, &block.bonuses, write_bonus);
    form.write_rows(names::ATTACKS, &block.attacks, write_attack);
    form.write_rows(names::COUNTERS, &block.counters, write_counter);
    if let Some(details) = &block.details {
        write_details(&mut form, details, block);
    }
    fields
}

fn format_stat(stat: &StatValue) -> String {
    let mut text = stat.value.to_string();
    for value in &stat.extra_turn_values {
        text += &format!("/{value:+}");
    }
    text
}

fn write_vitals(form: &mut RowWriter<'_>, block: &StatBlock) {
    let armor_class = block.armor_class;
    form.write_option(names::HIT_POINTS, block.hit_points.current);
    form.write_option(names::HIT_POINTS, block.rolled_hit_points.as_ref());
    form.write_option(names::MAX_HIT_POINTS, block.hit_points.maximum);
    form.write_option(names::TEMPORARY_HIT_POINTS, block.hit_points.temporary);
    form.write_option(names::ARMOR_CLASS, armor_class.normal);
    form.write_option(names::FLAT_FOOTED_ARMOR_CLASS, armor_class.flat_footed);
}

fn write_defences(form: &mut RowWriter<'_>, defences: &Defences) {
    let format_adjustments = |adjustments: &[DamageAdjustment]| {
        let texts = adjustments.iter().map(DamageAdjustment::format_words);
        texts.collect::<Vec<_>>().join(", ")
    };
    form.write_value(names::IMMUNITIES, join_types(&defences.immunities, ", "));
    form.write_value(
        names::RESISTANCES,
        format_adjustments(&defences.resistances),
    );
    form.write_value(
        names::VULNERABILITIES,
        format_adjustments(&defences.vulnerabilities),
    );
    form.write_value(names::REDUCTIONS, format_reductions(&defences.reductions));
    if defences.fast_healing != 0 {
        form.write_value(names::FAST_HEALING, defences.fast_healing);
    }
    if let Some(regeneration) = &defences.regeneration {
        let type_names = join_types(&regeneration.suspended_by, ", ");
        form.write_value(names::REGENERATION, regeneration.points);
        form.write_value(names::REGENERATION_TYPES, type_names);
        form.write_flag(names::IS_MORTAL, regeneration.is_mortal);
    }
}

fn write_turn_options(form: &mut RowWriter<'_>, block: &StatBlock) {
    form.write_option(names::FIXED_POSITION, block.fixed_position);
    form.write_option(names::COUNT, block.count);
    form.write_option(names::TURN_COUNT, block.turn_count);
    form.write_option(names::GROUP, block.group.as_ref());
    form.write_option(names::OWNER, block.owner.as_ref());
    form.write_option(names::EXPIRES, block.expires.as_ref());
    form.write_option(names::ALIAS, block.alias.as_ref());
    form.write_option(names::NOTE, block.note.as_ref());
    form.write_flag(names::IS_HIDDEN, block.is_hidden == Some(true));
    form.write_flag(names::IS_SURPRISED, block.is_surprised == Some(true));
}

fn write_bonus(row: &mut RowWriter<'_>, bonus: &Bonus) {
    row.write_value(names::VALUE, format!("{:+}", bonus.value));
    row.write_option(names::BONUS_TYPE, bonus.bonus_type.as_ref());
}

fn write_attack(row: &mut RowWriter<'_>, attack: &Attack) {
    let bonuses = attack.bonuses.iter().map(|bonus| format!("{bonus:+}"));
    let usual_range = CriticalRange::default();
    row.write_value(names::NAME, &attack.name);
    if attack.count != 1 {
        row.write_value(names::COUNT, attack.count);
    }
    row.write_value(names::TO_HIT, bonuses.collect::<Vec<_>>().join("/"));
    row.write_option(names::DAMAGE, attack.damage.as_ref());
    row.write_value(names::DAMAGE_TYPES, join_types(&attack.damage_types, ", "));
    if attack.critical.min_face != usual_range.min_face {
        row.write_value(names::THREAT_FACE, attack.critical.min_face);
    }
    if attack.critical.multiplier != usual_range.multiplier {
        row.write_value(names::CRITICAL_MULTIPLIER, attack.critical.multiplier);
    }
    row.write_value(names::RIDER, &attack.rider);
    row.write_flag(names::IS_RANGED, attack.is_ranged);
    row.write_flag(names::IS_TOUCH, attack.is_touch);
    row.write_rows(names::EXTRA_DAMAGE, &attack.extra_damage, |row, part| {
        row.write_value(names::DAMAGE, &part.amount);
        row.write_value(names::DAMAGE_TYPES, join_types(&part.types, ", "));
    });
}

fn write_counter(row: &mut RowWriter<'_>, counter: &Counter) {
    row.write_value(names::NAME, &counter.label);
    row.write_value(names::COUNT, counter.max);
    row.write_value(names::RESET, format_reset_choice(&counter.reset));
    if let CounterReset::Cooldown(round_count) = &counter.reset {
        row.write_value(names::COOLDOWN, round_count);
    }
}

fn write_details(form: &mut RowWriter<'_>, details: &Details, block: &StatBlock) {
    form.write_value(names::SUBTITLE, &details.subtitle);
    form.write_option(names::CREATURE_TYPE, details.creature_type.as_ref());
    form.write_option(names::RATING, details.challenge_rating);
    form.write_option(names::HIT_DICE, details.hit_dice.as_ref());
    form.write_option(names::TOUCH_ARMOR_CLASS, details.touch_armor_class);
    form.write_value(names::ARMOR_CLASS_NOTE, &details.armor_class_note);
    form.write_rows(
        names::ARMOR_CLASS_PARTS,
        &details.armor_class_parts,
        write_bonus,
    );
    form.write_rows(names::SKILLS, &details.skills, |row, skill| {
        row.write_value(names::NAME, &skill.name);
        row.write_value(names::VALUE, format!("{:+}", skill.bonus));
        row.write_value(names::NOTE, &skill.note);
    });
    form.write_rows(names::SECTIONS, &details.sections, |row, section| {
        row.write_value(names::NAME, &section.heading);
        row.write_rows(names::PARAGRAPHS, &section.paragraphs, |row, paragraph| {
            write_paragraph(row, paragraph, block);
        });
    });
}

/// A link is the path of a row, so that it survives a change of that row's name.
fn write_paragraph(row: &mut RowWriter<'_>, paragraph: &Paragraph, block: &StatBlock) {
    row.write_value(names::NAME, &paragraph.label);
    row.fields
        .set_value(join_path(&row.path, names::TEXT), &paragraph.text);
    let mut linked_rows = Vec::new();
    for name in &paragraph.attack_names {
        let mut attacks = block.attacks.iter();
        let number = attacks.position(|attack| equals_ignore_case(&attack.name, name));
        linked_rows.extend(number.map(|number| format!("{}.{number}", names::ATTACKS)));
    }
    for label in &paragraph.counter_labels {
        let mut counters = block.counters.iter();
        let number = counters.position(|counter| equals_ignore_case(&counter.label, label));
        linked_rows.extend(number.map(|number| format!("{}.{number}", names::COUNTERS)));
    }
    row.write_rows(names::LINKS, &linked_rows, |row, linked_row| {
        row.write_value(names::LINKED_ROW, linked_row);
    });
}
