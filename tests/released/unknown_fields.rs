//! An unknown saved field is an error.
//!
//! If it were ignored, a renamed `gm_only` field would load as `false` and reveal a secret.

use std::collections::BTreeMap;
use std::fs;

use ondeck::encounter::Step;
use serde_json::{Map, Value};

use crate::support::files::read_repository_file;
use crate::support::process::run_ondeck_in;
use crate::support::saved_data::{
    copy_fixture_directory, open_database, read_fixture_export, read_fixture_steps,
};
use crate::support::server::TestServer;

const FORMAT_2_EXPORT_PATH: &str = "tests/fixtures/format-2/export.json";
/// The serialized names that format 1 lacks.
const FORMAT_2_NAMES: &str = "copies_formula roll_only public check baselines leads_surprise_round \
    concealed was_concealed concealed_setup secret_from \
    defences immunities resistances vulnerabilities reductions bypasses points fast_healing \
    regeneration suspended_by suspended resuming alias owner felled fired \
    attacks damage_types is_ranged critical min_face multiplier \
    counters reset fight short_rest long_rest recharge cooldown never used turns_left \
    life disabled dying stable unconscious dead nonlethal death_successes death_failures \
    hp_change max_change concentrator triggers heal save removes \
    checks cause asked hit steps effect_save ongoing_damage concentration \
    details cr subtitle hit_dice touch_ac ac_parts ac_note skills sections heading paragraphs \
    extra_damage rider is_touch plus mortal next_rules encounters";

/// One occurrence of a key in a JSON document.
struct KeyLocation<'a> {
    document: &'a Value,
    /// The JSON pointer of the object that has the key.
    object_pointer: String,
    key: &'a str,
}

impl KeyLocation<'_> {
    /// Returns a copy of the document with the key renamed, and one with an unknown key added.
    fn build_invalid_documents(&self) -> [Value; 2] {
        let unknown_key = format!("{}_respelled", self.key);
        let renamed = self.edit_object(|object| {
            let value = object.shift_remove(self.key).unwrap();
            object.insert(unknown_key.clone(), value);
        });
        let extended = self.edit_object(|object| {
            object.insert(unknown_key.clone(), object[self.key].clone());
        });
        [renamed, extended]
    }

    fn edit_object(&self, edit: impl FnOnce(&mut Map<String, Value>)) -> Value {
        let mut document = self.document.clone();
        let object = document.pointer_mut(&self.object_pointer).unwrap();
        edit(object.as_object_mut().unwrap());
        document
    }
}

/// Finds one location for each distinct key path. Array indices do not distinguish paths.
struct KeyCollector<'a> {
    /// The keys whose values are not searched.
    opaque_keys: &'a [&'a str],
    locations_by_path: BTreeMap<String, KeyLocation<'a>>,
}

impl<'a> KeyCollector<'a> {
    fn new(opaque_keys: &'a [&'a str]) -> Self {
        Self {
            opaque_keys,
            locations_by_path: BTreeMap::new(),
        }
    }

    /// Collects the keys in the value at `pointer` in `document`.
    fn collect_keys(&mut self, document: &'a Value, pointer: &str) {
        match document.pointer(pointer).unwrap() {
            Value::Array(elements) => {
                for index in 0..elements.len() {
                    self.collect_keys(document, &format!("{pointer}/{index}"));
                }
            }
            Value::Object(fields) => {
                for key in fields.keys() {
                    let child_pointer = format!("{pointer}/{key}");
                    let path =
                        child_pointer.replace(|character: char| character.is_ascii_digit(), "");
                    let location = KeyLocation {
                        document,
                        object_pointer: pointer.into(),
                        key,
                    };
                    self.locations_by_path.entry(path).or_insert(location);
                    if !self.opaque_keys.contains(&key.as_str()) {
                        self.collect_keys(document, &child_pointer);
                    }
                }
            }
            _ => {}
        }
    }
}

fn assert_import_is_refused(export_text: &str, description: &str) {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("export.json");
    fs::write(&path, export_text).unwrap();
    let arguments = ["import", path.to_str().unwrap(), "--dry-run"];
    let output = run_ondeck_in(directory.path(), &arguments, "");
    assert!(
        output.exit_code == 1 && output.stderr.contains("damaged"),
        "{description}: {}",
        output.join_streams()
    );
}

/// Returns the JSON of every step in the format-2 export, including the base steps.
fn read_format_2_steps() -> Vec<Value> {
    let export: Value = serde_json::from_str(&read_repository_file(FORMAT_2_EXPORT_PATH)).unwrap();
    let mut steps = Vec::new();
    for table in export["tables"].as_array().unwrap() {
        for fight in table["fights"].as_array().unwrap() {
            let journal = fight["journal"].as_array().unwrap();
            for entry in journal.iter().chain([&fight["base"]]) {
                let step = entry
                    .get("step")
                    .or_else(|| entry.pointer("/step_with_rules/0"));
                steps.extend(step.cloned());
            }
        }
    }
    steps
}

#[test]
fn format_2_fixture_has_every_field_and_variant_that_the_format_adds() {
    let export_text = read_repository_file(FORMAT_2_EXPORT_PATH);
    let missing_names: Vec<&str> = FORMAT_2_NAMES
        .split_whitespace()
        .filter(|name| !export_text.contains(&format!("\"{name}\"")))
        .collect();
    assert_eq!(missing_names, [""; 0]);
}

#[test]
fn step_with_any_key_respelled_is_refused() {
    let mut steps = read_fixture_steps();
    steps.extend(read_format_2_steps());
    // The keys of `stats` are defined by the ruleset.
    let mut collector = KeyCollector::new(&["stats"]);
    for step in &steps {
        collector.collect_keys(step, "");
    }
    assert!(collector.locations_by_path.len() > 100);
    for (path, location) in collector.locations_by_path {
        // So are the keys of `baselines`, but not the keys within each baseline.
        if location.object_pointer.ends_with("/baselines") {
            continue;
        }
        for invalid_step in location.build_invalid_documents() {
            assert!(
                serde_json::from_value::<Step>(invalid_step).is_err(),
                "{path} was accepted"
            );
        }
    }
}

#[test]
fn export_with_any_key_respelled_is_refused() {
    let mut export = read_fixture_export();
    export["tables"].as_array_mut().unwrap().truncate(1);
    let mut collector = KeyCollector::new(&["step", "step_with_rules"]);
    collector.collect_keys(&export, "");
    // A file without `format` is not recognized as an export at all.
    collector.locations_by_path.remove("/format");
    assert!(collector.locations_by_path.len() > 25);
    for (path, location) in collector.locations_by_path {
        for invalid_export in location.build_invalid_documents() {
            assert_import_is_refused(&invalid_export.to_string(), &path);
        }
    }
}

#[test]
fn export_with_a_secrecy_flag_respelled_is_refused() {
    let export_text = read_fixture_export().to_string();
    for key in ["hidden", "gm_only"] {
        let invalid_text = export_text.replace(&format!("\"{key}\":"), "\"respelled\":");
        assert_import_is_refused(&invalid_text, key);
    }
}

#[test]
fn database_with_a_key_respelled_is_refused() {
    let cases = [
        ("entries", "entry", "gm_only", "/api/tables/1"),
        ("entries", "entry", "hidden", "/api/tables/1"),
        ("fights", "summary", "foes", "/api/tables/1/fights"),
        ("library", "stock", "copies", "/api/library"),
    ];
    for (table, column, key, path) in cases {
        let directory = copy_fixture_directory();
        // Fight 1 has the secrets. If table 2 is the latest, startup does not read it.
        let sql = format!(
            r#"UPDATE tables SET fight = 1 WHERE id = 1;
               UPDATE settings SET value = '2' WHERE key = 'latest_table';
               UPDATE {table} SET {column} = replace({column}, '"{key}":', '"respelled":');"#
        );
        open_database(directory.path()).execute_batch(&sql).unwrap();
        let response = TestServer::start_in(directory).send_as_gm("GET", path, "");
        // A list skips what is damaged, and names it.
        let is_reported = response.status >= 500 || response.parse_json()["damaged"].is_array();
        assert!(
            is_reported && response.body.contains("respelled"),
            "{key}: {} {}",
            response.status,
            response.body
        );
    }
}
