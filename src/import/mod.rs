//! Importers for the creature and encounter files that GMs already have.
//!
//! [`read`] detects the format from the content: pasted stat blocks, a table, or the JSON, XML or
//! YAML of another program. It saves nothing.
//!
//! ```
//! use ondeck::rules::{BuiltIn, Shelf};
//!
//! let rules = BuiltIn.find("pathfinder")?;
//! let file = b"Name;Init;Dex;HP\nBog Imp;+6;15;9\nMud Hen;fast;12;4";
//! let import = ondeck::import::read(file, &rules)?;
//! assert_eq!(import.creatures[0].stat_block.hit_points.current, Some(9));
//! assert_eq!(import.summary(&rules).creatures[0].modifier, Some(6));
//! assert_eq!(import.warnings, ["line 3 (Mud Hen) is left out: Init `fast` is not a number"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `format_detection.rs` lists the formats. The parser of each fills one `RawCreature` for each
//! record, through the `fields` module of its game, and adds the outcome to an [`ImportResult`].

mod error;
mod fifth_edition;
mod format_detection;
mod foundry_pathfinder;
mod foundry_text;
mod json;
mod json_records;
mod markup;
mod node;
mod number_parser;
mod obsidian;
mod pack;
mod pack_licence;
mod pathfinder;
mod pathfinder2e;
mod raw_creature;
mod record_error;
mod result;
mod summary;
mod tabular;
mod text;
mod xml;
mod yaml;

pub use crate::encoding::{EncodingChoice, TextEncoding, UnknownEncodingError};
pub use error::{Error, WorkbookError};
pub use format_detection::{detect_ruleset_id, guess_ruleset_id, read, read_with_encoding};
pub use pack::{PackFile, PackFormat, read_pack};
pub use pack_licence::read_pack_licence;
pub use result::{ImportResult, LISTED_NAME_LABEL};
pub use summary::{AttackSummary, CreatureSummary, EncounterSummary, Summary};
