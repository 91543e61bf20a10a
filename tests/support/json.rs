//! Lookups in the JSON form of a view.

use serde_json::Value;

/// Returns the value of `field` in each object of the JSON array `objects`.
pub fn list_field_values(objects: &Value, field: &str) -> Vec<Value> {
    let objects = objects.as_array().unwrap();
    objects.iter().map(|object| object[field].clone()).collect()
}

/// Finds the first row of the combatant called `name` in the turn order of `view`.
pub fn find_row<'a>(view: &'a Value, name: &str) -> Option<&'a Value> {
    let rows = view["order"].as_array().unwrap();
    rows.iter().find(|row| row["name"] == name)
}
