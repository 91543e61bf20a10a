//! Fills a creature from the lines of its stat block.

use super::action_symbols::normalize_action_symbols;
use super::statistics::trim_separators;
use super::{counters, defences, statistics, strikes};
use crate::creature::Paragraph;
use crate::import::raw_creature::RawCreature;
use crate::import::record_error::RecordError;
use crate::import::text::{normalize_line, normalize_paragraph, strip_label};
use crate::rules::{Ruleset, Side};

/// The abilities that the engine applies, as traits of the same names.
const TRAIT_NAMES: [&str; 3] = ["Diehard", "Evasion", "Ferocity"];

/// A line with a fixed label.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub(in crate::import) enum Field {
    Level,
    Traits,
    Source,
    Perception,
    /// The Stealth of a complex hazard, which is its initiative.
    Stealth,
    Languages,
    Skills,
    /// The text includes the labels: "Str +2, Dex +3".
    Attributes,
    Items,
    /// The text can go on with the saves.
    #[strum(to_string = "AC")]
    ArmorClass,
    Saves,
    /// The text can go on with the defences.
    #[strum(to_string = "HP")]
    HitPoints,
    /// The text includes the labels: "Immunities fire; Weaknesses cold 5".
    Defences,
    Speed,
    Melee,
    Ranged,
}

/// One of the parts between the rules of a printed stat block.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::AsRefStr)]
pub(in crate::import) enum Section {
    #[strum(to_string = "")]
    General,
    Defense,
    Offense,
    Description,
}

impl Field {
    pub fn get_section(self) -> Section {
        match self {
            Self::Level
            | Self::Traits
            | Self::Source
            | Self::Perception
            | Self::Stealth
            | Self::Languages
            | Self::Skills
            | Self::Attributes
            | Self::Items => Section::General,
            Self::ArmorClass | Self::Saves | Self::HitPoints | Self::Defences => Section::Defense,
            Self::Speed | Self::Melee | Self::Ranged => Section::Offense,
        }
    }
}

/// A creature whose lines are being applied, in print order.
pub(in crate::import) struct CreatureBuilder<'a> {
    pub creature: RawCreature,
    rules: &'a Ruleset,
}

impl<'a> CreatureBuilder<'a> {
    pub fn new(name: &str, side: Side, rules: &'a Ruleset) -> Self {
        let creature = RawCreature::new(name, side);
        Self { creature, rules }
    }

    /// Applies the printed `text` of `field`, which may repeat the label. Blank text is ignored.
    pub fn apply_field(&mut self, field: Field, text: &str) -> Result<(), RecordError> {
        let label = field.to_string();
        let line = normalize_line(&normalize_action_symbols(text));
        let text = trim_separators(strip_label(&line, &label).unwrap_or(&line));
        if text.is_empty() {
            return Ok(());
        }
        let section = field.get_section();
        let creature = &mut self.creature;
        let has_armor_class = creature.stat_block.armor_class.normal.is_some();
        let has_hit_points = creature.stat_block.hit_points.current.is_some();
        match field {
            Field::Level => statistics::set_level(creature, text)?,
            Field::Traits => statistics::set_traits(creature, text),
            Field::Perception | Field::Stealth if creature.initiative_totals.is_empty() => {
                let remainder = statistics::set_initiative_skill(creature, &label, text)?;
                let remainder_label = if field == Field::Perception {
                    "Senses"
                } else {
                    &label
                };
                self.add_note(section, remainder_label, remainder);
            }
            Field::Skills => {
                let remainder = statistics::add_skills(creature, text);
                self.add_note(section, &label, &remainder);
            }
            Field::Attributes => {
                let remainder = statistics::set_attributes(creature, text);
                self.add_note(section, "", &remainder);
            }
            Field::ArmorClass if !has_armor_class => {
                let save_notes = defences::set_armor_class(creature, text)?;
                self.add_note(section, "Saves", &save_notes);
            }
            Field::Saves => {
                let save_notes = defences::set_saves(creature, text);
                self.add_note(section, &label, &save_notes);
            }
            Field::HitPoints if !has_hit_points => {
                for paragraph in defences::set_hit_points(creature, text)? {
                    creature.add_paragraph(section.as_ref(), paragraph);
                }
            }
            Field::Defences => {
                for paragraph in defences::add_defences(&mut creature.stat_block.defences, text) {
                    creature.add_paragraph(section.as_ref(), paragraph);
                }
            }
            Field::Melee | Field::Ranged => self.add_strike(field, text),
            // A second AC or HP belongs to a part of the creature, such as a hydra's head.
            Field::Perception
            | Field::Stealth
            | Field::ArmorClass
            | Field::HitPoints
            | Field::Source
            | Field::Languages
            | Field::Items
            | Field::Speed => self.add_note(section, &label, text),
        }
        Ok(())
    }

    /// Adds an ability or a list of spells, with its counters.
    pub fn add_ability(&mut self, section: Section, name: &str, text: &str) {
        let name = normalize_line(&normalize_action_symbols(name));
        let text = normalize_paragraph(&normalize_action_symbols(text));
        let bare_name = name.split('[').next().unwrap_or_default().trim();
        let mut paragraph = Paragraph::new(&name, trim_separators(&text));
        for counter in counters::list_counters(bare_name, &text) {
            paragraph
                .counter_labels
                .extend(self.creature.add_counter(counter));
        }
        self.detect_trait(bare_name);
        self.creature.add_paragraph(section.as_ref(), paragraph);
    }

    /// Adds the trait that the engine has for the ability or feat `name`, if there is one.
    pub fn detect_trait(&mut self, name: &str) {
        if TRAIT_NAMES
            .iter()
            .any(|trait_name| trait_name.eq_ignore_ascii_case(name))
        {
            self.creature.add_trait(name, self.rules);
        }
    }

    /// Adds `text` as it is, unless it is empty.
    pub fn add_note(&mut self, section: Section, label: &str, text: &str) {
        if !text.is_empty() {
            self.creature
                .add_paragraph(section.as_ref(), Paragraph::new(label, text));
        }
    }

    fn add_strike(&mut self, field: Field, text: &str) {
        let mut paragraph = Paragraph::new(field.to_string(), text);
        if let Some(mut attack) = strikes::parse_strike(text) {
            attack.is_ranged = field == Field::Ranged;
            paragraph
                .attack_names
                .extend(self.creature.add_attack(attack));
        }
        self.creature
            .add_paragraph(Section::Offense.as_ref(), paragraph);
    }
}
