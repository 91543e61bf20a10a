//! The URLs of tool pages, and the `data-then` attribute of forms that call the API.

use std::fmt::{self, Display};

use axum_extra::routing::TypedPath;
use serde::{Deserialize, Serialize};

use crate::api::paths::{
    CalculatorPagePath, CreatureEditorPath, EncounterBuilderPath, FightsDialogPath, GmScreenPath,
    HomePagePath, InvitationDialogPath, LibraryItemDialogPath, LibraryPagePath, RulesPagePath,
    format_url,
};
use crate::library::ItemReference;
use crate::store::{ItemId, TableId};
use crate::strings::is_default;

/// The query parameter that identifies the table from which a tool page was opened.
pub const TABLE_PARAMETER: &str = "table";

/// The query string of a page that takes only [`TABLE_PARAMETER`].
#[derive(Deserialize)]
pub struct TableQuery {
    /// The table from which the page was opened.
    #[serde(rename = "table")]
    pub table_id: Option<TableId>,
}

/// The parameters that links pass to tool pages. Those that are `None` are omitted.
#[derive(Default, Serialize)]
struct LinkQuery<'a> {
    #[serde(rename = "table")]
    table_id: Option<TableId>,
    #[serde(rename = "who")]
    combatant_handle: Option<&'a str>,
    #[serde(rename = "edit")]
    edited_ruleset_id: Option<&'a str>,
    #[serde(rename = "item")]
    item_id: Option<ItemId>,
    #[serde(rename = "copy")]
    copied_reference: Option<&'a str>,
}

/// What the creature editor starts from.
#[derive(Debug, Clone, Copy)]
pub enum CreatureSource<'a> {
    New,
    /// A creature of the library, which saving replaces.
    Item(ItemId),
    /// A copy of the creature that `add` finds by this reference.
    CopyOf(&'a str),
    /// A copy of the combatant that has this handle.
    Combatant(&'a str),
}

/// Formats the URL of the tool page at `path`, which links back to `table_id` if that is given.
pub fn format_tool_url(path: impl TypedPath + Clone, table_id: Option<TableId>) -> String {
    let query = LinkQuery {
        table_id,
        ..LinkQuery::default()
    };
    format_url(&path, &query)
}

/// Formats the URL of the calculator, starting from the sheet of the combatant with `handle`.
pub fn format_calculator_url(table_id: TableId, handle: &str) -> String {
    let query = LinkQuery {
        table_id: Some(table_id),
        combatant_handle: Some(handle),
        ..LinkQuery::default()
    };
    format_url(&CalculatorPagePath, &query)
}

/// Formats the URL of the house rules page with the file of `ruleset_id` in its text area.
pub fn format_ruleset_editor_url(table_id: Option<TableId>, ruleset_id: &str) -> String {
    let query = LinkQuery {
        table_id,
        edited_ruleset_id: Some(ruleset_id),
        ..LinkQuery::default()
    };
    format_url(&RulesPagePath, &query)
}

pub fn format_creature_editor_url(table_id: Option<TableId>, source: CreatureSource<'_>) -> String {
    let mut query = LinkQuery {
        table_id,
        ..LinkQuery::default()
    };
    match source {
        CreatureSource::New => {}
        CreatureSource::Item(item_id) => query.item_id = Some(item_id),
        CreatureSource::CopyOf(reference) => query.copied_reference = Some(reference),
        CreatureSource::Combatant(handle) => query.combatant_handle = Some(handle),
    }
    format_url(&CreatureEditorPath, &query)
}

/// The query string of the encounter builder.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct BuilderQuery {
    #[serde(rename = "table")]
    pub table_id: Option<TableId>,
    /// The party or encounter to edit.
    #[serde(rename = "item")]
    pub item_id: Option<ItemId>,
    /// The party or encounter that a new one starts as.
    #[serde(rename = "copy")]
    pub copied_item_id: Option<ItemId>,
}

impl BuilderQuery {
    /// Creates the query of a new, empty encounter.
    pub fn for_table(table_id: Option<TableId>) -> Self {
        Self {
            table_id,
            ..Self::default()
        }
    }

    pub fn format_url(self) -> String {
        format_url(&EncounterBuilderPath, &self)
    }
}

/// The query string of a library item's preview.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PreviewQuery {
    /// The table whose fight the item can be added to.
    #[serde(rename = "table")]
    pub table_id: Option<TableId>,
    #[serde(rename = "read_only", skip_serializing_if = "is_default")]
    pub is_read_only: bool,
}

impl PreviewQuery {
    pub fn format_url(self, reference: ItemReference) -> String {
        format_url(&LibraryItemDialogPath { reference }, &self)
    }
}

/// What the script does after a form's API request succeeds: the value of `data-then`.
#[derive(Debug, Clone, Copy)]
pub enum FollowUp {
    Reload,
    OpenHomePage,
    /// Navigates to the library, which links back to the table if one is given.
    OpenLibrary(Option<TableId>),
    /// Navigates to the GM's screen of an existing table.
    OpenTable(TableId),
    /// Navigates to the GM's screen of the table whose `id` is in the response.
    OpenCreatedTable,
    OpenFightsDialog(TableId),
    OpenInvitationDialog(TableId),
}

impl Display for FollowUp {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Reload => formatter.write_str("reload"),
            Self::OpenHomePage => HomePagePath.fmt(formatter),
            Self::OpenLibrary(table_id) => {
                format_tool_url(LibraryPagePath, table_id).fmt(formatter)
            }
            Self::OpenTable(table_id) => GmScreenPath { table_id }.fmt(formatter),
            Self::OpenCreatedTable => {
                formatter.write_str(&GmScreenPath::PATH.replace("{table_id}", "{id}"))
            }
            Self::OpenFightsDialog(table_id) => {
                write!(formatter, "open {}", FightsDialogPath { table_id })
            }
            Self::OpenInvitationDialog(table_id) => {
                write!(formatter, "open {}", InvitationDialogPath { table_id })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tool_url_without_a_table_has_no_query_string() {
        assert_eq!(format_tool_url(RulesPagePath, None), "/rules");
    }

    #[test]
    fn ruleset_editor_url_encodes_the_id() {
        let url = format_ruleset_editor_url(Some(TableId::new(7)), "a&b");
        assert_eq!(url, "/rules?table=7&edit=a%26b");
    }

    #[test]
    fn open_created_table_has_the_placeholder_that_the_script_replaces() {
        assert_eq!(FollowUp::OpenCreatedTable.to_string(), "/t/{id}");
    }
}
