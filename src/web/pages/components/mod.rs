//! Markup that several screens, pages or dialogs share.

pub mod ability_fields;
pub mod actions;
pub mod add_form;
pub mod attacks;
pub mod breakdown;
pub mod checks;
pub mod counters;
pub mod defence_fields;
pub mod dice_roller;
pub mod effect_picker;
pub mod effects;
pub mod fields;
pub mod library;
pub mod life;
pub mod numbers;
pub mod order_row;
pub mod recovery;
pub mod rest;
pub mod rulesets;
pub mod saves;
pub mod select;
pub mod stat_block;
pub mod targets;
pub mod text_field;
pub mod turn_banner;
