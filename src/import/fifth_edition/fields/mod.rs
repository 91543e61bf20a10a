//! The lines of a fifth edition stat block, in the wording of 2014 and of 2024.
//!
//! Every format converts its record to the text that a book would print, and passes that to a
//! [`CreatureBuilder`], so that each line has one parser.

mod attacks;
mod builder;
mod counters;
mod defences;
mod header_values;
mod hit_damage;
mod labels;
mod tokens;
mod vocabulary;

pub(in crate::import) use attacks::has_attack_roll;
pub(in crate::import) use builder::CreatureBuilder;
pub(in crate::import) use counters::is_spell_list;
pub(in crate::import) use labels::{Field, Section};
pub(in crate::import) use vocabulary::{
    ABILITY_KEYS, ABILITY_NAMES, PHYSICAL_DAMAGE_TYPES, calculate_modifier,
    calculate_proficiency_bonus, expand_size, find_ability_index, is_subtitle,
};
