//! The file of an installed pack.
//!
//! Its first line is a signature and the CRC-32 of the rest. The second is a JSON header with the
//! summary of each creature, and each further line is one creature, which is decoded on demand.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::error::PackDamage;
use super::pack_id::PackId;
use crate::creature::{Creature, LibraryContent};
use crate::language::CreatureRecord;
use crate::library::item::LibraryItem;
use crate::library::summary::ItemSummary;
use crate::strings;

/// The number is the version of the layout.
const SIGNATURE: &str = "ondeck pack 1";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PackHeader {
    licence_text: Option<String>,
    creatures: Vec<ItemSummary>,
}

/// A verified pack in memory.
#[derive(Debug)]
pub(in crate::library) struct InstalledPack {
    id: PackId,
    licence_text: Option<String>,
    creatures: Vec<PackCreature>,
    file_text: String,
}

#[derive(Debug)]
pub(in crate::library) struct PackCreature {
    pub summary: ItemSummary,
    pub folded_name: String,
    /// The position of the creature's JSON in the file.
    json_range: Range<usize>,
}

impl InstalledPack {
    /// Returns the contents of the file of a pack with `creatures`.
    pub(super) fn encode_file(
        id: PackId,
        creatures: &[Creature],
        licence_text: Option<String>,
    ) -> serde_json::Result<String> {
        let summarize = |creature| ItemSummary::from_creature(creature, id.get_ruleset_id());
        let header = PackHeader {
            licence_text,
            creatures: creatures.iter().map(summarize).collect(),
        };
        let mut lines = vec![serde_json::to_string(&header)?];
        for creature in creatures {
            lines.push(serde_json::to_string(&CreatureRecord::from(creature))?);
        }
        let body = lines.join("\n");
        Ok(format!("{}\n{body}", format_first_line(&body)))
    }

    pub(super) fn decode_file(id: PackId, bytes: Vec<u8>) -> Result<Self, PackDamage> {
        let build_damage = |reason: &str| PackDamage {
            pack_id: id,
            reason: reason.to_owned(),
        };
        let file_text = String::from_utf8(bytes).unwrap_or_default();
        let (first_line, body) = file_text.split_once('\n').unwrap_or_default();
        if first_line != format_first_line(body) {
            return Err(build_damage("its checksum does not match"));
        }
        let mut lines = body.split('\n');
        let header_line = lines.next().unwrap_or_default();
        let header: PackHeader = serde_json::from_str(header_line)
            .map_err(|_| build_damage("another version of ondeck wrote it"))?;
        let mut line_end = first_line.len() + 1 + header_line.len();
        let mut creatures = Vec::new();
        for (summary, line) in header.creatures.into_iter().zip(lines) {
            let line_start = line_end + 1;
            line_end = line_start + line.len();
            creatures.push(PackCreature {
                folded_name: strings::fold_case(&summary.name),
                summary,
                json_range: line_start..line_end,
            });
        }
        Ok(Self {
            id,
            licence_text: header.licence_text,
            creatures,
            file_text,
        })
    }

    pub fn get_id(&self) -> PackId {
        self.id
    }

    /// Returns the licence that came with the pack's files, if one did.
    pub fn get_licence_text(&self) -> Option<&str> {
        self.licence_text.as_deref()
    }

    pub fn list_creatures(&self) -> &[PackCreature] {
        &self.creatures
    }

    /// Returns `None` if there is no creature at `index`.
    pub fn decode_item(&self, index: usize) -> Option<Result<LibraryItem, PackDamage>> {
        let creature = self.creatures.get(index)?;
        let json = &self.file_text[creature.json_range.clone()];
        Some(match serde_json::from_str::<CreatureRecord>(json) {
            Ok(record) => Ok(LibraryItem {
                ruleset_id: self.id.get_ruleset_id().to_owned(),
                source: self.id.get_title().to_owned(),
                table_id: None,
                content: LibraryContent::Creature(record.into()),
            }),
            Err(_) => Err(PackDamage {
                pack_id: self.id,
                reason: format!("its creature {index} cannot be decoded"),
            }),
        })
    }
}

fn format_first_line(body: &str) -> String {
    format!("{SIGNATURE} {:08x}", crc32fast::hash(body.as_bytes()))
}
