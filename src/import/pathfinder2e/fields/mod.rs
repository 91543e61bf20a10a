//! The parsers of the lines of a stat block. Every format passes them the text that a book prints.

mod action_symbols;
mod builder;
mod counters;
mod damage_types;
mod defences;
mod statistics;
mod strikes;

pub(in crate::import) use action_symbols::{ACTION_SYMBOLS, normalize_action_symbols};
pub(in crate::import) use builder::{CreatureBuilder, Field, Section};
pub(in crate::import) use statistics::ATTRIBUTE_KEYS;
