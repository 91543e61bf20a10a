//! The part of a stat block that play never changes. Part of the saved format.

use serde::{Deserialize, Serialize};

use crate::dice::Amount;
use crate::rules::{Bonus, ChallengeRating};
use crate::strings::is_default;

/// What a stat block prints besides the numbers that a combatant has its own copy of.
///
/// A fight stores equal details once, however many combatants have them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Details {
    /// The CR, or the level in a game that rates creatures by level.
    #[serde(rename = "cr", skip_serializing_if = "is_default")]
    pub challenge_rating: Option<ChallengeRating>,
    /// In lower case and without subtypes, such as "magical beast".
    #[serde(rename = "type", skip_serializing_if = "is_default")]
    pub creature_type: Option<String>,
    /// The line under the name, such as "CE Huge dragon (fire)".
    #[serde(skip_serializing_if = "is_default")]
    pub subtitle: String,
    /// What `hp=roll` rolls, such as `6d8+36`.
    #[serde(skip_serializing_if = "is_default")]
    pub hit_dice: Option<Amount>,
    #[serde(rename = "touch_ac", skip_serializing_if = "is_default")]
    pub touch_armor_class: Option<i32>,
    /// The bonuses that the printed AC includes, such as +2 of type "armor".
    #[serde(rename = "ac_parts", skip_serializing_if = "is_default")]
    pub armor_class_parts: Vec<Bonus>,
    /// What else is printed beside the AC, such as "natural armor".
    #[serde(rename = "ac_note", skip_serializing_if = "is_default")]
    pub armor_class_note: String,
    #[serde(skip_serializing_if = "is_default")]
    pub skills: Vec<Skill>,
    /// The text of the stat block, in print order.
    #[serde(skip_serializing_if = "is_default")]
    pub sections: Vec<Section>,
}

impl Details {
    /// Appends `paragraph` to the section called `heading`, which is created if there is none.
    pub fn add_paragraph(&mut self, heading: &str, paragraph: Paragraph) {
        let mut sections = self.sections.iter_mut();
        match sections.find(|section| section.heading == heading) {
            Some(section) => section.paragraphs.push(paragraph),
            None => self.sections.push(Section {
                heading: heading.into(),
                paragraphs: vec![paragraph],
            }),
        }
    }

    /// Lists every text of the details.
    pub(crate) fn list_texts(&self) -> Vec<&str> {
        let mut texts = vec![self.subtitle.as_str(), &self.armor_class_note];
        texts.extend(self.creature_type.as_deref());
        for part in &self.armor_class_parts {
            texts.push(part.bonus_type.as_deref().unwrap_or_default());
        }
        for skill in &self.skills {
            texts.extend([skill.name.as_str(), &skill.note]);
        }
        for section in &self.sections {
            texts.push(&section.heading);
            for paragraph in &section.paragraphs {
                texts.extend([paragraph.label.as_str(), &paragraph.text]);
                texts.extend(paragraph.attack_names.iter().map(String::as_str));
                texts.extend(paragraph.counter_labels.iter().map(String::as_str));
            }
        }
        texts
    }

    /// Estimates the memory of the details, in bytes.
    pub fn estimate_size(&self) -> usize {
        let texts = self.list_texts();
        let text_sizes = texts.iter().map(|text| size_of::<String>() + text.len());
        size_of::<Self>() + text_sizes.sum::<usize>()
    }
}

/// A skill with its printed bonus.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Skill {
    /// Such as "Stealth" or "Knowledge (arcana)".
    pub name: String,
    pub bonus: i32,
    /// A circumstance, such as "+8 in forests".
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
}

/// The paragraphs under one heading, such as "Actions".
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Section {
    /// Empty for the paragraphs in front of the first heading.
    #[serde(skip_serializing_if = "is_default")]
    pub heading: String,
    pub paragraphs: Vec<Paragraph>,
}

/// One line or ability of a stat block, as plain text.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Paragraph {
    /// The words that are printed in bold, such as "Speed" or "Fire Breath (Recharge 5–6)".
    #[serde(skip_serializing_if = "is_default")]
    pub label: String,
    /// It can contain line feeds.
    pub text: String,
    /// The names of the creature's attacks that the paragraph describes.
    #[serde(rename = "attacks", skip_serializing_if = "is_default")]
    pub attack_names: Vec<String>,
    /// The labels of the creature's counters that the paragraph describes.
    #[serde(rename = "counters", skip_serializing_if = "is_default")]
    pub counter_labels: Vec<String>,
}

impl Paragraph {
    /// Creates a paragraph that describes no attack and no counter.
    pub fn new(label: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            text: text.into(),
            ..Self::default()
        }
    }
}
