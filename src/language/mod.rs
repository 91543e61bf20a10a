//! Parses text into commands: one grammar for scripts, the prompt, the command bar and the HTTP
//! API. Also converts [creatures](crate::creature) to and from the keys of `add`.
//!
//! ```
//! use ondeck::{Fight, Seeded};
//!
//! let mut fight = Fight::new();
//! let mut dice = Seeded::new(1);
//! fight.run("rules pathfinder", &mut dice)?;
//! fight.run(r#"add pc "Zoë Ní Bhriain" dex=16"#, &mut dice)?;
//! let refusal = fight.run("set zoë dexx=18", &mut dice).unwrap_err();
//! assert!(refusal.message.contains("did you mean `dex`?"));
//! # Ok::<(), ondeck::Refusal>(())
//! ```

mod abilities;
mod ability_keys;
mod add;
mod capture;
mod checks;
mod combat_completion;
mod combatant_keys;
mod commands;
mod completion;
mod creature_edits;
mod creature_format;
mod creature_preview;
mod defences;
mod definition;
mod effect;
mod group_commands;
mod help;
mod hit_points;
mod library_query;
mod name_resolution;
mod parser;
mod records;
mod roll_input;
#[cfg(test)]
mod round_trip_tests;
mod sheet;
#[cfg(test)]
mod spelling_tests;
mod stat_block_parser;
mod table_options;
mod time;
mod values;

pub use capture::{capture_creature, capture_npcs, capture_party};
pub use combatant_keys::parse_edits;
#[cfg(feature = "app")]
pub(crate) use combatant_keys::{find_stat_by_key, normalize_key};
pub use completion::Completions;
pub use creature_edits::{build_add_command, build_sheet};
pub use creature_format::{KeyStyle, apply_key_style, format_member, format_stat_block};
pub use creature_preview::preview_creature;
#[cfg(feature = "app")]
pub(crate) use defences::{parse_adjustments, parse_damage_types, parse_reductions};
pub use help::{Usage, list_command_usages};
pub use library_query::LibraryQuery;
#[cfg(feature = "app")]
pub(crate) use name_resolution::is_abbreviation;
pub use parser::{CommandParser, LibraryLookup};
pub use records::{CreatureGroupRecord, CreatureRecord, GroupMemberRecord, LibraryContentRecord};
pub use sheet::{apply_keys_to_sheet, format_modifier_sources, format_switch, unset_keys_on_sheet};
pub use stat_block_parser::parse_stat_block;

pub use crate::syntax::{CommandKind, CommandLine, format_command, quote_token, tokenize_line};
