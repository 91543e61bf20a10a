//! Verifying a whole data directory.

use super::fight_history::FightHistory;
use crate::library::list_intact_items;
use crate::store::{self, Damage, DamageScope, Store, TableId};

/// Reads everything in `store` that is not deleted, replays every fight, and lists the damage.
///
/// Verification takes as long as an export, so it must not run on the table worker's thread.
///
/// # Errors
///
/// Fails if the database cannot be read for a reason other than damage.
pub fn find_damage(store: &Store) -> store::Result<Vec<Damage>> {
    let mut damage_list = store.find_database_damage()?;
    let scope = DamageScope::Database;
    let table_ids = scope.collect_damage(store.list_table_ids(), &mut damage_list)?;
    for table_id in table_ids.unwrap_or_default() {
        collect_table_damage(store, table_id, &mut damage_list)?;
    }
    list_intact_items(store, &mut damage_list)?;
    Ok(damage_list)
}

fn collect_table_damage(
    store: &Store,
    table_id: TableId,
    damage_list: &mut Vec<Damage>,
) -> store::Result<()> {
    let scope = DamageScope::Table(table_id);
    scope.collect_damage(store.find_table(table_id), damage_list)?;
    scope.collect_damage(store.list_claims(table_id), damage_list)?;
    let fight_ids = scope.collect_damage(store.list_fight_ids(table_id), damage_list)?;
    for fight_id in fight_ids.unwrap_or_default() {
        let result = FightHistory::load_and_replay(store, table_id, fight_id);
        DamageScope::Fight { table_id, fight_id }.collect_damage(result, damage_list)?;
    }
    Ok(())
}
