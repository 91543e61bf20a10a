//! An export is refused if its contents have changed, but not if only its form has.

use ondeck::export::{Export, ValidatedExport};
use ondeck::limits;
use serde_json::{Value, json};

use crate::support::assertions::assert_contains;
use crate::support::files::{encode_latin1, encode_utf16, read_repository_file};
use crate::support::saved_data::convert_to_version_1;

fn read_export_text() -> String {
    read_repository_file("tests/fixtures/format-2/export.json")
}

fn read_export() -> Value {
    serde_json::from_str(&read_export_text()).unwrap()
}

#[track_caller]
fn assert_is_refused(bytes: &[u8], expected_message: &str) {
    assert!(Export::has_signature(bytes));
    let error = ValidatedExport::parse(bytes).unwrap_err();
    assert_contains(&error.to_string(), expected_message);
}

/// Replaces each character of `json` above `max_unit` with an escape sequence.
fn escape_characters(json: &str, max_unit: u8) -> String {
    let escape_unit = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte <= max_unit => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    json.encode_utf16().map(escape_unit).collect()
}

#[test]
fn reformatted_or_reencoded_export_is_accepted() {
    let mut sorted_export = read_export();
    sorted_export.sort_all_objects();
    let indented_text = serde_json::to_string_pretty(&sorted_export).unwrap();
    let text = read_export_text();
    assert_contains(&text, "Zoë");
    let files = [
        indented_text.replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}{text}\n").into_bytes(),
        escape_characters(&text, 0x7f).into_bytes(),
        encode_utf16(&text),
        encode_latin1(&escape_characters(&text, 0xff)),
    ];
    for (index, bytes) in files.iter().enumerate() {
        assert!(Export::has_signature(bytes), "file {index}");
        ValidatedExport::parse(bytes).unwrap_or_else(|error| panic!("file {index}: {error}"));
    }
}

#[test]
fn changed_text_is_refused_with_the_name_of_its_part() {
    let cases = [
        (r#""hidden":"#, r#""hiden":"#, "fight 1 of table 1 (House)"),
        (r#""name":"Cards""#, r#""name":"Carts""#, "(Carts)"),
        (r#""game":"house""#, r#""game":"mouse""#, "library item 1 ("),
        (
            r#"{"id":"cards""#,
            r#"{"id":"carts""#,
            "house rule 1 (carts)",
        ),
        (r#""journal":["#, r#""journal":[["#, "fight 1 of table 1"),
        (r#""format":"ondeck""#, r#""format":"ondecj""#, "its header"),
        (r#""part_checksums""#, r#""part_checksum""#, "its header"),
    ];
    let text = read_export_text();
    for (original, replacement, expected_message) in cases {
        assert_contains(&text, original);
        assert_is_refused(
            text.replacen(original, replacement, 1).as_bytes(),
            expected_message,
        );
    }
}

#[test]
fn removed_part_is_refused_with_its_position() {
    let cases = [
        ("/tables", "table 13"),
        ("/tables/0/fights/0/journal", "fight 1 of table 1 (House)"),
        ("/house_rules", "house rule 2"),
    ];
    for (pointer, expected_message) in cases {
        let mut export = read_export();
        export
            .pointer_mut(pointer)
            .unwrap()
            .as_array_mut()
            .unwrap()
            .pop();
        assert_is_refused(export.to_string().as_bytes(), expected_message);
    }
}

#[test]
fn fight_above_a_limit_is_refused_before_it_is_decoded() {
    let mut export = convert_to_version_1(read_export());
    export["tables"][0]["fights"][0]["journal"] = json!(["placeholder"]);
    let text = export.to_string();
    let many_entries = r#""undo","#.repeat(limits::MAX_EXPORTED_FIGHT_COMMANDS) + r#""undo""#;
    let large_entry = format!("\"{}\"", "x".repeat(limits::MAX_EXPORTED_FIGHT_BYTES));
    for (journal, unit) in [(many_entries, "commands"), (large_entry, "bytes")] {
        let large_text = text.replace(r#""placeholder""#, &journal);
        assert_is_refused(large_text.as_bytes(), &format!("{unit} in one fight"));
    }
}
