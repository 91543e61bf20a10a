//! The paths of the HTML pages, their dialogs and their assets.

use axum_extra::routing::TypedPath;
use serde::Deserialize;

use crate::library::{ItemReference, PackId};
use crate::store::{FightId, Revision, TableId};

/// A page that shows a table and is updated over a WebSocket.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Screen {
    Gm,
    Phone,
    Tv,
}

/// The list of tables.
#[derive(Debug, Clone, Copy, TypedPath)]
#[typed_path("/")]
pub struct HomePagePath;

/// The GM's link, which stores `token` in a cookie and redirects to the latest table.
#[derive(Clone, TypedPath, Deserialize)]
#[typed_path("/gm/{token}")]
pub struct GmLinkPath {
    pub token: String,
}

/// The players' link, which stores `token` in a cookie and redirects to the phone screen.
#[derive(Clone, TypedPath, Deserialize)]
#[typed_path("/join/{table_id}/{token}")]
pub struct JoinLinkPath {
    pub table_id: TableId,
    pub token: String,
}

/// The TV's link, which stores `token` in a cookie and redirects to the TV screen.
#[derive(Clone, TypedPath, Deserialize)]
#[typed_path("/tv/{table_id}/{token}")]
pub struct TvLinkPath {
    pub table_id: TableId,
    pub token: String,
}

/// The GM's screen.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/t/{table_id}")]
pub struct GmScreenPath {
    pub table_id: TableId,
}

/// A player's screen.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/t/{table_id}/phone")]
pub struct PhoneScreenPath {
    pub table_id: TableId,
}

/// The screen that the whole table watches.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/t/{table_id}/tv")]
pub struct TvScreenPath {
    pub table_id: TableId,
}

/// The WebSocket that sends HTML to a screen and receives its commands.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/t/{table_id}/live/{screen}")]
pub struct ScreenSocketPath {
    pub table_id: TableId,
    pub screen: Screen,
}

/// The dialog with the QR code, the players' links and the claims.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/t/{table_id}/invitation")]
pub struct InvitationDialogPath {
    pub table_id: TableId,
}

/// The initiative modifier calculator.
#[derive(Debug, Clone, Copy, TypedPath)]
#[typed_path("/calculator")]
pub struct CalculatorPagePath;

/// The house rules editor.
#[derive(Debug, Clone, Copy, TypedPath)]
#[typed_path("/rules")]
pub struct RulesPagePath;

/// `POST` uploads a ruleset and returns the result as a dialog.
#[derive(Debug, Clone, Copy, TypedPath)]
#[typed_path("/rules/upload")]
pub struct RulesetUploadDialogPath;

/// The library browser.
#[derive(Debug, Clone, Copy, TypedPath)]
#[typed_path("/library")]
pub struct LibraryPagePath;

/// `POST` imports a file and returns the result as a dialog.
#[derive(Debug, Clone, Copy, TypedPath)]
#[typed_path("/library/import")]
pub struct ImportDialogPath;

/// The dialog that previews a library item, or a creature of a pack.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/library/{reference}")]
pub struct LibraryItemDialogPath {
    pub reference: ItemReference,
}

/// The dialog with a bestiary pack's licence and credit.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/library/packs/{pack_id}")]
pub struct PackDialogPath {
    pub pack_id: PackId,
}

/// The encounter builder. `POST` renders a draft, and can save it.
#[derive(Debug, Clone, Copy, TypedPath)]
#[typed_path("/encounters")]
pub struct EncounterBuilderPath;

/// The fragment that lists the creatures that the encounter builder offers.
#[derive(Debug, Clone, Copy, TypedPath)]
#[typed_path("/encounters/creatures")]
pub struct CreatureCataloguePath;

/// The form that writes or edits a creature. `POST` checks or saves its fields.
#[derive(Debug, Clone, Copy, TypedPath)]
#[typed_path("/creature")]
pub struct CreatureEditorPath;

/// The dialog that adds library items to a fight.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/t/{table_id}/library")]
pub struct LibraryPickerPath {
    pub table_id: TableId,
}

/// The dialog that lists a table's fights.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/t/{table_id}/fights")]
pub struct FightsDialogPath {
    pub table_id: TableId,
}

/// `POST` saves part of a fight to the library. If its name is taken, the response names this
/// dialog instead, which asks what to do.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/t/{table_id}/saves")]
pub struct LibrarySaveDialogPath {
    pub table_id: TableId,
}

/// The report of one fight.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/t/{table_id}/fights/{fight_id}")]
pub struct FightPagePath {
    pub table_id: TableId,
    pub fight_id: FightId,
}

/// The odds of the turn order, as charts.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/t/{table_id}/odds")]
pub struct OddsPagePath {
    pub table_id: TableId,
}

/// The dialog that edits a table's options.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/t/{table_id}/options")]
pub struct OptionsDialogPath {
    pub table_id: TableId,
}

/// The dialog that lists keyboard shortcuts and commands.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/t/{table_id}/help")]
pub struct HelpDialogPath {
    pub table_id: TableId,
}

/// The dialog that adds an effect to a combatant.
#[derive(Debug, Clone, TypedPath, Deserialize)]
#[typed_path("/t/{table_id}/effect/{handle}")]
pub struct EffectDialogPath {
    pub table_id: TableId,
    pub handle: String,
}

/// The dialog that adds an effect to several combatants.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/t/{table_id}/effect")]
pub struct GroupEffectDialogPath {
    pub table_id: TableId,
}

/// The dialog that deals damage with types and a save.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/t/{table_id}/damage")]
pub struct DamageDialogPath {
    pub table_id: TableId,
}

/// The dialog that asks for a save.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/t/{table_id}/save")]
pub struct SaveDialogPath {
    pub table_id: TableId,
}

/// The contents of the panel that shows a stat block on the GM's screen.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/t/{table_id}/stat-block")]
pub struct StatPanelPath {
    pub table_id: TableId,
}

/// `POST` deals the damage of the attack that is event `index` of the command at `revision`.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/t/{table_id}/attacks/{revision}/{index}/damage")]
pub struct AttackDamagePath {
    pub table_id: TableId,
    pub revision: Revision,
    pub index: usize,
}

/// The dialog that adds a combatant with its saves, defences and attacks.
#[derive(Debug, Clone, Copy, TypedPath, Deserialize)]
#[typed_path("/t/{table_id}/add")]
pub struct AddCombatantDialogPath {
    pub table_id: TableId,
}

/// The dialog that edits a combatant.
#[derive(Debug, Clone, TypedPath, Deserialize)]
#[typed_path("/t/{table_id}/edit/{handle}")]
pub struct CombatantDialogPath {
    pub table_id: TableId,
    pub handle: String,
}

/// A script, stylesheet or image. `version` only invalidates browser caches.
#[derive(Debug, Clone, TypedPath, Deserialize)]
#[typed_path("/assets/{version}/{name}")]
pub struct AssetPath {
    pub version: String,
    pub name: String,
}

/// The list of backups, and what is damaged.
#[derive(Debug, Clone, Copy, TypedPath)]
#[typed_path("/backups")]
pub struct BackupsPagePath;

/// The fragment that warns of damage or of a failed backup.
#[derive(Debug, Clone, Copy, TypedPath)]
#[typed_path("/backups/notices")]
pub struct NoticesPath;

/// The list of what was recently deleted.
#[derive(Debug, Clone, Copy, TypedPath)]
#[typed_path("/deleted")]
pub struct DeletedItemsPagePath;

/// The only page of the server that runs when the database cannot be opened. `POST` restores.
#[derive(Clone, TypedPath, Deserialize)]
#[typed_path("/rescue/{token}")]
pub struct RescuePagePath {
    pub token: String,
}
