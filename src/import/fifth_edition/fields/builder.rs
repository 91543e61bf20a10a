//! Fills a creature from the lines and abilities of a stat block.

use std::collections::BTreeMap;

use super::attacks::parse_attacks;
use super::counters::{
    LEGENDARY_ACTIONS_LABEL, parse_label_counter, parse_legendary_counter, parse_spell_counters,
};
use super::defences::{apply_regeneration, parse_unconditional_types};
use super::header_values::{parse_bonus_list, parse_challenge, parse_fixed_number};
use super::labels::{Field, Section};
use super::tokens::{convert_dice, get_base_name, normalize_prose, strip_parentheses};
use super::vocabulary::{ABILITY_KEYS, calculate_modifier, find_ability_index, find_creature_type};
use crate::creature::{DamageAdjustment, Paragraph};
use crate::import::number_parser::is_blank;
use crate::import::raw_creature::RawCreature;
use crate::import::record_error::RecordError;
use crate::import::text::{format_excerpt, normalize_line, normalize_paragraph};
use crate::rules::Side;

const EVASION: &str = "Evasion";
const CONSTITUTION_KEY: &str = "con";

/// Collects the parts of one stat block in any order, and arranges them in print order.
pub(in crate::import) struct CreatureBuilder {
    creature: RawCreature,
    /// The printed saves, by index in [`ABILITY_KEYS`].
    saves: BTreeMap<usize, i32>,
    header: BTreeMap<Field, Vec<Paragraph>>,
    sections: BTreeMap<Section, Vec<Paragraph>>,
}

impl CreatureBuilder {
    pub fn new(name: impl Into<String>, side: Side) -> Self {
        Self {
            creature: RawCreature::new(name, side),
            saves: BTreeMap::new(),
            header: BTreeMap::new(),
            sections: BTreeMap::new(),
        }
    }

    /// Gives access to the values that a format states as numbers.
    pub fn get_creature_mut(&mut self) -> &mut RawCreature {
        &mut self.creature
    }

    pub fn add_warning(&mut self, warning: impl Into<String>) {
        self.creature.warnings.push(warning.into());
    }

    /// Sets the line under the name, and the creature type that it names.
    pub fn set_subtitle(&mut self, subtitle: &str) {
        let details = &mut self.creature.details;
        details.subtitle = normalize_line(subtitle);
        details.creature_type = find_creature_type(&details.subtitle);
    }

    /// Sets the subtitle from its parts, of which any can be empty.
    pub fn compose_subtitle(&mut self, size: &str, kind: &str, subtype: &str, alignment: &str) {
        let mut subtitle = format!("{size} {kind}");
        if !is_blank(subtype) {
            subtitle += &format!(" ({subtype})");
        }
        subtitle = format!("{}, {alignment}", subtitle.trim());
        self.set_subtitle(subtitle.trim_matches([',', ' ']));
    }

    /// Sets what is printed beside the AC, for a format that states the AC as a number.
    pub fn set_armor_class_note(&mut self, note: &str) {
        self.creature.details.armor_class_note = normalize_line(strip_parentheses(note));
    }

    /// Sets the score of the ability `key`, which is one of [`ABILITY_KEYS`].
    pub fn set_score(&mut self, key: &str, score: i32) {
        self.creature.set_stat_value(key, score);
    }

    /// Sets the total save of `ability`, a key or a full name. Other names are ignored.
    pub fn set_save(&mut self, ability: &str, bonus: i32) {
        self.saves
            .extend(find_ability_index(ability).map(|index| (index, bonus)));
    }

    /// Types the line `field`, whose `text` is as a book prints it, and keeps the rest as text.
    pub fn apply_field(&mut self, field: Field, text: &str) -> Result<(), RecordError> {
        let text = normalize_line(text);
        if is_blank(&text) {
            return Ok(());
        }
        match field {
            Field::ArmorClass | Field::Initiative | Field::HitPoints => {
                self.apply_number(field, &text)?;
            }
            Field::HitDice => self.apply_hit_dice(field, &text),
            Field::Saves => self.apply_saves(&text),
            Field::Skills => self.apply_skills(&text),
            Field::Vulnerabilities | Field::Resistances | Field::Immunities => {
                self.apply_damage_types(field, &text);
            }
            Field::Challenge => self.apply_challenge(&text),
            Field::Speed
            | Field::ConditionImmunities
            | Field::Gear
            | Field::Senses
            | Field::Languages
            | Field::ProficiencyBonus => self.add_line(field, &text),
        }
        Ok(())
    }

    /// Applies the senses of a format that states the passive Perception apart from them.
    pub fn apply_senses(&mut self, senses: &str, passive_score: &str) -> Result<(), RecordError> {
        if is_blank(passive_score) || senses.to_lowercase().contains("passive") {
            return self.apply_field(Field::Senses, senses);
        }
        let text = format!("{senses}, passive Perception {passive_score}");
        self.apply_field(Field::Senses, text.trim_start_matches([',', ' ']))
    }

    /// Adds a labelled line of lore or credit, unless `text` is blank.
    pub fn add_description(&mut self, label: &str, text: &str) {
        if !is_blank(text) {
            self.add_ability(Section::Description, label, text);
        }
    }

    /// Adds a trait or an action, with the attacks, counters and defences that it describes.
    ///
    /// `text` is plain text. An empty `label` makes it the introduction of `section`.
    pub fn add_ability(&mut self, section: Section, label: &str, text: &str) {
        let label = normalize_line(label);
        let label = label.trim_end_matches(['.', ':']);
        let mut paragraph = Paragraph::new(label, normalize_paragraph(text));
        if paragraph.label.is_empty() && paragraph.text.is_empty() {
            return;
        }
        if section != Section::Description {
            self.type_ability(&mut paragraph);
        }
        self.sections.entry(section).or_default().push(paragraph);
    }

    /// Introduces the legendary actions, for a format that has no such text.
    ///
    /// `uses` starts with their number, as in "3 (4 in lair)".
    pub fn add_legendary_uses(&mut self, uses: &str) {
        self.add_ability(Section::LegendaryActions, "Legendary Action Uses", uses);
    }

    pub fn finish(mut self) -> RawCreature {
        self.store_saves();
        self.complete_hit_dice();
        let counters = &self.creature.stat_block.counters;
        let mut labels = counters.iter().map(|counter| &counter.label);
        if self.sections.contains_key(&Section::LegendaryActions)
            && !labels.any(|label| label == LEGENDARY_ACTIONS_LABEL)
        {
            self.add_warning("it does not state how many legendary actions it can take");
        }
        let details = &mut self.creature.details;
        for paragraph in self.header.into_values().flatten() {
            details.add_paragraph("", paragraph);
        }
        for (section, paragraphs) in self.sections {
            for paragraph in paragraphs {
                details.add_paragraph(section.get_heading(), paragraph);
            }
        }
        self.creature
    }

    fn add_line(&mut self, field: Field, text: &str) {
        self.add_labelled_line(field, field.get_label(), text);
    }

    /// Adds a paragraph at the position of `field` in the header.
    fn add_labelled_line(&mut self, field: Field, label: &str, text: &str) {
        if !text.is_empty() {
            let paragraphs = self.header.entry(field).or_default();
            paragraphs.push(Paragraph::new(label, text));
        }
    }

    fn apply_number(&mut self, field: Field, text: &str) -> Result<(), RecordError> {
        let Some(number) = parse_fixed_number(field.get_label(), text)? else {
            self.add_line(field, text);
            return Ok(());
        };
        let note = strip_parentheses(number.remainder.trim_matches([',', ';', ' ']));
        let stat_block = &mut self.creature.stat_block;
        match field {
            Field::ArmorClass => {
                stat_block.armor_class.normal = Some(number.value);
                self.creature.details.armor_class_note = note.into();
            }
            Field::HitPoints => {
                stat_block.hit_points.current = Some(number.value);
                self.apply_hit_dice(field, number.remainder);
            }
            _ => {
                self.creature.initiative_totals = vec![number.value];
                // A number in the note is the initiative score, which is the total plus 10.
                if note.parse::<i32>().is_err() {
                    self.add_line(field, note);
                }
            }
        }
        Ok(())
    }

    /// Parses `text` as Hit Dice. Anything after them, or in place of them, is a line of `field`.
    fn apply_hit_dice(&mut self, field: Field, text: &str) {
        let text = text.trim();
        let (dice_text, note) = text.split_once(')').unwrap_or((text, ""));
        match convert_dice(dice_text.trim_start_matches('(')) {
            Some(hit_dice) => {
                self.creature.details.hit_dice = Some(hit_dice);
                self.add_line(field, note.trim_matches([',', ';', '.', ' ']));
            }
            None => self.add_line(field, strip_parentheses(text)),
        }
    }

    fn apply_saves(&mut self, text: &str) {
        let list = parse_bonus_list(text);
        let mut is_fully_typed = list.other_items.is_empty();
        for save in list.bonuses {
            is_fully_typed &= save.note.is_empty() && find_ability_index(&save.name).is_some();
            self.set_save(&save.name, save.bonus);
        }
        if !is_fully_typed {
            self.add_line(Field::Saves, text);
        }
    }

    fn apply_skills(&mut self, text: &str) {
        let list = parse_bonus_list(text);
        self.creature.details.skills.extend(list.bonuses);
        self.add_line(Field::Skills, &list.other_items.join(", "));
    }

    fn apply_damage_types(&mut self, field: Field, text: &str) {
        let types = parse_unconditional_types(text).into_iter();
        let adjustments = types.clone().map(|damage_type| DamageAdjustment {
            damage_type,
            points: None,
        });
        let defences = &mut self.creature.stat_block.defences;
        match field {
            Field::Vulnerabilities => defences.vulnerabilities = adjustments.collect(),
            Field::Resistances => defences.resistances = adjustments.collect(),
            _ => defences.immunities = types.collect(),
        }
        self.add_line(field, text);
    }

    fn apply_challenge(&mut self, text: &str) {
        let Some(line) = parse_challenge(text) else {
            if text.starts_with(|character: char| character.is_ascii_digit()) {
                self.add_warning(format!("`{}` is not a CR", format_excerpt(text)));
            }
            return self.add_line(Field::Challenge, text);
        };
        self.creature.details.challenge_rating = Some(line.rating);
        for part in line.note.split(';').map(str::trim) {
            if let Some(bonus) = part.strip_prefix("PB ") {
                self.add_line(Field::ProficiencyBonus, bonus);
            } else if let Some(points) = part.strip_prefix("XP ").or(part.strip_suffix(" XP")) {
                self.add_labelled_line(Field::Challenge, "XP", points);
            } else {
                self.add_line(Field::Challenge, part);
            }
        }
    }

    fn type_ability(&mut self, paragraph: &mut Paragraph) {
        let Paragraph { label, text, .. } = &*paragraph;
        let prose = normalize_prose(text);
        let attacks = parse_attacks(label, &prose);
        let mut counters = parse_spell_counters(text);
        if let Some(own_counter) = parse_label_counter(label) {
            // A spell list can repeat the limit of its label.
            counters
                .retain(|other| (other.max, &other.reset) != (own_counter.max, &own_counter.reset));
            counters.insert(0, own_counter);
        }

        let base_name = get_base_name(label).to_lowercase();
        if base_name.is_empty() || base_name.starts_with("legendary action") {
            let introduction = format!("{base_name}: {prose}");
            if let Some(counter) = parse_legendary_counter(&introduction) {
                counters = vec![counter];
            }
        } else if base_name.ends_with("regeneration") {
            apply_regeneration(&mut self.creature.stat_block.defences, &prose);
        } else if base_name.eq_ignore_ascii_case(EVASION) && prose.contains("half") {
            self.creature.add_entry(EVASION);
        }
        for attack in attacks {
            let name = self.creature.add_attack(attack);
            paragraph.attack_names.extend(name);
        }
        for counter in counters {
            let label = self.creature.add_counter(counter);
            paragraph.counter_labels.extend(label);
        }
    }

    /// Stores each save that differs from its ability's modifier, from which the others follow.
    fn store_saves(&mut self) {
        for (&index, &bonus) in &self.saves {
            let key = ABILITY_KEYS[index];
            let score = self.creature.stat_block.get_stat(key);
            if score.map(calculate_modifier) != Some(bonus) {
                self.creature.set_stat_value(&format!("{key}-save"), bonus);
            }
        }
    }

    /// Adds the Constitution bonus to bare Hit Dice if the hit points show that it is omitted.
    fn complete_hit_dice(&mut self) {
        let stat_block = &self.creature.stat_block;
        if let Some(hit_dice) = &mut self.creature.details.hit_dice
            && let Some(score) = stat_block.get_stat(CONSTITUTION_KEY)
            && let Some((count_text, _)) = hit_dice.to_string().split_once('d')
            && let Ok(die_count) = count_text.parse::<i32>()
            && *hit_dice == hit_dice.to_dice_only()
        {
            let bonus = die_count.saturating_mul(calculate_modifier(score));
            let average = (hit_dice.estimate_double_total() / 2).saturating_add(bonus);
            if stat_block.hit_points.current == Some(average) {
                *hit_dice = hit_dice.add_constant(bonus);
            }
        }
    }
}
