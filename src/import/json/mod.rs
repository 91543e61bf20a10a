//! JSON from the tools of fifth edition: Improved Initiative, 5e-bits, Open5e, 5etools and Foundry.

mod document_parser;
mod five_tools;
mod flat_monster;
mod foundry;
mod improved_initiative;
mod lazy_object;
mod monster_fields;

mod open5e;
mod pack_errata;
mod packs;

pub(super) use document_parser::{is_json, parse_documents};
pub(super) use packs::{read_fixture_pack, read_monster_list_pack};
