//! Giving a combatant the details of a stat block, and reading them.

use std::sync::Arc;

use crate::creature::Details;
use crate::encounter::amounts::validate_amount;
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::ids::CombatantId;
use crate::encounter::state::Encounter;
use crate::encounter::validation::{validate_name, validate_number, validate_optional_number};
use crate::limits::{MAX_DETAILS_BYTES, MAX_ITEMS_PER_COMBATANT};
use crate::strings;

impl Encounter {
    /// Returns the details of a combatant's stat block. They are empty if it was given none.
    pub fn get_details(&self, combatant_id: CombatantId) -> &Arc<Details> {
        self.roster.get_details(combatant_id)
    }
}

/// Checks that `details` are within the limits, and safe to print.
pub(crate) fn validate_details(details: &Details) -> Result<(), Refusal> {
    if details.estimate_size() > MAX_DETAILS_BYTES {
        let max_kilobytes = MAX_DETAILS_BYTES >> 10;
        return_error!(Limit, "a stat block has at most {max_kilobytes} kB of text");
    }
    if details.skills.len().max(details.armor_class_parts.len()) > MAX_ITEMS_PER_COMBATANT {
        return_error!(
            Limit,
            "a stat block has at most {MAX_ITEMS_PER_COMBATANT} skills, and as many parts of its AC"
        );
    }
    let is_forbidden = |character| character != '\n' && strings::is_control(character);
    if details
        .list_texts()
        .iter()
        .any(|text| text.contains(is_forbidden))
    {
        return_error!(BadValue, "text cannot hold control characters");
    }
    if let Some(creature_type) = &details.creature_type {
        validate_name("a creature's type", creature_type)?;
    }
    if let Some(hit_dice) = &details.hit_dice {
        validate_amount(hit_dice, 0)?;
    }
    validate_optional_number(details.touch_armor_class)?;
    for part in &details.armor_class_parts {
        validate_number(part.value)?;
    }
    for skill in &details.skills {
        validate_name("a skill's name", &skill.name)?;
        validate_number(skill.bonus)?;
    }
    Ok(())
}
