//! Turning part of a fight into a library item.

use super::input::build_group_content;
use super::item::{LibraryItem, LibraryItemKind};
use super::name::validate_display_name;
use crate::creature::LibraryContent;
use crate::encounter::{Encounter, Refusal};
use crate::language::{CommandParser, capture_creature, capture_npcs, capture_party};
use crate::store::TableId;

/// The source of an item that was saved from a fight. Saving the same name again replaces it.
const TABLE_SOURCE_LABEL: &str = "saved at a table";

/// Captures part of `encounter`, the current fight of `table_id`. For a creature, `name` selects
/// the combatant; for a party or an encounter, it names the new item.
pub(crate) fn capture_item(
    encounter: &Encounter,
    table_id: TableId,
    kind: LibraryItemKind,
    name: &str,
) -> Result<LibraryItem, Refusal> {
    let content = match kind {
        LibraryItemKind::Creature => {
            let combatant_id = CommandParser::for_gm(encounter).resolve_combatant(name)?;
            LibraryContent::Creature(capture_creature(encounter, combatant_id))
        }
        LibraryItemKind::Party => {
            build_group_content(capture_party(validate_display_name(name)?, encounter))?
        }
        LibraryItemKind::Encounter => {
            build_group_content(capture_npcs(validate_display_name(name)?, encounter))?
        }
    };
    Ok(LibraryItem {
        ruleset_id: encounter.get_rules().get_id().to_owned(),
        source: TABLE_SOURCE_LABEL.to_owned(),
        table_id: (kind == LibraryItemKind::Encounter).then_some(table_id),
        content,
    })
}
