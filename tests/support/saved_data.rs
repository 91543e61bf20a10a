//! Access to `tests/fixtures/format-1/every-field`, which has every saved field and variant.

use std::fs;
use std::path::{Path, PathBuf};

use ondeck::store::Store;
use ondeck::table::find_damage;
use rusqlite::Connection;
use serde_json::Value;
use tempfile::TempDir;

use super::files::resolve_path;

pub fn resolve_fixture(name: &str) -> PathBuf {
    resolve_path("tests/fixtures/format-1/every-field").join(name)
}

pub fn read_fixture_export() -> Value {
    serde_json::from_slice(&fs::read(resolve_fixture("export.json")).unwrap()).unwrap()
}

/// Returns a data directory with a copy of the fixture's database and house rulesets.
pub fn copy_fixture_directory() -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    fs::create_dir(directory.path().join("rulesets")).unwrap();
    for name in ["ondeck.db", "rulesets/house.toml", "rulesets/cards.toml"] {
        fs::copy(resolve_fixture(name), directory.path().join(name)).unwrap();
    }
    directory
}

/// Returns the JSON of every step in the fixture's database.
pub fn read_fixture_steps() -> Vec<Value> {
    let sql = "SELECT base FROM fights UNION ALL SELECT entry FROM entries WHERE entry LIKE '{%'";
    let steps = query_strings(copy_fixture_directory().path(), sql);
    steps
        .iter()
        .map(|step| serde_json::from_str(step).unwrap())
        .collect()
}

pub fn open_database(data_directory: &Path) -> Connection {
    Connection::open(data_directory.join("ondeck.db")).unwrap()
}

/// Returns the first column of each row that `sql` selects.
pub fn query_strings(data_directory: &Path, sql: &str) -> Vec<String> {
    let database = open_database(data_directory);
    let mut statement = database.prepare(sql).unwrap();
    let rows = statement.query_map([], |row| row.get(0)).unwrap();
    rows.map(Result::unwrap).collect()
}

/// Removes what version 2 of the export format added to `export`.
pub fn convert_to_version_1(mut export: Value) -> Value {
    assert_eq!(export["version"], 2);
    export["version"] = 1.into();
    export
        .as_object_mut()
        .unwrap()
        .shift_remove("part_checksums")
        .unwrap();
    export
}

/// Returns one line for each piece of damage that verification finds.
pub fn describe_damage(data_directory: &Path) -> String {
    let store = Store::open_read_only(data_directory).unwrap();
    let damage_list = find_damage(&store).unwrap();
    damage_list
        .iter()
        .map(|damage| format!("{damage}\n"))
        .collect()
}
