//! The lines of a Pathfinder stat block, which every format of that game holds as printed.
//!
//! Each line is applied to a creature in print order. Its numbers are typed, and what the types do
//! not express becomes a paragraph under the usual heading.

mod application;
mod armor_class;
mod attack_damage;
mod attacks;
mod counters;
mod damage_types;
mod defences;
mod field;
mod hit_points;
mod labels;
mod lists;
mod prose;
mod skills;
mod spells;
mod splitter;
mod subtitle;
mod tokens;

pub(in crate::import) use application::{
    apply_field, apply_labelled_text, apply_line, apply_line_with_labels,
};
pub(in crate::import) use field::{Field, Section};
pub(super) use prose::starts_with_ability_label;
pub(in crate::import) use prose::{add_description, add_special_ability};
pub(in crate::import) use subtitle::format_subtitle;
pub(super) use subtitle::{ALIGNMENTS, SIZES};
