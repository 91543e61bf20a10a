//! Listing what was deleted, taking a deletion back, and purging what has expired.

use std::cmp::Reverse;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::error::{Error, Result};
use super::fight_summary::FightSummary;
use super::transaction::Transaction;
use crate::library::find_content_name;
use crate::store::{
    DeletedRecord, DeletedRuleset, FightId, RecordId, RulesetDirectory, Store, TableId,
};

/// The number of days for which a deletion can be taken back.
pub const DELETION_RETENTION_DAYS: i64 = 30;

/// The name of an item whose own name cannot be read.
const DAMAGED_NAME: &str = "(damaged)";

/// The kinds of things that can be deleted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum DeletedItemKind {
    Table,
    Fight,
    LibraryItem,
    HouseRule,
}

/// An entry in the list of recently deleted things.
#[derive(Debug, Clone, Serialize)]
pub struct DeletedItem {
    pub kind: DeletedItemKind,
    /// Unique within `kind`.
    pub id: i64,
    pub name: String,
    /// The name of a fight's table.
    #[serde(rename = "table", skip_serializing_if = "Option::is_none")]
    pub table_name: Option<String>,
    pub deleted_at: Timestamp,
}

/// Returns what can still be undeleted, most recently deleted first.
///
/// # Errors
///
/// Fails if the database cannot be read.
pub fn list_deleted_items(store: &Store) -> Result<Vec<DeletedItem>> {
    let mut items: Vec<DeletedItem> = store.list_deleted()?.into_iter().map(Into::into).collect();
    let deleted_rulesets = store.get_ruleset_directory().list_deleted_rulesets();
    items.extend(deleted_rulesets.into_iter().map(DeletedItem::from));
    let expiry_time = compute_expiry_time();
    items.retain(|item| item.deleted_at >= expiry_time);
    items.sort_by_key(|item| Reverse(item.deleted_at));
    Ok(items)
}

impl Transaction<'_> {
    /// Takes back the deletion of an entry of [`list_deleted_items`]. A table keeps its id, links
    /// and claims.
    pub fn undelete_item(&mut self, kind: DeletedItemKind, id: i64) -> Result<()> {
        let record_id = match kind {
            DeletedItemKind::Table => RecordId::Table(id.into()),
            DeletedItemKind::LibraryItem => RecordId::LibraryItem(id.into()),
            DeletedItemKind::Fight => return self.undelete_fight(id.into()).map(drop),
            DeletedItemKind::HouseRule => return self.undelete_house_rule(id),
        };
        if !self.store.undelete(record_id)? {
            return Err(Error::NotFound);
        }
        if let RecordId::Table(table_id) = record_id {
            self.cache.evict_table(table_id);
        }
        Ok(())
    }

    /// Permanently removes what was deleted more than [`DELETION_RETENTION_DAYS`] ago.
    pub fn purge_expired_items(&mut self) -> Result<()> {
        let expiry_time = compute_expiry_time();
        for deleted_ruleset in self.get_ruleset_directory().list_deleted_rulesets() {
            if deleted_ruleset.deleted_at < expiry_time {
                deleted_ruleset.remove_file();
            }
        }
        let timestamp = expiry_time.strftime("%FT%TZ").to_string();
        Ok(self.store.purge_deleted_before(&timestamp)?)
    }

    /// Makes a deleted fight a paused or past one, and returns the id of its table.
    pub(super) fn undelete_fight(&mut self, fight_id: FightId) -> Result<TableId> {
        for record in self.store.list_deleted()? {
            if let RecordId::Fight {
                table_id,
                fight_id: deleted_id,
            } = record.id
                && deleted_id == fight_id
                && self.store.undelete(record.id)?
            {
                self.reload_table(table_id)?;
                return Ok(table_id);
            }
        }
        Err(Error::NotFound)
    }

    /// Publishes a table, because the fights that undo and redo reach have
    /// changed. A damaged table has no subscribers to tell.
    pub(super) fn reload_table(&mut self, table_id: TableId) -> Result<()> {
        if !self.cache.contains_table(table_id) {
            self.cache.evict_table(table_id);
            if !self.publisher.has_channel(table_id) {
                return Ok(());
            }
        }
        match self.update_table(table_id, |table, store, _| table.reload_fight_links(store)) {
            Err(Error::Store(error)) if error.is_corrupt() => Ok(()),
            result => result.map(drop),
        }
    }

    fn undelete_house_rule(&self, id: i64) -> Result<()> {
        let directory = self.get_ruleset_directory();
        let deleted_rulesets = directory.list_deleted_rulesets();
        let deleted_ruleset = deleted_rulesets.iter().find(|ruleset| ruleset.id == id);
        Ok(directory.undelete_ruleset(deleted_ruleset.ok_or(Error::NotFound)?)?)
    }
}

impl From<DeletedRecord> for DeletedItem {
    fn from(record: DeletedRecord) -> Self {
        let content_json = record.content_json.unwrap_or_default();
        let deleted_at = record.deleted_at.parse().unwrap_or_default();
        let build_item = |kind, id, name: Option<String>| Self {
            kind,
            id,
            name: name.unwrap_or_else(|| DAMAGED_NAME.to_owned()),
            table_name: None,
            deleted_at,
        };
        match record.id {
            RecordId::Table(id) => build_item(DeletedItemKind::Table, id.get_value(), record.name),
            RecordId::Fight { fight_id, .. } => {
                let summary = serde_json::from_str::<FightSummary>(&content_json).ok();
                let title = summary.map(|summary| summary.get_title().to_owned());
                Self {
                    table_name: record.name,
                    ..build_item(DeletedItemKind::Fight, fight_id.get_value(), title)
                }
            }
            RecordId::LibraryItem(id) => {
                let name = find_content_name(&content_json);
                build_item(DeletedItemKind::LibraryItem, id.get_value(), name)
            }
        }
    }
}

impl From<DeletedRuleset> for DeletedItem {
    fn from(ruleset: DeletedRuleset) -> Self {
        let name = match RulesetDirectory::load_file(&ruleset.path) {
            Ok(loaded_ruleset) => loaded_ruleset.get_name().to_owned(),
            Err(_) => ruleset.file_name,
        };
        Self {
            kind: DeletedItemKind::HouseRule,
            id: ruleset.id,
            name,
            table_name: None,
            deleted_at: ruleset.deleted_at,
        }
    }
}

/// Returns the time before which a deletion has expired.
fn compute_expiry_time() -> Timestamp {
    let retention = SignedDuration::from_hours(DELETION_RETENTION_DAYS * 24);
    Timestamp::now()
        .checked_sub(retention)
        .unwrap_or(Timestamp::MIN)
}
