//! Damage in the words that a GM reads.

use std::fmt;
use std::path::Path;

use indexmap::IndexMap;

use crate::store::{self, Damage, DamageScope, Store, TableId, skip_if_corrupt};
use crate::table::find_damage;

/// A table, fight or library item that is damaged, or the database as a whole.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DamagedPart {
    /// A damaged current fight has the scope of its table, which cannot be opened without it.
    pub scope: DamageScope,
    /// Such as "the table Friday".
    pub title: String,
    /// The first check that failed.
    pub detail: String,
}

impl fmt::Display for DamagedPart {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} ({})", self.title, self.detail)
    }
}

/// Verifies the whole database of `data_directory`.
pub(super) fn find_damage_in(data_directory: &Path) -> store::Result<Vec<DamagedPart>> {
    let mut damage_list = Vec::new();
    let result = Store::open_read_only(data_directory).and_then(|store| list_damaged_parts(&store));
    let parts = DamageScope::Database.collect_damage(result, &mut damage_list)?;
    let database_parts = damage_list.into_iter().map(describe_database_damage);
    Ok(parts.into_iter().flatten().chain(database_parts).collect())
}

fn list_damaged_parts(store: &Store) -> store::Result<Vec<DamagedPart>> {
    let mut parts = IndexMap::new();
    for damage in find_damage(store)? {
        let part = describe_damage(store, damage)?;
        parts.entry(part.scope).or_insert(part);
    }
    Ok(parts.into_values().collect())
}

/// Returns the name of a table, or its number if the name is damaged.
fn find_table_name(store: &Store, table_id: TableId) -> store::Result<String> {
    let table = skip_if_corrupt(store.find_table(table_id))?.flatten();
    Ok(table.map_or_else(|| format!("number {table_id}"), |table| table.name))
}

fn describe_damage(store: &Store, damage: Damage) -> store::Result<DamagedPart> {
    let mut scope = damage.scope;
    if let DamageScope::Fight { table_id, fight_id } = scope {
        let table = skip_if_corrupt(store.find_table(table_id))?.flatten();
        if table.is_none_or(|table| table.current_fight_id == fight_id) {
            scope = DamageScope::Table(table_id);
        }
    }
    let title = match scope {
        DamageScope::Database => return Ok(describe_database_damage(damage)),
        DamageScope::Table(table_id) => format!("the table {}", find_table_name(store, table_id)?),
        DamageScope::Fight { table_id, .. } => {
            format!(
                "an earlier fight of the table {}",
                find_table_name(store, table_id)?
            )
        }
        DamageScope::LibraryItem(item_id) => format!("library item {item_id}"),
    };
    Ok(DamagedPart {
        scope,
        title,
        detail: damage.description,
    })
}

fn describe_database_damage(damage: Damage) -> DamagedPart {
    DamagedPart {
        scope: DamageScope::Database,
        title: "the file that holds your data".to_owned(),
        detail: damage.description,
    }
}
