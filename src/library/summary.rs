//! The values of a library item that a list shows.

use serde::{Deserialize, Serialize};

use crate::creature::{Creature, Details, LibraryContent};
use crate::import::LISTED_NAME_LABEL;
use crate::language::build_sheet;
use crate::rules::{BuiltIn, ChallengeRating, Sheet, Shelf, Side};
use crate::strings::is_default;

/// The stat that holds a printed initiative modifier in the built-in games.
const PRINTED_INITIATIVE_KEY: &str = "init";

/// The columns by which items are listed, filtered and sorted. Its JSON is saved.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ItemSummary {
    pub name: String,
    /// The name in the index of the creature's book, such as "Demon, Balor".
    #[serde(skip_serializing_if = "is_default")]
    pub listed_name: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub side: Option<Side>,
    #[serde(skip_serializing_if = "is_default")]
    pub cr: Option<ChallengeRating>,
    #[serde(rename = "type", skip_serializing_if = "is_default")]
    pub creature_type: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub hp: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub ac: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub initiative: Option<i32>,
    /// The members of a party or an encounter, such as "3 × Goblin and Ogre".
    #[serde(skip_serializing_if = "is_default")]
    pub members: Option<String>,
}

impl ItemSummary {
    /// Formats the members of a group, or a creature's values as in "CR 1/3, fey, hp 6, AC 16".
    pub fn format_values(&self) -> String {
        let values = [
            self.members.clone(),
            self.cr.map(|rating| format!("CR {rating}")),
            self.creature_type.clone(),
            self.hp.map(|hit_points| format!("hp {hit_points}")),
            self.ac.map(|armor_class| format!("AC {armor_class}")),
            self.initiative.map(|modifier| format!("Init {modifier:+}")),
        ];
        Vec::from_iter(values.into_iter().flatten()).join(", ")
    }

    pub(super) fn from_content(content: &LibraryContent, ruleset_id: &str) -> Self {
        match content {
            LibraryContent::Creature(creature) => Self::from_creature(creature, ruleset_id),
            LibraryContent::Group(group) => Self {
                name: group.name.clone(),
                members: Some(group.format_member_list()),
                ..Self::default()
            },
        }
    }

    pub(super) fn from_creature(creature: &Creature, ruleset_id: &str) -> Self {
        let stat_block = &creature.stat_block;
        let details = stat_block.details.as_deref();
        let hit_points = stat_block.hit_points;
        Self {
            name: creature.name.clone(),
            listed_name: details.and_then(find_listed_name),
            side: Some(creature.side),
            cr: details.and_then(|details| details.challenge_rating),
            creature_type: details.and_then(|details| details.creature_type.clone()),
            hp: hit_points.maximum.or(hit_points.current),
            ac: stat_block.armor_class.normal,
            initiative: calculate_initiative(creature, ruleset_id),
            members: None,
        }
    }
}

fn find_listed_name(details: &Details) -> Option<String> {
    let mut paragraphs = details
        .sections
        .iter()
        .flat_map(|section| &section.paragraphs);
    let paragraph = paragraphs.find(|paragraph| paragraph.label == LISTED_NAME_LABEL)?;
    Some(paragraph.text.clone())
}

/// A house rule can change after the summary is saved, so its creatures list their printed value.
fn calculate_initiative(creature: &Creature, ruleset_id: &str) -> Option<i32> {
    let Ok(rules) = BuiltIn.find(ruleset_id) else {
        return creature.stat_block.get_stat(PRINTED_INITIATIVE_KEY);
    };
    let sheet = build_sheet(creature, &rules).ok()?;
    (sheet != Sheet::default()).then(|| rules.calculate(creature.side, &sheet).total)
}
