//! Carrying work that is newer than a backup into the restored database.
//!
//! Each function returns a sentence for everything that the GM would otherwise miss.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::store::{
    self, FightId, JournalRelation, NewFight, Store, TableId, TableRecord, Token, skip_if_corrupt,
};
use crate::table::{FightHistory, FightSummary};
use crate::{limits, strings};

/// Appended to the name of a table whose newer state is kept beside the restored one.
const COPY_NAME_SUFFIX: &str = " (before restore)";

/// Makes `restored` equal to `damaged`, except that it keeps its own version of each damaged row.
pub(super) fn merge_damaged_store(
    restored: &mut Store,
    damaged: &Store,
) -> store::Result<Vec<String>> {
    let losses = damaged.list_untraceable_losses();
    let mut notes = Vec::from_iter(
        losses.map(|loss| format!("Unless the backup had it, this is lost: {loss}")),
    );
    let salvaged = skip_if_corrupt(damaged.salvage_if_damaged())?.flatten();
    notes.extend(merge_intact_rows(
        restored,
        salvaged.as_ref().unwrap_or(damaged),
    )?);
    Ok(notes)
}

fn merge_intact_rows(restored: &mut Store, damaged: &Store) -> store::Result<Vec<String>> {
    let mut notes = Vec::new();
    restored.merge_settings(damaged)?;
    if let Some(table_ids) = skip_if_corrupt(damaged.list_all_table_ids())? {
        let mut merged_ids = FxHashSet::default();
        for table_id in table_ids {
            match restored.compare_journals(damaged, table_id)? {
                JournalRelation::Truncated => continue,
                JournalRelation::Diverged => restored.clear_table(table_id)?,
                JournalRelation::Equal | JournalRelation::Extended => {}
            }
            merged_ids.insert(table_id);
        }
        restored.merge_tables(damaged, &merged_ids)?;
        for table_id in merged_ids {
            for fight_id in restored.correct_stale_fights(damaged, table_id)? {
                refresh_summary(restored, table_id, fight_id)?;
            }
            if let Some(name) = restored.correct_stale_table(damaged, table_id)? {
                notes.push(format!(
                    "The table {name} has the name and the link that it had then"
                ));
            }
        }
    } else {
        notes.push("Newer changes to the tables could not be read".to_owned());
    }
    match skip_if_corrupt(restored.merge_library(damaged))? {
        None => notes.push("Newer changes to the library could not be read".to_owned()),
        Some(0) => {}
        Some(count) => notes.push(format!("{} could not be read", format_item_count(count))),
    }
    Ok(notes)
}

fn refresh_summary(store: &mut Store, table_id: TableId, fight_id: FightId) -> store::Result<()> {
    match skip_if_corrupt(FightHistory::load_and_replay(store, table_id, fight_id))? {
        Some(mut fight) => FightSummary::from_fight(&mut fight).save(store, fight_id),
        None => Ok(()),
    }
}

/// Leaves what `restored` has as it is, and adds the tables and items of `newer` beside it.
pub(super) fn add_newer_work(restored: &mut Store, newer: &Store) -> store::Result<Vec<String>> {
    let mut new_table_ids = FxHashSet::default();
    let mut changed_tables = Vec::new();
    let mut replaced_table_ids = FxHashSet::default();
    for table in newer.list_tables()? {
        if restored.has_unused_ids(newer, table.id)? {
            new_table_ids.insert(table.id);
            continue;
        }
        let is_same_table = have_same_origin(restored, newer, table.id)?;
        if is_same_table {
            keep_current_links(restored, newer, &table)?;
        } else {
            replaced_table_ids.insert(table.id);
        }
        let has_newer_play = matches!(
            restored.compare_journals(newer, table.id)?,
            JournalRelation::Extended | JournalRelation::Diverged
        );
        if !is_same_table || has_newer_play {
            changed_tables.push(table);
        }
    }
    restored.merge_settings(newer)?;
    restored.merge_tables(newer, &new_table_ids)?;

    let mut notes = Vec::new();
    let mut copy_names = Vec::new();
    let mut renumbered_table_ids = FxHashMap::default();
    for table in &changed_tables {
        let copy = copy_table(restored, newer, table)?;
        // Otherwise the table's prepared encounters stay with its restored version.
        if replaced_table_ids.contains(&table.id) {
            renumbered_table_ids.insert(table.id, copy.id);
        }
        copy_names.push(copy.name);
    }
    if !copy_names.is_empty() {
        notes.push(format!(
            "Newer play is kept as {}",
            strings::format_list(copy_names, "and")
        ));
    }
    let reverted_count = restored.add_newer_library_items(newer, &renumbered_table_ids)?;
    if reverted_count > 0 {
        notes.push(format!(
            "{} went back to an older version",
            format_item_count(reverted_count)
        ));
    }
    Ok(notes)
}

/// Equal ids do not identify one table if `ondeck.db` was removed and created again in between.
fn have_same_origin(restored: &Store, newer: &Store, table_id: TableId) -> store::Result<bool> {
    let Some(table) = restored.find_table(table_id)? else {
        return Ok(false);
    };
    let newer_table = newer.find_table(table_id)?;
    if newer_table.is_some_and(|newer_table| newer_table.watch_token == table.watch_token) {
        return Ok(true);
    }
    // The GM may have replaced the links, but then the token of the GM is still the same.
    Ok(restored.get_gm_token()? == newer.get_gm_token()?)
}

/// Going back in time must not revive a link or a claim that the GM has revoked since.
fn keep_current_links(
    restored: &mut Store,
    newer: &Store,
    table: &TableRecord,
) -> store::Result<()> {
    if let Some(mut restored_table) = restored.find_table(table.id)? {
        restored_table.watch_token = table.watch_token.clone();
        restored.update_table(&restored_table)?;
        restored.replace_claims(table.id, &newer.list_claims(table.id)?)?;
    }
    Ok(())
}

/// Inserts `table` of `newer` under new ids, and returns the copy.
fn copy_table(
    restored: &mut Store,
    newer: &Store,
    table: &TableRecord,
) -> store::Result<TableRecord> {
    let max_char_count = limits::MAX_NAME_CHARS - COPY_NAME_SUFFIX.len();
    let name = String::from_iter(table.name.chars().take(max_char_count)) + COPY_NAME_SUFFIX;
    let mut copy = restored.insert_table(&name, Token::generate())?;
    let mut copied_fight_ids = FxHashMap::default();
    for fight in newer.list_fights(table.id)? {
        let fight_id = restored.insert_fight(NewFight {
            table_id: copy.id,
            previous_fight_id: fight
                .previous_fight_id
                .and_then(|id| copied_fight_ids.get(&id).copied()),
            created_at: Some(&fight.created_at),
            base_step: &newer.load_base_step(fight.id)?,
        })?;
        restored.update_fight_summary(fight_id, &fight.summary_json)?;
        for record in newer.load_journal(table.id, fight.id)? {
            restored.append_journal_record(copy.id, fight_id, &record, None)?;
        }
        copied_fight_ids.insert(fight.id, fight_id);
        if fight.id == table.current_fight_id {
            copy.current_fight_id = fight_id;
        }
    }
    copy.fight_start_revision = table.fight_start_revision;
    restored.update_table(&copy)?;
    Ok(copy)
}

fn format_item_count(count: usize) -> String {
    match count {
        1 => "1 library item".to_owned(),
        _ => format!("{count} library items"),
    }
}
