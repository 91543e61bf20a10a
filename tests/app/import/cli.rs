//! The output of `ondeck import`.

use serde_json::json;

use crate::support::assertions::assert_contains;
use crate::support::files::read_code_blocks;
use crate::support::process::run_ondeck;

#[test]
fn output_matches_the_documented_example() {
    let csv = &read_code_blocks("docs/import.md", "csv")[0];
    let session = &read_code_blocks("docs/import.md", "console")[0];
    let (_command_line, expected_output) = session.split_once('\n').unwrap();
    let output = run_ondeck(&["import", "-", "--dry-run"], csv);
    output.assert_success();
    assert_eq!(output.stdout, expected_output);
}

#[test]
fn missing_values_are_null_in_json_output() {
    let output = run_ondeck(
        &["import", "-", "--dry-run", "--json"],
        "Name,Dex,HP\nWren,17,\nFog,,4",
    );
    let expected = json!({
        "creatures": [
            {"name": "Wren", "side": "enemy", "modifier": 3, "dex": 17, "hp": null, "ac": null,
             "cr": null, "saves": {}, "attacks": []},
            {"name": "Fog", "side": "enemy", "modifier": null, "dex": null, "hp": 4, "ac": null,
             "cr": null, "saves": {}, "attacks": []},
        ],
        "encounters": [],
        "warnings": [],
        "format": "table",
        "encoding": "UTF-8",
        "rules": "pathfinder",
    });
    assert_eq!(output.parse_json(), expected);
}

#[test]
fn file_without_a_valid_record_fails() {
    let output = run_ondeck(&["import", "-", "--dry-run"], "Name,HP\nWren,many");
    output.assert_failure("nothing in it could be read");
    assert_contains(&output.stdout, "HP `many`");
}
