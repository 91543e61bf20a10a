//! The paths of the JSON API.

use axum_extra::routing::TypedPath;
use serde::Deserialize;

use crate::library::PackId;
use crate::store::{FightId, ItemId, TableId};
use crate::table::DeletedItemKind;

/// `POST` replaces the GM's token.
#[derive(Debug, Clone, Copy, TypedPath)]
#[typed_path("/api/token")]
pub struct GmTokenPath;

/// `GET` lists the tables, and `POST` creates one.
#[derive(Debug, Clone, Copy, TypedPath)]
#[typed_path("/api/tables")]
pub struct TablesPath;

/// `GET` returns the caller's view of a table, `PATCH` renames it, and `DELETE` deletes it.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/api/tables/{table_id}")]
pub struct TablePath {
    pub table_id: TableId,
}

/// `GET` lists the commands of the table's game, and `POST` executes one.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/api/tables/{table_id}/commands")]
pub struct CommandsPath {
    pub table_id: TableId,
}

/// `GET` completes a partial command.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/api/tables/{table_id}/completions")]
pub struct CompletionsPath {
    pub table_id: TableId,
}

/// `POST` claims a PC and returns the player's token.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/api/tables/{table_id}/claims")]
pub struct ClaimsPath {
    pub table_id: TableId,
}

/// `DELETE` releases the claim on the PC whose name or handle is `name`.
#[derive(Debug, Clone, TypedPath, Deserialize)]
#[typed_path("/api/tables/{table_id}/claims/{name}")]
pub struct ClaimPath {
    pub table_id: TableId,
    pub name: String,
}

/// `GET` returns the watch token, and `POST` replaces it and releases every claim.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/api/tables/{table_id}/links")]
pub struct LinksPath {
    pub table_id: TableId,
}

/// `POST` makes a table the one that opens first.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/api/tables/{table_id}/visit")]
pub struct VisitPath {
    pub table_id: TableId,
}

/// `POST` saves part of the current fight to the library.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/api/tables/{table_id}/saves")]
pub struct SavesPath {
    pub table_id: TableId,
}

/// `POST` selects a table's ruleset without disturbing a running fight.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/api/tables/{table_id}/rules")]
pub struct TableRulesPath {
    pub table_id: TableId,
}

/// `GET` returns the odds of the turn order.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/api/tables/{table_id}/odds")]
pub struct OddsPath {
    pub table_id: TableId,
}

/// The WebSocket that sends the caller's view as JSON.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/api/tables/{table_id}/live")]
pub struct ViewSocketPath {
    pub table_id: TableId,
}

/// `GET` lists a table's fights, and `POST` creates one.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/api/tables/{table_id}/fights")]
pub struct FightsPath {
    pub table_id: TableId,
}

/// `POST` makes a paused fight the current one.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/api/tables/{table_id}/fights/{fight_id}/resume")]
pub struct ResumeFightPath {
    pub table_id: TableId,
    pub fight_id: FightId,
}

/// `GET` downloads a fight's log as Markdown.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/api/tables/{table_id}/fights/{fight_id}/log")]
pub struct FightLogPath {
    pub table_id: TableId,
    pub fight_id: FightId,
}

/// `GET` searches the library, and `POST` creates an item.
#[derive(Debug, Clone, Copy, TypedPath)]
#[typed_path("/api/library")]
pub struct LibraryPath;

/// `PATCH` replaces a library item, and `DELETE` deletes it.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/api/library/{item_id}")]
pub struct LibraryItemPath {
    pub item_id: ItemId,
}

/// `GET` returns the stat block of the combatant, or else of the library creature, called `name`.
#[derive(Debug, Clone, TypedPath, Deserialize)]
#[typed_path("/api/tables/{table_id}/stat-blocks/{name}")]
pub struct NamedStatBlockPath {
    pub table_id: TableId,
    pub name: String,
}

/// `GET` lists the bestiary packs.
#[derive(Debug, Clone, Copy, TypedPath)]
#[typed_path("/api/bestiaries")]
pub struct PacksPath;

/// `POST` downloads and installs a pack, and `DELETE` removes it.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/api/bestiaries/{pack_id}")]
pub struct PackPath {
    pub pack_id: PackId,
}

/// `GET` returns a pack's credit and licence as text.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/api/bestiaries/{pack_id}/licence")]
pub struct PackLicencePath {
    pub pack_id: PackId,
}

/// `GET` lists the rulesets, and `POST` uploads one.
#[derive(Debug, Clone, Copy, TypedPath)]
#[typed_path("/api/rulesets")]
pub struct RulesetsPath;

/// `GET` downloads a ruleset's file, and `DELETE` deletes a house ruleset.
#[derive(Debug, Clone, TypedPath, Deserialize)]
#[typed_path("/api/rulesets/{ruleset_id}")]
pub struct RulesetPath {
    pub ruleset_id: String,
}

/// `POST` imports a file.
#[derive(Debug, Clone, Copy, TypedPath)]
#[typed_path("/api/import")]
pub struct ImportPath;

/// `GET` downloads an export of the whole data directory.
#[derive(Debug, Clone, Copy, TypedPath)]
#[typed_path("/api/export")]
pub struct ExportPath;

/// `POST` opens the server to other devices, and `DELETE` closes it to them.
#[derive(Debug, Clone, Copy, TypedPath)]
#[typed_path("/api/invitation")]
pub struct InvitationPath;

/// `DELETE` deletes a fight.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/api/tables/{table_id}/fights/{fight_id}")]
pub struct FightPath {
    pub table_id: TableId,
    pub fight_id: FightId,
}

/// `GET` lists what was deleted and can still be restored.
#[derive(Debug, Clone, Copy, TypedPath)]
#[typed_path("/api/deleted")]
pub struct DeletedItemsPath;

/// `POST` takes a deletion back.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/api/deleted/{kind}/{id}/restore")]
pub struct UndeletePath {
    pub kind: DeletedItemKind,
    pub id: i64,
}

/// `GET` lists the backups and any damage.
#[derive(Debug, Clone, Copy, TypedPath)]
#[typed_path("/api/backups")]
pub struct BackupsPath;

/// `POST` stops the server, restores a backup and starts the server again.
#[derive(Debug, Clone, TypedPath, Deserialize)]
#[typed_path("/api/backups/{source}/restore")]
pub struct RestoreBackupPath {
    /// The text form of a [`RestoreSource`](crate::backup::RestoreSource).
    pub source: String,
}
